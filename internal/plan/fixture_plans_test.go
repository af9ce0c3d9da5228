package plan_test

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

func (f *fixture) callPlan(object plan.Object, in plan.Input) (_ plan.Result, keepStatus func()) {
	switch object := object.(type) {
	case *v1alpha1.Group:
		owner := metav1.GetControllerOf(object)
		kept := owner != nil && !plan.IsFromService(object) && !plan.IsDeleting(f.find(ref{owner.Kind, owner.Name}))
		result, status := plan.Group(in, *object, kept)
		return result, func() { object.Status = status }
	case *v1alpha1.AccessPolicy:
		result, status := plan.AccessPolicy(in, *object)
		return result, func() { object.Status = status }
	case *v1alpha1.NetworkResource:
		result, status := plan.NetworkResource(in, *object, get[*v1alpha1.AccessPolicy](f, names.ResourcePolicy(object.Name)))
		return result, func() { object.Status = status }
	case *v1alpha1.DNSZone:
		result, status := plan.DNSZone(in, *object)
		return result, func() { object.Status = status }
	case *v1alpha1.SetupKey:
		result, status := plan.SetupKey(in, *object, plan.KeySecret{Object: f.secretOf(object), Live: !f.cachedOnly})
		return result, func() { object.Status = status }
	case *v1alpha1.NetworkRouter:
		result, status := plan.NetworkRouter(in, *object, f.peerSetOf(object), f.clusterRanges...)
		return result, func() { object.Status = status }
	case *v1alpha1.PublishedRoute:
		result, status := plan.PublishedRoute(in, *object)
		return result, func() { object.Status = status }
	default:
		return f.follow(object, in), func() {}
	}
}

// follow plans an object of a kind that is not the operator's own.
func (f *fixture) follow(object plan.Object, in plan.Input) plan.Result {
	switch object := object.(type) {
	case *gatewayv1.GatewayClass:
		return plan.GatewayClass(in, object)
	case *gatewayv1.Gateway:
		return plan.Gateway(in, object)
	case *corev1.Service:
		result := plan.Service(in, object, f.find(ref{v1alpha1.NetworkResourceKind, refTo(object).name}).(*v1alpha1.NetworkResource))
		if plan.HasOurClass(object) {
			result.Children = append(result.Children, plan.LoadBalancer(in, object, f.slicesOf).Children...)
		}
		if f.settings.GatewayAPI {
			result.Children = append(result.Children, plan.Backend(in, object).Children...)
		}
		return result
	default:
		return plan.Route(in, object)
	}
}

func (f *fixture) isPlanned(object plan.Object) bool {
	switch object := object.(type) {
	case v1alpha1.Object, *gatewayv1.GatewayClass, *gatewayv1.Gateway, *gatewayv1.HTTPRoute, *gatewayv1.TCPRoute:
		return f.exists(refTo(object))
	case *corev1.Service:
		return f.exists(refTo(object)) && (plan.IsAnnotated(object) || plan.HasOurClass(object) || f.settings.GatewayAPI)
	default:
		return false
	}
}

func (f *fixture) slicesOf(service string) (found []discoveryv1.EndpointSlice) {
	for _, object := range f.objects {
		if slice, isSlice := object.(*discoveryv1.EndpointSlice); isSlice && slice.Labels[discoveryv1.LabelServiceName] == service {
			found = append(found, *slice)
		}
	}
	return found
}

func (f *fixture) secretOf(key *v1alpha1.SetupKey) *corev1.Secret {
	name := names.SetupKeySecret(key.Name)
	secret := get[*corev1.Secret](f, name)
	secret.Namespace, secret.Name = namespace, name
	return secret
}

func (f *fixture) peerSetOf(router *v1alpha1.NetworkRouter) plan.PeerSet {
	child := names.Router(router.Name).Child()
	return plan.PeerSet{
		Names: names.Router(router.Name), Group: get[*v1alpha1.Group](f, child), Key: get[*v1alpha1.SetupKey](f, child),
		Deployment: get[*appsv1.Deployment](f, child), Budget: get[*policyv1.PodDisruptionBudget](f, child),
		CASecret: get[*corev1.Secret](f, names.Router(router.Name).CASecret()),
		Pods:     f.podsOf(router.Name), PodsLive: !f.cachedOnly, PodHistory: f.podHistory, Probes: f.probes,
	}
}
