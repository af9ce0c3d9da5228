package plans_test

import (
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

var corpZone = ref{v1alpha1.DNSZoneKind, "corp"}

const (
	corpForDevs = "domain: corp.internal, distributionGroups: [{name: devs}]"
	dbRecord    = "records: [{name: db, type: A, content: 192.0.2.1}]"
	corpSpec    = "domain: corp.internal, distributionGroups: [{name: devs}, {name: ops}], " + dbRecord
)

var withCorp = settled(corpZone, corpSpec)

func expectZone(id string, holding v1alpha1.Holding, recordIDs ...string) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		status := get[*v1alpha1.DNSZone](f, corpZone.name).Status
		var ids []string
		for _, record := range status.Records {
			ids = append(ids, record.ID)
		}
		expect(f, "zoneID", status.ZoneID, id)
		expect(f, "ownership", status.Ownership, holding)
		expect(f, "records", ids, recordIDs)
	}
}

func TestANewDNSZone(t *testing.T) {
	const zone, record = "create zone (corp.internal, for devs)", "create record (db.corp.internal A 192.0.2.1)"
	const spec = corpForDevs + ", " + dbRecord
	found := func(name string) func(*fixture) {
		return func(f *fixture) {
			settings := netbird.ZoneSettings{Name: name, Domain: "corp.internal", Enabled: true, DistributionGroups: []string{idOf("All")}}
			f.remote.Zones = []netbird.Zone{{ID: "found", ZoneSettings: settings}}
		}
	}
	runCases(t, corpZone, nothing, []planCase{
		{name: "is created before its records", spec: spec, writes: []string{zone, record}, then: expectZone("zone-1", v1alpha1.Owned, "record-1")},
		{name: "is not created by a listing older than its spec", spec: spec, when: func(f *fixture) { f.listingAge = time.Hour }},
		{
			name: "borrows what it finds", spec: spec, when: found("by hand"), writes: []string{record},
			warnings: []string{"BorrowedZoneDiffers: distributionGroups"}, then: expectZone("found", v1alpha1.Borrowed, "record-1"),
		},
		{
			name: "with Own, takes what it finds", spec: "ownership: Own, " + spec, when: found("by hand"),
			writes: []string{"revoke: update found (corp.internal, for devs)", record}, then: expectZone("found", v1alpha1.Owned, "record-1"),
		},
		{
			name: "with Own, does not take another cluster's", spec: "ownership: Own, " + spec, when: found(markerOf("west", corpZone, "zone").String()),
			problems: []string{"stalled OwnedByAnother: west"},
		},
		{
			name: "with Borrow, gives up its own", spec: "ownership: Borrow, domain: corp.internal", when: found(markerOf(clusterName, corpZone, "zone").After("Corp")),
			writes: []string{"update found (corp.internal, for All)"}, then: func(f *fixture) { expect(f, "name", f.remote.Zones[0].Name, "Corp") },
		},
		{name: "with Borrow, leaves another's marker", spec: "ownership: Borrow, domain: corp.internal", when: found(markerOf("west", corpZone, "zone").After("Corp"))},
		{name: "with Borrow, waits", spec: "ownership: Borrow, " + spec, problems: []string{"ZoneNotFound"}},
		{name: "needs a permission for its domain", spec: spec, when: limiting(v1alpha1.AllowedAddressesAnnotation, ""), problems: []string{"stalled NotPermitted"}},
		{name: "stalls without a group", spec: "domain: corp.internal", problems: []string{"stalled InvalidSpec: distributionGroups"}},
		{name: "stalls on a wildcard domain", spec: "domain: '*.corp.internal', distributionGroups: [{name: devs}]", problems: []string{"stalled InvalidSpec: spec.domain"}},
		{
			name: "stalls on an A record for IPv6", spec: corpForDevs + ", records: [{name: x, type: A, content: '2001:db8::1'}]",
			writes: []string{zone}, problems: []string{"stalled InvalidSpec: records[0]"},
		},
		{
			name: "stalls on a bad name", spec: corpForDevs + ", records: [{name: 'a b', type: A, content: 192.0.2.1}]",
			writes: []string{zone}, problems: []string{"stalled InvalidSpec: records[0]"},
		},
		{
			name: "stalls on a CNAME beside another record", spec: corpForDevs + ", records: [{name: db, type: A, content: 192.0.2.1}, {name: db, type: CNAME, content: example.com}]",
			writes: []string{zone, record}, problems: []string{"stalled InvalidSpec: CNAME"},
		},
	})
}

func TestAnExistingDNSZone(t *testing.T) {
	const disabling, pruning = "revoke: update zone-1 (corp.internal, for devs+ops, disabled)", "revoke: delete record-1"
	edited := func(old, replacement string) string { return strings.Replace(corpSpec, old, replacement, 1) }
	forbidden := limiting(v1alpha1.AllowedAddressesAnnotation, "")
	foreignRecord := func(f *fixture) { f.addRecord("theirs.corp.internal", "192.0.2.9") }
	successor := ref{corpZone.kind, "successor"}
	runCases(t, corpZone, withCorp, []planCase{
		{name: "writes nothing at rest", then: expectZone("zone-1", v1alpha1.Owned, "record-1")},
		{name: "adopts its records after a rebuild", when: all(removing(corpZone), declaring(corpZone, corpSpec)), then: expectZone("zone-1", v1alpha1.Owned, "record-1")},
		{name: "changes a record in place", spec: edited("192.0.2.1", "192.0.2.2, ttl: 60"), writes: []string{"revoke: update record-1 (db.corp.internal A 192.0.2.2, ttl 60)"}},
		{name: "keeps a record through a typo", spec: edited("192.0.2.1", "192.0.2.256"), problems: []string{"stalled InvalidSpec: records[0].content"}},
		{name: "is enabled again", when: func(f *fixture) { f.remote.Zones[0].Enabled = false }, writes: []string{"update zone-1 (corp.internal, for devs+ops)"}},
		{name: "is disabled while its only group is missing", spec: edited("{name: devs}, {name: ops}", "{name: absent}"), writes: []string{disabling}, problems: []string{"GroupNotFound"}},
		{
			name: "does not join someone else's record", spec: edited("records: [", "records: [{name: theirs, type: A, content: 192.0.2.2}, "), when: foreignRecord,
			problems: []string{"stalled DNSNameConflict: theirs.corp.internal"},
		},
		{
			name: "does not take a resource's alias", problems: []string{"stalled DNSNameConflict: NetworkResource shop/db"},
			when: all(withRouter, settled(dbResource, "address: 192.0.2.2, dnsAliases: [nas.corp.internal]"),
				declaring(corpZone, edited("records: [", "records: [{name: nas, type: AAAA, content: '2001:db8::1'}, "))),
		},
		{name: "ignores an edit while suspended", spec: "suspend: true, " + corpForDevs},
		{name: "is withdrawn when forbidden, even while suspended", spec: "suspend: true, " + corpSpec, when: forbidden, writes: []string{disabling, pruning}, problems: []string{"stalled NotPermitted"}},
		{name: "is deleted", when: deleting(corpZone), writes: []string{"revoke: delete zone-1 after listing zones"}},
		{
			name: "loses only its records while it holds another's", when: all(foreignRecord, deleting(corpZone)),
			writes: []string{pruning}, problems: []string{"DeletionBlocked: theirs.corp.internal"}, then: expectZone("zone-1", v1alpha1.Owned),
		},
		{
			name: "obeys its limits while its deletion is blocked", when: all(foreignRecord, deleting(corpZone), forbidden),
			writes: []string{disabling, pruning}, problems: []string{"DeletionBlocked"},
		},
		{
			name: "is not deleted under a router", when: all(declaring(prodRouter, "dnsZoneRef: {name: corp.internal}"), deleting(corpZone)),
			writes: []string{pruning}, problems: []string{"DeletionBlocked: NetworkRouter shop/prod"},
		},
		{
			name: "passes on its records to a DNSZone of the same domain", when: all(declaring(successor, corpSpec), deleting(corpZone)),
			problems: []string{"DeletionBlocked: shop/successor"},
			then: func(f *fixture) {
				expect(f, "later writes", f.settle(), []string{"update zone-1 (corp.internal, for devs+ops)"})
				expect(f, "the old object exists", f.exists(corpZone), false)
			},
		},
	})
}
