package table

import (
	"net/netip"
	"slices"
	"time"
)

// OnlyAdds says that next gives all that a table gave, for as long, and that it ends no flow.
// Such a table can wait a few seconds. When in doubt, the answer is no.
func (t *Table) OnlyAdds(next *Table) bool {
	return t.Log == next.Log && len(t.Cluster)+len(next.Cluster) == 0 && sameDeadlinesAndMembers(t, next) && t.isKeptBy(next)
}

// reachesAgents is how long a table may take to be in force.
const reachesAgents = 2 * time.Second

// Follow sets the times of a table that replaces another. They change only after something has been taken away, so nothing is written at rest.
func (t *Table) Follow(last *Table, listedAt, now time.Time) {
	if t.NarrowedAt, t.ListedAt = last.NarrowedAt, last.ListedAt; t.AwaitsListing() {
		t.ListedAt = max(t.ListedAt, listedAt.Add(-reachesAgents).UnixMilli())
	}
	if !last.isKeptBy(t) {
		// A listing that is older than the loss is no news.
		t.NarrowedAt, t.ListedAt = now.UnixMilli(), max(t.ListedAt, listedAt.Add(-reachesAgents).UnixMilli())
	}
}

func (t *Table) AwaitsListing() bool { return t.ListedAt < t.NarrowedAt }

// placesIn returns each resource's place in next, or -1 if it is gone or has another address.
func (t *Table) placesIn(next *Table) []int32 {
	byID, places := make(map[string]int32, len(next.Resources)), make([]int32, len(t.Resources))
	for i, resource := range next.Resources {
		byID[resource.ID] = int32(i)
	}
	for i, resource := range t.Resources {
		at, kept := byID[resource.ID]
		if places[i] = at; !kept || next.Resources[at].Prefix != resource.Prefix || next.Resources[at].Domain != resource.Domain {
			places[i] = -1
		}
	}
	return places
}

func (t *Table) isKeptBy(next *Table) bool {
	places, rules, contained := t.placesIn(next), NewRules(next, nil), map[[2]int32]bool{}
	within := func(group, other int32) bool {
		pair := [2]int32{group, other}
		if _, known := contained[pair]; !known {
			contained[pair] = t.isWithin(group, rules, other)
		}
		return contained[pair]
	}
	for _, grant := range t.Grants {
		for _, place := range grant.Resources {
			if at := places[place]; at < 0 || !slices.ContainsFunc(rules.grantsOf[at], func(other int32) bool { return grant.isWithin(next.Grants[other], within) }) {
				return false
			}
		}
	}
	return true
}

func (g Grant) isWithin(other Grant, groupWithin func(group, other int32) bool) bool {
	keepsSources := !slices.ContainsFunc(g.SourceIDs, func(id string) bool { return !slices.Contains(other.SourceIDs, id) })
	return keepsSources && g.Until == other.Until && slices.Equal(g.Ports, other.Ports) && !slices.ContainsFunc(g.Groups, func(group int32) bool {
		return !slices.ContainsFunc(other.Groups, func(candidate int32) bool { return groupWithin(group, candidate) })
	})
}

func (t *Table) isWithin(group int32, next *Rules, other int32) bool {
	return !slices.ContainsFunc(t.Groups[group], func(peer int32) bool {
		return slices.ContainsFunc(t.Peers[peer].Addresses(), func(address netip.Addr) bool { return !next.isIn(address, other) })
	})
}

func sameDeadlinesAndMembers(a, b *Table) bool {
	deadlines := func(t *Table) []Grant {
		return slices.DeleteFunc(slices.Clone(t.Grants), func(grant Grant) bool { return grant.Until == 0 })
	}
	tracked := func(t *Table) []Resource {
		return slices.DeleteFunc(slices.Clone(t.Resources), func(resource Resource) bool { return !resource.Tracked })
	}
	return len(deadlines(a)) == len(deadlines(b)) &&
		slices.EqualFunc(tracked(a), tracked(b), func(a, b Resource) bool { return a.ID == b.ID && slices.Equal(a.Members, b.Members) })
}
