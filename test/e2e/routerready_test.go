package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/node"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("A router's Ready condition", Label("core"), Ordered, ContinueOnFailure, func() {
	var w *world.World
	BeforeAll(func() { w = world.New(world.Options{}) })

	It("follows what NetBird shows, though the pods stay ready", func() {
		w.Apply(coreManifest("NetworkRouter", "cut", "workloadOverride: {replicas: 2}"))
		router := w.Router("cut")
		router.WaitReady()
		// One peer is enough for Ready, so a new router can be Degraded for a moment.
		Eventually(router.Fetch).Should(HaveField("Status.ConnectedPeers", int32(2)))
		pods := corePods(w, "cut")

		Expect(w.Node.Disconnect(w.Ctx, &pods[0])).To(Succeed())
		router.WaitCondition(v1alpha1.WarningCondition, metav1.ConditionTrue, v1alpha1.ReasonDegraded)
		Expect(router.WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(1))

		By("not counting a connected peer that is not one of its pods")
		key := string(w.Secret("setup-key-networkrouter-cut").Get().Data["setup-key"])
		Expect(w.NetBird.SetConnected(w.Ctx, coreMust(w.NetBird.Enroll(w.Ctx, key, "a-vm")).ID, true)).To(Succeed())
		Expect(w.Node.Disconnect(w.Ctx, &pods[1])).To(Succeed())
		coreWaitWaiting(router, v1alpha1.ReasonNoConnectedPeers)
		Expect(router.Get().Status).To(And(HaveField("ReadyReplicas", int32(2)), HaveField("ConnectedPeers", int32(0))))

		Expect(w.Node.Reconnect(w.Ctx, &pods[0])).To(Succeed())
		Expect(w.Node.Reconnect(w.Ctx, &pods[1])).To(Succeed())
		Eventually(router.Status).Should(And(
			Satisfy(cluster.Status.Ready), HaveField("Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition))))))
	})

	It("names an image that cannot be pulled, while the old pod keeps routing", func() {
		const missing = "example.com/missing:1"
		coreRunRouter(w, "pull", coreOnePod)
		w.Node.FailImagePulls(node.WithImage(missing))
		w.Apply(coreManifest("NetworkRouter", "pull", "image: "+missing+", "+coreOnePod))
		Expect(coreWaitWaiting(w.Router("pull"), v1alpha1.ReasonImagePullFailed)).To(ContainSubstring(missing))
		Expect(w.Router("pull").Get().Status.ConnectedPeers).To(BeEquivalentTo(1))

		w.Node.FailImagePulls(nil)
		w.Router("pull").WaitReady()
	})

	It("names a crash loop", func() {
		coreRunRouter(w, "crash", "image: example.com/crashing:1, "+coreOnePod)
		w.Node.CrashLoop(node.WithImage("example.com/crashing:1"))
		Expect(coreWaitWaiting(w.Router("crash"), v1alpha1.ReasonCrashLoop)).To(ContainSubstring("netbird"))
		w.Node.CrashLoop(nil)
		w.Router("crash").WaitReady()
	})

	It("names a Secret that a container lacks", func() {
		w.Apply(coreManifest("NetworkRouter", "config", `workloadOverride: {replicas: 1, podTemplate: {spec: {containers: [
			{name: netbird, env: [{name: NB_SETUP_KEY, valueFrom: {secretKeyRef: {name: absent}}}]}]}}}`))
		Expect(w.Router("config").WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, v1alpha1.ReasonContainerNotCreated).Message).
			To(ContainSubstring("absent"))
	})

	It("names a quota that refuses the pods", func() {
		w.Apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: no-pods}, spec: {hard: {pods: "0"}}}`)
		quota := world.Object[*corev1.ResourceQuota](w, "no-pods")
		Eventually(quota.Fetch).Should(HaveField("Status.Used", Not(BeEmpty())))
		w.Apply(coreManifest("NetworkRouter", "quota", coreOnePod))
		Expect(coreWaitStalled(w.Router("quota"), v1alpha1.ReasonQuotaExceeded)).To(ContainSubstring("no-pods"))
		quota.Delete()
		w.Router("quota").WaitReady()
	})
})

var _ = Describe("A stale peer", Label("core"), func() {
	It("is deleted without waiting for a poll, and no peer that merely resembles it", func() {
		w := world.New(world.Options{Operator: coreNoPolls})
		w.Apply(coreManifest("NetworkRouter", "prod", "workloadOverride: {replicas: 2}"))
		w.Router("prod").WaitReady()
		pods := corePods(w, "prod")
		killed, cutOff := &pods[0], &pods[1]

		enrol := func(key, hostname string) string { return coreMust(w.NetBird.Enroll(w.Ctx, key, hostname)).ID }
		keyOf := func(ephemeral bool, groups ...string) string {
			return coreMust(w.NetBird.SetupKeys().Create(w.Ctx, netbirdserver.SetupKey{
				Name: "decoys", Type: netbirdserver.KeyReusable, Ephemeral: ephemeral, AutoGroups: groups,
			})).Key
		}
		group := w.Group("networkrouter-prod").Get().Status.GroupID
		kept := map[string]string{
			"outside the router's group": enrol(keyOf(true), killed.Name),
			"not ephemeral":              enrol(keyOf(false, group), killed.GenerateName+"bbbbb"),
			"not named like a pod":       enrol(keyOf(true, group), "networkrouter-prod-gateway"),
			"connected":                  enrol(keyOf(true, group), killed.GenerateName+"ccccc"),
			"with a pod":                 node.PeerID(cutOff),
		}
		Expect(w.NetBird.SetConnected(w.Ctx, kept["connected"], true)).To(Succeed())
		Expect(w.Node.Disconnect(w.Ctx, cutOff)).To(Succeed())

		Expect(w.Node.Kill(w.Ctx, killed)).To(Succeed())
		Eventually(coreIDs(w, w.NetBird.Peers())).ShouldNot(ContainElement(node.PeerID(killed)))
		Eventually(w.Router("prod").Fetch).Should(HaveField("Status.Peers", ContainElement(
			And(HaveField("Pod", Not(BeElementOf(killed.Name, cutOff.Name))), HaveField("Connected", true)))))
		for what, id := range kept {
			Expect(coreIDs(w, w.NetBird.Peers())()).To(ContainElement(id), "the peer that is %s", what)
		}
		Expect(w.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodDelete})).To(HaveLen(1))
	})
})
