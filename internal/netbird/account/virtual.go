package account

import (
	"net/netip"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

func WithRanges() Query { return Query{field: "ranges"} }

func Holding(ip netip.Addr) Query { return Query{"virtual", ip.String()} }

func holdingInBlock(block string) Query { return Query{"virtual block", block} }

func virtualQueries(ip netip.Addr) []Query {
	if !ip.IsValid() {
		return nil
	}
	return appendEach([]Query{Holding(ip)}, holdingInBlock, address.FromIP(ip).Blocks())
}

// IsTaken says whether any resource has an IP, as its address or in its marker. It watches nothing: all who
// wait for their turn consider the same IP, and each one that got its own would wake the rest.
func (s *Snapshot) IsTaken(ip netip.Addr) bool {
	resources := s.Resources().table
	return len(resources.index[Holding(ip)])+len(resources.index[routing(address.FromIP(ip))]) > 0
}

// VirtualAddresses returns, in order, those of a network's resources. It copies no rows, since there can be thousands.
// The watcher is woken by a change within the ranges, and by one to the first few outside them.
func (s *Snapshot) VirtualAddresses(networkID string, ranges []netip.Prefix) (held []netip.Addr) {
	resources, children := s.Resources().table, s.Children().table
	s.session.watch(children.topic(Inside(networkID)))
	for _, prefix := range ranges {
		blocks := address.FromPrefix(prefix).Blocks()
		s.session.watch(resources.topic(holdingInBlock(blocks[len(blocks)-1])))
	}
	for _, id := range children.index[Inside(networkID)] {
		if row := resources.rows[id]; row != nil && row.Marker.Virtual.IsValid() {
			held = append(held, row.Marker.Virtual)
		}
	}
	slices.SortFunc(held, netip.Addr.Compare)
	held = slices.Compact(held)
	outside := address.Outside(held, ranges)
	for _, ip := range outside[:min(len(outside), maxWatchedNeighbours)] {
		s.session.watch(resources.topic(Holding(ip)))
	}
	return held
}
