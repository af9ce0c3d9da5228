package plan

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// routerGroupPrefix begins the name of every router's group, also those of NetBird's own operator.
const routerGroupPrefix = "networkrouter-"

func generatedGroupName(router account.Owner) string {
	router.Kind = v1alpha1.NetworkRouterKind
	return peerGroupName(names.Router(router.Name), router)
}

// networksOf returns a router's networks, the one in use first. There is more than one only after a late create.
func (p *planner) networksOf(router *v1alpha1.NetworkRouter) ([]account.Network, error) {
	networks, owner := p.view.Networks(), p.settings.OwnerOf(router)
	marked := networks.Find(account.OwnedBy(owner))
	if known, found := networks.Get(router.Status.NetworkID); found {
		if !known.Marker.IsZero() && known.Marker.Owner != owner {
			return nil, ownedByAnother("network", known.ID, known.Marker.Owner)
		}
		others := slices.DeleteFunc(marked, func(network account.Network) bool { return network.ID == known.ID })
		return append([]account.Network{known}, others...), nil
	}
	size := func(network account.Network) int { return len(p.view.Children().Find(account.Inside(network.ID))) }
	slices.SortStableFunc(marked, func(a, b account.Network) int { return cmp.Compare(size(b), size(a)) })
	return marked, nil
}

// ensureNetwork returns the network and the name for the peers' group, once the network is as it should be.
func (r *routerPlanner) ensureNetwork(child *v1alpha1.Group) (network account.Network, groupName string) {
	networks, err := r.p.networksOf(r.router)
	if len(networks) > 0 {
		network = networks[0]
	}
	takenOver := r.takenOverGroup(network, child)
	if r.p.reportIfSeen(err); err != nil || !r.p.view.IsComplete() {
		return account.Network{}, ""
	}

	if wanted := r.wantedNetwork(network, takenOver); network.NetworkSettings != wanted.NetworkSettings {
		r.p.write(account.Save(network, wanted))
		return account.Network{}, ""
	}
	r.router.Status.NetworkID = network.ID
	for _, extra := range networks[1:] {
		// One that still has children is left until they have moved, and deleted on that wake-up.
		_ = r.deleteNetwork(extra)
	}
	return network, cmp.Or(takenOver.Name, generatedGroupName(r.p.owner))
}

func (r *routerPlanner) wantedNetwork(existing account.Network, takenOver account.Group) account.Network {
	ranges, _ := parseRanges(r.router)
	marker := account.Marker{Owner: r.p.owner, Part: "network", Installation: r.p.settings.Installation, GroupID: takenOver.ID, Ranges: textsOf(ranges)}
	return account.Network{ID: existing.ID, NetworkSettings: netbird.NetworkSettings{Name: cmp.Or(r.router.Spec.NetworkName, r.router.Name), Description: marker.String()}}
}

// takenOverGroup returns the peer group that NetBird's own operator made, under the name that it
// should keep, or none. It trusts status and NetBird, and not the child's spec, which users can write.
func (r *routerPlanner) takenOverGroup(network account.Network, child *v1alpha1.Group) account.Group {
	id := cmp.Or(network.Marker.GroupID, r.router.Status.GroupID)
	if id == "" && network.Marker.IsZero() && r.router.Status.RoutingPeerID != "" {
		entry, _ := r.p.view.Routers().Get(r.router.Status.RoutingPeerID)
		if slices.Contains(entry.PeerGroups, child.Status.GroupID) || len(entry.PeerGroups) == 0 {
			id = child.Status.GroupID
		} else {
			id = entry.PeerGroups[0]
		}
	}
	group, found := r.p.view.Groups().Get(id)
	if found && child.Status.GroupID == id {
		// The child undoes a rename in the dashboard.
		group.Name = child.Spec.Name
	}
	if !strings.HasPrefix(group.Name, routerGroupPrefix) || !account.GroupNamed(group.Name).Marker.IsZero() {
		return account.Group{}
	}
	return group
}

// ownEntries returns our router entries in a network, the one in use first. Known says that there are no others.
func (r *routerPlanner) ownEntries(network account.Network, groupIDs ...string) (own []account.Router, known bool) {
	entries := r.p.view.Routers()
	var candidates []account.Router
	if inUse, found := entries.Get(r.router.Status.RoutingPeerID); found {
		candidates = append(candidates, inUse)
	}
	for _, id := range sorted(append(groupIDs, r.router.Status.CreatingEntryFor)) {
		candidates = append(candidates, slices.DeleteFunc(entries.Find(account.UsingGroup(id)), func(entry account.Router) bool {
			return entry.ID == r.router.Status.RoutingPeerID || !entry.PeerGroups.Equal([]string{id})
		})...)
	}
	for _, entry := range candidates {
		switch r.p.networkHolding(account.Routers, entry.ID) {
		case "":
			return nil, false
		case network.ID:
			own = append(own, entry)
		}
	}
	return own, r.p.view.IsComplete()
}

// networkHolding joins a router entry or a resource to its network. The two listings are separate,
// so they can disagree, and then it returns no id.
func (p *planner) networkHolding(collection account.Collection, id string) string {
	child, found := p.view.Children().Get(id)
	if !found {
		p.distrust(problem.Raced("NetBird's networks changed while its %s were being read", collection), collection, account.Networks)
	}
	return child.NetworkID
}

func (r *routerPlanner) ensureEntry(network account.Network, groupID string) {
	// NetBird would store a dead id without a word.
	if !r.p.groupExists(groupID) {
		r.p.reportIfSeen(problem.Progressing(v1alpha1.ReasonWaitingForChild, "waiting for Group %s", r.peers.name))
		return
	}
	own, known := r.ownEntries(network, groupID)
	if !known {
		return
	}
	var entry account.Router
	if len(own) > 0 {
		entry, own = own[0], own[1:]
		r.router.Status.RoutingPeerID = entry.ID
	}
	if wanted := r.wantedEntry(entry, groupID); !entry.Equal(wanted.RouterSettings) {
		r.p.write(account.Save(entry, wanted).In(network.ID))
		return
	}
	for _, extra := range own {
		r.p.write(account.Delete(extra).In(network.ID))
	}
	if len(own) == 0 {
		r.router.Status.CreatingEntryFor = ""
	}
}

func (r *routerPlanner) wantedEntry(entry account.Router, groupID string) account.Router {
	spec := r.router.Spec
	entry.RouterSettings = netbird.RouterSettings{PeerGroups: []string{groupID}, Metric: int(spec.Metric), Masquerade: ptr.Deref(spec.Masquerade, true), Enabled: true}
	return entry
}
