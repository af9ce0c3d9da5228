// Package agenttable makes the table for a router's agents, from what is in NetBird and so with the dashboard's policies.
package agenttable

import (
	"cmp"
	"errors"
	"net/netip"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// Indexes are those that a table is made with.
var Indexes = []*plan.Index{endingPolicies, slicesByService, servicesByNamespace}

const all = "*"

// endingPolicies finds those that are being deleted or have a deadline.
var endingPolicies = plan.NewIndex("ending", &v1alpha1.AccessPolicy{}, plan.SpecChanged, func(policy *v1alpha1.AccessPolicy) []string {
	if policy.Spec.ExpiresAt == nil && !plan.IsDeleting(policy) {
		return nil
	}
	return []string{all}
})

type builder struct {
	p     *plan.Planner
	table *table.Table
	// deadlines are those that the objects have, by their markers. NetBird may not have been told.
	deadlines map[account.Owner]int64
	// These have the places in the table, by id.
	grants, groups, peers map[string]int32
	// listedAt is that of the oldest listing that is needed, and so zero if one has never been made.
	listedAt time.Time
}

// Build returns nil while something that the table needs has never been listed. It leaves Cluster and the times to the caller.
func Build(in plan.Input, router *v1alpha1.NetworkRouter) (_ *table.Table, listedAt time.Time) {
	b := &builder{
		p: plan.NewPlanner(in, router), table: &table.Table{Log: router.Spec.ConnectionLog},
		grants: map[string]int32{}, groups: map[string]int32{}, peers: map[string]int32{}, listedAt: in.Account.ReadAt(account.Networks),
	}
	networks := b.networksOf(router)
	b.deadlines = deadlinesOf(b.p)
	for _, network := range networks {
		b.addNetwork(network)
	}
	if b.need(account.Peers); len(networks) == 0 || b.listedAt.IsZero() {
		return nil, time.Time{}
	}
	return b.table, b.listedAt
}

func (b *builder) need(collection account.Collection) {
	if at := b.p.View.ReadAt(collection); at.Before(b.listedAt) {
		b.listedAt = at
	}
}

// networksOf includes those in which the dashboard has given the routing peers an entry.
func (b *builder) networksOf(router *v1alpha1.NetworkRouter) (networks []account.Network) {
	view, ids, key := b.p.View, []string{router.Status.NetworkID}, &v1alpha1.SetupKey{}
	b.need(account.Routers)
	b.p.Input.Cluster.Lookup(b.p.LocalKey(names.Router(router.Name).Child()), key)
	for _, group := range key.Status.GroupIDs {
		for _, entry := range view.Routers().Find(account.UsingGroup(group)) {
			if place, found := view.Children().Get(entry.ID); found && entry.Enabled {
				ids = append(ids, place.NetworkID)
			}
		}
	}
	for _, id := range plan.Sorted(ids) {
		if network, found := view.Networks().Get(id); found {
			networks = append(networks, network)
		}
	}
	return networks
}

func deadlinesOf(p *plan.Planner) map[account.Owner]int64 {
	deadlines := map[account.Owner]int64{}
	for _, policy := range plan.Each(p.Input.Cluster.Find(endingPolicies, all), plan.As[*v1alpha1.AccessPolicy]) {
		if isWithdrawn(p, policy) {
			deadlines[p.Settings.OwnerOf(policy)] = table.Withdrawn
		} else if policy.Spec.ExpiresAt != nil {
			deadlines[p.Settings.OwnerOf(policy)] = max(policy.Spec.ExpiresAt.Unix(), table.Withdrawn)
		}
	}
	return deadlines
}

// isWithdrawn looks at a child's parent, whose Orphan policy can reach it after its deletion has.
func isWithdrawn(p *plan.Planner, policy *v1alpha1.AccessPolicy) bool {
	parent := &v1alpha1.NetworkResource{}
	if owner := metav1.GetControllerOfNoCopy(policy); owner != nil && owner.Kind == v1alpha1.NetworkResourceKind {
		p.Input.Cluster.Lookup(types.NamespacedName{Namespace: policy.Namespace, Name: owner.Name}, parent)
	}
	return plan.IsLeaving(policy) && parent.Spec.DeletionPolicy != v1alpha1.DeletionPolicyOrphan
}

func (b *builder) addNetwork(network account.Network) {
	view := b.p.View
	policies := &seenPolicies{byID: map[string]netbird.Policy{}}
	for _, child := range view.Children().Find(account.Inside(network.ID)) {
		// A network without resources costs no listing of them.
		if _, isEntry := view.Routers().Get(child.ID); isEntry {
			continue
		}
		b.need(account.Resources)
		resource, _ := view.Resources().Get(child.ID)
		routed, err := address.Parse(resource.Address)
		if err != nil || !resource.Enabled {
			continue
		}
		entry := table.Resource{ID: resource.ID, Name: resource.Name}
		if routed.IsDomain() {
			entry.Domain = routed.String()
			entry.Members, entry.Tracked = membersOf(b.p, entry.Domain)
		} else {
			entry.Prefix = netip.MustParsePrefix(routed.Stored())
		}
		if b.table.Resources, policies.Policies = append(b.table.Resources, entry), view.PoliciesOf(network); network.HasPolicies {
			b.need(account.Policies)
		}
		// A posture check or a rule that drops may keep a peer out all the same, but only NetBird knows.
		for _, grant := range (access.Account{Policies: policies, Names: nameless{}}).RulesOn(resource.Resource).Accepts {
			b.addGrant(grant, policies.byID[grant.PolicyID], int32(len(b.table.Resources)-1))
		}
	}
}

type seenPolicies struct {
	access.Policies
	byID map[string]netbird.Policy
}

func (s *seenPolicies) Find(query account.Query) []netbird.Policy {
	found := s.Policies.Find(query)
	for _, policy := range found {
		s.byID[policy.ID] = policy
	}
	return found
}

// nameless spares the listings of groups and posture checks. A table goes by ids.
type nameless struct{}

func (nameless) GroupName(string) string        { return "" }
func (nameless) PostureCheckName(string) string { return "" }

func (b *builder) addGrant(grant access.Grant, policy netbird.Policy, resource int32) {
	key := grant.PolicyID + " " + grant.String()
	if _, added := b.grants[key]; !added {
		entry := table.Grant{Policy: policy.Name, Ports: portsOf(grant.Ports)}
		if !grant.Until.IsZero() {
			entry.Until = grant.Until.Unix()
		}
		if _, marker := account.SplitMarker(policy.Description); marker.Cluster == b.p.Owner.Cluster {
			entry.Policy = marker.Kind + " " + marker.Namespace + "/" + marker.Name
			if deadline := b.deadlines[marker.Owner]; deadline != 0 && (entry.Until == 0 || deadline < entry.Until) {
				entry.Until = deadline
			}
		}
		for _, group := range grant.From {
			entry.SourceIDs = append(entry.SourceIDs, group.ID)
			entry.Groups = append(entry.Groups, b.group(group.ID, func() []account.Peer { return b.p.View.Peers().Find(account.UsingGroup(group.ID)) }))
		}
		if peer, found := b.p.View.Peers().Get(grant.FromPeer); found {
			entry.Groups = append(entry.Groups, b.group(peer.ID, func() []account.Peer { return []account.Peer{peer} }))
		}
		b.grants[key], b.table.Grants = int32(len(b.table.Grants)), append(b.table.Grants, entry)
	}
	entry := &b.table.Grants[b.grants[key]]
	entry.Resources = append(entry.Resources, resource)
}

func portsOf(ports access.Ports) (converted []table.Ports) {
	protocols := map[v1alpha1.Protocol]table.Protocol{v1alpha1.ProtocolTCP: table.TCP, v1alpha1.ProtocolUDP: table.UDP, v1alpha1.ProtocolICMP: table.ICMP}
	for _, port := range ports.Merged() {
		converted = append(converted, table.Ports{Protocol: protocols[port.Protocol], First: uint16(port.Port), Last: uint16(port.EndPort)})
	}
	return converted
}

func (b *builder) group(id string, members func() []account.Peer) int32 {
	if _, added := b.groups[id]; !added {
		b.groups[id], b.table.Groups = int32(len(b.table.Groups)), append(b.table.Groups, slices.Sorted(slices.Values(plan.Each(members(), b.peer))))
	}
	return b.groups[id]
}

func (b *builder) peer(peer account.Peer) int32 {
	if _, added := b.peers[peer.ID]; !added {
		var entry table.Peer
		// A peer need not have both.
		entry.IPv4, _ = netip.ParseAddr(peer.IP)
		entry.IPv6, _ = netip.ParseAddr(peer.IPv6)
		if b.table.Log {
			// No revocation waits for the users.
			user, _ := b.p.View.Users().Get(peer.UserID)
			entry.ID, entry.Device, entry.Person = peer.ID, peer.Name, cmp.Or(user.Email, peer.UserID)
		}
		b.peers[peer.ID], b.table.Peers = int32(len(b.table.Peers)), append(b.table.Peers, entry)
	}
	return b.peers[peer.ID]
}

// Encode leaves the names out of a table that would not fit in a Secret with them, and then returns an error beside it.
func Encode(t *table.Table, limit int) (encoded []byte, err error) {
	if encoded = t.Encode(); len(encoded) <= limit {
		return encoded, nil
	}
	bare := *t
	bare.Peers = plan.Each(t.Peers, func(peer table.Peer) table.Peer { return table.Peer{IPv4: peer.IPv4, IPv6: peer.IPv6} })
	if encoded = bare.Encode(); len(encoded) <= limit {
		return encoded, errors.New("the peers' names do not fit in a Secret, so the connection log has only their addresses. Spread the resources over more routers")
	}
	return nil, errors.New("the table does not fit in a Secret. Spread the resources over more routers")
}
