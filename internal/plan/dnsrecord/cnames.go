package dnsrecord

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// maxCNAMEs is how many in a row NetBird's client follows.
const maxCNAMEs = 8

// WarnOfCNAMEs warns of the records for which a laptop gets no address.
func WarnOfCNAMEs(p *plan.Planner, records []v1alpha1.RecordStatus) {
	for _, record := range records {
		if record.Type != v1alpha1.RecordTypeCNAME || record.ID == "" {
			continue
		}
		if cause := (servedZones{p.View.Aside(), record.ZoneID}).whyUnresolvable(strings.ToLower(record.Content)); cause != "" {
			p.Warn(v1alpha1.ReasonUnresolvableCNAME, "%s does not resolve on laptops: %s", record.Name, cause)
		}
	}
}

// servedZones are the zones as the resolver in NetBird's client has them: those that are enabled and have a record.
type servedZones struct {
	view *account.Snapshot
	// ownID is a zone that is known to have a record.
	ownID string
}

// whyUnresolvable follows a CNAME's target as the client does. Inside a zone it takes only a record
// of that very name: it applies no wildcard, and asks neither a routing peer nor another resolver.
func (s servedZones) whyUnresolvable(target string) string {
	for range maxCNAMEs {
		records := s.recordsAt(target)
		switch {
		case len(records) == 0:
			return s.whyMissing(target)
		case slices.ContainsFunc(records, func(record account.Record) bool { return record.Type != string(v1alpha1.RecordTypeCNAME) }):
			return ""
		}
		target = strings.ToLower(records[0].Content)
	}
	return fmt.Sprintf("its CNAME records form a loop, or a chain of more than %d. Point it at a name that has an address", maxCNAMEs)
}

func (s servedZones) whyMissing(target string) string {
	zone, inside := s.holding(target)
	if !inside {
		return ""
	}
	cause := fmt.Sprintf("its CNAME leads to %s, which lies in the NetBird zone %s and has no record there", target, zone.Domain)
	for parent := target; strings.Contains(parent, "."); {
		if _, parent, _ = strings.Cut(parent, "."); len(s.recordsAt("*."+parent)) > 0 {
			cause += fmt.Sprintf(" (the wildcard *.%s stands for one label, and never for a CNAME's target)", parent)
			break
		}
	}
	return cause + ". Use that name itself, give it a record, or choose a target outside NetBird's zones"
}

func (s servedZones) recordsAt(name string) []account.Record {
	return slices.DeleteFunc(s.view.Records().Find(account.AtDomain(name)), func(record account.Record) bool {
		zone, _ := s.view.Zones().Get(record.ZoneID)
		return !zone.Enabled
	})
}

func (s servedZones) holding(name string) (account.Zone, bool) {
	for more := true; more; _, name, more = strings.Cut(name, ".") {
		for _, zone := range s.view.Zones().Find(account.AtDomain(name)) {
			if zone.Enabled && (zone.ID == s.ownID || len(s.view.Records().Find(account.Inside(zone.ID))) > 0) {
				return zone, true
			}
		}
	}
	return account.Zone{}, false
}
