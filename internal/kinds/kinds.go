// Package kinds has the one list of the kinds that the operator plans.
package kinds

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accessassertion"
	"github.com/netbird-operator/netbird-operator/internal/plan/accesspolicy"
	"github.com/netbird-operator/netbird-operator/internal/plan/clusterproxy"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnszone"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/group"
	"github.com/netbird-operator/netbird-operator/internal/plan/ingress"
	"github.com/netbird-operator/netbird-operator/internal/plan/nameservergroup"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkresource"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/reverseproxy"
	"github.com/netbird-operator/netbird-operator/internal/plan/service"
	"github.com/netbird-operator/netbird-operator/internal/plan/setupkey"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
)

// Process is what some kinds ask of the process that runs them.
type Process struct {
	Pods    peerset.Monitor
	Agents  networkrouter.Agents
	Webhook func(*v1alpha1.SidecarProfile) sidecarprofile.WebhookState
	Authors accessassertion.Authors
}

// New returns the kinds for one process. What others refer to comes first.
func New(process Process) plan.Kinds {
	return slices.Concat(
		plan.Kinds{group.Kind, dnszone.Kind, setupkey.Kind, networkrouter.Kind(process.Pods, process.Agents), clusterproxy.Kind(process.Pods), reverseproxy.Kind, sidecarprofile.Kind(process.Webhook)},
		gateway.Kinds, service.Kinds,
		plan.Kinds{networkresource.Kind, accesspolicy.Kind, networkegress.Kind, nameservergroup.Kind, accessassertion.Kind(process.Authors)},
		ingress.Kinds,
	)
}

// All is for those who only ask what the kinds are.
var All = New(Process{})

func Names() []string {
	return plan.Sorted(plan.Each(All.Ours().Blanks(), plan.KindOf))
}
