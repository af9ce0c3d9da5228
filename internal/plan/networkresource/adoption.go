package networkresource

import (
	"cmp"
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
)

// adopt marks the resources that the annotation names, once they could go on working as ours. The next plan then has them as its own.
// Stop says that nothing else may be done in this one.
func (r *resourcePlanner) adopt(found target, refusal error) (stop bool) {
	ids := adoption.IDs(r.resource)
	if len(ids) == 0 {
		r.resource.Status.AdoptedIDs = nil
		return false
	}
	pending, obstacle := adoption.Request[account.Resource]{
		Noun: "resource", Collection: account.Resources, Rows: r.p.View.Resources(), Own: r.own, Adopted: &r.resource.Status.AdoptedIDs,
	}.Pending(r.p, ids)
	if len(pending) == 0 && obstacle == nil {
		return false
	}
	if obstacle == nil {
		obstacle = r.checkAdoptable(pending, found, refusal)
	}
	if obstacle != nil {
		adoption.Hold(r.p, obstacle)
		return len(r.own) == 0
	}
	for _, resource := range pending {
		settings := resource.ResourceSettings
		settings.Description = account.Marker{Owner: r.p.Owner, Part: r.partToAdoptAs(resource, found)}.String()
		adoption.Adopt(r.p, account.Save(resource, resource.With(settings)).In(r.networkOf(resource)))
	}
	return !r.p.MayOnlyRevoke() || len(r.own) == 0
}

// checkAdoptable finds what would withdraw a resource, or take it out of a group, the moment it is ours.
func (r *resourcePlanner) checkAdoptable(pending []account.Resource, found target, refusal error) error {
	if _, unresolved := r.resolveGroups(); refusal != nil || unresolved != nil {
		return errors.Join(refusal, unresolved, adoption.Waiting("resource", pending[0].ID, "the spec can be carried out"))
	}
	if len(r.own)+len(pending) > len(found.addresses) {
		return adoption.Surplus("resource", pending[len(pending)-1].ID, "every address already has a NetBird resource")
	}
	for _, resource := range pending {
		switch network := r.p.NetworkHolding(account.Resources, resource.ID); {
		case network == "":
			return adoption.Waiting("resource", resource.ID, "its network is known")
		case network != found.network.ID && len(r.p.Input.Cluster.Find(plan.ConnectedRouters, plan.KeyOf(found.router).String())) == 0:
			return adoption.Waiting("resource", resource.ID, plan.Describe(found.router)+" has a connected peer")
		}
	}
	return nil
}

// partToAdoptAs is the part that has the resource's address, or else that of its family.
func (r *resourcePlanner) partToAdoptAs(resource account.Resource, found target) string {
	var part string
	if i := slices.Index(found.stored(), resource.Address); i >= 0 {
		part = partsOf(found.addresses)[i]
	}
	return cmp.Or(part, PartsOfResources([]account.Resource{resource})[0])
}
