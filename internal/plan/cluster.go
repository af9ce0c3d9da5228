package plan

import (
	"cmp"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// Object is a Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Cluster looks up Kubernetes objects that are already in memory. They must not be modified.
type Cluster interface {
	// Get fills in the object with the key, of into's kind.
	Get(key types.NamespacedName, into Object) (found bool)
	// Find returns the objects that an index has under a value.
	Find(index *Index, value string) []Object
	// Declares says whether an object of this cluster has the owner's kind, namespace and name.
	Declares(owner account.Owner) bool
}

// Index finds the objects of a kind by a value, without a scan.
type Index struct {
	Name   string
	Blank  Object
	Values func(Object) []string
}

func newIndex[T Object](name string, blank T, values func(T) []string) *Index {
	return &Index{Name: name, Blank: blank, Values: func(object Object) []string {
		return slices.DeleteFunc(values(object.(T)), func(value string) bool { return value == "" })
	}}
}

// AllNamespaces stands for every namespace, in RoutersByNamespace and in TrustedNamespaces.
const AllNamespaces = "*"

// The indexes.
var (
	// PodsBySet finds one peer set's pods by PeerSetKey, and all sets' by their namespace.
	PodsBySet = newIndex("peerSet", &corev1.Pod{}, func(pod *corev1.Pod) []string {
		return []string{pod.Namespace, PeerSetKey(pod.Namespace, names.PeerSet{App: pod.Labels[names.NameLabel], Owner: pod.Labels[names.InstanceLabel]})}
	})
	GroupsByName = newIndex("groupName", &v1alpha1.Group{}, func(group *v1alpha1.Group) []string {
		return []string{group.Spec.Name}
	})
	GroupsByID = newIndex("groupID", &v1alpha1.Group{}, func(group *v1alpha1.Group) []string {
		return []string{group.Status.GroupID}
	})
	ProxiesByNamespace = namespaceIndex(&v1alpha1.ClusterProxy{})
	RoutersByNamespace = newIndex("routerNamespace", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
		return []string{router.Namespace, AllNamespaces}
	})
	RoutersByNetwork = newIndex("networkID", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
		return []string{router.Status.NetworkID}
	})
	// ConnectedRouters finds a router by <namespace>/<name> while it has a connected peer. Reading
	// that from the router itself would wake all its resources with each change.
	ConnectedRouters = newIndex("connected", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
		if router.Status.ConnectedPeers == 0 || router.Status.RoutingPeerID == "" {
			return nil
		}
		return []string{KeyOf(router).String()}
	})
	RoutersByDomain = newIndex("dnsDomain", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
		return []string{strings.ToLower(router.Status.DNSDomain)}
	})
	// EndpointSlicesByService finds a headless Service's slices by <namespace>/<name>.
	EndpointSlicesByService = newIndex("service", &discoveryv1.EndpointSlice{}, func(slice *discoveryv1.EndpointSlice) []string {
		return []string{slice.Namespace + "/" + slice.Labels[discoveryv1.LabelServiceName]}
	})
	ResourcesByServiceName = newIndex("serviceDNSName", &v1alpha1.NetworkResource{}, func(resource *v1alpha1.NetworkResource) []string {
		return []string{strings.ToLower(resource.Status.ServiceDNSName)}
	})
	// RoutersWithRanges finds a router by <namespace>/<name>, for those who follow its status.virtualAddresses.
	RoutersWithRanges = newIndex("withRanges", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
		return []string{KeyOf(router).String()}
	})
	// ResourcesByLoadBalancer finds the resources whose addresses a Service is to have, by <namespace>/<name>.
	ResourcesByLoadBalancer = newIndex("loadBalancer", &v1alpha1.NetworkResource{}, func(resource *v1alpha1.NetworkResource) []string {
		if resource.Status.LoadBalancerName == "" {
			return nil
		}
		return []string{resource.Namespace + "/" + resource.Status.LoadBalancerName}
	})
	// LoadBalancersByAddress finds the Services of our class. It wakes nobody.
	LoadBalancersByAddress = newIndex("ingress", &corev1.Service{}, func(service *corev1.Service) []string {
		if !HasOurClass(service) {
			return nil
		}
		return loadBalancerAddresses(service)
	})
	ServicesByExternalIP = newIndex("externalIP", &corev1.Service{}, func(service *corev1.Service) (ips []string) {
		for _, text := range service.Spec.ExternalIPs {
			if ip, err := netip.ParseAddr(text); err == nil {
				ips = append(ips, ip.String())
			}
		}
		return ips
	})
	ZonesByDomain = newIndex("domain", &v1alpha1.DNSZone{}, func(zone *v1alpha1.DNSZone) []string {
		return []string{domainOf(zone)}
	})
)

func namespaceIndex(blank Object) *Index {
	return newIndex("namespaceOf"+KindOf(blank), blank, func(object Object) []string { return []string{object.GetNamespace()} })
}

// PeerSetKey is a set's value in PodsBySet.
func PeerSetKey(namespace string, set names.PeerSet) string {
	return namespace + "/" + set.App + "/" + set.Instance()
}

// Find returns the objects that an index has under a value, by namespace and name.
func Find[T Object](cluster Cluster, index *Index, value string) []T {
	var found []T
	for _, object := range cluster.Find(index, value) {
		found = append(found, object.(T))
	}
	slices.SortFunc(found, func(a, b T) int { return compareKeys(a, b) })
	return found
}

// findOthers leaves out the object that is being planned.
func findOthers[T Object](p *planner, index *Index, value string) []T {
	return slices.DeleteFunc(Find[T](p.in.Cluster, index, value), func(other T) bool {
		return KindOf(other) == KindOf(p.object) && KeyOf(other) == KeyOf(p.object)
	})
}

// local is the key of an object in the same namespace.
func (p *planner) local(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: p.object.GetNamespace(), Name: name}
}

// isDeclared says whether a marker is that of an object in this cluster, or may be.
func (p *planner) isDeclared(marker account.Marker) bool {
	return marker.Cluster == p.owner.Cluster && p.settings.Watches(marker.Namespace) && (p.isUnreadable(marker.Namespace) || p.in.Cluster.Declares(marker.Owner))
}

// KindOf goes by the Go type, because typed objects from the cache have no kind set.
func KindOf(object Object) string { return reflect.TypeOf(object).Elem().Name() }

// KeyOf returns an object's namespace and name.
func KeyOf(object Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Describe names an object in a message.
func Describe(object Object) string { return KindOf(object) + " " + KeyOf(object).String() }

// IsDeleting says whether the object has a deletion timestamp.
func IsDeleting(object Object) bool { return object.GetDeletionTimestamp() != nil }

// isLeaving says that an object is being deleted, and takes its NetBird objects with it.
func isLeaving(object v1alpha1.Object) bool {
	return IsDeleting(object) && object.GetLifecycle().DeletionPolicy != v1alpha1.DeletionPolicyOrphan
}

// exists tells an object that was read from a blank one.
func exists(object Object) bool { return object.GetUID() != "" }

func compareKeys(a, b Object) int {
	return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
}

// conditionOf returns a blank condition if the object has none of the type.
func conditionOf(object v1alpha1.Object, conditionType string) metav1.Condition {
	for _, condition := range object.GetConditions() {
		if condition.Type == conditionType {
			return condition
		}
	}
	return metav1.Condition{}
}

func isTrue(object v1alpha1.Object, conditionType string) bool {
	return conditionOf(object, conditionType).Status == metav1.ConditionTrue
}
