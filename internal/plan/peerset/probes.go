package peerset

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

type ProbeResult int

const (
	// ProbeInconclusive is a failure of the operator's own, which proves nothing.
	ProbeInconclusive ProbeResult = iota
	// ProbeAnswered is an accept or a refusal.
	ProbeAnswered
	// ProbeSilent is a time-out, or word that the address cannot be reached.
	ProbeSilent
)

const (
	// missesUntilLost is in rounds of a second. One more confirms it before a peer is deleted.
	missesUntilLost = 2
	// maxMissesApart allows for a round that the loss fell into, or for a dropped packet.
	maxMissesApart = 1
)

// ProbeTarget is one run of a pod's client. What an earlier run answered says nothing of it.
type ProbeTarget struct {
	Pod, Node     string
	UID           types.UID
	Restarts      int32
	PodIP, HostIP netip.Addr
}

// ProbeTargets returns the ready pods, or none unless they are on several nodes: only another node can show that one is lost.
func ProbeTargets(pods []corev1.Pod) (targets []ProbeTarget) {
	for i := range pods {
		if target := probeTargetOf(&pods[i]); IsReady(&pods[i]) && !plan.IsDeleting(&pods[i]) && target.PodIP.IsValid() && target.HostIP.IsValid() {
			targets = append(targets, target)
		}
	}
	if !slices.ContainsFunc(targets, func(target ProbeTarget) bool { return target.Node != targets[0].Node }) {
		return nil
	}
	return targets
}

func probeTargetOf(pod *corev1.Pod) ProbeTarget {
	podIP, _ := netip.ParseAddr(pod.Status.PodIP)
	hostIP, _ := netip.ParseAddr(pod.Status.HostIP)
	return ProbeTarget{Pod: pod.Name, Node: pod.Spec.NodeName, UID: pod.UID, Restarts: clientRestarts(pod), PodIP: podIP, HostIP: hostIP}
}

func clientRestarts(pod *corev1.Pod) int32 {
	for _, container := range pod.Status.ContainerStatuses {
		if container.Name == workload.ClientContainer {
			return container.RestartCount
		}
	}
	return 0
}

// AddressProbes sums up the probes of one address. The zero value has seen none.
type AddressProbes struct {
	last        ProbeResult
	hasAnswered bool
	// misses counts the silences since the last answer.
	misses int
}

// After returns the sum with one more result.
func (a AddressProbes) After(result ProbeResult) AddressProbes {
	switch a.last = result; result {
	case ProbeAnswered:
		a.hasAnswered, a.misses = true, 0
	case ProbeSilent:
		a.misses++
	}
	return a
}

func (a AddressProbes) answers() bool { return a.last == ProbeAnswered }

func (a AddressProbes) fellSilent() bool {
	return a.hasAnswered && a.last == ProbeSilent && a.misses >= missesUntilLost
}

// PodProbes are the probes of a pod's address and of its node's.
type PodProbes struct {
	Target    ProbeTarget
	Pod, Host AddressProbes
}

// fellSilent asks that both did so together. A NetworkPolicy silences only the pod, and a firewall only the node.
func (p PodProbes) fellSilent() bool {
	apart := p.Pod.misses - p.Host.misses
	return p.Pod.fellSilent() && p.Host.fellSilent() && max(apart, -apart) <= maxMissesApart
}

// ProbeVerdict names the pods whose nodes are lost, and with them the pods that show that the operator is not the one cut off.
type ProbeVerdict struct{ Lost, Answering []ProbeTarget }

func (v ProbeVerdict) Equal(other ProbeVerdict) bool {
	return slices.Equal(v.Lost, other.Lost) && slices.Equal(v.Answering, other.Answering)
}

// JudgeProbes gives the verdict on the pods of one set. When in doubt, no pod is lost.
func JudgeProbes(pods []PodProbes) (verdict ProbeVerdict) {
	answering, silent, alive := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, pod := range pods {
		node := pod.Target.Node
		if pod.Pod.answers() || pod.Host.answers() {
			alive[node] = true
		}
		switch {
		case !pod.Host.answers():
			silent[node] = true
		case pod.Pod.answers():
			answering[node] = true
			verdict.Answering = append(verdict.Answering, pod.Target)
		}
	}
	for _, pod := range pods {
		if pod.fellSilent() && !alive[pod.Target.Node] {
			verdict.Lost = append(verdict.Lost, pod.Target)
		}
	}
	if len(verdict.Lost) == 0 || len(silent) > len(answering) {
		return ProbeVerdict{}
	}
	return verdict
}
