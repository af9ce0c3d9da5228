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
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("A Group", Label("core"), Ordered, ContinueOnFailure, func() {
	var w *world.World
	BeforeAll(func() { w = world.New(world.Options{}) })

	apply := func(name, spec string) world.Handle[*v1alpha1.Group] {
		w.Apply(coreManifest("Group", name, spec))
		return w.Group(name)
	}
	remove := func(group world.Handle[*v1alpha1.Group]) {
		group.Delete()
		group.WaitGone()
	}
	groupIDs := func() []string { return coreIDs(w, w.NetBird.Groups())() }

	It("creates its group, renames it with its members, and deletes it", func() {
		group := apply("devs", `name: "Dev / Ops"`)
		created := group.WaitReady()
		id := created.Status.GroupID
		Expect(created.Finalizers).To(ConsistOf("finalizers.netbird.io/group"))
		Expect(created.Status).To(And(HaveField("Ownership", v1alpha1.Owned), HaveField("Issued", "api"), HaveField("Creating", "")))
		Expect(w.NetBird.Groups().Get(w.Ctx, id)).To(HaveField("Name", "Dev / Ops"))
		Eventually(group.Events).Should(coreHaveEvent(corev1.EventTypeNormal, "Created"))

		key := coreMust(w.NetBird.SetupKeys().Create(w.Ctx, netbirdserver.SetupKey{
			Name: "laptops", Type: netbirdserver.KeyReusable, AutoGroups: netbirdserver.IDs{id},
		}))
		peer := coreMust(w.NetBird.Enroll(w.Ctx, key.Key, "laptop"))
		Expect(apply("devs", "name: engineers").WaitReady().Status.GroupID).To(Equal(id))
		Expect(w.NetBird.Groups().Get(w.Ctx, id)).To(And(HaveField("Name", "engineers"), HaveField("Peers", ConsistOf(peer.ID))))
		Eventually(group.Events).Should(coreHaveEvent(corev1.EventTypeNormal, "Updated"))

		By("naming what holds the deletion up")
		group.Delete()
		Expect(group.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, v1alpha1.ReasonDeletionBlocked).Message).
			To(ContainSubstring("laptops"))
		Expect(w.NetBird.SetupKeys().Delete(w.Ctx, key.ID)).To(Succeed())
		group.WaitGone()
		Expect(groupIDs()).NotTo(ContainElement(id))
	})

	It("borrows a group that it finds, and neither renames nor deletes it", func() {
		found := coreDashboardGroup(w, "found")
		group := apply("found", "name: found")
		Expect(group.WaitReady().Status).To(And(HaveField("GroupID", found.ID), HaveField("Ownership", v1alpha1.Borrowed)))

		Expect(apply("found", "name: another").WaitReady().Status).
			To(And(HaveField("GroupID", Not(Equal(found.ID))), HaveField("Ownership", v1alpha1.Owned)))
		Expect(apply("found-again", "name: found").WaitReady().Status.GroupID).To(Equal(found.ID))
		remove(w.Group("found-again"))
		Expect(w.Proxy.Requests().Writes().Matching(faultproxy.Match{Path: "/api/groups/" + found.ID})).To(BeEmpty())
	})

	It("takes a group over with Own", func() {
		found := coreDashboardGroup(w, "taken")
		group := apply("taken", "name: taken, ownership: Own")
		Expect(group.WaitReady().Status).To(And(HaveField("GroupID", found.ID), HaveField("Ownership", v1alpha1.Owned)))
		remove(group)
		Expect(groupIDs()).NotTo(ContainElement(found.ID))
	})

	It("waits for its group with Borrow, whatever exists in another case", func() {
		coreDashboardGroup(w, "Awaited")
		before := groupIDs()
		group := apply("awaited", "name: awaited, ownership: Borrow")
		Expect(coreWaitWaiting(group, v1alpha1.ReasonGroupNotFound)).To(ContainSubstring("awaited"))
		Expect(groupIDs()).To(ConsistOf(before))

		late := coreDashboardGroup(w, "awaited")
		Expect(group.WaitReady().Status).To(And(HaveField("GroupID", late.ID), HaveField("Ownership", v1alpha1.Borrowed)))
	})

	It("does not get stuck on the group All, which NetBird never deletes", func() {
		group := apply("all", "name: All, ownership: Own")
		Eventually(group.Status).Should(Satisfy(cluster.Status.Current))
		remove(group)
		Expect(w.Account().Groups).To(ContainElement(HaveField("Name", "All")))
	})

	It("refuses a rename that would give two groups one name", func() {
		id := apply("ours", "name: ours").WaitReady().Status.GroupID
		coreDashboardGroup(w, "theirs")
		Expect(coreWaitStalled(apply("ours", "name: theirs"), v1alpha1.ReasonNameConflict)).To(ContainSubstring("theirs"))
		Expect(w.NetBird.Groups().Get(w.Ctx, id)).To(HaveField("Name", "ours"))
	})

	It("does not guess between two groups with one name", func() {
		first, second := coreDashboardGroup(w, "twice"), coreDashboardGroup(w, "renamed")
		coreMust(w.NetBird.Groups().Update(w.Ctx, second.ID, netbirdserver.Group{Name: "twice"}))
		w.WaitPolls(1)
		group := apply("twice", "name: twice")
		coreWaitStalled(group, v1alpha1.ReasonAmbiguousName)

		Expect(w.NetBird.Groups().Delete(w.Ctx, second.ID)).To(Succeed())
		Expect(group.WaitReady().Status.GroupID).To(Equal(first.ID))
	})

	It("leaves its group behind with Orphan", func() {
		group := apply("kept", "name: kept, deletionPolicy: Orphan")
		id := group.WaitReady().Status.GroupID
		remove(group)
		Expect(groupIDs()).To(ContainElement(id))
	})
})

var _ = Describe("A Group that an identity provider issued", Label("core"), func() {
	It("says so in status", func() {
		w := world.New(world.Options{OperatorStopped: true})
		// NetBird's API cannot make such a group, so the proxy lists one.
		w.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Path: "/api/groups", Reads: true},
			Fault: faultproxy.Reply(http.StatusOK, "application/json",
				`[{"id":"g1","name":"All","issued":"api"},{"id":"g2","name":"staff","issued":"jwt"}]`),
		})
		w.StartOperator()
		w.Apply(coreManifest("Group", "staff", "name: staff, ownership: Borrow"))
		Expect(w.Group("staff").WaitReady().Status).To(And(HaveField("GroupID", "g2"), HaveField("Issued", "jwt")))
		Expect(w.Kubectl("get", "nbgroup")).To(MatchRegexp(`staff +Borrowed +jwt`))
	})
})
