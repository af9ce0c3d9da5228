package plans_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

func TestAnAliasNeverChangesOrJoinsSomeoneElsesRecord(t *testing.T) {
	const name = "printer.prod.internal"
	conflict := []string{"stalled DNSNameConflict: " + name}
	for what, address := range map[string]struct{ typed, stored string }{
		"of the same type":       {"192.0.2.21", "192.0.2.21/32"},
		"of the other family":    {"2001:db8::21", "2001:db8::21/128"},
		"where it needs a CNAME": {"plotter.example.com", "plotter.example.com"},
	} {
		t.Run(what, func(t *testing.T) {
			f := newFixture(t, withRouter)
			theirs, spec := f.addRecord(name, "192.0.2.20"), fmt.Sprintf("address: %q, dnsAliases: [printer]", address.typed)
			f.run(dbResource, planCase{spec: spec, writes: []string{"create resource (" + address.stored + ")"}, problems: conflict})
			expect(f, "dnsNames", get[*v1alpha1.NetworkResource](f, "db").Status.DNSNames, nil)
			f.run(dbResource, planCase{spec: spec + ", groups: [{name: guests}]", writes: []string{"update resource-1 (" + address.stored + ", in guests)"}, problems: conflict})
			f.run(dbResource, planCase{when: deleting(dbResource), writes: []string{"revoke: delete resource-1"}})
			expect(f, "records", f.remote.Zones[0].Records, []netbird.Record{theirs})
		})
	}
}

func TestTheAliasesOfANetworkResource(t *testing.T) {
	aliases := func(list string) string { return "address: " + dbAddress + ", dnsAliases: [" + list + "]" }
	listedBeforeTheEdit := func(f *fixture) { f.listingAge = f.specAge + time.Second }
	awaitsZones := func(f *fixture) {
		expect(f, "rereads", f.last.Rereads, []plan.Reread{{Collection: account.Zones, Since: f.now.Add(-f.specAge), Awaited: true}})
	}
	runCases(t, dbResource, settled(dbResource, aliases("db"), withRouter), []planCase{
		{name: "a removed one leaves the marker after its record", spec: aliases(""), writes: []string{"revoke: delete record-1", "update resource-1 (192.0.2.1/32)"}},
		{
			name: "a wildcard is in the router's zone", spec: aliases("db, '*'"),
			writes: []string{"update resource-1 (192.0.2.1/32, named *+db)", "create record (*.prod.internal A 192.0.2.1)"},
		},
		{name: "a bad one costs no other", spec: aliases("db, a..b"), problems: []string{"stalled InvalidSpec: spec.dnsAliases[1]"}},
		{name: "one outside every zone waits", spec: aliases("db, db.example.com"), problems: []string{"ZoneNotFound: db.example.com"}},
		{
			name: "a full name needs a permission", spec: aliases("db, a.b.prod.internal"), when: limiting(v1alpha1.AllowedAddressesAnnotation, dbAddress),
			problems: []string{"stalled NotPermitted: a.b.prod.internal"},
		},
		{
			name: "an equal record is borrowed", spec: aliases("db, lent"), when: func(f *fixture) { f.addRecord("lent.prod.internal", dbAddress) },
			then: func(f *fixture) {
				expect(f, "record", get[*v1alpha1.NetworkResource](f, "db").Status.Records[1],
					v1alpha1.RecordStatus{Name: "lent.prod.internal", Type: "A", Content: dbAddress, ID: "theirs", ZoneID: "zone-1", Borrowed: true})
			},
		},
		{
			name: "another resource's is refused", when: all(settled(webResource, "address: 192.0.2.2, dnsAliases: [wiki]"), declaring(dbResource, aliases("db, wiki"))),
			problems: []string{"stalled DNSNameConflict: shop/web"},
		},
		{
			name: "one gives way to a Service's own name", spec: aliases("db, " + webName),
			when:     all(settling, withWebService, declaring(webResource, "serviceRef: {name: web}"), func(f *fixture) { f.pass(webResource) }),
			writes:   []string{"revoke: delete record-2", "update resource-1 (192.0.2.1/32, named db)"},
			problems: []string{"stalled DNSNameConflict: the Service of"},
		},
		{name: "a new one is not judged by an older listing", spec: aliases("db, new"), when: listedBeforeTheEdit, problems: []string{"Retrying: listing"}, then: awaitsZones},
	})
}

func TestAnAliasKeepsItsRecordWhileItWaitsForAListing(t *testing.T) {
	f := newFixture(t, settled(dbResource, "address: "+dbAddress+", dnsAliases: [db]", withRouter))
	// Status still names the record, though the marker has been removed in the dashboard.
	f.remote.Resources[0].Description, f.listingAge = "", f.specAge+time.Second
	f.pass(dbResource)
	expect(f, "answers", f.laptop().Resolve("db.prod.internal"), []string{dbAddress})
}
