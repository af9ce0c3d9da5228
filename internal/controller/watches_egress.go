package controller

import (
	"context"
	"errors"
	"reflect"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// connectEgressWatches adds the indexes by which routers and their egresses hear of each other.
func connectEgressWatches(ctx context.Context, c cache.Cache, hub *wake.Hub) error {
	return errors.Join(
		connectKind(ctx, c, hub, &networkingv1.NetworkPolicy{}),
		connectIndex(ctx, c, hub, plan.EgressesByRouter, func(before, after *v1alpha1.NetworkEgress) bool {
			return specChanged(before, after) || !slices.Equal(before.Status.Ports, after.Status.Ports)
		}),
		connectIndex(ctx, c, hub, plan.RoutersWithEgress, func(before, after *v1alpha1.NetworkRouter) bool {
			return !reflect.DeepEqual(before.Status.Egress, after.Status.Egress) || before.Status.GroupID != after.Status.GroupID
		}),
	)
}
