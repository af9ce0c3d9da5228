package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// borrowedReferences returns the three ways to refer to a group of the account, by the name of each.
func borrowedReferences(env *testenv.Env, group string) map[string]string {
	env.Declare("Group", "borrowed", "name: '%s', ownership: Borrow", group)
	return map[string]string{
		"by-name": "{name: '" + group + "'}", "by-id": "{id: '" + env.GroupID(group) + "'}", "by-local-ref": "{localRef: {name: borrowed}}",
	}
}

func keyGroups(env *testenv.Env, name string) func() netbirdserver.IDs {
	return func() netbirdserver.IDs {
		return testenv.Must(env.NetBird.SetupKeys().Get(env.Ctx, env.SetupKey(name).Get().Status.SetupKeyID)).AutoGroups
	}
}

var _ = Describe("Access: a tenant's groups", Ordered, ContinueOnFailure, func() {
	var admin, env *testenv.Env
	var tenants int

	BeforeAll(func() {
		admin = testenv.NewWithRouter(testenv.Options{Namespaces: 7, Operator: testenv.WithoutPolls})
		admin.DeleteDefaultPolicy()
	})

	BeforeEach(func() {
		tenants++
		env = admin.In(tenants)
	})

	It("grant access only to allowed sources, however they are named, and lose it even while suspended", func() {
		env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "guests, dev*")
		references, ips := borrowedReferences(env, "ops"), map[string]string{}
		for name, ops := range references {
			ips[name] = env.DeclareService(name)
			env.DeclareResource(name, "serviceRef: {name: %s}, access: [{from: [{name: devs}, %s]}]", name, ops)
		}
		for name, ip := range ips {
			Expect(env.Resource(name).WaitStalled(v1alpha1.ReasonNotPermitted)).To(ContainSubstring(v1alpha1.AllowedSourceGroupsAnnotation))
			Eventually(env.OpenTo("devs", ip)).Should(Equal("tcp/443"))
			Expect(env.Laptop("ops").OpenTo(ip)).To(BeEmpty())
		}

		env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "*")
		for name, ip := range ips {
			env.Resource(name).WaitReady()
			Expect(env.Laptop("ops").OpenTo(ip)).To(Equal("tcp/443"))
		}

		env.Resource("by-id").Suspend()
		env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "devs")
		for _, ip := range ips {
			Eventually(env.OpenTo("ops", ip)).Should(BeEmpty())
		}
		Expect(env.Laptop("devs").OpenTo(ips["by-name"])).To(Equal("tcp/443"))
	})

	It("are created and owned only if allowed", func() {
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "shop-*")
		env.Declare("Group", "allowed", "name: shop-web")
		env.Declare("Group", "new", "name: admins")
		env.Declare("Group", "seized", "name: guests, ownership: Own")
		env.Declare("Group", "disguised", "name: 'admins [netbird-operator/v1 %s/NetworkRouter/${ns}/none/]'", testenv.ClusterName)
		env.Group("disguised").WaitStalled(v1alpha1.ReasonNotPermitted)
		id := env.Group("allowed").WaitReady().Status.GroupID
		env.Group("new").WaitStalled(v1alpha1.ReasonNotPermitted)
		env.Group("seized").WaitStalled(v1alpha1.ReasonNotPermitted)

		env.Group("allowed").Patch("spec: {name: admins}")
		env.Group("allowed").WaitStalled(v1alpha1.ReasonNotPermitted)
		env.Group("seized").DeleteAndWait()
		Expect(env.GroupID("admins")).To(BeEmpty())
		Expect(env.GroupID("shop-web")).To(Equal(id))
		Expect(env.GroupID("guests")).NotTo(BeEmpty())

		By("not letting a rename win back a group whose permission was withdrawn")
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "shop-db, witness")
		// Its being Ready shows that the operator has seen the new annotation.
		env.Declare("Group", "witness", "name: witness")
		env.Group("witness").WaitReady()
		env.Group("allowed").Patch("spec: {name: shop-db}")
		env.Group("allowed").WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(env.GroupID("shop-web")).To(Equal(id))
	})

	It("are joined by keys and resources only while allowed, however they are named", func() {
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		env.DeclareService("web")
		references, guests, ops := borrowedReferences(env, "ops"), env.GroupID("guests"), env.GroupID("ops")
		for name, reference := range references {
			env.Declare("SetupKey", name, "name: %s, autoGroups: [{name: guests}, %s]", name, reference)
			env.DeclareResource(name, "serviceRef: {name: web}, groups: [{name: guests}, %s]", reference)
		}
		for name := range references {
			env.SetupKey(name).WaitStalled(v1alpha1.ReasonNotPermitted)
			env.Resource(name).WaitStalled(v1alpha1.ReasonNotPermitted)
			Expect(env.Secret("setup-key-" + name).Exists()).To(BeFalse())
			Expect(env.RemoteResource(name).Groups).To(ConsistOf(guests))
		}
		Expect(env.Account().SetupKeys).NotTo(ContainElement(HaveField("AutoGroups", ContainElement(ops))))

		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests,ops")
		for name := range references {
			env.SetupKey(name).WaitReady()
			env.Resource(name).WaitReady()
			Expect(env.Secret("setup-key-" + name).Exists()).To(BeTrue())
			Expect(keyGroups(env, name)()).To(ConsistOf(guests, ops))
			Expect(env.RemoteResource(name).Groups).To(ConsistOf(guests, ops))
		}

		env.SetupKey("by-id").Suspend()
		env.Resource("by-id").Suspend()
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		for name := range references {
			Eventually(keyGroups(env, name)).Should(ConsistOf(guests), name)
			Eventually(env.RemoteResource).WithArguments(name).Should(HaveField("Groups", ConsistOf(guests)), name)
		}
	})

	It("are joined by a router's peers only while allowed, though its own group always is", func() {
		id := env.AddGroup("gateways").ID
		members := func() netbirdserver.IDs { return testenv.Must(env.NetBird.Groups().Get(env.Ctx, id)).Peers }
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "")
		env.DeclareRouter("own", "groups: [{id: '"+id+"'}]")
		env.Router("own").WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(members()).To(BeEmpty())

		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "gateways")
		env.Router("own").WaitReady()
		Expect(members()).NotTo(BeEmpty())

		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "")
		Eventually(members).Should(BeEmpty())
	})

	It("are opened up only while allowed, as destinations and as the sources of a two-way rule", func() {
		env.AddGroup("payroll")
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		port := 0
		var policies []testenv.Handle[*v1alpha1.AccessPolicy]
		for name, payroll := range borrowedReferences(env, "payroll") {
			port++
			policies = append(policies,
				env.DeclarePolicy("to-"+name, "rules: [{from: [{name: guests}], to: [{group: %s}], ports: [{port: %d}]}]", payroll, port),
				env.DeclarePolicy("back-"+name, "rules: [{from: [%s], to: [{group: {name: guests}}], ports: [{port: %d}], bidirectional: true}]",
					payroll, port+10))
		}
		open := func() string { return env.Laptop("guests").OpenToPeersOf("payroll") }
		for _, policy := range policies {
			policy.WaitStalled(v1alpha1.ReasonNotPermitted)
		}
		Expect(open()).To(BeEmpty())

		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests, payroll")
		Eventually(open).Should(Equal("tcp/1-3 tcp/11-13"))

		env.Policy("to-by-name").Suspend()
		env.Policy("back-by-id").Suspend()
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "guests")
		Eventually(open).Should(BeEmpty())
	})

	It("never include another namespace's router group, even with *", func() {
		routers := testenv.Must(env.NetBird.Groups().Get(env.Ctx, admin.Group("networkrouter-prod").Get().Status.GroupID))
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "*")
		env.DeclareService("web")
		env.Declare("Group", "seized", "name: '%s', ownership: Own", routers.Name)
		references := borrowedReferences(env, routers.Name)
		for name, reference := range references {
			env.Declare("SetupKey", name, "name: %s, autoGroups: [%s]", name, reference)
			env.DeclareResource(name, "serviceRef: {name: web}, groups: [%s]", reference)
			env.DeclarePolicy(name, "rules: [{from: [{name: guests}], to: [{group: %s}], ports: [{protocol: All}]}]", reference)
		}
		for name := range references {
			env.SetupKey(name).WaitStalled(v1alpha1.ReasonNotPermitted)
			env.Resource(name).WaitStalled(v1alpha1.ReasonNotPermitted)
			env.Policy(name).WaitStalled(v1alpha1.ReasonNotPermitted)
		}
		env.Group("seized").WaitStalled("")
		env.Group("seized").DeleteAndWait()
		Expect(env.NetBird.Groups().Get(env.Ctx, routers.ID)).To(Equal(routers))
		Expect(env.Laptop("guests").OpenToPeersOf(routers.Name)).To(BeEmpty())
	})
})
