// Package networkegress reconciles NetworkEgresses. Their pods are the router's business.
package networkegress

import (
	"context"
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Kind returns what the loop runs.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.NetworkEgress] {
	return lifecycle.Kind[*v1alpha1.NetworkEgress]{Workers: 2, Reconcile: scope.Step(o, reconcile)}
}

func reconcile(ctx context.Context, s *scope.Scope, egress *v1alpha1.NetworkEgress) error {
	observed, err := s.SlicesOf(ctx, plan.KeyOf(egress))
	if err != nil {
		return err
	}
	observed = slices.DeleteFunc(observed, func(slice discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] != plan.EgressSliceManager
	})
	return scope.Converge(ctx, s, &egress.Status, func(in plan.Input) (plan.Result, v1alpha1.NetworkEgressStatus, error) {
		result, status := plan.NetworkEgress(in, *egress, observed)
		return result, status, nil
	}, nil)
}
