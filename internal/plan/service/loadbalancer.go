package service

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/endpointslice"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// copiedSliceManager is the value of the label managed-by on the EndpointSlices that are copied for a generated Service.
const copiedSliceManager = "virtual-address.netbird.io"

// planLoadBalancer plans a Service of our class. Its status is what the NetworkResources say, so nothing that is written to the Service claims an address.
func planLoadBalancer(p *plan.Planner, service *corev1.Service) {
	if !expose.HasOurClass(service) {
		return
	}
	var ips []string
	var sources []discoveryv1.EndpointSlice
	for _, resource := range plan.Find[*v1alpha1.NetworkResource](p.Input.Cluster, resourcesByLoadBalancer, plan.KeyOf(service).String()) {
		ips = append(ips, resource.Status.VirtualAddresses...)
		if len(service.Spec.Selector) == 0 && service.Name == names.LoadBalancerService(resource.Name) && resource.Status.ServiceName != service.Name {
			sources = endpointslice.OfService(p.Input.Cluster, p.LocalKey(resource.Status.ServiceName))
		}
	}
	// The slices go first, so that an address in status means that all is in place.
	p.Report(copySlices(p, service, sources, endpointslice.OfService(p.Input.Cluster, plan.KeyOf(service))))

	next := service.DeepCopy()
	next.Status.LoadBalancer.Ingress = nil
	for _, ip := range plan.Sorted(ips) {
		ingress := corev1.LoadBalancerIngress{IP: ip, IPMode: new(corev1.LoadBalancerIPModeVIP)}
		next.Status.LoadBalancer.Ingress = append(next.Status.LoadBalancer.Ingress, ingress)
	}
	if !equality.Semantic.DeepEqual(service.Status, next.Status) {
		p.Report(p.ChangeChild(service.Name, plan.ChildChange{Live: service, Status: next}))
	}
}

// copySlices gives a generated Service the endpoints of one that has no selector, such as default/kubernetes.
func copySlices(p *plan.Planner, generated *corev1.Service, sources, existing []discoveryv1.EndpointSlice) (err error) {
	existing = slices.DeleteFunc(slices.Clone(existing), func(slice discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] != copiedSliceManager
	})
	for _, source := range sources {
		name, live := generated.Name+"-"+digest.Of(source.Name+string(source.AddressType)), &discoveryv1.EndpointSlice{}
		if i := slices.IndexFunc(existing, func(slice discoveryv1.EndpointSlice) bool { return slice.Name == name }); i >= 0 {
			*live = existing[i]
			existing = slices.Delete(existing, i, i+1)
		}
		desired := endpointslice.Desired(generated, live, name, copiedSliceManager, p.Settings.ChildLabels())
		desired.AddressType, desired.Endpoints, desired.Ports = source.AddressType, source.Endpoints, source.Ports
		err = errors.Join(err, endpointslice.Save(p, live, desired))
	}
	return errors.Join(err, endpointslice.Delete(p, existing))
}
