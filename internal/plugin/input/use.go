package input

import (
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// OwnAnnotations returns those that are meant for the operator, also the misspelt ones and those written as labels.
func OwnAnnotations(object plan.Object) map[string]string {
	own := map[string]string{}
	for prefix, entries := range map[string]map[string]string{"": object.GetAnnotations(), "label ": object.GetLabels()} {
		for name, value := range entries {
			if annotation.IsOurs(name) {
				own[prefix+name] = value
			}
		}
	}
	return own
}

// IsMeantForUs says that an object addresses the operator by itself.
func IsMeantForUs(object plan.Object) bool {
	var ours bool
	switch object := object.(type) {
	case v1alpha1.Object:
		return true
	case *corev1.Service:
		ours = expose.HasOurClass(object)
	case *gatewayv1.Gateway:
		ours = gateway.ServesClass(string(object.Spec.GatewayClassName))
	case *gatewayv1.GatewayClass:
		ours = gateway.ServesClass(object.Name)
	}
	return ours || len(OwnAnnotations(object)) > 0
}

func (d declaration) isMeantForUs() bool {
	return IsMeantForUs(d.Object.Object) || len(d.mistakes) > 0 && manifests.Mentions(d.Source.JSON)
}

// Used returns the keys of the objects that bear on NetBird, and of what those refer to.
func Used(objects []Object) map[simulate.Key]bool {
	declared, used := map[simulate.Key][]declaration{}, map[simulate.Key]bool{}
	for _, object := range objects {
		key := simulate.KeyOf(object.Object)
		declared[key] = append(declared[key], declaration{Object: object})
	}
	for key := range usersOf(declared) {
		used[key] = true
	}
	return used
}

// usersOf is Used, with the objects that refer to each.
func usersOf(declared map[simulate.Key][]declaration) map[simulate.Key][]Object {
	users, ours := map[simulate.Key][]Object{}, map[simulate.Key]bool{}
	for key, declarations := range declared {
		ours[key] = slices.ContainsFunc(declarations, declaration.isMeantForUs)
	}
	use := func(kind string, key types.NamespacedName, by Object) {
		users[simulate.Key{Kind: kind, NamespacedName: key}] = append(users[simulate.Key{Kind: kind, NamespacedName: key}], by)
		users[simulate.Key{Kind: "Namespace", NamespacedName: types.NamespacedName{Name: key.Namespace}}] = nil
	}
	backendsIn, sources := map[string]bool{}, hostnameSources(declared)
	for key, declarations := range declared {
		for _, each := range declarations {
			object := each.Object.Object
			if isSelected(object, sources) {
				use(key.Kind, key.NamespacedName, each.Object)
				continue
			}
			if !each.isMeantForUs() && !slices.ContainsFunc(gateway.ParentsOf(object), func(parent gateway.Parent) bool {
				return ours[simulate.Key{Kind: "Gateway", NamespacedName: parent.Key}] || sources[parent.Key.String()]
			}) {
				continue
			}
			use(key.Kind, key.NamespacedName, each.Object)
			if resource, isResource := object.(*v1alpha1.NetworkResource); isResource && resource.Spec.ServiceRef != nil {
				use("Service", types.NamespacedName{Namespace: key.Namespace, Name: resource.Spec.ServiceRef.Name}, each.Object)
			}
			for backend := range gateway.BackendPorts(object) {
				use("Service", backend, each.Object)
				backendsIn[backend.Namespace] = true
			}
		}
	}
	for key, declarations := range declared {
		switch declarations[0].Object.Object.(type) {
		case *gatewayv1beta1.ReferenceGrant, *gatewayv1.BackendTLSPolicy:
			if backendsIn[key.Namespace] {
				users[key] = nil
			}
		}
	}
	return users
}

// hostnameSources has the keys of the classes and the Gateways that resources take their hostnames from.
func hostnameSources(declared map[simulate.Key][]declaration) map[string]bool {
	sources := map[string]bool{}
	for key, declarations := range declared {
		if resource, isResource := declarations[0].Object.Object.(*v1alpha1.NetworkResource); isResource {
			for _, source := range resource.Spec.HostnamesFrom {
				sources[hostname.SourceKey(key.Namespace, source)] = true
			}
		}
	}
	return sources
}

// isSelected is for the routes and the Gateways of other projects, whose backends are none of our business.
func isSelected(object plan.Object, sources map[string]bool) bool {
	switch object := object.(type) {
	case *networkingv1.Ingress:
		return sources[hostname.ClassOf(object)]
	case *gatewayv1.Gateway:
		return sources[plan.KeyOf(object).String()]
	case *gatewayv1.HTTPRoute:
		parents := gateway.ParentsOf(object)
		return len(parents) > 0 && !slices.ContainsFunc(parents, func(parent gateway.Parent) bool { return !sources[parent.Key.String()] })
	default:
		return false
	}
}

// meant drops other apps' Services of the same name. They are told by naming no namespace, and by having no user in their folder.
func meant(declarations []declaration, users []Object) []declaration {
	if _, isService := declarations[0].Object.Object.(*corev1.Service); !isService {
		return declarations
	}
	near := slices.DeleteFunc(slices.Clone(declarations), func(each declaration) bool {
		return each.Source.Namespace == "" && !slices.ContainsFunc(users, func(user Object) bool { return path.Dir(user.Source.Path) == path.Dir(each.Source.Path) })
	})
	if len(near) == 0 {
		return declarations
	}
	return near
}

// agree compares what the operator reads of two declarations, but for labels, which the cluster would merge.
func agree(a, b plan.Object) bool {
	_, isNamespace := a.(*corev1.Namespace)
	return maps.Equal(OwnAnnotations(a), OwnAnnotations(b)) && (isNamespace || simulate.HasSameSpec(a, b))
}
