// Package service gives each Service that asks for it a NetworkResource, and is the load balancer of those of our class.
package service

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/children"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Register adds the controllers to the manager.
func Register(loops lifecycle.Runtime, o *scope.Operator) error {
	// The resource has the Service's name, whether it is ours or is in the way.
	sameName := scope.Trigger{Blank: &v1alpha1.NetworkResource{}, Keys: func(ctx context.Context, resource client.Object) []client.ObjectKey {
		key, service := plan.KeyOf(resource), &corev1.Service{}
		if found, _ := children.Read(ctx, o.Client, key, service); found && plan.IsAnnotated(service) || plan.IsFromService(resource) {
			return []client.ObjectKey{key}
		}
		return nil
	}}
	return errors.Join(
		o.Follow(loops, scope.Follower{
			Name: "service", Blank: &corev1.Service{}, Triggers: []scope.Trigger{sameName}, Plan: planResource,
			Follows: func(_ context.Context, service client.Object) bool { return plan.IsAnnotated(service) },
		}),
		o.Follow(loops, scope.Follower{
			Name: "loadbalancer", Blank: &corev1.Service{}, Plan: planLoadBalancer,
			Follows: func(_ context.Context, service client.Object) bool {
				return plan.HasOurClass(service.(*corev1.Service))
			},
		}),
	)
}

func planResource(ctx context.Context, s *scope.Scope, in plan.Input, service client.Object) (plan.Result, error) {
	if plan.IsDeleting(service) {
		// The garbage collector deletes the resource, which then waits for the Service to come back.
		return plan.Result{}, nil
	}
	resource := &v1alpha1.NetworkResource{}
	_, err := children.Read(ctx, s.Operator().Client, plan.KeyOf(service), resource)
	return plan.Service(in, service.(*corev1.Service), resource), err
}

func planLoadBalancer(ctx context.Context, s *scope.Scope, in plan.Input, object client.Object) (result plan.Result, err error) {
	service := object.(*corev1.Service)
	if !plan.HasOurClass(service) {
		return result, nil
	}
	result = plan.LoadBalancer(in, service, func(name string) []discoveryv1.EndpointSlice {
		found, listErr := s.SlicesOf(ctx, client.ObjectKey{Namespace: service.Namespace, Name: name})
		err = errors.Join(err, listErr)
		return found
	})
	return result, err
}
