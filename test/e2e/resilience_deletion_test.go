package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/drill"
	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Resilience: deletion", func() {
	expectAsBefore := func(d *drill.Drill) {
		GinkgoHelper()
		d.Converge()
		Expect(d.Objects()).To(BeEmpty())
		Expect(d.Ours()).To(BeEmpty())
		Eventually(d.Pods).Should(BeEmpty())
	}

	const (
		usersFirst    = "AccessPolicy/oncall NetworkResource/nodes NetworkResource/web NetworkRouter/prod DNSZone/prod SetupKey/kiosks SetupKey/ci Group/gateways Group/devs"
		usedFirst     = "Group/devs Group/gateways SetupKey/ci SetupKey/kiosks DNSZone/prod NetworkRouter/prod NetworkResource/web NetworkResource/nodes AccessPolicy/oncall"
		fromTheMiddle = "NetworkRouter/prod Group/gateways NetworkResource/nodes DNSZone/prod SetupKey/ci AccessPolicy/oncall Group/devs NetworkResource/web SetupKey/kiosks"
	)

	DescribeTable("in any order clears every finalizer and leaves the account as before", func(propagation metav1.DeletionPropagation) {
		d := drill.New(world.Options{Operator: drill.WithoutPolls})
		for _, order := range []string{usedFirst, fromTheMiddle, usersFirst} {
			d.Play(drill.Create)
			for object := range strings.FieldsSeq(order) {
				By("deleting " + object)
				d.Remove(object, client.PropagationPolicy(propagation))
				// The next deletion comes only when the operator has acted on this one.
				Eventually(d.Statuses).Should(Or(Not(HaveKey(object)), HaveKeyWithValue(object, HaveField("Current()", true))))
			}
			expectAsBefore(d)
		}
	},
		Entry("in the background", metav1.DeletePropagationBackground),
		Entry("in the foreground", metav1.DeletePropagationForeground),
	)

	It("of the namespace clears every finalizer and leaves the account as before", func() {
		d := drill.Converged(world.Options{})
		namespace := world.Object[*corev1.Namespace](d.World, d.Namespace).In("")
		namespace.Delete()
		Eventually(namespace.Exists, d.Patience).Should(BeFalse())
		expectAsBefore(d)
	})

	It("works when status is lost", func() {
		d := drill.Converged(world.Options{})
		d.StopOperator()
		for _, object := range d.Objects() {
			// Nothing but status says that a plain group is owned.
			if object.GetKind() != "Group" || metav1.GetControllerOf(&object) != nil {
				Expect(d.Client.Status().Patch(d.Ctx, &object, client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))).To(Succeed())
			}
		}
		d.Delete(drill.Initial)
		d.StartOperator()
		expectAsBefore(d)
	})

	It("of objects that were renamed in Git hands everything over, and a group keeps its members", func() {
		d := drill.Converged(world.Options{})
		groupID, zoneID := d.Group("devs").Get().Status.GroupID, d.Zone("prod").Get().Status.ZoneID
		member, err := d.NetBird.Enroll(d.Ctx, string(d.Secret("setup-key-ci").Get().Data["setup-key"]), "laptop")
		Expect(err).NotTo(HaveOccurred())
		d.Bystanders[member.ID] = d.Ours()[member.ID]

		renamed := drill.Renamed(drill.Initial)
		d.Apply(renamed)
		for object := range strings.FieldsSeq(usedFirst) {
			d.Remove(object)
		}
		d.Converge()

		Expect(d.Group("new-devs").Get().Status).To(And(HaveField("GroupID", groupID), HaveField("Ownership", v1alpha1.Owned)))
		Expect(d.Zone("new-prod").Get().Status).To(And(HaveField("ZoneID", zoneID), HaveField("Ownership", v1alpha1.Owned)))
		Expect(d.NetBird.Groups().Get(d.Ctx, groupID)).To(HaveField("Peers", ConsistOf(member.ID)))

		delete(d.Bystanders, member.ID)
		Expect(d.NetBird.DeletePeer(d.Ctx, member.ID)).To(Succeed())
		d.Delete(renamed)
		expectAsBefore(d)
	})

	It("names each foreign blocker, leaves it alone, and goes on once it is gone", func() {
		d := drill.Converged(world.Options{})
		networkID, zoneID := d.Router("prod").Get().Status.NetworkID, d.Zone("prod").Get().Status.ZoneID
		devs := nb.IDs{d.Group("devs").Get().Status.GroupID}
		policy := drill.Add(d, d.NetBird.Policies(), nb.Policy{Name: "hand-made", Enabled: true, Rules: []nb.Rule{
			{Name: "hand-made", Enabled: true, Action: "accept", Protocol: "all", Sources: devs, Destinations: devs},
		}})
		resource := drill.Add(d, d.NetBird.Resources(networkID), nb.Resource{Name: "printer", Address: "192.0.2.200", Enabled: true})
		entry := drill.Add(d, d.NetBird.Routers(networkID), nb.Router{PeerGroups: d.Account().Zones[0].DistributionGroups, Metric: 1, Enabled: true})
		record := drill.Add(d, d.NetBird.Records(zoneID), nb.Record{Name: "fax.prod.example.internal", Type: "A", Content: "192.0.2.201", TTL: 300})

		d.Delete(drill.Initial)
		blockedBy := func(blocker string) OmegaMatcher {
			return HaveField("Conditions", ContainElement(And(
				HaveField("Type", "Ready"), HaveField("Reason", v1alpha1.ReasonDeletionBlocked), HaveField("Message", ContainSubstring(blocker)))))
		}
		Eventually(d.Group("devs").Status).Should(blockedBy(policy.Name))
		Eventually(d.Router("prod").Status).Should(blockedBy(resource.Name))
		Expect(d.NetBird.Policies().Delete(d.Ctx, policy.ID)).To(Succeed())
		Expect(d.NetBird.Resources(networkID).Delete(d.Ctx, resource.ID)).To(Succeed())
		Eventually(d.Router("prod").Status).Should(blockedBy(entry.ID))
		Expect(d.NetBird.Routers(networkID).Delete(d.Ctx, entry.ID)).To(Succeed())
		Eventually(d.Zone("prod").Status).Should(blockedBy(record.Name))
		Expect(d.NetBird.Records(zoneID).Delete(d.Ctx, record.ID)).To(Succeed())
		expectAsBefore(d)
	})

	It("that is stuck on an unreachable NetBird is freed by Orphan, which calls nothing", func() {
		d := drill.Converged(world.Options{})
		lasting, keys := d.LastingIDs(), d.KeyIDs()
		down := d.Proxy.Down()
		d.WaitUnsynced("NetBirdUnavailable")
		d.Proxy.ResetRequests()
		d.Delete(drill.Initial)
		d.WaitPolls(1)

		// Each patch also shows that its object is still there.
		for object := range strings.FieldsSeq(usedFirst) {
			kind, name, _ := strings.Cut(object, "/")
			d.Kubectl("patch", kind+".netbird.io", name, "--type=merge", `--patch={"spec":{"deletionPolicy":"Orphan"}}`)
		}
		d.WaitAllGone()
		Eventually(d.Pods).Should(BeEmpty())

		down.Remove()
		d.WaitPolls(1)
		Expect(d.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(d.LastingIDs()).To(Equal(lasting))
		Expect(d.KeyIDs()).To(ConsistOf(keys))
	})
})
