package networkresource

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// stayOrMove keeps the resource with the router that it has, for as long as the one in its spec cannot
// take over. The router that it stays with is judged like any other, so nothing outlasts a permission.
func (r *resourcePlanner) stayOrMove(wanted target, refusal error) (target, error) {
	r.resource.Status.KeptRouterRef = nil
	if !r.hasSameTarget(wanted) || refusal == nil && r.isIn(wanted.network) {
		return wanted, refusal
	}
	current := r.currentRouter()
	if current == nil || plan.KeyOf(current) == r.resource.RouterKey() {
		return wanted, refusal
	}
	obstacle := refusal
	if obstacle == nil {
		obstacle = r.checkReadyToTakeOver(wanted)
	}
	if obstacle == nil {
		return wanted, nil
	}
	kept := wanted
	if r.findNetwork(plan.KeyOf(current), &kept) != nil {
		return wanted, refusal
	}
	for _, each := range problem.List(obstacle, problem.Unexplained) {
		each.Message += ". The resource stays with " + plan.Describe(current) + " meanwhile"
		r.p.Report(each)
	}
	r.resource.Status.KeptRouterRef = &v1alpha1.RouterReference{Namespace: current.Namespace, Name: current.Name}
	return kept, nil
}

// isIn goes by status while the networks' listing lacks the resource.
func (r *resourcePlanner) isIn(network account.Network) bool {
	child, _ := r.p.View.Children().Get(r.own[0].ID)
	return cmp.Or(child.NetworkID, r.resource.Status.NetworkID) == network.ID
}

// hasSameTarget says that NetBird has this Service or address already. Another one was never meant
// for the old router, behind which the same address can be another machine.
func (r *resourcePlanner) hasSameTarget(wanted target) bool {
	if len(r.own) == 0 || len(wanted.addresses) == 0 {
		return false
	}
	return wanted.service != nil && wanted.service.Name == r.resource.Status.ServiceName || slices.Contains(wanted.stored(), r.own[0].Address)
}

// checkReadyToTakeOver says why a move would break something that works.
func (r *resourcePlanner) checkReadyToTakeOver(wanted target) error {
	if !r.isRouted() {
		return nil
	}
	if len(r.p.Input.Cluster.Find(plan.ConnectedRouters, plan.KeyOf(wanted.router).String())) == 0 {
		return problem.Waiting(v1alpha1.ReasonWaitingForRouter, "%s has no connected peer yet", plan.Describe(wanted.router))
	}
	if wanted.wantsVirtual() && r.retargets(wanted) {
		if ips, missing := r.virtualAddresses(wanted); len(ips) == 0 {
			return missing
		}
	}
	if len(r.heldRecords(false).Held) == 0 {
		return nil
	}
	_, err := dnsrecord.ZoneOf(r.p, wanted.router)
	return err
}
