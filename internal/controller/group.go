package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func (o *operator) groupKind() lifecycle.Kind[*v1alpha1.Group] {
	with := func(run func(*groupPass, context.Context) error) lifecycle.Step[*v1alpha1.Group] {
		return step(o, func(ctx context.Context, p *pass, group *v1alpha1.Group) error {
			resolver, err := p.newGroupResolver(ctx)
			if err != nil {
				return err
			}
			return run(&groupPass{groupResolver: resolver, group: group}, ctx)
		})
	}
	return lifecycle.Kind[*v1alpha1.Group]{
		Name: v1alpha1.GroupKind, New: func() *v1alpha1.Group { return &v1alpha1.Group{} },
		// One worker, so that two objects never decide about one name at once.
		Workers:   1,
		Reconcile: with((*groupPass).reconcile),
		Finalize:  with((*groupPass).finalize),
	}
}

type groupPass struct {
	*groupResolver
	group *v1alpha1.Group
}

func (g *groupPass) reconcile(ctx context.Context) error {
	rivals, err := g.groupsClaiming(ctx, g.group.Spec.Name)
	if err != nil {
		return err
	}
	remote, holding, err := g.locate(ctx, rivals)
	if hasReason(err, v1alpha1.ReasonGroupNotFound) {
		g.record(account.Group{}, "")
		remote, holding, err = g.create(ctx, rivals)
	}
	if err != nil {
		return err
	}
	g.record(remote, holding)
	if holding == v1alpha1.Borrowed {
		return nil
	}
	if err := g.checkName(ctx, remote); err != nil {
		return err
	}
	return g.rename(ctx, remote)
}

// locate finds the group by the id in status, and else by name.
func (g *groupPass) locate(ctx context.Context, rivals []v1alpha1.Group) (account.Group, v1alpha1.Holding, error) {
	spec, status := g.group.Spec, g.group.Status
	remote, known := g.groups.Get(status.GroupID)
	// An id without an ownership is from NetBird's own operator, which created the group.
	owned := known && status.Ownership != v1alpha1.Borrowed
	if !owned && status.Creating != "" {
		if created, err := onlyGroupNamed(g.groups, status.Creating); err == nil {
			remote, owned = created, true
		}
	}
	owned = owned && spec.Ownership != v1alpha1.OwnershipBorrow
	if !owned && remote.Name != spec.Name {
		var err error
		if remote, err = onlyGroupNamed(g.groups, spec.Name); err != nil {
			return remote, "", err
		}
	}
	if remote.Name == netbird.AllGroup && (!owned || spec.Name == netbird.AllGroup) {
		return remote, v1alpha1.Borrowed, nil
	}
	if owned {
		return remote, v1alpha1.Owned, nil
	}
	holding, err := g.holdingOfFound(ctx, remote, rivals)
	return remote, holding, err
}

// holdingOfFound decides about a group that this object did not create.
func (g *groupPass) holdingOfFound(ctx context.Context, remote account.Group, rivals []v1alpha1.Group) (v1alpha1.Holding, error) {
	var owner *v1alpha1.Group
	if i := slices.IndexFunc(rivals, func(rival v1alpha1.Group) bool { return ownsGroup(&rival, remote.ID) }); i >= 0 {
		owner = &rivals[i]
	}
	switch g.group.Spec.Ownership {
	case v1alpha1.OwnershipOwn:
		if owner != nil && !isDeleting(owner) {
			return "", lifecycle.Stalled(v1alpha1.ReasonOwnedByAnother,
				"group %q is owned by %s. Use ownership Auto or Borrow to share it", remote.Name, describe(owner))
		}
		return v1alpha1.Owned, g.checkName(ctx, remote)
	case v1alpha1.OwnershipAuto:
		// An object that is renamed in Git is a new object, which inherits the group from the old one.
		if owner != nil && isLeaving(owner) && g.checkName(ctx, remote) == nil {
			return v1alpha1.Owned, nil
		}
	case v1alpha1.OwnershipBorrow:
	}
	return v1alpha1.Borrowed, nil
}

func ownsGroup(object *v1alpha1.Group, id string) bool {
	return object.Status.GroupID == id && object.Status.Ownership != v1alpha1.Borrowed
}

// checkName checks that the namespace may own the group under the spec's name.
func (g *groupPass) checkName(ctx context.Context, remote account.Group) error {
	name := g.group.Spec.Name
	if remote.ID != "" && (name == remote.Name || strings.HasPrefix(name, routerGroupPrefix) && account.GroupNamed(name).Marker.IsZero()) {
		// A taken-over router's group is known by its id alone.
		return g.checkMember(ctx, remote.Renamed(name))
	}
	return g.checkMember(ctx, account.GroupNamed(name))
}

func (g *groupPass) create(ctx context.Context, rivals []v1alpha1.Group) (account.Group, v1alpha1.Holding, error) {
	name := g.group.Spec.Name
	if err := g.mayCreate(ctx, rivals); err != nil {
		return account.Group{}, "", err
	}
	if account.GroupNamed(name).Marker.IsZero() {
		// With an old view, a crash after the intent is saved would make someone else's new group ours.
		if err := g.netbird.Refresh(ctx, account.Groups, g.ChangedAt); err != nil {
			return account.Group{}, "", err
		}
		if len(g.groups.Find(account.Named(name))) > 0 {
			return g.locate(ctx, rivals)
		}
	}

	// A group has no room for a marker, so only this says after a crash that it is ours.
	earlier := g.group.Status.Creating
	g.group.Status.Creating = name
	if err := g.SaveStatus(ctx); err != nil {
		g.group.Status.Creating = earlier
		return account.Group{}, "", err
	}
	remote, err := g.netbird.SaveGroup(ctx, "", name)
	switch netbird.ClassOf(err) {
	case netbird.Unavailable, netbird.Unclassified:
	case netbird.Conflict:
		g.group.Status.Creating = ""
	default:
		g.group.Status.Creating = earlier
	}
	return remote, v1alpha1.Owned, err
}

func (g *groupPass) mayCreate(ctx context.Context, rivals []v1alpha1.Group) error {
	name := g.group.Spec.Name
	if g.group.Spec.Ownership == v1alpha1.OwnershipBorrow {
		g.missed(account.Groups)
		return lifecycle.Waiting(v1alpha1.ReasonGroupNotFound, "NetBird has no group named %q, and ownership Borrow never creates one", name)
	}
	for i := range rivals {
		rival := &rivals[i]
		if _, exists := g.groups.Get(rival.Status.GroupID); exists && !isDeleting(rival) && ownsGroup(rival, rival.Status.GroupID) {
			return lifecycle.Waiting(v1alpha1.ReasonGroupNotFound, "waiting for %s to give its group the name %q", describe(rival), name)
		}
	}
	return g.checkName(ctx, account.Group{})
}

func (g *groupPass) rename(ctx context.Context, remote account.Group) error {
	name := g.group.Spec.Name
	if remote.Name == name {
		return nil
	}
	// Otherwise a new name would win back a group whose permission was withdrawn.
	if err := g.checkMember(ctx, remote.Renamed(cmp.Or(g.group.Status.Name, remote.Name))); err != nil {
		return err
	}
	// NetBird would allow a second group of that name, after which the name is ambiguous.
	if err := g.netbird.Refresh(ctx, account.Groups, g.StartedAt); err != nil {
		return err
	}
	if taken := g.groups.Find(account.Named(name)); len(taken) > 0 && taken[0].ID != remote.ID {
		return lifecycle.Stalled(v1alpha1.ReasonNameConflict,
			"group %q cannot be renamed: another group (%s) is named %q. Choose another name, or declare a new Group to use that one", remote.Name, taken[0].ID, name)
	}
	others, err := g.groupsClaiming(ctx, remote.Name)
	if err != nil {
		return err
	}
	for i := range others {
		if other := &others[i]; other.Namespace != g.group.Namespace && !isDeleting(other) {
			return lifecycle.Stalled(v1alpha1.ReasonNameConflict, "group %q is not renamed while %s claims it under that name", remote.Name, describe(other))
		}
	}
	if remote, err = g.netbird.SaveGroup(ctx, remote.ID, name); err == nil {
		g.record(remote, v1alpha1.Owned)
		// The write may have undone a resource's joining or leaving at that very moment.
		g.netbird.ReadEarly(account.Resources, time.Now())
	}
	return err
}

func (g *groupPass) record(remote account.Group, holding v1alpha1.Holding) {
	status := &g.group.Status
	status.GroupID, status.Ownership, status.Issued = remote.ID, holding, remote.Issued
	if remote.ID == "" || remote.Name == g.group.Spec.Name {
		status.Name = remote.Name
	}
	if remote.ID == "" {
		return
	}
	status.Creating = ""
	message := fmt.Sprintf("%s group, issued by %s", holding, remote.Issued)
	if remote.Issued == "api" && remote.Name != netbird.AllGroup {
		message += ": an identity provider's sync does not fill it"
	}
	g.Succeed(v1alpha1.ReasonReconciled, "%s", message)
}
