package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: the DNS names of a NetworkResource", Ordered, ContinueOnFailure, func() {
	var w accessWorld
	var zoneID string

	BeforeAll(func() {
		w = newRoutedAccessWorld(world.Options{})
		zoneID = w.Zone("prod").Get().Status.ZoneID
	})

	It("puts a label in the router's zone and a full name in the longest zone that matches", func() {
		outer, inner := w.addZone("outer", "corp.internal"), w.addZone("inner", "apps.corp.internal")
		ip := w.declareService("web")
		resource := w.declareResource("web", `serviceRef: {name: web},
			dnsAliases: [Wiki, wiki, docs.corp.internal., "*.apps.corp.internal", apps.corp.internal]`)
		Expect(resource.WaitReady().Status.DNSNames).To(ConsistOf(
			w.serviceName("web"), "wiki."+accessDomain, "docs.corp.internal", "*.apps.corp.internal", "apps.corp.internal"))
		for _, name := range []string{"wiki." + accessDomain, "docs.corp.internal", "any.apps.corp.internal", "apps.corp.internal"} {
			Expect(w.laptop().Resolve(name)).To(ConsistOf(ip), name)
		}
		Expect(w.NetBird.Records(outer).List(w.Ctx)).To(HaveLen(1))
		Expect(w.NetBird.Records(inner).List(w.Ctx)).To(HaveLen(2))

		resource.Patch("spec: {dnsAliases: [wiki]}")
		resource.WaitReady()
		Expect(w.NetBird.Records(outer).List(w.Ctx)).To(BeEmpty())
		Expect(w.NetBird.Records(inner).List(w.Ctx)).To(BeEmpty())
		Expect(w.records("wiki." + accessDomain)).To(ConsistOf(HaveField("TTL", 300)))
	})

	It("waits for an alias's zone, and keeps the other names meanwhile", func() {
		ip := w.declareService("early")
		resource := w.declareResource("early", "serviceRef: {name: early}, dnsAliases: [early.late.internal]")
		Expect(accessWaitNotReady(resource, v1alpha1.ReasonZoneNotFound)).To(ContainSubstring("early.late.internal"))
		Expect(w.laptop().Resolve(w.serviceName("early"))).To(ConsistOf(ip))

		w.addZone("late", "late.internal")
		resource.WaitReady()
		Expect(w.laptop().Resolve("early.late.internal")).To(ConsistOf(ip))
	})

	It("names an address by its aliases, if it is one host", func() {
		resource := w.declareResource("nas", "address: 192.0.2.9, dnsAliases: [nas]")
		resource.WaitReady()
		Expect(w.records("nas." + accessDomain)).To(ConsistOf(And(HaveField("Type", "A"), HaveField("Content", "192.0.2.9"))))

		resource.Patch("spec: {address: nas.example.com}")
		resource.WaitReady()
		Expect(w.records("nas." + accessDomain)).To(ConsistOf(And(HaveField("Type", "CNAME"), HaveField("Content", "nas.example.com"))))

		resource.Patch("spec: {address: 192.0.2.0/24}")
		Expect(accessWaitStalled(resource, v1alpha1.ReasonInvalidSpec)).To(ContainSubstring("dnsAliases"))
		Expect(w.records("nas." + accessDomain)).To(BeEmpty())
	})

	DescribeTable("reports someone else's different record, and never changes or joins it",
		func(label, address string) {
			name := label + "." + accessDomain
			theirs := w.addRecord(zoneID, name, "192.0.2.20")
			resource := w.declareResource(label, "address: '%s', dnsAliases: [%s]", address, label)
			Expect(accessWaitNotReady(resource, v1alpha1.ReasonDNSNameConflict)).To(ContainSubstring(name))
			Expect(resource.Get().Status.DNSNames).To(BeEmpty())

			By("a later pass, when its marker could list the name")
			resource.Patch("spec: {groups: [{name: guests}]}")
			accessWaitNotReady(resource, v1alpha1.ReasonDNSNameConflict)
			resource.Delete()
			resource.WaitGone()
			Expect(w.records(name)).To(ConsistOf(theirs))
		},
		Entry("of the same type", "printer", "192.0.2.21"),
		Entry("of the other family", "scanner", "2001:db8::21"),
		Entry("where it needs a CNAME", "plotter", "plotter.example.com"),
	)

	It("borrows someone else's equal record, and never changes or deletes it", func() {
		theirs := w.addRecord(zoneID, "lent."+accessDomain, "192.0.2.30")
		resource := w.declareResource("lent", "address: 192.0.2.30, dnsAliases: [lent]")
		Expect(resource.WaitReady().Status.Records).To(ConsistOf(And(HaveField("ID", theirs.ID), HaveField("Borrowed", true))))

		resource.Patch("spec: {address: 192.0.2.31}")
		accessWaitNotReady(resource, v1alpha1.ReasonDNSNameConflict)
		resource.Patch("spec: {address: 192.0.2.30}")
		resource.WaitReady()
		resource.Delete()
		resource.WaitGone()
		Expect(w.records(theirs.Name)).To(ConsistOf(theirs))
	})

	It("lets the holder of an alias keep it, and then passes it on", func() {
		name := "shop." + accessDomain
		holder := w.declareResource("z-holder", "address: 192.0.2.40, dnsAliases: [shop]")
		holder.WaitReady()
		held := w.records(name)
		rival := w.declareResource("a-rival", "address: 192.0.2.41, dnsAliases: [shop]")
		accessWaitNotReady(rival, v1alpha1.ReasonDNSNameConflict)
		Expect(w.records(name)).To(Equal(held))
		Expect(holder.Status().Ready()).To(BeTrue())

		holder.Delete()
		rival.WaitReady()
		Expect(w.laptop().Resolve(name)).To(ConsistOf("192.0.2.41"))
	})

	It("gives an alias to only one of several that ask at once", func() {
		w.StopOperator()
		for _, host := range []string{"50", "51", "52", "53"} {
			w.declareResource("racer-"+host, "address: 192.0.2.%s, dnsAliases: [prize]", host)
		}
		w.StartOperator()
		Eventually(func() (reasons []string) {
			for _, host := range []string{"50", "51", "52", "53"} {
				reasons = append(reasons, w.Resource("racer-"+host).Status().Condition(v1alpha1.ReadyCondition).Reason)
			}
			return reasons
		}).Should(ConsistOf(v1alpha1.ReasonReconciled,
			v1alpha1.ReasonDNSNameConflict, v1alpha1.ReasonDNSNameConflict, v1alpha1.ReasonDNSNameConflict))
		Expect(w.records("prize." + accessDomain)).To(HaveLen(1))
	})

	It("gives a Service its own name, even if an alias had it first", func() {
		squatter := w.declareResource("squatter", "address: 192.0.2.60, dnsAliases: [%s]", w.serviceName("bank"))
		squatter.WaitReady()
		Expect(w.laptop().Resolve(w.serviceName("bank"))).To(ConsistOf("192.0.2.60"))

		ip := w.expose("bank")
		accessWaitNotReady(squatter, v1alpha1.ReasonDNSNameConflict)
		Expect(w.laptop().Resolve(w.serviceName("bank"))).To(ConsistOf(ip))

		squatter.Delete()
		squatter.WaitGone()
		Expect(w.laptop().Resolve(w.serviceName("bank"))).To(ConsistOf(ip))
	})

	It("keeps the name of a Service that two resources expose until both are gone", func() {
		ip := w.expose("twice")
		second := w.declareResource("twice-again", "serviceRef: {name: twice}")
		second.WaitReady()
		w.Resource("twice").Delete()
		w.Resource("twice").WaitGone()
		Eventually(w.resolver(w.serviceName("twice"))).Should(ConsistOf(ip))

		second.Delete()
		second.WaitGone()
		Expect(w.records(w.serviceName("twice"))).To(BeEmpty())
	})
})
