// Package netpol judges a connection by Kubernetes' NetworkPolicies. It does no I/O.
package netpol

import (
	"cmp"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/plan/access"
)

// End is one side of a connection. Without a pod, it is an address outside the cluster's pods; without that too, it is unknown.
type End struct {
	Pod *corev1.Pod
	// NamespaceLabels are nil if they may not be read.
	NamespaceLabels labels.Set
	Addresses       []netip.Addr
}

// Port is the one that the destination listens on. Zero is any.
type Port struct {
	Number   int32
	Protocol corev1.Protocol
}

// Ingress judges by the policies of the destination's namespace, and returns those that isolate it.
func Ingress(policies []*networkingv1.NetworkPolicy, from, to End, port Port) (access.Certainty, []*networkingv1.NetworkPolicy) {
	return judge(policies, networkingv1.PolicyTypeIngress, to, func(policy *networkingv1.NetworkPolicy) (allowed access.Certainty) {
		for _, rule := range policy.Spec.Ingress {
			allowed = max(allowed, min(amongPeers(rule.From, policy.Namespace, from), amongPorts(rule.Ports, to, port)))
		}
		return allowed
	})
}

// Egress judges by the policies of the source's namespace, and returns those that isolate it.
func Egress(policies []*networkingv1.NetworkPolicy, from, to End, port Port) (access.Certainty, []*networkingv1.NetworkPolicy) {
	return judge(policies, networkingv1.PolicyTypeEgress, from, func(policy *networkingv1.NetworkPolicy) (allowed access.Certainty) {
		for _, rule := range policy.Spec.Egress {
			allowed = max(allowed, min(amongPeers(rule.To, policy.Namespace, to), amongPorts(rule.Ports, to, port)))
		}
		return allowed
	})
}

func judge(policies []*networkingv1.NetworkPolicy, direction networkingv1.PolicyType, subject End, allows func(*networkingv1.NetworkPolicy) access.Certainty) (allowed access.Certainty, isolating []*networkingv1.NetworkPolicy) {
	for _, policy := range policies {
		if subject.Pod != nil && !subject.Pod.Spec.HostNetwork && slices.Contains(policy.Spec.PolicyTypes, direction) && selects(&policy.Spec.PodSelector, subject.Pod.Labels) {
			allowed, isolating = max(allowed, allows(policy)), append(isolating, policy)
		}
	}
	if len(isolating) == 0 {
		return access.Yes, nil
	}
	return allowed, isolating
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err == nil && parsed.Matches(set)
}

func amongPeers(peers []networkingv1.NetworkPolicyPeer, home string, end End) (found access.Certainty) {
	if len(peers) == 0 {
		return access.Yes
	}
	for _, peer := range peers {
		found = max(found, isPeer(peer, home, end))
	}
	return found
}

func isPeer(peer networkingv1.NetworkPolicyPeer, home string, end End) access.Certainty {
	switch {
	// Network plugins differ on what a pod on its node's network is.
	case end.Pod != nil && end.Pod.Spec.HostNetwork, len(end.Addresses) == 0 && (end.Pod == nil || peer.IPBlock != nil):
		return access.Maybe
	case peer.IPBlock != nil && !slices.ContainsFunc(end.Addresses, func(ip netip.Addr) bool { return inBlock(peer.IPBlock, ip) }):
		return access.No
	// They also differ on whether a block can stand for pods.
	case peer.IPBlock != nil && end.Pod != nil:
		return access.Maybe
	case peer.IPBlock != nil:
		return access.Yes
	case end.Pod == nil || !selects(peer.PodSelector, end.Pod.Labels):
		return access.No
	default:
		return inNamespace(peer.NamespaceSelector, home, end)
	}
}

func inNamespace(selector *metav1.LabelSelector, home string, end End) access.Certainty {
	known := end.NamespaceLabels
	if known == nil && selector != nil {
		known = labels.Set{corev1.LabelMetadataName: end.Pod.Namespace}
		if parsed, err := metav1.LabelSelectorAsSelector(selector); err == nil {
			if requirements, _ := parsed.Requirements(); slices.ContainsFunc(requirements, func(each labels.Requirement) bool { return !known.Has(each.Key()) }) {
				return access.Maybe
			}
		}
	}
	if selector == nil && end.Pod.Namespace == home || selector != nil && selects(selector, known) {
		return access.Yes
	}
	return access.No
}

func inBlock(block *networkingv1.IPBlock, ip netip.Addr) bool {
	holds := func(text string) bool {
		prefix, err := netip.ParsePrefix(text)
		return err == nil && prefix.Contains(ip)
	}
	return holds(block.CIDR) && !slices.ContainsFunc(block.Except, holds)
}

func amongPorts(ports []networkingv1.NetworkPolicyPort, to End, port Port) (found access.Certainty) {
	if len(ports) == 0 {
		return access.Yes
	}
	if port.Number == 0 {
		return access.Maybe
	}
	for _, allowed := range ports {
		first := ptr.Deref(allowed.Port, intstr.IntOrString{}).IntVal
		switch {
		case ptr.Deref(allowed.Protocol, corev1.ProtocolTCP) != port.Protocol:
		case allowed.Port == nil, first <= port.Number && port.Number <= ptr.Deref(allowed.EndPort, first):
			return access.Yes
		case allowed.Port.Type == intstr.Int || to.Pod == nil:
		case len(to.Pod.Spec.Containers) == 0:
			found = access.Maybe
		case NamedPort(to.Pod, allowed.Port.StrVal, port.Protocol) == port.Number:
			return access.Yes
		}
	}
	return found
}

// NamedPort returns 0 if the pod has none of that name.
func NamedPort(pod *corev1.Pod, name string, protocol corev1.Protocol) int32 {
	for _, container := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
		for _, port := range container.Ports {
			if port.Name == name && cmp.Or(port.Protocol, corev1.ProtocolTCP) == protocol {
				return port.ContainerPort
			}
		}
	}
	return 0
}
