package why

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/grant"
)

// grantsOn returns NetBird's enabled rules on a resource, whoever made them.
func (a *accountViews) grantsOn(resource *v1alpha1.NetworkResource) (accepts, drops []grant.Grant) {
	for _, part := range a.enabledParts(resource) {
		for _, id := range append([]string{part.ID}, part.Groups...) {
			for _, policy := range a.policies.Find(account.Reaching(id)) {
				for _, rule := range policy.Rules {
					switch {
					case !policy.Enabled || !rule.Enabled || len(rule.Sources) == 0 || !hasDestination(rule, id):
					case rule.Action == netbird.ActionAccept:
						accepts = append(accepts, a.grantOf(policy, rule))
					default:
						drops = append(drops, a.grantOf(policy, rule))
					}
				}
			}
		}
	}
	// A dual-stack resource has each rule twice.
	slices.SortFunc(accepts, func(a, b grant.Grant) int { return cmp.Compare(a.String(), b.String()) })
	return slices.CompactFunc(accepts, func(a, b grant.Grant) bool { return a.String() == b.String() }), drops
}

// hasDestination leaves out the way back of a bidirectional rule, which is for peers.
func hasDestination(rule netbird.Rule, id string) bool {
	return slices.Contains(rule.Destinations, id) || rule.DestinationResource != nil && rule.DestinationResource.ID == id
}

func (a *accountViews) grantOf(policy account.Policy, rule netbird.Rule) grant.Grant {
	result := grant.Grant{Policy: fmt.Sprintf("NetBird policy %q", policy.Name), From: a.groupsWith(rule.Sources), Ports: portsOf(rule), InForce: grant.Yes}
	for _, id := range policy.PostureChecks {
		check, _ := a.checks.Get(id)
		result.PostureChecks = append(result.PostureChecks, cmp.Or(check.Name, id))
	}
	return result
}

func portsOf(rule netbird.Rule) (ports grant.Ports) {
	const lastPort = 65535
	protocol := v1alpha1.Protocol(strings.ToUpper(rule.Protocol))
	switch {
	case rule.Protocol == netbird.ProtocolAll:
		return grant.Ports{{Protocol: v1alpha1.ProtocolAll}}
	case rule.Protocol != netbird.ProtocolTCP && rule.Protocol != netbird.ProtocolUDP:
		return grant.Ports{{Protocol: protocol}}
	case len(rule.Ports)+len(rule.PortRanges) == 0:
		return grant.Ports{{Protocol: protocol, Port: 1, EndPort: lastPort}}
	}
	for _, text := range rule.Ports {
		if number, err := strconv.ParseUint(text, 10, 16); err == nil {
			ports = append(ports, v1alpha1.Port{Protocol: protocol, Port: int32(number)})
		}
	}
	for _, span := range rule.PortRanges {
		// NetBird stores a reversed range, which holds no port.
		if span.Start <= span.End {
			ports = append(ports, v1alpha1.Port{Protocol: protocol, Port: span.Start, EndPort: span.End})
		}
	}
	return ports
}
