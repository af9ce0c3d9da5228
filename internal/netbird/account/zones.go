package account

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

type ZoneView struct{ View[Zone] }

// WithDomain returns the zone for a domain. NetBird allows domains that differ only in case, and then the exact one wins.
func (v ZoneView) WithDomain(domain string) (Zone, bool) {
	zones := v.Find(AtDomain(domain))
	if len(zones) == 0 {
		return Zone{}, false
	}
	return zones[max(0, slices.IndexFunc(zones, func(zone Zone) bool { return zone.Domain == domain }))], true
}

// Matching returns the zone with the given domain, or else those with the given name.
func (v ZoneView) Matching(reference string) []Zone {
	domain, _ := address.ParseDomain(reference)
	for _, spelling := range []string{reference, domain} {
		if zone, found := v.WithDomain(spelling); found {
			return []Zone{zone}
		}
	}
	return v.Find(Named(reference))
}

// Holding returns the longest zone that a clean DNS name lies in.
func (v ZoneView) Holding(name string) (Zone, bool) {
	for more := true; more; _, name, more = strings.Cut(name, ".") {
		if zone, found := v.WithDomain(name); found {
			return zone, true
		}
	}
	return Zone{}, false
}
