package plan

import (
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// resolveGroups returns the ids of the groups that exist and may be used, and a problem for each of the others.
func (p *planner) resolveGroups(refs []v1alpha1.GroupReference, use groupUse) (ids []string, problems error) {
	inUse := p.groupsInUse(refs)
	var named []v1alpha1.NamedGroup
	for _, ref := range refs {
		if group, err := p.resolveGroup(ref, use, inUse); err == nil {
			ids, named = append(ids, group.ID), append(named, v1alpha1.NamedGroup{ID: group.ID, Name: group.Name})
		} else {
			problems = errors.Join(problems, err)
		}
	}
	if p.remembered != nil && len(refs)+len(*p.remembered) > 0 && p.view.IsKnown(account.Groups) {
		*p.remembered = named
	}
	return sorted(ids), problems
}

// keepUnlisted adds to wanted the ids in use that an unresolved reference may stand for, while the
// groups have never been listed. The others are known not to be wanted.
func (p *planner) keepUnlisted(wanted, inUse []string, unresolved error) []string {
	if unresolved == nil || len(inUse) == 0 || p.view.IsKnown(account.Groups) {
		return wanted
	}
	knowsGroupsInUse := p.view.KnowsGroupsInUse()
	unlisted := slices.DeleteFunc(slices.Clone(inUse), func(id string) bool {
		_, hasName := p.groupWithID(id)
		return hasName && (knowsGroupsInUse || !p.groupExists(id))
	})
	return sorted(append(unlisted, wanted...))
}

// rememberedGroups returns, while the groups have never been listed, those that status has a name for.
func (p *planner) rememberedGroups(matches func(v1alpha1.NamedGroup) bool) (groups []account.Group) {
	if p.remembered == nil || p.view.IsKnown(account.Groups) {
		return nil
	}
	for _, each := range *p.remembered {
		if group := account.GroupNamed(each.Name); matches(each) {
			group.ID = each.ID
			groups = append(groups, group)
		}
	}
	return groups
}

func (p *planner) groupWithID(id string) (account.Group, bool) {
	if remembered := p.rememberedGroups(func(each v1alpha1.NamedGroup) bool { return each.ID == id }); len(remembered) > 0 {
		return remembered[0], true
	}
	return p.view.Groups().Get(id)
}

func (p *planner) groupExists(id string) bool {
	_, found := p.view.Groups().Get(id)
	return found
}

// resolveGroup checks the permission on the group's name, however it was referred to.
func (p *planner) resolveGroup(ref v1alpha1.GroupReference, use groupUse, inUse idsInUse) (account.Group, error) {
	group, err := p.findGroup(ref, inUse)
	if err != nil && ref.Name == "" {
		return account.Group{}, err
	}
	if err != nil {
		group = account.GroupNamed(ref.Name)
	}
	if refusal := p.allowed.check(group, use); refusal != nil {
		return account.Group{}, refusal
	}
	return group, err
}

func (p *planner) findGroup(ref v1alpha1.GroupReference, inUse idsInUse) (account.Group, error) {
	switch {
	case ref.LocalRef != nil:
		return p.findLocalGroup(ref.LocalRef.Name, inUse)
	case ref.ID != "":
		if group, found := p.groupWithID(ref.ID); found {
			return group, nil
		}
		p.rereadForMissing(account.Groups)
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group with id %q", ref.ID)
	default:
		group, err := p.groupNamed(ref.Name, inUse)
		if problem.Is(err, v1alpha1.ReasonGroupNotFound) {
			p.rereadForMissing(account.Groups)
		}
		return group, err
	}
}

// errNoObject is in the problem of a reference to an object that may be still to come, as in a rebuild.
var errNoObject = errors.New("does not exist")

// errGroupLeaving tells a localRef whose Group is being deleted from one whose Group is not there yet.
var errGroupLeaving = errors.New("is being deleted")

func (p *planner) findLocalGroup(name string, inUse idsInUse) (account.Group, error) {
	object := &v1alpha1.Group{}
	switch found := p.in.Cluster.Get(p.local(name), object); {
	case !found:
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "Group %s %w", p.local(name), errNoObject).About("Group " + p.local(name).String())
	case isLeaving(object):
		// Letting go is what allows NetBird to delete the group.
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "%s %w", Describe(object), errGroupLeaving)
	}
	if group, found := p.groupWithID(object.Status.GroupID); found {
		return group, nil
	}
	// After a restore the Group has no status yet, and waiting for it would interrupt access.
	group, err := p.groupNamed(object.Spec.Name, inUse)
	if problem.Is(err, v1alpha1.ReasonGroupNotFound) {
		err = problem.Progressing(v1alpha1.ReasonGroupNotFound, "%s is not in NetBird yet", Describe(object)).About(Describe(object))
	}
	return group, err
}

// groupNamed returns the only group with the name, or else the one of them that is in use.
func (p *planner) groupNamed(name string, inUse idsInUse) (account.Group, error) {
	if remembered := p.rememberedGroups(func(each v1alpha1.NamedGroup) bool { return each.Name == name }); len(remembered) > 0 {
		return remembered[0], nil
	}
	if namesakes := p.view.Groups().Find(account.Named(name)); len(namesakes) > 1 {
		if group, found := keepFirstInUse(p, "groups", name, namesakes, inUse); found {
			return group, nil
		}
	}
	return p.onlyGroupNamed(name)
}

func (p *planner) onlyGroupNamed(name string) (account.Group, error) {
	switch found := p.view.Groups().Find(account.Named(name)); len(found) {
	case 0:
		return account.Group{}, problem.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group named %q (case matters)", name).About(name)
	case 1:
		return found[0], nil
	default:
		return account.Group{}, problem.Stalled(v1alpha1.ReasonAmbiguousName,
			"NetBird has %d groups named %q (%s)", len(found), name, problem.Summarize(idsOf(found), ", ")).WithFix("Rename all but one, or refer to it by id")
	}
}

// keepPermitted drops the groups that the namespace may no longer use. It is for objects whose specs must not be applied.
func (p *planner) keepPermitted(ids []string, use groupUse) (kept []string, refusals error) {
	if len(ids) > 0 && !p.view.KnowsGroupsInUse() && p.remembered == nil {
		return ids, nil
	}
	kept = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		group, found := p.groupWithID(id)
		if !found {
			return false
		}
		refusal := p.allowed.check(group, use)
		refusals = errors.Join(refusals, refusal)
		return refusal != nil
	})
	return kept, refusals
}
