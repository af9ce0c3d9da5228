package controller

import (
	"context"
	"fmt"
	"maps"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/selection"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// CacheOptions keep the cache to the operator's own objects, and to the fields that it reads.
func CacheOptions() cache.Options {
	peerSets := cache.ByObject{Label: names.AnyPeerSet()}
	managed := cache.ByObject{Label: labels.SelectorFromSet(labels.Set{names.ManagedByLabel: names.Operator})}
	return cache.Options{
		// A kind that is read without being watched would start an informer for the whole cluster.
		ReaderFailOnMissingInformer: true,
		NewInformer:                 newInformer,
		DefaultTransform: func(item any) (any, error) {
			if object, ok := item.(client.Object); ok {
				trim(object)
			}
			return item, nil
		},
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Secret{}:                managed,
			&rbacv1.Role{}:                  managed,
			&rbacv1.RoleBinding{}:           managed,
			&networkingv1.NetworkPolicy{}:   managed,
			&corev1.Pod{}:                   peerSets,
			&appsv1.Deployment{}:            peerSets,
			&policyv1.PodDisruptionBudget{}: peerSets,
			&discoveryv1.EndpointSlice{}:    {Label: headlessSlices()},
		},
	}
}

func trim(object client.Object) {
	object.SetManagedFields(plan.ChildManagedFields(object))
	switch object := object.(type) {
	case *corev1.Secret:
		// Left whole, because Secrets are written back.
	case *corev1.Service:
		if object.Annotations = ownAnnotations(object.Annotations); object.Labels[networkegress.RouterLabel] == "" && object.Labels[names.ManagedByLabel] != names.Operator {
			object.Labels = ownAnnotations(object.Labels)
		}
	case *corev1.Namespace:
		object.Annotations = ownAnnotations(object.Annotations)
	case *networkingv1.Ingress:
		trimIngress(object)
	case *corev1.Pod:
		trimPod(object)
	case *discoveryv1.EndpointSlice:
		trimEndpointSlice(object)
	default:
		// On a child, it shows that a user has declared the object.
		if annotations := object.GetAnnotations(); annotations[plan.AppliedAnnotation] == "" {
			delete(annotations, corev1.LastAppliedConfigAnnotation)
		}
	}
}

// ownAnnotations is for labels too, where one of ours is a mistake that may narrow.
func ownAnnotations(annotations map[string]string) map[string]string {
	maps.DeleteFunc(annotations, func(name, _ string) bool { return !annotation.IsOurs(name) })
	if len(annotations) == 0 {
		return nil
	}
	return annotations
}

// newInformer lists Services a page at a time, and trims each page. An API server that cannot stream a list sends it
// whole, and holding that would be the operator's peak of memory.
func newInformer(source toolscache.ListerWatcher, blank runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	if _, isService := blank.(*corev1.Service); isService {
		whole := toolscache.ToListerWatcherWithContext(source)
		source = &toolscache.ListWatch{WatchFuncWithContext: whole.WatchWithContext, ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			// With a version, the API server ignores the limit.
			options.ResourceVersion, options.Limit = "", pageSize
			page, err := whole.ListWithContext(ctx, options)
			if err != nil {
				return nil, err
			}
			return page, meta.EachListItem(page, func(item runtime.Object) error { trim(item.(client.Object)); return nil })
		}}
	}
	return toolscache.NewSharedIndexInformer(source, blank, resync, indexers)
}

// trimIngress keeps its class, its hosts and our annotations.
func trimIngress(ingress *networkingv1.Ingress) {
	class := hostname.ClassOf(ingress)
	ingress.Spec = networkingv1.IngressSpec{IngressClassName: &class, Rules: plan.Each(ingress.Spec.Rules, func(rule networkingv1.IngressRule) networkingv1.IngressRule {
		return networkingv1.IngressRule{Host: rule.Host}
	})}
	ingress.Annotations, ingress.Labels, ingress.Status = ownAnnotations(ingress.Annotations), ownAnnotations(ingress.Labels), networkingv1.IngressStatus{}
}

// trimPod keeps what tells which peer a pod is.
func trimPod(pod *corev1.Pod) {
	pod.Spec = workload.HostnameSpec(pod)
	pod.Annotations = ownAnnotations(pod.Annotations)
}

// headlessSlices selects the EndpointSlices of headless Services. No others are needed.
func headlessSlices() labels.Selector {
	// The key is a constant, and valid.
	headless, _ := labels.NewRequirement(corev1.IsHeadlessService, selection.Exists, nil)
	return labels.NewSelector().Add(*headless)
}

// trimEndpointSlice keeps the ports, whose they are, and the pods' addresses and names.
func trimEndpointSlice(slice *discoveryv1.EndpointSlice) {
	slice.Labels = map[string]string{discoveryv1.LabelServiceName: slice.Labels[discoveryv1.LabelServiceName]}
	slice.Annotations, slice.OwnerReferences = nil, nil
	for i, endpoint := range slice.Endpoints {
		slice.Endpoints[i] = discoveryv1.Endpoint{Addresses: endpoint.Addresses, Hostname: endpoint.Hostname}
	}
}

// sliceCache has the EndpointSlices that Kubernetes does not make from a selector. It is apart from the manager's
// cache, which has those of headless Services: one selector cannot give both.
type sliceCache struct{ cache.Cache }

// Start keeps quiet, since the manager's cache logs the state of the same namespaces.
func (c sliceCache) Start(ctx context.Context) error {
	return c.Cache.Start(log.IntoContext(ctx, log.FromContext(ctx).V(1)))
}

// GetCache has the manager start it with its other caches, before any controller.
func (c sliceCache) GetCache() cache.Cache { return c.Cache }

func newSliceCache(mgr manager.Manager, watched []string) (sliceCache, error) {
	// The key and the value are constants, and valid.
	notFromSelector, _ := labels.NewRequirement(discoveryv1.LabelManagedBy, selection.NotEquals, []string{plan.SliceController})
	c, err := namespaces.NewCache(watched, func(string, namespaces.State) {})(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), DefaultTransform: cache.TransformStripManagedFields(),
		NewInformer: toolscache.NewSharedIndexInformer, DefaultLabelSelector: labels.NewSelector().Add(*notFromSelector),
	})
	if err != nil {
		return sliceCache{}, fmt.Errorf("watching EndpointSlices: %w", err)
	}
	return sliceCache{c}, mgr.Add(sliceCache{c})
}
