package why

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/netpol"
)

// podSet is some pods, with the NetworkPolicies of their namespace. The zero value is no pods at all.
type podSet struct {
	namespace string
	selector  labels.Set
	// ends has a stand-in with only the selector's labels if no pod could be read, and standIn says so.
	ends     []netpol.End
	standIn  bool
	policies permitted[[]*networkingv1.NetworkPolicy]
}

func readPodSet(ctx context.Context, cluster client.Reader, namespace string, selector labels.Set) (set podSet, err error) {
	set = podSet{namespace: namespace, selector: selector}
	pods, podsErr := ifPermitted(kube.List[*corev1.Pod](ctx, cluster, client.InNamespace(namespace), client.MatchingLabels(selector)))
	home, homeErr := ifPermitted(kube.Get[*corev1.Namespace](ctx, cluster, client.ObjectKey{Name: namespace}))
	set.policies, err = ifPermitted(kube.List[*networkingv1.NetworkPolicy](ctx, cluster, client.InNamespace(namespace)))
	running := slices.DeleteFunc(pods.value, func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning
	})
	if set.standIn = len(running) == 0; set.standIn {
		running = []*corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: selector}}}
	}
	for _, pod := range running {
		end := netpol.End{Pod: pod}
		if home.value != nil {
			end.NamespaceLabels = home.value.Labels
		}
		for _, ip := range pod.Status.PodIPs {
			if parsed, err := netip.ParseAddr(ip.IP); err == nil {
				end.Addresses = append(end.Addresses, parsed)
			}
		}
		set.ends = append(set.ends, end)
	}
	return set, cmp.Or(podsErr, homeErr, err)
}

func (r route) networkPolicyLink() Link {
	if !r.isDeclared() || !r.isRouted() || r.isRoutedElsewhere() {
		return NetworkPolicy.is(Skipped, "no pod of this cluster routes it")
	}
	to := r.backends
	if len(to.ends) == 0 {
		to.ends = []netpol.End{{}}
		if ip, err := netip.ParseAddr(cmp.Or(r.hostText(), r.addresses()[0])); err == nil && !r.hasService() {
			to.ends[0].Addresses = []netip.Addr{ip}
		}
	}
	return judgeConnections("the routing pods", r.routingPods[r.resource.RouterInUse()], to, r.targetPorts)
}

func (r route) hostText() string {
	if !r.host.IsHost() {
		return ""
	}
	return r.host.String()
}

// targetPorts returns the ports on which a pod gets the connections that were asked about, and that the source may open.
func (r route) targetPorts(pod *corev1.Pod) (ports []netpol.Port) {
	g := r.gate()
	for _, asked := range r.askedPorts() {
		if g.ports = (access.Ports{asked}); len(r.askedPorts()) > 1 {
			if link, _ := g.policyLink(); link.State.rank() > Unchecked.rank() {
				continue
			}
		}
		ports = append(ports, r.targetPort(netpol.Port{Number: asked.Port, Protocol: corev1.Protocol(asked.Protocol)}, pod))
	}
	return ports
}

func (r route) targetPort(dialled netpol.Port, pod *corev1.Pod) netpol.Port {
	if r.service.value == nil || pod == nil {
		return dialled
	}
	for _, port := range r.service.value.Spec.Ports {
		switch {
		case r.clientPort(port) != dialled.Number || cmp.Or(port.Protocol, corev1.ProtocolTCP) != dialled.Protocol:
		case port.TargetPort.Type == intstr.String:
			return netpol.Port{Number: netpol.NamedPort(pod, port.TargetPort.StrVal, dialled.Protocol), Protocol: dialled.Protocol}
		default:
			return netpol.Port{Number: cmp.Or(port.TargetPort.IntVal, port.Port), Protocol: dialled.Protocol}
		}
	}
	return dialled
}

// judgeConnections needs one of the ports open between every two pods, since any of them may get a connection.
// It is never sure of a break, because some network plugins enforce no policy.
func judgeConnections(who string, from, to podSet, portsOf func(*corev1.Pod) []netpol.Port) Link {
	allowed, culprits := access.Yes, []*networkingv1.NetworkPolicy(nil)
	for _, source := range from.ends {
		for _, target := range to.ends {
			if open, by := judgePair(from, to, source, target, portsOf(target.Pod)); open < allowed {
				allowed, culprits = open, by
			}
		}
	}
	called := plan.Each(culprits, func(policy *networkingv1.NetworkPolicy) string { return kube.Key(policy) })
	policies := strings.Join(called, ", ")
	switch unread := slices.DeleteFunc([]podSet{to, from}, func(set podSet) bool { return !set.policies.forbidden }); {
	case allowed == access.No:
		return NetworkPolicy.is(Suspect, "NetworkPolicy %s shuts out %s, if the network plugin enforces it", policies, who).
			fixedBy("allow the connection from the pods with %s in namespace %s, on the target port", from.selector, from.namespace)
	case allowed == access.Maybe:
		return NetworkPolicy.is(Unchecked, "NetworkPolicy %s limits %s, and what may be read does not show whether it allows this", policies, who)
	case len(unread) > 0:
		return NetworkPolicy.is(Unchecked, "you may not list the NetworkPolicies of namespace %s", unread[0].namespace)
	case from.isGuessed() || to.isGuessed():
		return NetworkPolicy.is(Unchecked, "no running pod could be read, so it is not known which NetworkPolicies select them")
	default:
		return NetworkPolicy.is(OK, "no NetworkPolicy stops %s", who)
	}
}

func (s podSet) isGuessed() bool { return s.standIn && len(s.policies.value) > 0 }

func judgePair(from, to podSet, source, target netpol.End, ports []netpol.Port) (best access.Certainty, culprits []*networkingv1.NetworkPolicy) {
	if len(ports) == 0 {
		ports = []netpol.Port{{}}
	}
	for i, port := range ports {
		open, by := netpol.Ingress(to.policies.value, source, target, port)
		if out, isolating := netpol.Egress(from.policies.value, source, target, port); out < open {
			open, by = out, isolating
		}
		if i == 0 || open > best {
			best, culprits = open, by
		}
	}
	return best, culprits
}
