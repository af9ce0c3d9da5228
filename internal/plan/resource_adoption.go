package plan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// adopt marks the resources that the annotation names, once they could go on working as ours. The next plan then has them as its own.
// Stop says that nothing else may be done in this one.
func (r *resourcePlanner) adopt(found target, refusal error) (stop bool) {
	ids := IDsToAdopt(r.resource)
	if len(ids) == 0 {
		r.resource.Status.AdoptedIDs = nil
		return false
	}
	pending, obstacle := adoption[account.Resource]{
		noun: "resource", collection: account.Resources, rows: r.p.view.Resources(), own: r.own, adopted: &r.resource.Status.AdoptedIDs,
		markerOf: func(resource account.Resource) account.Marker { return resource.Marker },
	}.pending(r.p, ids)
	if len(pending) == 0 && obstacle == nil {
		return false
	}
	if obstacle == nil {
		obstacle = r.checkAdoptable(pending, found, refusal)
	}
	if obstacle != nil {
		r.p.holdAdoption(obstacle)
		return len(r.own) == 0
	}
	for _, resource := range pending {
		settings := resource.ResourceSettings
		settings.Description = account.Marker{Owner: r.p.owner, Part: r.partToAdoptAs(resource, found)}.String()
		r.p.adopt(account.Save(resource, resource.With(settings)).In(r.networkOf(resource)))
	}
	return !r.p.mayOnlyRevoke() || len(r.own) == 0
}

// checkAdoptable finds what would withdraw a resource, or take it out of a group, the moment it is ours.
func (r *resourcePlanner) checkAdoptable(pending []account.Resource, found target, refusal error) error {
	if _, unresolved := r.resolveGroups(); refusal != nil || unresolved != nil {
		return errors.Join(refusal, unresolved, adoptionWaits("resource", pending[0].ID, "the spec can be carried out"))
	}
	if len(r.own)+len(pending) > len(found.addresses) {
		return surplus("resource", pending[len(pending)-1].ID, "every address already has a NetBird resource")
	}
	for _, resource := range pending {
		switch network := r.p.networkHolding(account.Resources, resource.ID); {
		case network == "":
			return adoptionWaits("resource", resource.ID, "its network is known")
		case network != found.network.ID && len(r.p.in.Cluster.Find(ConnectedRouters, KeyOf(found.router).String())) == 0:
			return adoptionWaits("resource", resource.ID, Describe(found.router)+" has a connected peer")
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
	return cmp.Or(part, partsOfResources([]account.Resource{resource})[0])
}
