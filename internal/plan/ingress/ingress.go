// Package ingress tells an ingress controller's routes, in Events, what has become of their hostnames.
package ingress

import (
	"reflect"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
)

// NotSelected is the reason of the Event for an annotation that no resource acts on.
const NotSelected = "NotSelected"

var Kinds = plan.Kinds{
	plan.NewKind(plan.Descriptor[*networkingv1.Ingress]{
		Info: plan.Info{
			OptionalResource: "ingresses", Triggers: triggerFor(hostname.IngressKind), UsesIn: addIngressUsage,
			Follows: func(cluster plan.Cluster, object plan.Object) bool {
				return hostname.OfIngress(object.(*networkingv1.Ingress)).HasAudience || isRefused(cluster, object)
			},
			Watches: []plan.Watch{{Blank: &networkingv1.Ingress{}, Predicate: plan.Edited, Urgent: true}},
			Indexes: []*plan.Index{hostname.IngressesByClass, hostname.ResourcesBySource, resourcesByRefusedRoute},
		},
		Observe: plan.OneStep(planIngress),
	}),
	plan.NewKind(plan.Descriptor[*gatewayv1.HTTPRoute]{
		Info: plan.Info{
			Name: "httproute-hostnames", NeedsGatewayAPI: true, Follows: isRefused, Triggers: triggerFor(hostname.HTTPRouteKind),
			Indexes: []*plan.Index{hostname.RoutesByGateway},
		},
		Observe: plan.OneStep(func(p *plan.Planner, route *gatewayv1.HTTPRoute) { announceRefusals(p, route) }),
	}),
}

func refusalsOf(resource *v1alpha1.NetworkResource) (refusals []v1alpha1.HostnameStatus) {
	for _, entry := range resource.Status.Hostnames {
		if entry.Reason != "" {
			refusals = append(refusals, entry)
		}
	}
	return refusals
}

var resourcesByRefusedRoute = plan.NewIndex("refusedRoute", &v1alpha1.NetworkResource{}, plan.Comparing(func(before, after *v1alpha1.NetworkResource) bool {
	return !reflect.DeepEqual(refusalsOf(before), refusalsOf(after))
}), func(resource *v1alpha1.NetworkResource) []string {
	return plan.Sorted(plan.Each(refusalsOf(resource), func(entry v1alpha1.HostnameStatus) string { return entry.Route.String() }))
})

func isRefused(cluster plan.Cluster, route plan.Object) bool {
	return len(cluster.Find(resourcesByRefusedRoute, hostname.ReferenceTo(route).String())) > 0
}

func triggerFor(kind string) []plan.Trigger {
	return []plan.Trigger{{Blank: &v1alpha1.NetworkResource{}, Keys: func(_ plan.Cluster, resource plan.Object) (keys []types.NamespacedName) {
		for _, entry := range refusalsOf(resource.(*v1alpha1.NetworkResource)) {
			if entry.Route.Kind == kind {
				keys = append(keys, types.NamespacedName{Namespace: entry.Route.Namespace, Name: entry.Route.Name})
			}
		}
		return keys
	}}}
}

func announceRefusals(p *plan.Planner, route plan.Object) {
	reference := hostname.ReferenceTo(route)
	for _, resource := range plan.Find[*v1alpha1.NetworkResource](p.Input.Cluster, resourcesByRefusedRoute, reference.String()) {
		for _, entry := range resource.Status.Hostnames {
			if entry.Reason != "" && entry.Route == reference {
				p.Notify(entry.Reason, "%s", entry.Message).About(entry.Name)
			}
		}
	}
}

func planIngress(p *plan.Planner, ingress *networkingv1.Ingress) {
	announceRefusals(p, ingress)
	const field = "metadata.annotations[" + v1alpha1.AccessFromAnnotation + "]"
	switch route, class := hostname.OfIngress(ingress), hostname.ClassOf(ingress); {
	case !route.HasAudience, plan.IsDeleting(ingress):
	case class == "":
		p.Notify(NotSelected, "annotation %s has no effect, because the Ingress has no class that a NetworkResource could select", v1alpha1.AccessFromAnnotation).
			WithFix("Set spec.ingressClassName").In(field)
	case len(p.Input.Cluster.Find(hostname.ResourcesBySource, class)) == 0:
		p.Notify(NotSelected, "annotation %s has no effect, because no NetworkResource selects the class %s", v1alpha1.AccessFromAnnotation, class).
			WithFix("Give the one for the controller's Service hostnamesFrom: [{ingressClassName: %s}] and hostAccess: PerHost", class).In(field).About("IngressClass " + class)
	case slices.ContainsFunc(ingress.Spec.Rules, func(rule networkingv1.IngressRule) bool { return rule.Host == "" }), len(route.Hostnames) == 0:
		p.Notify(NotSelected, "annotation %s does not guard a rule without a host, which the controller serves under every hostname", v1alpha1.AccessFromAnnotation).
			WithFix("Give each rule a host").In(field)
	}
}

// addIngressUsage covers HTTPRoutes too: an annotation that left out their hostnames would withdraw them.
func addIngressUsage(u *plan.Usage, namespace string) {
	for _, resource := range plan.Find[*v1alpha1.NetworkResource](u.Planner.Input.Cluster, hostname.ResourcesBySource, hostname.AnySource) {
		for _, entry := range resource.Status.Hostnames {
			if entry.Route.Namespace == namespace && entry.Reason != v1alpha1.ReasonHostnameConflict {
				u.AddAddresses(entry.Name)
			}
		}
	}
}
