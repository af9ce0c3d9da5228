package controller

import (
	"context"
	"errors"
	"maps"
	"reflect"

	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// connectGatewayWatches adds the kinds of Gateway API. A change to any of them can unpublish.
func connectGatewayWatches(ctx context.Context, c cache.Cache, hub *wake.Hub) error {
	edited := func(before, after client.Object) bool {
		return specChanged(before, after) || !maps.Equal(before.GetAnnotations(), after.GetAnnotations()) || !maps.Equal(before.GetLabels(), after.GetLabels())
	}
	err := errors.Join(
		connectKind(ctx, c, hub, &v1alpha1.PublishedRoute{}),
		connectIndex(ctx, c, hub, plan.GrantsByNamespace, edited),
		connectIndex(ctx, c, hub, plan.ResourcesByService, func(before, after *v1alpha1.NetworkResource) bool {
			return specChanged(before, after) || !maps.Equal(before.Labels, after.Labels) || !reflect.DeepEqual(before.Status, after.Status)
		}),
	)
	for _, index := range plan.TLSPoliciesByService {
		err = errors.Join(err, connectIndex(ctx, c, hub, index, edited))
	}
	kinds := []client.Object{&gatewayv1.GatewayClass{}, &gatewayv1.Gateway{}}
	for _, index := range plan.RoutesByReference {
		kinds, err = append(kinds, index.Blank), errors.Join(err, connectIndex(ctx, c, hub, index, edited))
	}
	for _, blank := range kinds {
		err = errors.Join(err, lifecycle.Feed[client.Object]{Object: blank, Topics: objectTopics[client.Object], Matters: edited, Revokes: true}.Connect(ctx, c, hub))
	}
	return err
}
