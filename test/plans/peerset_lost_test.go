package plans_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
)

// withTwoNodes has a router with a connected pod on each of node-1 and node-2.
func withTwoNodes(f *fixture) {
	settled(prodRouter, "workloadOverride: {replicas: 2}")(f)
	f.rollOut(firstPod, secondPod)
	for i, name := range []string{firstPod, secondPod} {
		pod := get[*corev1.Pod](f, name)
		pod.Spec.NodeName, pod.Status.PodIP, pod.Status.HostIP = fmt.Sprint("node-", i+1), fmt.Sprint("127.0.1.", i+1), fmt.Sprint("127.0.2.", i+1)
	}
	f.podHistory = f.podHistory.Observe(f.prodPods(), f.now)
	f.settle()
}

func routerStatus(f *fixture) *v1alpha1.NetworkRouterStatus {
	return &get[*v1alpha1.NetworkRouter](f, "prod").Status
}

func restartFirstPod(f *fixture) {
	get[*corev1.Pod](f, firstPod).Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "netbird", Ready: true, RestartCount: 1}}
	f.podHistory = f.podHistory.Observe(f.prodPods(), f.now)
}

func TestALostNode(t *testing.T) {
	lost := func(f *fixture) {
		targets := peerset.ProbeTargets(f.prodPods())
		f.probes = peerset.ProbeVerdict{Lost: targets[:1], Answering: targets[1:]}
	}
	deleted := func(pod string) func(*fixture) {
		return func(f *fixture) { f.podHistory = f.podHistory.WithLostPeerDeleted(pod, f.now) }
	}
	named := "NodeLost: " + firstPod + " ... node-1"
	deletes, degraded := []string{"revoke: delete peer-1"}, []string{named, "Degraded: 1 of 2"}
	runCases(t, prodRouter, withTwoNodes, []planCase{
		{name: "loses its peer", when: lost, writes: deletes, warnings: degraded, then: func(f *fixture) {
			expect(f, "peers", routerStatus(f).Peers, []v1alpha1.RoutingPeer{{Pod: firstPod, Reason: "NodeLost"}, {Pod: secondPod, ID: "peer-2", Connected: true}})
		}},
		{
			name: "also while the peers cannot be listed", writes: deletes, warnings: []string{named},
			when: all(lost, func(f *fixture) { f.remote.Stale = []account.Collection{account.Peers} }),
		},
		{
			name: "not on the cache's word", when: all(lost, func(f *fixture) { f.cachedOnly = true }), warnings: degraded,
			then: func(f *fixture) { expect(f, "NeedsLiveRead", f.last.NeedsLiveRead, true) },
		},
		{
			name: "not while the other pod is disconnected", when: all(lost, func(f *fixture) { f.remote.Peers[1].Connected = false }),
			problems: []string{"NoConnectedPeers"}, warnings: []string{named},
		},
		{
			name: "not while the other pod is unready", when: all(lost, func(f *fixture) { get[*corev1.Pod](f, secondPod).Status.Conditions = nil }),
			problems: []string{"NoConnectedPeers"}, warnings: []string{named},
		},
		{name: "not a peer that is not ephemeral", when: all(lost, func(f *fixture) { f.remote.Peers[0].Ephemeral = false }), warnings: degraded},
		{name: "not if two connected peers have the hostname", when: all(lost, func(f *fixture) { f.addPeer(firstPod, true) }), warnings: degraded},
		{name: "not if two pods have the hostname", when: all(sharingHostname, lost), warnings: degraded},
		{name: "not once its kubelet has restarted the client", when: all(lost, restartFirstPod)},
		{name: "not while suspended", spec: "suspend: true", when: lost},
		{name: "not twice in one run of the client", when: all(deleted(firstPod), after(time.Hour), lost), warnings: degraded},
		{name: "again in the next run", when: all(deleted(firstPod), restartFirstPod, after(time.Hour), lost), writes: deletes, warnings: degraded},
		{
			name: "at most two a minute", when: all(deleted("x"), after(10*time.Second), deleted("y"), lost), warnings: degraded,
			then: func(f *fixture) {
				expect(f, "RunAgainAt", f.last.RunAgainAt, f.now.Add(50*time.Second))
				f.run(prodRouter, planCase{when: after(50 * time.Second), writes: deletes, warnings: degraded})
			},
		},
	})
}

func TestAPeerCountsOnlyWhileItsPodIsReady(t *testing.T) {
	newFixture(t, withRouter).run(prodRouter, planCase{
		when: func(f *fixture) { get[*corev1.Pod](f, firstPod).Status.Conditions = nil }, problems: []string{"NoConnectedPeers: is ready ... nodes"},
		then: func(f *fixture) {
			expect(f, "peers", routerStatus(f).Peers, []v1alpha1.RoutingPeer{{Pod: firstPod, ID: "peer-1", Reason: "PodNotReady"}})
		},
	})
}

func TestOnlyReadyPodsOnSeveralNodesAreProbed(t *testing.T) {
	start := newFixture(t, withTwoNodes)
	expect(start, "targets", len(peerset.ProbeTargets(start.prodPods())), 2)
	for name, change := range map[string]func(*corev1.Pod){
		"one node":      func(pod *corev1.Pod) { pod.Spec.NodeName = "node-2" },
		"unready":       func(pod *corev1.Pod) { pod.Status.Conditions = nil },
		"no address":    func(pod *corev1.Pod) { pod.Status.HostIP = "" },
		"being deleted": func(pod *corev1.Pod) { pod.DeletionTimestamp = &pod.CreationTimestamp },
	} {
		pods := start.prodPods()
		change(&pods[0])
		expect(start, name, len(peerset.ProbeTargets(pods)), 0)
	}
}
