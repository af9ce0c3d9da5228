package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func (g *groupPass) finalize(ctx context.Context) error {
	rivals, err := g.groupsClaiming(ctx, g.group.Spec.Name)
	if err != nil {
		return err
	}
	remote, holding, err := g.locate(ctx, rivals)
	if isProblem(err) || (err == nil && holding == v1alpha1.Borrowed) {
		return nil
	}
	if err != nil {
		return err
	}
	g.record(remote, holding)
	if kept, err := g.isKeptByRouter(ctx); kept || err != nil {
		return err
	}
	if err := g.awaitHeirs(ctx, remote, rivals); err != nil {
		return err
	}
	return g.deleteGroup(ctx, remote)
}

// groupsClaiming returns the other Group objects that want the name.
func (p *pass) groupsClaiming(ctx context.Context, name string) ([]v1alpha1.Group, error) {
	var list v1alpha1.GroupList
	if err := groupsByName.list(ctx, p, name, &list); err != nil {
		return nil, err
	}
	slices.SortFunc(list.Items, func(a, b v1alpha1.Group) int { return compareKeys(&a, &b) })
	return slices.DeleteFunc(list.Items, func(other v1alpha1.Group) bool { return other.UID == p.object.GetUID() }), nil
}

// isKeptByRouter says that the Group is a live router's child, which the router will put back.
func (g *groupPass) isKeptByRouter(ctx context.Context) (bool, error) {
	owner := metav1.GetControllerOfNoCopy(g.group)
	if owner == nil || owner.Kind != v1alpha1.NetworkRouterKind {
		return false, nil
	}
	router := &v1alpha1.NetworkRouter{}
	found, err := read(ctx, g.live, client.ObjectKey{Namespace: g.group.Namespace, Name: owner.Name}, router)
	return found && !isDeleting(router), err
}

// awaitHeirs keeps this object until those that will inherit the group have seen that it was owned.
func (g *groupPass) awaitHeirs(ctx context.Context, remote account.Group, rivals []v1alpha1.Group) error {
	if slices.ContainsFunc(rivals, func(rival v1alpha1.Group) bool { return !isDeleting(&rival) && ownsGroup(&rival, remote.ID) }) {
		return nil
	}
	for i := range rivals {
		heir := &rivals[i]
		if isDeleting(heir) || heir.Spec.Ownership != v1alpha1.OwnershipAuto || remote.Name != heir.Spec.Name ||
			conditions.IsStalled(heir) || conditions.GetReason(heir, v1alpha1.SyncedCondition) == v1alpha1.ReasonSuspended {
			continue
		}
		permissions, err := g.permissionsOf(ctx, heir.Namespace)
		if err != nil {
			return err
		}
		if permissions.checkMember(ctx, remote) == nil {
			return lifecycle.Progressing(v1alpha1.ReasonDeleting, "handing group %q over to %s", remote.Name, describe(heir))
		}
	}
	return nil
}

// deleteGroup deletes a group, unless another live Group claims it.
func (p *pass) deleteGroup(ctx context.Context, remote account.Group) error {
	claimants, err := p.groupsClaiming(ctx, remote.Name)
	if err != nil {
		return err
	}
	for i := range claimants {
		if claimant := &claimants[i]; !isDeleting(claimant) {
			p.Recorder.Eventf(p.object, corev1.EventTypeNormal, "Kept", "Group %q stays in NetBird, because %s claims it", remote.Name, describe(claimant))
			return nil
		}
	}
	users, err := p.usersOfGroup(ctx, remote.ID)
	if err != nil {
		return err
	}
	if len(users) > 0 {
		return blockedBy(fmt.Sprintf("group %q", remote.Name), users)
	}
	refusal := p.netbird.DeleteGroup(ctx, remote)
	if id, named := netbird.BlockingResource(refusal); named {
		return errors.Join(refusal, p.dropIfDead(ctx, remote, id))
	}
	return refusal
}

// dropIfDead frees a group of a resource that no longer exists, which would block its deletion for
// ever. Any write of a group that overlaps a resource's deletion, ours or the dashboard's, puts one there.
func (p *pass) dropIfDead(ctx context.Context, group account.Group, resourceID string) error {
	if err := p.netbird.Refresh(ctx, account.Resources, time.Now()); err != nil {
		return err
	}
	resources, err := p.netbird.Resources(ctx)
	if err != nil {
		return err
	}
	if _, alive := resources.Get(resourceID); !alive {
		_, err = p.netbird.DropGroupResource(ctx, group, resourceID)
	}
	return err
}

// usersOfGroup names what uses a group. Asking the view saves a refused request on every retry, and
// covers zones, which NetBird would leave with a dead id.
func (p *pass) usersOfGroup(ctx context.Context, id string) (users []string, err error) {
	using := account.UsingGroup(id)
	note := func(noun, name string) {
		name, _ = account.SplitMarker(name)
		users = append(users, fmt.Sprintf("%s %q", noun, name))
	}
	policies, err := p.netbird.Policies(ctx)
	if err != nil {
		return nil, err
	}
	for _, policy := range policies.Find(using) {
		note("policy", policy.Name)
	}
	resources, err := p.netbird.Resources(ctx)
	if err != nil {
		return nil, err
	}
	for _, resource := range resources.Find(using) {
		note("resource", resource.Name)
	}
	entries, err := p.netbird.Routers(ctx)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries.Find(using) {
		note("router entry", entry.ID)
	}
	keys, err := p.netbird.SetupKeys(ctx)
	if err != nil {
		return nil, err
	}
	for _, key := range keys.Find(using) {
		note("setup key", key.Name)
	}
	zones, err := p.netbird.Zones(ctx)
	if err != nil {
		return nil, err
	}
	for _, zone := range zones.Find(using) {
		// A zone cannot give up its last group, so ours are disabled instead.
		if zone.Enabled || !p.account.IsOurs(zone.Marker) {
			note("zone", zone.Domain)
		}
	}
	return users, nil
}
