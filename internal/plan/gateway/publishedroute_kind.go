package gateway

import (
	"cmp"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// publishedRouteKind runs without Gateway API too, to unpublish what is left.
var publishedRouteKind = plan.NewKind(plan.Descriptor[*v1alpha1.PublishedRoute]{
	Info:    plan.Info{Workers: 2, OptionalResource: "publishedroutes", Marks: account.ProxyServices, LimitOrphan: limitOrphanedProxyService},
	Observe: plan.PlanOnly(planPublishedRoute),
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
