package controller

import (
	"context"
	"errors"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
)

// withdraw disables the resources and deletes their records. They keep their ids, which policies refer to.
func (r *resourcePass) withdraw(ctx context.Context, groups []string) error {
	disable := func(keepNames bool) error {
		for i, own := range r.own {
			marker := account.Marker{Owner: r.owner, Part: own.Marker.Part}
			if keepNames {
				marker.DNSNames = own.Marker.DNSNames
			}
			settings := own.ResourceSettings
			settings.Enabled, settings.Groups, settings.Description = false, groups, marker.String()
			saved, err := r.saveResource(ctx, own, "", settings)
			if err != nil {
				return err
			}
			r.own[i] = saved
		}
		return nil
	}
	// The route goes first, whatever happens to the records. Their names stay listed until they are gone.
	if err := disable(true); err != nil {
		return err
	}
	r.reportWithdrawn(r.own, groups)
	if err := r.deleteRecords(ctx); err != nil {
		return err
	}
	return disable(false)
}

func (r *resourcePass) deleteRecords(ctx context.Context) error {
	keeper, err := r.heldRecords(ctx, false)
	if err != nil {
		return err
	}
	defer r.reportRecords(keeper, nil)
	return keeper.prune(account.Revoking(ctx), nil)
}

func (r *resourcePass) reportWithdrawn(kept []account.Resource, groups []string) {
	status := &r.resource.Status
	status.ResourceID, status.ResourceIDs, status.GroupIDs = "", idsOf(kept), groups
	status.Addresses, status.ServiceDNSName = nil, ""
	if len(kept) > 0 {
		status.ResourceID = kept[0].ID
	} else {
		status.NetworkID, status.GroupIDs = "", nil
	}
	conditions.MarkFalse(r.resource, v1alpha1.ReachableCondition, v1alpha1.ReasonWithdrawn, "the resource is not routed")
}

// leaveWithRouter deletes everything if the router is being deleted. A router that is merely
// missing may be on its way back from a backup, so then the resource is only withdrawn.
func (r *resourcePass) leaveWithRouter(ctx context.Context, resource *v1alpha1.NetworkResource) (left bool, err error) {
	leaving, err := r.routerLeaving(ctx, resource)
	if err != nil {
		return false, err
	}
	if leaving {
		return true, errors.Join(lifecycle.Waiting(v1alpha1.ReasonRouterNotFound, "NetworkRouter %s is being deleted", resource.RouterKey()), r.tearDown(ctx))
	}
	return false, nil
}

// withdrawOrLeave withdraws, but does not let a resource that could not move hold up the deletion of its former router.
func (r *resourcePass) withdrawOrLeave(ctx context.Context, found target, refusal error, groups []string) error {
	router, err := r.currentRouter(ctx)
	if err != nil {
		return err
	}
	if router != nil && isLeaving(router) {
		return r.tearDown(ctx)
	}
	// A resource that is to outlive its object stays as it is while its router is orphaned first.
	if router == nil && r.resource.Spec.DeletionPolicy == v1alpha1.DeletionPolicyOrphan && hasReason(refusal, v1alpha1.ReasonRouterNotFound) && !r.retargets(found) {
		return nil
	}
	return r.withdraw(ctx, groups)
}

// currentRouter returns the router whose network the resource is in, or nil.
func (r *resourcePass) currentRouter(ctx context.Context) (*v1alpha1.NetworkRouter, error) {
	if len(r.own) == 0 {
		return nil, nil
	}
	networkID, err := r.networkHolding(ctx, account.Resources, r.own[0].ID)
	if err != nil {
		return nil, err
	}
	var routers v1alpha1.NetworkRouterList
	if err := routersByNetwork.list(ctx, r.pass, networkID, &routers); err != nil || len(routers.Items) == 0 {
		return nil, err
	}
	return &routers.Items[0], nil
}

func (r *resourcePass) finalize(ctx context.Context) error {
	if err := r.observe(ctx); hasReason(err, v1alpha1.ReasonOwnedByAnother) {
		return nil
	} else if err != nil {
		return err
	}
	child := names.ResourcePolicy(r.resource.Name)
	if err := r.awaitChildGone(ctx, child, &v1alpha1.AccessPolicy{}); err != nil {
		return err
	}
	return r.tearDown(ctx)
}

func (r *resourcePass) tearDown(ctx context.Context) error {
	if err := r.deletePoliciesOf(ctx, r.own); err != nil {
		return err
	}
	if err := r.deleteRecords(ctx); err != nil {
		return err
	}
	if err := r.deleteResources(ctx, r.own); err != nil {
		return err
	}
	r.reportWithdrawn(nil, nil)
	return nil
}

func (r *resourcePass) deleteResources(ctx context.Context, resources []account.Resource) error {
	if err := r.deletePoliciesOf(ctx, resources); err != nil {
		return err
	}
	for _, resource := range resources {
		networkID, err := r.networkHolding(ctx, account.Resources, resource.ID)
		if err == nil {
			err = r.netbird.DeleteResource(ctx, networkID, resource)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deletePoliciesOf deletes the declared policies that name the resources, which NetBird would leave dangling.
func (r *resourcePass) deletePoliciesOf(ctx context.Context, resources []account.Resource) error {
	if len(resources) == 0 {
		return nil
	}
	policies, err := r.netbird.Policies(ctx)
	if err != nil {
		return err
	}
	child := r.account.Owner(v1alpha1.AccessPolicyKind, r.resource.Namespace, names.ResourcePolicy(r.resource.Name))
	for _, resource := range resources {
		for _, policy := range policies.Find(account.Reaching(resource.ID)) {
			if policy.Marker.Owner != child && !r.isDeclared(ctx, policy.Marker) {
				continue
			}
			if err := r.netbird.DeletePolicy(ctx, policy); err != nil {
				return err
			}
		}
	}
	return nil
}
