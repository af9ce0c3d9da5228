package table

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"time"

	"go4.org/netipx"
)

// lossLasts is longer than NetBird's client takes to hear of a change. After an outage, gRPC can wait 144 s before it connects again.
const lossLasts = 3 * time.Minute

// Loss is access that a table had and its successor lacks. NetBird's client may still allow it, so the agent refuses it for a while.
type Loss struct {
	// Sources are in ascending order.
	Sources      []netip.Addr
	Ports        Ports
	Destinations []netipx.IPRange
	Until        time.Time
}

// Losses are in the order of their Until.
type Losses []Loss

// At leaves out those that are over.
func (l Losses) At(now time.Time) Losses {
	return slices.DeleteFunc(l, func(loss Loss) bool { return !now.Before(loss.Until) })
}

// After adds what next takes away. A loss can include what next gives in another way, since the filter looks at the grants first.
func (l Losses) After(last, next *Rules, now time.Time) Losses {
	type key struct {
		sources *netip.Addr
		ports   Ports
	}
	held, successors, sourcesOf, places := last.rangesOfResources(), last.placesIn(next.Table), map[string][]netip.Addr{}, map[key]int{}
	lose := func(group int32, ports Ports, resource int32) {
		var keepers []int32
		if place := successors[resource]; place >= 0 {
			keepers = next.groupsWith(place, ports)
		}
		// Thousands of resources tend to share a few groups.
		groups, _ := binary.Append(nil, binary.NativeEndian, append(keepers, group))
		sources, known := sourcesOf[string(groups)]
		if !known {
			sources = l.share(last.addressesOutside(group, next, keepers))
			sourcesOf[string(groups)] = sources
		}
		if len(sources) == 0 || len(held[resource]) == 0 {
			return
		}
		k := key{&sources[0], ports}
		if _, added := places[k]; !added {
			places[k], l = len(l), append(l, Loss{Sources: sources, Ports: ports, Until: now.Add(lossLasts)})
		}
		l[places[k]].Destinations = append(l[places[k]].Destinations, held[resource]...)
	}
	for _, grant := range last.Grants {
		for _, resource := range grant.Resources {
			for _, ports := range grant.Ports {
				for _, group := range grant.Groups {
					lose(group, ports, resource)
				}
			}
		}
	}
	return l
}

// share keeps one copy of a large group that loses one resource after another.
func (l Losses) share(sources []netip.Addr) []netip.Addr {
	if i := slices.IndexFunc(l, func(loss Loss) bool { return slices.Equal(loss.Sources, sources) }); i >= 0 {
		return l[i].Sources
	}
	return sources
}

// groupsWith returns those that a grant gives just these ports of a resource. An expired one counts, since the filter refuses that anyway.
func (r *Rules) groupsWith(resource int32, ports Ports) (groups []int32) {
	for _, place := range r.grantsOf[resource] {
		if grant := r.Grants[place]; slices.Contains(grant.Ports, ports) {
			groups = append(groups, grant.Groups...)
		}
	}
	return groups
}

// addressesOutside returns those of a group that none of next's groups has.
func (t *Table) addressesOutside(group int32, next *Rules, others []int32) []netip.Addr {
	return slices.Clone(slices.DeleteFunc(t.addressesOf(group), func(address netip.Addr) bool {
		return slices.ContainsFunc(others, func(other int32) bool { return next.isIn(address, other) })
	}))
}
