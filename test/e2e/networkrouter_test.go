package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

var _ = Describe("A NetworkRouter with the defaults", Label("core"), Ordered, func() {
	const child = "networkrouter-prod"
	var (
		env    *testenv.Env
		router testenv.Handle[*v1alpha1.NetworkRouter]
		budget testenv.Handle[*policyv1.PodDisruptionBudget]
		empty  netbirdserver.Account
	)
	BeforeAll(func() {
		env = testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
		router, budget, empty = env.Router("prod"), testenv.Object[*policyv1.PodDisruptionBudget](env, child), env.Account()
		env.Apply(`{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter, metadata: {name: prod}}`)
	})
	waitConnected := func(peers int) {
		GinkgoHelper()
		router.WaitReady()
		Eventually(router.Fetch).Should(HaveField("Status", And(
			HaveField("Replicas", int32(peers)), HaveField("ReadyReplicas", int32(peers)), HaveField("ConnectedPeers", int32(peers)),
		)))
	}

	It("becomes a network with three connected peers, without waiting for a poll", func() {
		waitConnected(3)
		status, groupID, account := router.Get().Status, env.Group(child).WaitReady().Status.GroupID, env.Account()
		Expect(account.Networks).To(ConsistOf(And(HaveField("ID", status.NetworkID), HaveField("Name", "prod"))))
		Expect(account.Routers).To(ConsistOf(netbirdserver.Router{
			ID: status.RoutingPeerID, NetworkID: status.NetworkID, PeerGroups: netbirdserver.IDs{groupID}, Metric: 9999, Masquerade: true, Enabled: true,
		}))
		Expect(account.SetupKeys).To(ConsistOf(And(HaveField("Ephemeral", true), HaveField("AutoGroups", ConsistOf(groupID)))))
		Expect(account.Peers).To(And(HaveLen(3), HaveEach(And(HaveField("Connected", true), HaveField("Groups", ContainElement(groupID))))))
		for _, pod := range env.RouterPods("prod") {
			Expect(status.Peers).To(ContainElement(v1alpha1.RoutingPeer{Pod: pod.Name, ID: node.PeerID(&pod), Connected: true}))
		}
		Eventually(router.Status).Should(HaveField("Conditions", ConsistOf(
			And(HaveField("Type", v1alpha1.ReadyCondition), HaveField("Status", metav1.ConditionTrue)),
			And(HaveField("Type", v1alpha1.SyncedCondition), HaveField("Status", metav1.ConditionTrue)),
		)))
		Expect(env.Kubectl("get", "nbrouter", "-o=wide")).To(MatchRegexp(`prod +True +Reconciled +3 +3 +Privileged`))
	})

	It("owns its children, and applies them server-side", func() {
		owner := router.Get()
		Expect(owner.Finalizers).To(ConsistOf("finalizers.netbird.io/networkrouter"))
		for _, object := range []client.Object{env.Group(child).Get(), env.SetupKey(child).Get(), env.Deployment(child).Get(), budget.Get()} {
			Expect(metav1.IsControlledBy(object, owner)).To(BeTrue(), "%T", object)
			Expect(object.GetManagedFields()).To(ContainElement(
				And(HaveField("Manager", "netbird-operator"), HaveField("Operation", metav1.ManagedFieldsOperationApply))), "%T", object)
		}
	})

	It("loses no pod to a rollout, and one at most to a drain", func() {
		deployment := env.Deployment(child).Get().Spec
		Expect(deployment.MinReadySeconds).To(BeEquivalentTo(15))
		Expect(deployment.Strategy.RollingUpdate.MaxUnavailable.String()).To(Equal("0"))
		Expect(budget.Get().Spec.MaxUnavailable.String()).To(Equal("1"))
		Expect(budget.Get().Spec.UnhealthyPodEvictionPolicy).To(HaveValue(Equal(policyv1.AlwaysAllow)))
		Eventually(budget.Fetch).Should(HaveField("Status", And(HaveField("ExpectedPods", int32(3)), HaveField("DisruptionsAllowed", int32(1)))))
	})

	It("scales with kubectl, and has a budget only above one replica", func() {
		env.Kubectl("scale", "networkrouter/prod", "--replicas=1")
		waitConnected(1)
		budget.WaitGone()
		Eventually(testenv.ListIDs(env, env.NetBird.Peers())).Should(HaveLen(1))

		env.Kubectl("scale", "networkrouter/prod", "--current-replicas=1", "--replicas=2")
		waitConnected(2)
		Expect(budget.Exists()).To(BeTrue())
		Expect(env.Pods()).To(HaveLen(strings.Count(env.Kubectl("get", "pods", "-o=name", "--selector", router.Get().Status.Selector), "pod/")))
	})

	It("restores children that are edited or deleted", func() {
		env.Kubectl("scale", "deployment/"+child, "--replicas=3")
		Eventually(env.Deployment(child).Fetch).Should(HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(2))))
		old := budget.Get().UID
		budget.Delete()
		Eventually(budget.Fetch).Should(HaveField("UID", Not(Equal(old))))
		waitConnected(2)
	})

	It("updates its network and entry in place, without touching the pods", func() {
		before, generation := router.Get().Status, env.Deployment(child).Get().Generation
		router.Patch(`spec: {networkName: "Production EU", metric: 10, masquerade: false}`)
		router.WaitReady()
		account := env.Account()
		Expect(account.Networks).To(ConsistOf(And(HaveField("ID", before.NetworkID), HaveField("Name", "Production EU"))))
		Expect(account.Routers).To(ConsistOf(And(
			HaveField("ID", before.RoutingPeerID), HaveField("Metric", 10), HaveField("Masquerade", false), HaveField("Enabled", true))))
		Expect(env.Deployment(child).Get().Generation).To(Equal(generation))
	})

	It("rolls its pods into a group that is added", func() {
		extra := env.AddGroup("k8s-routers")
		router.Patch(`spec: {groups: [{name: k8s-routers}]}`)
		router.WaitReady()
		for _, pod := range env.RouterPods("prod") {
			Expect(env.NetBird.Peers().Get(env.Ctx, node.PeerID(&pod))).To(HaveField("Groups", ContainElement(extra.ID)))
		}
		waitConnected(2)
		Expect(env.Account().Routers).To(ConsistOf(HaveField("PeerGroups", ConsistOf(env.Group(child).Get().Status.GroupID))))
	})

	It("leaves nothing behind when deleted", func() {
		router.Delete()
		env.WaitAllGone()
		budget.WaitGone()
		Expect(env.Pods()).To(BeEmpty())
		account := env.Account()
		Expect(account.Groups).To(ConsistOf(HaveField("Name", "All"), HaveField("Name", "k8s-routers")))
		account.Groups = empty.Groups
		Expect(account).To(Equal(empty))
	})
})

var _ = Describe("A NetworkRouter", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{}) })

	It("runs without its zone, names it, and finds it by domain before name", func() {
		env.RunRouter("zoned", "dnsZoneRef: {name: prod.example.internal}, "+testenv.OnePod)
		router := env.Router("zoned")
		Expect(router.WaitCondition(v1alpha1.WarningCondition, metav1.ConditionTrue, v1alpha1.ReasonZoneNotFound).Message).
			To(ContainSubstring("prod.example.internal"))

		for _, domain := range []string{"named.example.internal", "prod.example.internal"} {
			zone := env.AddZone("prod.example.internal", domain)
			Eventually(router.Fetch).Should(HaveField("Status", And(HaveField("DNSZoneID", zone.ID), HaveField("DNSDomain", domain))))
			Expect(router.Status().Condition(v1alpha1.WarningCondition)).To(BeZero())
		}
	})

	It("works with any legal name", func() {
		stem := strings.Repeat("eu-west.", 31) + "prod"
		routers := []string{"eu.prod", "1", strings.Repeat("a", 63), stem + "1", stem + "2"}
		for _, name := range routers {
			env.Declare("NetworkRouter", name, testenv.OnePod)
		}
		peers := map[string]bool{}
		for _, name := range routers {
			status := env.Router(name).WaitReady().Status
			Expect(status.Peers).To(HaveLen(1))
			Expect(env.NetBird.Networks().Get(env.Ctx, status.NetworkID)).To(HaveField("Name", name))
			Eventually(env.Router(name).Events).Should(testenv.HaveEvent(corev1.EventTypeNormal, "Created"))
			peers[status.Peers[0].ID] = true
		}
		Expect(peers).To(HaveLen(len(routers)))
		env.Router(stem + "1").Delete()
		env.Router(stem + "1").WaitGone()
		Expect(env.Router(stem + "2").Get().Status.ConnectedPeers).To(BeEquivalentTo(1))
	})

	It("leaves someone else's object alone that has a child's name", func() {
		env.Declare("Group", "networkrouter-clash", "name: theirs")
		env.Declare("NetworkRouter", "clash", testenv.OnePod)
		Expect(env.Router("clash").WaitStalled(v1alpha1.ReasonChildConflict)).To(ContainSubstring("networkrouter-clash"))
		env.Router("clash").DeleteAndWait()
		Expect(env.Group("networkrouter-clash").WaitReady()).To(And(
			HaveField("Spec.Name", "theirs"), HaveField("OwnerReferences", BeEmpty()), HaveField("DeletionTimestamp", BeNil())))
	})
})
