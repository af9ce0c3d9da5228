package account

import (
	"cmp"
	"math"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// keepsAccess says whether after lets through all that before does.
func keepsAccess(before, after Policy) bool {
	if !after.Grants() || before.endsAfter(after.Marker.ExpiresAt) || len(before.Rules) != 1 || len(after.Rules) != 1 || !after.PostureChecks.Within(before.PostureChecks) {
		return false
	}
	common, overlap := commonRule(before.Rules[0], after.Rules[0])
	return overlap && common.Equal(before.Rules[0])
}

// endsAfter takes a deadline in Unix seconds, where zero is never.
func (p Policy) endsAfter(deadline int64) bool {
	return deadline != 0 && (p.Marker.ExpiresAt == 0 || deadline < p.Marker.ExpiresAt)
}

// EndingBy returns the policy with the earlier of its own deadline and this one. Without a marker it has no room for any.
func (p Policy) EndingBy(deadline int64) Policy {
	if p.Marker.IsZero() || !p.endsAfter(deadline) {
		return p
	}
	p.Marker.ExpiresAt = deadline
	p.Description = p.Marker.replaceIn(p.Description)
	return p
}

// Pause disables a policy in a way that tells it from one that a person has disabled, or enables it again.
func (p Policy) Pause(paused bool) Policy {
	if p.Enabled, p.Marker.Paused = !paused, paused; !p.Marker.IsZero() {
		p.Description = p.Marker.replaceIn(p.Description)
	}
	return p
}

// narrowPolicy keeps the name and the marker's part, so that the policy is paired as before.
func narrowPolicy(before, after Policy) Policy {
	settings := before.EndingBy(after.Marker.ExpiresAt).PolicySettings
	settings.Enabled = false
	if before.Grants() && after.Grants() {
		if common, overlap := commonRule(before.Rules[0], after.Rules[0]); overlap {
			settings.Enabled, settings.Rules = true, []netbird.Rule{common}
			settings.PostureChecks = slices.Concat(before.PostureChecks, after.PostureChecks).Sorted()
		}
	}
	return before.With(settings)
}

// commonRule returns before, less whatever after does not allow.
func commonRule(before, after netbird.Rule) (common netbird.Rule, overlap bool) {
	common, overlap = commonTraffic(before, after)
	common.Bidirectional = before.Bidirectional && after.Bidirectional
	common.Sources, common.Destinations = before.Sources.Common(after.Sources), before.Destinations.Common(after.Destinations)
	if !sameResource(before.SourceResource, after.SourceResource) {
		common.SourceResource = nil
	}
	if !sameResource(before.DestinationResource, after.DestinationResource) {
		common.DestinationResource = nil
	}
	return common, overlap && before.Action == after.Action &&
		(len(common.Sources) > 0 || common.SourceResource != nil) && (len(common.Destinations) > 0 || common.DestinationResource != nil)
}

// sameResource ignores the type, which follows the resource's address.
func sameResource(a, b *netbird.ResourceReference) bool { return a != nil && b != nil && a.ID == b.ID }

// commonTraffic narrows before's protocol and ports. A rule without ports has them all.
func commonTraffic(before, after netbird.Rule) (common netbird.Rule, overlap bool) {
	had, has := before.Spans(), after.Spans()
	switch {
	case after.Protocol == netbird.ProtocolAll:
		return before, true
	case before.Protocol == netbird.ProtocolAll:
		before.Protocol = after.Protocol
		return before.WithSpans(has), true
	case before.Protocol != after.Protocol:
		return before, false
	case len(has) == 0:
		return before, true
	case len(had) == 0:
		return before.WithSpans(has), true
	}
	var spans []netbird.PortRange
	has = mergeSpans(has)
	for _, a := range had {
		for _, b := range has {
			if span := (netbird.PortRange{Start: max(a.Start, b.Start), End: min(a.End, b.End)}); span.Start <= span.End {
				spans = append(spans, span)
			}
		}
	}
	return before.WithSpans(spans), len(spans) > 0
}

// mergeSpans joins sorted spans that touch, so that a span within them comes out whole.
func mergeSpans(sorted []netbird.PortRange) (merged []netbird.PortRange) {
	for _, span := range sorted {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End+1 {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// NarrowedTo returns as much of a policy as the allowed ones give between them, and one policy can hold.
func (p Policy) NarrowedTo(allowed []netbird.PolicySettings) (kept Policy, overlap bool) {
	var parts []netbird.PolicySettings
	for _, settings := range allowed {
		part := narrowPolicy(p, p.With(settings)).PolicySettings
		if !part.Enabled {
			continue
		}
		if i := slices.IndexFunc(parts, func(other netbird.PolicySettings) bool { return canUnite(other, part) }); i >= 0 {
			parts[i] = unite(parts[i], part)
		} else {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return p, false
	}
	size := func(part netbird.PolicySettings) int {
		if part.Equal(p.PolicySettings) {
			return math.MaxInt
		}
		return len(part.Rules[0].Sources) * max(1, len(part.Rules[0].Destinations)) * max(1, len(part.Rules[0].Spans()))
	}
	return p.With(slices.MaxFunc(parts, func(a, b netbird.PolicySettings) int { return cmp.Compare(size(a), size(b)) })), true
}

// canUnite says that two parts of one policy differ in sources, in destinations or in ports alone.
func canUnite(a, b netbird.PolicySettings) bool {
	first, second := a.Rules[0], b.Rules[0]
	sources, destinations, ports := first, first, first.WithSpans(second.Spans())
	sources.Sources, destinations.Destinations = second.Sources, second.Destinations
	hasPorts := len(first.Spans()) > 0 && len(second.Spans()) > 0
	return a.PostureChecks.Equal(b.PostureChecks) && (sources.Equal(second) || destinations.Equal(second) || hasPorts && ports.Equal(second))
}

func unite(a, b netbird.PolicySettings) netbird.PolicySettings {
	first, second := a.Rules[0], b.Rules[0]
	first.Sources, first.Destinations = slices.Concat(first.Sources, second.Sources).Sorted(), slices.Concat(first.Destinations, second.Destinations).Sorted()
	a.Rules = []netbird.Rule{first.WithSpans(append(first.Spans(), second.Spans()...))}
	return a
}
