package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const sshForDevs = "access: [{from: [{name: devs}], ports: [{port: 22}]}]"

var _ = Describe("Access: a tenant's addresses", Ordered, ContinueOnFailure, func() {
	var admin, env *testenv.Env
	var tenants int

	BeforeAll(func() { admin = testenv.NewWithRouter(testenv.Options{Namespaces: 9, Operator: testenv.WithoutPolls}) })

	BeforeEach(func() {
		tenants++
		env = admin.In(tenants)
	})

	It("go through another namespace's router only while allowed, even while suspended", func() {
		inside := map[string]string{"192.0.2.0/25": "192.0.2.1", "2001:db8::1": "2001:db8::1", "DB.shop.example.com.": "db.shop.example.com"}
		outside := map[string]string{"192.0.0.0/16": "192.0.9.1", "*.example.com": "www.example.com", "db.myshop.example.com": "db.myshop.example.com"}
		resources := map[string]testenv.Handle[*v1alpha1.NetworkResource]{}
		for _, addresses := range []map[string]string{inside, outside} {
			for address := range addresses {
				resources[address] = env.DeclareResource(fmt.Sprint("address-", len(resources)), "address: '%s', "+sshForDevs, address)
			}
		}
		for _, resource := range resources {
			Expect(resource.WaitStalled(v1alpha1.ReasonNotPermitted)).To(ContainSubstring(v1alpha1.AllowedAddressesAnnotation))
		}

		env.Allow(v1alpha1.AllowedAddressesAnnotation, "192.0.2.0/24, 2001:db8::/32, *.shop.example.com")
		for address, host := range inside {
			resources[address].WaitReady()
			Expect(env.Laptop("devs").OpenTo(host)).To(Equal("tcp/22"))
		}
		for _, host := range outside {
			Expect(env.Laptop("devs").OpenTo(host)).To(BeEmpty())
		}

		resources["192.0.2.0/25"].Suspend()
		env.Allow(v1alpha1.AllowedAddressesAnnotation, "")
		for address, host := range inside {
			Eventually(env.OpenTo("devs", host)).Should(BeEmpty())
			Eventually(env.RemoteResource).WithArguments(resources[address].Key.Name).Should(HaveField("Enabled", false))
		}
	})

	Context("are judged by what is published, not by an edit made while suspended,", func() {
		It("of the address", func() {
			env.Allow(v1alpha1.AllowedAddressesAnnotation, "198.51.100.0/24")
			resource := env.DeclareResource("frozen", "address: 198.51.100.1, "+sshForDevs)
			resource.WaitReady()
			resource.Suspend("address: 198.51.100.2")
			env.Allow(v1alpha1.AllowedAddressesAnnotation, "198.51.100.2")
			Eventually(env.OpenTo("devs", "198.51.100.1")).Should(BeEmpty())
		})

		It("of the aliases", func() {
			const name = "sso.bank." + testenv.ZoneDomain
			env.Allow(v1alpha1.AllowedAddressesAnnotation, "*")
			env.DeclareService("web")
			resource := env.DeclareResource("web", "serviceRef: {name: web}, dnsAliases: [%s, '*']", name)
			Expect(resource.WaitReady().Status.DNSNames).To(ContainElements(name, "*."+testenv.ZoneDomain))
			resource.Suspend("dnsAliases: ['*']")
			env.Allow(v1alpha1.AllowedAddressesAnnotation, "")
			Eventually(env.Resolver(name)).Should(BeEmpty())
			Eventually(env.RemoteRecords).WithArguments("*." + testenv.ZoneDomain).Should(BeEmpty())
		})

		It("of the router", func() {
			admin.DeclareRouter("private", "")
			ip := env.DeclareService("web")
			env.Declare("NetworkResource", "web", "networkRouterRef: {name: private, namespace: '${ns0}'}, serviceRef: {name: web}, "+sshForDevs)
			Eventually(env.OpenTo("devs", ip)).Should(Equal("tcp/22"))
			env.Resource("web").Suspend("networkRouterRef: {name: prod}")
			admin.Router("private").Patch("spec: {allowedNamespaces: {matchLabels: {vpn: other}}}")
			Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		})
	})

	It("include a Service that can point anywhere", func() {
		env.Declare("Service", "external", "type: ExternalName, externalName: db.example.com, ports: [{port: 22}]")
		env.DeclareResource("external", "serviceRef: {name: external}, "+sshForDevs)
		env.Resource("external").WaitStalled(v1alpha1.ReasonNotPermitted)

		ip := env.Expose("manual")
		env.Service("manual").Patch("spec: {selector: null}")
		env.Resource("manual").WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(env.Laptop("devs").OpenTo(ip)).To(BeEmpty())

		env.Allow(v1alpha1.AllowedAddressesAnnotation, "db.example.com,"+ip)
		env.Resource("manual").WaitReady()
		routed := env.Resource("external").WaitReady().Status.Addresses[0]
		Expect(env.Laptop("devs").OpenTo(routed)).To(Equal("tcp/22"))

		env.Service("external").Patch("spec: {externalName: vault.example.com}")
		env.Resource("external").WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(env.Laptop("devs").OpenTo(routed)).To(BeEmpty())
	})

	It("include full-name aliases, but not labels", func() {
		ip, full := env.DeclareService("web"), "login.bank."+testenv.ZoneDomain
		resource := env.DeclareResource("web", "serviceRef: {name: web}, dnsAliases: [%s, '*']", full)
		resource.WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(env.Laptop().Resolve(full)).To(BeEmpty())

		resource.Patch("spec: {dnsAliases: [shop]}")
		resource.WaitReady()
		env.Allow(v1alpha1.AllowedAddressesAnnotation, full)
		resource.Patch("spec: {dnsAliases: [" + full + "]}")
		resource.WaitReady()
		Expect(env.Laptop().Resolve(full)).To(ConsistOf(ip))

		resource.Suspend()
		env.Allow(v1alpha1.AllowedAddressesAnnotation, "")
		Eventually(env.Resolver(full)).Should(BeEmpty())
	})

	It("include zones", func() {
		const spec = "domain: %s, distributionGroups: [{name: devs}], records: [{name: db, type: A, content: 192.0.2.1}], %s"
		prod := testenv.Must(env.NetBird.Zones().Get(env.Ctx, admin.Zone("prod").Get().Status.ZoneID))
		env.Allow(v1alpha1.AllowedAddressesAnnotation, "shop.internal")
		env.Declare("DNSZone", "allowed", spec, "shop.internal", "")
		env.Declare("DNSZone", "other", spec, "bank.internal", "")
		env.Declare("DNSZone", "borrowed", spec, testenv.ZoneDomain, "ownership: Borrow")
		env.Zone("allowed").WaitReady()
		env.Zone("other").WaitStalled(v1alpha1.ReasonNotPermitted)
		env.Zone("borrowed").WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(env.Laptop("devs").Resolve("db.shop.internal")).To(ConsistOf("192.0.2.1"))
		Expect(env.Account().Zones).To(ConsistOf(prod, HaveField("Domain", "shop.internal")))

		env.Zone("allowed").Suspend()
		env.Allow(v1alpha1.AllowedAddressesAnnotation, "")
		Eventually(func() []string { return env.Laptop("devs").Resolve("db.shop.internal") }).Should(BeEmpty())
	})

	It("use a router only while its allowedNamespaces selects the tenant", func() {
		label := func(value string) { env.NamespaceObject().Patch("metadata: {labels: {vpn: '" + value + "'}}") }
		own := admin.Expose("own")
		admin.Router("prod").Patch("spec: {allowedNamespaces: {matchLabels: {vpn: 'yes'}}}")
		admin.Router("prod").WaitReady()
		ip := env.DeclareService("web")
		resource := env.DeclareResource("web", "serviceRef: {name: web}, access: [{from: [{name: devs}]}]")
		Expect(resource.WaitStalled(v1alpha1.ReasonNotPermitted)).To(ContainSubstring("allowedNamespaces"))
		Expect(env.Account().Resources).NotTo(ContainElement(HaveField("Address", ip+"/32")))

		label("yes")
		id := resource.WaitReady().Status.ResourceID
		label("no")
		resource.WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(env.RemoteResource("web")).To(And(HaveField("ID", id), HaveField("Enabled", false)))
		Expect(env.RemoteRecords(env.ServiceName("web"))).To(BeEmpty())

		label("yes")
		Eventually(env.OpenTo("devs", ip)).Should(Equal("tcp/443"))
		resource.Suspend()
		admin.Router("prod").Patch("spec: {allowedNamespaces: {matchLabels: {vpn: other}}}")
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		Expect(env.Laptop("devs").OpenTo(own)).To(Equal("tcp/443"))
	})
})
