package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// peerMatch is a set's pods, matched with the peers in its group.
type peerMatch struct {
	peers     []v1alpha1.RoutingPeer
	connected int32
	// podless are peers that one of the pods enrolled, and whose pod is gone.
	podless []account.Peer
	// disagreeing are the pods that are ready and not connected, or the other way round.
	disagreeing []string
}

func (s *peerSet) match(pods []corev1.Pod, peers []account.Peer) peerMatch {
	return matchPeersToPods(s.p.object.GetName(), pods, peers)
}

func matchPeersToPods(router string, pods []corev1.Pod, peers []account.Peer) (match peerMatch) {
	byHostname := map[string]account.Peer{}
	for _, peer := range peers {
		if !byHostname[peer.Hostname].Connected {
			byHostname[peer.Hostname] = peer
		}
	}
	present := map[string]bool{}
	for i := range pods {
		pod := &pods[i]
		hostname := workload.Hostname(pod)
		present[hostname] = true
		if IsDeleting(pod) {
			continue
		}
		peer := byHostname[hostname]
		match.peers = append(match.peers, v1alpha1.RoutingPeer{Pod: pod.Name, ID: peer.ID, Connected: peer.Connected})
		if peer.Connected {
			match.connected++
		}
		if peer.Connected != isReady(pod) {
			match.disagreeing = append(match.disagreeing, pod.Name)
		}
	}
	for _, peer := range peers {
		// Someone may have put a laptop or a server in the group. Those are never ours to delete.
		if peer.Ephemeral && !present[peer.Hostname] && workload.IsPodName(router, peer.Hostname) {
			match.podless = append(match.podless, peer)
		}
	}
	return match
}

// watchPeers matches the pods with NetBird's peers, reading those more often for a while after the pods change.
func (s *peerSet) watchPeers(groupID string) (match peerMatch, known bool) {
	view, pods, history := s.p.view, s.observed.Pods, s.observed.PodHistory
	match = s.match(pods, view.Peers().Find(account.UsingGroup(groupID)))
	unsettled := len(match.podless) > 0 || slices.ContainsFunc(match.disagreeing, func(pod string) bool { return !history.isFlapping(pod) })
	if period := closeWatchPeriod(s.p.in.Now.Sub(history.ChangedAt)); period > 0 && (unsettled || view.ReadAt(account.Peers).Before(history.ChangedAt)) {
		// All routers share the listing, so the period bounds the requests however many there are.
		if listedAt := view.ListedAt(account.Peers); s.p.in.StartedAt.Sub(listedAt) >= period {
			view.Require(account.Peers, listedAt)
		} else {
			s.p.runAgainAt(listedAt.Add(period))
		}
	}
	if view.IsCurrent(account.Peers) {
		s.deleteDeadPeers(match.podless)
		return match, true
	}
	// That no pod is ready, Kubernetes alone can tell.
	return s.match(pods, nil), !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return isReady(&pod) })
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
func (s *peerSet) deleteDeadPeers(podless []account.Peer) {
	for _, peer := range podless {
		switch {
		case peer.Connected:
		case s.observed.PodsLive:
			s.p.write(account.Change{Before: peer, Cleanup: true})
		default:
			// A new peer is disconnected at first, and the cache may not have its pod yet.
			s.p.result.NeedsLiveRead = true
		}
	}
}
