package controller

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func (k *keyPass) resolveGroups(ctx context.Context) (ids []string, unresolved, err error) {
	// Every peer joins All, and NetBird refuses a key that says so.
	refs := slices.DeleteFunc(slices.Clone(k.key.Spec.AutoGroups), func(ref v1alpha1.GroupReference) bool {
		group, err := k.find(ctx, ref)
		return err == nil && group.Name == netbird.AllGroup
	})
	if ids, unresolved, err = k.resolveAll(ctx, refs, asMember); unresolved == nil {
		return ids, nil, err
	}
	kept, err := k.ownRoutersGroups(ctx)
	return sorted(append(ids, kept...)), unresolved, err
}

// ownRoutersGroups returns the peer group that a router's key has. It keeps that while the router's
// Group is missing, as in a restore: a pod that enrolled without it would never route.
func (k *keyPass) ownRoutersGroups(ctx context.Context) (ids []string, err error) {
	for _, key := range k.ownKeys() {
		for _, id := range key.AutoGroups {
			group, _ := k.groups.Get(id)
			router, err := k.routerBehind(ctx, group)
			if err != nil {
				return nil, err
			}
			if k.account.Owner(v1alpha1.SetupKeyKind, router.Namespace, names.RouterChild(router.Name)) == k.owner && router.Cluster == k.owner.Cluster {
				ids = append(ids, id)
			}
		}
	}
	return ids, nil
}

func (k *keyPass) setGroups(ctx context.Context, groups []string) error {
	for _, key := range k.ownKeys() {
		if !sameSet(key.AutoGroups, groups) {
			// Before the write, whose reply may be lost.
			k.key.Status.GroupsChangedAt = new(metav1.Now())
			if _, err := k.netbird.SetSetupKeyGroups(account.Revoking(ctx), key, groups); err != nil {
				return err
			}
		}
		if key.ID == k.key.Status.SetupKeyID {
			k.key.Status.GroupIDs = groups
		}
	}
	return nil
}

// enforce takes from a suspended object's keys the groups that its namespace may no longer join.
func (k *keyPass) enforce(ctx context.Context) error {
	var problems error
	for _, key := range k.ownKeys() {
		kept, refusals, err := k.keepPermitted(ctx, key.AutoGroups, asMember)
		if err == nil && refusals != nil {
			_, err = k.netbird.SetSetupKeyGroups(account.Revoking(ctx), key, kept)
		}
		if err == nil && refusals != nil && key.ID == k.key.Status.SetupKeyID {
			k.key.Status.GroupIDs = sorted(kept)
		}
		problems = errors.Join(problems, refusals, err)
	}
	return problems
}
