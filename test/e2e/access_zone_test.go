package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: a DNSZone", Ordered, ContinueOnFailure, func() {
	const forDevs = "distributionGroups: [{name: devs}]"
	var w accessWorld

	BeforeAll(func() { w = newAccessWorld(world.Options{}) })

	declare := func(name, spec string) world.Handle[*v1alpha1.DNSZone] {
		w.declare("DNSZone", name, "domain: %s.internal, %s", name, spec)
		return w.Zone(name)
	}
	remote := func(id string) netbirdserver.Zone {
		GinkgoHelper()
		return accessMust(w.NetBird.Zones().Get(w.Ctx, id))
	}
	remove := func(zone world.Handle[*v1alpha1.DNSZone]) {
		GinkgoHelper()
		zone.Delete()
		zone.WaitGone()
	}

	It("creates a zone for its groups, keeps its static records, and deletes it", func() {
		w.declare("DNSZone", "static", "domain: ' Static.Internal. ', "+forDevs+`, records: [
			{name: DB, type: CNAME, content: DB.Example.com., ttl: 0}, {name: "@", type: A, content: 192.0.2.1},
			{name: "*.apps", type: A, content: 192.0.2.2}, {name: pool.static.internal., type: A, content: 192.0.2.3},
			{name: pool, type: A, content: 192.0.2.4}, {name: pool, type: AAAA, content: "2001:DB8:0::4"}]`)
		zone := w.Zone("static")
		status := zone.WaitReady().Status
		Expect(status.Ownership).To(Equal(v1alpha1.Owned))
		Expect(remote(status.ZoneID)).To(And(HaveField("Domain", "static.internal"), HaveField("EnableSearchDomain", false)))
		for name, answers := range map[string][]string{
			"db.static.internal": {"db.example.com"}, "static.internal": {"192.0.2.1"}, "x.apps.static.internal": {"192.0.2.2"},
			"pool.static.internal": {"192.0.2.3", "192.0.2.4", "2001:db8::4"},
		} {
			Expect(w.laptop("devs").Resolve(name)).To(Equal(answers))
			Expect(w.laptop("ops").Resolve(name)).To(BeEmpty())
		}
		Expect(w.records("db.static.internal")).To(ConsistOf(HaveField("TTL", 0)))
		Expect(w.records("static.internal")).To(ConsistOf(HaveField("TTL", 300)))

		zone.Patch(`spec: {searchDomain: true, distributionGroups: [{name: ops}],
			records: [{name: db, type: A, content: 192.0.2.9}, {name: pool, type: A, content: 192.0.2.4, ttl: 60}]}`)
		Expect(zone.WaitReady().Status.ZoneID).To(Equal(status.ZoneID))
		Expect(remote(status.ZoneID)).To(And(HaveField("EnableSearchDomain", true), HaveField("Records", HaveLen(2))))
		Expect(w.laptop("ops").Resolve("db.static.internal")).To(ConsistOf("192.0.2.9"))
		Expect(w.laptop("devs").Resolve("db.static.internal")).To(BeEmpty())
		Expect(w.records("pool.static.internal")).To(ConsistOf(And(HaveField("Content", "192.0.2.4"), HaveField("TTL", 60))))

		remove(zone)
		Expect(w.Account().Zones).NotTo(ContainElement(HaveField("Domain", "static.internal")))
	})

	It("borrows a zone that it finds, adds its records, and leaves the rest as it was", func() {
		id := w.addZone("Made by hand", "found.internal")
		w.addRecord(id, "theirs.found.internal", "192.0.2.1")
		w.addRecord(id, "equal.found.internal", "192.0.2.2")
		before := remote(id)
		zone := declare("found", forDevs+", records: [{name: ours, type: A, content: 192.0.2.3}, {name: equal, type: A, content: 192.0.2.2}]")
		Expect(zone.WaitReady().Status).To(And(HaveField("ZoneID", id), HaveField("Ownership", v1alpha1.Borrowed)))
		Expect(accessWaitWarning(zone, v1alpha1.ReasonBorrowedZoneDiffers)).To(ContainSubstring("distributionGroups"))
		Expect(w.laptop().Resolve("ours.found.internal")).To(ConsistOf("192.0.2.3"))

		zone.Patch("spec: {records: [{name: ours, type: A, content: 192.0.2.3}, {name: theirs, type: A, content: 192.0.2.4}]}")
		Expect(accessWaitNotReady(zone, v1alpha1.ReasonDNSNameConflict)).To(ContainSubstring("theirs.found.internal"))
		Expect(w.laptop().Resolve("theirs.found.internal")).To(ConsistOf("192.0.2.1"))

		remove(zone)
		Expect(remote(id)).To(Equal(before))
	})

	It("with Borrow, waits for the zone", func() {
		zone := declare("awaited", "ownership: Borrow")
		accessWaitNotReady(zone, v1alpha1.ReasonZoneNotFound)
		Expect(w.Account().Zones).NotTo(ContainElement(HaveField("Domain", "awaited.internal")))
		id := w.addZone("awaited", "awaited.internal")
		Expect(zone.WaitReady().Status).To(And(HaveField("ZoneID", id), HaveField("Ownership", v1alpha1.Borrowed)))
	})

	It("with Own, takes a zone over, and is not deleted while a router uses it or it holds another's record", func() {
		id := w.addZone("Made by hand", "taken.internal")
		theirs := w.addRecord(id, "theirs.taken.internal", "192.0.2.1")
		zone := declare("taken", "ownership: Own, "+forDevs)
		Expect(zone.WaitReady().Status).To(And(HaveField("ZoneID", id), HaveField("Ownership", v1alpha1.Owned)))
		Expect(remote(id).DistributionGroups).To(ConsistOf(w.groupID("devs")))
		w.declareRouter("edge", "dnsZoneRef: {name: taken.internal}")
		w.Router("edge").WaitReady()

		zone.Delete()
		blocker := func() string { return accessWaitNotReady(zone, v1alpha1.ReasonDeletionBlocked) }
		Eventually(blocker).Should(ContainSubstring("edge"))
		w.Router("edge").Patch("spec: {dnsZoneRef: null}")
		Eventually(blocker).Should(And(ContainSubstring(theirs.Name), Not(ContainSubstring("edge"))))
		Expect(remote(id).Records).To(ConsistOf(theirs))

		Expect(w.NetBird.Records(id).Delete(w.Ctx, theirs.ID)).To(Succeed())
		zone.WaitGone()
		Expect(w.Account().Zones).NotTo(ContainElement(HaveField("ID", id)))
	})

	It("does not delete a record that was added just before its deletion", func() {
		zone := declare("busy", forDevs)
		theirs := w.addRecord(zone.WaitReady().Status.ZoneID, "new.busy.internal", "192.0.2.1")
		zone.Delete()
		Expect(accessWaitNotReady(zone, v1alpha1.ReasonDeletionBlocked)).To(ContainSubstring(theirs.Name))
		Expect(w.records(theirs.Name)).To(ConsistOf(theirs))
	})

	It("stops serving a removed group while the new one is missing", func() {
		zone := declare("moved", forDevs+", records: [{name: db, type: A, content: 192.0.2.1}]")
		zone.WaitReady()
		zone.Patch("spec: {distributionGroups: [{name: successors}]}")
		accessWaitNotReady(zone, v1alpha1.ReasonGroupNotFound)
		Expect(w.laptop("devs").Resolve("db.moved.internal")).To(BeEmpty())

		w.addGroup("successors")
		zone.WaitReady()
		Expect(w.laptop("successors").Resolve("db.moved.internal")).To(ConsistOf("192.0.2.1"))
	})

	DescribeTable("stalls on a spec that cannot work, naming the field",
		func(name, spec, field string) {
			w.declare("DNSZone", name, "%s", spec)
			Expect(accessWaitStalled(w.Zone(name), v1alpha1.ReasonInvalidSpec)).To(ContainSubstring(field))
		},
		Entry("no group", "no-group", "domain: a.internal", "distributionGroups"),
		Entry("a wildcard domain", "wildcard", "domain: '*.b.internal', "+forDevs, "domain"),
		Entry("an A record for IPv6", "family", "domain: c.internal, records: [{name: x, type: A, content: '2001:db8::1'}], "+forDevs, "records[0]"),
		Entry("a bad name", "bad-name", "domain: d.internal, records: [{name: 'a b', type: A, content: 192.0.2.1}], "+forDevs, "records[0]"),
		Entry("a CNAME beside another record", "beside", `domain: e.internal,
			records: [{name: x, type: A, content: 192.0.2.1}, {name: x, type: CNAME, content: example.com}], `+forDevs, "CNAME"),
	)
})
