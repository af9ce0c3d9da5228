package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Resilience: deletion", func() {
	expectAsBefore := func(env *testenv.Env) {
		GinkgoHelper()
		env.WaitConverged()
		Expect(env.Objects()).To(BeEmpty())
		Expect(env.Managed()).To(BeEmpty())
		Eventually(env.Pods).Should(BeEmpty())
	}

	const (
		usersFirst    = "AccessPolicy/oncall NetworkResource/nodes NetworkResource/web NetworkRouter/prod DNSZone/prod SetupKey/kiosks SetupKey/ci Group/gateways Group/devs"
		usedFirst     = "Group/devs Group/gateways SetupKey/ci SetupKey/kiosks DNSZone/prod NetworkRouter/prod NetworkResource/web NetworkResource/nodes AccessPolicy/oncall"
		fromTheMiddle = "NetworkRouter/prod Group/gateways NetworkResource/nodes DNSZone/prod SetupKey/ci AccessPolicy/oncall Group/devs NetworkResource/web SetupKey/kiosks"
	)

	DescribeTable("in any order clears every finalizer and leaves the account as before", func(propagation metav1.DeletionPropagation) {
		env := testenv.NewWithLookalikes(testenv.Options{Operator: testenv.WithoutPolls})
		for _, order := range []string{usedFirst, fromTheMiddle, usersFirst} {
			env.RunPhase(testenv.PhaseCreate)
			for object := range strings.FieldsSeq(order) {
				By("deleting " + object)
				env.DeleteObject(object, client.PropagationPolicy(propagation))
				// The next deletion comes only when the operator has acted on this one.
				Eventually(env.Statuses).Should(Or(Not(HaveKey(object)), HaveKeyWithValue(object, HaveField("Current()", true))))
			}
			expectAsBefore(env)
		}
	},
		Entry("in the background", metav1.DeletePropagationBackground),
		Entry("in the foreground", metav1.DeletePropagationForeground),
	)

	It("of the namespace clears every finalizer and leaves the account as before", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		namespace := env.NamespaceObject()
		namespace.Delete()
		Eventually(namespace.Exists, env.ConvergeTimeout).Should(BeFalse())
		expectAsBefore(env)
	})

	It("works when status is lost", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		env.StopOperator()
		for _, object := range env.Objects() {
			// Nothing but status says that a plain group is owned.
			if object.GetKind() != "Group" || metav1.GetControllerOf(&object) != nil {
				Expect(env.Client.Status().Patch(env.Ctx, &object, client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))).To(Succeed())
			}
		}
		env.Delete(testenv.InitialScenario)
		env.StartOperator()
		expectAsBefore(env)
	})

	It("of objects that were renamed in Git hands everything over, and a group keeps its members", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		groupID, zoneID := env.Group("devs").Get().Status.GroupID, env.Zone("prod").Get().Status.ZoneID
		member := testenv.Must(env.NetBird.Enroll(env.Ctx, string(env.Secret("setup-key-ci").Get().Data["setup-key"]), "laptop"))
		env.Foreign[member.ID] = env.Managed()[member.ID]

		renamed := testenv.Renamed(testenv.InitialScenario)
		env.Apply(renamed)
		for object := range strings.FieldsSeq(usedFirst) {
			env.DeleteObject(object)
		}
		env.WaitConverged()

		Expect(env.Group("new-devs").Get().Status).To(And(HaveField("GroupID", groupID), HaveField("Ownership", v1alpha1.Owned)))
		Expect(env.Zone("new-prod").Get().Status).To(And(HaveField("ZoneID", zoneID), HaveField("Ownership", v1alpha1.Owned)))
		Expect(env.NetBird.Groups().Get(env.Ctx, groupID)).To(HaveField("Peers", ConsistOf(member.ID)))

		delete(env.Foreign, member.ID)
		Expect(env.NetBird.DeletePeer(env.Ctx, member.ID)).To(Succeed())
		env.Delete(renamed)
		expectAsBefore(env)
	})

	It("names each foreign blocker, leaves it alone, and goes on once it is gone", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		networkID, zoneID := env.Router("prod").Get().Status.NetworkID, env.Zone("prod").Get().Status.ZoneID
		devs := netbirdserver.IDs{env.Group("devs").Get().Status.GroupID}
		policy := testenv.Must(env.NetBird.Policies().Create(env.Ctx, netbirdserver.Policy{Name: "hand-made", Enabled: true, Rules: []netbirdserver.Rule{
			{Name: "hand-made", Enabled: true, Action: "accept", Protocol: "all", Sources: devs, Destinations: devs},
		}}))

		resource := testenv.Must(env.NetBird.Resources(networkID).Create(env.Ctx, netbirdserver.Resource{Name: "printer", Address: "192.0.2.200", Enabled: true}))
		entry := testenv.Must(env.NetBird.Routers(networkID).Create(env.Ctx, netbirdserver.Router{PeerGroups: env.Account().Zones[0].DistributionGroups, Metric: 1, Enabled: true}))
		record := testenv.Must(env.NetBird.Records(zoneID).Create(env.Ctx, netbirdserver.Record{Name: "fax.prod.example.internal", Type: "A", Content: "192.0.2.201", TTL: 300}))

		env.Delete(testenv.InitialScenario)
		blockedBy := func(blocker string) OmegaMatcher {
			return HaveField("Conditions", ContainElement(And(
				HaveField("Type", "Ready"), HaveField("Reason", v1alpha1.ReasonDeletionBlocked), HaveField("Message", ContainSubstring(blocker)))))
		}
		Eventually(env.Group("devs").Status).Should(blockedBy(policy.Name))
		Eventually(env.Router("prod").Status).Should(blockedBy(resource.Name))
		Expect(env.NetBird.Policies().Delete(env.Ctx, policy.ID)).To(Succeed())
		Expect(env.NetBird.Resources(networkID).Delete(env.Ctx, resource.ID)).To(Succeed())
		Eventually(env.Router("prod").Status).Should(blockedBy(entry.ID))
		Expect(env.NetBird.Routers(networkID).Delete(env.Ctx, entry.ID)).To(Succeed())
		Eventually(env.Zone("prod").Status).Should(blockedBy(record.Name))
		Expect(env.NetBird.Records(zoneID).Delete(env.Ctx, record.ID)).To(Succeed())
		expectAsBefore(env)
	})

	It("that is stuck on an unreachable NetBird is freed by Orphan, which calls nothing", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		stable, keys := env.StableIDs(), env.KeyIDs()
		down := env.Proxy.Down()
		env.WaitUnsynced("NetBirdUnavailable")
		env.Proxy.ResetRequests()
		env.Delete(testenv.InitialScenario)
		env.WaitPolls(1)

		// Each patch also shows that its object is still there.
		for object := range strings.FieldsSeq(usedFirst) {
			kind, name, _ := strings.Cut(object, "/")
			env.Kubectl("patch", kind+".netbird.io", name, "--type=merge", `--patch={"spec":{"deletionPolicy":"Orphan"}}`)
		}
		env.WaitAllGone()
		Eventually(env.Pods).Should(BeEmpty())

		down.Remove()
		env.WaitPolls(1)
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(env.StableIDs()).To(Equal(stable))
		Expect(env.KeyIDs()).To(ConsistOf(keys))
	})
})
