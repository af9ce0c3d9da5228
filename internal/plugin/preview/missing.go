package preview

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

const (
	// UnknownPort stands for all the ports of a made-up Service, and UnknownPorts is how a report words it.
	UnknownPort  = 65533
	UnknownPorts = "the Service's own ports"
	// unknownGroup goes before the key of a made-up Group, as its name in NetBird.
	unknownGroup = "Group "
)

// unknownRouter carries the made-up resources. In their own namespace, it would make that trusted.
var unknownRouter = types.NamespacedName{Namespace: "unknown-namespace", Name: "unknown-router"}

// missing finds what some objects refer to and none of them is.
type missing struct {
	*Preview
	objects  []plan.Object
	declared map[simulate.Key]bool
	mayExist func(simulate.Key) bool
}

// AssumeMissing makes up what the objects refer to and lack, where mayExist holds. A grant must show whichever folder or chart has the rest.
// For a comparison, give it both sides: what one side declares is known to be absent from the other.
func (p *Preview) AssumeMissing(objects []input.Object, mayExist func(simulate.Key) bool) {
	m := missing{Preview: p, declared: map[simulate.Key]bool{}, mayExist: mayExist}
	for _, object := range objects {
		m.objects, m.declared[simulate.KeyOf(object.Object)] = append(m.objects, object.Object), true
	}
	p.Engine.WasGranted = p.IsAssumed
	m.assumeControllers()
	backends := m.assumeBackends(m.assumeGateways())
	for _, object := range m.objects {
		if _, isOurs := object.(v1alpha1.Object); isOurs {
			visitSpec(simulate.Field(object, "Spec"), func(field any) { m.assumeReferent(object.GetNamespace(), field, backends) })
		}
	}
}

func (m missing) lacks(key simulate.Key) bool {
	return !m.declared[key] && m.Cluster.Object(key) == nil && m.mayExist(key)
}

// add stores a made-up object. Its note goes on with what is taken of it, if there is one.
func (m missing) add(key simulate.Key, object plan.Object, note string) {
	object.SetNamespace(key.Namespace)
	object.SetName(key.Name)
	m.assumed[key], m.hasUnknownPorts = true, m.hasUnknownPorts || key.Kind == "Service"
	if m.Cluster.Apply(object); note != "" {
		m.Missing = append(m.Missing, fmt.Sprintf("%s is not in the input, and is taken to %s", key, note))
	}
}

func (m missing) assumeReferent(namespace string, field any, backends map[types.NamespacedName][]int32) {
	switch field := field.(type) {
	case v1alpha1.NetworkResourceSpec:
		if field.ServiceRef != nil {
			m.assumeService(simulate.NewKey("Service", namespace, field.ServiceRef.Name), nil)
		}
	case v1alpha1.Destination:
		if field.ResourceRef != nil {
			m.assumeResource(simulate.NewKey(v1alpha1.NetworkResourceKind, namespace, field.ResourceRef.Name), backends)
		}
	case v1alpha1.GroupReference:
		if field.LocalRef == nil || slices.ContainsFunc(names.PeerSetApps, func(app string) bool { return strings.HasPrefix(field.LocalRef.Name, app+"-") }) {
			return
		}
		if key := simulate.NewKey(v1alpha1.GroupKind, namespace, field.LocalRef.Name); m.lacks(key) {
			m.add(key, &v1alpha1.Group{Spec: v1alpha1.GroupSpec{Name: unknownGroup + key.NamespacedName.String()}}, "exist, under a name that is not known")
		}
	case v1alpha1.SidecarProfileSpec:
		if field.SetupKeyRef == nil {
			return
		}
		if key := simulate.NewKey(v1alpha1.SetupKeyKind, namespace, field.SetupKeyRef.Name); m.lacks(key) {
			m.add(key, &v1alpha1.SetupKey{Spec: v1alpha1.SetupKeySpec{Name: key.Name, Ephemeral: true}}, "exist, with groups that are not known")
		}
	}
}

func serviceWith(ports ...int32) *corev1.Service {
	service := &corev1.Service{Spec: corev1.ServiceSpec{Selector: map[string]string{"pods": "unknown"}}}
	for _, port := range slices.Compact(slices.Sorted(slices.Values(append(ports, UnknownPort)))) {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Port: port})
	}
	return service
}

func (m missing) assumeService(key simulate.Key, ports []int32) {
	// An egress makes a Service of its name.
	if m.lacks(key) && !m.declared[simulate.NewKey(v1alpha1.NetworkEgressKind, key.Namespace, key.Name)] {
		m.add(key, serviceWith(ports...), "exist, with ports that are not known")
	}
}

// assumeResource leaves out those that the operator may make for a Service or a route.
func (m missing) assumeResource(key simulate.Key, backends map[types.NamespacedName][]int32) {
	if !m.lacks(key) || backends[key.NamespacedName] != nil || slices.ContainsFunc(m.objects, func(object plan.Object) bool {
		service, isService := object.(*corev1.Service)
		return isService && plan.KeyOf(service) == key.NamespacedName && expose.IsAnnotated(service)
	}) {
		return
	}
	if router := (simulate.Key{Kind: v1alpha1.NetworkRouterKind, NamespacedName: unknownRouter}); m.Cluster.Object(router) == nil {
		m.add(router, &v1alpha1.NetworkRouter{}, "")
	}
	service := simulate.NewKey("Service", key.Namespace, "unknown-"+digest.Of(key.Name))
	m.add(service, serviceWith(), "")
	m.add(key, &v1alpha1.NetworkResource{Spec: v1alpha1.NetworkResourceSpec{
		NetworkRouterRef: v1alpha1.RouterReference{Namespace: unknownRouter.Namespace, Name: unknownRouter.Name}, ServiceRef: &v1alpha1.LocalReference{Name: service.Name},
	}}, "exist")
}

// assumeGateways takes a missing one for ours if one of its routes has an annotation of ours. It returns all that are ours.
func (m missing) assumeGateways() (ours map[types.NamespacedName]bool) {
	ours, refs := map[types.NamespacedName]bool{}, map[types.NamespacedName][]gatewayv1.ParentReference{}
	var lacking []simulate.Key
	for _, object := range m.objects {
		if _, isGateway := object.(*gatewayv1.Gateway); isGateway && m.Serves(object) {
			ours[plan.KeyOf(object)] = true
		}
		for _, parent := range gateway.ParentsOf(object) {
			refs[parent.Key] = append(refs[parent.Key], parent.Ref)
			if key := (simulate.Key{Kind: "Gateway", NamespacedName: parent.Key}); !ours[parent.Key] && input.IsMeantForUs(object) && m.lacks(key) {
				ours[parent.Key], lacking = true, append(lacking, key)
			}
		}
	}
	for _, key := range lacking {
		router := key.Name
		for _, object := range slices.Backward(m.objects) {
			if plan.KindOf(object) == v1alpha1.NetworkRouterKind && object.GetNamespace() == key.Namespace {
				router = object.GetName()
			}
		}
		m.add(key, gateway.Permissive(key.NamespacedName, router, refs[key.NamespacedName]), "be a public one of NetBird's that takes every route, also with no login")
	}
	return ours
}

// assumeBackends returns those of the routes of our Gateways.
func (m missing) assumeBackends(gateways map[types.NamespacedName]bool) map[types.NamespacedName][]int32 {
	backends, visitors, granting := map[types.NamespacedName][]int32{}, map[string][]gatewayv1.ReferenceGrantFrom{}, map[string]bool{}
	for _, object := range m.objects {
		if _, isGrant := object.(*gatewayv1beta1.ReferenceGrant); isGrant {
			granting[object.GetNamespace()] = true
		}
		if !slices.ContainsFunc(gateway.ParentsOf(object), func(parent gateway.Parent) bool { return gateways[parent.Key] }) {
			continue
		}
		for key, ports := range gateway.BackendPorts(object) {
			if backends[key] = append(backends[key], ports...); key.Namespace != object.GetNamespace() {
				from := gatewayv1.ReferenceGrantFrom{Group: gatewayv1.GroupName, Kind: gatewayv1.Kind(plan.KindOf(object)), Namespace: gatewayv1.Namespace(object.GetNamespace())}
				visitors[key.Namespace] = append(visitors[key.Namespace], from)
			}
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(backends), func(a, b types.NamespacedName) int { return strings.Compare(a.String(), b.String()) }) {
		m.assumeService(simulate.Key{Kind: "Service", NamespacedName: key}, backends[key])
	}
	for _, namespace := range slices.Sorted(maps.Keys(visitors)) {
		if key := simulate.NewKey("ReferenceGrant", namespace, "unknown"); !granting[namespace] && m.lacks(key) {
			m.add(key, &gatewayv1beta1.ReferenceGrant{Spec: gatewayv1.ReferenceGrantSpec{From: visitors[namespace], To: []gatewayv1.ReferenceGrantTo{{Kind: "Service"}}}}, "")
			m.Missing = append(m.Missing, fmt.Sprintf("no ReferenceGrant of namespace %s is in the input, and one is taken to let the routes use its Services", namespace))
		}
	}
	return backends
}

// IsUnknownGroup says that a group's real name is not known, so that no limit or assertion can be compared with it.
func IsUnknownGroup(name string) bool {
	return strings.HasPrefix(name, unknownGroup) || strings.HasPrefix(name, UnnamedGroup)
}

// AssumeWidestLimits has a made-up namespace allow all that its objects ask for, unless one of the objects is that Namespace.
func (p *Preview) AssumeWidestLimits(objects []input.Object) {
	p.knownNamespaces = map[string]bool{}
	for _, object := range objects {
		if _, isNamespace := object.Object.(*corev1.Namespace); isNamespace {
			p.knownNamespaces[object.GetName()] = true
		}
	}
}

// HasUnknownLimits says that AssumeWidestLimits holds for a namespace.
func (p *Preview) HasUnknownLimits(namespace string) bool {
	return p.knownNamespaces != nil && !p.knownNamespaces[namespace]
}

// assumeNamespaces makes those that are missing, trusted and without limits. Offline, they get the labels that routers and Gateways select by.
func (p *Preview) assumeNamespaces() {
	wanted, seen := p.selectedLabels(), map[string]bool{"": true}
	for _, blank := range kube.DeclaredKinds() {
		for _, object := range p.Cluster.Objects(plan.KindOf(blank)) {
			name := object.GetNamespace()
			key := simulate.NewKey("Namespace", "", name)
			if seen[name] || p.Cluster.Object(key) != nil && !p.assumed[key] {
				continue
			}
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels.Merge(wanted, labels.Set{corev1.LabelMetadataName: name})}}
			if p.HasUnknownLimits(name) {
				namespace.Annotations = map[string]string{v1alpha1.AllowedAddressesAnnotation: "*"}
				if p.Settings.RestrictNamespaces {
					namespace.Annotations[v1alpha1.AllowedSourceGroupsAnnotation], namespace.Annotations[v1alpha1.AllowedMemberGroupsAnnotation] = "*", "*"
				}
			}
			if !slices.Contains(p.Settings.TrustedNamespaces, name) {
				p.Settings.TrustedNamespaces = append(p.Settings.TrustedNamespaces, name)
			}
			seen[name], p.assumed[key] = true, true
			p.Cluster.Apply(namespace)
		}
	}
}

func (p *Preview) selectedLabels() labels.Set {
	selected := labels.Set{}
	for _, selector := range p.NamespaceSelectors() {
		if !p.offline {
			break
		}
		maps.Copy(selected, selector.MatchLabels)
		for _, requirement := range selector.MatchExpressions {
			if requirement.Operator == metav1.LabelSelectorOpIn || requirement.Operator == metav1.LabelSelectorOpExists {
				selected[requirement.Key] = append(slices.Clip(requirement.Values), "")[0]
			}
		}
	}
	return selected
}

// NamespaceSelectors returns those by which routers and our Gateways let namespaces in.
func (p *Preview) NamespaceSelectors() (selectors []*metav1.LabelSelector) {
	for _, router := range Objects[*v1alpha1.NetworkRouter](p) {
		selectors = append(selectors, router.Spec.AllowedNamespaces)
	}
	for _, each := range Objects[*gatewayv1.Gateway](p) {
		for _, listener := range each.Spec.Listeners {
			if allowed := listener.AllowedRoutes; allowed != nil && allowed.Namespaces != nil && p.Serves(each) {
				selectors = append(selectors, allowed.Namespaces.Selector)
			}
		}
	}
	return slices.DeleteFunc(selectors, func(selector *metav1.LabelSelector) bool { return selector == nil })
}
