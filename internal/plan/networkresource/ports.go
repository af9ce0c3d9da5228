package networkresource

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
)

// recordTargetPorts resolves a headless Service's named target ports. While it has no pod at all, the
// last numbers stay, so that a restart of its only pod does not rewrite its policies.
func (r *resourcePlanner) recordTargetPorts(service *corev1.Service) {
	status := &r.resource.Status
	var last, resolved []v1alpha1.TargetPort
	if status.ServiceName == service.Name {
		last = status.TargetPorts
	}
	for _, port := range service.Spec.Ports {
		if !expose.HasNamedTarget(service, port) || port.Protocol == corev1.ProtocolSCTP {
			continue
		}
		numbers, hasPods := servedNumbers(plan.Find[*discoveryv1.EndpointSlice](r.p.Input.Cluster, EndpointSlicesByService, plan.KeyOf(service).String()), port)
		if !hasPods {
			numbers = expose.TargetNumbers(last, port)
		}
		for _, number := range numbers {
			if next := (v1alpha1.TargetPort{Name: port.TargetPort.StrVal, Protocol: expose.ProtocolOf(port), Port: number}); !slices.Contains(resolved, next) {
				resolved = append(resolved, next)
			}
		}
	}
	status.TargetPorts = resolved
}

// servedNumbers can be several, as during a rollout that changes the number.
func servedNumbers(endpoints []*discoveryv1.EndpointSlice, port corev1.ServicePort) (numbers []int32, hasPods bool) {
	for _, slice := range endpoints {
		if len(slice.Endpoints) == 0 {
			continue
		}
		hasPods = true
		for _, served := range slice.Ports {
			number, protocol := ptr.Deref(served.Port, 0), v1alpha1.Protocol(ptr.Deref(served.Protocol, corev1.ProtocolTCP))
			if ptr.Deref(served.Name, "") == port.Name && protocol == expose.ProtocolOf(port) && expose.IsPortNumber(int(number)) {
				numbers = append(numbers, number)
			}
		}
	}
	slices.Sort(numbers)
	return numbers, hasPods
}
