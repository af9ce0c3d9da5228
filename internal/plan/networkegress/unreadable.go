package networkegress

import (
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/endpointslice"
)

// narrowWithoutRouter is for a router whose namespace cannot be read, so that its egress pods get no new rules and no new
// NetworkPolicy. The Service then loses the ports that the spec has dropped, and all of them for any other loss.
func (e *egressPlanner) narrowWithoutRouter(router types.NamespacedName) {
	e.p.Report(plan.Unreadable(v1alpha1.ReasonRouterNotFound, v1alpha1.NetworkRouterKind, router))
	if e.p.Input.Cluster.Lookup(router, e.router) != plan.Found {
		e.router.Namespace, e.router.Name = router.Namespace, router.Name
	}
	status := &e.egress.Status
	kept, stays := v1alpha1.EgressRule{Host: status.Target, Ports: status.Ports}, true
	if !e.p.Input.Suspended {
		requested, _ := RequestedRule(e.egress)
		kept, stays = narrowedTo(kept, requested), e.keepsCallers() && e.hasSameRouter()
	}
	refusal := plan.WithdrawingRefusal(checkEgress(e.p.Allowed, e.router, kept.Host))
	if e.p.Report(refusal); IsOldServiceOf(e.service, e.egress) && refusal == nil {
		return
	}
	if refusal != nil || !stays || len(kept.Ports) == 0 {
		e.withdraw()
		return
	}
	for i := range e.slices {
		narrowed := e.slices[i].DeepCopy()
		narrowed.Ports = slices.DeleteFunc(narrowed.Ports, func(open discoveryv1.EndpointPort) bool {
			return !slices.ContainsFunc(kept.Ports, func(port v1alpha1.ForwardedPort) bool { return port.LocalPort == ptr.Deref(open.Port, 0) })
		})
		if err := endpointslice.Save(e.p, &e.slices[i], narrowed); err != nil {
			e.p.Report(err)
			return
		}
	}
	status.Ports = kept.Ports
}

// keepsCallers says that the spec still has all whom the NetworkPolicy lets in.
func (e *egressPlanner) keepsCallers() bool {
	callers, _ := CallersOf(e.egress)
	return !slices.ContainsFunc(e.egress.Status.AllowFrom, func(inForce networkingv1.NetworkPolicyPeer) bool {
		return !slices.ContainsFunc(callers, func(wanted networkingv1.NetworkPolicyPeer) bool { return includesPeer(wanted, inForce) })
	})
}

func (e *egressPlanner) hasSameRouter() bool {
	labels := e.labels()
	return !slices.ContainsFunc(e.slices, func(slice discoveryv1.EndpointSlice) bool {
		return slice.Labels[RouterLabel] != labels[RouterLabel] || slice.Labels[egressRouterNamespaceLabel] != e.router.Namespace
	})
}
