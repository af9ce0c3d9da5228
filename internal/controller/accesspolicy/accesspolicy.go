// Package accesspolicy reconciles AccessPolicies.
package accesspolicy

import (
	"context"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Kind returns what the loop runs.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.AccessPolicy] {
	return lifecycle.Kind[*v1alpha1.AccessPolicy]{Workers: 4, Reconcile: scope.Step(o, reconcile)}
}

func reconcile(ctx context.Context, s *scope.Scope, policy *v1alpha1.AccessPolicy) error {
	return scope.Converge(ctx, s, &policy.Status, func(in plan.Input) (plan.Result, v1alpha1.AccessPolicyStatus, error) {
		result, status := plan.AccessPolicy(in, *policy)
		return result, status, nil
	}, nil)
}
