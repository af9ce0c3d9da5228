package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/world"
)

const accessSSHForDevs = "access: [{from: [{name: devs}], ports: [{port: 22}]}]"

var _ = Describe("Access: a tenant's addresses", Ordered, ContinueOnFailure, func() {
	var admin, w accessWorld
	var tenants int

	BeforeAll(func() { admin = newRoutedAccessWorld(world.Options{Namespaces: 9, Operator: accessWithoutPolls}) })

	BeforeEach(func() {
		tenants++
		w = admin.in(tenants)
	})

	It("go through another namespace's router only while allowed, even while suspended", func() {
		inside := map[string]string{"192.0.2.0/25": "192.0.2.1", "2001:db8::1": "2001:db8::1", "DB.shop.example.com.": "db.shop.example.com"}
		outside := map[string]string{"192.0.0.0/16": "192.0.9.1", "*.example.com": "www.example.com", "db.myshop.example.com": "db.myshop.example.com"}
		resources := map[string]world.Handle[*v1alpha1.NetworkResource]{}
		for _, addresses := range []map[string]string{inside, outside} {
			for address := range addresses {
				resources[address] = w.declareResource(fmt.Sprint("address-", len(resources)), "address: '%s', "+accessSSHForDevs, address)
			}
		}
		for _, resource := range resources {
			Expect(accessWaitStalled(resource, v1alpha1.ReasonNotPermitted)).To(ContainSubstring(v1alpha1.AllowedAddressesAnnotation))
		}

		w.allow(v1alpha1.AllowedAddressesAnnotation, "192.0.2.0/24, 2001:db8::/32, *.shop.example.com")
		for address, host := range inside {
			resources[address].WaitReady()
			Expect(w.laptop("devs").OpenTo(host)).To(Equal("tcp/22"))
		}
		for _, host := range outside {
			Expect(w.laptop("devs").OpenTo(host)).To(BeEmpty())
		}

		accessSuspend(resources["192.0.2.0/25"])
		w.allow(v1alpha1.AllowedAddressesAnnotation, "")
		for address, host := range inside {
			Eventually(w.openTo("devs", host)).Should(BeEmpty())
			Expect(w.remoteResource(resources[address].Key.Name).Enabled).To(BeFalse())
		}
	})

	Context("are judged by what is published, not by an edit made while suspended,", func() {
		It("of the address", func() {
			w.allow(v1alpha1.AllowedAddressesAnnotation, "198.51.100.0/24")
			resource := w.declareResource("frozen", "address: 198.51.100.1, "+accessSSHForDevs)
			resource.WaitReady()
			accessSuspend(resource, "address: 198.51.100.2")
			w.allow(v1alpha1.AllowedAddressesAnnotation, "198.51.100.2")
			Eventually(w.openTo("devs", "198.51.100.1")).Should(BeEmpty())
		})

		It("of the aliases", func() {
			const name = "sso.bank." + accessDomain
			w.allow(v1alpha1.AllowedAddressesAnnotation, "*")
			w.declareService("web")
			resource := w.declareResource("web", "serviceRef: {name: web}, dnsAliases: [%s, '*']", name)
			Expect(resource.WaitReady().Status.DNSNames).To(ContainElements(name, "*."+accessDomain))
			accessSuspend(resource, "dnsAliases: ['*']")
			w.allow(v1alpha1.AllowedAddressesAnnotation, "")
			Eventually(w.resolver(name)).Should(BeEmpty())
			Eventually(w.records).WithArguments("*." + accessDomain).Should(BeEmpty())
		})

		It("of the router", func() {
			admin.declareRouter("private", "")
			ip := w.declareService("web")
			w.declare("NetworkResource", "web", "networkRouterRef: {name: private, namespace: '${ns0}'}, serviceRef: {name: web}, "+accessSSHForDevs)
			Eventually(w.openTo("devs", ip)).Should(Equal("tcp/22"))
			accessSuspend(w.Resource("web"), "networkRouterRef: {name: prod}")
			admin.Router("private").Patch("spec: {allowedNamespaces: {matchLabels: {vpn: other}}}")
			Eventually(w.openTo("devs", ip)).Should(BeEmpty())
		})
	})

	It("include a Service that can point anywhere", func() {
		w.declare("Service", "external", "type: ExternalName, externalName: db.example.com, ports: [{port: 22}]")
		w.declareResource("external", "serviceRef: {name: external}, "+accessSSHForDevs)
		accessWaitStalled(w.Resource("external"), v1alpha1.ReasonNotPermitted)

		ip := w.expose("manual")
		w.Service("manual").Patch("spec: {selector: null}")
		accessWaitStalled(w.Resource("manual"), v1alpha1.ReasonNotPermitted)
		Expect(w.laptop("devs").OpenTo(ip)).To(BeEmpty())

		w.allow(v1alpha1.AllowedAddressesAnnotation, "db.example.com,"+ip)
		w.Resource("manual").WaitReady()
		routed := w.Resource("external").WaitReady().Status.Addresses[0]
		Expect(w.laptop("devs").OpenTo(routed)).To(Equal("tcp/22"))

		w.Service("external").Patch("spec: {externalName: vault.example.com}")
		accessWaitStalled(w.Resource("external"), v1alpha1.ReasonNotPermitted)
		Expect(w.laptop("devs").OpenTo(routed)).To(BeEmpty())
	})

	It("include full-name aliases, but not labels", func() {
		ip, full := w.declareService("web"), "login.bank."+accessDomain
		resource := w.declareResource("web", "serviceRef: {name: web}, dnsAliases: [%s, '*']", full)
		accessWaitStalled(resource, v1alpha1.ReasonNotPermitted)
		Expect(w.laptop().Resolve(full)).To(BeEmpty())

		resource.Patch("spec: {dnsAliases: [shop]}")
		resource.WaitReady()
		w.allow(v1alpha1.AllowedAddressesAnnotation, full)
		resource.Patch("spec: {dnsAliases: [" + full + "]}")
		resource.WaitReady()
		Expect(w.laptop().Resolve(full)).To(ConsistOf(ip))

		accessSuspend(resource)
		w.allow(v1alpha1.AllowedAddressesAnnotation, "")
		Eventually(w.resolver(full)).Should(BeEmpty())
	})

	It("include zones", func() {
		const spec = "domain: %s, distributionGroups: [{name: devs}], records: [{name: db, type: A, content: 192.0.2.1}], %s"
		prod := accessMust(w.NetBird.Zones().Get(w.Ctx, admin.Zone("prod").Get().Status.ZoneID))
		w.allow(v1alpha1.AllowedAddressesAnnotation, "shop.internal")
		w.declare("DNSZone", "allowed", spec, "shop.internal", "")
		w.declare("DNSZone", "other", spec, "bank.internal", "")
		w.declare("DNSZone", "borrowed", spec, accessDomain, "ownership: Borrow")
		w.Zone("allowed").WaitReady()
		accessWaitStalled(w.Zone("other"), v1alpha1.ReasonNotPermitted)
		accessWaitStalled(w.Zone("borrowed"), v1alpha1.ReasonNotPermitted)
		Expect(w.laptop("devs").Resolve("db.shop.internal")).To(ConsistOf("192.0.2.1"))
		Expect(w.Account().Zones).To(ConsistOf(prod, HaveField("Domain", "shop.internal")))

		accessSuspend(w.Zone("allowed"))
		w.allow(v1alpha1.AllowedAddressesAnnotation, "")
		Eventually(func() []string { return w.laptop("devs").Resolve("db.shop.internal") }).Should(BeEmpty())
	})

	It("use a router only while its allowedNamespaces selects the tenant", func() {
		label := func(value string) { w.namespace().Patch("metadata: {labels: {vpn: '" + value + "'}}") }
		own := admin.expose("own")
		admin.Router("prod").Patch("spec: {allowedNamespaces: {matchLabels: {vpn: 'yes'}}}")
		admin.Router("prod").WaitReady()
		ip := w.declareService("web")
		resource := w.declareResource("web", "serviceRef: {name: web}, access: [{from: [{name: devs}]}]")
		Expect(accessWaitStalled(resource, v1alpha1.ReasonNotPermitted)).To(ContainSubstring("allowedNamespaces"))
		Expect(w.Account().Resources).NotTo(ContainElement(HaveField("Address", ip+"/32")))

		label("yes")
		id := resource.WaitReady().Status.ResourceID
		label("no")
		accessWaitStalled(resource, v1alpha1.ReasonNotPermitted)
		Expect(w.remoteResource("web")).To(And(HaveField("ID", id), HaveField("Enabled", false)))
		Expect(w.records(w.serviceName("web"))).To(BeEmpty())

		label("yes")
		Eventually(w.openTo("devs", ip)).Should(Equal("tcp/443"))
		accessSuspend(resource)
		admin.Router("prod").Patch("spec: {allowedNamespaces: {matchLabels: {vpn: other}}}")
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())
		Expect(w.laptop("devs").OpenTo(own)).To(Equal("tcp/443"))
	})
})
