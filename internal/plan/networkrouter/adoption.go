package networkrouter

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
)

// adopt marks the network that the annotation names. It returns the router entry that is still to be pointed at our pods, if one is named.
// Stop says that nothing else may be done in this plan.
func (r *routerPlanner) adopt() (entry account.Router, stop bool) {
	ids := adoption.IDs(r.router)
	if len(ids) == 0 {
		r.router.Status.AdoptedIDs = nil
		return entry, false
	}
	own, foreign := NetworksOf(r.p, r.router)
	if foreign != nil {
		return entry, false
	}
	var entries []account.Router
	var ownEntries []string
	ids = slices.DeleteFunc(ids, func(id string) bool {
		named, isEntry := r.p.View.Routers().Get(id)
		if isEntry && r.isOwnEntry(named) {
			ownEntries = append(ownEntries, id)
		} else if isEntry {
			entries = append(entries, named)
		}
		return isEntry
	})
	pending, obstacle := adoption.Request[account.Network]{
		Noun: "network or router entry", Collection: account.Networks, Rows: r.p.View.Networks(), Own: own, Adopted: &r.router.Status.AdoptedIDs,
	}.Pending(r.p, ids)
	r.router.Status.AdoptedIDs = plan.Sorted(slices.Concat(r.router.Status.AdoptedIDs, ownEntries))
	if unfit := r.checkAdoptable(own, pending, entries); obstacle != nil || unfit != nil {
		r.p.RereadForMissing(account.Routers)
		adoption.Hold(r.p, cmp.Or(obstacle, unfit))
		return entry, len(own) == 0
	}
	if len(pending) > 0 {
		adoption.Adopt(r.p, account.Save(pending[0], r.wantedNetwork(pending[0], account.Group{})))
		return entry, true
	}
	if len(entries) > 0 {
		entry = entries[0]
	}
	return entry, false
}

// isOwnEntry goes by its group too, which outlasts a rebuild.
func (r *routerPlanner) isOwnEntry(entry account.Router) bool {
	if network, _ := r.p.View.Networks().Get(r.p.NetworkHolding(account.Routers, entry.ID)); len(entry.PeerGroups) > 0 && network.Marker.Owner == r.p.Owner && entry.PeerGroups.Equal(network.Marker.PeerGroups) {
		return true
	}
	return entry.ID == r.router.Status.RoutingPeerID || slices.ContainsFunc(r.p.PeerGroupsOf(r.p.Owner), func(group account.Group) bool {
		return entry.PeerGroups.Equal([]string{group.ID})
	})
}

func (r *routerPlanner) checkAdoptable(own, pending []account.Network, entries []account.Router) error {
	networks := slices.Concat(own, pending)
	if len(pending) > 0 && len(networks) > 1 {
		return adoption.Surplus("network", pending[len(pending)-1].ID, "a router has only one, and this has "+networks[0].ID)
	}
	if len(entries) == 0 {
		return nil
	}
	last := entries[len(entries)-1]
	_, hasEntry := r.p.View.Routers().Get(r.router.Status.RoutingPeerID)
	switch refusal := adoption.Check(r.p.Allowed); {
	case refusal != nil:
		return refusal
	case hasEntry || len(entries) > 1:
		return adoption.Surplus("router entry", last.ID, "a router has only one")
	case len(networks) == 0 || r.p.NetworkHolding(account.Routers, last.ID) != networks[0].ID:
		return adoption.Surplus("router entry", last.ID, "it is not in this router's network")
	default:
		return nil
	}
}

// adoptEntry leaves the traffic with the entry's peers until ours have settled.
func (r *routerPlanner) adoptEntry(network account.Network, entry account.Router, groupID string) {
	if status := r.router.Status; !r.p.View.IsCurrent(account.Peers) || status.ConnectedPeers == 0 || status.RolledOut == "" || !groupref.Exists(r.p, groupID) {
		r.p.Report(adoption.Waiting("router entry", entry.ID, "this router's pods are connected"))
		return
	}
	adoption.Adopt(r.p, account.Save(entry, r.wantedEntry(entry, groupID)).In(network.ID))
}
