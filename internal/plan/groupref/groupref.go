// Package groupref resolves references to NetBird groups, and deletes a group that nothing uses.
package groupref

import (
	"cmp"
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// ResolveAll returns the ids of the groups that exist and may be used, and a problem for each of the others.
func ResolveAll(p *plan.Planner, refs []v1alpha1.GroupReference, use plan.GroupUse) (ids []string, problems error) {
	inUse := InUse(p, refs)
	var named []v1alpha1.NamedGroup
	for _, ref := range refs {
		if group, err := Resolve(p, ref, use, inUse); err == nil {
			ids, named = append(ids, group.ID), append(named, v1alpha1.NamedGroup{ID: group.ID, Name: group.Name})
		} else {
			problems = errors.Join(problems, err)
		}
	}
	if p.Remembered != nil && len(refs)+len(*p.Remembered) > 0 && p.View.IsKnown(account.Groups) {
		*p.Remembered = named
	}
	return plan.Sorted(ids), problems
}

// KeepUnlisted adds to wanted the ids in use that an unresolved reference may stand for, while the
// groups have never been listed. The others are known not to be wanted.
func KeepUnlisted(p *plan.Planner, wanted, inUse []string, unresolved error) []string {
	if unresolved == nil || len(inUse) == 0 || p.View.IsKnown(account.Groups) {
		return wanted
	}
	knowsGroupsInUse := p.View.KnowsGroupsInUse()
	unlisted := slices.DeleteFunc(slices.Clone(inUse), func(id string) bool {
		_, hasName := groupWithID(p, id)
		return hasName && (knowsGroupsInUse || !Exists(p, id))
	})
	return plan.Sorted(append(unlisted, wanted...))
}

// rememberedGroups returns, while the groups have never been listed, those that status has a name for.
func rememberedGroups(p *plan.Planner, matches func(v1alpha1.NamedGroup) bool) (groups []account.Group) {
	if p.Remembered == nil || p.View.IsKnown(account.Groups) {
		return nil
	}
	for _, each := range *p.Remembered {
		if group := account.GroupNamed(each.Name); matches(each) {
			group.ID = each.ID
			groups = append(groups, group)
		}
	}
	return groups
}

func groupWithID(p *plan.Planner, id string) (account.Group, bool) {
	if remembered := rememberedGroups(p, func(each v1alpha1.NamedGroup) bool { return each.ID == id }); len(remembered) > 0 {
		return remembered[0], true
	}
	return p.View.Groups().Get(id)
}

func Exists(p *plan.Planner, id string) bool {
	_, found := p.View.Groups().Get(id)
	return found
}

// Resolve checks the permission on the group's name, however it was referred to.
func Resolve(p *plan.Planner, ref v1alpha1.GroupReference, use plan.GroupUse, inUse IDsInUse) (account.Group, error) {
	group, err := Find(p, ref, inUse)
	if err != nil && ref.Name == "" {
		return account.Group{}, err
	}
	if err != nil {
		group = account.GroupNamed(ref.Name)
	}
	if refusal := p.Allowed.Check(group, use); refusal != nil {
		return account.Group{}, refusal
	}
	return group, err
}

func Find(p *plan.Planner, ref v1alpha1.GroupReference, inUse IDsInUse) (account.Group, error) {
	switch {
	case ref.LocalRef != nil:
		return findLocalGroup(p, ref.LocalRef.Name, inUse)
	case ref.ID != "":
		if group, found := groupWithID(p, ref.ID); found {
			return group, nil
		}
		p.RereadForMissing(account.Groups)
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group with id %q", ref.ID)
	default:
		group, err := groupNamed(p, ref.Name, inUse)
		if problem.Is(err, v1alpha1.ReasonGroupNotFound) {
			p.RereadForMissing(account.Groups)
		}
		return group, err
	}
}

// ErrNoObject is in the problem of a reference to an object that may be still to come, as in a rebuild.
var ErrNoObject = errors.New("does not exist")

// ErrLeaving tells a localRef whose Group is being deleted from one whose Group is not there yet.
var ErrLeaving = errors.New("is being deleted")

func findLocalGroup(p *plan.Planner, name string, inUse IDsInUse) (account.Group, error) {
	object := &v1alpha1.Group{}
	switch found := p.Input.Cluster.Get(p.LocalKey(name), object); {
	case !found:
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "Group %s %w", p.LocalKey(name), ErrNoObject).About("Group " + p.LocalKey(name).String())
	case plan.IsLeaving(object):
		// Letting go is what allows NetBird to delete the group.
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "%s %w", plan.Describe(object), ErrLeaving)
	}
	if group, found := groupWithID(p, object.Status.GroupID); found {
		return group, nil
	}
	// After a restore the Group has no status yet, and waiting for it would interrupt access.
	group, err := groupNamed(p, object.Spec.Name, inUse)
	if problem.Is(err, v1alpha1.ReasonGroupNotFound) {
		err = problem.Progressing(v1alpha1.ReasonGroupNotFound, "%s is not in NetBird yet", plan.Describe(object)).About(plan.Describe(object))
	}
	return group, err
}

// groupNamed returns the only group with the name, or else the one of them that is in use.
func groupNamed(p *plan.Planner, name string, inUse IDsInUse) (account.Group, error) {
	if remembered := rememberedGroups(p, func(each v1alpha1.NamedGroup) bool { return each.Name == name }); len(remembered) > 0 {
		return remembered[0], nil
	}
	if namesakes := p.View.Groups().Find(account.Named(name)); len(namesakes) > 1 {
		if group, found := KeepFirstInUse(p, "groups", name, namesakes, inUse); found {
			return group, nil
		}
	}
	return OnlyNamed(p, name)
}

func OnlyNamed(p *plan.Planner, name string) (account.Group, error) {
	switch found := p.View.Groups().Find(account.Named(name)); len(found) {
	case 0:
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group named %q (case matters)", name).About(name)
	case 1:
		return found[0], nil
	default:
		return account.Group{}, problem.Stalled(v1alpha1.ReasonAmbiguousName,
			"NetBird has %d groups named %q (%s)", len(found), name, problem.Summarize(plan.IDsOf(found), ", ")).WithFix("Rename all but one, or refer to it by id")
	}
}

// KeepPermitted drops the groups that the namespace may no longer use. It is for objects whose specs must not be applied.
func KeepPermitted(p *plan.Planner, ids []string, use plan.GroupUse) (kept []string, refusals error) {
	if len(ids) > 0 && !p.View.KnowsGroupsInUse() && p.Remembered == nil {
		return ids, nil
	}
	kept = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		group, found := groupWithID(p, id)
		if !found {
			return false
		}
		refusal := p.Allowed.Check(group, use)
		refusals = errors.Join(refusals, refusal)
		return refusal != nil
	})
	return kept, refusals
}

// NameOf is for messages, and leaves out a marker.
func NameOf(p *plan.Planner, id string) string {
	group, _ := p.View.Aside().Groups().Get(id)
	for _, remembered := range rememberedGroups(p, func(each v1alpha1.NamedGroup) bool { return each.ID == id }) {
		group = remembered
	}
	name, _ := account.SplitMarker(group.Name)
	return cmp.Or(name, id)
}

// SourcesOf leaves out the people.
func SourcesOf(rule v1alpha1.AccessRule) (refs []v1alpha1.GroupReference) {
	for _, source := range rule.From {
		if source.Person == "" {
			refs = append(refs, source.GroupReference)
		}
	}
	return refs
}
