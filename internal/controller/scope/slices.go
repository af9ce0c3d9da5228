package scope

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// sliceCache has the EndpointSlices that Kubernetes does not make from a selector. It is apart from the manager's
// cache, which has those of headless Services: one selector cannot give both.
type sliceCache struct{ cache.Cache }

const byService = "service"

// Start keeps quiet, since the manager's cache logs the state of the same namespaces.
func (c sliceCache) Start(ctx context.Context) error {
	return c.Cache.Start(log.IntoContext(ctx, log.FromContext(ctx).V(1)))
}

// GetCache has the manager start it with its other caches, before any controller.
func (c sliceCache) GetCache() cache.Cache { return c.Cache }

// WatchSlices adds the cache behind SlicesOf to the manager.
func (o *Operator) WatchSlices(ctx context.Context, loops lifecycle.Runtime) error {
	mgr := loops.Manager
	// The key and the value are constants, and valid.
	notFromSelector, _ := labels.NewRequirement(discoveryv1.LabelManagedBy, selection.NotEquals, []string{"endpointslice-controller.k8s.io"})
	options := cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), DefaultTransform: cache.TransformStripManagedFields(),
		DefaultLabelSelector: labels.NewSelector().Add(*notFromSelector),
	}
	c, err := namespaces.NewCache(o.Settings.WatchNamespaces, func(string, namespaces.State) {})(mgr.GetConfig(), options)
	if err != nil {
		return fmt.Errorf("watching EndpointSlices: %w", err)
	}
	o.slices = sliceCache{c}
	feed := lifecycle.Feed[*discoveryv1.EndpointSlice]{Object: &discoveryv1.EndpointSlice{}, Topics: func(slice *discoveryv1.EndpointSlice) []wake.Topic {
		return []wake.Topic{slicesTopic(client.ObjectKey{Namespace: slice.Namespace, Name: serviceOf(slice)})}
	}}
	return errors.Join(
		c.IndexField(ctx, feed.Object, byService, func(slice client.Object) []string { return []string{serviceOf(slice)} }),
		feed.Connect(ctx, c, loops.Hub),
		mgr.Add(o.slices),
	)
}

func serviceOf(slice client.Object) string { return slice.GetLabels()[discoveryv1.LabelServiceName] }

func slicesTopic(service client.ObjectKey) wake.Topic {
	return lifecycle.ObjectTopic("Slices", service)
}

// SlicesOf returns, by name, those of a Service's slices that Kubernetes does not make from a selector.
func (s *Scope) SlicesOf(ctx context.Context, service client.ObjectKey) ([]discoveryv1.EndpointSlice, error) {
	if service.Name == "" {
		return nil, nil
	}
	s.pass.Watcher.Watch(slicesTopic(service))
	var list discoveryv1.EndpointSliceList
	if err := s.operator.slices.List(ctx, &list, client.InNamespace(service.Namespace), client.MatchingFields{byService: service.Name}); err != nil {
		return nil, fmt.Errorf("listing the cached EndpointSlices: %w", err)
	}
	slices.SortFunc(list.Items, func(a, b discoveryv1.EndpointSlice) int { return strings.Compare(a.Name, b.Name) })
	return list.Items, nil
}
