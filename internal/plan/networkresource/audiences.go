package networkresource

import (
	"slices"
	"strconv"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// warnOfOtherAudiences looks in this cluster's networks. NetBird filters by address, so whoever may reach one resource there reaches them all.
func (r *resourcePlanner) warnOfOtherAudiences(found target, saved []account.Resource) {
	for _, own := range saved {
		routed, _ := address.Parse(own.Address)
		for _, other := range r.p.View.ResourcesAt(routed) {
			if !other.Enabled || other.Marker.Owner == r.p.Owner || other.ID == own.ID {
				continue
			}
			place, _ := r.p.View.Children().Get(other.ID)
			network, _ := r.p.View.Networks().Get(place.NetworkID)
			if network.Marker.Cluster != r.p.Owner.Cluster {
				continue
			}
			if theirs := r.audienceOf(network, other); len(theirs) > 0 && !slices.Equal(theirs, r.audienceOf(found.network, own)) {
				r.p.Warn(v1alpha1.ReasonAddressShared, "resource %q is at %s too, and lets in %s: NetBird filters by address, so they reach this one as well",
					other.Name, routed, problem.Summarize(theirs, ", ")).WithFix("Keep one resource for the address, with all of its access").About(routed.String())
			}
		}
	}
}

// audienceOf returns the names of the groups that a policy lets in, quoted.
func (r *resourcePlanner) audienceOf(network account.Network, resource account.Resource) []string {
	return plan.Sorted(plan.Each(access.SourcesReaching(r.p.View.PoliciesOf(network), resource.Resource), func(id string) string { return strconv.Quote(groupref.NameOf(r.p, id)) }))
}
