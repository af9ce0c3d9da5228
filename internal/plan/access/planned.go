package access

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// Planned is [Policies] as some writes would leave them.
type Planned struct {
	current Policies
	saved   map[account.Query][]netbird.Policy
	// superseded holds the ids of the current policies that are replaced or deleted.
	superseded map[string]bool
}

// After lays writes over the current policies, which may be nil for none. A saved policy without an id is a new one.
func After(current Policies, saved []netbird.Policy, deletedIDs []string) Planned {
	planned := Planned{current: current, saved: map[account.Query][]netbird.Policy{}, superseded: map[string]bool{}}
	for _, id := range deletedIDs {
		planned.superseded[id] = true
	}
	for _, policy := range saved {
		if policy.ID != "" {
			planned.superseded[policy.ID] = true
		}
		for _, id := range destinationIDs(policy) {
			planned.saved[account.Reaching(id)] = append(planned.saved[account.Reaching(id)], policy)
		}
	}
	return planned
}

func destinationIDs(policy netbird.Policy) (ids []string) {
	for _, rule := range policy.Rules {
		ids = append(ids, rule.Destinations...)
		if rule.DestinationResource != nil {
			ids = append(ids, rule.DestinationResource.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Find answers [account.Reaching]. No other query finds a saved policy.
func (p Planned) Find(query account.Query) (found []netbird.Policy) {
	if p.current != nil {
		for _, policy := range p.current.Find(query) {
			if !p.superseded[policy.ID] {
				found = append(found, policy)
			}
		}
	}
	return append(found, p.saved[query]...)
}
