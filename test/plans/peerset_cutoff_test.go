package plans_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// agentOf has the kubelet report a pod's agent. One that is not ready has been so for that long.
func agentOf(pod string, running, ready bool, since time.Duration) func(*fixture) {
	return func(f *fixture) {
		started := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(f.now.Add(-time.Hour))}}
		agent, status := corev1.ContainerStatus{Name: workload.AgentContainer, Ready: ready}, &get[*corev1.Pod](f, pod).Status
		if running {
			agent.State = started
		}
		status.ContainerStatuses, status.Conditions = []corev1.ContainerStatus{{Name: workload.ClientContainer, Ready: true, State: started}, agent}, readyStatus(f.now.Add(-time.Hour)).Conditions
		if !ready {
			status.Conditions = []corev1.PodCondition{{Type: corev1.ContainersReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.NewTime(f.now.Add(-since))}}
		}
	}
}

func TestAPodThatCannotReachTheCluster(t *testing.T) {
	cutOff := func(pod string) func(*fixture) { return agentOf(pod, true, false, time.Minute) }
	named := []string{"CannotReachCluster: " + firstPod + " on node node-1", "Degraded: 1 of 2"}
	leaves, returns := []string{"revoke: update group-1 (networkrouter-prod, without peer-1)"}, []string{"update group-1 (networkrouter-prod, with peer-1)"}
	removed := all(cutOff(firstPod), settling)
	runCases(t, prodRouter, withTwoNodes, []planCase{
		{name: "leaves the group", when: cutOff(firstPod), writes: leaves, warnings: named, then: func(f *fixture) {
			expect(f, "peer", routerStatus(f).Peers[0], v1alpha1.RoutingPeer{Pod: firstPod, ID: "peer-1", Reason: "CannotReachCluster"})
		}},
		{name: "and stays out", when: removed, warnings: named},
		{name: "until it is back", when: all(removed, agentOf(firstPod, true, true, 0)), writes: returns},
		{name: "or the other fails too", when: all(removed, cutOff(secondPod)), writes: returns, problems: []string{"CannotReachCluster: " + firstPod + " ... " + secondPod}},
		{name: "not if both fail together", when: all(cutOff(firstPod), cutOff(secondPod)), problems: []string{"CannotReachCluster"}},
		{name: "not while the other may be failing", when: all(cutOff(firstPod), agentOf(secondPod, true, false, 0)), warnings: named},
		{name: "not at once", when: agentOf(firstPod, true, false, 0), then: func(f *fixture) { expect(f, "RunAgainAt", f.last.RunAgainAt, f.now.Add(2*time.Second)) }},
		{name: "not while the other is disconnected", when: all(cutOff(firstPod), func(f *fixture) { f.remote.Peers[1].Connected = false }), problems: []string{"CannotReachCluster"}},
		{name: "not for an agent that does not run", warnings: []string{"AgentNotRunning"}, when: agentOf(firstPod, false, false, time.Minute), then: func(f *fixture) {
			expect(f, "connected", routerStatus(f).ConnectedPeers, 2)
		}},
	})
}
