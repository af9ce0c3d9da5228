package peerset

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

func Unfinished(pods []corev1.Pod) []corev1.Pod {
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return plan.CompareKeys(&a, &b) })
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
	})
}

func IsReady(pod *corev1.Pod) bool { return !ReadySince(pod).IsZero() }

// ReadySince is zero for a pod that is not ready. A router's agent has no say in that, since traffic goes on without it.
func ReadySince(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			return slices.MaxFunc([]time.Time{condition.LastTransitionTime.Time, pod.CreationTimestamp.Time}, time.Time.Compare)
		}
	}
	return readyButForAgentSince(pod)
}

// A pod flaps if its readiness has changed more than maxTransitions times, with no calm of calmAfter between them.
const (
	maxTransitions = 4
	calmAfter      = 15 * time.Minute
)

// PodHistory is when a peer set's pods changed. The zero value has seen none yet.
type PodHistory struct {
	// ChangedAt is when a pod last came, went or changed its readiness, unless it flaps. GoneAt is
	// when one last went. Both are zero for the pods that were there when the operator started.
	ChangedAt, GoneAt time.Time
	pods              map[string]podReadiness
	// lostPeers has the times at which the latest peers of lost nodes were deleted.
	lostPeers []time.Time
}

type podReadiness struct {
	ready       bool
	transitions int
	changedAt   time.Time
	restarts    int32
	// peerDeleted says that the peer of this run of the client was deleted as lost.
	peerDeleted bool
}

// Observe returns the history with the pods as they are now.
func (h PodHistory) Observe(pods []corev1.Pod, now time.Time) PodHistory {
	next := PodHistory{ChangedAt: h.ChangedAt, GoneAt: h.GoneAt, lostPeers: h.lostPeers, pods: make(map[string]podReadiness, len(pods))}
	for i := range pods {
		name, ready := pods[i].Name, IsReady(&pods[i])
		state, seen := h.pods[name]
		if now.Sub(state.changedAt) > calmAfter {
			state.transitions = 0
		}
		changed := seen && state.ready != ready
		if restarts := clientRestarts(&pods[i]); restarts != state.restarts {
			// It enrols again.
			changed = changed || state.peerDeleted
			state.restarts, state.peerDeleted = restarts, false
		}
		if state.ready = ready; changed {
			state.transitions, state.changedAt = state.transitions+1, now
		}
		if next.pods[name] = state; !seen && h.pods != nil || changed && !next.isFlapping(name) {
			next.ChangedAt = now
		}
	}
	for name := range h.pods {
		if _, present := next.pods[name]; !present {
			next.ChangedAt, next.GoneAt = now, now
		}
	}
	return next
}

func (h PodHistory) isFlapping(pod string) bool { return h.pods[pod].transitions > maxTransitions }

// WithLostPeerDeleted returns the history after the peer of a lost node's pod was deleted.
func (h PodHistory) WithLostPeerDeleted(pod string, now time.Time) PodHistory {
	h.lostPeers = append(h.lostPeersSince(now.Add(-lostPeersWindow)), now)
	if state, seen := h.pods[pod]; seen {
		state.peerDeleted, h.pods = true, maps.Clone(h.pods)
		h.pods[pod] = state
	}
	return h
}

func (h PodHistory) lostPeersSince(since time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(h.lostPeers), func(at time.Time) bool { return !at.After(since) })
}
