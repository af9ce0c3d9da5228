package e2e_test

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/reach"
)

// accessModel says what one namespace's specs mean. It reads no status and uses none of the operator's code.
type accessModel struct {
	namespace string
	// groups maps each reference that resolves to the group's name.
	groups    map[string]string
	services  map[string]corev1.ServiceSpec
	resources map[string]v1alpha1.NetworkResourceSpec
	policies  map[string]v1alpha1.AccessPolicySpec
	// allowed holds the Namespace's annotations that are present.
	allowed map[string][]string
}

func newAccessModel(namespace string) *accessModel {
	return &accessModel{
		namespace: namespace,
		groups:    map[string]string{},
		services:  map[string]corev1.ServiceSpec{},
		resources: map[string]v1alpha1.NetworkResourceSpec{},
		policies:  map[string]v1alpha1.AccessPolicySpec{},
		allowed:   map[string][]string{},
	}
}

// accessLaptop is a peer in one group that passes some posture checks.
type accessLaptop struct {
	group  string
	passes []string
}

func accessReferenceKey(ref v1alpha1.GroupReference) string {
	if ref.LocalRef != nil {
		return "localRef " + ref.LocalRef.Name
	}
	return ref.Name + ref.ID
}

// means reports whether the reference names the group, and the annotation allows that group.
func (m *accessModel) means(ref v1alpha1.GroupReference, group, annotation string) bool {
	allowed, limited := m.allowed[annotation]
	return m.groups[accessReferenceKey(ref)] == group && (!limited || slices.Contains(allowed, group))
}

func (m *accessModel) addresses(resource v1alpha1.NetworkResourceSpec) []string {
	if resource.ServiceRef == nil {
		return []string{resource.Address}
	}
	service := m.services[resource.ServiceRef.Name]
	if service.ClusterIP == corev1.ClusterIPNone {
		return []string{resource.ServiceRef.Name + "." + m.namespace + ".svc.cluster.local"}
	}
	return service.ClusterIPs
}

func accessAddressHolds(routed, address string) bool {
	if prefix, err := netip.ParsePrefix(routed); err == nil {
		ip, err := netip.ParseAddr(address)
		return err == nil && prefix.Contains(ip)
	}
	return routed == address || (routed[0] == '*' && strings.HasSuffix(address, routed[1:]))
}

func (m *accessModel) defaultPorts(resource v1alpha1.NetworkResourceSpec) (ports []v1alpha1.Port) {
	service := m.services[resource.ServiceRef.Name]
	for _, port := range service.Ports {
		number := port.Port
		if service.ClusterIP == corev1.ClusterIPNone {
			number = port.TargetPort.IntVal
		}
		ports = append(ports, v1alpha1.Port{Protocol: v1alpha1.Protocol(port.Protocol), Port: number})
	}
	return ports
}

func (m *accessModel) rules() (rules []v1alpha1.AccessRule) {
	for _, policy := range m.policies {
		if policy.ExpiresAt == nil || policy.ExpiresAt.After(time.Now()) {
			rules = append(rules, policy.Rules...)
		}
	}
	for name, resource := range m.resources {
		for _, access := range resource.Access {
			rule := v1alpha1.AccessRule{From: access.From, Ports: access.Ports, PostureChecks: access.PostureChecks}
			rule.To = []v1alpha1.Destination{{ResourceRef: &v1alpha1.LocalReference{Name: name}}}
			if rule.Ports == nil {
				rule.Ports = m.defaultPorts(resource)
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

func (m *accessModel) admits(rule v1alpha1.AccessRule, laptop accessLaptop, traffic reach.Traffic) bool {
	isSource := func(source v1alpha1.Source) bool {
		return m.means(source.GroupReference, laptop.group, v1alpha1.AllowedSourceGroupsAnnotation)
	}
	fails := func(check v1alpha1.PostureCheckReference) bool { return !slices.Contains(laptop.passes, check.Name) }
	opens := func(port v1alpha1.Port) bool {
		inRange := int(port.Port) <= traffic.Port && traffic.Port <= int(max(port.Port, port.EndPort))
		return port.Protocol == v1alpha1.ProtocolAll || (strings.EqualFold(string(port.Protocol), traffic.Protocol) && inRange)
	}
	return slices.ContainsFunc(rule.From, isSource) && !slices.ContainsFunc(rule.PostureChecks, fails) && slices.ContainsFunc(rule.Ports, opens)
}

func (m *accessModel) leadsTo(destination v1alpha1.Destination, name string) bool {
	if destination.ResourceRef != nil {
		return destination.ResourceRef.Name == name
	}
	group, exists := m.groups[accessReferenceKey(*destination.Group)]
	return exists && slices.ContainsFunc(m.resources[name].Groups, func(joined v1alpha1.GroupReference) bool {
		return m.means(joined, group, v1alpha1.AllowedMemberGroupsAnnotation)
	})
}

func (m *accessModel) reaches(laptop accessLaptop, address string, traffic reach.Traffic) bool {
	for name, resource := range m.resources {
		if !slices.ContainsFunc(m.addresses(resource), func(routed string) bool { return accessAddressHolds(routed, address) }) {
			continue
		}
		leadsHere := func(destination v1alpha1.Destination) bool { return m.leadsTo(destination, name) }
		for _, rule := range m.rules() {
			if m.admits(rule, laptop, traffic) && slices.ContainsFunc(rule.To, leadsHere) {
				return true
			}
		}
	}
	return false
}

// resolve takes a name relative to the zone.
func (m *accessModel) resolve(name string) []string {
	for _, resource := range m.resources {
		isOwnName := resource.ServiceRef != nil && name == resource.ServiceRef.Name+"."+m.namespace
		if isOwnName || slices.Contains(resource.DNSAliases, name) {
			return slices.Sorted(slices.Values(m.addresses(resource)))
		}
	}
	return nil
}
