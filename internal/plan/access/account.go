package access

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// Namer gives the name for an id, or nothing if it does not know the id. All is recognised by its name.
type Namer interface {
	GroupName(id string) string
	PostureCheckName(id string) string
}

func GroupsWith(names Namer, ids []string) []Group {
	groups := make([]Group, len(ids))
	for i, id := range ids {
		groups[i] = Group{ID: id, Name: names.GroupName(id)}
	}
	return groups
}

// Account judges the policies of a NetBird account.
type Account struct {
	Policies Policies
	Names    Namer
}

// RulesOn returns the rules that are in force on any of the resources, in a stable order and without repeats.
func (a Account) RulesOn(resources ...netbird.Resource) (rules Rules) {
	for _, resource := range resources {
		for _, policy := range policiesOn(a.Policies, resource) {
			for _, rule := range policy.Rules {
				if appliesTo(rule, resource) {
					rules = a.with(rules, policy, rule)
				}
			}
		}
	}
	return Rules{Accepts: distinct(rules.Accepts), Drops: distinct(rules.Drops)}
}

func (a Account) grantOf(policy netbird.Policy, rule netbird.Rule) Grant {
	grant := Grant{Policy: fmt.Sprintf("NetBird policy %q", policy.Name), PolicyID: policy.ID, FromPeer: sourcePeer(rule), Ports: PortsOf(rule), InForce: Yes}
	if _, marker := account.SplitMarker(policy.Description); marker.ExpiresAt != 0 {
		grant.Until = time.Unix(marker.ExpiresAt, 0)
	}
	if grant.FromPeer == "" {
		grant.From = GroupsWith(a.Names, rule.Sources)
	}
	for _, id := range policy.PostureChecks {
		grant.PostureChecks = append(grant.PostureChecks, cmp.Or(a.Names.PostureCheckName(id), id))
	}
	return grant
}

// distinct compares the groups as well as the text, because two groups can have one name.
func distinct(grants []Grant) []Grant {
	compare := func(a, b Grant) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), slices.CompareFunc(a.From, b.From, func(a, b Group) int { return cmp.Compare(a.ID, b.ID) }))
	}
	slices.SortFunc(grants, compare)
	return slices.CompactFunc(grants, func(a, b Grant) bool { return compare(a, b) == 0 })
}
