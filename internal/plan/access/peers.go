package access

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// RulesOnPeer returns the rules that are in force on a peer.
func (a Account) RulesOnPeer(peer netbird.Peer) (rules Rules) {
	ids := append([]string{peer.ID}, peer.Groups...)
	for _, id := range ids {
		for _, policy := range a.Policies.Find(account.Reaching(id)) {
			for _, rule := range directionsOf(policy) {
				if slices.ContainsFunc(destinationsOf(rule), func(id string) bool { return slices.Contains(ids, id) }) {
					rules = a.with(rules, policy, rule)
				}
			}
		}
	}
	return Rules{Accepts: distinct(rules.Accepts), Drops: distinct(rules.Drops)}
}

// RulesByDestination sorts the rules of some policies by the id of the group, peer or resource that they lead to.
// It is for a target that is not known to be in any of them.
func (a Account) RulesByDestination(policies []netbird.Policy) map[string]Rules {
	byDestination := map[string]Rules{}
	for _, policy := range policies {
		for _, rule := range directionsOf(policy) {
			for _, id := range destinationsOf(rule) {
				byDestination[id] = a.with(byDestination[id], policy, rule)
			}
		}
	}
	return byDestination
}

func (a Account) with(rules Rules, policy netbird.Policy, rule netbird.Rule) Rules {
	if rule.Action == netbird.ActionAccept {
		rules.Accepts = append(rules.Accepts, a.grantOf(policy, rule))
	} else {
		rules.Drops = append(rules.Drops, a.grantOf(policy, rule))
	}
	return rules
}

// directionsOf returns a policy's rules that are in force, and the way back of a bidirectional one as a rule of its own.
func directionsOf(policy netbird.Policy) (directions []netbird.Rule) {
	for _, rule := range policy.Rules {
		if !policy.Enabled || !rule.Enabled {
			continue
		}
		if directions = append(directions, rule); rule.Bidirectional {
			rule.Sources, rule.Destinations = rule.Destinations, rule.Sources
			rule.SourceResource, rule.DestinationResource = rule.DestinationResource, rule.SourceResource
			directions = append(directions, rule)
		}
	}
	return slices.DeleteFunc(directions, func(rule netbird.Rule) bool { return len(rule.Sources) == 0 && sourcePeer(rule) == "" })
}

func destinationsOf(rule netbird.Rule) []string {
	if rule.DestinationResource == nil {
		return rule.Destinations
	}
	return append([]string{rule.DestinationResource.ID}, rule.Destinations...)
}

// SourcesOnPort returns the ids of the groups and the peers that a policy lets reach a port on a group's peers. Rules that drop are not weighed.
func SourcesOnPort(policy netbird.Policy, groupID string, port v1alpha1.Port) (ids []string) {
	for _, rule := range directionsOf(policy) {
		if rule.Action != netbird.ActionAccept || !slices.Contains(rule.Destinations, groupID) || !PortsOf(rule).Open(port) {
			continue
		}
		if peer := sourcePeer(rule); peer != "" {
			ids = append(ids, peer)
		} else {
			ids = append(ids, rule.Sources...)
		}
	}
	return ids
}
