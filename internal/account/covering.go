package account

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/address"
)

// ResourcesAround returns the resources that may cover one IP or name: its equals, and the ranges and wildcards near it.
func (s *Snapshot) ResourcesAround(host address.Address) (found []Resource) {
	for _, query := range appendEach([]Query{routing(host)}, rangesOfBlock, host.Blocks()) {
		found = append(found, s.Resources().Find(query)...)
	}
	return found
}

// PeersAt returns the peers that have an address or a full name, by ascending id. It scans, since
// an index would cost every cluster memory. The watcher is woken by a change to any peer.
func (s *Snapshot) PeersAt(host address.Address) (found []Peer) {
	peers, text := s.Peers().table, host.String()
	s.session.watch(peers.topic(anyRow))
	isHost := func(other string) bool { return strings.EqualFold(other, text) }
	s.session.account.mu.RLock()
	defer s.session.account.mu.RUnlock()
	for _, peer := range peers.rows {
		if isHost(peer.IP) || isHost(peer.IPv6) || isHost(peer.DNSLabel) || slices.ContainsFunc(peer.ExtraDNSLabels, isHost) {
			found = append(found, *peer)
		}
	}
	slices.SortFunc(found, func(a, b Peer) int { return strings.Compare(a.ID, b.ID) })
	return found
}
