package status

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// inventory reaches beyond the namespace where the user may, because routers, resources and policies refer across namespaces.
type inventory struct {
	cluster client.Reader
	// namespace is empty for all.
	namespace string
	resources kube.Visible[*v1alpha1.NetworkResource]
	routers   kube.Visible[*v1alpha1.NetworkRouter]
	policies  kube.Visible[*v1alpha1.AccessPolicy]
	groups    kube.Visible[*v1alpha1.Group]
	zones     kube.Visible[*v1alpha1.DNSZone]
	keys      kube.Visible[*v1alpha1.SetupKey]
	proxies   kube.Visible[*v1alpha1.ClusterProxy]
	profiles  kube.Visible[*v1alpha1.SidecarProfile]
	egresses  kube.Visible[*v1alpha1.NetworkEgress]
	routes    kube.Visible[*v1alpha1.PublishedRoute]
	hidden    []string
	// err stops further reads.
	err error
}

func (in *inventory) inScope(namespace string) bool {
	return in.namespace == "" || namespace == in.namespace
}

func readInventory(ctx context.Context, cluster client.Reader, namespace string) (*inventory, error) {
	in := &inventory{cluster: cluster, namespace: namespace}
	in.resources = list[*v1alpha1.NetworkResource](ctx, in, v1alpha1.NetworkResourceKind)
	var routerNamespaces []string
	for _, resource := range in.resources.Items {
		routerNamespaces = append(routerNamespaces, resource.RouterInUse().Namespace)
	}
	in.egresses = list[*v1alpha1.NetworkEgress](ctx, in, v1alpha1.NetworkEgressKind)
	for _, egress := range in.egresses.Items {
		routerNamespaces = append(routerNamespaces, egress.RouterKey().Namespace)
	}
	in.routers = list[*v1alpha1.NetworkRouter](ctx, in, v1alpha1.NetworkRouterKind, routerNamespaces...)
	if in.err == nil && !in.resources.Covers(namespace) && !in.routers.Covers(namespace) {
		return nil, errors.New("you may list neither NetworkRouters nor NetworkResources here; choose a namespace with -n")
	}
	in.policies = list[*v1alpha1.AccessPolicy](ctx, in, v1alpha1.AccessPolicyKind)
	in.groups = list[*v1alpha1.Group](ctx, in, v1alpha1.GroupKind)
	in.zones = list[*v1alpha1.DNSZone](ctx, in, v1alpha1.DNSZoneKind)
	in.keys = list[*v1alpha1.SetupKey](ctx, in, v1alpha1.SetupKeyKind)
	in.proxies = list[*v1alpha1.ClusterProxy](ctx, in, v1alpha1.ClusterProxyKind)
	in.profiles = list[*v1alpha1.SidecarProfile](ctx, in, v1alpha1.SidecarProfileKind)
	in.routes = list[*v1alpha1.PublishedRoute](ctx, in, v1alpha1.PublishedRouteKind)
	return in, in.err
}

func list[T client.Object](ctx context.Context, in *inventory, kind string, fallback ...string) (visible kube.Visible[T]) {
	if in.err != nil {
		return visible
	}
	visible, in.err = kube.ListVisible[T](ctx, in.cluster, append(fallback, in.namespace)...)
	if !visible.Covers(in.namespace) {
		in.hidden = append(in.hidden, kind)
	}
	return visible
}
