package preview

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// blankOf returns nil for a kind that people do not declare.
func blankOf(kind string) plan.Object {
	if rank[kind] == 0 {
		return nil
	}
	return kube.DeclaredKinds()[rank[kind]-1]
}

func beside(object plan.Object, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: name}
}

// planOwn plans an object of our kinds, and gives it the plan's status.
func planOwn(in plan.Input, object v1alpha1.Object) (result plan.Result) {
	cluster, namespace, name := in.Cluster, object.GetNamespace(), object.GetName()
	switch object := object.(type) {
	case *v1alpha1.Group:
		result, object.Status = plan.Group(in, *object, false)
	case *v1alpha1.DNSZone:
		result, object.Status = plan.DNSZone(in, *object)
	case *v1alpha1.SetupKey:
		secret := read[corev1.Secret](cluster, namespace, names.SetupKeySecret(name))
		result, object.Status = plan.SetupKey(in, *object, plan.KeySecret{Object: secret, Live: true})
	case *v1alpha1.NetworkRouter:
		var status v1alpha1.NetworkRouterStatus
		result, status = plan.NetworkRouter(in, *object, peerSetOf(cluster, namespace, names.Router(name)))
		result, status.Egress = plan.WithEgressPods(in, *object, peerSetOf(cluster, namespace, names.Egress(name)), result)
		object.Status = status
	case *v1alpha1.ClusterProxy:
		child := names.Proxy(name).Child()
		result, object.Status = plan.ClusterProxy(in, *object, plan.ProxyChildren{
			PeerSet: peerSetOf(cluster, namespace, names.Proxy(name)), Policy: read[v1alpha1.AccessPolicy](cluster, namespace, child),
			Identities: read[corev1.Secret](cluster, namespace, names.ProxyIdentities(name)), Requests: read[corev1.Secret](cluster, namespace, names.ProxyRequests(name)),
			Role: read[rbacv1.Role](cluster, namespace, child), Binding: read[rbacv1.RoleBinding](cluster, namespace, child),
		})
	case *v1alpha1.SidecarProfile:
		result, object.Status, _ = plan.SidecarProfile(in, *object, sidecarObservationOf(cluster, object))
	case *v1alpha1.NetworkResource:
		result, object.Status = plan.NetworkResource(in, *object, read[v1alpha1.AccessPolicy](cluster, namespace, names.ResourcePolicy(name)))
	case *v1alpha1.AccessPolicy:
		result, object.Status = plan.AccessPolicy(in, *object)
	case *v1alpha1.NetworkEgress:
		result, object.Status = plan.NetworkEgress(in, *object, slices.DeleteFunc(slicesOf(cluster, namespace, name), func(slice discoveryv1.EndpointSlice) bool {
			return slice.Labels[discoveryv1.LabelManagedBy] != plan.EgressSliceManager
		}))
	case *v1alpha1.PublishedRoute:
		result, object.Status = plan.PublishedRoute(in, *object)
	}
	return result
}

// follow plans an object of another project's kind.
func follow(in plan.Input, object plan.Object, gatewayAPI bool) (results []plan.Result) {
	if service, isService := object.(*corev1.Service); isService {
		results = append(results, plan.Service(in, service, read[v1alpha1.NetworkResource](in.Cluster, service.Namespace, service.Name)))
		if plan.HasOurClass(service) {
			results = append(results, plan.LoadBalancer(in, service, func(name string) []discoveryv1.EndpointSlice { return slicesOf(in.Cluster, service.Namespace, name) }))
		}
	}
	if !gatewayAPI {
		return results
	}
	switch object := object.(type) {
	case *corev1.Service:
		results = append(results, plan.Backend(in, object))
	case *gatewayv1.GatewayClass:
		results = append(results, plan.GatewayClass(in, object))
	case *gatewayv1.Gateway:
		results = append(results, plan.Gateway(in, object))
	case *gatewayv1.HTTPRoute, *gatewayv1.TCPRoute:
		results = append(results, plan.Route(in, object))
	}
	return results
}

// refusalsOf reads the status of Gateway API's kinds. What keeps them from being programmed is reported on our own.
func refusalsOf(object plan.Object) (problems []*problem.Problem) {
	var conditions []metav1.Condition
	var parents []gatewayv1.RouteParentStatus
	switch object := object.(type) {
	case *gatewayv1.Gateway:
		conditions = object.Status.Conditions
	case *gatewayv1.HTTPRoute:
		parents = object.Status.Parents
	case *gatewayv1.TCPRoute:
		parents = object.Status.Parents
	}
	for _, parent := range parents {
		conditions = append(conditions, parent.Conditions...)
	}
	_, isGateway := object.(*gatewayv1.Gateway)
	for _, condition := range conditions {
		if condition.Status == metav1.ConditionFalse && (isGateway || condition.Type != string(gatewayv1.GatewayConditionProgrammed)) {
			problems = append(problems, &problem.Problem{Reason: condition.Reason, Message: condition.Message})
		}
	}
	return problems
}

func peerSetOf(cluster plan.Cluster, namespace string, set names.PeerSet) plan.PeerSet {
	observed := plan.PeerSet{
		Names: set, Group: read[v1alpha1.Group](cluster, namespace, set.Child()), Key: read[v1alpha1.SetupKey](cluster, namespace, set.Child()),
		Deployment: read[appsv1.Deployment](cluster, namespace, set.Child()), Budget: read[policyv1.PodDisruptionBudget](cluster, namespace, set.Child()),
		CASecret: read[corev1.Secret](cluster, namespace, set.CASecret()), PodsLive: true,
	}
	for _, pod := range plan.Find[*corev1.Pod](cluster, plan.PodsBySet, plan.PeerSetKey(namespace, set)) {
		observed.Pods = append(observed.Pods, *pod)
	}
	observed.Pods = plan.Unfinished(observed.Pods)
	return observed
}

// sidecarObservationOf takes the webhook to work, and a Secret of the user's to hold a key.
func sidecarObservationOf(cluster plan.Cluster, profile *v1alpha1.SidecarProfile) plan.SidecarObservation {
	observed := plan.SidecarObservation{
		Webhook:   plan.WebhookState{Checked: true},
		KeySecret: &corev1.Secret{ObjectMeta: metav1.ObjectMeta{UID: "assumed"}, Data: map[string][]byte{workload.SidecarKey(profile).Key: []byte("assumed")}},
		CASecret:  read[corev1.Secret](cluster, profile.Namespace, names.SidecarCASecret(profile.Name)),
	}
	if !plan.IsDeleting(profile) {
		observed.Webhook.Generations = map[types.UID]int64{profile.UID: profile.Generation}
	}
	return observed
}

// slicesOf leaves out those that Kubernetes makes from a selector.
func slicesOf(cluster plan.Cluster, namespace, service string) (found []discoveryv1.EndpointSlice) {
	for _, slice := range plan.Find[*discoveryv1.EndpointSlice](cluster, plan.EndpointSlicesByService, namespace+"/"+service) {
		if slice.Labels[discoveryv1.LabelManagedBy] != "endpointslice-controller.k8s.io" {
			found = append(found, *slice)
		}
	}
	return found
}
