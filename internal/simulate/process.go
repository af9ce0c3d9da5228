package simulate

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
)

// Process is one whose webhook works, and which has seen no pod change, no node or agent fail and no audit log.
func Process() kinds.Process {
	silent := func(types.NamespacedName) networkrouter.AgentReports { return networkrouter.AgentReports{Asked: true} }
	return kinds.Process{Pods: Monitor{}, Agents: silent, Authors: func(netbird.Policy) string { return "" }, Webhook: func(profile *v1alpha1.SidecarProfile) sidecarprofile.WebhookState {
		if plan.IsDeleting(profile) {
			return sidecarprofile.WebhookState{Checked: true}
		}
		return sidecarprofile.WebhookState{Checked: true, Generations: map[types.UID]int64{profile.UID: profile.Generation}}
	}}
}

// Monitor is a peerset.Monitor that gives the same answers for every set.
type Monitor struct {
	History peerset.PodHistory
	Verdict peerset.ProbeVerdict
}

// Observe implements peerset.Monitor, like the other methods.
func (m Monitor) Observe(peerset.Key, []corev1.Pod) peerset.PodHistory   { return m.History }
func (m Monitor) LostPeerDeleted(peerset.Key, string) peerset.PodHistory { return m.History }
func (Monitor) Forget(peerset.Key)                                       {}
func (m Monitor) ProbeNow(types.NamespacedName) peerset.ProbeVerdict     { return m.Verdict }

func (m Monitor) Track(types.NamespacedName, []peerset.ProbeTarget) peerset.ProbeVerdict {
	return m.Verdict
}
