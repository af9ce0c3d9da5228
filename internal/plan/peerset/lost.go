package peerset

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// A set's lost peers are deleted at most maxLostPeers in any lostPeersWindow.
const (
	maxLostPeers    = 2
	lostPeersWindow = time.Minute
)

func (s *Planner) isLost(pod *corev1.Pod) bool {
	return slices.Contains(s.Observed.Probes.Lost, probeTargetOf(pod))
}

// deleteLostPeers moves clients off the pods of a lost node, which NetBird shows as connected for minutes.
// It says whether there is a peer to delete.
func (s *Planner) deleteLostPeers(match peerMatch) (deleting bool) {
	history := s.Observed.PodHistory
	hasSuccessor := slices.ContainsFunc(match.pairs, func(pair podPeer) bool {
		return pair.routes() && slices.Contains(s.Observed.Probes.Answering, probeTargetOf(pair.pod))
	})
	recent := history.lostPeersSince(s.p.Input.Now.Add(-lostPeersWindow))
	allowed := maxLostPeers - len(recent)
	for _, pair := range match.pairs {
		if !pair.lost {
			continue
		}
		s.p.Warn(v1alpha1.ReasonNodeLost, "pod %s and its node %s have stopped answering", pair.pod.Name, pair.pod.Spec.NodeName).WithFix("Check the node")
		switch {
		case !hasSuccessor, !pair.certain, !pair.member, !pair.peer.Connected, !pair.peer.Ephemeral, history.pods[pair.pod.Name].peerDeleted:
		case allowed <= 0:
			s.p.RunAgainAt(slices.MinFunc(append(recent, s.p.Input.Now), time.Time.Compare).Add(lostPeersWindow))
		case s.Observed.PodsLive:
			s.p.Write(account.Change{Before: pair.peer, Cleanup: true})
			allowed, deleting = allowed-1, true
		default:
			s.p.Result.NeedsLiveRead, deleting = true, true
		}
	}
	return deleting
}

// LostPodOf returns the pod whose peer a change deletes because its node is lost, if that is what it does.
func LostPodOf(change account.Change, peers []v1alpha1.RoutingPeer) (pod string, found bool) {
	if _, isPeer := change.Before.(account.Peer); isPeer {
		for _, peer := range peers {
			if peer.ID == change.ID() && peer.Reason == v1alpha1.RoutingPeerNodeLost {
				return peer.Pod, true
			}
		}
	}
	return "", false
}
