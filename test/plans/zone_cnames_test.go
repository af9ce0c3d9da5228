package plans_test

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func otherZone(domain string, enabled bool, names ...string) func(*fixture) {
	return func(f *fixture) {
		zone := netbird.Zone{ID: idOf(domain), ZoneSettings: netbird.ZoneSettings{Name: domain, Domain: domain, Enabled: enabled}}
		for _, name := range names {
			zone.Records = append(zone.Records, netbird.Record{ID: idOf(name + domain), RecordSettings: netbird.RecordSettings{Name: name + "." + domain, Type: "A", Content: "192.0.2.9"}})
		}
		f.remote.Zones = append(f.remote.Zones, zone)
	}
}

func TestStaticCNAMEs(t *testing.T) {
	start := newFixture(t, withCorp, otherZone("Lab.internal", true, "nas", "*.apps"), otherZone("off.internal", false, "nas"),
		otherZone("empty.internal", true), otherZone("off.corp.internal", false, "nas"))
	for target, warnings := range map[string][]string{
		"example.com":           nil,
		"db.corp.internal":      nil,
		"nas.lab.internal":      nil,
		"chained.corp.internal": nil,
		"x.off.internal":        nil,
		"x.empty.internal":      nil,
		"x.corp.internal":       {"UnresolvableCNAME: www.corp.internal ... x.corp.internal ... zone corp.internal"},
		"corp.internal":         {"UnresolvableCNAME: no record"},
		"x.lab.internal":        {"UnresolvableCNAME: zone Lab.internal"},
		"nas.off.corp.internal": {"UnresolvableCNAME: zone corp.internal"},
		"a.apps.lab.internal":   {"UnresolvableCNAME: wildcard *.apps.lab.internal"},
		"a.b.apps.lab.internal": {"UnresolvableCNAME: wildcard *.apps.lab.internal"},
		"www.corp.internal":     {"UnresolvableCNAME: loop"},
	} {
		t.Run(target, func(t *testing.T) {
			f := start.copyFor(t)
			settled(corpZone, corpForDevs+", records: [{name: db, type: A, content: 192.0.2.1}, "+
				"{name: chained, type: CNAME, content: example.com}, {name: www, type: CNAME, content: "+target+"}]")(f)
			f.run(corpZone, planCase{warnings: warnings})
		})
	}
}

func TestTheCNAMEsOfAResource(t *testing.T) {
	start := newFixture(t, withRouter, declaring(webService, httpsPorts+", clusterIPs: [None]"))
	for name, c := range map[string]struct {
		spec     string
		when     func(*fixture)
		warnings []string
	}{
		"a domain outside the zones":      {"address: db.example.com, dnsAliases: [db]", nothing, nil},
		"a domain in a zone, by itself":   {"address: nas.prod.internal", nothing, nil},
		"a domain that is its own alias":  {"address: nas.prod.internal, dnsAliases: [nas]", nothing, nil},
		"a domain that has a record":      {"address: nas.lab.internal, dnsAliases: [db]", otherZone("lab.internal", true, "nas"), nil},
		"a domain in a zone, by an alias": {"address: nas.prod.internal, dnsAliases: [db]", nothing, []string{"UnresolvableCNAME: db.prod.internal ... nas.prod.internal"}},
		"a headless Service":              {"serviceRef: {name: web}", nothing, nil},
		"a headless Service under a zone": {"serviceRef: {name: web}", otherZone("east.local", true, "nas"), []string{"UnresolvableCNAME: " + webName + " ... zone east.local"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			settled(dbResource, c.spec, c.when)(f)
			f.run(dbResource, planCase{warnings: c.warnings})
		})
	}
}
