package expose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// AccessPorts reads the entries of the access-ports annotation. One that cannot be read opens nothing.
func AccessPorts(entries []string, service *corev1.Service, resource *v1alpha1.NetworkResource) (ports []v1alpha1.Port, mistakes []error) {
	for _, entry := range entries {
		named := slices.IndexFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name == entry })
		// A port's name can look like a range, such as 80-8080, and then it wins. A number is always a number.
		if _, err := strconv.Atoi(entry); named < 0 || err == nil {
			if port, err := parsePort(entry); err == nil {
				ports = AppendNew(ports, []v1alpha1.Port{port})
			} else {
				mistakes = append(mistakes, err)
			}
			continue
		}
		dialled, err := DialledPorts(service, service.Spec.Ports[named], resource.Status.TargetPorts)
		// A named target is known only once the resource has looked.
		if err != nil && (plan.HasReported(resource) || !HasNamedTarget(service, service.Spec.Ports[named])) {
			mistakes = append(mistakes, fmt.Errorf("access leaves out %w", err))
		}
		ports = AppendNew(ports, dialled)
	}
	if len(ports) > MaxRulePorts {
		return ports[:MaxRulePorts], append(mistakes, fmt.Errorf("only the first %d ports are used; write ranges, such as 8000-8100", MaxRulePorts))
	}
	return ports, mistakes
}

// PortsToGrant reads entries as netbird.io/access-ports does. Without any, it returns the Service's own ports.
func PortsToGrant(entries []string, service *corev1.Service, resource *v1alpha1.NetworkResource) ([]v1alpha1.Port, error) {
	ports, mistakes := AccessPorts(entries, service, resource)
	if len(entries) == 0 {
		ports, _ = ServicePorts(service, resource.Status.TargetPorts)
	}
	if len(ports) == 0 && len(mistakes) == 0 {
		return nil, errors.New("no port of the Service is known: name those to grant")
	}
	return ports, errors.Join(mistakes...)
}

// parsePort reads 443, 53/udp, 8000-8100/tcp and icmp.
func parsePort(entry string) (v1alpha1.Port, error) {
	text := strings.ToUpper(entry)
	if text == string(v1alpha1.ProtocolICMP) {
		return v1alpha1.Port{Protocol: v1alpha1.ProtocolICMP}, nil
	}
	numbers, protocol, hasProtocol := strings.Cut(text, "/")
	if !hasProtocol {
		protocol = string(v1alpha1.ProtocolTCP)
	}
	first, last, isRange := strings.Cut(numbers, "-")
	if !isRange {
		last = first
	}
	start, _ := strconv.ParseUint(strings.TrimSpace(first), 10, 32)
	end, _ := strconv.ParseUint(strings.TrimSpace(last), 10, 32)
	port := v1alpha1.Port{Protocol: v1alpha1.Protocol(strings.TrimSpace(protocol)), Port: int32(start)}
	if !IsPortNumber(int(start)) || !IsPortNumber(int(end)) || end < start || port.Protocol != v1alpha1.ProtocolTCP && port.Protocol != v1alpha1.ProtocolUDP {
		return v1alpha1.Port{}, problem.Waiting("", "%q opens nothing", entry).
			WithFix("Write a port from 1 to 65535, such as 443, 53/udp or 8000-8100, or the name of one of the Service's ports")
	}
	if end > start {
		port.EndPort = int32(end)
	}
	return port, nil
}

// MaxRulePorts is the schema's limit on an AccessPolicy's rule.
const MaxRulePorts = 256

// HasNamedTarget says that only the pods know the number that clients dial. A headless Service's name
// resolves to its pods, so nothing translates the port.
func HasNamedTarget(service *corev1.Service, port corev1.ServicePort) bool {
	return service.Spec.ClusterIP == corev1.ClusterIPNone && port.TargetPort.Type == intstr.String
}

func ProtocolOf(port corev1.ServicePort) v1alpha1.Protocol {
	return v1alpha1.Protocol(cmp.Or(port.Protocol, corev1.ProtocolTCP))
}

func IsPortNumber(number int) bool { return number >= 1 && number <= 65535 }

func TargetNumbers(targets []v1alpha1.TargetPort, port corev1.ServicePort) (numbers []int32) {
	for _, target := range targets {
		if target.Name == port.TargetPort.StrVal && target.Protocol == ProtocolOf(port) {
			numbers = append(numbers, target.Port)
		}
	}
	return numbers
}

// DialledPorts returns what clients dial for one of a Service's ports, or why there is nothing.
func DialledPorts(service *corev1.Service, port corev1.ServicePort, targets []v1alpha1.TargetPort) (ports []v1alpha1.Port, err error) {
	numbers := []int32{port.Port}
	switch {
	case port.Protocol == corev1.ProtocolSCTP:
		return nil, fmt.Errorf("port %d, because NetBird cannot filter SCTP", port.Port)
	case HasNamedTarget(service, port):
		if numbers = TargetNumbers(targets, port); len(numbers) == 0 {
			return nil, fmt.Errorf("port %d, because no pod has a port named %q", port.Port, port.TargetPort.StrVal)
		}
	case service.Spec.ClusterIP == corev1.ClusterIPNone:
		numbers[0] = cmp.Or(port.TargetPort.IntVal, port.Port)
	}
	for _, number := range numbers {
		ports = append(ports, v1alpha1.Port{Protocol: ProtocolOf(port), Port: number})
	}
	return ports, nil
}

// ServicePorts returns the ports at which clients reach a Service, and says why any is left out.
func ServicePorts(service *corev1.Service, targets []v1alpha1.TargetPort) (ports []v1alpha1.Port, leftOut []string) {
	for _, port := range service.Spec.Ports {
		dialled, err := DialledPorts(service, port, targets)
		if err != nil {
			leftOut = append(leftOut, err.Error())
		}
		ports = AppendNew(ports, dialled)
	}
	return ports, leftOut
}

func AppendNew(ports, more []v1alpha1.Port) []v1alpha1.Port {
	for _, port := range more {
		if !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	return ports
}

// PolicyPorts returns the Service's ports that its annotations let policies open. With a mistake there are none.
func PolicyPorts(service *corev1.Service) (ports []v1alpha1.Port, mistake error) {
	annotations := AnnotationsOf(service)
	protocol, oneProtocol := annotations[v1alpha1.PolicyProtocolAnnotation]
	if protocol = strings.ToUpper(strings.TrimSpace(protocol)); oneProtocol && protocol != string(corev1.ProtocolTCP) && protocol != string(corev1.ProtocolUDP) {
		return nil, problem.InAnnotation(InvalidAnnotation, v1alpha1.PolicyProtocolAnnotation, "%q opens nothing", service.Annotations[v1alpha1.PolicyProtocolAnnotation]).
			WithFix("Write tcp or udp")
	}
	list, somePorts := annotations[v1alpha1.PolicyPortsAnnotation]
	var numbers []int32
	for _, entry := range tenancy.SplitList(list) {
		number, err := strconv.ParseUint(entry, 10, 16)
		if err != nil {
			return nil, problem.InAnnotation(InvalidAnnotation, v1alpha1.PolicyPortsAnnotation, "%q is not a port's number, so nothing is opened", entry)
		}
		numbers = append(numbers, int32(number))
	}
	for _, port := range service.Spec.Ports {
		own := cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if own != corev1.ProtocolSCTP && (!oneProtocol || string(own) == protocol) && (!somePorts || slices.Contains(numbers, port.Port)) {
			ports = append(ports, v1alpha1.Port{Protocol: v1alpha1.Protocol(own), Port: port.Port})
		}
	}
	return ports, nil
}
