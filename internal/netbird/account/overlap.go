package account

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

const (
	// maxOverlaps are enough to name in a warning.
	maxOverlaps = 3
	// maxWatchedNeighbours bounds the resources of one's own network that are watched one by one for a move.
	maxWatchedNeighbours = 8
)

func routing(routed address.Address) Query { return Query{"address", routed.Stored()} }

// inBlock finds the resources that lie in a block, and rangesOfBlock the CIDRs and wildcards whose last block it is.
func inBlock(block string) Query       { return Query{"block", block} }
func rangesOfBlock(block string) Query { return Query{"range", block} }

func overlapQueries(stored string) []Query {
	routed, err := address.Parse(stored)
	if err != nil {
		return nil
	}
	blocks := routed.Blocks()
	queries := appendEach([]Query{routing(routed)}, inBlock, blocks)
	if !routed.IsHost() {
		queries = append(queries, rangesOfBlock(blocks[len(blocks)-1]))
	}
	return queries
}

// queriesForOverlaps find all that equal an address, hold it or lie in it, and some more.
func queriesForOverlaps(routed address.Address) []Query {
	blocks := routed.Blocks()
	queries := appendEach([]Query{routing(routed)}, rangesOfBlock, blocks)
	if !routed.IsHost() {
		queries = append(queries, inBlock(blocks[len(blocks)-1]))
	}
	return queries
}

// Overlap is an enabled resource that routes some of what another does.
type Overlap struct {
	ID, Name, NetworkID string
	Address             address.Address
}

// Overlapping returns the first few resources outside a network that equal an address, hold it or lie in it.
// One IP or name looks only at its equals and at the ranges around it, and is woken only by those.
func (s *Snapshot) Overlapping(routed address.Address, networkID string) []Overlap {
	queries := queriesForOverlaps(routed)
	resources, children := s.Resources().table, s.Children().table
	for _, query := range queries {
		s.session.watch(resources.topic(query))
	}
	found, neighbours := s.session.account.findOverlaps(queries, routed, networkID)
	// A resource that moves to another network keeps its row, so only its place tells of that.
	if len(neighbours) > maxWatchedNeighbours {
		s.session.watch(children.topic(Inside(networkID)))
	}
	for _, id := range neighbours {
		s.session.watch(children.topic(withID(id)))
	}
	for _, overlap := range found {
		s.session.watch(children.topic(withID(overlap.ID)))
	}
	return found
}

// findOverlaps copies no rows, since a range can hold thousands. Neighbours are the first of those that are not known to be in another network.
func (a *Account) findOverlaps(queries []Query, routed address.Address, networkID string) (found []Overlap, neighbours []string) {
	for _, query := range queries {
		for _, id := range a.resources.index[query] {
			child := a.children.rows[id]
			if child == nil || child.NetworkID == networkID {
				if len(neighbours) <= maxWatchedNeighbours {
					neighbours = append(neighbours, id)
				}
				continue
			}
			row := a.resources.rows[id]
			other, _ := address.Parse(row.Address)
			overlap := Overlap{ID: id, Name: row.Name, NetworkID: child.NetworkID, Address: other}
			if !row.Enabled || !routed.Holds(other) && !other.Holds(routed) || slices.Contains(found, overlap) {
				continue
			}
			if found = append(found, overlap); len(found) == maxOverlaps {
				return found, neighbours
			}
		}
	}
	return found, neighbours
}
