package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha2 "sigs.k8s.io/gateway-api/apis/v1alpha2"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// GatewayKinds answer GatewayClasses, Gateways and their routes, and make the objects that publish them.
var GatewayKinds = Kinds{
	gatewayKind("gatewayclass", planGatewayClass),
	gatewayKind("gateway", planGateway),
	gatewayKind("httproute-v1", func(p *planner, route *gatewayv1.HTTPRoute) { planRoute(p, route) }),
	gatewayKind("tcproute-v1", func(p *planner, route *gatewayv1.TCPRoute) { planRoute(p, route) }),
	gatewayKind("tcproute-v1alpha2", func(p *planner, route *gatewayv1alpha2.TCPRoute) { planRoute(p, route) }),
	NewKind(Descriptor[*corev1.Service]{
		Info: Info{
			Name: "backend", NeedsGatewayAPI: true, Follows: isBackend, Triggers: backendTriggers(),
			Indexes: slices.Concat(RoutesByReference, TLSPoliciesByService, []*Index{GrantsByNamespace, ResourcesByService}),
		},
		Observe: planOnly(planBackend),
	}),
	PublishedRouteKind,
}

// gatewayKind is watched as urgent, since a change to any of these can unpublish.
func gatewayKind[T Object](name string, steps func(*planner, T)) *Kind {
	kind := NewKind(Descriptor[T]{Info: Info{Name: name, NeedsGatewayAPI: true}, Observe: planOnly(steps)})
	kind.Watches = []Watch{{Blank: kind.Blank, Predicate: edited, Urgent: true}}
	return kind
}

func edited(before, after Object) bool {
	return specChanged(before, after) || metadataChanged(before, after)
}

func isBackend(cluster Cluster, service Object) bool {
	return slices.ContainsFunc(RoutesByReference, func(index *Index) bool { return len(cluster.Find(index, Describe(service))) > 0 })
}

func backendTriggers() []Trigger {
	triggers := []Trigger{{Blank: &v1alpha1.NetworkResource{}, Keys: func(_ Cluster, object Object) []types.NamespacedName {
		if resource := object.(*v1alpha1.NetworkResource); IsFromRoute(resource) && resource.Spec.ServiceRef != nil {
			return []types.NamespacedName{{Namespace: resource.Namespace, Name: resource.Spec.ServiceRef.Name}}
		}
		return nil
	}}}
	for _, index := range RoutesByReference {
		triggers = append(triggers, Trigger{Blank: index.Blank, Keys: func(_ Cluster, route Object) []types.NamespacedName { return BackendsOf(route) }})
	}
	return triggers
}
