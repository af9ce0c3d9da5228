package simulate

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Process is one whose webhook works, and which has seen no pod change and no node fail.
func Process() kinds.Process {
	return kinds.Process{Pods: Monitor{}, Webhook: func(profile *v1alpha1.SidecarProfile) plan.WebhookState {
		if plan.IsDeleting(profile) {
			return plan.WebhookState{Checked: true}
		}
		return plan.WebhookState{Checked: true, Generations: map[types.UID]int64{profile.UID: profile.Generation}}
	}}
}

// Monitor is a plan.Monitor that gives the same answers for every set.
type Monitor struct {
	History plan.PodHistory
	Verdict plan.ProbeVerdict
}

// Observe implements plan.Monitor, like the other methods.
func (m Monitor) Observe(plan.SetKey, []corev1.Pod) plan.PodHistory   { return m.History }
func (m Monitor) LostPeerDeleted(plan.SetKey, string) plan.PodHistory { return m.History }
func (Monitor) Forget(plan.SetKey)                                    {}
func (m Monitor) ProbeNow(types.NamespacedName) plan.ProbeVerdict     { return m.Verdict }

func (m Monitor) Track(types.NamespacedName, []plan.ProbeTarget) plan.ProbeVerdict { return m.Verdict }
