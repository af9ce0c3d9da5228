package peerset

import (
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// peersPart keeps a listing of the peers that fails from holding up the writes of the set's owner.
const peersPart = "peers"

// deleteStalePeers matches the pods with NetBird's peers, deletes the peers that cannot route, and keeps the others in their groups.
func (s *Planner) deleteStalePeers(groupID, groupsHash string) (match peerMatch, known bool) {
	match = s.match(s.Observed.Pods, groupID)
	s.removeCutOffPeers(match, groupID)
	// A lost peer's deletion must not wait for a listing.
	if deleting := s.deleteLostPeers(match); !deleting {
		s.watchClosely(match)
	}
	if !s.p.View.IsCurrent(account.Peers) {
		// That no pod can route, Kubernetes alone can tell.
		return s.matchAmong(s.Observed.Pods, nil, groupID), !slices.ContainsFunc(match.pairs, podPeer.isUp)
	}
	s.deleteDeadPeers(match.podless)
	s.restoreGroups(match, groupID, groupsHash)
	return match, true
}

// watchClosely reads the peers more often for a while after the pods change.
func (s *Planner) watchClosely(match peerMatch) {
	view, history := s.p.View, s.Observed.PodHistory
	unsettled := len(match.podless) > 0 || slices.ContainsFunc(match.pairs, func(pair podPeer) bool {
		return !plan.IsDeleting(pair.pod) && !pair.lost && pair.peer.Connected != IsReady(pair.pod) && !history.isFlapping(pair.pod.Name)
	})
	if period := closeWatchPeriod(s.p.Input.Now.Sub(history.ChangedAt)); period > 0 && (unsettled || view.ReadAt(account.Peers).Before(history.ChangedAt)) {
		// All routers share the listing, so the period bounds the requests however many there are.
		if listedAt := view.ListedAt(account.Peers); s.p.Input.StartedAt.Sub(listedAt) >= period {
			view.Require(account.Peers, listedAt)
		} else {
			s.p.RunAgainAt(listedAt.Add(period))
		}
	}
}

// knownPeers returns the ids that status has.
func knownPeers(current []v1alpha1.RoutingPeer, former []string) []string {
	ids := slices.Clone(former)
	for _, peer := range current {
		if peer.ID != "" {
			ids = append(ids, peer.ID)
		}
	}
	return plan.Sorted(ids)
}

// formerPeers returns the known peers that no pod has now. Once its pod is gone, only the id may tell that a peer was ours.
func (s *Planner) formerPeers(current []v1alpha1.RoutingPeer, groupID string) []string {
	inUse := knownPeers(current, nil)
	return slices.DeleteFunc(slices.Clone(s.knownPeers), func(id string) bool {
		peer, _ := s.p.View.Peers().Get(id)
		return slices.Contains(inUse, id) || s.p.View.IsCurrent(account.Peers) && (!peer.Ephemeral || !slices.Contains(peer.Groups, groupID))
	})
}

// closeWatchPeriod is how often peers are read, by the time since the pods changed. NetBird can
// take minutes to see that a lost node's peer is gone. Zero leaves it to the poll.
func closeWatchPeriod(sinceChange time.Duration) time.Duration {
	switch {
	case sinceChange < 20*time.Second:
		return 2 * time.Second
	case sinceChange < 5*time.Minute:
		return 10 * time.Second
	default:
		return 0
	}
}

// deleteDeadPeers deletes the disconnected peers whose pods are gone. NetBird would keep them for ten minutes.
func (s *Planner) deleteDeadPeers(podless []account.Peer) {
	for _, peer := range podless {
		switch {
		case peer.Connected:
		case s.Observed.PodsLive:
			s.p.Write(account.Change{Before: peer, Cleanup: true})
		default:
			// A new peer is disconnected at first, and the cache may not have its pod yet.
			s.p.Result.NeedsLiveRead = true
		}
	}
}
