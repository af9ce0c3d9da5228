package peerset

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

const (
	// firstProbeWithin is how long a new run of the agent may be unready before its probe has said anything.
	firstProbeWithin = 5 * time.Second
	// cutOffSettles lets pods that fail together be seen together. A condition's time is in whole seconds.
	cutOffSettles = 2 * time.Second
)

// AgentStatus returns nil for a pod that has no agent, or whose node has not said yet.
func AgentStatus(pod *corev1.Pod) *corev1.ContainerStatus {
	for i, container := range pod.Status.ContainerStatuses {
		if container.Name == workload.AgentContainer {
			return &pod.Status.ContainerStatuses[i]
		}
	}
	return nil
}

func readyButForAgentSince(pod *corev1.Pod) (since time.Time) {
	if agent := AgentStatus(pod); agent == nil || agent.Ready {
		return time.Time{}
	}
	for _, container := range pod.Status.ContainerStatuses {
		switch {
		case container.Name == workload.AgentContainer:
		case !container.Ready || container.State.Running == nil:
			return time.Time{}
		case container.Name == workload.ClientContainer:
			since = container.State.Running.StartedAt.Time
		}
	}
	return since
}

// cutOffFrom returns the time from which a pod counts as unable to reach the cluster, or a zero time. That is all that a running agent's probe fails for.
func cutOffFrom(pod *corev1.Pod) time.Time {
	agent := AgentStatus(pod)
	if agent == nil || agent.Ready || agent.State.Running == nil || plan.IsDeleting(pod) {
		return time.Time{}
	}
	from := agent.State.Running.StartedAt.Add(firstProbeWithin)
	for _, condition := range pod.Status.Conditions {
		if settled := condition.LastTransitionTime.Add(cutOffSettles); condition.Type == corev1.ContainersReady && settled.After(from) {
			from = settled
		}
	}
	return from
}

func (s *Planner) isCutOff(pod *corev1.Pod) bool {
	from := cutOffFrom(pod)
	if from.After(s.p.Input.Now) {
		s.p.RunAgainAt(from)
		return false
	}
	return !from.IsZero()
}

// leavesGroup says whether a pod's peer is kept out of the set's own group, which moves clients to another. If all fail, the fault is likely not theirs.
func (m peerMatch) leavesGroup(pair podPeer) bool {
	return pair.cutOff && pair.certain && pair.peer.Ephemeral && slices.ContainsFunc(m.pairs, func(other podPeer) bool {
		// A peer that is out already is not taken back for a pod that only may be failing too.
		return other.routes() && (!pair.member || cutOffFrom(other.pod).IsZero())
	})
}

// removeCutOffPeers takes only those that status knows, since nothing else would say whose they are. restoreGroups puts them back.
func (s *Planner) removeCutOffPeers(match peerMatch, groupID string) {
	var leaving []string
	for _, pair := range match.pairs {
		if pair.member && match.leavesGroup(pair) && slices.Contains(s.knownPeers, pair.peer.ID) {
			leaving = append(leaving, pair.peer.ID)
		}
	}
	if len(leaving) == 0 {
		return
	}
	if group, found := s.p.View.Groups().Get(groupID); found {
		s.p.Write(account.Change{Before: group, After: group, RemovePeers: plan.Sorted(leaving), Cleanup: true})
	}
}

// whoIsCutOff returns nil if no pod is.
func (s *Planner) whoIsCutOff() *problem.Problem {
	var pods []string
	for i := range s.Observed.Pods {
		if pod := &s.Observed.Pods[i]; s.isCutOff(pod) {
			pods = append(pods, pod.Name+" on node "+pod.Spec.NodeName)
		}
	}
	if len(pods) == 0 {
		return nil
	}
	return problem.Waiting(v1alpha1.ReasonCannotReachCluster, "the cluster's DNS or API server does not answer pod %s", problem.Summarize(pods, ", pod ")).
		WithFix("Check the node's network, and any NetworkPolicy on the routing pods")
}

// isUpButForAgents says that all pods are of the newest template and ready, and that only their agents keep some from counting as available.
func (s *Planner) isUpButForAgents() bool {
	deployment, waiting := *s.Observed.Deployment, 0
	for i := range s.Observed.Pods {
		if pod := &s.Observed.Pods[i]; !plan.IsDeleting(pod) && !readyButForAgentSince(pod).IsZero() {
			waiting++
		}
	}
	deployment.Status.AvailableReplicas += int32(waiting)
	return waiting > 0 && IsRolledOut(&deployment)
}
