package e2e_test

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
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

// modelLaptop is a peer in one group that passes some posture checks.
type modelLaptop struct {
	group  string
	passes []string
}

func referenceKey(ref v1alpha1.GroupReference) string {
	if ref.LocalRef != nil {
		return "localRef " + ref.LocalRef.Name
	}
	return ref.Name + ref.ID
}

// means reports whether the reference names the group, and the namespace may use it as a source, a member or both.
func (m *accessModel) means(ref v1alpha1.GroupReference, group string, asSource, asMember bool) bool {
	allows := func(annotation string) bool {
		allowed, limited := m.allowed[annotation]
		return !limited || slices.Contains(allowed, group)
	}
	return m.groups[referenceKey(ref)] == group &&
		(!asSource || allows(v1alpha1.AllowedSourceGroupsAnnotation)) && (!asMember || allows(v1alpha1.AllowedMemberGroupsAnnotation))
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

func addressHolds(routed, address string) bool {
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

func (m *accessModel) admits(rule v1alpha1.AccessRule, laptop modelLaptop, traffic reach.Traffic) bool {
	isSource := func(source v1alpha1.Source) bool {
		return m.means(source.GroupReference, laptop.group, true, rule.Bidirectional)
	}
	fails := func(check v1alpha1.PostureCheckReference) bool { return !slices.Contains(laptop.passes, check.Name) }
	opens := func(port v1alpha1.Port) bool {
		inRange := int(port.Port) <= traffic.Port && traffic.Port <= int(max(port.Port, port.EndPort))
		return port.Protocol == v1alpha1.ProtocolAll || (strings.EqualFold(string(port.Protocol), traffic.Protocol) && inRange)
	}
	return slices.ContainsFunc(rule.From, isSource) && !slices.ContainsFunc(rule.PostureChecks, fails) && slices.ContainsFunc(rule.Ports, opens)
}

func (m *accessModel) opensGroup(rule v1alpha1.AccessRule, group string) bool {
	return slices.ContainsFunc(rule.To, func(to v1alpha1.Destination) bool {
		return to.Group != nil && m.means(*to.Group, group, false, true)
	})
}

func (m *accessModel) opensResource(rule v1alpha1.AccessRule, name string) bool {
	named := func(to v1alpha1.Destination) bool { return to.ResourceRef != nil && to.ResourceRef.Name == name }
	return slices.ContainsFunc(rule.To, named) || slices.ContainsFunc(m.resources[name].Groups, func(joined v1alpha1.GroupReference) bool {
		group, exists := m.groups[referenceKey(joined)]
		return exists && m.means(joined, group, false, true) && m.opensGroup(rule, group)
	})
}

func (m *accessModel) reaches(laptop modelLaptop, address string, traffic reach.Traffic) bool {
	for name, resource := range m.resources {
		holds := func(routed string) bool { return addressHolds(routed, address) }
		grants := func(rule v1alpha1.AccessRule) bool {
			return m.admits(rule, laptop, traffic) && m.opensResource(rule, name)
		}
		if slices.ContainsFunc(m.addresses(resource), holds) && slices.ContainsFunc(m.rules(), grants) {
			return true
		}
	}
	return false
}

// reachesPeersOf takes the other peer to pass every posture check that exists.
func (m *accessModel) reachesPeersOf(laptop modelLaptop, group string, traffic reach.Traffic) bool {
	other := modelLaptop{group, []string{"managed", "recent"}}
	return slices.ContainsFunc(m.rules(), func(rule v1alpha1.AccessRule) bool {
		forward := m.admits(rule, laptop, traffic) && m.opensGroup(rule, group)
		return forward || (rule.Bidirectional && m.admits(rule, other, traffic) && m.opensGroup(rule, laptop.group))
	})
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
