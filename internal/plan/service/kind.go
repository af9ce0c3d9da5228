package service

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
)

// Kinds give each Service that asks for it a NetworkResource, and are the load balancer of those of our class.
var Kinds = plan.Kinds{
	plan.NewKind(plan.Descriptor[*corev1.Service]{
		Info: plan.Info{
			Follows:  func(_ plan.Cluster, service plan.Object) bool { return expose.IsAnnotated(service) },
			Triggers: []plan.Trigger{{Blank: &v1alpha1.NetworkResource{}, Keys: serviceOfSameName}},
			Indexes:  []*plan.Index{groupsByService},
		},
		Observe: plan.OneStep(planService),
	}),
	plan.NewKind(plan.Descriptor[*corev1.Service]{
		Info: plan.Info{
			Name: "loadbalancer", Indexes: []*plan.Index{resourcesByLoadBalancer},
			Follows: func(_ plan.Cluster, service plan.Object) bool { return expose.HasOurClass(service.(*corev1.Service)) },
		},
		Observe: plan.OneStep(planLoadBalancer),
	}),
}

// serviceOfSameName is for a resource that is the Service's, or is in the way.
func serviceOfSameName(cluster plan.Cluster, resource plan.Object) []types.NamespacedName {
	if key, service := plan.KeyOf(resource), (&corev1.Service{}); expose.IsFromService(resource) || cluster.Lookup(key, service) == plan.Found && expose.IsAnnotated(service) {
		return []types.NamespacedName{key}
	}
	return nil
}

// resourcesByLoadBalancer finds the resources whose addresses a Service is to have, by <namespace>/<name>.
var resourcesByLoadBalancer = plan.NewIndex("loadBalancer", &v1alpha1.NetworkResource{}, plan.Comparing(func(before, after *v1alpha1.NetworkResource) bool {
	return before.Status.LoadBalancerName != after.Status.LoadBalancerName || before.Status.ServiceName != after.Status.ServiceName ||
		!slices.Equal(before.Status.VirtualAddresses, after.Status.VirtualAddresses)
}), func(resource *v1alpha1.NetworkResource) []string {
	if resource.Status.LoadBalancerName == "" {
		return nil
	}
	return []string{resource.Namespace + "/" + resource.Status.LoadBalancerName}
})
