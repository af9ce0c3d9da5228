package controller

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// routerGroupPrefix begins the name of every router's group, also those of NetBird's own operator.
const routerGroupPrefix = "networkrouter-"

func generatedGroupName(router account.Owner) string {
	router.Kind = v1alpha1.NetworkRouterKind
	return account.Marker{Owner: router, Part: "peers"}.After(routerGroupPrefix + router.Name)
}

// networksOf returns a router's networks, the one in use first. There is more than one only after a late create.
func (p *pass) networksOf(ctx context.Context, router *v1alpha1.NetworkRouter) ([]account.Network, error) {
	networks, err := p.netbird.Networks(ctx)
	if err != nil {
		return nil, err
	}
	owner := p.ownerOf(router)
	marked := networks.Find(account.OwnedBy(owner))
	if known, found := networks.Get(router.Status.NetworkID); found {
		if !known.Marker.IsZero() && known.Marker.Owner != owner {
			return nil, ownedByAnother("network", known.ID, known.Marker.Owner)
		}
		others := slices.DeleteFunc(marked, func(network account.Network) bool { return network.ID == known.ID })
		return append([]account.Network{known}, others...), nil
	}
	if len(marked) < 2 {
		return marked, nil
	}
	children, err := p.netbird.Children(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(marked, func(a, b account.Network) int {
		return cmp.Compare(len(children.Find(account.Inside(b.ID))), len(children.Find(account.Inside(a.ID))))
	})
	return marked, nil
}

// ensureNetwork also returns the name for the peers' group. On an error, that is the name that the child has, if any.
func (r *routerPass) ensureNetwork(ctx context.Context, child *v1alpha1.Group) (network account.Network, groupName string, err error) {
	networks, err := r.networksOf(ctx, r.router)
	if err != nil {
		return network, child.Spec.Name, err
	}
	if len(networks) > 0 {
		network = networks[0]
	}
	takenOver, err := r.takenOverGroup(ctx, network, child)
	if err != nil {
		return network, child.Spec.Name, err
	}

	marker := account.Marker{Owner: r.owner, Part: "network", Installation: r.Installation, GroupID: takenOver.ID}
	settings := netbird.NetworkSettings{Name: cmp.Or(r.router.Spec.NetworkName, r.router.Name), Description: marker.String()}
	if network.NetworkSettings != settings {
		if network, err = r.netbird.SaveNetwork(ctx, network.ID, settings); err != nil {
			return network, child.Spec.Name, err
		}
	}
	r.router.Status.NetworkID = network.ID

	for _, extra := range networks[min(1, len(networks)):] {
		// One that still has children is left until they have moved, and deleted on that wake-up.
		if err := r.deleteNetwork(ctx, extra); err != nil && !isProblem(err) {
			return network, child.Spec.Name, err
		}
	}
	return network, cmp.Or(takenOver.Name, generatedGroupName(r.owner)), nil
}

// takenOverGroup returns the peer group that NetBird's own operator made, under the name that it
// should keep, or none. It trusts status and NetBird, and not the child's spec, which users can write.
func (r *routerPass) takenOverGroup(ctx context.Context, network account.Network, child *v1alpha1.Group) (account.Group, error) {
	groups, err := r.netbird.Groups(ctx)
	if err != nil {
		return account.Group{}, err
	}
	id := cmp.Or(network.Marker.GroupID, r.router.Status.GroupID)
	if id == "" && network.Marker.IsZero() && r.router.Status.RoutingPeerID != "" {
		entries, err := r.netbird.Routers(ctx)
		if err != nil {
			return account.Group{}, err
		}
		entry, _ := entries.Get(r.router.Status.RoutingPeerID)
		if slices.Contains(entry.PeerGroups, child.Status.GroupID) || len(entry.PeerGroups) == 0 {
			id = child.Status.GroupID
		} else {
			id = entry.PeerGroups[0]
		}
	}
	group, found := groups.Get(id)
	if found && child.Status.GroupID == id {
		// The child undoes a rename in the dashboard.
		group.Name = child.Spec.Name
	}
	if !strings.HasPrefix(group.Name, routerGroupPrefix) || !account.GroupNamed(group.Name).Marker.IsZero() {
		return account.Group{}, nil
	}
	return group, nil
}

// peerGroupsOf returns a router's groups: the generated one, and those with the given ids.
func peerGroupsOf(groups account.View[account.Group], router account.Owner, ids ...string) []account.Group {
	found := groups.Find(account.OwnedBy(router))
	for _, id := range sorted(ids) {
		if group, exists := groups.Get(id); exists && group.Marker.IsZero() {
			found = append(found, group)
		}
	}
	return found
}

// ownEntries returns our router entries in a network, the one in use first.
func (r *routerPass) ownEntries(ctx context.Context, network account.Network, groupIDs ...string) ([]account.Router, error) {
	entries, err := r.netbird.Routers(ctx)
	if err != nil {
		return nil, err
	}
	var candidates []account.Router
	if known, found := entries.Get(r.router.Status.RoutingPeerID); found {
		candidates = append(candidates, known)
	}
	for _, id := range sorted(append(groupIDs, r.router.Status.CreatingEntryFor)) {
		candidates = append(candidates, slices.DeleteFunc(entries.Find(account.UsingGroup(id)), func(entry account.Router) bool {
			return entry.ID == r.router.Status.RoutingPeerID || !sameSet(entry.PeerGroups, []string{id})
		})...)
	}
	var own []account.Router
	for _, entry := range candidates {
		networkID, err := r.networkHolding(ctx, account.Routers, entry.ID)
		if err != nil {
			return nil, err
		}
		if networkID == network.ID {
			own = append(own, entry)
		}
	}
	return own, nil
}

// networkHolding joins a router entry or a resource to its network. The two listings are separate, so they can disagree.
func (p *pass) networkHolding(ctx context.Context, collection account.Collection, id string) (string, error) {
	children, err := p.netbird.Children(ctx)
	if err != nil {
		return "", err
	}
	child, found := children.Get(id)
	if !found {
		p.netbird.Distrust(collection, account.Networks)
		return "", lifecycle.Raced("NetBird's networks changed while its %s were being read", collection)
	}
	return child.NetworkID, nil
}

func (r *routerPass) ensureEntry(ctx context.Context, network account.Network, groupID string) error {
	groups, err := r.netbird.Groups(ctx)
	if err != nil {
		return err
	}
	// NetBird would store a dead id without a word.
	if _, found := groups.Get(groupID); !found {
		return lifecycle.Progressing(v1alpha1.ReasonWaitingForChild, "waiting for Group %s", r.childName)
	}
	own, err := r.ownEntries(ctx, network, groupID)
	if err != nil {
		return err
	}
	var entry account.Router
	if len(own) > 0 {
		entry, own = own[0], own[1:]
	}
	spec := r.router.Spec
	want := netbird.RouterSettings{PeerGroups: []string{groupID}, Metric: int(spec.Metric), Masquerade: spec.Masquerade == nil || *spec.Masquerade, Enabled: true}
	if entry.ID == "" {
		r.router.Status.CreatingEntryFor = groupID
		if err := r.SaveStatus(ctx); err != nil {
			return err
		}
	}
	if !sameEntry(entry.RouterSettings, want) {
		if entry, err = r.netbird.SaveRouter(ctx, network.ID, entry.ID, want); err != nil {
			return err
		}
	}
	r.router.Status.RoutingPeerID = entry.ID
	for _, extra := range own {
		if err := r.netbird.DeleteRouter(ctx, network.ID, extra.ID); err != nil {
			return err
		}
	}
	r.router.Status.CreatingEntryFor = ""
	return nil
}

func sameEntry(a, b netbird.RouterSettings) bool {
	return a.Peer == b.Peer && sameSet(a.PeerGroups, b.PeerGroups) && a.Metric == b.Metric && a.Masquerade == b.Masquerade && a.Enabled == b.Enabled
}
