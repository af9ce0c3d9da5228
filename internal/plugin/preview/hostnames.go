package preview

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// RoutesOf returns those that a resource's hostnamesFrom selects.
func (p *Preview) RoutesOf(resource *v1alpha1.NetworkResource) []hostname.Route {
	if len(resource.Spec.HostnamesFrom) == 0 {
		return nil
	}
	return hostname.Select(plan.NewPlanner(p.Engine.Input(context.Background(), nil), resource), resource, nil).Routes
}

// Selects says that a resource takes its hostnames from a source, given as hostname.SourceKey does.
func (p *Preview) Selects(source string) bool {
	found, _ := p.Cluster.Find(context.Background(), hostname.ResourcesBySource, source)
	return len(found) > 0
}

// SelectedClasses are the Ingress classes that resources take their hostnames from.
func (p *Preview) SelectedClasses() (classes []string) {
	found, _ := p.Cluster.Find(context.Background(), hostname.ResourcesBySource, hostname.AnySource)
	for _, resource := range found {
		for _, source := range resource.(*v1alpha1.NetworkResource).Spec.HostnamesFrom {
			if source.IngressClassName != "" {
				classes = append(classes, source.IngressClassName)
			}
		}
	}
	return plan.Sorted(classes)
}

func (p *Preview) hasSelectedParent(route *gatewayv1.HTTPRoute) bool {
	return slices.ContainsFunc(gateway.ParentsOf(route), func(parent gateway.Parent) bool { return p.Selects(parent.Key.String()) })
}

// keepClass leaves an Ingress the default class that the API server once gave it.
func keepClass(object, previous plan.Object) {
	if ingress, isIngress := object.(*networkingv1.Ingress); isIngress && hostname.ClassOf(ingress) == "" {
		ingress.Spec.IngressClassName = previous.(*networkingv1.Ingress).Spec.IngressClassName
	}
}

// assumeAccepted answers for another project's Gateway: for the routes that are new or edited, and offline for all that have no answer.
// Its listeners are still judged.
func (p *Preview) assumeAccepted(edited map[simulate.Key]bool) {
	for _, route := range Objects[*gatewayv1.HTTPRoute](p) {
		if !p.hasSelectedParent(route) || !edited[simulate.KeyOf(route)] && (!p.offline || len(route.Status.Parents) > 0) {
			continue
		}
		answered := route.DeepCopy()
		for _, parent := range gateway.ParentsOf(route) {
			if p.Selects(parent.Key.String()) {
				answered.Status.Parents = append(answered.Status.Parents, gatewayv1.RouteParentStatus{
					ParentRef: parent.Ref, ControllerName: "example.invalid/assumed", Conditions: []metav1.Condition{{Type: string(gatewayv1.RouteConditionAccepted), Status: metav1.ConditionTrue}},
				})
			}
		}
		p.Cluster.Put(answered)
	}
}

// assumeHostnames gives the account the zones, or the groups and the proxy, that a resource's hostnames need.
func (p *Preview) assumeHostnames(resource *v1alpha1.NetworkResource) {
	for _, route := range p.RoutesOf(resource) {
		if resource.Spec.HostAccess != v1alpha1.HostAccessPerHost {
			p.assumeZonesOf(route.Hostnames)
			continue
		}
		for _, name := range route.AccessFrom {
			p.assumeGroup(name)
		}
		for _, name := range route.Hostnames {
			_, parent, _ := strings.Cut(name, ".")
			p.assumeProxyDomain(parent)
		}
	}
}

// assumeProxyDomain holds beside declared ReverseProxies too, since the account may have others.
func (p *Preview) assumeProxyDomain(name string) {
	domain := netbird.ProxyDomain{Domain: name, Validated: true, SupportsPrivate: true}
	if !slices.Contains(p.NetBird.ProxyDomains, domain) {
		p.NetBird.ProxyDomains = append(p.NetBird.ProxyDomains, domain)
		p.Relist(account.ProxyDomains)
	}
}

// assumeCertificate stands in for a Secret of the user's, which is never read.
func (p *Preview) assumeCertificate(proxy *v1alpha1.ReverseProxy) {
	key := simulate.NewKey("Secret", proxy.Namespace, proxy.Spec.TLSSecretRef.Name)
	if p.Cluster.Object(key) != nil {
		return
	}
	var names []string
	for _, each := range Objects[*v1alpha1.ReverseProxy](p) {
		if domain, err := address.ParseDomain(each.Spec.Domain); err == nil {
			names = append(names, domain)
		}
	}
	p.Cluster.Apply(simulate.TLSSecret(key.NamespacedName, p.Now.Add(-time.Hour), p.Now.AddDate(1, 0, 0), names...))
	p.Assume("%s is not read, and is taken to hold a certificate for the proxy's domain", key)
}

// assumeControllers makes up the Gateways that resources take their hostnames from.
func (m missing) assumeControllers() {
	for _, object := range m.objects {
		resource, isResource := object.(*v1alpha1.NetworkResource)
		for i := 0; isResource && i < len(resource.Spec.HostnamesFrom); i++ {
			ref := resource.Spec.HostnamesFrom[i].GatewayRef
			if ref == nil {
				continue
			}
			if key := simulate.NewKey("Gateway", cmp.Or(ref.Namespace, resource.Namespace), ref.Name); m.lacks(key) {
				m.add(key, m.permissiveController(key.NamespacedName), "take every route")
			}
		}
	}
}

// permissiveController has a listener for each name and port that a route asks for.
func (m missing) permissiveController(key types.NamespacedName) *gatewayv1.Gateway {
	var refs []gatewayv1.ParentReference
	for _, object := range m.objects {
		for _, parent := range gateway.ParentsOf(object) {
			if parent.Key == key {
				refs = append(refs, parent.Ref)
			}
		}
	}
	controller := &gatewayv1.Gateway{Spec: gatewayv1.GatewaySpec{GatewayClassName: "unknown"}}
	for _, ref := range refs {
		controller.Spec.Listeners = append(controller.Spec.Listeners, gatewayv1.Listener{
			Name: ptr.Deref(ref.SectionName, "http"), Port: ptr.Deref(ref.Port, 80), Protocol: gatewayv1.HTTPProtocolType,
			AllowedRoutes: &gatewayv1.AllowedRoutes{Namespaces: &gatewayv1.RouteNamespaces{From: new(gatewayv1.NamespacesFromAll)}},
		})
	}
	return controller
}
