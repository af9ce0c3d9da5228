package controller

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// connectResourceWatches adds the indexes that only NetworkResources look things up in.
func connectResourceWatches(ctx context.Context, c cache.Cache, hub *wake.Hub) error {
	return errors.Join(
		connectIndex(ctx, c, hub, plan.EndpointSlicesByService, func(before, after *discoveryv1.EndpointSlice) bool {
			return !reflect.DeepEqual(before.Ports, after.Ports) || len(before.Endpoints) != len(after.Endpoints) || !maps.Equal(before.Labels, after.Labels)
		}),
		connectIndex(ctx, c, hub, plan.ConnectedRouters, func(before, after *v1alpha1.NetworkRouter) bool {
			return !slices.Equal(plan.ConnectedRouters.Values(before), plan.ConnectedRouters.Values(after))
		}),
		connectIndex(ctx, c, hub, plan.RoutersWithRanges, func(before, after *v1alpha1.NetworkRouter) bool {
			return !reflect.DeepEqual(before.Status.VirtualAddresses, after.Status.VirtualAddresses)
		}),
		connectIndex(ctx, c, hub, plan.ResourcesByLoadBalancer, func(before, after *v1alpha1.NetworkResource) bool {
			return before.Status.LoadBalancerName != after.Status.LoadBalancerName || before.Status.ServiceName != after.Status.ServiceName ||
				!slices.Equal(before.Status.VirtualAddresses, after.Status.VirtualAddresses)
		}),
		connectIndex(ctx, c, hub, plan.ServicesByExternalIP, func(before, after *corev1.Service) bool {
			return !slices.Equal(before.Spec.ExternalIPs, after.Spec.ExternalIPs)
		}),
		addIndex(ctx, c, plan.LoadBalancersByAddress),
		connectIndex(ctx, c, hub, plan.RoutersByDomain, func(before, after *v1alpha1.NetworkRouter) bool {
			return before.Status.DNSDomain != after.Status.DNSDomain
		}),
	)
}

// headlessSlices selects the EndpointSlices of headless Services. No others are needed.
func headlessSlices() labels.Selector {
	// The key is a constant, and valid.
	headless, _ := labels.NewRequirement(corev1.IsHeadlessService, selection.Exists, nil)
	return labels.NewSelector().Add(*headless)
}

// trimEndpointSlice keeps the ports, whose they are, and whether any pod has them.
func trimEndpointSlice(slice *discoveryv1.EndpointSlice) {
	slice.Labels = map[string]string{discoveryv1.LabelServiceName: slice.Labels[discoveryv1.LabelServiceName]}
	slice.Annotations, slice.OwnerReferences = nil, nil
	slice.Endpoints = make([]discoveryv1.Endpoint, min(len(slice.Endpoints), 1))
}
