package preview

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// Cluster is what could be read of one. It has no Secret.
type Cluster struct {
	Objects []plan.Object
	// Unread names the kinds that the user may not list everywhere, and listedIn has the namespaces in which each was listed.
	Unread   []string
	listedIn map[string][]string
	// listLive is for what few plans ask for. It is nil without a cluster.
	listLive func(blank plan.Object) ([]plan.Object, error)
}

// partlyRead tells the operator's loop what the copy of a cluster lacks.
type partlyRead struct {
	*simulate.Cluster
	source Cluster
	assume func(format string, args ...any)
}

// Serves keeps the NetBird objects of what could not be listed from being taken for orphans.
func (c partlyRead) Serves(_ context.Context, kind *plan.Kind, namespace string) bool {
	name := plan.KindOf(kind.Blank)
	return !slices.Contains(c.source.Unread, name) || slices.Contains(c.source.listedIn[name], namespace)
}

// ListLive reads the cluster's own addresses when a router has addressRanges.
func (c partlyRead) ListLive(ctx context.Context, blank plan.Object, namespace string, options metav1.ListOptions, visit func(plan.Object)) error {
	if namespace != "" || c.source.listLive == nil {
		return c.Cluster.ListLive(ctx, blank, namespace, options, visit)
	}
	objects, err := c.source.listLive(blank)
	if apierrors.IsForbidden(err) {
		c.assume("you may not list %ss, so addressRanges are not compared with their addresses", plan.KindOf(blank))
		return nil
	}
	for _, object := range objects {
		visit(object)
	}
	return err
}

// ReadCluster falls back on the namespaces, and those of their routers, for what may not be listed in the whole cluster.
func ReadCluster(ctx context.Context, reader client.Reader, namespaces ...string) (Cluster, error) {
	cluster, err := readCluster(ctx, reader, namespaces)
	wider := slices.Clone(namespaces)
	for _, object := range cluster.Objects {
		if routed, hasRouter := object.(interface{ RouterKey() types.NamespacedName }); hasRouter && !slices.Contains(wider, routed.RouterKey().Namespace) {
			wider = append(wider, routed.RouterKey().Namespace)
		}
	}
	if err != nil || len(cluster.Unread) == 0 || len(wider) == len(namespaces) {
		return cluster, err
	}
	return readCluster(ctx, reader, wider)
}

func readCluster(ctx context.Context, reader client.Reader, namespaces []string) (cluster Cluster, err error) {
	cluster.listedIn = map[string][]string{}
	cluster.listLive = func(blank plan.Object) ([]plan.Object, error) { return listAnyVersion(ctx, reader, blank) }
	for _, blank := range append(kube.DeclaredKinds(), &appsv1.Deployment{}, &corev1.Pod{}, &discoveryv1.EndpointSlice{}) {
		found, err := listAnyVersion(ctx, reader, blank)
		if apierrors.IsForbidden(err) {
			found, cluster.listedIn[plan.KindOf(blank)], err = readEach(ctx, reader, blank, namespaces)
			if _, isOurs := blank.(v1alpha1.Object); isOurs || len(found) == 0 && !kube.IsNamespaced(blank) || plan.KindOf(blank) == hostname.IngressKind && slices.ContainsFunc(cluster.Objects, selectsRoutes) {
				cluster.Unread = append(cluster.Unread, plan.KindOf(blank))
			}
		}
		if err != nil {
			return cluster, err
		}
		cluster.Objects = append(cluster.Objects, found...)
	}
	return cluster, nil
}

func selectsRoutes(object plan.Object) bool {
	resource, isResource := object.(*v1alpha1.NetworkResource)
	return isResource && len(resource.Spec.HostnamesFrom) > 0
}

func readEach(ctx context.Context, reader client.Reader, blank plan.Object, namespaces []string) (objects []plan.Object, listedIn []string, err error) {
	for _, namespace := range plan.Sorted(namespaces) {
		var found []plan.Object
		if _, isNamespace := blank.(*corev1.Namespace); !isNamespace {
			found, err = listAnyVersion(ctx, reader, blank, client.InNamespace(namespace))
		} else if one, getErr := kube.Get[*corev1.Namespace](ctx, reader, client.ObjectKey{Name: namespace}); one != nil {
			found, err = []plan.Object{one}, getErr
		}
		if err == nil {
			objects, listedIn = append(objects, found...), append(listedIn, namespace)
		} else if !apierrors.IsForbidden(err) {
			return nil, nil, err
		}
	}
	return objects, listedIn, nil
}

func listAnyVersion(ctx context.Context, reader client.Reader, blank plan.Object, options ...client.ListOption) (objects []plan.Object, err error) {
	switch blank.(type) {
	case *appsv1.Deployment, *corev1.Pod:
		options = append(options, client.MatchingLabelsSelector{Selector: names.AnyPeerSet()})
	}
	var items []*unstructured.Unstructured
	if kinds, _, _ := kube.Scheme.ObjectKinds(blank); len(kinds) > 0 {
		items, err = kube.ListKind(ctx, reader, kinds[0], options...)
	} else {
		items, err = kube.ListGatewayKind(ctx, reader, plan.KindOf(blank), options...)
	}
	for _, item := range items {
		object := blank.DeepCopyObject().(plan.Object)
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, object); err != nil {
			return nil, fmt.Errorf("reading %s %s: %w", item.GetKind(), kube.Key(item), err)
		}
		objects = append(objects, object)
	}
	return objects, err
}
