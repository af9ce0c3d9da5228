package export

import (
	"math"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnszone"
)

const maxRecords = 1000

func (e *exporter) exportZone(zone account.Zone) {
	domain, err := address.ParseDomain(zone.Domain)
	groups := e.references(zone.DistributionGroups)
	switch found, _ := e.view.Zones().WithDomain(domain); {
	case !zone.Marker.IsZero():
	case !zone.Enabled || len(groups) == 0:
		e.leaveOut("zone", zone.Domain, zone.ID, "it is disabled, or goes to no group")
	case err != nil || strings.HasPrefix(domain, "*") || found.ID != zone.ID || len(groups) > maxGroups:
		e.leaveOut("zone", zone.Domain, zone.ID, "a DNSZone cannot have its domain, or so many groups")
	default:
		e.add(&v1alpha1.DNSZone{Spec: v1alpha1.DNSZoneSpec{
			Domain: domain, Ownership: v1alpha1.OwnershipOwn, DistributionGroups: groups, SearchDomain: zone.SearchDomain, Records: e.recordsOf(zone),
		}}, zone.ID, "")
	}
}

// recordsOf takes all the records of a name or none, since a DNSZone does not share a name.
func (e *exporter) recordsOf(zone account.Zone) (records []v1alpha1.Record) {
	var names []string
	byName := map[string][]v1alpha1.Record{}
	for _, record := range e.view.Records().Find(account.Inside(zone.ID)) {
		name := strings.ToLower(record.Name)
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], v1alpha1.Record{
			Name: name, Type: v1alpha1.RecordType(record.Type), Content: record.Content, TTL: new(int32(min(record.TTL, math.MaxInt32))),
		})
	}
	for _, name := range names {
		switch err := dnszone.CheckRecords(byName[name], zone); {
		case dnszone.IsResourcesName(e.view, zone, name):
		case err != nil:
			e.leaveOut("record", name, "in zone "+zone.ID, "%v", err)
		case len(records)+len(byName[name]) > maxRecords:
			e.leaveOut("record", name, "in zone "+zone.ID, "a DNSZone has at most %d", maxRecords)
		default:
			records = append(records, byName[name]...)
		}
	}
	return records
}
