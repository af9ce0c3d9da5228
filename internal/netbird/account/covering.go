package account

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// ResourcesAround returns the resources that may cover one IP or name: its equals, and the ranges and wildcards near it.
func (s *Snapshot) ResourcesAround(host address.Address) (found []Resource) {
	for _, query := range appendEach([]Query{routing(host)}, rangesOfBlock, host.Blocks()) {
		found = append(found, s.Resources().Find(query)...)
	}
	return found
}

// ResourcesAt returns those that have just this address.
func (s *Snapshot) ResourcesAt(routed address.Address) []Resource {
	return s.Resources().Find(routing(routed))
}

// ResourcesOverlapping returns the enabled resources that equal an address, hold it or lie in it.
func (s *Snapshot) ResourcesOverlapping(routed address.Address) (found []Resource) {
	for _, query := range queriesForOverlaps(routed) {
		for _, resource := range s.Resources().Find(query) {
			if other, _ := address.Parse(resource.Address); resource.Enabled && (other.Holds(routed) || routed.Holds(other)) {
				found = append(found, resource)
			}
		}
	}
	slices.SortFunc(found, func(a, b Resource) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(found, func(a, b Resource) bool { return a.ID == b.ID })
}

// PeersAt returns the peers that have an address or a full name, by ascending id. It scans, since
// an index would cost every cluster memory. The watcher is woken by a change to any peer.
func (s *Snapshot) PeersAt(host address.Address) (found []Peer) {
	peers, text := s.Peers().table, host.String()
	s.session.watch(peers.topic(anyRow))
	isHost := func(other string) bool { return strings.EqualFold(other, text) }
	for _, peer := range peers.rows {
		if isHost(peer.IP) || isHost(peer.IPv6) || isHost(peer.DNSLabel) || slices.ContainsFunc(peer.ExtraDNSLabels, isHost) {
			found = append(found, *peer)
		}
	}
	slices.SortFunc(found, func(a, b Peer) int { return strings.Compare(a.ID, b.ID) })
	return found
}

func (s *Snapshot) GroupCalled(text string) (Group, error) {
	if group, found := s.Groups().Get(text); found {
		return group, nil
	}
	switch found := s.Groups().Find(Named(text)); len(found) {
	case 0:
		return Group{}, fmt.Errorf("NetBird has no group with the name or id %q", text)
	case 1:
		return found[0], nil
	default:
		return Group{}, fmt.Errorf("NetBird has %d groups named %q", len(found), text)
	}
}
