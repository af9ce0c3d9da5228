package table

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"go4.org/netipx"
)

// Filter is what the kernel does with a new flow. It lets one pass on to NetBird's rules if Granted has it, and else refuses what Expired,
// Lost or Closed has. It is empty unless something is to be refused.
type Filter struct {
	Granted, Expired, Lost []Match
	Closed                 []netipx.IPRange
	// Groups has the addresses of those that the matches name.
	Groups map[int32][]netip.Addr
}

// Match is all that one group has on some ports.
type Match struct {
	Group        int32
	Ports        Ports
	Destinations []netipx.IPRange
}

// Filter refuses the losses, and what Ends would end without earlier rules, but that an expired grant refuses only the peers that it is known to have.
func (r *Rules) Filter(now time.Time, losses Losses) (f Filter) {
	closed := setOf(func(b *netipx.IPSetBuilder) {
		b.AddSet(r.former)
		b.AddSet(r.cluster)
	})
	f.Closed = closed.Ranges()
	if len(f.Closed)+len(losses) == 0 && !slices.ContainsFunc(r.Grants, func(grant Grant) bool { return grant.hasExpired(now) }) {
		return Filter{}
	}
	held := r.rangesOfResources()
	f.Groups = map[int32][]netip.Addr{}
	f.Expired = r.matches(held, func(grant Grant) bool { return grant.hasExpired(now) }, nil)
	for _, match := range f.Expired {
		if f.Groups[match.Group] == nil {
			f.Groups[match.Group] = r.addressesOf(match.Group)
		}
	}
	f.addLosses(losses, int32(len(r.Groups)))
	refused := slices.Collect(maps.Values(f.Groups))
	f.Granted = r.matches(held, func(grant Grant) bool { return !grant.hasExpired(now) }, setOf(func(b *netipx.IPSetBuilder) {
		b.AddSet(closed)
		for _, match := range slices.Concat(f.Expired, f.Lost) {
			addRanges(b, match.Destinations)
		}
	}))
	f.Granted = slices.DeleteFunc(f.Granted, func(match Match) bool {
		if _, added := f.Groups[match.Group]; !added {
			if f.Groups[match.Group] = r.addressesOf(match.Group); len(f.Closed) == 0 {
				// Nobody else needs an exception, and one peer that leaves should not put thousands into the kernel.
				f.Groups[match.Group] = among(f.Groups[match.Group], refused)
			}
		}
		return len(f.Groups[match.Group]) == 0
	})
	return f
}

// addLosses numbers their sources from firstGroup on.
func (f *Filter) addLosses(losses Losses, firstGroup int32) {
	groups, destinations := map[*netip.Addr]int32{}, rangesByMatch{}
	for _, loss := range losses {
		group, added := groups[&loss.Sources[0]]
		if !added {
			group = firstGroup + int32(len(groups))
			groups[&loss.Sources[0]], f.Groups[group] = group, loss.Sources
		}
		destinations.add(group, loss.Ports, loss.Destinations)
	}
	f.Lost = destinations.matches()
}

func among(addresses []netip.Addr, sortedLists [][]netip.Addr) (found []netip.Addr) {
	for _, address := range addresses {
		if slices.ContainsFunc(sortedLists, func(list []netip.Addr) bool {
			_, has := slices.BinarySearchFunc(list, address, netip.Addr.Compare)
			return has
		}) {
			found = append(found, address)
		}
	}
	return found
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

// matches leaves out the ranges that lie apart from within, if there is one.
func (r *Rules) matches(held [][]netipx.IPRange, counts func(Grant) bool, within *netipx.IPSet) []Match {
	destinations := rangesByMatch{}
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
				destinations.add(group, ports, ranges)
			}
		}
	}
	return destinations.matches()
}

// rangesByMatch merges by group and ports, since thousands of resources tend to share a few of each.
type rangesByMatch map[matchKey][]netipx.IPRange

type matchKey struct {
	group int32
	ports Ports
}

func (m rangesByMatch) add(group int32, ports Ports, ranges []netipx.IPRange) {
	if k := (matchKey{group, ports}); len(ranges) > 0 {
		m[k] = append(m[k], ranges...)
	}
}

func (m rangesByMatch) matches() (matches []Match) {
	for _, k := range slices.SortedFunc(maps.Keys(m), func(a, b matchKey) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.ports.Protocol, b.ports.Protocol), cmp.Compare(a.ports.First, b.ports.First), cmp.Compare(a.ports.Last, b.ports.Last))
	}) {
		matches = append(matches, Match{Group: k.group, Ports: k.ports, Destinations: setOf(func(b *netipx.IPSetBuilder) { addRanges(b, m[k]) }).Ranges()})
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
