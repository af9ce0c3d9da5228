package controller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

func objectTopics[T client.Object](object T) []wake.Topic {
	return []wake.Topic{lifecycle.ObjectTopic(plan.KindOf(object), plan.KeyOf(object))}
}

// connectIndex adds an index to the cache, and publishes the updates that matter to those who look things up in it.
func connectIndex[T client.Object](ctx context.Context, c cache.Cache, hub *wake.Hub, index *plan.Index, matters func(before, after T) bool) error {
	topics := func(object T) (topics []wake.Topic) {
		for _, value := range index.Values(object) {
			topics = append(topics, scope.IndexTopic(index, value))
		}
		return topics
	}
	return errors.Join(
		addIndex(ctx, c, index),
		lifecycle.Feed[T]{Object: index.Blank.(T), Topics: topics, Matters: matters}.Connect(ctx, c, hub),
	)
}

func addIndex(ctx context.Context, c cache.Cache, index *plan.Index) error {
	return c.IndexField(ctx, index.Blank, index.Name, func(object client.Object) []string { return index.Values(object) })
}

// specChanged includes the start of a deletion, which raises the generation.
func specChanged[T client.Object](before, after T) bool {
	return before.GetGeneration() != after.GetGeneration()
}

// routerMatters keeps a router's counts and conditions from waking its resources.
func routerMatters(before, after *v1alpha1.NetworkRouter) bool {
	return specChanged(before, after) || before.Status.NetworkID != after.Status.NetworkID
}

// resourceMatters includes its having acted on an edit, from when its child follows that even if it could not be updated.
func resourceMatters(before, after *v1alpha1.NetworkResource) bool {
	return specChanged(before, after) || !slices.Equal(before.Status.PermittedAddresses, after.Status.PermittedAddresses) ||
		after.Generation > 1 && before.Status.ObservedGeneration != after.Status.ObservedGeneration
}

func connectWatches(ctx context.Context, c cache.Cache, hub *wake.Hub) error {
	// The controllers start later, and only with the leader. By then the cache takes no further kind.
	for _, blank := range ownKinds() {
		if _, err := c.GetInformer(ctx, blank); err != nil {
			return fmt.Errorf("watching each %s: %w", plan.KindOf(blank), err)
		}
	}
	return errors.Join(
		connectKind(ctx, c, hub, &v1alpha1.Group{}),
		connectKind(ctx, c, hub, &v1alpha1.SetupKey{}),
		connectKind(ctx, c, hub, &v1alpha1.AccessPolicy{}),
		connectKind(ctx, c, hub, &v1alpha1.SidecarProfile{}),
		connectKind(ctx, c, hub, &appsv1.Deployment{}),
		connectKind(ctx, c, hub, &corev1.Secret{}),
		connectKind(ctx, c, hub, &rbacv1.Role{}),
		connectKind(ctx, c, hub, &rbacv1.RoleBinding{}),
		connectKind(ctx, c, hub, &v1alpha1.ClusterProxy{}),
		lifecycle.Feed[*policyv1.PodDisruptionBudget]{
			Object: &policyv1.PodDisruptionBudget{}, Topics: objectTopics[*policyv1.PodDisruptionBudget],
			Matters: func(before, after *policyv1.PodDisruptionBudget) bool {
				return reflect.DeepEqual(before.Status, after.Status)
			},
		}.Connect(ctx, c, hub),
		lifecycle.Feed[*corev1.Service]{Object: &corev1.Service{}, Topics: objectTopics[*corev1.Service], Revokes: true}.Connect(ctx, c, hub),
		lifecycle.Feed[*corev1.Namespace]{
			Object: &corev1.Namespace{}, Topics: objectTopics[*corev1.Namespace], Revokes: true,
			Matters: func(before, after *corev1.Namespace) bool {
				return !maps.Equal(before.Labels, after.Labels) || !maps.Equal(before.Annotations, after.Annotations) ||
					plan.IsDeleting(before) != plan.IsDeleting(after)
			},
		}.Connect(ctx, c, hub),
		lifecycle.Feed[*v1alpha1.NetworkRouter]{
			Object: &v1alpha1.NetworkRouter{}, Topics: objectTopics[*v1alpha1.NetworkRouter], Matters: routerMatters, Revokes: true,
		}.Connect(ctx, c, hub),
		lifecycle.Feed[*v1alpha1.NetworkResource]{
			Object: &v1alpha1.NetworkResource{}, Topics: objectTopics[*v1alpha1.NetworkResource], Matters: resourceMatters,
		}.Connect(ctx, c, hub),
		connectResourceWatches(ctx, c, hub),
		connectEgressWatches(ctx, c, hub),

		connectIndex[*corev1.Pod](ctx, c, hub, plan.PodsBySet, nil),
		connectIndex[*v1alpha1.Group](ctx, c, hub, plan.GroupsByName, nil),
		connectPermissionWatches(ctx, c, hub),
		connectIndex[*v1alpha1.Group](ctx, c, hub, plan.GroupsByService, nil),
		connectIndex(ctx, c, hub, plan.RoutersByNamespace, routerMatters),
		connectIndex(ctx, c, hub, plan.RoutersByNetwork, routerMatters),
		connectIndex(ctx, c, hub, plan.ResourcesByServiceName, func(before, after *v1alpha1.NetworkResource) bool {
			return before.Status.ServiceDNSName != after.Status.ServiceDNSName
		}),
		connectIndex(ctx, c, hub, plan.ZonesByDomain, specChanged[*v1alpha1.DNSZone]),
	)
}

// connectKind publishes every change to each object of a kind.
func connectKind[T client.Object](ctx context.Context, c cache.Cache, hub *wake.Hub, blank T) error {
	return lifecycle.Feed[T]{Object: blank, Topics: objectTopics[T]}.Connect(ctx, c, hub)
}

// connectPermissionWatches adds the indexes that say whether a namespace is trusted, which groups it created, and what it uses.
func connectPermissionWatches(ctx context.Context, c cache.Cache, hub *wake.Hub) error {
	err := errors.Join(
		connectIndex[*v1alpha1.Group](ctx, c, hub, plan.GroupsByID, nil),
		connectIndex(ctx, c, hub, plan.ProxiesByNamespace, specChanged[client.Object]),
	)
	for _, index := range plan.UsersByNamespace {
		err = errors.Join(err, connectIndex(ctx, c, hub, index, specChanged[client.Object]))
	}
	return err
}
