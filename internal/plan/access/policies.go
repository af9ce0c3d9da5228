package access

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// sourceTypePeer is the only type of source resource that NetBird heeds.
const sourceTypePeer = "peer"

// Policies finds policies by index. It is asked only for [account.Reaching], and may return more than match.
type Policies interface {
	Find(account.Query) []netbird.Policy
}

// PoliciesReaching returns the policies that let somebody reach a resource, each once. Rules that drop are not weighed.
// It makes one lookup for the resource and one for each of its groups.
func PoliciesReaching(policies Policies, resource netbird.Resource) []netbird.Policy {
	return slices.DeleteFunc(policiesOn(policies, resource), func(policy netbird.Policy) bool {
		return !slices.ContainsFunc(policy.Rules, func(rule netbird.Rule) bool {
			return rule.Action == netbird.ActionAccept && appliesTo(rule, resource)
		})
	})
}

// SourcesReaching returns the ids of the groups that those policies let in.
func SourcesReaching(policies Policies, resource netbird.Resource) (groupIDs []string) {
	for _, policy := range policiesOn(policies, resource) {
		for _, rule := range policy.Rules {
			if rule.Action == netbird.ActionAccept && appliesTo(rule, resource) && sourcePeer(rule) == "" {
				groupIDs = append(groupIDs, rule.Sources...)
			}
		}
	}
	return groupIDs
}

// policiesOn returns the enabled policies that name an enabled resource, or one of its groups, as a destination.
func policiesOn(policies Policies, resource netbird.Resource) (found []netbird.Policy) {
	if !resource.Enabled {
		return nil
	}
	ids := append([]string{resource.ID}, resource.Groups...)
	for i, id := range ids {
		for _, policy := range policies.Find(account.Reaching(id)) {
			// A repeat is told by its being found under an earlier key.
			first := slices.IndexFunc(ids, func(id string) bool { return hasDestination(policy, id) })
			if policy.Enabled && first == i {
				found = append(found, policy)
			}
		}
	}
	return found
}

func hasDestination(policy netbird.Policy, id string) bool {
	return slices.ContainsFunc(policy.Rules, func(rule netbird.Rule) bool { return namesResource(rule, id) || slices.Contains(rule.Destinations, id) })
}

func namesResource(rule netbird.Rule, id string) bool {
	return rule.DestinationResource != nil && rule.DestinationResource.ID == id
}

// appliesTo leaves out the way back of a bidirectional rule, and a rule for NetBird's SSH server, which are for peers alone.
func appliesTo(rule netbird.Rule, resource netbird.Resource) bool {
	inGroup := slices.ContainsFunc(resource.Groups, func(id string) bool { return slices.Contains(rule.Destinations, id) })
	hasSource := len(rule.Sources) > 0 || sourcePeer(rule) != ""
	return rule.Enabled && hasSource && (inGroup || namesResource(rule, resource.ID)) && len(PortsOf(rule)) > 0 && rule.Protocol != netbird.ProtocolSSH
}

func sourcePeer(rule netbird.Rule) string {
	if source := rule.SourceResource; source != nil && source.Type == sourceTypePeer {
		return source.ID
	}
	return ""
}
