// Package group plans a Group.
package group

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// planGroup takes whether the Group is the child of a live router or proxy, which would put it back.
func planGroup(p *plan.Planner, group *v1alpha1.Group, keptByParent bool) {
	// A group grants nothing by itself, so nothing here is done from an old view.
	if p.Input.Suspended || !p.View.IsCurrent(account.Groups) {
		return
	}
	g := groupPlanner{p: p, group: group, namesakes: groupref.Claimants(p, group.Spec.Name)}
	if plan.IsDeleting(group) {
		p.ReportIfViewCurrent(g.finalize(keptByParent))
	} else {
		p.ReportIfViewCurrent(g.reconcile())
	}
}

type groupPlanner struct {
	p     *plan.Planner
	group *v1alpha1.Group
	// namesakes are the other Groups with this name in their spec.
	namesakes []*v1alpha1.Group
}

// heldGroup is a group in NetBird, with what it is to the object.
type heldGroup struct {
	account.Group
	holding v1alpha1.Holding
	origin  v1alpha1.GroupOrigin
}

func (g groupPlanner) reconcile() error {
	remote, err := g.locate()
	if problem.Is(err, v1alpha1.ReasonGroupNotFound) {
		g.record(heldGroup{})
		return g.create()
	}
	if err != nil {
		return err
	}
	g.record(remote)
	if namesakes := g.p.View.Groups().Find(account.Named(remote.Name)); len(namesakes) > 1 {
		groupref.KeepInUse(g.p, "groups", remote.Name, namesakes, remote.ID)
	}
	if remote.holding == v1alpha1.Borrowed {
		return nil
	}
	if err := g.checkOwning(remote); err != nil {
		return err
	}
	return g.rename(remote.Group)
}

func (g groupPlanner) locate() (heldGroup, error) {
	spec, status := g.group.Spec, g.group.Status
	remote, known := g.p.View.Groups().Get(status.GroupID)
	// An id without an ownership is from NetBird's own operator, which created the group.
	owned, origin := known && status.Ownership != v1alpha1.Borrowed, plan.OriginOf(g.group)
	if !owned && status.Creating != "" {
		if created, err := groupref.OnlyNamed(g.p, status.Creating); err == nil {
			remote, owned, origin = created, true, v1alpha1.GroupCreated
		}
	}
	owned = owned && spec.Ownership != v1alpha1.OwnershipBorrow
	if !owned && remote.Name != spec.Name {
		var err error
		if remote, err = groupref.OnlyNamed(g.p, spec.Name); err != nil {
			return heldGroup{}, err
		}
		origin = v1alpha1.GroupFound
	}
	if remote.Name == netbird.AllGroup && (!owned || spec.Name == netbird.AllGroup) {
		return heldGroup{remote, v1alpha1.Borrowed, v1alpha1.GroupFound}, nil
	}
	if owned {
		return heldGroup{remote, v1alpha1.Owned, origin}, nil
	}
	return g.holdFound(heldGroup{remote, v1alpha1.Borrowed, origin})
}

// holdFound decides about a group that this object does not own yet.
func (g groupPlanner) holdFound(borrowed heldGroup) (heldGroup, error) {
	var owner *v1alpha1.Group
	owned := heldGroup{borrowed.Group, v1alpha1.Owned, borrowed.origin}
	if i := slices.IndexFunc(g.namesakes, func(other *v1alpha1.Group) bool { return ownsGroup(other, borrowed.ID) }); i >= 0 {
		if owner = g.namesakes[i]; owner.Namespace == g.group.Namespace {
			owned.origin = plan.OriginOf(owner)
		}
	}
	switch g.group.Spec.Ownership {
	case v1alpha1.OwnershipOwn:
		if owner != nil && !plan.IsDeleting(owner) {
			return heldGroup{}, problem.Stalled(v1alpha1.ReasonOwnedByAnother, "group %q is owned by %s", borrowed.Name, plan.Describe(owner)).
				WithFix("Use ownership Auto or Borrow to share it")
		}
		return owned, g.checkOwning(owned)
	case v1alpha1.OwnershipAuto:
		// An object that is renamed in Git is a new object, which inherits the group from the old one.
		if owner != nil && plan.IsLeaving(owner) && g.checkOwning(owned) == nil {
			return owned, nil
		}
	case v1alpha1.OwnershipBorrow:
	}
	return borrowed, nil
}

// checkOwning checks that the namespace may own the group, and under the spec's name.
func (g groupPlanner) checkOwning(remote heldGroup) error {
	if refusal := g.checkName(remote.Group); refusal != nil || remote.origin == v1alpha1.GroupCreated {
		return refusal
	}
	if exceeded := g.p.Allowed.Limits.CheckOthersGroup(remote.Name); tenancy.IsAbsent(exceeded) {
		return g.p.Allowed.LimitUnlessTrusted(exceeded)
	}
	return nil
}

func ownsGroup(object *v1alpha1.Group, id string) bool {
	return object.Status.GroupID == id && object.Status.Ownership != v1alpha1.Borrowed
}

// checkName checks that the namespace may own the group under the spec's name.
func (g groupPlanner) checkName(remote account.Group) error {
	name := g.group.Spec.Name
	if remote.ID != "" && (name == remote.Name || strings.HasPrefix(name, plan.RouterGroupPrefix) && account.GroupNamed(name).Marker.IsZero()) {
		// A taken-over router's group is known by its id alone.
		return g.p.Allowed.CheckMember(remote.Renamed(name))
	}
	return g.p.Allowed.CheckMember(account.GroupNamed(name))
}

func (g groupPlanner) create() error {
	name := g.group.Spec.Name
	if g.group.Spec.Ownership == v1alpha1.OwnershipBorrow {
		g.p.RereadForMissing(account.Groups)
		return problem.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group named %q, and ownership Borrow never creates one", name)
	}
	if err := plan.CheckNameSize(name); err != nil {
		return err
	}
	for _, other := range g.namesakes {
		if groupref.Exists(g.p, other.Status.GroupID) && !plan.IsDeleting(other) && ownsGroup(other, other.Status.GroupID) {
			return problem.Waiting(v1alpha1.ReasonGroupNotFound, "waiting for %s to give its group the name %q", plan.Describe(other), name)
		}
	}
	if err := cmp.Or(g.checkName(account.Group{}), expose.CheckNotOthersGroupName(g.p.Allowed, name)); err != nil {
		return err
	}
	wanted := account.GroupNamed(name)
	if wanted.Marker.IsZero() {
		// With an old view, a crash after the intent is saved would make someone else's new group ours.
		g.p.View.Require(account.Groups, g.p.Input.ChangedAt)
	}
	g.p.Write(account.Change{After: wanted})
	return nil
}

func (g groupPlanner) rename(remote account.Group) error {
	name := g.group.Spec.Name
	if remote.Name == name {
		return nil
	}
	// Otherwise a new name would win back a group whose permission was withdrawn.
	if err := cmp.Or(plan.CheckNameSize(name), expose.CheckNotOthersGroupName(g.p.Allowed, name), g.p.Allowed.CheckMember(remote.Renamed(cmp.Or(g.group.Status.Name, remote.Name)))); err != nil {
		return err
	}
	// While the cluster is being renamed, a router's group is found under its next name too.
	if taken := slices.DeleteFunc(g.p.View.Groups().Find(account.Named(name)), func(other account.Group) bool { return other.ID == remote.ID }); len(taken) > 0 {
		g.p.RereadForMissing(account.Groups)
		return problem.Stalled(v1alpha1.ReasonNameConflict, "group %q cannot be renamed: another group (%s) is named %q", remote.Name, taken[0].ID, name).
			WithFix("Choose another name, or declare a new Group to use that one")
	}
	for _, other := range groupref.Claimants(g.p, remote.Name) {
		if other.Namespace != g.group.Namespace && !plan.IsDeleting(other) {
			return problem.Stalled(v1alpha1.ReasonNameConflict, "group %q is not renamed while %s claims it under that name", remote.Name, plan.Describe(other))
		}
	}
	// NetBird would allow a second group of that name, after which the name is ambiguous.
	g.p.Write(account.Change{Before: remote, After: remote.Renamed(name), Confirm: account.Groups})
	return nil
}

func (g groupPlanner) record(remote heldGroup) {
	if !g.p.View.IsComplete() {
		return
	}
	status := &g.group.Status
	status.GroupID, status.Ownership, status.Origin, status.Issued = remote.ID, remote.holding, remote.origin, remote.Issued
	if remote.ID == "" || remote.Name == g.group.Spec.Name {
		status.Name = remote.Name
	}
	if remote.ID == "" {
		return
	}
	status.Creating = ""
	message := fmt.Sprintf("%s group, issued by %s", remote.holding, remote.Issued)
	if remote.Issued == "api" && remote.Name != netbird.AllGroup {
		message += ": an identity provider's sync does not fill it"
	}
	g.p.Succeed(v1alpha1.ReasonReconciled, "%s", message)
}
