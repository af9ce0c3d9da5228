package networkegress

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// maxIngressBytes keeps the NetworkPolicy within what the API server stores.
const maxIngressBytes = 900 << 10

// egressCallers is who is to use one egress.
type egressCallers struct {
	peers []networkingv1.NetworkPolicyPeer
	// Without mayGain, the callers that the NetworkPolicy has can only become fewer. Frozen keeps them as they are.
	mayGain, frozen bool
}

// CallersOf returns the valid entries of allowFrom as they must stand in the router's namespace, and what is wrong with the others.
func CallersOf(egress *v1alpha1.NetworkEgress) (peers []networkingv1.NetworkPolicyPeer, mistakes error) {
	home := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: egress.Namespace}}
	if len(egress.Spec.AllowFrom) == 0 {
		return []networkingv1.NetworkPolicyPeer{{NamespaceSelector: home}}, nil
	}
	for i, peer := range egress.Spec.AllowFrom {
		// The API server would refuse the policy of all the router's egresses for one bad entry.
		if err := checkPeer(peer); err != nil {
			mistakes = errors.Join(mistakes, problem.Invalid(fmt.Sprintf("spec.allowFrom[%d]", i), "%w. It lets nobody in until that is corrected", err))
			continue
		}
		if peer.IPBlock == nil && peer.NamespaceSelector == nil {
			peer.NamespaceSelector = home
		}
		peers = append(peers, peer)
	}
	return peers, mistakes
}

func checkPeer(peer networkingv1.NetworkPolicyPeer) error {
	if hasSelector := peer.PodSelector != nil || peer.NamespaceSelector != nil; hasSelector == (peer.IPBlock != nil) {
		return errors.New("give either ipBlock, or podSelector, namespaceSelector or both")
	}
	if peer.IPBlock != nil {
		return checkIPBlock(*peer.IPBlock)
	}
	var mistakes []string
	for name, selector := range map[string]*metav1.LabelSelector{"podSelector": peer.PodSelector, "namespaceSelector": peer.NamespaceSelector} {
		for _, mistake := range metav1validation.ValidateLabelSelector(selector, metav1validation.LabelSelectorValidationOptions{}, field.NewPath(name)) {
			mistakes = append(mistakes, mistake.Error())
		}
	}
	if len(mistakes) > 0 {
		return errors.New(plan.Sorted(mistakes)[0])
	}
	return nil
}

func checkIPBlock(block networkingv1.IPBlock) error {
	var whole netip.Prefix
	for i, text := range append([]string{block.CIDR}, block.Except...) {
		prefix, err := netip.ParsePrefix(text)
		switch {
		case err != nil, prefix != prefix.Masked(), prefix.Addr().Is4In6():
			return fmt.Errorf("%q is not a range such as 10.0.0.0/24", text)
		case i == 0:
			whole = prefix
		case !whole.Contains(prefix.Addr()) || prefix.Bits() <= whole.Bits():
			return fmt.Errorf("the exception %s is not a part of %s", prefix, whole)
		}
	}
	return nil
}

// egressPolicyOf is blank if there is none.
func egressPolicyOf(p *plan.Planner, router *v1alpha1.NetworkRouter) *networkingv1.NetworkPolicy {
	policy := &networkingv1.NetworkPolicy{}
	p.Input.Cluster.Get(types.NamespacedName{Namespace: router.Namespace, Name: names.Egress(router.Name).Child()}, policy)
	return policy
}

// callersIn returns who a NetworkPolicy lets use an egress, which it knows by its local ports.
func callersIn(policy *networkingv1.NetworkPolicy, rule v1alpha1.EgressRule) []networkingv1.NetworkPolicyPeer {
	for _, ingress := range policy.Spec.Ingress {
		if slices.ContainsFunc(ingress.Ports, func(open networkingv1.NetworkPolicyPort) bool {
			return open.Port != nil && slices.ContainsFunc(rule.Ports, func(port v1alpha1.ForwardedPort) bool { return port.LocalPort == open.Port.IntVal })
		}) {
			return ingress.From
		}
	}
	return nil
}

// narrowedBy returns the peers to put in the policy, given those that it has. An egress that is older than the policy has none there.
func (c egressCallers) narrowedBy(policy *networkingv1.NetworkPolicy, rule v1alpha1.EgressRule) []networkingv1.NetworkPolicyPeer {
	if !plan.Exists(policy) || c.mayGain && !c.frozen {
		return c.peers
	}
	inForce := callersIn(policy, rule)
	if c.frozen {
		return inForce
	}
	return slices.DeleteFunc(slices.Clone(c.peers), func(peer networkingv1.NetworkPolicyPeer) bool {
		return !slices.ContainsFunc(inForce, func(held networkingv1.NetworkPolicyPeer) bool { return includesPeer(held, peer) })
	})
}

// includesPeer may say no where the answer is yes.
func includesPeer(wider, peer networkingv1.NetworkPolicyPeer) bool {
	if wider.IPBlock != nil || peer.IPBlock != nil {
		return equality.Semantic.DeepEqual(wider, peer)
	}
	includes := func(wider, selector *metav1.LabelSelector) bool {
		return wider == nil || len(wider.MatchLabels)+len(wider.MatchExpressions) == 0 || equality.Semantic.DeepEqual(wider, selector)
	}
	return includes(wider.NamespaceSelector, peer.NamespaceSelector) && includes(wider.PodSelector, peer.PodSelector)
}

// applyNetworkPolicy lets only each egress's own callers reach its ports on the pods. Guarded says that some policy of ours is on them.
func (s *egressPods) applyNetworkPolicy() (guarded bool, err error) {
	if len(s.status.Rules) == 0 || plan.IsDeleting(s.router) {
		return false, nil
	}
	live, set := egressPolicyOf(s.p, s.router), names.Egress(s.router.Name)
	ingress := map[string]*networkingv1ac.NetworkPolicyIngressRuleApplyConfiguration{}
	sizes := map[string]int{}
	for _, rule := range s.status.Rules {
		// A rule without peers would let everyone in.
		if peers := s.callers[rule.Egress].narrowedBy(live, rule); len(peers) > 0 {
			ingress[rule.Egress] = ingressConfiguration(rule, peers)
			sizes[rule.Egress] = plan.JSONSize(ingress[rule.Egress])
		}
	}
	spec, size := networkingv1ac.NetworkPolicySpec().WithPodSelector(metav1ac.LabelSelector().WithMatchLabels(set.Selector())).WithPolicyTypes(networkingv1.PolicyTypeIngress), 0
	// The smallest first, so that nobody can crowd another out.
	for _, egress := range slices.SortedFunc(maps.Keys(ingress), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a, b)) }) {
		if size += sizes[egress]; size > maxIngressBytes {
			s.status.Unfitted = plan.Sorted(append(s.status.Unfitted, egress))
		} else {
			spec.WithIngress(ingress[egress])
		}
	}
	err = plan.ApplyOrDelete(s.p, networkingv1ac.NetworkPolicy(set.Child(), s.router.Namespace).WithLabels(s.p.Settings.ChildLabels()).WithSpec(spec), live)
	return plan.Exists(live), err
}

func ingressConfiguration(rule v1alpha1.EgressRule, peers []networkingv1.NetworkPolicyPeer) *networkingv1ac.NetworkPolicyIngressRuleApplyConfiguration {
	ingress := networkingv1ac.NetworkPolicyIngressRule()
	// The two types have the same JSON.
	encoded, _ := json.Marshal(peers)
	_ = json.Unmarshal(encoded, &ingress.From)
	for _, port := range rule.Ports {
		ingress.WithPorts(networkingv1ac.NetworkPolicyPort().WithProtocol(corev1.Protocol(port.Protocol)).WithPort(intstr.FromInt32(port.LocalPort)))
	}
	return ingress
}

// awaitNetworkPolicy keeps an egress from being Ready while others than its callers can use it, or they cannot.
func (e *egressPlanner) awaitNetworkPolicy(given v1alpha1.EgressRule, callers []networkingv1.NetworkPolicyPeer) error {
	policy := egressPolicyOf(e.p, e.router)
	switch e.egress.Status.AllowFrom = callersIn(policy, given); {
	case plan.Exists(policy) && equality.Semantic.DeepEqual(e.egress.Status.AllowFrom, callers):
		return nil
	case e.router.Spec.Suspend:
		return problem.Stalled(v1alpha1.ReasonSuspended, "%s is suspended, so its egress pods let no new callers in", plan.Describe(e.router)).WithFix("Resume it")
	}
	waiting := problem.Progressing(v1alpha1.ReasonWaitingForPods, "waiting for NetworkPolicy %s to have this egress's allowFrom", e.besideRouter(names.Egress(e.router.Name).Child()))
	if !slices.Contains(reasonsOfProgress, e.shared.Reason) {
		waiting.Message, waiting.Expected = waiting.Message+": "+e.shared.Message, false
	}
	return waiting
}
