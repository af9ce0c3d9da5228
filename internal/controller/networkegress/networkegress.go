// Package networkegress reconciles NetworkEgresses. Their pods are the router's business.
package networkegress

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Register adds the controller and its cache of EndpointSlices to the manager.
func Register(ctx context.Context, loops lifecycle.Runtime, o *scope.Operator) error {
	own, err := newSliceCache(ctx, loops, o.Settings.WatchNamespaces)
	if err != nil {
		return fmt.Errorf("watching the EndpointSlices of egresses: %w", err)
	}
	return lifecycle.Register(loops, lifecycle.Kind[*v1alpha1.NetworkEgress]{
		Workers: 2,
		Reconcile: scope.Step(o, func(ctx context.Context, s *scope.Scope, egress *v1alpha1.NetworkEgress) error {
			observed, err := own.of(ctx, s, egress)
			if err != nil {
				return err
			}
			return scope.Converge(ctx, s, &egress.Status, func(in plan.Input) (plan.Result, v1alpha1.NetworkEgressStatus, error) {
				result, status := plan.NetworkEgress(in, *egress, observed)
				return result, status, nil
			}, nil)
		}),
	})
}

// sliceCache is apart from the manager's, which has the slices of headless Services: one selector cannot give both.
type sliceCache struct{ cache.Cache }

const byService = "service"

// Start keeps quiet, since the manager's cache logs the state of the same namespaces.
func (c sliceCache) Start(ctx context.Context) error {
	return c.Cache.Start(log.IntoContext(ctx, log.FromContext(ctx).V(1)))
}

// GetCache has the manager start it with its other caches, before any controller.
func (c sliceCache) GetCache() cache.Cache { return c.Cache }

func newSliceCache(ctx context.Context, loops lifecycle.Runtime, watched []string) (sliceCache, error) {
	mgr := loops.Manager
	options := cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), DefaultTransform: cache.TransformStripManagedFields(),
		DefaultLabelSelector: labels.SelectorFromSet(labels.Set{discoveryv1.LabelManagedBy: plan.EgressSliceManager}),
	}
	c, err := namespaces.NewCache(watched, func(string, namespaces.State) {})(mgr.GetConfig(), options)
	if err != nil {
		return sliceCache{}, err
	}
	feed := lifecycle.Feed[*discoveryv1.EndpointSlice]{Object: &discoveryv1.EndpointSlice{}, Topics: func(slice *discoveryv1.EndpointSlice) []wake.Topic {
		return []wake.Topic{slicesTopic(slice.Namespace, serviceOf(slice))}
	}}
	return sliceCache{c}, errors.Join(
		c.IndexField(ctx, feed.Object, byService, func(slice client.Object) []string { return []string{serviceOf(slice)} }),
		feed.Connect(ctx, c, loops.Hub),
		mgr.Add(sliceCache{c}),
	)
}

func serviceOf(slice client.Object) string { return slice.GetLabels()[discoveryv1.LabelServiceName] }

func slicesTopic(namespace, service string) wake.Topic {
	return lifecycle.ObjectTopic("EgressSlices", client.ObjectKey{Namespace: namespace, Name: service})
}

// of returns an egress's slices, by name.
func (c sliceCache) of(ctx context.Context, s *scope.Scope, egress *v1alpha1.NetworkEgress) ([]discoveryv1.EndpointSlice, error) {
	s.Watch(slicesTopic(egress.Namespace, egress.Name))
	var list discoveryv1.EndpointSliceList
	if err := c.List(ctx, &list, client.InNamespace(egress.Namespace), client.MatchingFields{byService: egress.Name}); err != nil {
		return nil, fmt.Errorf("listing the cached EndpointSlices: %w", err)
	}
	slices.SortFunc(list.Items, func(a, b discoveryv1.EndpointSlice) int { return strings.Compare(a.Name, b.Name) })
	return list.Items, nil
}
