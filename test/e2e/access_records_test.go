package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: the DNS names of a NetworkResource", Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	var zoneID string

	BeforeAll(func() {
		env = testenv.NewWithRouter(testenv.Options{})
		zoneID = env.Zone("prod").Get().Status.ZoneID
	})

	It("puts a label in the router's zone and a full name in the longest zone that matches", func() {
		outer, inner := env.AddZone("outer", "corp.internal").ID, env.AddZone("inner", "apps.corp.internal").ID
		ip := env.DeclareService("web")
		resource := env.DeclareResource("web", `serviceRef: {name: web},
			dnsAliases: [Wiki, wiki, docs.corp.internal., "*.apps.corp.internal", apps.corp.internal]`)
		Expect(resource.WaitReady().Status.DNSNames).To(ConsistOf(
			env.ServiceName("web"), "wiki."+testenv.ZoneDomain, "docs.corp.internal", "*.apps.corp.internal", "apps.corp.internal"))
		for _, name := range []string{"wiki." + testenv.ZoneDomain, "docs.corp.internal", "any.apps.corp.internal", "apps.corp.internal"} {
			Expect(env.Laptop().Resolve(name)).To(ConsistOf(ip), name)
		}
		Expect(env.NetBird.Records(outer).List(env.Ctx)).To(HaveLen(1))
		Expect(env.NetBird.Records(inner).List(env.Ctx)).To(HaveLen(2))

		resource.Patch("spec: {dnsAliases: [wiki]}")
		resource.WaitReady()
		Expect(env.NetBird.Records(outer).List(env.Ctx)).To(BeEmpty())
		Expect(env.NetBird.Records(inner).List(env.Ctx)).To(BeEmpty())
		Expect(env.RemoteRecords("wiki." + testenv.ZoneDomain)).To(ConsistOf(HaveField("TTL", 300)))
	})

	It("waits for an alias's zone, and keeps the other names meanwhile", func() {
		ip := env.DeclareService("early")
		resource := env.DeclareResource("early", "serviceRef: {name: early}, dnsAliases: [early.late.internal]")
		Expect(resource.WaitNotReady(v1alpha1.ReasonZoneNotFound)).To(ContainSubstring("early.late.internal"))
		Expect(env.Laptop().Resolve(env.ServiceName("early"))).To(ConsistOf(ip))

		env.AddZone("late", "late.internal")
		resource.WaitReady()
		Expect(env.Laptop().Resolve("early.late.internal")).To(ConsistOf(ip))
	})

	It("names an address by its aliases, if it is one host", func() {
		resource := env.DeclareResource("nas", "address: 192.0.2.9, dnsAliases: [nas]")
		resource.WaitReady()
		Expect(env.RemoteRecords("nas." + testenv.ZoneDomain)).To(ConsistOf(And(HaveField("Type", "A"), HaveField("Content", "192.0.2.9"))))

		resource.Patch("spec: {address: nas.example.com}")
		resource.WaitReady()
		Expect(env.RemoteRecords("nas." + testenv.ZoneDomain)).To(ConsistOf(And(HaveField("Type", "CNAME"), HaveField("Content", "nas.example.com"))))

		resource.Patch("spec: {address: 192.0.2.0/24}")
		Expect(resource.WaitStalled(v1alpha1.ReasonInvalidSpec)).To(ContainSubstring("dnsAliases"))
		Expect(env.RemoteRecords("nas." + testenv.ZoneDomain)).To(BeEmpty())
	})

	It("reports someone else's different record, and never changes or joins it", func() {
		name := "printer." + testenv.ZoneDomain
		theirs := env.AddRecord(zoneID, name, "192.0.2.20")
		resource := env.DeclareResource("printer", "address: 192.0.2.21, dnsAliases: [printer]")
		Expect(resource.WaitNotReady(v1alpha1.ReasonDNSNameConflict)).To(ContainSubstring(name))
		Expect(resource.Get().Status.DNSNames).To(BeEmpty())

		By("a later pass, when its marker could list the name")
		resource.Patch("spec: {groups: [{name: guests}]}")
		resource.WaitNotReady(v1alpha1.ReasonDNSNameConflict)
		resource.DeleteAndWait()
		Expect(env.RemoteRecords(name)).To(ConsistOf(theirs))
	})

	It("borrows someone else's equal record, and never changes or deletes it", func() {
		theirs := env.AddRecord(zoneID, "lent."+testenv.ZoneDomain, "192.0.2.30")
		resource := env.DeclareResource("lent", "address: 192.0.2.30, dnsAliases: [lent]")
		Expect(resource.WaitReady().Status.Records).To(ConsistOf(And(HaveField("ID", theirs.ID), HaveField("Borrowed", true))))

		resource.Patch("spec: {address: 192.0.2.31}")
		resource.WaitNotReady(v1alpha1.ReasonDNSNameConflict)
		resource.Patch("spec: {address: 192.0.2.30}")
		resource.WaitReady()
		resource.DeleteAndWait()
		Expect(env.RemoteRecords(theirs.Name)).To(ConsistOf(theirs))
	})

	It("lets the holder of an alias keep it, and then passes it on", func() {
		name := "shop." + testenv.ZoneDomain
		holder := env.DeclareResource("z-holder", "address: 192.0.2.40, dnsAliases: [shop]")
		holder.WaitReady()
		held := env.RemoteRecords(name)
		second := env.DeclareResource("a-second", "address: 192.0.2.41, dnsAliases: [shop]")
		second.WaitNotReady(v1alpha1.ReasonDNSNameConflict)
		Expect(env.RemoteRecords(name)).To(Equal(held))
		Expect(holder.Status().Ready()).To(BeTrue())

		holder.Delete()
		second.WaitReady()
		Expect(env.Laptop().Resolve(name)).To(ConsistOf("192.0.2.41"))
	})

	It("gives an alias to only one of several that ask at once", func() {
		env.StopOperator()
		for _, host := range []string{"50", "51", "52", "53"} {
			env.DeclareResource("racer-"+host, "address: 192.0.2.%s, dnsAliases: [prize]", host)
		}
		env.StartOperator()
		Eventually(func() (reasons []string) {
			for _, host := range []string{"50", "51", "52", "53"} {
				reasons = append(reasons, env.Resource("racer-"+host).Status().Condition(v1alpha1.ReadyCondition).Reason)
			}
			return reasons
		}).Should(ConsistOf(v1alpha1.ReasonReconciled,
			v1alpha1.ReasonDNSNameConflict, v1alpha1.ReasonDNSNameConflict, v1alpha1.ReasonDNSNameConflict))
		Expect(env.RemoteRecords("prize." + testenv.ZoneDomain)).To(HaveLen(1))
	})

	It("gives a Service its own name, even if an alias had it first", func() {
		squatter := env.DeclareResource("squatter", "address: 192.0.2.60, dnsAliases: [%s]", env.ServiceName("bank"))
		squatter.WaitReady()
		Expect(env.Laptop().Resolve(env.ServiceName("bank"))).To(ConsistOf("192.0.2.60"))

		ip := env.Expose("bank")
		squatter.WaitNotReady(v1alpha1.ReasonDNSNameConflict)
		Expect(env.Laptop().Resolve(env.ServiceName("bank"))).To(ConsistOf(ip))

		squatter.DeleteAndWait()
		Expect(env.Laptop().Resolve(env.ServiceName("bank"))).To(ConsistOf(ip))
	})

	It("keeps the name of a Service that two resources expose until both are gone", func() {
		ip := env.Expose("twice")
		second := env.DeclareResource("twice-again", "serviceRef: {name: twice}")
		second.WaitReady()
		env.Resource("twice").DeleteAndWait()
		Eventually(env.Resolver(env.ServiceName("twice"))).Should(ConsistOf(ip))

		second.DeleteAndWait()
		Expect(env.RemoteRecords(env.ServiceName("twice"))).To(BeEmpty())
	})
})
