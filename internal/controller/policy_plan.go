package controller

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// resolvedRule is a rule with ids in place of its references. It holds only those that exist and are permitted.
type resolvedRule struct {
	spec            v1alpha1.AccessRule
	sources, checks []string
	// lacksCheck makes the rule grant nothing: without the check it would be wider.
	lacksCheck   bool
	destinations []destination
}

// destination is one resource, or all of a rule's groups: what one NetBird rule can hold.
type destination struct {
	// key identifies it by what the spec says, so it outlives ids. Title is for people.
	key, title string
	resource   *netbird.ResourceReference
	groups     []string
	// pending says that it is not there at the moment, as during a restore.
	pending bool
}

// plannedPolicy is one NetBird policy. A disabled one is never created; it only keeps the id of one that exists.
type plannedPolicy struct {
	part     string
	settings netbird.PolicySettings
}

// fanOut makes a policy for each rule, destination and protocol. NetBird keeps one rule a policy, with one protocol.
func fanOut(owner account.Owner, title string, rules []resolvedRule) []plannedPolicy {
	var planned []plannedPolicy
	seen := map[string]bool{}
	for _, rule := range rules {
		for _, to := range rule.destinations {
			for _, opened := range openings(rule.spec.Ports) {
				part := partOf(rule.spec, to, opened)
				if seen[part] {
					continue
				}
				seen[part] = true
				name := fmt.Sprintf("%s: %s %s", title, to.title, opened.Protocol)
				opened.Name, opened.Enabled, opened.Action, opened.Bidirectional = name, true, netbird.ActionAccept, rule.spec.Bidirectional
				opened.Sources, opened.Destinations, opened.DestinationResource = rule.sources, to.groups, to.resource
				planned = append(planned, plannedPolicy{part: part, settings: netbird.PolicySettings{
					Name:          name,
					Description:   account.Marker{Owner: owner, Part: part}.String(),
					Enabled:       len(rule.sources) > 0 && !rule.lacksCheck && !to.pending,
					PostureChecks: rule.checks,
					Rules:         []netbird.Rule{opened},
				}})
			}
		}
	}
	return planned
}

// partOf is <destination>-<protocol>-<rule>. It depends on what the spec says and not on the order
// of anything. Parts are stored in markers, so the input of the digests must not change.
func partOf(rule v1alpha1.AccessRule, to destination, opened netbird.Rule) string {
	var sources, checks, groups []string
	for _, source := range rule.From {
		sources = append(sources, referenceKey(source.GroupReference))
	}
	for _, check := range rule.PostureChecks {
		checks = append(checks, check.Name)
	}
	for _, other := range rule.To {
		if other.Group != nil && to.resource == nil {
			groups = append(groups, referenceKey(*other.Group))
		}
	}
	terms := [][]string{sorted(sources), sorted(checks), sorted(groups), portKeys(opened), {strconv.FormatBool(rule.Bidirectional)}}
	return digest(to.key) + "-" + opened.Protocol + "-" + digest(terms)
}

// sameTarget is the likeness of parts that have the same destination and protocol.
func sameTarget(part string) string { return part[:max(0, strings.LastIndex(part, "-"))] }

func referenceKey(ref v1alpha1.GroupReference) string {
	switch {
	case ref.LocalRef != nil:
		return "localRef " + ref.LocalRef.Name
	case ref.ID != "":
		return "id " + ref.ID
	default:
		return "name " + ref.Name
	}
}

// openings returns, for each protocol in ports, a rule that has only its protocol and ports.
func openings(ports []v1alpha1.Port) []netbird.Rule {
	ranges := map[string][]netbird.PortRange{}
	for _, port := range ports {
		protocol := strings.ToLower(string(cmp.Or(port.Protocol, v1alpha1.ProtocolTCP)))
		ranges[protocol] = append(ranges[protocol], netbird.PortRange{Start: port.Port, End: cmp.Or(port.EndPort, port.Port)})
	}
	var rules []netbird.Rule
	for _, protocol := range []string{netbird.ProtocolAll, netbird.ProtocolTCP, netbird.ProtocolUDP, netbird.ProtocolICMP} {
		opened, used := ranges[protocol]
		if !used {
			continue
		}
		rule := netbird.Rule{Protocol: protocol}
		slices.SortFunc(opened, func(a, b netbird.PortRange) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
		})
		opened = slices.Compact(opened)
		switch {
		case protocol == netbird.ProtocolAll, protocol == netbird.ProtocolICMP:
		case slices.ContainsFunc(opened, func(span netbird.PortRange) bool { return span.Start != span.End }):
			// NetBird takes ports or ranges, not both.
			rule.PortRanges = opened
		default:
			for _, single := range opened {
				rule.Ports = append(rule.Ports, strconv.Itoa(int(single.Start)))
			}
		}
		rules = append(rules, rule)
	}
	return rules
}

// portKeys is a rule's ports as a set, whichever way they are written.
func portKeys(rule netbird.Rule) []string {
	var keys []string
	for _, port := range rule.Ports {
		keys = append(keys, port+"-"+port)
	}
	for _, span := range rule.PortRanges {
		keys = append(keys, fmt.Sprintf("%d-%d", span.Start, span.End))
	}
	return sorted(keys)
}

func samePolicy(a, b netbird.PolicySettings) bool {
	return a.Name == b.Name && a.Description == b.Description && a.Enabled == b.Enabled &&
		sameSet(a.PostureChecks, b.PostureChecks) && slices.EqualFunc(a.Rules, b.Rules, sameRule)
}

func sameRule(a, b netbird.Rule) bool {
	return a.Name == b.Name && a.Enabled == b.Enabled && a.Action == b.Action && a.Bidirectional == b.Bidirectional &&
		a.Protocol == b.Protocol && slices.Equal(portKeys(a), portKeys(b)) &&
		sameSet(a.Sources, b.Sources) && ptr.Equal(a.SourceResource, b.SourceResource) &&
		sameSet(a.Destinations, b.Destinations) && ptr.Equal(a.DestinationResource, b.DestinationResource)
}
