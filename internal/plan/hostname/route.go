// Package hostname decides which hostnames an ingress controller's routes have, and whose each is.
package hostname

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

const (
	IngressKind   = "Ingress"
	HTTPRouteKind = "HTTPRoute"
	// ClassAnnotation is the older way to name an Ingress's class.
	ClassAnnotation = "kubernetes.io/ingress.class"
)

// Route is an Ingress or an HTTPRoute, as far as its hostnames go.
type Route struct {
	v1alpha1.RouteReference
	CreatedAt time.Time
	Hostnames []string
	// HasAudience says that it asks for one of its own. AccessFrom is then empty if it does so by a mistake.
	HasAudience bool
	AccessFrom  []string
	// TakesHTTP says that the controller is known to serve it without TLS.
	TakesHTTP bool
	// Remembered says that all this is from status, and not from the route.
	Remembered bool
}

func ReferenceTo(object plan.Object) v1alpha1.RouteReference {
	return v1alpha1.RouteReference{Kind: plan.KindOf(object), Namespace: object.GetNamespace(), Name: object.GetName()}
}

func newRoute(object plan.Object) Route {
	list, annotated := expose.AnnotationsOf(object)[v1alpha1.AccessFromAnnotation]
	groups := plan.Sorted(tenancy.SplitList(list))
	return Route{
		RouteReference: ReferenceTo(object), CreatedAt: object.GetCreationTimestamp().Time,
		HasAudience: annotated, AccessFrom: groups[:min(len(groups), expose.MaxAnnotationEntries)],
	}
}

func ClassOf(ingress *networkingv1.Ingress) string {
	return cmp.Or(ptr.Deref(ingress.Spec.IngressClassName, ""), ingress.Annotations[ClassAnnotation])
}

// OfIngress has no hostname for a rule without a host, which takes every name.
func OfIngress(ingress *networkingv1.Ingress) Route {
	route := newRoute(ingress)
	for _, rule := range ingress.Spec.Rules {
		if rule.Host != "" {
			route.Hostnames = append(route.Hostnames, rule.Host)
		}
	}
	route.Hostnames = plan.Sorted(route.Hostnames)
	return route
}

// OfHTTPRoute has the hostnames at those of a Gateway's listeners that have accepted the route.
func OfHTTPRoute(object *gatewayv1.HTTPRoute, gateway *gatewayv1.Gateway, namespaceLabels labels.Set) Route {
	route := newRoute(object)
	for _, ref := range acceptedParents(object) {
		for _, listener := range gateway.Spec.Listeners {
			if gatewayOf(object, ref) != plan.KeyOf(gateway) || ptr.Deref(ref.SectionName, listener.Name) != listener.Name || ptr.Deref(ref.Port, listener.Port) != listener.Port ||
				listener.Protocol != gatewayv1.HTTPProtocolType && listener.Protocol != gatewayv1.HTTPSProtocolType ||
				!TakesNamespace(listener, gateway.Namespace == object.Namespace, namespaceLabels) {
				continue
			}
			hostnames, _ := AtListener(object.Spec.Hostnames, listener)
			route.Hostnames = append(route.Hostnames, hostnames...)
			route.TakesHTTP = route.TakesHTTP || len(hostnames) > 0 && listener.Protocol == gatewayv1.HTTPProtocolType
		}
	}
	route.Hostnames = plan.Sorted(route.Hostnames)
	return route
}

// acceptedParents goes by the spec too, since a controller can leave its answer in status after the route has moved on.
func acceptedParents(route *gatewayv1.HTTPRoute) (refs []gatewayv1.ParentReference) {
	for _, ref := range route.Spec.ParentRefs {
		if IsGateway(ref) && slices.ContainsFunc(route.Status.Parents, func(answer gatewayv1.RouteParentStatus) bool {
			return IsGateway(answer.ParentRef) && gatewayOf(route, answer.ParentRef) == gatewayOf(route, ref) &&
				(ref.SectionName == nil || ptr.Deref(answer.ParentRef.SectionName, *ref.SectionName) == *ref.SectionName) &&
				meta.IsStatusConditionTrue(answer.Conditions, string(gatewayv1.RouteConditionAccepted))
		}) {
			refs = append(refs, ref)
		}
	}
	return refs
}

func IsGateway(ref gatewayv1.ParentReference) bool {
	return ptr.Deref(ref.Group, gatewayv1.GroupName) == gatewayv1.GroupName && ptr.Deref(ref.Kind, "Gateway") == "Gateway"
}

func gatewayOf(route *gatewayv1.HTTPRoute, ref gatewayv1.ParentReference) types.NamespacedName {
	return types.NamespacedName{Namespace: string(ptr.Deref(ref.Namespace, gatewayv1.Namespace(route.Namespace))), Name: string(ref.Name)}
}

var (
	IngressesByClass = plan.NewIndex("ingressClass", &networkingv1.Ingress{}, plan.Edited, func(ingress *networkingv1.Ingress) []string { return []string{ClassOf(ingress)} })
	// RoutesByGateway finds, by <namespace>/<name>, the HTTPRoutes that a Gateway has accepted.
	RoutesByGateway = plan.NewIndex("acceptedBy", &gatewayv1.HTTPRoute{}, plan.Comparing(func(before, after *gatewayv1.HTTPRoute) bool {
		return plan.Edited(before, after) || !reflect.DeepEqual(acceptedParents(before), acceptedParents(after))
	}), func(route *gatewayv1.HTTPRoute) []string {
		return plan.Sorted(plan.Each(acceptedParents(route), func(ref gatewayv1.ParentReference) string { return gatewayOf(route, ref).String() }))
	})
	// ResourcesBySource finds those with hostnamesFrom, by SourceKey and under AnySource.
	ResourcesBySource = plan.NewIndex("hostnameSource", &v1alpha1.NetworkResource{}, plan.SpecChanged, func(resource *v1alpha1.NetworkResource) (keys []string) {
		for _, source := range resource.Spec.HostnamesFrom {
			keys = append(keys, SourceKey(resource.Namespace, source), AnySource)
		}
		return plan.Sorted(keys)
	})
)

const AnySource = "*"

// SourceKey is a class's name, or a Gateway's <namespace>/<name>.
func SourceKey(namespace string, source v1alpha1.HostnameSource) string {
	if source.GatewayRef == nil {
		return source.IngressClassName
	}
	return gatewayKey(namespace, *source.GatewayRef).String()
}

func gatewayKey(namespace string, ref v1alpha1.GatewayReference) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}
