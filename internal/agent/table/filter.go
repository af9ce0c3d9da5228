package table

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"go4.org/netipx"
)

// Filter is what the kernel does with a new flow. It lets one pass on to NetBird's rules if Granted has it, and else refuses what Expired
// or Closed has. It is empty unless something is to be refused.
type Filter struct {
	Granted, Expired []Match
	Closed           []netipx.IPRange
	// Groups has the addresses of those that the matches name.
	Groups map[int32][]netip.Addr
}

// Match is all that one group has on some ports.
type Match struct {
	Group        int32
	Ports        Ports
	Destinations []netipx.IPRange
}

// Filter refuses what Ends would end without earlier rules, but that an expired grant refuses only the peers that it is known to have.
func (r *Rules) Filter(now time.Time) (f Filter) {
	closed := setOf(func(b *netipx.IPSetBuilder) {
		b.AddSet(r.former)
		b.AddSet(r.cluster)
	})
	f.Closed = closed.Ranges()
	if len(f.Closed) == 0 && !slices.ContainsFunc(r.Grants, func(grant Grant) bool { return grant.hasExpired(now) }) {
		return Filter{}
	}
	held := r.rangesOfResources()
	f.Expired = r.matches(held, func(grant Grant) bool { return grant.hasExpired(now) }, nil)
	f.Granted = r.matches(held, func(grant Grant) bool { return !grant.hasExpired(now) }, setOf(func(b *netipx.IPSetBuilder) {
		b.AddSet(closed)
		for _, match := range f.Expired {
			addRanges(b, match.Destinations)
		}
	}))
	f.Groups = map[int32][]netip.Addr{}
	for _, match := range slices.Concat(f.Granted, f.Expired) {
		if f.Groups[match.Group] == nil {
			for _, peer := range r.Groups[match.Group] {
				f.Groups[match.Group] = append(f.Groups[match.Group], r.Peers[peer].addresses()...)
			}
		}
	}
	return f
}

func (r *Rules) rangesOfResources() [][]netipx.IPRange {
	held := make([][]netipx.IPRange, len(r.Resources))
	for _, host := range r.hosts {
		held[host.place] = append(held[host.place], netipx.IPRangeFrom(host.Addr, host.Addr))
	}
	for _, each := range r.ranges {
		held[each.place] = append(held[each.place], setOf(func(b *netipx.IPSetBuilder) {
			if b.AddPrefix(each.Prefix); IsExit(each.Prefix) {
				b.RemoveSet(r.cluster)
			}
		}).Ranges()...)
	}
	return held
}

// matches merges grants by group and ports, since thousands of resources tend to share a few of each. With a set, it leaves out the ranges that lie apart from that.
func (r *Rules) matches(held [][]netipx.IPRange, counts func(Grant) bool, within *netipx.IPSet) (matches []Match) {
	type key struct {
		group int32
		ports Ports
	}
	destinations := map[key][]netipx.IPRange{}
	for _, grant := range r.Grants {
		if !counts(grant) {
			continue
		}
		var ranges []netipx.IPRange
		for _, resource := range grant.Resources {
			ranges = append(ranges, held[resource]...)
		}
		ranges = slices.DeleteFunc(ranges, func(each netipx.IPRange) bool { return within != nil && !overlaps(within, each) })
		for _, group := range grant.Groups {
			for _, ports := range grant.Ports {
				if k := (key{group, ports}); len(ranges) > 0 {
					destinations[k] = append(destinations[k], ranges...)
				}
			}
		}
	}
	for _, k := range slices.SortedFunc(maps.Keys(destinations), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.ports.Protocol, b.ports.Protocol), cmp.Compare(a.ports.First, b.ports.First), cmp.Compare(a.ports.Last, b.ports.Last))
	}) {
		matches = append(matches, Match{Group: k.group, Ports: k.ports, Destinations: setOf(func(b *netipx.IPSetBuilder) { addRanges(b, destinations[k]) }).Ranges()})
	}
	return matches
}

func overlaps(set *netipx.IPSet, addresses netipx.IPRange) bool {
	if addresses.From() == addresses.To() {
		return set.Contains(addresses.From())
	}
	return set.OverlapsRange(addresses)
}

func addRanges(b *netipx.IPSetBuilder, ranges []netipx.IPRange) {
	for _, each := range ranges {
		b.AddRange(each)
	}
}
