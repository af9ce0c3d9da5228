package table

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"go4.org/netipx"
)

// Flow is a connection, as its first packet shows it. Port is zero for a protocol that has none.
type Flow struct {
	Source, Destination netip.Addr
	Protocol            Protocol
	Port                uint16
}

// Cause says why a flow is ended. The values are in the connection log, and in a metric's label.
type Cause string

const (
	Expired       Cause = "expired"
	Revoked       Cause = "revoked"
	FormerAddress Cause = "former-address"
	InsideCluster Cause = "inside-cluster"
)

// Rules are a table with the domains' addresses, indexed. They never change, so any goroutine can ask them.
type Rules struct {
	*Table
	peers []placedAddress
	// hosts has the resources of single addresses, and ranges the others, the narrowest first.
	hosts  []placedAddress
	ranges []placedPrefix
	// grantsOf has each resource's.
	grantsOf        [][]int32
	former, cluster *netipx.IPSet
}

type placedAddress struct {
	netip.Addr
	place int32
}

type placedPrefix struct {
	netip.Prefix
	place int32
}

func compareAddresses(a, b placedAddress) int {
	return cmp.Or(a.Compare(b.Addr), cmp.Compare(a.place, b.place))
}

func placesOf(sorted []placedAddress, address netip.Addr) (places []int32) {
	at, _ := slices.BinarySearchFunc(sorted, placedAddress{Addr: address}, compareAddresses)
	for ; at < len(sorted) && sorted[at].Addr == address; at++ {
		places = append(places, sorted[at].place)
	}
	return places
}

func NewRules(t *Table, domains Domains) *Rules {
	r := &Rules{Table: t, peers: make([]placedAddress, 0, 2*len(t.Peers)), grantsOf: make([][]int32, len(t.Resources))}
	for i, peer := range t.Peers {
		for _, address := range peer.Addresses() {
			r.peers = append(r.peers, placedAddress{address, int32(i)})
		}
	}
	slices.SortFunc(r.peers, compareAddresses)
	for i, grant := range t.Grants {
		for _, resource := range grant.Resources {
			r.grantsOf[resource] = append(r.grantsOf[resource], int32(i))
		}
	}
	r.cluster = setOf(func(b *netipx.IPSetBuilder) {
		for _, prefix := range t.Cluster {
			b.AddPrefix(prefix)
		}
	})
	return r.With(domains)
}

func (p Peer) Addresses() []netip.Addr {
	return slices.DeleteFunc([]netip.Addr{p.IPv4, p.IPv6}, func(address netip.Addr) bool { return !address.IsValid() })
}

// addressesOf returns those of a group's peers, in ascending order.
func (t *Table) addressesOf(group int32) []netip.Addr {
	addresses := make([]netip.Addr, 0, 2*len(t.Groups[group]))
	for _, peer := range t.Groups[group] {
		addresses = append(addresses, t.Peers[peer].Addresses()...)
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return addresses
}

func (r *Rules) isIn(address netip.Addr, group int32) bool {
	return slices.ContainsFunc(placesOf(r.peers, address), func(peer int32) bool {
		_, member := slices.BinarySearch(r.Groups[group], peer)
		return member
	})
}

// With returns the rules for other addresses of the domains.
func (r *Rules) With(domains Domains) *Rules {
	next := *r
	next.hosts, next.ranges = nil, nil
	for i, resource := range r.Resources {
		switch place := int32(i); {
		case resource.Domain != "":
			for _, address := range slices.Concat(domains[resource.Domain].Members, domains[resource.Domain].Resolved) {
				next.hosts = append(next.hosts, placedAddress{address, place})
			}
		case resource.Prefix.IsSingleIP():
			next.hosts = append(next.hosts, placedAddress{resource.Prefix.Addr(), place})
		case resource.Prefix.Bits() == 0 && resource.Prefix.Addr().Is4():
			// NetBird routes IPv6 with it.
			next.ranges = append(next.ranges, placedPrefix{resource.Prefix, place}, placedPrefix{netip.PrefixFrom(netip.IPv6Unspecified(), 0), place})
		default:
			next.ranges = append(next.ranges, placedPrefix{resource.Prefix, place})
		}
	}
	slices.SortFunc(next.hosts, compareAddresses)
	slices.SortStableFunc(next.ranges, func(a, b placedPrefix) int { return cmp.Compare(b.Bits(), a.Bits()) })
	next.former = setOf(func(b *netipx.IPSetBuilder) {
		for _, known := range domains {
			for _, address := range known.Former {
				b.Add(address)
			}
		}
	})
	return &next
}

// Replaced returns what Ends and InDoubt need of earlier rules. The peers' names are half of a large table.
func (r *Rules) Replaced() *Rules {
	t, replaced := *r.Table, *r
	t.Peers, replaced.Table = nil, &t
	return &replaced
}

func setOf(fill func(*netipx.IPSetBuilder)) *netipx.IPSet {
	var builder netipx.IPSetBuilder
	fill(&builder)
	// An invalid address is left out, and the rest is still a set.
	set, _ := builder.IPSet()
	return set
}

// holders returns the resources that lead to an address, the narrowest first.
func (r *Rules) holders(address netip.Addr) []int32 {
	places := placesOf(r.hosts, address)
	for _, each := range r.ranges {
		if each.Contains(address) && (!IsExit(each.Prefix) || !r.cluster.Contains(address)) {
			places = append(places, each.place)
		}
	}
	return places
}

// ResourceAt returns the narrowest resource that leads to an address, or a blank one.
func (r *Rules) ResourceAt(address netip.Addr) Resource {
	if places := r.holders(address); len(places) > 0 {
		return r.Resources[places[0]]
	}
	return Resource{}
}

// PeerAt returns a blank peer for an unknown address.
func (r *Rules) PeerAt(address netip.Addr) Peer {
	if places := placesOf(r.peers, address); len(places) > 0 {
		return r.Peers[places[0]]
	}
	return Peer{}
}

// Granting returns a grant that gives a flow at some time, and the resource by which it does.
func (r *Rules) Granting(flow Flow, now time.Time) (resource Resource, grant Grant, found bool) {
	return r.find(flow, func(grant Grant) bool { return !grant.hasExpired(now) })
}

func (r *Rules) find(flow Flow, counts func(Grant) bool) (Resource, Grant, bool) {
	hasPeer := func(group int32) bool { return r.isIn(flow.Source, group) }
	for _, resource := range r.holders(flow.Destination) {
		for _, place := range r.grantsOf[resource] {
			grant := r.Grants[place]
			if counts(grant) && grant.hasPort(flow) && slices.ContainsFunc(grant.Groups, hasPeer) {
				return r.Resources[resource], grant, true
			}
		}
	}
	return Resource{}, Grant{}, false
}

// Ends returns why an open flow is over, or nothing. One that the rules know nothing of may be under a policy that the operator has not seen yet, and goes on.
func (r *Rules) Ends(flow Flow, now time.Time, earlier ...*Rules) Cause {
	if _, _, granted := r.Granting(flow, now); granted {
		return ""
	}
	if r.former.Contains(flow.Destination) {
		return FormerAddress
	}
	for _, rules := range append([]*Rules{r}, earlier...) {
		if _, grant, found := rules.find(flow, func(Grant) bool { return true }); found && grant.hasExpired(now) && grant.Until != Withdrawn {
			return Expired
		} else if found {
			return Revoked
		}
	}
	if r.cluster.Contains(flow.Destination) {
		return InsideCluster
	}
	// The source may be newer than the table. Whoever it is, nobody has this port any more.
	if !r.opens(flow, func(grant Grant) bool { return !grant.hasExpired(now) }) && r.InDoubt(flow, now, earlier...) {
		if r.opens(flow, func(grant Grant) bool { return grant.Until != Withdrawn }) {
			return Expired
		}
		return Revoked
	}
	return ""
}

// InDoubt says that a flow is on a port that the rules have known, from a source that they give nothing there. Either that
// source is newer than the last listing, or its access is over. The next listing tells.
func (r *Rules) InDoubt(flow Flow, now time.Time, earlier ...*Rules) bool {
	_, _, granted := r.Granting(flow, now)
	return !granted && slices.ContainsFunc(append([]*Rules{r}, earlier...), func(rules *Rules) bool { return rules.opens(flow, func(Grant) bool { return true }) })
}

// opens says whether a grant gives anybody the flow's destination and port.
func (r *Rules) opens(flow Flow, counts func(Grant) bool) bool {
	return slices.ContainsFunc(r.holders(flow.Destination), func(resource int32) bool {
		return slices.ContainsFunc(r.grantsOf[resource], func(place int32) bool { return counts(r.Grants[place]) && r.Grants[place].hasPort(flow) })
	})
}

// NextDeadline returns the first after now, or a zero time.
func (t *Table) NextDeadline(now time.Time) (next time.Time) {
	for _, grant := range t.Grants {
		if at := time.Unix(grant.Until, 0); at.After(now) && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next
}
