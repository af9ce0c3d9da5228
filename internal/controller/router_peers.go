package controller

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// pods lists the router's pods by name, without those that have finished.
func (r *routerPass) pods(ctx context.Context) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := podsByRouter.list(ctx, r.pass, r.router.Namespace+"/"+names.RouterInstance(r.router.Name), &pods)
	return unfinished(pods.Items), err
}

func unfinished(pods []corev1.Pod) []corev1.Pod {
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return compareKeys(&a, &b) })
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
	})
}

// readySince is zero for a pod that is not ready.
func readySince(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			return slices.MaxFunc([]time.Time{condition.LastTransitionTime.Time, pod.CreationTimestamp.Time}, time.Time.Compare)
		}
	}
	return time.Time{}
}

// roll is a router's pods, matched with the peers in its group.
type roll struct {
	peers     []v1alpha1.RoutingPeer
	connected int32
	// podless are peers that one of the router's pods enrolled, and whose pod is gone.
	podless []account.Peer
	// settled says that NetBird agrees with Kubernetes.
	settled bool
}

func callRoll(router string, pods []corev1.Pod, peers []account.Peer) roll {
	byHostname := map[string]account.Peer{}
	for _, peer := range peers {
		if !byHostname[peer.Hostname].Connected {
			byHostname[peer.Hostname] = peer
		}
	}
	result := roll{settled: true}
	present := map[string]bool{}
	for i := range pods {
		pod := &pods[i]
		hostname := workload.Hostname(pod)
		present[hostname] = true
		if isDeleting(pod) {
			continue
		}
		peer := byHostname[hostname]
		result.peers = append(result.peers, v1alpha1.RoutingPeer{Pod: pod.Name, ID: peer.ID, Connected: peer.Connected})
		if peer.Connected {
			result.connected++
		}
		result.settled = result.settled && peer.Connected != readySince(pod).IsZero()
	}
	for _, peer := range peers {
		// Someone may have put a laptop or a server in the group. Those are never ours to delete.
		if peer.Ephemeral && !present[peer.Hostname] && workload.IsPodName(router, peer.Hostname) {
			result.podless, result.settled = append(result.podless, peer), false
		}
	}
	return result
}

// observePeers matches the pods with NetBird's peers, reading those more often for a while after the pods change.
func (r *routerPass) observePeers(ctx context.Context, pods []corev1.Pod) (roll, error) {
	changedAt := r.podChanges.note(client.ObjectKeyFromObject(r.router), pods)
	peers, err := r.netbird.Peers(ctx)
	if err != nil {
		return roll{}, err
	}
	call := func() roll {
		return callRoll(r.router.Name, pods, peers.Find(account.UsingGroup(r.router.Status.GroupID)))
	}
	outdated := func(result roll) bool { return !result.settled || r.netbird.ReadAt(account.Peers).Before(changedAt) }

	result := call()
	period := closeWatchPeriod(time.Since(changedAt))
	if period == 0 || !outdated(result) {
		return result, nil
	}
	// All routers share the listing, so the period bounds the requests however many there are.
	if err := r.netbird.Refresh(ctx, account.Peers, time.Now().Add(-period)); err != nil {
		return roll{}, err
	}
	if result = call(); outdated(result) {
		r.RunAgainAt(r.netbird.ReadAt(account.Peers).Add(period))
	}
	return result, nil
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

// deleteStalePeers deletes the disconnected peers whose pods are gone. NetBird would keep them for ten minutes.
func (r *routerPass) deleteStalePeers(ctx context.Context, podless []account.Peer) error {
	stale := slices.DeleteFunc(podless, func(peer account.Peer) bool { return peer.Connected })
	if len(stale) == 0 {
		return nil
	}
	// A new peer is disconnected at first, and the cache may not have its pod yet.
	var pods corev1.PodList
	if err := r.live.List(ctx, &pods, client.InNamespace(r.router.Namespace), client.MatchingLabels(names.RouterSelector(r.router.Name))); err != nil {
		return fmt.Errorf("listing the pods: %w", err)
	}
	// This tidies up after Kubernetes, and undoes nobody's change in NetBird.
	r.Repairing = false
	return r.deletePeers(ctx, callRoll(r.router.Name, unfinished(pods.Items), stale).podless)
}

func (r *routerPass) deletePeers(ctx context.Context, peers []account.Peer) error {
	for _, peer := range peers {
		if err := r.netbird.DeletePeer(ctx, peer); err != nil {
			return err
		}
	}
	return nil
}

// podChanges remembers when each router's pods last changed.
type podChanges struct{ byRouter sync.Map }

type podChange struct {
	state string
	at    time.Time
}

// note returns when the pods last changed. That is zero for those that were there when the operator started.
func (c *podChanges) note(router client.ObjectKey, pods []corev1.Pod) time.Time {
	var states []string
	for i := range pods {
		states = append(states, fmt.Sprint(pods[i].Name, readySince(&pods[i]).IsZero()))
	}
	next := podChange{state: digest(states)}
	if stored, found := c.byRouter.Load(router); found {
		if next.at = stored.(podChange).at; next.state != stored.(podChange).state {
			next.at = time.Now()
		}
	}
	c.byRouter.Store(router, next)
	return next.at
}

func (c *podChanges) forget(router client.ObjectKey) { c.byRouter.Delete(router) }
