package status

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// inventory reaches beyond the namespace where the user may, because routers, resources and policies refer across namespaces.
type inventory struct {
	// namespace is empty for all.
	namespace string
	byKind    map[string]kube.Visible[v1alpha1.Object]
	hidden    []string
}

func (in *inventory) inScope(namespace string) bool {
	return in.namespace == "" || namespace == in.namespace
}

// inTree are the kinds that are shown whether or not they have a problem. The routers come after those that name them.
var inTree = []string{v1alpha1.NetworkResourceKind, v1alpha1.NetworkEgressKind, v1alpha1.NetworkRouterKind, v1alpha1.ClusterProxyKind, v1alpha1.SidecarProfileKind, v1alpha1.ReverseProxyKind}

func otherKinds() []string {
	return slices.DeleteFunc(kinds.Names(), func(kind string) bool { return slices.Contains(inTree, kind) })
}

func readInventory(ctx context.Context, cluster client.Reader, namespace string) (_ *inventory, err error) {
	in := &inventory{namespace: namespace, byKind: map[string]kube.Visible[v1alpha1.Object]{}}
	for _, kind := range slices.Concat(inTree, otherKinds()) {
		fallback := []string{namespace}
		if kind == v1alpha1.NetworkRouterKind {
			fallback = append(fallback, in.routerNamespaces()...)
		}
		if in.byKind[kind], err = kube.ListVisibleLike(ctx, cluster, kinds.All.Named(kind).Blank.(v1alpha1.Object), client.MatchingLabels{}, fallback); err != nil {
			return nil, err
		}
		if !in.byKind[kind].Covers(namespace) {
			in.hidden = append(in.hidden, kind)
		}
	}
	if slices.Contains(in.hidden, v1alpha1.NetworkResourceKind) && slices.Contains(in.hidden, v1alpha1.NetworkRouterKind) {
		return nil, errors.New("you may list neither NetworkRouters nor NetworkResources here; choose a namespace with -n")
	}
	return in, nil
}

func (in *inventory) routerNamespaces() (namespaces []string) {
	for _, resource := range all[*v1alpha1.NetworkResource](in) {
		namespaces = append(namespaces, resource.RouterInUse().Namespace)
	}
	for _, egress := range all[*v1alpha1.NetworkEgress](in) {
		namespaces = append(namespaces, egress.RouterKey().Namespace)
	}
	return namespaces
}

func all[T v1alpha1.Object](in *inventory) []T {
	return plan.Each(in.byKind[reflect.TypeFor[T]().Elem().Name()].Items, func(object v1alpha1.Object) T { return object.(T) })
}
