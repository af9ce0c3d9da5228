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
)

var _ = Describe("A Group", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{}) })

	apply := func(name, spec string) testenv.Handle[*v1alpha1.Group] {
		env.Apply(testenv.Manifest("Group", name, spec))
		return env.Group(name)
	}
	groupIDs := func() []string { return testenv.ListIDs(env, env.NetBird.Groups())() }

	It("creates its group, renames it with its members, and deletes it once it has none", func() {
		group := apply("devs", `name: "Dev / Ops"`)
		created := group.WaitReady()
		id := created.Status.GroupID
		Expect(created.Finalizers).To(ConsistOf("finalizers.netbird.io/group"))
		Expect(created.Status).To(And(HaveField("Ownership", v1alpha1.Owned), HaveField("Issued", "api"), HaveField("Creating", "")))
		Expect(env.NetBird.Groups().Get(env.Ctx, id)).To(HaveField("Name", "Dev / Ops"))
		Eventually(group.Events).Should(testenv.HaveEvent(corev1.EventTypeNormal, "Created"))

		key := testenv.Must(env.NetBird.SetupKeys().Create(env.Ctx, netbirdserver.SetupKey{
			Name: "laptops", Type: netbirdserver.KeyReusable, AutoGroups: netbirdserver.IDs{id},
		}))
		peer := testenv.Must(env.NetBird.Enroll(env.Ctx, key.Key, "laptop"))
		Expect(apply("devs", "name: engineers").WaitReady().Status.GroupID).To(Equal(id))
		Expect(env.NetBird.Groups().Get(env.Ctx, id)).To(And(HaveField("Name", "engineers"), HaveField("Peers", ConsistOf(peer.ID))))
		Eventually(group.Events).Should(testenv.HaveEvent(corev1.EventTypeNormal, "Updated"))

		By("keeping it, with its members, through a prune and a revert")
		group.DeleteAndWait()
		Eventually(group.Events).Should(ContainElement(And(HaveField("Reason", "Kept"), HaveField("Message", ContainSubstring("it has peers")))))
		Expect(apply("devs", "name: engineers, ownership: Own").WaitReady().Status.GroupID).To(Equal(id))
		Expect(env.NetBird.Groups().Get(env.Ctx, id)).To(HaveField("Peers", ConsistOf(peer.ID)))

		By("naming what holds the deletion up")
		Expect(env.NetBird.DeletePeer(env.Ctx, peer.ID)).To(Succeed())
		group.Delete()
		Expect(group.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, v1alpha1.ReasonDeletionBlocked).Message).
			To(ContainSubstring("laptops"))
		Expect(env.NetBird.SetupKeys().Delete(env.Ctx, key.ID)).To(Succeed())
		group.WaitGone()
		Expect(groupIDs()).NotTo(ContainElement(id))
	})

	It("borrows a group that it finds, and neither renames nor deletes it", func() {
		found := env.AddGroup("found")
		group := apply("found", "name: found")
		Expect(group.WaitReady().Status).To(And(HaveField("GroupID", found.ID), HaveField("Ownership", v1alpha1.Borrowed)))

		Expect(apply("found", "name: another").WaitReady().Status).
			To(And(HaveField("GroupID", Not(Equal(found.ID))), HaveField("Ownership", v1alpha1.Owned)))
		Expect(apply("found-again", "name: found").WaitReady().Status.GroupID).To(Equal(found.ID))
		env.Group("found-again").DeleteAndWait()
		Expect(env.Proxy.Requests().Writes().Matching(faultproxy.Match{Path: "/api/groups/" + found.ID})).To(BeEmpty())
	})

	It("takes a group over with Own", func() {
		found := env.AddGroup("taken")
		group := apply("taken", "name: taken, ownership: Own")
		Expect(group.WaitReady().Status).To(And(HaveField("GroupID", found.ID), HaveField("Ownership", v1alpha1.Owned)))
		group.DeleteAndWait()
		Expect(groupIDs()).NotTo(ContainElement(found.ID))
	})

	It("waits for its group with Borrow, whatever exists in another case", func() {
		env.AddGroup("Awaited")
		before := groupIDs()
		group := apply("awaited", "name: awaited, ownership: Borrow")
		Expect(group.WaitReconciling(v1alpha1.ReasonGroupNotFound)).To(ContainSubstring("awaited"))
		Expect(groupIDs()).To(ConsistOf(before))

		late := env.AddGroup("awaited")
		Expect(group.WaitReady().Status).To(And(HaveField("GroupID", late.ID), HaveField("Ownership", v1alpha1.Borrowed)))
	})

	It("does not get stuck on the group All, which NetBird never deletes", func() {
		group := apply("all", "name: All, ownership: Own")
		Eventually(group.Status).Should(Satisfy(cluster.Status.Current))
		group.DeleteAndWait()
		Expect(env.Account().Groups).To(ContainElement(HaveField("Name", "All")))
	})

	It("refuses a rename that would give two groups one name", func() {
		id := apply("ours", "name: ours").WaitReady().Status.GroupID
		env.AddGroup("theirs")
		Expect(apply("ours", "name: theirs").WaitStalled(v1alpha1.ReasonNameConflict)).To(ContainSubstring("theirs"))
		Expect(env.NetBird.Groups().Get(env.Ctx, id)).To(HaveField("Name", "ours"))
	})

	It("does not guess between two groups with one name", func() {
		first, second := env.AddGroup("twice"), env.AddGroup("renamed")
		testenv.Must(env.NetBird.Groups().Update(env.Ctx, second.ID, netbirdserver.Group{Name: "twice"}))
		env.WaitPolls(1)
		group := apply("twice", "name: twice")
		group.WaitStalled(v1alpha1.ReasonAmbiguousName)

		Expect(env.NetBird.Groups().Delete(env.Ctx, second.ID)).To(Succeed())
		Expect(group.WaitReady().Status.GroupID).To(Equal(first.ID))
	})

	It("leaves its group behind with Orphan", func() {
		group := apply("kept", "name: kept, deletionPolicy: Orphan")
		id := group.WaitReady().Status.GroupID
		group.DeleteAndWait()
		Expect(groupIDs()).To(ContainElement(id))
	})
})

var _ = Describe("A Group that an identity provider issued", Label("core"), func() {
	It("says so in status", func() {
		env := testenv.New(testenv.Options{OperatorStopped: true})
		// NetBird's API cannot make such a group, so the proxy lists one.
		env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Path: "/api/groups", Reads: true},
			Fault: faultproxy.Reply(http.StatusOK, "application/json",
				`[{"id":"g1","name":"All","issued":"api"},{"id":"g2","name":"staff","issued":"jwt"}]`),
		})
		env.StartOperator()
		env.Declare("Group", "staff", "name: staff, ownership: Borrow")
		Expect(env.Group("staff").WaitReady().Status).To(And(HaveField("GroupID", "g2"), HaveField("Issued", "jwt")))
		Expect(env.Kubectl("get", "nbgroup", "-o=wide")).To(MatchRegexp(`staff +Borrowed +jwt`))
	})
})

var _ = Describe("A Group that got a member since the last poll", func() {
	It("stays", func() {
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
		env.Declare("Group", "devs", "name: devs")
		id := env.Group("devs").WaitReady().Status.GroupID
		laptop := env.AddLaptop("laptop", id)
		Expect(env.NetBird.SetupKeys().Delete(env.Ctx, env.KeyIDs()[0])).To(Succeed())
		env.Group("devs").DeleteAndWait()
		Expect(env.NetBird.Groups().Get(env.Ctx, id)).To(HaveField("Peers", ConsistOf(laptop.ID)))
	})
})
