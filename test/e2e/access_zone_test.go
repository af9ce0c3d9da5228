package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: a DNSZone", Ordered, ContinueOnFailure, func() {
	const forDevs = "distributionGroups: [{name: devs}]"
	var env *testenv.Env

	BeforeAll(func() { env = testenv.NewWithGroups(testenv.Options{}) })

	declare := func(name, spec string) testenv.Handle[*v1alpha1.DNSZone] {
		env.Declare("DNSZone", name, "domain: %s.internal, %s", name, spec)
		return env.Zone(name)
	}
	remote := func(id string) netbirdserver.Zone {
		GinkgoHelper()
		return testenv.Must(env.NetBird.Zones().Get(env.Ctx, id))
	}

	It("creates a zone for its groups, keeps its static records, and deletes it", func() {
		env.Declare("DNSZone", "static", "domain: ' Static.Internal. ', "+forDevs+`, records: [
			{name: DB, type: CNAME, content: DB.Example.com., ttl: 0}, {name: "@", type: A, content: 192.0.2.1},
			{name: "*.apps", type: A, content: 192.0.2.2}, {name: pool.static.internal., type: A, content: 192.0.2.3},
			{name: pool, type: A, content: 192.0.2.4}, {name: pool, type: AAAA, content: "2001:DB8:0::4"}]`)
		zone := env.Zone("static")
		status := zone.WaitReady().Status
		Expect(status.Ownership).To(Equal(v1alpha1.Owned))
		Expect(remote(status.ZoneID)).To(And(HaveField("Domain", "static.internal"), HaveField("EnableSearchDomain", false)))
		for name, answers := range map[string][]string{
			"db.static.internal": {"db.example.com"}, "static.internal": {"192.0.2.1"}, "x.apps.static.internal": {"192.0.2.2"},
			"pool.static.internal": {"192.0.2.3", "192.0.2.4", "2001:db8::4"},
		} {
			Expect(env.Laptop("devs").Resolve(name)).To(Equal(answers))
			Expect(env.Laptop("ops").Resolve(name)).To(BeEmpty())
		}
		Expect(env.RemoteRecords("db.static.internal")).To(ConsistOf(HaveField("TTL", 0)))
		Expect(env.RemoteRecords("static.internal")).To(ConsistOf(HaveField("TTL", 300)))

		zone.Patch(`spec: {searchDomain: true, distributionGroups: [{name: ops}],
			records: [{name: db, type: A, content: 192.0.2.9}, {name: pool, type: A, content: 192.0.2.4, ttl: 60}]}`)
		Expect(zone.WaitReady().Status.ZoneID).To(Equal(status.ZoneID))
		Expect(remote(status.ZoneID)).To(And(HaveField("EnableSearchDomain", true), HaveField("Records", HaveLen(2))))
		Expect(env.Laptop("ops").Resolve("db.static.internal")).To(ConsistOf("192.0.2.9"))
		Expect(env.Laptop("devs").Resolve("db.static.internal")).To(BeEmpty())
		Expect(env.RemoteRecords("pool.static.internal")).To(ConsistOf(And(HaveField("Content", "192.0.2.4"), HaveField("TTL", 60))))

		zone.DeleteAndWait()
		Expect(env.Account().Zones).NotTo(ContainElement(HaveField("Domain", "static.internal")))
	})

	It("borrows a zone that it finds, adds its records, and leaves the rest as it was", func() {
		id := env.AddZone("Made by hand", "found.internal").ID
		env.AddRecord(id, "theirs.found.internal", "192.0.2.1")
		env.AddRecord(id, "equal.found.internal", "192.0.2.2")
		before := remote(id)
		zone := declare("found", forDevs+", records: [{name: ours, type: A, content: 192.0.2.3}, {name: equal, type: A, content: 192.0.2.2}]")
		Expect(zone.WaitReady().Status).To(And(HaveField("ZoneID", id), HaveField("Ownership", v1alpha1.Borrowed)))
		Expect(zone.WaitWarning(v1alpha1.ReasonBorrowedZoneDiffers)).To(ContainSubstring("distributionGroups"))
		Expect(env.Laptop().Resolve("ours.found.internal")).To(ConsistOf("192.0.2.3"))

		zone.Patch("spec: {records: [{name: ours, type: A, content: 192.0.2.3}, {name: theirs, type: A, content: 192.0.2.4}]}")
		Expect(zone.WaitNotReady(v1alpha1.ReasonDNSNameConflict)).To(ContainSubstring("theirs.found.internal"))
		Expect(env.Laptop().Resolve("theirs.found.internal")).To(ConsistOf("192.0.2.1"))

		zone.DeleteAndWait()
		Expect(remote(id)).To(Equal(before))
	})

	It("with Borrow, waits for the zone", func() {
		zone := declare("awaited", "ownership: Borrow")
		zone.WaitNotReady(v1alpha1.ReasonZoneNotFound)
		Expect(env.Account().Zones).NotTo(ContainElement(HaveField("Domain", "awaited.internal")))
		id := env.AddZone("awaited", "awaited.internal").ID
		Expect(zone.WaitReady().Status).To(And(HaveField("ZoneID", id), HaveField("Ownership", v1alpha1.Borrowed)))
	})

	It("with Own, takes a zone over, and is not deleted while a router uses it or it holds another's record", func() {
		id := env.AddZone("Made by hand", "taken.internal").ID
		theirs := env.AddRecord(id, "theirs.taken.internal", "192.0.2.1")
		zone := declare("taken", "ownership: Own, "+forDevs)
		Expect(zone.WaitReady().Status).To(And(HaveField("ZoneID", id), HaveField("Ownership", v1alpha1.Owned)))
		Expect(remote(id).DistributionGroups).To(ConsistOf(env.GroupID("devs")))
		env.DeclareRouter("edge", "dnsZoneRef: {name: taken.internal}")
		env.Router("edge").WaitReady()

		zone.Delete()
		blocker := func() string { return zone.WaitNotReady(v1alpha1.ReasonDeletionBlocked) }
		Eventually(blocker).Should(ContainSubstring("edge"))
		env.Router("edge").Patch("spec: {dnsZoneRef: null}")
		Eventually(blocker).Should(And(ContainSubstring(theirs.Name), Not(ContainSubstring("edge"))))
		Expect(remote(id).Records).To(ConsistOf(theirs))

		Expect(env.NetBird.Records(id).Delete(env.Ctx, theirs.ID)).To(Succeed())
		zone.WaitGone()
		Expect(env.Account().Zones).NotTo(ContainElement(HaveField("ID", id)))
	})

	It("does not delete a record that was added just before its deletion", func() {
		zone := declare("busy", forDevs)
		theirs := env.AddRecord(zone.WaitReady().Status.ZoneID, "new.busy.internal", "192.0.2.1")
		zone.Delete()
		Expect(zone.WaitNotReady(v1alpha1.ReasonDeletionBlocked)).To(ContainSubstring(theirs.Name))
		Expect(env.RemoteRecords(theirs.Name)).To(ConsistOf(theirs))
	})

	It("stops serving a removed group while the new one is missing", func() {
		zone := declare("moved", forDevs+", records: [{name: db, type: A, content: 192.0.2.1}]")
		zone.WaitReady()
		zone.Patch("spec: {distributionGroups: [{name: successors}]}")
		zone.WaitNotReady(v1alpha1.ReasonGroupNotFound)
		Expect(env.Laptop("devs").Resolve("db.moved.internal")).To(BeEmpty())

		env.AddGroup("successors")
		zone.WaitReady()
		Expect(env.Laptop("successors").Resolve("db.moved.internal")).To(ConsistOf("192.0.2.1"))
	})

	It("stalls on a spec that cannot work, naming the field", func() {
		zone := declare("family", forDevs+", records: [{name: x, type: A, content: '2001:db8::1'}]")
		Expect(zone.WaitStalled(v1alpha1.ReasonInvalidSpec)).To(ContainSubstring("records[0]"))
	})
})
