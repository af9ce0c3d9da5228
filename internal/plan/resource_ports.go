package plan

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// hasNamedTarget says that only the pods know the number that clients dial. A headless Service's name
// resolves to its pods, so nothing translates the port.
func hasNamedTarget(service *corev1.Service, port corev1.ServicePort) bool {
	return service.Spec.ClusterIP == corev1.ClusterIPNone && port.TargetPort.Type == intstr.String
}

func protocolOf(port corev1.ServicePort) v1alpha1.Protocol {
	return v1alpha1.Protocol(cmp.Or(port.Protocol, corev1.ProtocolTCP))
}

// recordTargetPorts resolves a headless Service's named target ports. While it has no pod at all, the
// last numbers stay, so that a restart of its only pod does not rewrite its policies.
func (r *resourcePlanner) recordTargetPorts(service *corev1.Service) {
	status := &r.resource.Status
	var last, resolved []v1alpha1.TargetPort
	if status.ServiceName == service.Name {
		last = status.TargetPorts
	}
	for _, port := range service.Spec.Ports {
		if !hasNamedTarget(service, port) || port.Protocol == corev1.ProtocolSCTP {
			continue
		}
		numbers, hasPods := servedNumbers(Find[*discoveryv1.EndpointSlice](r.p.in.Cluster, EndpointSlicesByService, KeyOf(service).String()), port)
		if !hasPods {
			numbers = targetNumbers(last, port)
		}
		for _, number := range numbers {
			if next := (v1alpha1.TargetPort{Name: port.TargetPort.StrVal, Protocol: protocolOf(port), Port: number}); !slices.Contains(resolved, next) {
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
			if ptr.Deref(served.Name, "") == port.Name && protocol == protocolOf(port) && isPortNumber(int(number)) {
				numbers = append(numbers, number)
			}
		}
	}
	slices.Sort(numbers)
	return numbers, hasPods
}

func isPortNumber(number int) bool { return number >= 1 && number <= 65535 }

func targetNumbers(targets []v1alpha1.TargetPort, port corev1.ServicePort) (numbers []int32) {
	for _, target := range targets {
		if target.Name == port.TargetPort.StrVal && target.Protocol == protocolOf(port) {
			numbers = append(numbers, target.Port)
		}
	}
	return numbers
}

// dialledPorts returns what clients dial for one of a Service's ports, or why there is nothing.
func dialledPorts(service *corev1.Service, port corev1.ServicePort, targets []v1alpha1.TargetPort) (ports []v1alpha1.Port, err error) {
	numbers := []int32{port.Port}
	switch {
	case port.Protocol == corev1.ProtocolSCTP:
		return nil, fmt.Errorf("port %d, because NetBird cannot filter SCTP", port.Port)
	case hasNamedTarget(service, port):
		if numbers = targetNumbers(targets, port); len(numbers) == 0 {
			return nil, fmt.Errorf("port %d, because no pod has a port named %q", port.Port, port.TargetPort.StrVal)
		}
	case service.Spec.ClusterIP == corev1.ClusterIPNone:
		numbers[0] = cmp.Or(port.TargetPort.IntVal, port.Port)
	}
	for _, number := range numbers {
		ports = append(ports, v1alpha1.Port{Protocol: protocolOf(port), Port: number})
	}
	return ports, nil
}

// servicePorts returns the ports at which clients reach a Service, and says why any is left out.
func servicePorts(service *corev1.Service, targets []v1alpha1.TargetPort) (ports []v1alpha1.Port, leftOut []string) {
	for _, port := range service.Spec.Ports {
		dialled, err := dialledPorts(service, port, targets)
		if err != nil {
			leftOut = append(leftOut, err.Error())
		}
		ports = appendNew(ports, dialled)
	}
	return ports, leftOut
}

func appendNew(ports, more []v1alpha1.Port) []v1alpha1.Port {
	for _, port := range more {
		if !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	return ports
}
