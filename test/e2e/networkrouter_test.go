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
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/node"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("A NetworkRouter with the defaults", Label("core"), Ordered, func() {
	const child = "networkrouter-prod"
	var (
		w      *world.World
		router world.Handle[*v1alpha1.NetworkRouter]
		budget world.Handle[*policyv1.PodDisruptionBudget]
		empty  netbirdserver.Account
	)
	BeforeAll(func() {
		w = world.New(world.Options{Operator: coreNoPolls})
		router, budget, empty = w.Router("prod"), world.Object[*policyv1.PodDisruptionBudget](w, child), w.Account()
		w.Apply(`{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter, metadata: {name: prod}}`)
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
		status, groupID, account := router.Get().Status, w.Group(child).WaitReady().Status.GroupID, w.Account()
		Expect(account.Networks).To(ConsistOf(And(HaveField("ID", status.NetworkID), HaveField("Name", "prod"))))
		Expect(account.Routers).To(ConsistOf(netbirdserver.Router{
			ID: status.RoutingPeerID, NetworkID: status.NetworkID, PeerGroups: netbirdserver.IDs{groupID}, Metric: 9999, Masquerade: true, Enabled: true,
		}))
		Expect(account.SetupKeys).To(ConsistOf(And(HaveField("Ephemeral", true), HaveField("AutoGroups", ConsistOf(groupID)))))
		Expect(account.Peers).To(And(HaveLen(3), HaveEach(And(HaveField("Connected", true), HaveField("Groups", ContainElement(groupID))))))
		for _, pod := range corePods(w, "prod") {
			Expect(status.Peers).To(ContainElement(v1alpha1.RoutingPeer{Pod: pod.Name, ID: node.PeerID(&pod), Connected: true}))
		}
		Eventually(router.Status).Should(HaveField("Conditions", ConsistOf(
			And(HaveField("Type", v1alpha1.ReadyCondition), HaveField("Status", metav1.ConditionTrue)),
			And(HaveField("Type", v1alpha1.SyncedCondition), HaveField("Status", metav1.ConditionTrue)),
		)))
		Expect(w.Kubectl("get", "nbrouter")).To(MatchRegexp(`prod +True +Reconciled +3 +3 +Privileged`))
	})

	It("owns its children, and applies them server-side", func() {
		owner := router.Get()
		Expect(owner.Finalizers).To(ConsistOf("finalizers.netbird.io/networkrouter"))
		for _, object := range []client.Object{w.Group(child).Get(), w.SetupKey(child).Get(), w.Deployment(child).Get(), budget.Get()} {
			Expect(metav1.IsControlledBy(object, owner)).To(BeTrue(), "%T", object)
			Expect(object.GetManagedFields()).To(ContainElement(
				And(HaveField("Manager", "netbird-operator"), HaveField("Operation", metav1.ManagedFieldsOperationApply))), "%T", object)
		}
	})

	It("loses no pod to a rollout, and one at most to a drain", func() {
		deployment := w.Deployment(child).Get().Spec
		Expect(deployment.MinReadySeconds).To(BeEquivalentTo(15))
		Expect(deployment.Strategy.RollingUpdate.MaxUnavailable.String()).To(Equal("0"))
		Expect(budget.Get().Spec.MaxUnavailable.String()).To(Equal("1"))
		Expect(budget.Get().Spec.UnhealthyPodEvictionPolicy).To(HaveValue(Equal(policyv1.AlwaysAllow)))
		Eventually(budget.Fetch).Should(HaveField("Status", And(HaveField("ExpectedPods", int32(3)), HaveField("DisruptionsAllowed", int32(1)))))
	})

	It("scales with kubectl, and has a budget only above one replica", func() {
		w.Kubectl("scale", "networkrouter/prod", "--replicas=1")
		waitConnected(1)
		budget.WaitGone()
		Eventually(coreIDs(w, w.NetBird.Peers())).Should(HaveLen(1))

		w.Kubectl("scale", "networkrouter/prod", "--current-replicas=1", "--replicas=2")
		waitConnected(2)
		Expect(budget.Exists()).To(BeTrue())
		Expect(w.Pods()).To(HaveLen(strings.Count(w.Kubectl("get", "pods", "-o=name", "--selector", router.Get().Status.Selector), "pod/")))
	})

	It("restores children that are edited or deleted", func() {
		w.Kubectl("scale", "deployment/"+child, "--replicas=3")
		Eventually(w.Deployment(child).Fetch).Should(HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(2))))
		old := budget.Get().UID
		budget.Delete()
		Eventually(budget.Fetch).Should(HaveField("UID", Not(Equal(old))))
		waitConnected(2)
	})

	It("updates its network and entry in place, without touching the pods", func() {
		before, generation := router.Get().Status, w.Deployment(child).Get().Generation
		router.Patch(`spec: {networkName: "Production EU", metric: 10, masquerade: false}`)
		router.WaitReady()
		account := w.Account()
		Expect(account.Networks).To(ConsistOf(And(HaveField("ID", before.NetworkID), HaveField("Name", "Production EU"))))
		Expect(account.Routers).To(ConsistOf(And(
			HaveField("ID", before.RoutingPeerID), HaveField("Metric", 10), HaveField("Masquerade", false), HaveField("Enabled", true))))
		Expect(w.Deployment(child).Get().Generation).To(Equal(generation))
	})

	It("rolls its pods into a group that is added", func() {
		extra := coreDashboardGroup(w, "k8s-routers")
		router.Patch(`spec: {groups: [{name: k8s-routers}]}`)
		router.WaitReady()
		for _, pod := range corePods(w, "prod") {
			Expect(w.NetBird.Peers().Get(w.Ctx, node.PeerID(&pod))).To(HaveField("Groups", ContainElement(extra.ID)))
		}
		waitConnected(2)
		Expect(w.Account().Routers).To(ConsistOf(HaveField("PeerGroups", ConsistOf(w.Group(child).Get().Status.GroupID))))
	})

	It("leaves nothing behind when deleted", func() {
		router.Delete()
		w.WaitAllGone()
		budget.WaitGone()
		Expect(w.Pods()).To(BeEmpty())
		account := w.Account()
		Expect(account.Groups).To(ConsistOf(HaveField("Name", "All"), HaveField("Name", "k8s-routers")))
		account.Groups = empty.Groups
		Expect(account).To(Equal(empty))
	})
})

var _ = Describe("A NetworkRouter", Label("core"), Ordered, ContinueOnFailure, func() {
	var w *world.World
	BeforeAll(func() { w = world.New(world.Options{}) })

	It("runs without its zone, names it, and finds it by domain before name", func() {
		coreRunRouter(w, "zoned", "dnsZoneRef: {name: prod.example.internal}, "+coreOnePod)
		router := w.Router("zoned")
		Expect(router.WaitCondition(v1alpha1.WarningCondition, metav1.ConditionTrue, v1alpha1.ReasonZoneNotFound).Message).
			To(ContainSubstring("prod.example.internal"))

		for _, domain := range []string{"named.example.internal", "prod.example.internal"} {
			zone := coreDashboardZone(w, "prod.example.internal", domain)
			Eventually(router.Fetch).Should(HaveField("Status", And(HaveField("DNSZoneID", zone.ID), HaveField("DNSDomain", domain))))
			Expect(router.Status().Condition(v1alpha1.WarningCondition)).To(BeZero())
		}
	})

	It("works with any legal name", func() {
		stem := strings.Repeat("eu-west.", 31) + "prod"
		routers := []string{"eu.prod", "1", strings.Repeat("a", 63), stem + "1", stem + "2"}
		for _, name := range routers {
			w.Apply(coreManifest("NetworkRouter", name, coreOnePod))
		}
		peers := map[string]bool{}
		for _, name := range routers {
			status := w.Router(name).WaitReady().Status
			Expect(status.Peers).To(HaveLen(1))
			Expect(w.NetBird.Networks().Get(w.Ctx, status.NetworkID)).To(HaveField("Name", name))
			Eventually(w.Router(name).Events).Should(coreHaveEvent(corev1.EventTypeNormal, "Created"))
			peers[status.Peers[0].ID] = true
		}
		Expect(peers).To(HaveLen(len(routers)))
		w.Router(stem + "1").Delete()
		w.Router(stem + "1").WaitGone()
		Expect(w.Router(stem + "2").Get().Status.ConnectedPeers).To(BeEquivalentTo(1))
	})

	It("leaves someone else's object alone that has a child's name", func() {
		w.Apply(coreManifest("Group", "networkrouter-clash", "name: theirs"))
		w.Apply(coreManifest("NetworkRouter", "clash", coreOnePod))
		Expect(coreWaitStalled(w.Router("clash"), v1alpha1.ReasonChildConflict)).To(ContainSubstring("networkrouter-clash"))
		w.Router("clash").Delete()
		w.Router("clash").WaitGone()
		Expect(w.Group("networkrouter-clash").WaitReady()).To(And(
			HaveField("Spec.Name", "theirs"), HaveField("OwnerReferences", BeEmpty()), HaveField("DeletionTimestamp", BeNil())))
	})
})
