package gateway

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha2 "sigs.k8s.io/gateway-api/apis/v1alpha2"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
)

// Kinds answer GatewayClasses, Gateways and their routes, and make the objects that publish them.
var Kinds = plan.Kinds{
	gatewayKind("gatewayclass", planGatewayClass),
	gatewayKind("gateway", planGateway),
	gatewayKind("httproute-v1", func(p *plan.Planner, route *gatewayv1.HTTPRoute) { planRoute(p, route) }),
	gatewayKind("tcproute-v1", func(p *plan.Planner, route *gatewayv1.TCPRoute) { planRoute(p, route) }),
	gatewayKind("tcproute-v1alpha2", func(p *plan.Planner, route *gatewayv1alpha2.TCPRoute) { planRoute(p, route) }),
	plan.NewKind(plan.Descriptor[*corev1.Service]{
		Info: plan.Info{
			Name: "backend", NeedsGatewayAPI: true, Follows: isBackend, Triggers: backendTriggers(),
			Indexes: slices.Concat(routesByReference, tlsPoliciesByService, []*plan.Index{grantsByNamespace, resourcesByService}),
		},
		Observe: plan.PlanOnly(planBackend),
	}),
	publishedRouteKind,
}

// gatewayKind is watched as urgent, since a change to any of these can unpublish.
func gatewayKind[T plan.Object](name string, steps func(*plan.Planner, T)) *plan.Kind {
	kind := plan.NewKind(plan.Descriptor[T]{Info: plan.Info{Name: name, NeedsGatewayAPI: true}, Observe: plan.PlanOnly(steps)})
	kind.Watches = []plan.Watch{{Blank: kind.Blank, Predicate: edited, Urgent: true}}
	return kind
}

func edited(before, after plan.Object) bool {
	return plan.SpecChanged(before, after) || plan.MetadataChanged(before, after)
}

func isBackend(cluster plan.Cluster, service plan.Object) bool {
	return slices.ContainsFunc(routesByReference, func(index *plan.Index) bool { return len(cluster.Find(index, plan.Describe(service))) > 0 })
}

func backendTriggers() []plan.Trigger {
	triggers := []plan.Trigger{{Blank: &v1alpha1.NetworkResource{}, Keys: func(_ plan.Cluster, object plan.Object) []types.NamespacedName {
		if resource := object.(*v1alpha1.NetworkResource); expose.IsFromRoute(resource) && resource.Spec.ServiceRef != nil {
			return []types.NamespacedName{{Namespace: resource.Namespace, Name: resource.Spec.ServiceRef.Name}}
		}
		return nil
	}}}
	for _, index := range routesByReference {
		triggers = append(triggers, plan.Trigger{Blank: index.Blank, Keys: func(_ plan.Cluster, route plan.Object) []types.NamespacedName { return backendsOf(route) }})
	}
	return triggers
}
