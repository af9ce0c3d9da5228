// Package publishedroute reconciles PublishedRoutes.
package publishedroute

import (
	"context"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Kind returns what the loop runs. It runs without Gateway API too, to unpublish what is left.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.PublishedRoute] {
	return lifecycle.Kind[*v1alpha1.PublishedRoute]{Workers: 2, Reconcile: scope.Step(o, reconcile)}
}

func reconcile(ctx context.Context, s *scope.Scope, published *v1alpha1.PublishedRoute) error {
	return scope.Converge(ctx, s, &published.Status, func(in plan.Input) (plan.Result, v1alpha1.PublishedRouteStatus, error) {
		result, status := plan.PublishedRoute(in, *published)
		return result, status, nil
	}, nil)
}
