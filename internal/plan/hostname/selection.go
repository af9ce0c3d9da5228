package hostname

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// Unlisted are the namespaces whose Ingresses the operator has not been able to list. NamespaceAll stands for every one.
type Unlisted []string

// Observe has the operator begin to watch Ingresses, if the resource needs them.
func Observe(o *plan.Observer, resource *v1alpha1.NetworkResource) (unlisted Unlisted) {
	if !slices.ContainsFunc(resource.Spec.HostnamesFrom, func(source v1alpha1.HostnameSource) bool { return source.IngressClassName != "" }) &&
		!slices.ContainsFunc(resource.Status.Hostnames, func(entry v1alpha1.HostnameStatus) bool { return entry.Route.Kind == IngressKind }) {
		return nil
	}
	return slices.DeleteFunc(o.Settings.Scopes(), func(namespace string) bool { return o.Reader.Serves(&networkingv1.Ingress{}, namespace) })
}

// Selection is the routes of one resource.
type Selection struct {
	Routes []Route
	// Partial says that there may be more. Those of them that status remembers are among Routes.
	Partial  bool
	Problems error
}

type selector struct {
	Selection
	p        *plan.Planner
	resource *v1alpha1.NetworkResource
	unlisted Unlisted
	// gatewayUnknown says that some HTTPRoutes cannot be judged, in whichever namespace.
	gatewayUnknown bool
}

// Select returns the routes that hostnamesFrom selects.
func Select(p *plan.Planner, resource *v1alpha1.NetworkResource, unlisted Unlisted) Selection {
	if len(resource.Spec.HostnamesFrom) == 0 {
		return Selection{}
	}
	s := &selector{p: p, resource: resource, unlisted: unlisted}
	for i, source := range resource.Spec.HostnamesFrom {
		if source.GatewayRef != nil {
			s.addGateway(i, gatewayKey(resource.Namespace, *source.GatewayRef))
			continue
		}
		for _, ingress := range plan.Find[*networkingv1.Ingress](p.Input.Cluster, IngressesByClass, source.IngressClassName) {
			s.add(ingress, OfIngress(ingress))
		}
	}
	if unlisted := slices.DeleteFunc(slices.Clone(unlisted), p.IsUnreadable); len(unlisted) > 0 && slices.ContainsFunc(resource.Spec.HostnamesFrom, func(source v1alpha1.HostnameSource) bool { return source.GatewayRef == nil }) {
		s.report(problem.Waiting(v1alpha1.ReasonRoutesUnknown, "the operator has not been able to list the Ingresses of %s", cmp.Or(problem.Summarize(unlisted, ", "), "the cluster")).
			WithFix("Give it the right to list and watch them, as helm upgrade does").Retried())
		s.Partial = true
	}
	if len(p.Input.Unreadable) > 0 {
		p.Warn(v1alpha1.ReasonRoutesUnknown, "namespace %s cannot be read, so its hostnames stay as they are", problem.Summarize(p.Input.Unreadable, ", ")).WithFix("Run helm upgrade to restore the operator's Role")
		s.Partial = true
	}
	s.Routes = append(s.Routes, remembered(resource, s.isUnknown)...)
	return s.Selection
}

func (s *selector) report(err error) { s.Problems = errors.Join(s.Problems, err) }

func (s *selector) isUnknown(route v1alpha1.RouteReference) bool {
	if route.Kind == HTTPRouteKind {
		return s.gatewayUnknown || s.p.IsUnreadable(route.Namespace)
	}
	return s.p.IsUnreadable(route.Namespace) || slices.Contains(s.unlisted, route.Namespace) || slices.Contains(s.unlisted, metav1.NamespaceAll)
}

func (s *selector) add(object plan.Object, route Route) {
	if !plan.IsDeleting(object) && !s.p.IsUnreadable(route.Namespace) {
		s.Routes = append(s.Routes, route)
	}
}

func (s *selector) addGateway(place int, key types.NamespacedName) {
	field, gateway := fmt.Sprintf("spec.hostnamesFrom[%d].gatewayRef", place), &gatewayv1.Gateway{}
	var unknown *problem.Problem
	switch {
	case !s.p.Settings.GatewayAPI:
		unknown = problem.Stalled(v1alpha1.ReasonRoutesUnknown, "%s: the operator runs without --gateway-api-enabled", field).WithFix("Set the chart's gatewayAPI.enabled")
	case !s.p.Settings.Watches(key.Namespace):
		s.report(problem.Stalled(v1alpha1.ReasonGatewayNotFound, "Gateway %s is outside the operator's --watch-namespaces", key))
	case s.p.Input.Cluster.Lookup(key, gateway) == plan.Unknown:
		unknown = plan.Unreadable(v1alpha1.ReasonRoutesUnknown, "Gateway", key)
	case !plan.Exists(gateway):
		s.report(problem.NotFound(v1alpha1.ReasonGatewayNotFound, "Gateway", key))
	case slices.ContainsFunc(gateway.Spec.Listeners, func(listener gatewayv1.Listener) bool {
		return strings.HasPrefix(string(listener.Protocol), "gateway.netbird.io/")
	}):
		s.report(problem.Invalid(field, "%s is this operator's own, which publishes its routes already", plan.Describe(gateway)).WithFix("Name the ingress controller's"))
	default:
		for _, route := range plan.Find[*gatewayv1.HTTPRoute](s.p.Input.Cluster, RoutesByGateway, key.String()) {
			namespace := &corev1.Namespace{}
			s.p.Input.Cluster.Get(types.NamespacedName{Name: route.Namespace}, namespace)
			s.add(route, OfHTTPRoute(route, gateway, namespace.Labels))
		}
	}
	if unknown != nil {
		s.report(unknown)
		s.Partial, s.gatewayUnknown = true, true
	}
}

// remembered returns a route for each entry of status that picks takes. One that was refused for asking for an audience still asks.
func remembered(resource *v1alpha1.NetworkResource, picks func(v1alpha1.RouteReference) bool) (routes []Route) {
	for _, entry := range resource.Status.Hostnames {
		if picks(entry.Route) {
			routes = append(routes, Route{
				RouteReference: entry.Route, Hostnames: []string{entry.Name}, AccessFrom: entry.AccessFrom, Remembered: true,
				HasAudience: len(entry.AccessFrom) > 0 || entry.Reason == v1alpha1.ReasonNeedsPerHost || entry.Reason == v1alpha1.ReasonNoAudience,
			})
		}
	}
	return routes
}

// InForce is Select for a suspended resource, whose spec is not applied. It has the routes of status that still have their hostnames.
func InForce(p *plan.Planner, resource *v1alpha1.NetworkResource, unlisted Unlisted) Selection {
	s := &selector{p: p, resource: resource, unlisted: unlisted, gatewayUnknown: !p.Settings.GatewayAPI}
	for _, route := range remembered(resource, func(v1alpha1.RouteReference) bool { return true }) {
		if s.isUnknown(route.RouteReference) {
			s.Routes = append(s.Routes, route)
		} else if now, has := s.reread(route); has {
			route.HasAudience, route.AccessFrom = now.HasAudience, now.AccessFrom
			s.Routes = append(s.Routes, route)
		}
	}
	// After a restore there is no status to go by.
	s.Partial = true
	return s.Selection
}

func (s *selector) reread(route Route) (now Route, has bool) {
	key, name := types.NamespacedName{Namespace: route.Namespace, Name: route.Name}, route.Hostnames[0]
	if ingress := (&networkingv1.Ingress{}); route.Kind == IngressKind {
		s.p.Input.Cluster.Lookup(key, ingress)
		now = OfIngress(ingress)
		return now, !plan.IsDeleting(ingress) && slices.Contains(now.Hostnames, name)
	}
	object := &gatewayv1.HTTPRoute{}
	s.p.Input.Cluster.Lookup(key, object)
	_, meet := AtListener(object.Spec.Hostnames, gatewayv1.Listener{Hostname: new(gatewayv1.Hostname(name))})
	return newRoute(object), meet && !plan.IsDeleting(object) && len(acceptedParents(object)) > 0
}
