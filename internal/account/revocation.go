package account

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Revokes says whether the change may take away something that is in force. It goes by the rows
// alone, so the answer is the same after a retry, a restart or an edit in the dashboard.
func (c Change) Revokes() bool {
	switch before := c.Before.(type) {
	case Policy:
		after, stays := c.After.(Policy)
		return !stays || before.Grants() && !keepsAccess(before, after)
	case Resource:
		after, stays := c.After.(Resource)
		return !stays || before.Enabled && !keepsRoute(before, after)
	case SetupKey:
		after, stays := c.After.(SetupKey)
		return !stays || after.Revoked && !before.Revoked || !before.AutoGroups.Within(after.AutoGroups)
	case Zone:
		after, _ := c.After.(Zone)
		return before.Enabled && (!after.Enabled || !before.DistributionGroups.Within(after.DistributionGroups))
	case Router:
		after, _ := c.After.(Router)
		return before.Enabled && (!after.Enabled || before.Peer != after.Peer || !before.PeerGroups.Within(after.PeerGroups))
	case Record:
		return c.After == nil
	default:
		return false
	}
}

// Narrowed returns the update that takes away what the change does, and gives nothing. It is for
// when the change itself cannot be made: for a delete, it disables.
func (c Change) Narrowed() (narrowed Change, possible bool) {
	narrowed = Change{Before: c.Before, NetworkID: c.NetworkID}
	switch before := c.Before.(type) {
	case Policy:
		after, _ := c.After.(Policy)
		narrowed.After = narrowPolicy(before, after)
	case Resource:
		after, _ := c.After.(Resource)
		settings := before.ResourceSettings
		settings.Enabled, settings.Groups = before.Enabled && after.Enabled && before.Address == after.Address, before.Groups.Common(after.Groups)
		narrowed.After = before.With(settings)
	case SetupKey:
		after, stays := c.After.(SetupKey)
		key := before.WithGroups(before.AutoGroups.Common(after.AutoGroups))
		key.Revoked = key.Revoked || after.Revoked || !stays
		narrowed.After = key
	case Zone:
		after, _ := c.After.(Zone)
		narrowed.After = narrowZone(before, after)
	default:
		return Change{}, false
	}
	return narrowed, c.Revokes() && narrowed.Revokes()
}

// narrowZone disables a zone that would have no group left, which NetBird does not allow.
func narrowZone(before, after Zone) Zone {
	settings := before.ZoneSettings
	if common := before.DistributionGroups.Common(after.DistributionGroups); len(common) > 0 {
		settings.Enabled, settings.DistributionGroups = before.Enabled && after.Enabled, common
	} else {
		settings.Enabled = false
	}
	return before.With(settings)
}

func keepsRoute(before, after Resource) bool {
	return after.Enabled && before.Address == after.Address && before.Groups.Within(after.Groups)
}

// keepsAccess says whether after lets through all that before does.
func keepsAccess(before, after Policy) bool {
	if !after.Grants() || len(before.Rules) != 1 || len(after.Rules) != 1 || !after.PostureChecks.Within(before.PostureChecks) {
		return false
	}
	common, overlap := commonRule(before.Rules[0], after.Rules[0])
	return overlap && common.Equal(before.Rules[0])
}

// narrowPolicy keeps the name and the marker, so that the policy is paired as before.
func narrowPolicy(before, after Policy) Policy {
	settings := before.PolicySettings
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
