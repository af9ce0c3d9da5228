package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
)

// finalize finds everything from markers, so it works without status and without the children.
func (r *routerPass) finalize(ctx context.Context) error {
	networks, err := r.networksOf(ctx, r.router)
	if hasReason(err, v1alpha1.ReasonOwnedByAnother) {
		// Every id in status is another's, and the children's are too.
		return nil
	}
	if err != nil {
		return err
	}
	groups, err := r.peerGroups(ctx, networks)
	if err != nil {
		return err
	}
	for _, stage := range []func(context.Context, []account.Network, []account.Group) error{
		r.awaitResources, r.removePodsAndPeers, r.removeEntries, r.removeKey, r.removeGroups,
	} {
		if err := stage(ctx, networks, groups); err != nil {
			return err
		}
	}
	for _, network := range networks {
		if err := r.deleteNetwork(ctx, network); err != nil {
			return err
		}
	}
	r.podChanges.forget(client.ObjectKeyFromObject(r.router))
	return nil
}

func (o *operator) releaseRouter(ctx context.Context, _ *lifecycle.Pass, router *v1alpha1.NetworkRouter) error {
	o.podChanges.forget(client.ObjectKeyFromObject(router))
	name := names.RouterChild(router.Name)
	return errors.Join(o.orphanChild(ctx, router, name, &v1alpha1.SetupKey{}), o.orphanChild(ctx, router, name, &v1alpha1.Group{}))
}

func (r *routerPass) peerGroups(ctx context.Context, networks []account.Network) ([]account.Group, error) {
	groups, err := r.netbird.Groups(ctx)
	if err != nil {
		return nil, err
	}
	ids := []string{r.router.Status.GroupID}
	for _, network := range networks {
		ids = append(ids, network.Marker.GroupID)
	}
	return peerGroupsOf(groups, r.owner, ids...), nil
}

func idsOf[T interface{ Identity() string }](items []T) []string {
	var ids []string
	for _, item := range items {
		ids = append(ids, item.Identity())
	}
	return ids
}

// awaitResources keeps the pods running for as long as the network routes anything.
func (r *routerPass) awaitResources(ctx context.Context, networks []account.Network, groups []account.Group) error {
	for _, network := range networks {
		entries, err := r.ownEntries(ctx, network, idsOf(groups)...)
		if err == nil {
			err = r.checkEmpty(ctx, network, idsOf(entries))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *routerPass) removePodsAndPeers(ctx context.Context, _ []account.Network, groups []account.Group) error {
	gone, err := r.deleteChild(ctx, r.childName, &appsv1.Deployment{})
	if err != nil {
		return err
	}
	pods, err := r.pods(ctx)
	if err != nil {
		return err
	}
	if !gone || len(pods) > 0 {
		return lifecycle.Progressing(v1alpha1.ReasonDeleting, "waiting for Deployment %s and its %d pods to go", r.childName, len(pods))
	}
	if len(groups) == 0 {
		return nil
	}
	// Now that no pod can enrol, a listing shows all the peers that there will be.
	since := r.podChanges.note(client.ObjectKeyFromObject(r.router), nil)
	if err := r.netbird.Refresh(ctx, account.Peers, since); err != nil {
		return err
	}
	peers, err := r.netbird.Peers(ctx)
	for _, group := range groups {
		if err == nil {
			err = r.deletePeers(ctx, callRoll(r.router.Name, nil, peers.Find(account.UsingGroup(group.ID))).podless)
		}
	}
	return err
}

// removeEntries comes after the peers. Under foreground deletion the entry is what keeps the group,
// and only the group tells which peers are ours.
func (r *routerPass) removeEntries(ctx context.Context, networks []account.Network, groups []account.Group) error {
	for _, network := range networks {
		entries, err := r.ownEntries(ctx, network, idsOf(groups)...)
		for _, entry := range entries {
			if err == nil {
				err = r.netbird.DeleteRouter(ctx, network.ID, entry.ID)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *routerPass) removeKey(ctx context.Context, _ []account.Network, _ []account.Group) error {
	if err := r.awaitChildGone(ctx, r.childName, &v1alpha1.SetupKey{}); err != nil {
		return err
	}
	if foreign, err := r.isForeign(ctx, r.childName, &v1alpha1.SetupKey{}); foreign || err != nil {
		return err
	}
	keys, err := r.netbird.SetupKeys(ctx)
	if err != nil {
		return err
	}
	for _, key := range keys.Find(account.OwnedBy(r.account.Owner(v1alpha1.SetupKeyKind, r.router.Namespace, r.childName))) {
		if err := r.netbird.DeleteSetupKey(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

func (r *routerPass) removeGroups(ctx context.Context, networks []account.Network, _ []account.Group) error {
	if err := r.awaitChildGone(ctx, r.childName, &v1alpha1.Group{}); err != nil {
		return err
	}
	left, err := r.peerGroups(ctx, networks)
	for _, group := range left {
		if err == nil {
			err = r.deleteGroup(ctx, group)
		}
	}
	return err
}

// deleteNetwork checks a fresh listing first: NetBird would delete with the network whatever anyone has put in it.
func (r *routerPass) deleteNetwork(ctx context.Context, network account.Network) error {
	if err := r.checkEmpty(ctx, network, nil); err != nil {
		return err
	}
	if err := r.netbird.Refresh(ctx, account.Networks, r.StartedAt); err != nil {
		return err
	}
	if err := r.checkEmpty(ctx, network, nil); err != nil {
		return err
	}
	return r.netbird.DeleteNetwork(ctx, network)
}

// checkEmpty names what a network holds besides the given router entries.
func (r *routerPass) checkEmpty(ctx context.Context, network account.Network, ownEntries []string) error {
	children, err := r.netbird.Children(ctx)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(idsOf(children.Find(account.Inside(network.ID))), func(id string) bool { return slices.Contains(ownEntries, id) })
	if len(others) == 0 {
		return nil
	}
	resources, err := r.netbird.Resources(ctx)
	if err != nil {
		return err
	}
	entries, err := r.netbird.Routers(ctx)
	if err != nil {
		return err
	}
	// A few are enough to name, and watching thousands would wake this router for each.
	const inspected = 50
	var blockers []string
	for _, id := range others[:min(len(others), inspected)] {
		resource, isResource := resources.Get(id)
		_, isEntry := entries.Get(id)
		switch {
		case isEntry:
			blockers = append(blockers, "router entry "+id)
		case !isResource:
			r.netbird.Distrust(account.Networks, account.Routers, account.Resources)
			return lifecycle.Raced("network %q changed while it was being read", network.Name)
		case !r.isDeclared(ctx, resource.Marker):
			blockers = append(blockers, fmt.Sprintf("resource %q", resource.Name))
		}
	}
	if len(blockers) > 0 {
		return blockedBy(fmt.Sprintf("network %q", network.Name), blockers)
	}
	return lifecycle.Progressing(v1alpha1.ReasonDeleting, "waiting for the NetworkResources to leave network %q", network.Name)
}
