package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func (o *operator) resourceKind() lifecycle.Kind[*v1alpha1.NetworkResource] {
	with := func(run func(*resourcePass, context.Context) error) lifecycle.Step[*v1alpha1.NetworkResource] {
		return step(o, func(ctx context.Context, p *pass, resource *v1alpha1.NetworkResource) error {
			return run(&resourcePass{groupResolver: &groupResolver{pass: p}, resource: resource}, ctx)
		})
	}
	return lifecycle.Kind[*v1alpha1.NetworkResource]{
		Name: v1alpha1.NetworkResourceKind, New: func() *v1alpha1.NetworkResource { return &v1alpha1.NetworkResource{} },
		Workers:   4,
		Reconcile: with((*resourcePass).reconcile),
		Enforce:   with((*resourcePass).enforce),
		Finalize:  with((*resourcePass).finalize),
		Release: func(ctx context.Context, _ *lifecycle.Pass, resource *v1alpha1.NetworkResource) error {
			return o.orphanChild(ctx, resource, names.ResourcePolicy(resource.Name), &v1alpha1.AccessPolicy{})
		},
	}
}

type resourcePass struct {
	*groupResolver
	resource  *v1alpha1.NetworkResource
	resources account.View[account.Resource]
	// own are our resources in NetBird, those in use first.
	own []account.Resource
}

// observe reads the account. Its error is a problem if status names another's resource.
func (r *resourcePass) observe(ctx context.Context) error {
	resolver, err := r.newGroupResolver(ctx)
	if err != nil {
		return err
	}
	r.groupResolver = resolver
	if r.resources, err = r.netbird.Resources(ctx); err != nil {
		return err
	}
	var foreign account.Resource
	r.own, foreign = resourcesOf(r.resources, r.owner, r.resource.Status)
	if foreign.ID != "" {
		return ownedByAnother("resource", foreign.ID, foreign.Marker.Owner)
	}
	return nil
}

func resourcesOf(view account.View[account.Resource], owner account.Owner, status v1alpha1.NetworkResourceStatus) (own []account.Resource, foreign account.Resource) {
	return ownedRows(view, owner, append([]string{status.ResourceID}, status.ResourceIDs...), func(resource account.Resource) account.Marker { return resource.Marker })
}

func (r *resourcePass) reconcile(ctx context.Context) error {
	found, refusal := r.resolveTarget(ctx, r.resource)
	if err := r.observe(ctx); err != nil || (refusal != nil && !isProblem(refusal)) {
		return errors.Join(refusal, err, r.applyAccessUnseen(ctx, found))
	}
	if left, err := r.leaveWithRouter(ctx, r.resource); left || err != nil {
		_, accessErr := r.applyAccess(ctx, found.service, nil)
		return errors.Join(err, accessErr)
	}
	groups, unresolved, err := r.resolveAll(ctx, r.resource.Spec.Groups, asMember)
	if err != nil {
		return err
	}
	if refusal != nil {
		if err := r.withdrawOrLeave(ctx, found, refusal, groups); err != nil {
			return errors.Join(refusal, err)
		}
		_, accessErr := r.applyAccess(ctx, found.service, nil)
		return errors.Join(refusal, accessErr)
	}

	// When both change, neither may the new access reach the old address, nor the old access the new one.
	settled, accessErr := r.applyAccess(ctx, found.service, func() error {
		if !r.retargets(found) {
			return nil
		}
		return r.withdraw(ctx, groups)
	})
	switch {
	case settled || !r.retargets(found):
		return errors.Join(r.publish(ctx, found, groups), unresolved, accessErr)
	case hasReason(accessErr, v1alpha1.ReasonWaitingForChild), hasReason(accessErr, v1alpha1.ReasonDeleting):
		return accessErr
	default:
		return errors.Join(accessErr, r.withdraw(ctx, groups))
	}
}

// applyAccessUnseen keeps the child while NetBird cannot be read, unless the addresses are about to change too.
func (r *resourcePass) applyAccessUnseen(ctx context.Context, found target) error {
	if !sameSet(r.resource.Status.Addresses, found.texts()) {
		return nil
	}
	_, err := r.applyAccess(ctx, found.service, nil)
	return err
}

// retargets says whether publishing would enable an existing resource or change its address.
func (r *resourcePass) retargets(found target) bool {
	return slices.ContainsFunc(r.own, func(own account.Resource) bool {
		return !own.Enabled || !slices.ContainsFunc(found.addresses, func(routed address.Address) bool { return routed.Stored() == own.Address })
	})
}

// publish writes the resources and their records. A name is in a marker before its record is made,
// and until its record is deleted, so that a crash never leaves a record that nobody knows.
func (r *resourcePass) publish(ctx context.Context, found target, groups []string) error {
	wantedNames, nameProblems, err := r.wantedNames(ctx, found)
	if err != nil {
		return err
	}
	wanted := recordSetsFor(wantedNames, found.addresses)
	unlock, err := r.nameLocks.lock(wanted)
	if err != nil {
		return err
	}
	defer unlock()
	keeper, err := r.heldRecords(ctx, len(wanted) > 0)
	if err != nil {
		return err
	}
	defer r.reportRecords(keeper, wanted)
	claimed, conflicts, err := r.claimNames(ctx, keeper, wanted)
	if err != nil {
		return err
	}

	// A record that cannot be deleted must not keep an old address routed.
	pruneErr := keeper.prune(account.Revoking(ctx), claimed)
	saved, clash, err := r.saveResources(ctx, found, groups, func(part string, existing account.Resource) []string {
		if pruneErr != nil && recordTypeOf(part) == recordTypeOf(existing.Marker.Part) {
			return sorted(append(claimsOf(part, claimed), existing.Marker.DNSNames...))
		}
		return claimsOf(part, claimed)
	})
	if err == nil {
		r.reportResources(found, saved, groups)
		err = errors.Join(keeper.write(ctx, claimed, keeper.save), r.reportReach(ctx, found, saved))
	}
	return errors.Join(clash, nameProblems, conflicts, pruneErr, err)
}

// saveResources writes one resource for each address. A clash is a name that an existing resource could not be given.
func (r *resourcePass) saveResources(ctx context.Context, found target, groups []string, claims func(part string, existing account.Resource) []string) (saved []account.Resource, clash, err error) {
	parts := partsOf(found.addresses)
	saved, leftover := pairUp(parts, r.own, func(own account.Resource) string { return own.Marker.Part }, func(string) string { return "" })
	if err := r.deleteResources(ctx, leftover); err != nil {
		return nil, nil, err
	}
	// Updates go first, since one may free the name that a create needs.
	for _, creating := range []bool{false, true} {
		for i, part := range parts {
			if (saved[i].ID == "") != creating {
				continue
			}
			settings := netbird.ResourceSettings{
				Name:        r.displayName(part, parts),
				Description: account.Marker{Owner: r.owner, Part: part, DNSNames: claims(part, saved[i])}.String(),
				Address:     found.addresses[i].Stored(),
				Enabled:     true,
				Groups:      groups,
			}
			if taken := r.checkNameFree(settings.Name, saved[i].ID); taken != nil && creating {
				return nil, nil, taken
			} else if taken != nil {
				clash, settings.Name = taken, saved[i].Name
			}
			if saved[i], err = r.saveResource(ctx, saved[i], found.network.ID, settings); err != nil {
				return nil, clash, err
			}
		}
	}
	return saved, clash, nil
}

// displayName gives the plain name to one part, whatever the order of the Service's families.
func (r *resourcePass) displayName(part string, parts []string) string {
	name := cmp.Or(r.resource.Spec.Name, r.ClusterName+"/"+r.resource.Namespace+"/"+r.resource.Name)
	if part == slices.Min(parts) {
		return name
	}
	return name + " (" + part + ")"
}

func (r *resourcePass) checkNameFree(name, ownID string) error {
	for _, other := range r.resources.Find(account.Named(name)) {
		if other.ID == ownID {
			continue
		}
		whose := "someone else's"
		if !other.Marker.IsZero() {
			whose = "that of " + other.Marker.Owner.String()
		}
		return lifecycle.Stalled(v1alpha1.ReasonNameConflict,
			"NetBird already has a resource named %q (%s), which is %s. Names are unique in the account: set another spec.name, or remove that resource", name, other.ID, whose)
	}
	return nil
}

// saveResource writes a resource if it differs. An empty networkID leaves it in the network that it is in.
func (r *resourcePass) saveResource(ctx context.Context, existing account.Resource, networkID string, settings netbird.ResourceSettings) (account.Resource, error) {
	if existing.ID == "" {
		return r.netbird.SaveResource(ctx, networkID, "", settings)
	}
	holder, err := r.networkHolding(ctx, account.Resources, existing.ID)
	if err != nil {
		return existing, err
	}
	networkID = cmp.Or(networkID, holder)
	if existing.Enabled && (!settings.Enabled || !isSubset(existing.Groups, settings.Groups) || existing.Address != settings.Address) {
		ctx = account.Revoking(ctx)
	} else if networkID == holder && sameResource(existing.ResourceSettings, settings) {
		return existing, nil
	}
	return r.netbird.SaveResource(ctx, networkID, existing.ID, settings)
}

func sameResource(a, b netbird.ResourceSettings) bool {
	return a.Name == b.Name && a.Description == b.Description && a.Address == b.Address && a.Enabled == b.Enabled && sameSet(a.Groups, b.Groups)
}
