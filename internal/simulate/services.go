package simulate

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkresource"
)

// Made-up addresses come from ranges that no packet may have, so they overlap nothing. Some clusters do use 240.0.0.0/4.
var madeUpAddress = regexp.MustCompile(`(^|[^\w.])(0\.(12[89]|1[3-9]\d|2\d\d)\.\d+\.\d+(/32)?|100:0:0:1:[0-9a-f:]+(/128)?)`)

// Plain rewords the addresses that a simulation made up.
func Plain(text string) string { return madeUpAddress.ReplaceAllString(text, "$1<unassigned>") }

func (s *Simulation) nextAddress(family corev1.IPFamily) string {
	serial := s.next()
	if family == corev1.IPv6Protocol {
		return netip.MustParseAddr(fmt.Sprintf("100:0:0:1::%x:%x", serial>>16, uint16(serial))).String()
	}
	return netip.AddrFrom4([4]byte{0, 128 + byte(serial>>16), byte(serial >> 8), byte(serial)}).String()
}

// completeService fills in what the API server would. Was is nil for a new one.
func (s *Simulation) completeService(service, was *corev1.Service) {
	spec := &service.Spec
	spec.Type = cmp.Or(spec.Type, corev1.ServiceTypeClusterIP)
	for i, port := range spec.Ports {
		spec.Ports[i].Protocol, spec.Ports[i].TargetPort = cmp.Or(port.Protocol, corev1.ProtocolTCP), cmp.Or(port.TargetPort, intstr.FromInt32(port.Port))
	}
	if spec.Type == corev1.ServiceTypeExternalName {
		return
	}
	if was != nil && was.Spec.ClusterIP != "" && cmp.Or(spec.ClusterIP, was.Spec.ClusterIP) == was.Spec.ClusterIP && len(spec.ClusterIPs) == 0 {
		spec.ClusterIPs, spec.IPFamilies = was.Spec.ClusterIPs, was.Spec.IPFamilies
	}
	if len(spec.IPFamilies) == 0 {
		if spec.IPFamilies = []corev1.IPFamily{corev1.IPv4Protocol}; spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == corev1.IPFamilyPolicyRequireDualStack {
			spec.IPFamilies = append(spec.IPFamilies, corev1.IPv6Protocol)
		}
	}
	if len(spec.ClusterIPs) == 0 && spec.ClusterIP != "" {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	for len(spec.ClusterIPs) < len(spec.IPFamilies) && !slices.Contains(spec.ClusterIPs, corev1.ClusterIPNone) {
		spec.ClusterIPs = append(slices.Clip(spec.ClusterIPs), s.nextAddress(spec.IPFamilies[len(spec.ClusterIPs)]))
	}
	spec.ClusterIP = spec.ClusterIPs[0]
}

// assumeServed does what other controllers would for a new Service: it gets a load balancer, and pods with its named ports.
func (s *Simulation) assumeServed(service *corev1.Service) {
	if service.Spec.Type == corev1.ServiceTypeLoadBalancer && !expose.HasOurClass(service) && len(service.Status.LoadBalancer.Ingress) == 0 {
		service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: s.nextAddress(corev1.IPv4Protocol)}}
	}
	named := slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.TargetPort.Type == intstr.String })
	if !named || service.Spec.ClusterIP != corev1.ClusterIPNone || len(s.find(networkresource.EndpointSlicesByService, plan.KeyOf(service).String())) > 0 {
		return
	}
	slice := &discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{Namespace: service.Namespace, Name: service.Name, Labels: map[string]string{discoveryv1.LabelServiceName: service.Name}},
		Endpoints:  []discoveryv1.Endpoint{{Addresses: []string{s.nextAddress(corev1.IPv4Protocol)}}},
	}
	for _, port := range service.Spec.Ports {
		slice.Ports = append(slice.Ports, discoveryv1.EndpointPort{Name: &port.Name, Protocol: &port.Protocol, Port: new(cmp.Or(port.TargetPort.IntVal, port.Port))})
	}
	s.Cluster.Put(slice)
	s.Assume("the named target ports of Service %s are taken to have the Service's own numbers", plan.KeyOf(service))
}
