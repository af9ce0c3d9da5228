package controller

import (
	"context"
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
)

// groupResolver resolves the group references of one pass, within its namespace's limits.
type groupResolver struct {
	*pass
	groups account.View[account.Group]
}

func (p *pass) newGroupResolver(ctx context.Context) (*groupResolver, error) {
	groups, err := p.netbird.Groups(ctx)
	return &groupResolver{pass: p, groups: groups}, err
}

// resolveAll returns the ids of the groups that exist and may be used, and a problem for each of the others.
// Only err means that the answer is unknown.
func (r *groupResolver) resolveAll(ctx context.Context, refs []v1alpha1.GroupReference, use groupUse) (ids []string, problems, err error) {
	for _, ref := range refs {
		switch group, err := r.resolve(ctx, ref, use); {
		case err == nil:
			ids = append(ids, group.ID)
		case isProblem(err):
			problems = errors.Join(problems, err)
		default:
			return nil, nil, err
		}
	}
	return sorted(ids), problems, nil
}

// resolve checks the permission on the group's name, however it was referred to.
func (r *groupResolver) resolve(ctx context.Context, ref v1alpha1.GroupReference, use groupUse) (account.Group, error) {
	group, err := r.find(ctx, ref)
	if err != nil && ref.Name == "" {
		return account.Group{}, err
	}
	if err != nil {
		group = account.GroupNamed(ref.Name)
	}
	if refusal := r.check(ctx, group, use); refusal != nil {
		return account.Group{}, refusal
	}
	return group, err
}

func (r *groupResolver) find(ctx context.Context, ref v1alpha1.GroupReference) (account.Group, error) {
	switch {
	case ref.LocalRef != nil:
		return r.findLocal(ctx, ref.LocalRef.Name)
	case ref.ID != "":
		if group, found := r.groups.Get(ref.ID); found {
			return group, nil
		}
		r.missed(account.Groups)
		return account.Group{}, lifecycle.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group with id %q", ref.ID)
	default:
		group, err := onlyGroupNamed(r.groups, ref.Name)
		if hasReason(err, v1alpha1.ReasonGroupNotFound) {
			r.missed(account.Groups)
		}
		return group, err
	}
}

func (r *groupResolver) findLocal(ctx context.Context, name string) (account.Group, error) {
	object := &v1alpha1.Group{}
	found, err := r.get(ctx, r.local(name), object)
	switch {
	case err != nil:
		return account.Group{}, err
	case !found:
		return account.Group{}, lifecycle.Waiting(v1alpha1.ReasonGroupNotFound, "Group %s does not exist", r.local(name))
	case isLeaving(object):
		// Letting go is what allows NetBird to delete the group.
		return account.Group{}, leaving{lifecycle.Waiting(v1alpha1.ReasonGroupNotFound, "%s is being deleted", describe(object))}
	}
	if group, found := r.groups.Get(object.Status.GroupID); found {
		return group, nil
	}
	// After a restore the Group has no status yet, and waiting for it would interrupt access.
	group, err := onlyGroupNamed(r.groups, object.Spec.Name)
	if hasReason(err, v1alpha1.ReasonGroupNotFound) {
		err = lifecycle.Progressing(v1alpha1.ReasonGroupNotFound, "%s is not in NetBird yet", describe(object))
	}
	return group, err
}

// leaving is the problem of a localRef whose Group is being deleted, as opposed to not being there yet.
type leaving struct{ *lifecycle.Problem }

func (l leaving) Unwrap() error { return l.Problem }

func onlyGroupNamed(groups account.View[account.Group], name string) (account.Group, error) {
	switch found := groups.Find(account.Named(name)); len(found) {
	case 0:
		return account.Group{}, lifecycle.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group named %q (case matters)", name)
	case 1:
		return found[0], nil
	default:
		ids := make([]string, len(found))
		for i, group := range found {
			ids[i] = group.ID
		}
		return account.Group{}, lifecycle.Stalled(v1alpha1.ReasonAmbiguousName,
			"NetBird has %d groups named %q (%s). Rename all but one, or refer to it by id", len(found), name, lifecycle.Summarize(ids, ", "))
	}
}

// keepPermitted drops the groups that the namespace may no longer use. It is for suspended objects,
// whose specs must not be applied.
func (r *groupResolver) keepPermitted(ctx context.Context, ids []string, use groupUse) (kept []string, refusals, err error) {
	kept = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		group, found := r.groups.Get(id)
		if !found {
			return false
		}
		refusal := r.check(ctx, group, use)
		if refusal != nil && !isProblem(refusal) {
			err = refusal
			return false
		}
		refusals = errors.Join(refusals, refusal)
		return refusal != nil
	})
	return kept, refusals, err
}
