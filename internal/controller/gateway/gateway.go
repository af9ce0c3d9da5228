// Package gateway answers GatewayClasses, Gateways and their routes, and makes the objects that publish them.
package gateway

import (
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Register adds the controllers to the manager.
func Register(loops lifecycle.Runtime, o *scope.Operator) error {
	backends := follower("backend", &corev1.Service{}, planBackend)
	backends.Follows = func(ctx context.Context, service client.Object) bool { return isBackend(ctx, o, service) }
	backends.Triggers = []scope.Trigger{{Blank: &v1alpha1.NetworkResource{}, Keys: serviceOfResource}}
	var err error
	for _, index := range plan.RoutesByReference {
		backends.Triggers = append(backends.Triggers, scope.Trigger{Blank: index.Blank, Keys: func(_ context.Context, route client.Object) []client.ObjectKey {
			return plan.BackendsOf(route)
		}})
		kind, kindErr := o.Client.GroupVersionKindFor(index.Blank)
		err = errors.Join(err, kindErr, o.Follow(loops, follower(strings.ToLower(kind.Kind)+"-"+kind.Version, index.Blank, plan.Route)))
	}
	return errors.Join(err, o.Follow(loops, backends),
		o.Follow(loops, follower("gatewayclass", &gatewayv1.GatewayClass{}, plan.GatewayClass)),
		o.Follow(loops, follower("gateway", &gatewayv1.Gateway{}, plan.Gateway)))
}

func follower[T plan.Object](name string, blank T, planner func(plan.Input, T) plan.Result) scope.Follower {
	return scope.Follower{Name: name, Blank: blank, Plan: func(_ context.Context, _ *scope.Scope, in plan.Input, object client.Object) (plan.Result, error) {
		return planner(in, object.(T)), nil
	}}
}

func planBackend(in plan.Input, service *corev1.Service) plan.Result {
	if plan.IsDeleting(service) {
		// The garbage collector deletes its resources.
		return plan.Result{}
	}
	return plan.Backend(in, service)
}

func serviceOfResource(_ context.Context, object client.Object) []client.ObjectKey {
	if resource := object.(*v1alpha1.NetworkResource); plan.IsFromRoute(resource) && resource.Spec.ServiceRef != nil {
		return []client.ObjectKey{{Namespace: resource.Namespace, Name: resource.Spec.ServiceRef.Name}}
	}
	return nil
}

// isBackend errs towards a plan, which then reports the error.
func isBackend(ctx context.Context, o *scope.Operator, service client.Object) bool {
	for _, index := range plan.RoutesByReference {
		if routes, err := o.Lookup(ctx, index, plan.Describe(service)); err != nil || len(routes) > 0 {
			return true
		}
	}
	return false
}
