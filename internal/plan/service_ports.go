package plan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// accessPorts reads the entries of the access-ports annotation. One that cannot be read opens nothing.
func accessPorts(entries []string, service *corev1.Service, resource *v1alpha1.NetworkResource) (ports []v1alpha1.Port, mistakes []error) {
	for _, entry := range entries {
		named := slices.IndexFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name == entry })
		// A port's name can look like a range, such as 80-8080, and then it wins. A number is always a number.
		if _, err := strconv.Atoi(entry); named < 0 || err == nil {
			if port, err := parsePort(entry); err == nil {
				ports = appendNew(ports, []v1alpha1.Port{port})
			} else {
				mistakes = append(mistakes, err)
			}
			continue
		}
		dialled, err := dialledPorts(service, service.Spec.Ports[named], resource.Status.TargetPorts)
		// A named target is known only once the resource has looked.
		if err != nil && (hasReported(resource) || !hasNamedTarget(service, service.Spec.Ports[named])) {
			mistakes = append(mistakes, fmt.Errorf("access leaves out %w", err))
		}
		ports = appendNew(ports, dialled)
	}
	if len(ports) > maxRulePorts {
		return ports[:maxRulePorts], append(mistakes, fmt.Errorf("only the first %d ports are used; write ranges, such as 8000-8100", maxRulePorts))
	}
	return ports, mistakes
}

// PortsToGrant reads entries as netbird.io/access-ports does. Without any, it returns the Service's own ports.
func PortsToGrant(entries []string, service *corev1.Service, resource *v1alpha1.NetworkResource) ([]v1alpha1.Port, error) {
	ports, mistakes := accessPorts(entries, service, resource)
	if len(entries) == 0 {
		ports, _ = servicePorts(service, resource.Status.TargetPorts)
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
	if !isPortNumber(int(start)) || !isPortNumber(int(end)) || end < start || port.Protocol != v1alpha1.ProtocolTCP && port.Protocol != v1alpha1.ProtocolUDP {
		return v1alpha1.Port{}, problem.Waiting("", "%q opens nothing", entry).
			WithFix("Write a port from 1 to 65535, such as 443, 53/udp or 8000-8100, or the name of one of the Service's ports")
	}
	if end > start {
		port.EndPort = int32(end)
	}
	return port, nil
}
