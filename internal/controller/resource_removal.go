package controller

import (
	"context"
	"errors"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
)

// withdraw disables the resources and deletes their records. They keep their ids, which policies refer to.
func (r *resourcePass) withdraw(ctx context.Context, groups []string) error {
	recordsErr := r.deleteRecords(ctx)
	for _, own := range r.own {
		marker := account.Marker{Owner: r.owner, Part: own.Marker.Part}
		if recordsErr != nil {
			marker.DNSNames = own.Marker.DNSNames
		}
		settings := own.ResourceSettings
		settings.Enabled, settings.Groups, settings.Description = false, groups, marker.String()
		if _, err := r.saveResource(ctx, own, "", settings); err != nil {
			return errors.Join(recordsErr, err)
		}
	}
	r.reportWithdrawn(r.own, groups)
	return recordsErr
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
func (r *resourcePass) leaveWithRouter(ctx context.Context) (left bool, err error) {
	leaving, err := r.routerLeaving(ctx, r.resource)
	if err != nil {
		return false, err
	}
	problem := lifecycle.Waiting(v1alpha1.ReasonRouterNotFound, "NetworkRouter %s is being deleted", r.resource.RouterKey())
	if leaving {
		return true, errors.Join(problem, r.tearDown(ctx))
	}
	// A resource that could not move to a new router must not hold up the deletion of its old one.
	if stranded, err := r.isStranded(ctx); !stranded || err != nil {
		return false, err
	}
	return true, errors.Join(r.tearDown(ctx), lifecycle.Raced("the resource's former router is being deleted"))
}

// isStranded says whether a withdrawn resource is in the network of a router that is being deleted.
func (r *resourcePass) isStranded(ctx context.Context) (bool, error) {
	if len(r.own) == 0 || r.own[0].Enabled {
		return false, nil
	}
	networkID, err := r.networkHolding(ctx, account.Resources, r.own[0].ID)
	if err != nil {
		return false, err
	}
	var routers v1alpha1.NetworkRouterList
	if err := routersByNetwork.list(ctx, r.pass, networkID, &routers); err != nil {
		return false, err
	}
	return slices.ContainsFunc(routers.Items, func(router v1alpha1.NetworkRouter) bool { return isLeaving(&router) }), nil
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

// enforce withdraws what a suspended object has lost its Service or its permission for. It goes by
// what was last published, because the spec may have changed since and must not be applied.
func (r *resourcePass) enforce(ctx context.Context) error {
	if err := r.observe(ctx); err != nil || len(r.own) == 0 {
		return err
	}
	if left, err := r.leaveWithRouter(ctx); left || err != nil {
		return err
	}
	groups, refusals, err := r.keepPermitted(ctx, r.own[0].Groups, asMember)
	if err != nil {
		return err
	}
	if loss := r.checkPublished(ctx); isProblem(loss) {
		return errors.Join(loss, r.withdraw(ctx, groups))
	} else if loss != nil {
		return loss
	}
	for _, own := range r.own {
		if own.Groups = groups; refusals != nil && err == nil {
			_, err = r.netbird.SaveResource(account.Revoking(ctx), r.resource.Status.NetworkID, own.ID, own.ResourceSettings)
		}
	}
	return errors.Join(refusals, err, r.withdrawForbiddenAliases(ctx))
}

// checkPublished returns a problem if what was last published may no longer be.
func (r *resourcePass) checkPublished(ctx context.Context) error {
	status, spec := r.resource.Status, r.resource.Spec
	switch {
	case len(status.Addresses) == 0:
	case status.ServiceName == "":
		spec.ServiceRef, spec.Address = nil, status.Addresses[0]
	default:
		spec.ServiceRef = &v1alpha1.LocalReference{Name: status.ServiceName}
	}
	found, err := r.resolveTarget(ctx, spec)
	if err != nil || found.service == nil {
		return err
	}
	var current []address.Address
	for _, via := range []v1alpha1.Via{v1alpha1.ViaClusterIP, v1alpha1.ViaLoadBalancer, v1alpha1.ViaDNS} {
		addresses, _ := serviceAddresses(found.service, via, r.ClusterDNS)
		current = append(current, addresses...)
	}
	for _, published := range status.Addresses {
		if !slices.ContainsFunc(current, func(routed address.Address) bool { return routed.String() == published }) {
			return lifecycle.Waiting(v1alpha1.ReasonServiceHasNoAddress, "%s no longer has the address %s", describe(found.service), published)
		}
	}
	return nil
}

// withdrawForbiddenAliases deletes the records of full-name aliases that the namespace may no longer use.
func (r *resourcePass) withdrawForbiddenAliases(ctx context.Context) error {
	keeper, err := r.heldRecords(ctx, false)
	if err != nil {
		return err
	}
	var problems error
	for _, record := range keeper.heldInOrder() {
		isAlias := slices.ContainsFunc(r.resource.Spec.DNSAliases, func(text string) bool {
			alias, _ := address.ParseDomain(text)
			return alias == record.Name
		})
		if !isAlias {
			continue
		}
		if refusal := r.checkDNSName("spec.dnsAliases", record.Name, r.resource.RouterKey().Namespace == r.resource.Namespace); refusal != nil {
			problems = errors.Join(problems, refusal, keeper.remove(account.Revoking(ctx), record))
			r.reportRecords(keeper, nil)
		}
	}
	return problems
}
