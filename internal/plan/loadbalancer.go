package plan

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// twinSliceManager is the value of the label managed-by on the EndpointSlices that are copied for a twin.
const twinSliceManager = "virtual-address.netbird.io"

// HasOurClass says whether the operator is a Service's load balancer.
func HasOurClass(service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeLoadBalancer && ptr.Deref(service.Spec.LoadBalancerClass, "") == v1alpha1.LoadBalancerClass
}

// isTwin tells the operator's Services of our class from the users'.
func isTwin(service *corev1.Service) bool {
	owner := metav1.GetControllerOfNoCopy(service)
	return owner != nil && owner.Kind == v1alpha1.NetworkResourceKind || owner == nil && service.Labels[names.ManagedByLabel] == names.Operator
}

// planLoadBalancer plans a Service of our class. Its status is what the NetworkResources say, so nothing that is written to the Service claims an address.
func planLoadBalancer(p *planner, service *corev1.Service) {
	if !HasOurClass(service) {
		return
	}
	var ips []string
	var sources []discoveryv1.EndpointSlice
	for _, resource := range Find[*v1alpha1.NetworkResource](p.in.Cluster, ResourcesByLoadBalancer, KeyOf(service).String()) {
		ips = append(ips, resource.Status.VirtualAddresses...)
		if len(service.Spec.Selector) == 0 && service.Name == names.TwinService(resource.Name) && resource.Status.ServiceName != service.Name {
			sources = slicesOf(p.in.Cluster, p.local(resource.Status.ServiceName))
		}
	}
	// The slices go first, so that an address in status means that all is in place.
	p.report(p.copySlices(service, sources, slicesOf(p.in.Cluster, KeyOf(service))))

	next := service.DeepCopy()
	next.Status.LoadBalancer.Ingress = nil
	for _, ip := range sorted(ips) {
		ingress := corev1.LoadBalancerIngress{IP: ip, IPMode: new(corev1.LoadBalancerIPModeVIP)}
		next.Status.LoadBalancer.Ingress = append(next.Status.LoadBalancer.Ingress, ingress)
	}
	if !equality.Semantic.DeepEqual(service.Status, next.Status) {
		p.report(p.changeChild(service.Name, ChildChange{Live: service, Status: next}))
	}
}

// copySlices gives the twin of a Service without a selector, such as default/kubernetes, that Service's endpoints.
func (p *planner) copySlices(twin *corev1.Service, sources, existing []discoveryv1.EndpointSlice) (err error) {
	existing = slices.DeleteFunc(slices.Clone(existing), func(slice discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] != twinSliceManager
	})
	for _, source := range sources {
		name, live := twin.Name+"-"+digest.Of(source.Name+string(source.AddressType)), &discoveryv1.EndpointSlice{}
		if i := slices.IndexFunc(existing, func(slice discoveryv1.EndpointSlice) bool { return slice.Name == name }); i >= 0 {
			*live = existing[i]
			existing = slices.Delete(existing, i, i+1)
		}
		desired := sliceOf(twin, live, name, twinSliceManager, p.settings.childLabels())
		desired.AddressType, desired.Endpoints, desired.Ports = source.AddressType, source.Endpoints, source.Ports
		err = errors.Join(err, p.saveSlice(live, desired))
	}
	return errors.Join(err, p.deleteSlices(existing))
}
