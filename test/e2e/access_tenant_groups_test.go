package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

// borrowedReferences returns the three ways to refer to a group of the account, by the name of each.
func (w accessWorld) borrowedReferences(group string) map[string]string {
	w.declare("Group", "borrowed", "name: '%s', ownership: Borrow", group)
	return map[string]string{
		"by-name": "{name: '" + group + "'}", "by-id": "{id: '" + w.groupID(group) + "'}", "by-local-ref": "{localRef: {name: borrowed}}",
	}
}

func (w accessWorld) keyGroups(name string) func() netbirdserver.IDs {
	return func() netbirdserver.IDs {
		return accessMust(w.NetBird.SetupKeys().Get(w.Ctx, w.SetupKey(name).Get().Status.SetupKeyID)).AutoGroups
	}
}

var _ = Describe("Access: a tenant's groups", Ordered, ContinueOnFailure, func() {
	var admin, w accessWorld
	var tenants int

	BeforeAll(func() {
		admin = newRoutedAccessWorld(world.Options{Namespaces: 7, Operator: accessWithoutPolls})
		admin.deleteDefaultPolicy()
	})

	BeforeEach(func() {
		tenants++
		w = admin.in(tenants)
	})

	It("grant access only to allowed sources, however they are named, and lose it even while suspended", func() {
		w.allow(v1alpha1.AllowedSourceGroupsAnnotation, "guests, dev*")
		references, ips := w.borrowedReferences("ops"), map[string]string{}
		for name, ops := range references {
			ips[name] = w.declareService(name)
			w.declareResource(name, "serviceRef: {name: %s}, access: [{from: [{name: devs}, %s]}]", name, ops)
		}
		for name, ip := range ips {
			Expect(accessWaitStalled(w.Resource(name), v1alpha1.ReasonNotPermitted)).To(ContainSubstring(v1alpha1.AllowedSourceGroupsAnnotation))
			Eventually(w.openTo("devs", ip)).Should(Equal("tcp/443"))
			Expect(w.laptop("ops").OpenTo(ip)).To(BeEmpty())
		}

		w.allow(v1alpha1.AllowedSourceGroupsAnnotation, "*")
		for name, ip := range ips {
			w.Resource(name).WaitReady()
			Expect(w.laptop("ops").OpenTo(ip)).To(Equal("tcp/443"))
		}

		accessSuspend(w.Resource("by-id"))
		w.allow(v1alpha1.AllowedSourceGroupsAnnotation, "devs")
		for _, ip := range ips {
			Eventually(w.openTo("ops", ip)).Should(BeEmpty())
		}
		Expect(w.laptop("devs").OpenTo(ips["by-name"])).To(Equal("tcp/443"))
	})

	It("are created and owned only if allowed", func() {
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "shop-*")
		w.declare("Group", "allowed", "name: shop-web")
		w.declare("Group", "new", "name: admins")
		w.declare("Group", "seized", "name: guests, ownership: Own")
		w.declare("Group", "disguised", "name: 'admins [netbird-operator/v1 %s/NetworkRouter/${ns}/none/]'", world.ClusterName)
		accessWaitStalled(w.Group("disguised"), v1alpha1.ReasonNotPermitted)
		id := w.Group("allowed").WaitReady().Status.GroupID
		accessWaitStalled(w.Group("new"), v1alpha1.ReasonNotPermitted)
		accessWaitStalled(w.Group("seized"), v1alpha1.ReasonNotPermitted)

		w.Group("allowed").Patch("spec: {name: admins}")
		accessWaitStalled(w.Group("allowed"), v1alpha1.ReasonNotPermitted)
		w.Group("seized").Delete()
		w.Group("seized").WaitGone()
		Expect(w.groupID("admins")).To(BeEmpty())
		Expect(w.groupID("shop-web")).To(Equal(id))
		Expect(w.groupID("guests")).NotTo(BeEmpty())

		By("not letting a rename win back a group whose permission was withdrawn")
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "shop-db, witness")
		// Its being Ready shows that the operator has seen the new annotation.
		w.declare("Group", "witness", "name: witness")
		w.Group("witness").WaitReady()
		w.Group("allowed").Patch("spec: {name: shop-db}")
		accessWaitStalled(w.Group("allowed"), v1alpha1.ReasonNotPermitted)
		Expect(w.groupID("shop-web")).To(Equal(id))
	})

	It("are joined by keys and resources only while allowed, however they are named", func() {
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		w.declareService("web")
		references, guests, ops := w.borrowedReferences("ops"), w.groupID("guests"), w.groupID("ops")
		for name, reference := range references {
			w.declare("SetupKey", name, "name: %s, autoGroups: [{name: guests}, %s]", name, reference)
			w.declareResource(name, "serviceRef: {name: web}, groups: [{name: guests}, %s]", reference)
		}
		for name := range references {
			accessWaitStalled(w.SetupKey(name), v1alpha1.ReasonNotPermitted)
			accessWaitStalled(w.Resource(name), v1alpha1.ReasonNotPermitted)
			Expect(w.Secret("setup-key-" + name).Exists()).To(BeFalse())
			Expect(w.remoteResource(name).Groups).To(ConsistOf(guests))
		}
		Expect(w.Account().SetupKeys).NotTo(ContainElement(HaveField("AutoGroups", ContainElement(ops))))

		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests,ops")
		for name := range references {
			w.SetupKey(name).WaitReady()
			w.Resource(name).WaitReady()
			Expect(w.Secret("setup-key-" + name).Exists()).To(BeTrue())
			Expect(w.keyGroups(name)()).To(ConsistOf(guests, ops))
			Expect(w.remoteResource(name).Groups).To(ConsistOf(guests, ops))
		}

		accessSuspend(w.SetupKey("by-id"))
		accessSuspend(w.Resource("by-id"))
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		for name := range references {
			Eventually(w.keyGroups(name)).Should(ConsistOf(guests), name)
			Eventually(w.remoteResource).WithArguments(name).Should(HaveField("Groups", ConsistOf(guests)), name)
		}
	})

	It("are joined by a router's peers only while allowed, though its own group always is", func() {
		id := w.addGroup("gateways")
		members := func() netbirdserver.IDs { return accessMust(w.NetBird.Groups().Get(w.Ctx, id)).Peers }
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "")
		w.declareRouter("own", "groups: [{id: '"+id+"'}]")
		accessWaitStalled(w.Router("own"), v1alpha1.ReasonNotPermitted)
		Expect(members()).To(BeEmpty())

		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "gateways")
		w.Router("own").WaitReady()
		Expect(members()).NotTo(BeEmpty())

		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "")
		Eventually(members).Should(BeEmpty())
	})

	It("are opened up only while allowed, as destinations and as the sources of a two-way rule", func() {
		w.addGroup("payroll")
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		port := 0
		var policies []world.Handle[*v1alpha1.AccessPolicy]
		for name, payroll := range w.borrowedReferences("payroll") {
			port++
			policies = append(policies,
				w.declarePolicy("to-"+name, "rules: [{from: [{name: guests}], to: [{group: %s}], ports: [{port: %d}]}]", payroll, port),
				w.declarePolicy("back-"+name, "rules: [{from: [%s], to: [{group: {name: guests}}], ports: [{port: %d}], bidirectional: true}]",
					payroll, port+10))
		}
		open := func() string { return w.laptop("guests").OpenToPeersOf("payroll") }
		for _, policy := range policies {
			accessWaitStalled(policy, v1alpha1.ReasonNotPermitted)
		}
		Expect(open()).To(BeEmpty())

		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests, payroll")
		Eventually(open).Should(Equal("tcp/1-3 tcp/11-13"))

		accessSuspend(w.Policy("to-by-name"))
		accessSuspend(w.Policy("back-by-id"))
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		Eventually(open).Should(BeEmpty())
	})

	It("never include another namespace's router group, even with *", func() {
		routers := accessMust(w.NetBird.Groups().Get(w.Ctx, admin.Group("networkrouter-prod").Get().Status.GroupID))
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "*")
		w.declareService("web")
		w.declare("Group", "seized", "name: '%s', ownership: Own", routers.Name)
		references := w.borrowedReferences(routers.Name)
		for name, reference := range references {
			w.declare("SetupKey", name, "name: %s, autoGroups: [%s]", name, reference)
			w.declareResource(name, "serviceRef: {name: web}, groups: [%s]", reference)
			w.declarePolicy(name, "rules: [{from: [{name: guests}], to: [{group: %s}], ports: [{protocol: All}]}]", reference)
		}
		for name := range references {
			accessWaitStalled(w.SetupKey(name), v1alpha1.ReasonNotPermitted)
			accessWaitStalled(w.Resource(name), v1alpha1.ReasonNotPermitted)
			accessWaitStalled(w.Policy(name), v1alpha1.ReasonNotPermitted)
		}
		accessWaitStalled(w.Group("seized"), "")
		w.Group("seized").Delete()
		w.Group("seized").WaitGone()
		Expect(w.NetBird.Groups().Get(w.Ctx, routers.ID)).To(Equal(routers))
		Expect(w.laptop("guests").OpenToPeersOf(routers.Name)).To(BeEmpty())
	})
})
