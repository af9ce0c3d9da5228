package accesspolicy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// resolvedRule is a rule with ids in place of its references. It holds only those that exist and are permitted.
type resolvedRule struct {
	spec            v1alpha1.AccessRule
	sources, checks []string
	// lacksCheck makes the rule grant nothing: without the check it would be wider.
	lacksCheck   bool
	destinations []destination
	// unknownChecks and resourcesUnknown stand for what cannot be looked up, as its collection has never been listed.
	unknownChecks    int
	resourcesUnknown bool
	// lastResources are the ids in the status of the resources that it names, and an empty one for each that has none.
	lastResources []string
	// awaitedResources are named and not in NetBird yet. GroupBytes is the listedSize of the sources.
	awaitedResources, groupBytes int
}

// destination is one resource, or all of a rule's groups: what one NetBird rule can hold.
type destination struct {
	// key identifies it by what the spec says, so it outlives ids. Title is for people.
	key, title string
	resource   *netbird.ResourceReference
	groups     []string
	groupBytes int
	// pending says that it is not there at the moment, as during a restore.
	pending bool
}

// plannedPolicy is one NetBird policy. A disabled one is never created; it only keeps the id of one that exists.
type plannedPolicy struct {
	part          string
	settings      netbird.PolicySettings
	unknownChecks int
}

// settingsFor keeps the description that a person gave the rule, and lets the checks that a policy has stand in for those that cannot be looked up.
func (p plannedPolicy) settingsFor(existing account.Policy) netbird.PolicySettings {
	want := p.settings
	if len(existing.Rules) > 0 && existing.Rules[0].Description != "" {
		want.Rules = slices.Clone(want.Rules)
		want.Rules[0].Description = existing.Rules[0].Description
	}
	if p.unknownChecks > 0 {
		want.PostureChecks, want.Enabled = existing.PostureChecks, want.Enabled && len(existing.PostureChecks) >= p.unknownChecks
	}
	return want
}

// fanOut makes a policy for each rule, destination and protocol. NetBird keeps one rule a policy, with one protocol.
func fanOut(marker account.Marker, title string, rules []resolvedRule) []plannedPolicy {
	var planned []plannedPolicy
	seen := map[string]bool{}
	for _, rule := range rules {
		protocols := openings(rule.spec.Ports)
		for _, to := range rule.destinations {
			for _, opened := range protocols {
				part := partOf(rule.spec, to, opened)
				if seen[part] {
					continue
				}
				seen[part], marker.Part = true, part
				name := fmt.Sprintf("%s: %s %s", title, to.title, opened.Protocol)
				opened.Name, opened.Enabled, opened.Action, opened.Bidirectional = name, true, netbird.ActionAccept, rule.spec.Bidirectional
				opened.Sources, opened.Destinations, opened.DestinationResource = rule.sources, to.groups, to.resource
				planned = append(planned, plannedPolicy{part: part, unknownChecks: rule.unknownChecks, settings: netbird.PolicySettings{
					Name:          name,
					Description:   marker.String(),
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
		sources = append(sources, sourceKey(source))
	}
	for _, check := range rule.PostureChecks {
		checks = append(checks, check.Name)
	}
	for _, other := range rule.To {
		if other.Group != nil && to.resource == nil {
			groups = append(groups, referenceKey(*other.Group))
		}
	}
	terms := [][]string{plan.Sorted(sources), plan.Sorted(checks), plan.Sorted(groups), portKeys(opened), {strconv.FormatBool(rule.Bidirectional)}}
	return digest.Of(to.key) + "-" + opened.Protocol + "-" + digest.Of(terms)
}

// sameTarget is the likeness of parts that have the same destination and protocol.
func sameTarget(part string) string { return part[:max(0, strings.LastIndex(part, "-"))] }

// sameRule is the likeness of parts that have the same terms: sources, checks, groups, ports and direction.
func sameRule(part string) string { return part[strings.LastIndex(part, "-")+1:] }

// sameDestination is the likeness of parts that have the same destination.
func sameDestination(part string) string {
	destination, _, _ := strings.Cut(part, "-")
	return destination
}

func sourceKey(source v1alpha1.Source) string {
	if source.Person != "" {
		return "person " + account.CleanEmail(source.Person)
	}
	return referenceKey(source.GroupReference)
}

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
		switch spans, used := ranges[protocol]; {
		case !used:
		case protocol == netbird.ProtocolAll, protocol == netbird.ProtocolICMP:
			rules = append(rules, netbird.Rule{Protocol: protocol})
		default:
			rules = append(rules, netbird.Rule{Protocol: protocol}.WithSpans(spans))
		}
	}
	return rules
}

// portKeys is a rule's ports as a set, whichever way they are written.
func portKeys(rule netbird.Rule) []string {
	keys := plan.Each(rule.Spans(), func(span netbird.PortRange) string { return fmt.Sprintf("%d-%d", span.Start, span.End) })
	return plan.Sorted(keys)
}

// listedSize is about what a group adds to the listing of each policy that names it.
func listedSize(group account.Group) int { return len(group.Name) + 100 }

// checkFanOut counts the resources that are still to come too, so that the refusal precedes the first policy.
func checkFanOut(rules []resolvedRule) error {
	const bytesPerPolicy, bytesPerPort = 700, 8
	var policies, size int
	for _, rule := range rules {
		destinations := len(rule.destinations) + rule.awaitedResources
		for _, opened := range openings(rule.spec.Ports) {
			policies += destinations
			size += destinations * (bytesPerPolicy + rule.groupBytes + bytesPerPort*(len(opened.Ports)+3*len(opened.PortRanges)))
			for _, to := range rule.destinations {
				size += to.groupBytes
			}
		}
	}
	switch {
	case policies > plan.MaxPolicies:
		return problem.Invalid("spec.rules", "they need %d NetBird policies, one for each rule, destination and protocol, and the limit is %d", policies, plan.MaxPolicies).
			WithFix("Put the resources in a group, and name that")
	case size > plan.MaxPolicyBytes:
		return problem.Invalid("spec.rules", "their NetBird policies would take about %d KiB, and the limit is %d KiB", size>>10, plan.MaxPolicyBytes>>10).
			WithFix("Put the resources in a group, and name that")
	default:
		return nil
	}
}
