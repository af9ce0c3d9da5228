package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// ServiceKinds give each Service that asks for it a NetworkResource, and are the load balancer of those of our class.
var ServiceKinds = Kinds{
	NewKind(Descriptor[*corev1.Service]{
		Info: Info{
			Follows:  func(_ Cluster, service Object) bool { return IsAnnotated(service) },
			Triggers: []Trigger{{Blank: &v1alpha1.NetworkResource{}, Keys: serviceOfSameName}},
			Indexes:  []*Index{GroupsByService},
		},
		Observe: planOnly(planService),
	}),
	NewKind(Descriptor[*corev1.Service]{
		Info: Info{
			Name: "loadbalancer", Indexes: []*Index{ResourcesByLoadBalancer},
			Follows: func(_ Cluster, service Object) bool { return HasOurClass(service.(*corev1.Service)) },
		},
		Observe: planOnly(planLoadBalancer),
	}),
}

// serviceOfSameName is for a resource that is the Service's, or is in the way.
func serviceOfSameName(cluster Cluster, resource Object) []types.NamespacedName {
	if key, service := KeyOf(resource), (&corev1.Service{}); IsFromService(resource) || cluster.Lookup(key, service) == Found && IsAnnotated(service) {
		return []types.NamespacedName{key}
	}
	return nil
}

// ResourcesByLoadBalancer finds the resources whose addresses a Service is to have, by <namespace>/<name>.
var ResourcesByLoadBalancer = newIndex("loadBalancer", &v1alpha1.NetworkResource{}, changed(func(before, after *v1alpha1.NetworkResource) bool {
	return before.Status.LoadBalancerName != after.Status.LoadBalancerName || before.Status.ServiceName != after.Status.ServiceName ||
		!slices.Equal(before.Status.VirtualAddresses, after.Status.VirtualAddresses)
}), func(resource *v1alpha1.NetworkResource) []string {
	if resource.Status.LoadBalancerName == "" {
		return nil
	}
	return []string{resource.Namespace + "/" + resource.Status.LoadBalancerName}
})
