package gateway

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha2 "sigs.k8s.io/gateway-api/apis/v1alpha2"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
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
		Observe: plan.OneStep(planBackend),
	}),
	publishedRouteKind,
}

// gatewayKind is watched as urgent, since a change to any of these can unpublish.
func gatewayKind[T plan.Object](name string, steps func(*plan.Planner, T)) *plan.Kind {
	kind := plan.NewKind(plan.Descriptor[T]{Info: plan.Info{Name: name, NeedsGatewayAPI: true}, Observe: plan.OneStep(steps)})
	kind.Watches = []plan.Watch{{Blank: kind.Blank, Predicate: plan.Edited, Urgent: true}}
	return kind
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

// publishedRouteKind runs without Gateway API too, to unpublish what is left.
var publishedRouteKind = plan.NewKind(plan.Descriptor[*v1alpha1.PublishedRoute]{
	Info:    plan.Info{Workers: 2, OptionalResource: "publishedroutes", Marks: account.ProxyServices, LimitOrphan: limitOrphanedProxyService},
	Observe: plan.OneStep(planPublishedRoute),
	HasIDs:  func(published *v1alpha1.PublishedRoute) bool { return len(published.Status.Services) > 0 },
	Uses:    addRouteUsage,
})

func addRouteUsage(u *plan.Usage, published *v1alpha1.PublishedRoute) {
	for _, service := range published.Status.Services {
		u.AddAddresses(service.Hostname)
	}
	if route := (&gatewayv1.HTTPRoute{}); u.Planner.Settings.GatewayAPI && u.Planner.Input.Cluster.Get(plan.KeyOf(published), route) {
		for _, hostname := range route.Spec.Hostnames {
			u.AddAddresses(string(hostname))
		}
	}
}

// limitOrphanedProxyService disables a service whose hostname or visitors its namespace may no longer have.
func limitOrphanedProxyService(o plan.Orphan) {
	service, _ := o.Planner.View.ProxyServices().Get(o.ID)
	if !service.Settings.Enabled {
		return
	}
	if refusal := cmp.Or(o.Gone, o.Planner.Allowed.CheckDNSName("domain", service.Settings.Domain, true), checkVisitors(o.Planner, service)); problem.Is(refusal, v1alpha1.ReasonNotPermitted) {
		settings := service.Settings
		settings.Enabled = false
		o.Planner.Report(refusal)
		o.Planner.Write(account.Save(service, service.With(settings)))
	}
}
