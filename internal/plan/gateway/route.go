package gateway

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha2 "sigs.k8s.io/gateway-api/apis/v1alpha2"
	gatewayv1alpha3 "sigs.k8s.io/gateway-api/apis/v1alpha3"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/proxyservice"
)

const (
	httpRouteKind = "HTTPRoute"
	tcpRouteKind  = "TCPRoute"
)

// The indexes that only Gateway API needs.
var (
	// routesByReference has an index for each type of route. It finds those that name a Gateway or a Service, by Describe's text.
	// A cluster may serve either version of TCPRoute, or both.
	routesByReference = []*plan.Index{routeIndex(&gatewayv1.HTTPRoute{}), routeIndex(&gatewayv1.TCPRoute{}), routeIndex(&gatewayv1alpha2.TCPRoute{})}
	// tlsPoliciesByService has an index for each version of BackendTLSPolicy. It finds those that name a Service, by <namespace>/<name>.
	tlsPoliciesByService = []*plan.Index{tlsPolicyIndex(&gatewayv1.BackendTLSPolicy{}), tlsPolicyIndex(&gatewayv1alpha3.BackendTLSPolicy{})}
	grantsByNamespace    = plan.NewIndex("grantNamespace", &gatewayv1beta1.ReferenceGrant{}, plan.Edited, func(grant *gatewayv1beta1.ReferenceGrant) []string {
		return []string{grant.Namespace}
	})
	// resourcesByService finds the resources of a Service by <namespace>/<name>.
	resourcesByService = plan.NewIndex("serviceRef", &v1alpha1.NetworkResource{}, plan.Comparing(func(before, after *v1alpha1.NetworkResource) bool {
		return plan.SpecChanged(before, after) || !maps.Equal(before.Labels, after.Labels) || !reflect.DeepEqual(before.Status, after.Status)
	}), func(resource *v1alpha1.NetworkResource) []string {
		if resource.Spec.ServiceRef == nil {
			return nil
		}
		return []string{resource.Namespace + "/" + resource.Spec.ServiceRef.Name}
	})
)

func routeIndex(blank plan.Object) *plan.Index {
	return plan.NewIndex("routeReference", blank, plan.Edited, func(object plan.Object) (references []string) {
		r := routeOf(object)
		for _, parent := range r.parents {
			references = append(references, "Gateway "+r.gatewayKey(parent).String())
		}
		for _, key := range backendsOf(object) {
			references = append(references, "Service "+key.String())
		}
		return plan.Sorted(references)
	})
}

// routesReferringTo returns the routes that name a Gateway or a Service, and are not being deleted.
func routesReferringTo(p *plan.Planner, object plan.Object) (routes []route) {
	seen := map[string]bool{}
	for _, index := range routesByReference {
		for _, found := range plan.Find[plan.Object](p.Input.Cluster, index, plan.Describe(object)) {
			if !seen[plan.Describe(found)] && !plan.IsDeleting(found) {
				seen[plan.Describe(found)], routes = true, append(routes, routeOf(found))
			}
		}
	}
	return routes
}

func backendsOf(object plan.Object) (keys []types.NamespacedName) {
	r := routeOf(object)
	for _, rule := range r.rules {
		for _, ref := range rule.backends {
			keys = append(keys, r.backendKey(ref))
		}
	}
	return keys
}

// Parent is a Gateway that a route names.
type Parent struct {
	Key types.NamespacedName
	Ref gatewayv1.ParentReference
}

// ParentsOf returns none for an object that is no route.
func ParentsOf(object plan.Object) (parents []Parent) {
	r := routeOf(object)
	for _, ref := range r.parents {
		if hostname.IsGateway(ref) {
			parents = append(parents, Parent{r.gatewayKey(ref), ref})
		}
	}
	return parents
}

// BackendPorts returns the Services that a route names, with their ports.
func BackendPorts(object plan.Object) map[types.NamespacedName][]int32 {
	r, ports := routeOf(object), map[types.NamespacedName][]int32{}
	for _, rule := range r.rules {
		for _, ref := range rule.backends {
			ports[r.backendKey(ref)] = append(ports[r.backendKey(ref)], ptr.Deref(ref.Port, 0))
		}
	}
	return ports
}

// route is an HTTPRoute or a TCPRoute. It points into the object.
type route struct {
	object    plan.Object
	parents   []gatewayv1.ParentReference
	hostnames []gatewayv1.Hostname
	rules     []routeRule
	status    *gatewayv1.RouteStatus
	// unsupported names what the route asks for and NetBird cannot do.
	unsupported []string
}

type routeRule struct {
	paths []string
	// backends leaves out those of weight 0.
	backends []gatewayv1.BackendRef
}

func routeOf(object plan.Object) route {
	r := route{object: object}
	switch object := object.(type) {
	case *gatewayv1.HTTPRoute:
		r.parents, r.hostnames, r.status = object.Spec.ParentRefs, object.Spec.Hostnames, &object.Status.RouteStatus
		for _, rule := range object.Spec.Rules {
			r.addHTTPRule(rule)
		}
	case *gatewayv1.TCPRoute:
		r.parents, r.status = object.Spec.ParentRefs, &object.Status.RouteStatus
		for _, rule := range object.Spec.Rules {
			r.addTCPRule(rule.BackendRefs)
		}
	case *gatewayv1alpha2.TCPRoute:
		r.parents, r.status = object.Spec.ParentRefs, &object.Status.RouteStatus
		for _, rule := range object.Spec.Rules {
			r.addTCPRule(rule.BackendRefs)
		}
	}
	return r
}

func (r route) isHTTP() bool { return plan.KindOf(r.object) == httpRouteKind }

// refuseIf names a field of the rule that is being added.
func (r *route) refuseIf(set bool, what string) {
	if text := fmt.Sprintf("rules[%d] has %s", len(r.rules), what); set && !slices.Contains(r.unsupported, text) {
		r.unsupported = append(r.unsupported, text)
	}
}

func weightOf(ref gatewayv1.BackendRef) int32 { return ptr.Deref(ref.Weight, 1) }

func withWeight(refs []gatewayv1.BackendRef) []gatewayv1.BackendRef {
	return slices.DeleteFunc(slices.Clone(refs), func(ref gatewayv1.BackendRef) bool { return weightOf(ref) == 0 })
}

// addTCPRule takes several backends, since each is exposed under its own name and nothing is balanced.
func (r *route) addTCPRule(refs []gatewayv1.BackendRef) {
	refs = withWeight(refs)
	r.refuseIf(slices.ContainsFunc(refs, func(ref gatewayv1.BackendRef) bool { return weightOf(ref) != weightOf(refs[0]) }), "weights")
	r.rules = append(r.rules, routeRule{backends: refs})
}

func (r *route) addHTTPRule(rule gatewayv1.HTTPRouteRule) {
	var added routeRule
	for _, match := range rule.Matches {
		path := ptr.Deref(match.Path, gatewayv1.HTTPPathMatch{})
		kind := ptr.Deref(path.Type, gatewayv1.PathMatchPathPrefix)
		r.refuseIf(kind != gatewayv1.PathMatchPathPrefix, "a path match of type "+string(kind))
		r.refuseIf(len(match.Headers) > 0, "header matches")
		r.refuseIf(len(match.QueryParams) > 0, "query parameter matches")
		r.refuseIf(match.Method != nil, "a method match")
		added.paths = append(added.paths, ptr.Deref(path.Value, "/"))
	}
	if len(added.paths) == 0 {
		added.paths = []string{"/"}
	}
	for _, ref := range rule.BackendRefs {
		r.refuseIf(len(ref.Filters) > 0, "filters")
		added.backends = append(added.backends, ref.BackendRef)
	}
	added.backends = withWeight(added.backends)
	r.refuseIf(len(added.backends) > 1, "several backends, whose weights share its requests")
	r.refuseIf(len(rule.Filters) > 0, "filters")
	r.refuseIf(rule.Timeouts != nil, "timeouts")
	r.refuseIf(rule.Retry != nil, "retry")
	r.refuseIf(rule.SessionPersistence != nil, "sessionPersistence")
	r.rules = append(r.rules, added)
}

func (r route) keyOf(namespace *gatewayv1.Namespace, name gatewayv1.ObjectName) types.NamespacedName {
	return types.NamespacedName{Namespace: string(ptr.Deref(namespace, gatewayv1.Namespace(r.object.GetNamespace()))), Name: string(name)}
}

func (r route) gatewayKey(ref gatewayv1.ParentReference) types.NamespacedName {
	return r.keyOf(ref.Namespace, ref.Name)
}

func (r route) backendKey(ref gatewayv1.BackendRef) types.NamespacedName {
	return r.keyOf(ref.Namespace, ref.Name)
}

// backend is a port of a Service that a route may use.
type backend struct {
	service *corev1.Service
	port    corev1.ServicePort
}

// protocol is what the reverse proxy speaks to it.
func (b backend) protocol() string {
	if proxyservice.SpeaksTLS(b.port) {
		return "https"
	}
	return "http"
}

// resolveBackend checks the grant before it looks for the Service, so that status tells nothing of another namespace.
func resolveBackend(p *plan.Planner, r route, ref gatewayv1.BackendRef) (backend, *problem.Problem) {
	key, service := r.backendKey(ref), &corev1.Service{}
	switch kind := ptr.Deref(ref.Kind, "Service"); {
	case ptr.Deref(ref.Group, "") != "" || kind != "Service":
		return backend{}, falseBecause(gatewayv1.RouteReasonInvalidKind, "backend %s is a %s, and only a Service can be one", ref.Name, kind)
	case p.Input.Cluster.Lookup(key, service) == plan.Unknown:
		return backend{}, plan.Unreadable(string(gatewayv1.RouteReasonBackendNotFound), "Service", key)
	case !isGranted(p, r, key):
		return backend{}, falseBecause(gatewayv1.RouteReasonRefNotPermitted, "no ReferenceGrant in namespace %s lets this route use Service %s", key.Namespace, key.Name).About(key.Name)
	case !plan.Exists(service), plan.IsDeleting(service):
		return backend{}, problem.NotFound(string(gatewayv1.RouteReasonBackendNotFound), "Service", key)
	}
	port := corev1.ServicePort{Port: ptr.Deref(ref.Port, 0)}
	if i := slices.IndexFunc(service.Spec.Ports, func(own corev1.ServicePort) bool {
		return own.Port == port.Port && expose.ProtocolOf(own) == v1alpha1.ProtocolTCP
	}); i >= 0 {
		port = service.Spec.Ports[i]
	} else if service.Spec.Type != corev1.ServiceTypeExternalName {
		return backend{}, falseBecause(gatewayv1.RouteReasonBackendNotFound, "Service %s has no TCP port %d", key, port.Port).About(key.Name)
	}
	if r.isHTTP() && ptr.Deref(port.AppProtocol, "") == "kubernetes.io/h2c" {
		return backend{}, falseBecause(gatewayv1.RouteReasonUnsupportedProtocol, "port %d of Service %s is for h2c, which NetBird's reverse proxy does not speak", port.Port, key)
	}
	return backend{service: service, port: port}, nil
}

func isGranted(p *plan.Planner, r route, service types.NamespacedName) bool {
	if service.Namespace == r.object.GetNamespace() {
		return true
	}
	from := gatewayv1.ReferenceGrantFrom{Group: gatewayv1.GroupName, Kind: gatewayv1.Kind(plan.KindOf(r.object)), Namespace: gatewayv1.Namespace(r.object.GetNamespace())}
	return slices.ContainsFunc(plan.Find[*gatewayv1beta1.ReferenceGrant](p.Input.Cluster, grantsByNamespace, service.Namespace), func(grant *gatewayv1beta1.ReferenceGrant) bool {
		return !plan.IsDeleting(grant) && slices.Contains(grant.Spec.From, from) && slices.ContainsFunc(grant.Spec.To, func(to gatewayv1.ReferenceGrantTo) bool {
			return to.Group == "" && to.Kind == "Service" && (to.Name == nil || string(*to.Name) == service.Name)
		})
	})
}
