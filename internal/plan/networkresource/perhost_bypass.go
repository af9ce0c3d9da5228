package networkresource

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
)

// servicesWithSelector finds them by their namespace.
var servicesWithSelector = plan.NewIndex("selecting", &corev1.Service{}, plan.Comparing(func(before, after *corev1.Service) bool {
	return !reflect.DeepEqual(before.Spec, after.Spec)
}), func(service *corev1.Service) []string {
	if len(service.Spec.Selector) == 0 {
		return nil
	}
	return []string{service.Namespace}
})

// warnOfOpenController looks at every resource that routes one of the controller's addresses, in whole or in part.
func (r *resourcePlanner) warnOfOpenController(found target) {
	view := r.p.View
	for _, way := range r.controllerAddresses(found).Ways(view, func(network account.Network, _ bool) bool { return r.isInCluster(network) }) {
		place, _ := view.Children().Get(way.ID)
		network, _ := view.Networks().Get(place.NetworkID)
		if routers := plan.Find[*v1alpha1.NetworkRouter](r.p.Input.Cluster, plan.RoutersByNetwork, network.ID); len(routers) > 0 && networkrouter.KeepsOutOfCluster(routers[0], way.Address) {
			continue
		}
		for _, policy := range access.PoliciesReaching(view.PoliciesOf(network), way.Resource) {
			// Our own child's, from before PerHost, is on its way out.
			if policy := (account.Policy{}).With(policy.PolicySettings); policy.Marker.Owner != r.childOwner() {
				r.p.Warn(v1alpha1.ReasonControllerOpen, "the NetBird policy %q opens the controller itself, through resource %q. Its sources reach every host, and can forge the identity headers", policy.Name, way.Name).
					WithFix("Remove that access").About(policy.Name)
			}
		}
	}
}

// controllerAddresses include those of its other Services. Its pods are not watched, so the routing pods stand for the range that they are in.
func (r *resourcePlanner) controllerAddresses(found target) access.Destination {
	cluster, clusterDNS := r.p.Input.Cluster, r.p.Settings.ClusterDNS
	all := access.OfService(found.service, clusterDNS, append(found.ownAddresses(), access.Addresses(loadBalancerAddresses(found.service)...)...))
	for _, other := range plan.Find[*corev1.Service](cluster, servicesWithSelector, found.service.Namespace) {
		if other.Name == found.service.Name || !sharesPodsAndPort(found.service, other) {
			continue
		}
		routed := loadBalancerAddresses(other)
		for _, resource := range plan.Find[*v1alpha1.NetworkResource](cluster, plan.ResourcesByService, plan.KeyOf(other).String()) {
			routed = append(routed, resource.Status.VirtualAddresses...)
		}
		more := access.OfService(other, clusterDNS, access.Addresses(routed...))
		all.Addresses, all.ClusterAddresses = append(all.Addresses, more.Addresses...), append(all.ClusterAddresses, more.ClusterAddresses...)
	}
	for _, pod := range plan.Find[*corev1.Pod](cluster, plan.PodsBySet, plan.PeerSetKey(found.router.Namespace, names.Router(found.router.Name))) {
		if pod.Status.PodIP != pod.Status.HostIP {
			all.ClusterAddresses = append(all.ClusterAddresses, access.Addresses(pod.Status.PodIP)...)
		}
	}
	return all
}

// sharesPodsAndPort is false for a Service that has only the controller's metrics, say.
func sharesPodsAndPort(a, b *corev1.Service) bool {
	within := func(few, many map[string]string) bool {
		return len(few) > 0 && labels.SelectorFromSet(few).Matches(labels.Set(many))
	}
	targetOf := func(port corev1.ServicePort) intstr.IntOrString {
		return cmp.Or(port.TargetPort, intstr.FromInt32(port.Port))
	}
	return (within(a.Spec.Selector, b.Spec.Selector) || within(b.Spec.Selector, a.Spec.Selector)) &&
		slices.ContainsFunc(a.Spec.Ports, func(port corev1.ServicePort) bool {
			return slices.Contains(plan.Each(b.Spec.Ports, targetOf), targetOf(port))
		})
}

func (r *resourcePlanner) isInCluster(network account.Network) bool {
	return network.Marker.Cluster == r.p.Owner.Cluster && !slices.ContainsFunc(plan.Find[*v1alpha1.NetworkRouter](r.p.Input.Cluster, plan.RoutersByNetwork, network.ID),
		func(router *v1alpha1.NetworkRouter) bool { return router.Spec.ExistingPeers != nil })
}
