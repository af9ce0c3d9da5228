package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/target"
)

// find says what the target is, and reads all that bears on it.
func (s *survey) find(ctx context.Context) (found destination, err error) {
	if s.Target.IsHost() {
		found, err = s.atHost(ctx, s.Target.Host)
	} else {
		found, err = s.named(ctx)
	}
	if err != nil {
		return nil, err
	}
	return found, s.readAccess(ctx)
}

// named takes a name that nothing has for a Service's, which the chain then misses.
func (s *survey) named(ctx context.Context) (destination, error) {
	kinds := s.Target.Kinds()
	for _, kind := range kinds {
		if found, err := ifPermitted(s.ofKind(ctx, kind, s.Target.Key)); found.value != nil || err != nil {
			return found.value, err
		} else if found.forbidden && kind == target.ServiceKind {
			break
		}
	}
	if other := s.Target.Otherwise; other != nil {
		s.Target, s.namespaces = *other, []string{other.Key.Namespace}
		return s.named(ctx)
	}
	if kinds[0] != target.ServiceKind {
		return nil, fmt.Errorf("there is no %s that you may read and the operator serves", s.Target)
	}
	return s.routed(ctx, &evidence{Service: s.Target.Key})
}

// ofKind returns nil if there is no such object.
func (s *survey) ofKind(ctx context.Context, kind string, key types.NamespacedName) (destination, error) {
	switch kind {
	case target.ServiceKind:
		return with(ctx, s, key, func(service *corev1.Service) (destination, error) {
			if owner := metav1.GetControllerOf(service); owner != nil && owner.Kind == v1alpha1.NetworkEgressKind {
				return s.ofKind(ctx, owner.Kind, types.NamespacedName{Namespace: key.Namespace, Name: owner.Name})
			}
			return s.routed(ctx, &evidence{Service: key})
		})
	case v1alpha1.NetworkResourceKind:
		return with(ctx, s, key, func(resource *v1alpha1.NetworkResource) (destination, error) { return s.routed(ctx, only(resource)) })
	case v1alpha1.ClusterProxyKind:
		return with(ctx, s, key, func(proxy *v1alpha1.ClusterProxy) (destination, error) { return s.readProxy(ctx, proxy) })
	case v1alpha1.NetworkEgressKind:
		return with(ctx, s, key, func(egress *v1alpha1.NetworkEgress) (destination, error) { return s.readEgress(ctx, egress) })
	case v1alpha1.NameserverGroupKind:
		return with(ctx, s, key, func(group *v1alpha1.NameserverGroup) (destination, error) {
			if err := s.readAlso(ctx, account.NameserverGroups); err != nil {
				return nil, err
			}
			found := s.lookupOf(group)
			return found, found.readServers(ctx)
		})
	case v1alpha1.ReverseProxyKind:
		return with(ctx, s, key, func(proxy *v1alpha1.ReverseProxy) (destination, error) { return reverseProxyTarget{s, proxy}, nil })
	case target.RouteKind:
		found, err := with(ctx, s, key, func(published *v1alpha1.PublishedRoute) (destination, error) {
			return s.readPublished(ctx, published, "")
		})
		if found != nil || err != nil {
			return found, err
		}
	}
	route := v1alpha1.RouteReference{Kind: kind, Namespace: key.Namespace, Name: key.Name}
	return s.servingHostname(ctx, func(entry v1alpha1.HostnameStatus) bool { return entry.Route == route })
}

func with[T interface {
	comparable
	client.Object
}](ctx context.Context, s *survey, key types.NamespacedName, use func(T) (destination, error)) (destination, error) {
	var none T
	object, err := kube.Get[T](ctx, s.cluster, key)
	if object == none {
		return nil, err
	}
	return use(object)
}

func only(resource *v1alpha1.NetworkResource) *evidence {
	e := &evidence{Service: target.ServiceOf(resource)}
	e.resources.value = []*v1alpha1.NetworkResource{resource}
	return e
}

func (s *survey) routed(ctx context.Context, e *evidence) (destination, error) {
	e.survey, e.port = s, cmp.Or(e.port, s.Port)
	return e, e.read(ctx)
}

func (s *survey) atHost(ctx context.Context, host address.Address) (destination, error) {
	if found, err := s.servingName(ctx, host.String()); found != nil || err != nil {
		return found, err
	}
	e := &evidence{host: host}
	resources, err := kube.ListVisible[*v1alpha1.NetworkResource](ctx, s.cluster, s.namespaces...)
	if err != nil {
		return nil, err
	}
	if s.resolve(e, resources.Items); e.name == "" && host.IsDomain() {
		if found, err := s.withoutRecord(ctx, host, resources.Items); found != nil || err != nil {
			return found, err
		}
	}
	if s.account != nil {
		if peers := s.account.PeersAt(e.host); len(peers) > 0 {
			return &peerTarget{survey: s, peers: peers, name: e.name}, nil
		}
	}
	for _, resource := range resources.Items {
		if resource.Spec.ServiceRef != nil && coversAny(resource.Status.Addresses, []string{e.host.String()}) {
			e.Service = target.ServiceOf(resource)
			return s.routed(ctx, e)
		}
	}
	// A Service that a range exposes still has its ports and its pods.
	services, err := kube.ListVisible[*corev1.Service](ctx, s.cluster, s.namespaces...)
	if err != nil {
		return nil, err
	}
	for _, service := range services.Items {
		if slices.Contains(service.Spec.ClusterIPs, e.host.String()) && slices.ContainsFunc(resources.Items, e.isExposedBy) {
			e.Service = client.ObjectKeyFromObject(service)
		}
	}
	return s.routed(ctx, e)
}

// withoutRecord returns nil for a name that a resource or a peer has itself, and for one that nothing answers.
func (s *survey) withoutRecord(ctx context.Context, host address.Address, resources []*v1alpha1.NetworkResource) (destination, error) {
	name := host.String()
	if slices.ContainsFunc(resources, func(resource *v1alpha1.NetworkResource) bool {
		return coversAny(append([]string{resource.Spec.Address}, resource.Status.Addresses...), []string{name})
	}) || s.account != nil && len(s.account.PeersAt(host))+len(s.account.ResourcesOverlapping(host)) > 0 {
		return nil, nil
	}
	if found, err := s.servingHostname(ctx, func(entry v1alpha1.HostnameStatus) bool { return entry.Name == address.WildcardOver(name) }); found != nil || err != nil {
		return found, err
	}
	return s.lookingUp(ctx, name)
}

// resolve follows a name of a zone to what it points to: by the operator's records, else by NetBird's.
func (s *survey) resolve(e *evidence, resources []*v1alpha1.NetworkResource) {
	name, content := e.host.String(), ""
	for _, resource := range resources {
		for _, record := range resource.Status.Records {
			if strings.EqualFold(record.Name, name) {
				content = cmp.Or(content, record.Content)
			}
		}
	}
	if s.account != nil && e.host.IsDomain() {
		for _, record := range s.account.Records().Find(account.AtDomain(name)) {
			content = cmp.Or(content, record.Content)
		}
	}
	if host, err := address.Parse(content); err == nil {
		e.name, e.host = name, host
	}
}

// servingName returns the route or the ClusterProxy that has a name, or nil.
func (s *survey) servingName(ctx context.Context, name string) (destination, error) {
	routes, routesErr := kube.ListVisible[*v1alpha1.PublishedRoute](ctx, s.cluster, s.namespaces...)
	for _, published := range routes.Items {
		if slices.ContainsFunc(published.Status.Services, func(service v1alpha1.PublishedService) bool { return strings.EqualFold(service.Hostname, name) }) {
			return s.readPublished(ctx, published, name)
		}
	}
	proxies, err := kube.ListVisible[*v1alpha1.ClusterProxy](ctx, s.cluster, s.namespaces...)
	for _, proxy := range proxies.Items {
		if strings.HasPrefix(name+".", proxy.Spec.ClusterName+workload.ProxyLabelSuffix+".") {
			return s.readProxy(ctx, proxy)
		}
	}
	if err = cmp.Or(routesErr, err); err != nil {
		return nil, err
	}
	return s.servingHostname(ctx, func(entry v1alpha1.HostnameStatus) bool { return entry.Name == name })
}
