package networkresource

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// withdraw disables the resources and deletes their records. They keep their ids, which policies refer to.
func (r *resourcePlanner) withdraw(groups []string) {
	records := r.heldRecords(false)
	// The route goes first, whatever happens to the records. Their names stay listed until they are gone.
	for _, own := range r.own {
		marker := account.Marker{Owner: r.p.Owner, Part: own.Marker.Part, Virtual: own.Marker.Virtual, Service: own.Marker.Service, Publishes: own.Marker.Publishes}
		if len(records.Held) > 0 {
			marker.DNSNames, marker.TagTTL, marker.FormerAddresses = own.Marker.DNSNames, own.Marker.TagTTL, own.Marker.FormerAddresses
		}
		settings := own.ResourceSettings
		settings.Enabled, settings.Groups, settings.Description = false, groups, marker.String()
		r.saveResource(own, "", settings)
	}
	r.p.Write(records.Prune(nil)...)
	r.recordRecords(records, nil)
	r.recordWithdrawn()
}

// leaveWithRouter deletes everything if the router is being deleted. A router that is merely
// missing may be on its way back from a backup, so then the resource is only withdrawn.
func (r *resourcePlanner) leaveWithRouter(resource *v1alpha1.NetworkResource) (leaving bool) {
	if leaving = IsRouterLeaving(r.p, resource); leaving {
		r.p.Report(routerLeaving(resource.RouterKey()))
		r.resource.Status.KeptRouterRef = nil
		r.tearDown()
	}
	return leaving
}

// withdrawOrLeave withdraws, but does not let a resource that could not move hold up the deletion of its former router.
func (r *resourcePlanner) withdrawOrLeave(found target, refusal error, groups []string) {
	switch router := r.currentRouter(); {
	case router != nil && plan.IsLeaving(router):
		r.tearDown()
	case r.mayStayRouted(found, refusal, groups):
		r.deleteLostHostRecords()
	case router == nil && r.resource.Spec.DeletionPolicy == v1alpha1.DeletionPolicyOrphan && problem.Is(refusal, v1alpha1.ReasonRouterNotFound) && !r.retargets(found):
		// A resource that is to outlive its object stays as it is while its router is orphaned first.
	default:
		r.withdraw(groups)
	}
}

// currentRouter returns the router whose network the resource is in, or nil.
func (r *resourcePlanner) currentRouter() *v1alpha1.NetworkRouter {
	if len(r.own) == 0 {
		return nil
	}
	if routers := plan.Find[*v1alpha1.NetworkRouter](r.p.Input.Cluster, plan.RoutersByNetwork, r.networkOf(r.own[0])); len(routers) > 0 {
		return routers[0]
	}
	return nil
}

// finalize does not wait for the child, which someone else's finalizer may hold.
func (r *resourcePlanner) finalize() {
	if r.foreign == nil {
		if !r.awaitService() {
			r.tearDown()
		}
		r.p.Report(r.p.AwaitChildGone(r.policy))
	}
}

// tearDown deletes the resources after what names them. If that cannot be done or seen, it disables them meanwhile.
func (r *resourcePlanner) tearDown() {
	records := r.heldRecords(false)
	dependents := append(r.policyDeletions(r.own...), records.Prune(nil)...)
	seen := len(r.own) == 0 || !records.Outdated && r.p.View.IsCurrent(account.Resources, account.Policies)
	if r.mayHaveServices() {
		// They may have been planned already, as if the resource stayed.
		r.p.Result.Changes = slices.DeleteFunc(r.p.Result.Changes, func(change account.Change) bool {
			_, isService := cmp.Or(change.Before, change.After).(account.ProxyService)
			return isService
		})
		dependents = append(plan.Each(r.ownServices(), func(service account.ProxyService) account.Change { return account.Delete(service) }), dependents...)
		seen = seen && r.p.View.IsCurrent(account.ProxyServices)
	}
	for _, own := range r.own {
		deletion := account.Delete(own).In(r.networkOf(own))
		switch disabling, enabled := deletion.Narrowed(); {
		case deletion.NetworkID == "":
		case seen && len(dependents) == 0:
			r.p.Write(deletion)
		case enabled && (!seen || slices.ContainsFunc(dependents, r.p.HasFailed)):
			r.p.Write(disabling)
		}
	}
	r.p.Write(dependents...)
	r.recordRecords(records, nil)
	r.recordWithdrawn()
}

// deleteLeftovers deletes the resources of addresses that are gone, and says whether the rest should wait for that.
func (r *resourcePlanner) deleteLeftovers(leftover []account.Resource) (wait bool) {
	for _, resource := range leftover {
		changes := []account.Change{account.Delete(resource).In(r.networkOf(resource))}
		if changes[0].NetworkID == "" {
			continue
		}
		// While the resource stays, its AccessPolicies would only make their policies again.
		if policies := r.policyDeletions(resource); r.p.AnyUntried(policies) && !r.p.HasFailed(changes[0]) {
			changes = policies
		}
		r.p.Write(changes...)
		wait = wait || r.p.AnyUntried(changes)
	}
	return wait
}

// policyDeletions are those of the declared policies that name the resources, which NetBird would leave dangling.
func (r *resourcePlanner) policyDeletions(resources ...account.Resource) (deletions []account.Change) {
	child := r.childOwner()
	for _, resource := range resources {
		for _, policy := range r.p.View.Policies().Find(account.Reaching(resource.ID)) {
			if policy.Marker.Owner == child || r.p.IsDeclared(policy.Marker) {
				deletions = append(deletions, account.Delete(policy))
			}
		}
	}
	return deletions
}
