package peerset

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// podPeer is a pod and its peer, which is blank if it has none.
type podPeer struct {
	pod      *corev1.Pod
	hostname workload.PeerName
	// lost says that its node is, and cutOff that the pod cannot reach the cluster.
	lost, cutOff bool

	peer account.Peer
	// member says that the peer is in the set's group.
	member bool
	// certain says that no other pod, and no other connected peer, has the hostname.
	certain bool
	// guessed says that the peer was merely left over. It is counted, and never changed.
	guessed bool
}

func (p podPeer) isUp() bool { return IsReady(p.pod) && !plan.IsDeleting(p.pod) && !p.lost }

func (p podPeer) routes() bool { return p.isUp() && !p.cutOff && p.member && p.peer.Connected }

// peerMatch is a set's pods, matched with its peers.
type peerMatch struct {
	pairs []podPeer
	// podless are peers that one of the pods enrolled, and that no pod uses now.
	podless []account.Peer
}

// match pairs the pods with the group's peers, and with those that status knows and that have left the group.
func (s *Planner) match(pods []corev1.Pod, groupID string) peerMatch {
	peers := s.p.View.Peers().Find(account.UsingGroup(groupID))
	for _, id := range s.knownPeers {
		if peer, found := s.p.View.Peers().Get(id); found && peer.Ephemeral && !slices.Contains(peer.Groups, groupID) {
			peers = append(peers, peer)
		}
	}
	return s.matchAmong(pods, peers, groupID)
}

func (s *Planner) matchAmong(pods []corev1.Pod, peers []account.Peer, groupID string) (match peerMatch) {
	isMember := func(peer account.Peer) bool { return slices.Contains(peer.Groups, groupID) }
	isKnown := func(peer account.Peer) bool { return slices.Contains(s.knownPeers, peer.ID) }
	free := slices.SortedFunc(slices.Values(peers), func(a, b account.Peer) int {
		return cmp.Or(plan.TrueFirst(a.Connected, b.Connected), plan.TrueFirst(isMember(a), isMember(b)), plan.TrueFirst(isKnown(a), isKnown(b)), cmp.Compare(a.ID, b.ID))
	})
	take := func(pair *podPeer, fits func(account.Peer) bool) (found bool) {
		i := slices.IndexFunc(free, fits)
		if i >= 0 {
			pair.peer, pair.member = free[i], isMember(free[i])
			free = slices.Delete(free, i, i+1)
		}
		return i >= 0
	}

	for i := range pods {
		match.pairs = append(match.pairs, podPeer{pod: &pods[i], hostname: workload.PeerNameOf(&pods[i]), lost: s.isLost(&pods[i]), cutOff: s.isCutOff(&pods[i])})
	}
	// Among pods that share a hostname, those that can route get the connected peers.
	slices.SortStableFunc(match.pairs, func(a, b podPeer) int { return plan.TrueFirst(a.isUp(), b.isUp()) })
	for i := range match.pairs {
		pair := &match.pairs[i]
		take(pair, func(peer account.Peer) bool { return pair.hostname.Matches(peer.Hostname) })
	}
	for i := range match.pairs {
		pair := &match.pairs[i]
		if pair.peer.ID == "" && pair.hostname.MayDiffer && pair.isUp() {
			pair.guessed = take(pair, func(peer account.Peer) bool { return peer.Connected && peer.Ephemeral && isMember(peer) })
		}
		pair.certain = pair.peer.ID != "" && len(match.named(pair.peer.Hostname)) == 1 && !pair.guessed &&
			!slices.ContainsFunc(free, func(peer account.Peer) bool { return peer.Connected && pair.hostname.Matches(peer.Hostname) })
	}
	slices.SortFunc(match.pairs, func(a, b podPeer) int { return plan.CompareKeys(a.pod, b.pod) })

	// Someone may have put a laptop or a server in the group. Those are never ours to delete.
	match.podless = slices.DeleteFunc(free, func(peer account.Peer) bool {
		return !peer.Ephemeral || !isMember(peer) || !s.isLeftBehind(peer, match)
	})
	return match
}

// isLeftBehind says whether a peer that was matched with no pod was one of the set's.
func (s *Planner) isLeftBehind(peer account.Peer, match peerMatch) bool {
	if namesakes := match.named(peer.Hostname); len(namesakes) > 0 {
		// While one of them lacks a connected peer, this may be its own.
		return !peer.Connected && !slices.ContainsFunc(namesakes, func(pair podPeer) bool { return !pair.routes() })
	}
	return slices.Contains(s.knownPeers, peer.ID) || workload.IsPodName(s.Observed.Names, peer.Hostname)
}

// named returns the pods that enrol with a hostname.
func (m peerMatch) named(hostname string) (pairs []podPeer) {
	for _, pair := range m.pairs {
		if pair.hostname.Matches(hostname) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// status lists the pods that are staying, and counts those that route.
func (m peerMatch) status() (peers []v1alpha1.RoutingPeer, connected int32) {
	for _, pair := range m.pairs {
		if plan.IsDeleting(pair.pod) {
			continue
		}
		peer := v1alpha1.RoutingPeer{Pod: pair.pod.Name, Connected: pair.routes()}
		if !pair.guessed {
			peer.ID = pair.peer.ID
		}
		switch {
		case peer.Connected:
			connected++
		case pair.lost:
			peer.Reason = v1alpha1.RoutingPeerNodeLost
		case pair.cutOff:
			peer.Reason = v1alpha1.RoutingPeerCutOff
		case !IsReady(pair.pod):
			peer.Reason = v1alpha1.RoutingPeerPodNotReady
		}
		peers = append(peers, peer)
	}
	return peers, connected
}
