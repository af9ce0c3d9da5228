package controller

import (
	"context"
	"strings"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
)

func (r *resourcePass) reportResources(found target, saved []account.Resource, groups []string) {
	status := &r.resource.Status
	status.NetworkID, status.ResourceID, status.ResourceIDs = found.network.ID, saved[0].ID, idsOf(saved)
	status.GroupIDs, status.Addresses, status.ServiceName = groups, found.texts(), ""
	if found.service != nil {
		status.ServiceName = found.service.Name
	}
	r.Succeed(v1alpha1.ReasonReconciled, "%s is routed by %s", strings.Join(status.Addresses, ", "), describe(found.router))
}

// reportReach says whether any policy reaches the resources, and warns of other networks with their addresses.
func (r *resourcePass) reportReach(ctx context.Context, found target, saved []account.Resource) error {
	var reaching []account.Policy
	for _, own := range saved {
		policies, err := r.netbird.PoliciesReaching(ctx, own, found.network)
		if err == nil {
			err = r.warnOfOverlap(ctx, found.network, own)
		}
		if err != nil {
			return err
		}
		reaching = append(reaching, policies...)
	}
	if len(reaching) == 0 {
		conditions.MarkFalse(r.resource, v1alpha1.ReachableCondition, v1alpha1.ReasonNoPolicy,
			"no policy reaches this resource, so nobody can use it. Add spec.access or an AccessPolicy")
	} else {
		conditions.MarkTrue(r.resource, v1alpha1.ReachableCondition, v1alpha1.ReasonPolicyFound, "a policy reaches this resource")
	}
	return nil
}

func (r *resourcePass) warnOfOverlap(ctx context.Context, network account.Network, own account.Resource) error {
	networks, err := r.netbird.Networks(ctx)
	if err != nil {
		return err
	}
	children, err := r.netbird.Children(ctx)
	if err != nil {
		return err
	}
	for _, other := range r.resources.Find(account.Routing(own.Address)) {
		child, _ := children.Get(other.ID)
		if elsewhere, found := networks.Get(child.NetworkID); found && other.Enabled && elsewhere.ID != network.ID {
			r.Warn(v1alpha1.ReasonAddressOverlap,
				"network %q also routes %s, as resource %q: a peer that may reach both gets only one of them", elsewhere.Name, own.Address, other.Name)
		}
	}
	return nil
}
