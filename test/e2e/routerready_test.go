package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

var _ = Describe("A router's Ready condition", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{}) })

	It("follows what NetBird shows, though the pods stay ready", func() {
		env.Declare("NetworkRouter", "cut", "workloadOverride: {replicas: 2}")
		router := env.Router("cut")
		router.WaitReady()
		// One peer is enough for Ready, so a new router can be Degraded for a moment.
		Eventually(router.Fetch).Should(HaveField("Status.ConnectedPeers", int32(2)))
		pods := env.RouterPods("cut")

		Expect(env.Node.Disconnect(env.Ctx, &pods[0])).To(Succeed())
		router.WaitCondition(v1alpha1.WarningCondition, metav1.ConditionTrue, v1alpha1.ReasonDegraded)
		Expect(router.WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(1))

		By("not counting a connected peer that is not one of its pods")
		key := string(env.Secret("setup-key-networkrouter-cut").Get().Data["setup-key"])
		Expect(env.NetBird.SetConnected(env.Ctx, testenv.Must(env.NetBird.Enroll(env.Ctx, key, "a-vm")).ID, true)).To(Succeed())
		Expect(env.Node.Disconnect(env.Ctx, &pods[1])).To(Succeed())
		router.WaitReconciling(v1alpha1.ReasonNoConnectedPeers)
		Expect(router.Get().Status).To(And(HaveField("ReadyReplicas", int32(2)), HaveField("ConnectedPeers", int32(0))))

		Expect(env.Node.Reconnect(env.Ctx, &pods[0])).To(Succeed())
		Expect(env.Node.Reconnect(env.Ctx, &pods[1])).To(Succeed())
		Eventually(router.Status).Should(And(
			Satisfy(cluster.Status.Ready), HaveField("Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition))))))
	})

	It("names an image that cannot be pulled, while the old pod keeps routing", func() {
		const missing = "example.com/missing:1"
		env.RunRouter("pull", testenv.OnePod)
		env.Node.FailImagePulls(node.WithImage(missing))
		env.Apply(testenv.Manifest("NetworkRouter", "pull", "image: "+missing+", "+testenv.OnePod))
		Expect(env.Router("pull").WaitReconciling(v1alpha1.ReasonImagePullFailed)).To(ContainSubstring(missing))
		Expect(env.Router("pull").Get().Status.ConnectedPeers).To(BeEquivalentTo(1))

		env.Node.FailImagePulls(nil)
		env.Router("pull").WaitReady()
	})

	It("names a quota that refuses the pods", func() {
		env.Apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: no-pods}, spec: {hard: {pods: "0"}}}`)
		quota := testenv.Object[*corev1.ResourceQuota](env, "no-pods")
		Eventually(quota.Fetch).Should(HaveField("Status.Used", Not(BeEmpty())))
		env.Declare("NetworkRouter", "quota", testenv.OnePod)
		Expect(env.Router("quota").WaitStalled(v1alpha1.ReasonQuotaExceeded)).To(ContainSubstring("no-pods"))
		quota.Delete()
		env.Router("quota").WaitReady()
	})
})

var _ = Describe("A stale peer", Label("core"), func() {
	It("is deleted without waiting for a poll, and no peer that merely resembles it", func() {
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
		env.Declare("NetworkRouter", "prod", "workloadOverride: {replicas: 2}")
		env.Router("prod").WaitReady()
		pods := env.RouterPods("prod")
		killed, cutOff := &pods[0], &pods[1]

		enrol := func(key, hostname string) string { return testenv.Must(env.NetBird.Enroll(env.Ctx, key, hostname)).ID }
		keyOf := func(ephemeral bool, groups ...string) string {
			return testenv.Must(env.NetBird.SetupKeys().Create(env.Ctx, netbirdserver.SetupKey{
				Name: "look-alikes", Type: netbirdserver.KeyReusable, Ephemeral: ephemeral, AutoGroups: groups,
			})).Key
		}
		group := env.Group("networkrouter-prod").Get().Status.GroupID
		kept := map[string]string{
			"outside the router's group": enrol(keyOf(true), killed.Name),
			"not ephemeral":              enrol(keyOf(false, group), killed.GenerateName+"bbbbb"),
			"not named like a pod":       enrol(keyOf(true, group), "networkrouter-prod-gateway"),
			"connected":                  enrol(keyOf(true, group), killed.GenerateName+"ccccc"),
			"with a pod":                 node.PeerID(cutOff),
		}
		Expect(env.NetBird.SetConnected(env.Ctx, kept["connected"], true)).To(Succeed())
		Expect(env.Node.Disconnect(env.Ctx, cutOff)).To(Succeed())

		Expect(env.Node.Kill(env.Ctx, killed)).To(Succeed())
		Eventually(testenv.ListIDs(env, env.NetBird.Peers())).ShouldNot(ContainElement(node.PeerID(killed)))
		Eventually(env.Router("prod").Fetch).Should(HaveField("Status.Peers", ContainElement(
			And(HaveField("Pod", Not(BeElementOf(killed.Name, cutOff.Name))), HaveField("Connected", true)))))
		for what, id := range kept {
			Expect(testenv.ListIDs(env, env.NetBird.Peers())()).To(ContainElement(id), "the peer that is %s", what)
		}
		Expect(env.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodDelete})).To(HaveLen(1))
	})
})

var _ = Describe("A router whose pods share an NB_HOSTNAME", Label("core"), Ordered, func() {
	const spec = "workloadOverride: {replicas: 2, podTemplate: {spec: {containers: [{name: netbird, env: [{name: NB_HOSTNAME, value: gateway}]}]}}}"
	var env *testenv.Env
	var router testenv.Handle[*v1alpha1.NetworkRouter]
	waitConnected := func() {
		GinkgoHelper()
		Eventually(router.Fetch).Should(HaveField("Status.ConnectedPeers", int32(2)))
		router.WaitReady()
	}
	BeforeAll(func() {
		env = testenv.New(testenv.Options{})
		env.Declare("NetworkRouter", "prod", spec)
		router = env.Router("prod")
		waitConnected()
	})

	It("gets back the peers that are taken out of its group, and no stranger with the name", func() {
		key := testenv.Must(env.NetBird.SetupKeys().Create(env.Ctx, netbirdserver.SetupKey{Name: "strangers", Type: netbirdserver.KeyReusable, Ephemeral: true})).Key
		stranger := testenv.Must(env.NetBird.Enroll(env.Ctx, key, "gateway")).ID
		Expect(env.NetBird.SetConnected(env.Ctx, stranger, true)).To(Succeed())
		groupID, pods := router.Get().Status.GroupID, env.RouterPods("prod")
		testenv.Must(env.NetBird.Groups().Edit(env.Ctx, groupID, func(group *netbirdserver.Group) { group.Peers = netbirdserver.IDs{} }))

		Eventually(env.NetBird.Groups().Get).WithArguments(env.Ctx, groupID).Should(HaveField("Peers", ConsistOf(node.PeerID(&pods[0]), node.PeerID(&pods[1]))))
		waitConnected()
	})

	It("deletes its dead peers, and stays Ready beside one that NetBird keeps", func() {
		pods := env.RouterPods("prod")
		kept, dead := node.PeerID(&pods[0]), node.PeerID(&pods[1])
		refusal := env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodDelete, Path: "/api/peers/" + kept}, Fault: faultproxy.Refuse(http.StatusPreconditionFailed, "peer is linked to a network router"),
		})
		Expect(env.Node.Kill(env.Ctx, &pods[0])).To(Succeed())
		Expect(env.Node.Kill(env.Ctx, &pods[1])).To(Succeed())
		Eventually(testenv.ListIDs(env, env.NetBird.Peers())).ShouldNot(ContainElement(dead))
		Eventually(refusal.Hits).ShouldNot(BeZero())

		router.Patch("spec: {metric: 5}")
		waitConnected()
		Eventually(router.Status).Should(HaveField("Conditions", ContainElement(
			And(HaveField("Type", v1alpha1.WarningCondition), HaveField("Message", ContainSubstring("linked to a network router"))))))
		refusal.Remove()
		Eventually(testenv.ListIDs(env, env.NetBird.Peers())).ShouldNot(ContainElement(kept))
	})
})
