package controller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// kindOf goes by the Go type, because typed objects from the cache have no kind set.
func kindOf(object client.Object) string { return reflect.TypeOf(object).Elem().Name() }

func objectTopics[T client.Object](object T) []wake.Topic {
	return []wake.Topic{lifecycle.ObjectTopic(kindOf(object), client.ObjectKeyFromObject(object))}
}

// kindTopic is every object of a kind.
func kindTopic(kind string) wake.Topic { return wake.Topic{Source: kind} }

// index finds cached objects by a value, without a scan.
type index[T client.Object] struct {
	name   string
	values func(T) []string
}

var (
	// podsByRouter finds one router's pods by <namespace>/<instance>, and all routers' by <namespace>.
	podsByRouter = index[*corev1.Pod]{"router", func(pod *corev1.Pod) []string {
		return []string{pod.Namespace, pod.Namespace + "/" + pod.Labels[names.InstanceLabel]}
	}}
	groupsByName = index[*v1alpha1.Group]{"groupName", func(group *v1alpha1.Group) []string {
		return []string{group.Spec.Name}
	}}
	routersByNetwork = index[*v1alpha1.NetworkRouter]{"networkID", func(router *v1alpha1.NetworkRouter) []string {
		return nonEmpty(router.Status.NetworkID)
	}}
	resourcesByServiceName = index[*v1alpha1.NetworkResource]{"serviceDNSName", func(resource *v1alpha1.NetworkResource) []string {
		return nonEmpty(strings.ToLower(resource.Status.ServiceDNSName))
	}}
	zonesByDomain = index[*v1alpha1.DNSZone]{"domain", func(zone *v1alpha1.DNSZone) []string {
		return nonEmpty(domainOf(zone))
	}}
)

func nonEmpty(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func (i index[T]) topic(value string) wake.Topic {
	return wake.Topic{Source: "index", Field: i.name, Key: value}
}

func (i index[T]) list(ctx context.Context, p *pass, value string, into client.ObjectList) error {
	p.Watcher.Watch(i.topic(value))
	if err := p.client.List(ctx, into, client.MatchingFields{i.name: value}); err != nil {
		return fmt.Errorf("looking up %s %q: %w", i.name, value, err)
	}
	return nil
}

// connect adds the index to the cache, and publishes the updates that matter to those who look things up in it.
func (i index[T]) connect(ctx context.Context, c cache.Cache, hub *wake.Hub, blank T, matters func(before, after T) bool) error {
	topics := func(object T) (topics []wake.Topic) {
		for _, value := range i.values(object) {
			topics = append(topics, i.topic(value))
		}
		return topics
	}
	return errors.Join(
		c.IndexField(ctx, blank, i.name, func(object client.Object) []string { return i.values(object.(T)) }),
		lifecycle.Feed[T]{Object: blank, Topics: topics, Matters: matters}.Connect(ctx, c, hub),
	)
}

// specChanged includes the start of a deletion, which raises the generation.
func specChanged[T client.Object](before, after T) bool {
	return before.GetGeneration() != after.GetGeneration()
}

// routerMatters keeps a router's counts and conditions from waking its resources.
func routerMatters(before, after *v1alpha1.NetworkRouter) bool {
	return specChanged(before, after) || before.Status.NetworkID != after.Status.NetworkID
}

func connectWatches(ctx context.Context, c cache.Cache, hub *wake.Hub) error {
	return errors.Join(
		connectKind(ctx, c, hub, &v1alpha1.Group{}),
		connectKind(ctx, c, hub, &v1alpha1.SetupKey{}),
		connectKind(ctx, c, hub, &v1alpha1.AccessPolicy{}),
		connectKind(ctx, c, hub, &appsv1.Deployment{}),
		connectKind(ctx, c, hub, &corev1.Secret{}),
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
				return !maps.Equal(before.Labels, after.Labels) || !maps.Equal(before.Annotations, after.Annotations)
			},
		}.Connect(ctx, c, hub),
		lifecycle.Feed[*v1alpha1.NetworkRouter]{
			Object: &v1alpha1.NetworkRouter{}, Matters: routerMatters, Revokes: true,
			Topics: func(router *v1alpha1.NetworkRouter) []wake.Topic {
				return append(objectTopics(router), kindTopic(v1alpha1.NetworkRouterKind))
			},
		}.Connect(ctx, c, hub),
		lifecycle.Feed[*v1alpha1.NetworkResource]{
			Object: &v1alpha1.NetworkResource{}, Topics: objectTopics[*v1alpha1.NetworkResource], Matters: specChanged[*v1alpha1.NetworkResource],
		}.Connect(ctx, c, hub),

		podsByRouter.connect(ctx, c, hub, &corev1.Pod{}, nil),
		groupsByName.connect(ctx, c, hub, &v1alpha1.Group{}, nil),
		routersByNetwork.connect(ctx, c, hub, &v1alpha1.NetworkRouter{}, routerMatters),
		resourcesByServiceName.connect(ctx, c, hub, &v1alpha1.NetworkResource{}, func(before, after *v1alpha1.NetworkResource) bool {
			return before.Status.ServiceDNSName != after.Status.ServiceDNSName
		}),
		zonesByDomain.connect(ctx, c, hub, &v1alpha1.DNSZone{}, specChanged),
	)
}

// connectKind publishes every change to each object of a kind.
func connectKind[T client.Object](ctx context.Context, c cache.Cache, hub *wake.Hub, blank T) error {
	return lifecycle.Feed[T]{Object: blank, Topics: objectTopics[T]}.Connect(ctx, c, hub)
}
