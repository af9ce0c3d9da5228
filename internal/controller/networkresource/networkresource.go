// Package networkresource reconciles NetworkResources.
package networkresource

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// Kind returns what the loop runs.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.NetworkResource] {
	return lifecycle.Kind[*v1alpha1.NetworkResource]{
		Workers: 4, Reconcile: scope.Step(o, reconcile),
		Release: func(ctx context.Context, _ *lifecycle.Pass, resource *v1alpha1.NetworkResource) error {
			return o.Children().Orphan(ctx, resource, names.ResourcePolicy(resource.Name), &v1alpha1.AccessPolicy{})
		},
	}
}

func reconcile(ctx context.Context, s *scope.Scope, resource *v1alpha1.NetworkResource) error {
	policy := &v1alpha1.AccessPolicy{}
	if err := s.GetChild(ctx, names.ResourcePolicy(resource.Name), policy); err != nil {
		return err
	}
	if plan.IsDeleting(resource) && plan.IsFromService(resource) {
		if err := checkServiceSeen(ctx, s, resource.Name); err != nil {
			return err
		}
	}
	return scope.Converge(ctx, s, &resource.Status, func(in plan.Input) (plan.Result, v1alpha1.NetworkResourceStatus, error) {
		result, status := plan.NetworkResource(in, *resource, policy)
		return result, status, nil
	}, nil)
}

// checkServiceSeen waits for the cache, which can learn of the garbage collector's work before its
// cause. A resource whose Service seemed to be there still would be deleted without its grace period.
func checkServiceSeen(ctx context.Context, s *scope.Scope, name string) error {
	cached, live := &corev1.Service{}, &corev1.Service{}
	_, cacheErr := s.Get(ctx, name, cached)
	// A revocation does not wait for an API server that fails.
	if _, err := s.GetLive(ctx, name, live); err == nil && (cached.UID != live.UID || plan.IsDeleting(cached) != plan.IsDeleting(live)) {
		return problem.Raced("Service %s has just changed", s.Key(name))
	}
	return cacheErr
}
