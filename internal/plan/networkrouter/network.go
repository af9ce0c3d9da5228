package networkrouter

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// NetworksOf returns a router's networks, the one in use first. There is more than one only after a late create.
func NetworksOf(p *plan.Planner, router *v1alpha1.NetworkRouter) ([]account.Network, error) {
	networks, owner := p.View.Networks(), p.Settings.OwnerOf(router)
	marked := networks.Find(account.OwnedBy(owner))
	if known, found := networks.Get(router.Status.NetworkID); found {
		if !known.Marker.IsZero() && known.Marker.Owner != owner {
			return nil, plan.OwnedByAnother("network", known.ID, known.Marker.Owner)
		}
		others := slices.DeleteFunc(marked, func(network account.Network) bool { return network.ID == known.ID })
		return append([]account.Network{known}, others...), nil
	}
	size := func(network account.Network) int { return len(p.View.Children().Find(account.Inside(network.ID))) }
	slices.SortStableFunc(marked, func(a, b account.Network) int { return cmp.Compare(size(b), size(a)) })
	return marked, nil
}

// ensureNetwork returns the network and the name for the peers' group, once the network is as it should be.
func (r *routerPlanner) ensureNetwork(child *v1alpha1.Group) (network account.Network, groupName string) {
	networks, err := NetworksOf(r.p, r.router)
	if len(networks) > 0 {
		network = networks[0]
	}
	takenOver := r.takenOverGroup(network, child)
	if r.p.ReportIfViewCurrent(err); err != nil || !r.p.View.IsComplete() {
		return account.Network{}, ""
	}

	if wanted := r.wantedNetwork(network, takenOver); network.NetworkSettings != wanted.NetworkSettings {
		r.p.Write(account.Save(network, wanted))
		return account.Network{}, ""
	}
	r.router.Status.NetworkID = network.ID
	for _, extra := range networks[1:] {
		// One that still has children is left until they have moved, and deleted on that wake-up.
		_ = r.deleteNetwork(extra)
	}
	return network, cmp.Or(takenOver.Name, plan.GeneratedGroupName(r.p.Owner))
}

func (r *routerPlanner) wantedNetwork(existing account.Network, takenOver account.Group) account.Network {
	ranges, _ := ParseRanges(r.router)
	marker := account.Marker{Owner: r.p.Owner, Part: "network", Installation: r.p.Settings.Installation, GroupID: takenOver.ID, Ranges: plan.TextsOf(ranges)}
	marker.PeerGroups = r.markedPeerGroups(existing)
	return account.Network{ID: existing.ID, NetworkSettings: netbird.NetworkSettings{Name: cmp.Or(r.router.Spec.NetworkName, r.router.Name), Description: marker.String()}}
}

// ownEntries returns our router entries in a network, the one in use first. Known says that there are no others.
func (r *routerPlanner) ownEntries(network account.Network, groupIDs ...string) (own []account.Router, known bool) {
	var candidates []account.Router
	if inUse, found := r.p.View.Routers().Get(r.router.Status.RoutingPeerID); found {
		candidates = append(candidates, inUse)
	}
	ours := plan.Each(plan.Sorted(append(groupIDs, r.router.Status.CreatingEntryFor)), func(id string) []string { return []string{id} })
	for _, groups := range append(ours, network.Marker.PeerGroups, r.existingGroups) {
		for _, entry := range entriesFor(r.p, groups) {
			if !slices.Contains(plan.IDsOf(candidates), entry.ID) {
				candidates = append(candidates, entry)
			}
		}
	}
	for _, entry := range candidates {
		switch r.p.NetworkHolding(account.Routers, entry.ID) {
		case "":
			return nil, false
		case network.ID:
			own = append(own, entry)
		}
	}
	return own, r.p.View.IsComplete()
}

// entriesFor returns those of any network that have just these groups.
func entriesFor(p *plan.Planner, groups []string) []account.Router {
	if len(groups) == 0 {
		return nil
	}
	return slices.DeleteFunc(p.View.Routers().Find(account.UsingGroup(groups[0])), func(entry account.Router) bool { return !entry.PeerGroups.Equal(groups) })
}

func (r *routerPlanner) ensureEntry(network account.Network, groupID string) {
	// NetBird would store a dead id without a word.
	if !groupref.Exists(r.p, groupID) {
		r.p.ReportIfViewCurrent(problem.Progressing(v1alpha1.ReasonWaitingForChild, "waiting for Group %s", r.peers.Name))
		return
	}
	r.keepEntry(network, []string{groupID}, groupID)
}

// keepEntry leaves the network with one entry of ours, for the groups. One for a group of the router's pods is ours too.
func (r *routerPlanner) keepEntry(network account.Network, groups []string, podGroupIDs ...string) {
	own, known := r.ownEntries(network, podGroupIDs...)
	if !known {
		return
	}
	var entry account.Router
	if len(own) > 0 {
		entry, own = own[0], own[1:]
		r.router.Status.RoutingPeerID = entry.ID
	}
	if wanted := r.wantedEntry(entry, groups...); !entry.Equal(wanted.RouterSettings) {
		r.p.Write(account.Save(entry, wanted).In(network.ID))
		return
	}
	for _, extra := range own {
		r.p.Write(account.Delete(extra).In(network.ID))
	}
	if len(own) == 0 {
		r.router.Status.CreatingEntryFor = ""
	}
}

func (r *routerPlanner) wantedEntry(entry account.Router, groups ...string) account.Router {
	spec := r.router.Spec
	entry.RouterSettings = netbird.RouterSettings{PeerGroups: groups, Metric: int(spec.Metric), Masquerade: ptr.Deref(spec.Masquerade, true), Enabled: true}
	return entry
}
