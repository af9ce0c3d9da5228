package netbird

import (
	"cmp"
	"slices"
	"strconv"
)

func (ids IDs) Sorted() IDs { return slices.Compact(slices.Sorted(slices.Values(ids))) }

// Equal compares as NetBird stores lists: without regard to order or repeats.
func (ids IDs) Equal(other []string) bool {
	return slices.Equal(ids, other) || slices.Equal(ids.Sorted(), IDs(other).Sorted())
}

// Within says whether all has every one of the ids.
func (ids IDs) Within(all []string) bool { return len(ids.Common(all)) == len(ids) }

func (ids IDs) Common(other []string) IDs {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !slices.Contains(other, id) })
}

// Equal says whether both are nil, or name the same resource alike.
func (r *ResourceReference) Equal(other *ResourceReference) bool {
	return r == other || r != nil && other != nil && *r == *other
}

// Spans returns the distinct ports and ranges of a rule in order, whichever way they are written.
func (r Rule) Spans() []PortRange {
	spans := slices.Clone(r.PortRanges)
	for _, text := range r.Ports {
		port, _ := strconv.ParseInt(text, 10, 32)
		spans = append(spans, PortRange{Start: int32(port), End: int32(port)})
	}
	return sortedSpans(spans)
}

func sortedSpans(spans []PortRange) []PortRange {
	slices.SortFunc(spans, func(a, b PortRange) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	return slices.Compact(spans)
}

// WithSpans returns the rule with other ports. NetBird takes ports or ranges, not both.
func (r Rule) WithSpans(spans []PortRange) Rule {
	spans = sortedSpans(slices.Clone(spans))
	r.Ports, r.PortRanges = nil, nil
	if slices.ContainsFunc(spans, func(span PortRange) bool { return span.Start != span.End }) {
		r.PortRanges = spans
		return r
	}
	for _, single := range spans {
		r.Ports = append(r.Ports, strconv.Itoa(int(single.Start)))
	}
	return r
}

func (r Rule) Equal(other Rule) bool {
	return r.Name == other.Name && r.Description == other.Description && r.Enabled == other.Enabled && r.Action == other.Action && r.Bidirectional == other.Bidirectional &&
		r.Protocol == other.Protocol && slices.Equal(r.Spans(), other.Spans()) &&
		r.Sources.Equal(other.Sources) && r.SourceResource.Equal(other.SourceResource) &&
		r.Destinations.Equal(other.Destinations) && r.DestinationResource.Equal(other.DestinationResource)
}

func (p PolicySettings) Equal(other PolicySettings) bool {
	return p.Name == other.Name && p.Description == other.Description && p.Enabled == other.Enabled &&
		p.PostureChecks.Equal(other.PostureChecks) && slices.EqualFunc(p.Rules, other.Rules, Rule.Equal)
}

func (r ResourceSettings) Equal(other ResourceSettings) bool {
	return r.Name == other.Name && r.Description == other.Description && r.Address == other.Address &&
		r.Enabled == other.Enabled && r.Groups.Equal(other.Groups)
}

// Equal says whether NetBird would store both alike.
func (r RouterSettings) Equal(other RouterSettings) bool {
	return r.Peer == other.Peer && r.PeerGroups.Equal(other.PeerGroups) && r.Metric == other.Metric &&
		r.Masquerade == other.Masquerade && r.Enabled == other.Enabled
}
