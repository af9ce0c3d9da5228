// Package kinds has the one list of the kinds that the operator plans.
package kinds

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Process is what some kinds ask of the process that runs them.
type Process struct {
	Pods    plan.Monitor
	Webhook func(*v1alpha1.SidecarProfile) plan.WebhookState
}

// New returns the kinds for one process. What others refer to comes first.
func New(process Process) plan.Kinds {
	return slices.Concat(
		plan.Kinds{plan.GroupKind, plan.ZoneKind, plan.KeyKind, plan.RouterKind(process.Pods), plan.ProxyKind(process.Pods), plan.SidecarKind(process.Webhook)},
		plan.GatewayKinds, plan.ServiceKinds,
		plan.Kinds{plan.ResourceKind, plan.PolicyKind, plan.EgressKind},
	)
}

// All is for those who only ask what the kinds are.
var All = New(Process{})

// Names returns those of our kinds, in alphabetical order.
func Names() (names []string) {
	for _, kind := range All.Ours() {
		names = append(names, plan.KindOf(kind.Blank))
	}
	slices.Sort(names)
	return names
}
