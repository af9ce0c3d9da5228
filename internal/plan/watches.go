package plan

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// Predicate says whether an update can change a plan. Nil says that each can.
type Predicate func(before, after Object) bool

// Watch is a type whose objects plans get by name.
type Watch struct {
	Blank     Object
	Predicate Predicate
	// Urgent says that an update or a deletion can take access away.
	Urgent bool
}

// Index finds the objects of a kind by a value, without a scan.
type Index struct {
	Name      string
	Blank     Object
	Values    func(Object) []string
	Predicate Predicate
}

func NewIndex[T Object](name string, blank T, predicate Predicate, values func(T) []string) *Index {
	return &Index{Name: name, Blank: blank, Predicate: predicate, Values: func(object Object) []string {
		return slices.DeleteFunc(values(object.(T)), func(value string) bool { return value == "" })
	}}
}

func namespaceIndex(name string, blank Object) *Index {
	return NewIndex(name, blank, SpecChanged, func(object Object) []string { return []string{object.GetNamespace()} })
}

func Comparing[T Object](differs func(before, after T) bool) Predicate {
	return func(before, after Object) bool { return differs(before.(T), after.(T)) }
}

// SpecChanged includes the start of a deletion, which raises the generation.
func SpecChanged(before, after Object) bool { return before.GetGeneration() != after.GetGeneration() }

// RouterChanged keeps a router's counts and conditions from waking its resources.
var RouterChanged = Comparing(func(before, after *v1alpha1.NetworkRouter) bool {
	return SpecChanged(before, after) || before.Status.NetworkID != after.Status.NetworkID
})

func MetadataChanged(before, after Object) bool {
	return !maps.Equal(before.GetLabels(), after.GetLabels()) || !maps.Equal(before.GetAnnotations(), after.GetAnnotations()) || IsDeleting(before) != IsDeleting(after)
}

// Edited leaves out a change to status alone.
func Edited(before, after Object) bool {
	return SpecChanged(before, after) || MetadataChanged(before, after)
}

var sharedWatches = []Watch{
	{Blank: &corev1.Namespace{}, Predicate: MetadataChanged, Urgent: true},
	{Blank: &corev1.Service{}, Urgent: true},
	{Blank: &corev1.Secret{}},
	{Blank: &appsv1.Deployment{}},
	{Blank: &policyv1.PodDisruptionBudget{}, Predicate: Comparing(func(before, after *policyv1.PodDisruptionBudget) bool {
		return reflect.DeepEqual(before.Status, after.Status)
	})},
}

// AllNamespaces stands for every namespace, in RoutersByNamespace and in TrustedNamespaces.
const AllNamespaces = "*"

var sharedIndexes = []*Index{
	PodsBySet, GroupsByName, GroupsByID, ProxiesByNamespace, RoutersByNamespace, RoutersByNetwork, ConnectedRouters, RoutersByDomain, ZonesByDomain, CustomSlices,
	ResourcesByService,
}

// The indexes that the shared rules use, or several kinds.
var (
	// PodsBySet finds one peer set's pods by PeerSetKey, and all sets' by their namespace.
	PodsBySet = NewIndex("peerSet", &corev1.Pod{}, nil, func(pod *corev1.Pod) []string {
		return []string{pod.Namespace, PeerSetKey(pod.Namespace, names.PeerSet{App: pod.Labels[names.NameLabel], Owner: pod.Labels[names.InstanceLabel]})}
	})
	// ResourcesByService finds them by <namespace>/<name> of their Service.
	ResourcesByService = NewIndex("serviceOf", &v1alpha1.NetworkResource{}, Comparing(func(before, after *v1alpha1.NetworkResource) bool {
		return !reflect.DeepEqual(before.Spec.ServiceRef, after.Spec.ServiceRef) || !slices.Equal(before.Status.VirtualAddresses, after.Status.VirtualAddresses)
	}), func(resource *v1alpha1.NetworkResource) []string {
		if resource.Spec.ServiceRef == nil {
			return nil
		}
		return []string{resource.Namespace + "/" + resource.Spec.ServiceRef.Name}
	})
	GroupsByName = NewIndex("groupName", &v1alpha1.Group{}, nil, func(group *v1alpha1.Group) []string { return []string{group.Spec.Name} })
	GroupsByID   = NewIndex("groupID", &v1alpha1.Group{}, nil, func(group *v1alpha1.Group) []string { return []string{group.Status.GroupID} })

	ProxiesByNamespace = namespaceIndex("proxyNamespace", &v1alpha1.ClusterProxy{})
	RoutersByNamespace = NewIndex("routerNamespace", &v1alpha1.NetworkRouter{}, RouterChanged, func(router *v1alpha1.NetworkRouter) []string {
		return []string{router.Namespace, AllNamespaces}
	})
	RoutersByNetwork = NewIndex("networkID", &v1alpha1.NetworkRouter{}, RouterChanged, func(router *v1alpha1.NetworkRouter) []string {
		return []string{router.Status.NetworkID}
	})
	// ConnectedRouters finds a router by <namespace>/<name> while it has a connected peer. Reading
	// that from the router itself would wake all its resources with each change.
	ConnectedRouters = ValueIndex("connected", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
		if router.Status.ConnectedPeers == 0 || router.Status.RoutingPeerID == "" && router.Spec.ExistingPeers == nil {
			return nil
		}
		return []string{KeyOf(router).String()}
	})
	RoutersByDomain = ValueIndex("dnsDomain", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
		return []string{strings.ToLower(router.Status.DNSDomain)}
	})
	ZonesByDomain = NewIndex("domain", &v1alpha1.DNSZone{}, SpecChanged, func(zone *v1alpha1.DNSZone) []string { return []string{DomainOf(zone)} })

	// CustomSlices finds, by <namespace>/<name>, those of a Service's slices that Kubernetes does not make from a selector.
	CustomSlices = NewIndex("customService", &discoveryv1.EndpointSlice{}, nil, func(slice *discoveryv1.EndpointSlice) []string {
		if slice.Labels[discoveryv1.LabelManagedBy] == SliceController {
			return nil
		}
		return []string{slice.Namespace + "/" + slice.Labels[discoveryv1.LabelServiceName]}
	})
)

// SliceController is the value of the label managed-by on the slices that Kubernetes makes from a selector.
const SliceController = "endpointslice-controller.k8s.io"

// ValueIndex is for plans that read nothing of an object but that it has the value.
func ValueIndex[T Object](name string, blank T, values func(T) []string) *Index {
	return NewIndex(name, blank, Comparing(func(before, after T) bool { return !slices.Equal(values(before), values(after)) }), values)
}

// PeerSetKey is a set's value in PodsBySet.
func PeerSetKey(namespace string, set names.PeerSet) string {
	return namespace + "/" + set.App + "/" + set.Instance()
}

// DomainOf is empty for a zone whose domain is invalid.
func DomainOf(zone *v1alpha1.DNSZone) string {
	domain, _ := address.ParseDomain(zone.Spec.Domain)
	return domain
}
