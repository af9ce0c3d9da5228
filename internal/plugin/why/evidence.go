package why

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// evidence is what is known of a destination behind routers.
type evidence struct {
	*survey
	// Service is empty if the destination is none.
	Service   types.NamespacedName
	service   permitted[*corev1.Service]
	endpoints permitted[[]*discoveryv1.EndpointSlice]
	backends  podSet
	// port is the question's, but for a published route's backend.
	port Port
	// host is the address or the name that is dialled, and name the record that led to it. Either may be empty.
	host address.Address
	name string
	// resources are those that route it. One that this cluster does not declare has no namespace.
	resources   permitted[[]*v1alpha1.NetworkResource]
	routers     map[types.NamespacedName]permitted[*v1alpha1.NetworkRouter]
	routingPods map[types.NamespacedName]podSet
	// clusterDomains are those that the cluster's DNS is known to serve.
	clusterDomains []string
}

func (e *evidence) hasService() bool { return e.Service.Name != "" }

func (e *evidence) read(ctx context.Context) (err error) {
	if e.hasService() {
		if err := e.readService(ctx); err != nil {
			return err
		}
	}
	if e.resources.value == nil {
		if err := e.readResources(ctx); err != nil {
			return err
		}
	}
	e.routers, e.routingPods = map[types.NamespacedName]permitted[*v1alpha1.NetworkRouter]{}, map[types.NamespacedName]podSet{}
	for _, resource := range e.resources.value {
		if err := e.readRouter(ctx, route{e, resource}); err != nil {
			return err
		}
	}
	return nil
}

func (e *evidence) readService(ctx context.Context) (err error) {
	e.namespaces = append(e.namespaces, e.Service.Namespace)
	if e.service, err = ifPermitted(kube.Get[*corev1.Service](ctx, e.cluster, e.Service)); err != nil {
		return err
	}
	if service := e.service.value; service != nil && !isExternal(service) && len(service.Spec.Selector) > 0 {
		if e.backends, err = readPodSet(ctx, e.cluster, service.Namespace, service.Spec.Selector); err != nil {
			return err
		}
	}
	e.endpoints, err = ifPermitted(kube.List[*discoveryv1.EndpointSlice](ctx, e.cluster,
		client.InNamespace(e.Service.Namespace), client.MatchingLabels{discoveryv1.LabelServiceName: e.Service.Name}))
	return err
}

func (e *evidence) readResources(ctx context.Context) error {
	resources, err := kube.ListVisible[*v1alpha1.NetworkResource](ctx, e.cluster, e.namespaces...)
	declared := map[string]bool{}
	for _, resource := range resources.Items {
		if e.isExposedBy(resource) {
			e.resources.value = append(e.resources.value, resource)
			for _, id := range resourceIDs(resource) {
				declared[id] = true
			}
		}
	}
	e.resources.forbidden = !resources.Everywhere && (e.hasService() && !resources.Covers(e.Service.Namespace) || !e.hasService() && e.account == nil)
	if e.account == nil {
		return err
	}
	for _, other := range e.undeclaredWays(resources.Items) {
		if !declared[other.ID] {
			stranger := &v1alpha1.NetworkResource{Status: v1alpha1.NetworkResourceStatus{ResourceIDs: []string{other.ID}}}
			stranger.Name, declared[other.ID] = other.Name, true
			e.resources.value = append(e.resources.value, stranger)
		}
	}
	return err
}

// undeclaredWays returns NetBird's resources that hold what is dialled. A cluster IP means something else elsewhere,
// so for a Service they must be in a network that this cluster's resources are in.
func (e *evidence) undeclaredWays(known []*v1alpha1.NetworkResource) []account.Resource {
	var destination access.Destination
	switch service := e.service.value; {
	case service != nil:
		destination.ClusterAddresses = access.Addresses(service.Spec.ClusterIPs...)
	case !e.hasService() && e.host != address.Address{}:
		destination.Addresses = []address.Address{e.host}
	}
	dialled := plan.TextsOf(slices.Concat(destination.Addresses, destination.ClusterAddresses))
	ways := destination.Ways(e.account, func(network account.Network, _ bool) bool {
		return slices.ContainsFunc(known, func(resource *v1alpha1.NetworkResource) bool { return resource.Status.NetworkID == network.ID })
	})
	return slices.DeleteFunc(ways, func(way account.Resource) bool {
		return !coversAny([]string{way.Address}, dialled) || e.hasService() && !way.Marker.IsZero()
	})
}

func (e *evidence) readRouter(ctx context.Context, r route) (err error) {
	key := r.resource.RouterInUse()
	if !r.isDeclared() {
		e.routers[key] = permitted[*v1alpha1.NetworkRouter]{forbidden: true}
		return nil
	}
	e.namespaces = append(e.namespaces, key.Namespace, r.resource.Namespace)
	if e.routers[key], err = ifPermitted(kube.Get[*v1alpha1.NetworkRouter](ctx, e.cluster, key)); err != nil {
		return err
	}
	if r.clusterSuffix() != "" {
		e.clusterDomains = readClusterDomains(ctx, e.cluster)
	}
	e.routingPods[key], err = readPodSet(ctx, e.cluster, key.Namespace, names.Router(key.Name).Selector())
	return err
}

// isExposedBy also counts an address that holds the one dialled, such as the whole Service range.
func (e *evidence) isExposedBy(resource *v1alpha1.NetworkResource) bool {
	isHost := e.host != address.Address{}
	if ref := resource.Spec.ServiceRef; ref != nil {
		return resource.Namespace == e.Service.Namespace && ref.Name == e.Service.Name && (!isHost || coversAny(resource.Status.Addresses, []string{e.host.String()}))
	}
	if isHost {
		return coversAny([]string{resource.Spec.Address}, []string{e.host.String()})
	}
	return e.service.value != nil && coversAny([]string{resource.Spec.Address}, e.service.value.Spec.ClusterIPs)
}

func coversAny(routed, ips []string) bool {
	return slices.ContainsFunc(routed, func(text string) bool {
		outer, err := address.Parse(text)
		return err == nil && slices.ContainsFunc(ips, func(ip string) bool {
			inner, err := address.Parse(ip)
			return err == nil && outer.Holds(inner)
		})
	})
}

func (e *evidence) chain() (shared []Link, paths []Path) {
	for _, resource := range e.resources.value {
		paths = append(paths, Path{Resource: kube.Key(resource), Links: route{e, resource}.links()})
	}
	if len(paths) == 0 {
		paths = []Path{{Links: []Link{e.missingResourceLink()}}}
	}
	if !e.hasService() {
		return []Link{Endpoints.is(Skipped, "it is no Service; whether %s answers is not tested", cmp.Or(e.name, e.Target.String()))}, paths
	}
	return []Link{e.serviceLink(), e.endpointsLink()}, paths
}

// rules returns NetBird's rules on the resource, whoever made them.
func (r route) rules() access.Rules {
	parts := plan.Each(r.enabledParts(), func(part account.Resource) netbird.Resource { return part.Resource })
	return r.judge().RulesOn(parts...)
}

// enabledParts returns the resource's counterparts that are routed.
func (r route) enabledParts() (parts []account.Resource) {
	for _, id := range resourceIDs(r.resource) {
		if part, found := r.account.Resources().Get(id); found && part.Enabled {
			parts = append(parts, part)
		}
	}
	return parts
}

// resourceIDs also reads a status that NetBird's own operator wrote.
func resourceIDs(resource *v1alpha1.NetworkResource) []string {
	if status := resource.Status; len(status.ResourceIDs) == 0 && status.ResourceID != "" {
		return []string{status.ResourceID}
	}
	return resource.Status.ResourceIDs
}
