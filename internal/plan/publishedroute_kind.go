package plan

import (
	"cmp"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// PublishedRouteKind runs without Gateway API too, to unpublish what is left.
var PublishedRouteKind = NewKind(Descriptor[*v1alpha1.PublishedRoute]{
	Info:    Info{Workers: 2, OptionalResource: "publishedroutes", Marks: account.ProxyServices, LimitOrphan: limitOrphanedProxyService},
	Observe: planOnly(planPublishedRoute),
	HasIDs:  func(published *v1alpha1.PublishedRoute) bool { return len(published.Status.Services) > 0 },
	Uses:    addRouteUsage,
})

func addRouteUsage(u *usage, published *v1alpha1.PublishedRoute) {
	for _, service := range published.Status.Services {
		u.addAddresses(service.Hostname)
	}
	if route := (&gatewayv1.HTTPRoute{}); u.p.settings.GatewayAPI && u.p.in.Cluster.Get(KeyOf(published), route) {
		for _, hostname := range route.Spec.Hostnames {
			u.addAddresses(string(hostname))
		}
	}
}

// limitOrphanedProxyService disables a service whose hostname or visitors its namespace may no longer have.
func limitOrphanedProxyService(o Orphan) {
	service, _ := o.p.view.ProxyServices().Get(o.id)
	if !service.Settings.Enabled {
		return
	}
	if refusal := cmp.Or(o.gone, o.p.allowed.checkDNSName("domain", service.Settings.Domain, true), o.p.checkVisitors(service)); problem.Is(refusal, v1alpha1.ReasonNotPermitted) {
		settings := service.Settings
		settings.Enabled = false
		o.p.report(refusal)
		o.p.write(account.Save(service, service.With(settings)))
	}
}
