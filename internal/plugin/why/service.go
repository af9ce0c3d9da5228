package why

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/shell"
)

func isHeadless(service *corev1.Service) bool { return service.Spec.ClusterIP == corev1.ClusterIPNone }

func isExternal(service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeExternalName
}

// clientPort returns the port that a client connects to, or 0. A headless Service's name resolves to its pods, so nothing translates the port.
func (e *evidence) clientPort(port corev1.ServicePort) int32 {
	switch {
	case !isHeadless(e.service.value):
		return port.Port
	case port.TargetPort.Type == intstr.Int:
		return cmp.Or(port.TargetPort.IntVal, port.Port)
	}
	for _, slice := range e.endpoints.value {
		for _, served := range slice.Ports {
			if ptr.Deref(served.Name, "") == port.Name {
				return ptr.Deref(served.Port, 0)
			}
		}
	}
	return 0
}

// declaredPorts returns the Service's ports that fit, as clients dial them.
func (e *evidence) declaredPorts(wanted Port) (fitting access.Ports, names []string) {
	if e.service.value == nil {
		return nil, nil
	}
	for _, port := range e.service.value.Spec.Ports {
		number, protocol := e.clientPort(port), cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if number != 0 && cmp.Or(wanted.Number, number) == number && cmp.Or(wanted.Protocol, protocol) == protocol && cmp.Or(wanted.Name, port.Name) == port.Name {
			fitting, names = append(fitting, v1alpha1.Port{Protocol: v1alpha1.Protocol(protocol), Port: number}), append(names, port.Name)
		}
	}
	return fitting, names
}

// askedPorts returns the ports of which a policy must open one. With none, any will do.
func (e *evidence) askedPorts() access.Ports {
	if ports, _ := e.declaredPorts(e.port); len(ports) > 0 {
		return ports
	}
	return e.port.asked()
}

func (e *evidence) serviceLink() Link {
	service := e.service.value
	switch {
	case e.service.forbidden:
		return Service.is(Unchecked, "you may not read Service %s", e.Service)
	case service == nil || service.DeletionTimestamp != nil:
		return Service.is(Broken, "Service %s does not exist, or is being deleted", e.Service).
			fixedBy("create it, or check the name and the namespace: %s", e.kubectl("get", "services"))
	}
	all, _ := e.declaredPorts(Port{})
	offered := cmp.Or(all.String(), "no declared port")
	fitting, _ := e.declaredPorts(e.port)
	undeclared := e.port != Port{} && len(fitting) == 0
	switch {
	case isExternal(service) && (!undeclared || e.port.Name == ""):
		return Service.is(OK, "%s is another name for %s", e.Service, service.Spec.ExternalName)
	case undeclared && isHeadless(service):
		return Service.is(Suspect, "%s is headless, so clients dial its pods' own ports (%s), and %s is not among them", e.Service, offered, e.port).
			fixedBy("use a target port, or add the port to the Service")
	case undeclared:
		return Service.is(Broken, "%s has no port %s, only %s", e.Service, e.port, offered).fixedBy("use one of its ports, or add this one to the Service")
	case isHeadless(service):
		return Service.is(OK, "%s is headless, and its pods serve %s", e.Service, offered)
	default:
		return Service.is(OK, "%s is at %s, on %s", e.Service, service.Spec.ClusterIP, offered)
	}
}

func (e *evidence) endpointsLink() Link {
	service := e.service.value
	switch ready := e.readyEndpoints(); {
	case service == nil && !e.service.forbidden:
		return Endpoints.is(Skipped, "there is no Service")
	case service != nil && isExternal(service):
		return Endpoints.is(Skipped, "an ExternalName Service has none; whether %s answers is not tested", service.Spec.ExternalName)
	case e.endpoints.forbidden:
		return Endpoints.is(Unchecked, "you may not list the EndpointSlices of namespace %s", e.Service.Namespace)
	case ready > 0:
		return Endpoints.is(OK, "%d ready", ready)
	case service == nil:
		return Endpoints.is(Suspect, "none is ready").fixedBy("check the Service and its pods")
	case len(service.Spec.Selector) == 0:
		return Endpoints.is(Broken, "none is ready, and the Service has no selector").fixedBy("give it a selector, or an EndpointSlice with a ready address")
	default:
		return Endpoints.is(Broken, "no ready pod serves it").
			fixedBy("check the selector, the target port and the pods: %s", e.kubectl("get", "pods", "-l", labels.Set(service.Spec.Selector).String()))
	}
}

// readyEndpoints counts a pod once, though it is in a slice for each IP family.
func (e *evidence) readyEndpoints() int {
	_, portNames := e.declaredPorts(e.port)
	isAsked := func(port discoveryv1.EndpointPort) bool { return slices.Contains(portNames, ptr.Deref(port.Name, "")) }
	byFamily, most := map[discoveryv1.AddressType]int{}, 0
	for _, slice := range e.endpoints.value {
		if len(portNames) > 0 && !isHeadless(e.service.value) && !slices.ContainsFunc(slice.Ports, isAsked) {
			continue
		}
		for _, endpoint := range slice.Endpoints {
			if ptr.Deref(endpoint.Conditions.Ready, true) {
				byFamily[slice.AddressType]++
			}
		}
		most = max(most, byFamily[slice.AddressType])
	}
	return most
}

func (e *evidence) kubectl(args ...string) string { return kubectlIn(e.Service.Namespace, args...) }

func kubectlIn(namespace string, args ...string) string {
	return shell.Command(append([]string{"kubectl", "-n", namespace}, args...)...)
}
