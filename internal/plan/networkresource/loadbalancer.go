package networkresource

import (
	"cmp"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// loadBalancerName names the Service whose status gets a target's virtual addresses: its own if that is of our class, else one that is generated.
func (r *resourcePlanner) loadBalancerName(found target) string {
	if expose.HasOurClass(found.service) {
		return found.service.Name
	}
	return names.LoadBalancerService(r.resource.Name)
}

// isLoadBalancing says whether kube-proxy has been told of all the target's virtual addresses.
func (r *resourcePlanner) isLoadBalancing(found target) bool {
	service := &corev1.Service{}
	r.p.Input.Cluster.Get(r.p.LocalKey(r.loadBalancerName(found)), service)
	return expose.HasOurClass(service) && netbird.IDs(plan.TextsOf(found.virtual)).Within(loadBalancerAddresses(service)) && !slices.ContainsFunc(found.virtual, r.isUnrecorded)
}

// isUnrecorded says that no marker of ours has the address yet.
func (r *resourcePlanner) isUnrecorded(ip netip.Addr) bool {
	return !slices.ContainsFunc(r.own, func(own account.Resource) bool { return own.Marker.Virtual == ip })
}

// applyLoadBalancer keeps the generated Service, and says in status which Service is to have which addresses.
// It changes nothing while NetBird still routes an address that the target is giving up, which must not lead to the new one.
func (r *resourcePlanner) applyLoadBalancer(found target) error {
	if slices.ContainsFunc(r.own, func(own account.Resource) bool {
		return own.Enabled && isAtVirtualAddress(own) && !slices.Contains(found.virtual, own.Marker.Virtual)
	}) {
		return nil
	}
	status := &r.resource.Status
	recorded := slices.DeleteFunc(slices.Clone(found.virtual), func(ip netip.Addr) bool {
		return r.isUnrecorded(ip) && !slices.Contains(status.VirtualAddresses, ip.String())
	})
	status.VirtualAddresses, status.LoadBalancerName = plan.TextsOf(recorded), ""
	if err := r.applyLoadBalancerService(found, len(recorded) > 0); err != nil || len(found.virtual) == 0 {
		return err
	}
	// While an address is not recorded, the write that is still to be made says more.
	if status.LoadBalancerName = r.loadBalancerName(found); r.isLoadBalancing(found) || len(recorded) < len(found.virtual) {
		return nil
	}
	return problem.Progressing(v1alpha1.ReasonWaitingForAddress, "waiting for Service %s to have the address in its status", status.LoadBalancerName)
}

// applyLoadBalancerService keeps a Service of our class with the pods and ports of one that is not, for as long as that has virtual addresses.
// It is made only once a marker has one of them: until then, any pass can end without an address.
func (r *resourcePlanner) applyLoadBalancerService(found target, recorded bool) error {
	name, live := names.LoadBalancerService(r.resource.Name), &corev1.Service{}
	r.p.Input.Cluster.Get(r.p.LocalKey(name), live)
	var desired *corev1ac.ServiceApplyConfiguration
	if len(found.virtual) > 0 && !expose.HasOurClass(found.service) && (recorded || plan.Exists(live)) {
		desired = corev1ac.Service(name, r.resource.Namespace).WithLabels(r.p.Settings.ChildLabels()).WithSpec(loadBalancerSpec(found.service))
	}
	if desired != nil && plan.Exists(live) && plan.IsChildOf(live, r.resource) && !canBecome(live, found.service) {
		desired = nil
	}
	err := plan.ApplyOrDelete(r.p, desired, live)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || plan.IsDenial(err) {
		return problem.Stalled(v1alpha1.ReasonAddressRangeUnusable, "the API server refuses Service %s, which kube-proxy needs for the virtual address: %w", name, err).
			WithFix("Allow it, or set via to ClusterIP").Retried()
	}
	return err
}

// canBecome is false if the generated Service would have to change what a Service cannot.
func canBecome(generated, service *corev1.Service) bool {
	return len(generated.Spec.IPFamilies) == 0 || len(service.Spec.IPFamilies) == 0 || generated.Spec.IPFamilies[0] == service.Spec.IPFamilies[0]
}

func loadBalancerSpec(service *corev1.Service) *corev1ac.ServiceSpecApplyConfiguration {
	from := service.Spec
	spec := corev1ac.ServiceSpec().WithType(corev1.ServiceTypeLoadBalancer).WithLoadBalancerClass(v1alpha1.LoadBalancerClass).
		WithAllocateLoadBalancerNodePorts(false).WithSelector(from.Selector).WithIPFamilies(from.IPFamilies...).
		WithPublishNotReadyAddresses(from.PublishNotReadyAddresses).WithSessionAffinity(cmp.Or(from.SessionAffinity, corev1.ServiceAffinityNone))
	spec.IPFamilyPolicy, spec.TrafficDistribution = from.IPFamilyPolicy, from.TrafficDistribution
	if affinity := from.SessionAffinityConfig; affinity != nil && affinity.ClientIP != nil {
		spec.WithSessionAffinityConfig(corev1ac.SessionAffinityConfig().WithClientIP(&corev1ac.ClientIPConfigApplyConfiguration{TimeoutSeconds: affinity.ClientIP.TimeoutSeconds}))
	}
	for _, port := range from.Ports {
		copied := corev1ac.ServicePort().WithName(port.Name).WithProtocol(port.Protocol).WithPort(port.Port).WithTargetPort(port.TargetPort)
		copied.AppProtocol = port.AppProtocol
		spec.WithPorts(copied)
	}
	return spec
}
