package reach

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// Resolve returns the sorted contents of the records that answer a name: addresses, or a CNAME's target.
// Only the longest of the laptop's zones that hold the name answers, and in it the closest record.
func (l Laptop) Resolve(name string) []string {
	var closest int
	var answers []string
	for _, record := range l.zoneFor(name).Records {
		closeness := len(record.Name)
		if strings.EqualFold(record.Name, name) {
			// A one-letter label is as long as the asterisk that it must beat.
			closeness++
		}
		if !matchesName(record.Name, name) || closeness < closest {
			continue
		}
		if closeness > closest {
			closest, answers = closeness, nil
		}
		answers = append(answers, record.Content)
	}
	slices.Sort(answers)
	return answers
}

// ReachesByName reports whether a name resolves, and the laptop reaches everything that it resolves to.
func (l Laptop) ReachesByName(name string, traffic Traffic) bool {
	answers := l.Resolve(name)
	return len(answers) > 0 && !slices.ContainsFunc(answers, func(address string) bool { return !l.Reaches(address, traffic) })
}

func (l Laptop) zoneFor(name string) (longest netbirdserver.Zone) {
	for _, zone := range l.account.Zones {
		holds := matchesName(zone.Domain, name) || matchesName("*."+zone.Domain, name)
		if holds && zone.Enabled && overlap(zone.DistributionGroups, l.groupIDs) && len(zone.Domain) > len(longest.Domain) {
			longest = zone
		}
	}
	return longest
}
