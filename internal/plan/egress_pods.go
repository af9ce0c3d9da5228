package plan

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// Trouble with the egress pods is not the router's, so the loop's back-off does not see it.
const (
	egressRetry        = 2 * time.Second
	egressStalledRetry = 30 * time.Second
)

// egressPods plans the pods that a router's NetworkEgresses share: a peer set, with the rules to forward by.
type egressPods struct {
	p      *planner
	router *v1alpha1.NetworkRouter
	peers  *peerSet
	status v1alpha1.RouterEgressStatus
	// callers has, by <namespace>/<name>, who is to use each wanted egress.
	callers map[string]egressCallers
}

// planEgressPods adds the egress pods to a router's plan. What is wrong with them goes in status.egress
// and in a warning, since the router routes all the same.
func planEgressPods(p *planner, router *v1alpha1.NetworkRouter, observed PeerSet) {
	s := &egressPods{p: p, router: router, callers: map[string]egressCallers{}, status: ptr.Deref(router.Status.Egress.DeepCopy(), v1alpha1.RouterEgressStatus{})}
	s.peers = newPeerSet(p, observed, s.status.PeerSetStatus)
	// Their children go first: the rules are how access is taken away.
	routing := p.result.Children
	p.result.Children, p.in.RevokeOnly = nil, p.revokeOnlyAtFirst
	p.part("egress", func() {
		if s.plan(); !IsDeleting(router) {
			s.conclude()
		}
	})
	p.result.Children = append(p.result.Children, routing...)

	router.Status.Egress = &s.status
	if status := s.status; status.Reason+status.GroupID == "" && len(status.Rules)+len(status.FreedPorts)+len(status.Unfitted)+len(status.Peers) == 0 {
		router.Status.Egress = nil
	}
}

func (s *egressPods) plan() {
	wanted, inUse := s.wantedRules()
	assignPorts(&s.status, wanted, inUse, s.p.in.Now)
	for _, freed := range s.status.FreedPorts {
		s.p.runAgainAt(freed.FreedAt.Add(portQuarantine))
	}
	rules := s.status.Rules
	if guarded, err := s.applyNetworkPolicy(); err != nil {
		if s.p.report(err); !guarded {
			rules = s.alreadyOnPods(rules)
		}
	}
	// Whatever else is wrong, the rules arrive: they are how access is taken away.
	s.p.report(s.giveRules(encodeRules(rules...)))
	switch {
	case s.p.in.Suspended:
		s.p.report(s.peers.leaveForbiddenGroups())
	case len(s.status.Rules) > 0:
		s.run()
	default:
		s.remove()
	}
}

// wantedRules also returns the rules that a pod or an EndpointSlice may still follow.
func (s *egressPods) wantedRules() (wanted, inUse []v1alpha1.EgressRule) {
	for _, pod := range s.peers.observed.Pods {
		inUse = append(inUse, decodeRules(pod.Annotations[workload.EgressRulesAnnotation])...)
	}
	given := slices.Concat(s.status.Rules, inUse)
	for _, egress := range s.egresses() {
		published := v1alpha1.EgressRule{Egress: KeyOf(egress).String(), Host: egress.Status.Target, Ports: egress.Status.Ports}
		inUse = append(inUse, published)
		if rule, mayGain := s.wantedRule(egress, ruleFor(given, published.Egress)); len(rule.Ports) > 0 && !IsDeleting(s.router) {
			peers, _ := callersOf(egress)
			wanted, s.callers[rule.Egress] = append(wanted, rule), egressCallers{peers: peers, mayGain: mayGain, frozen: egress.Spec.Suspend}
		}
	}
	return wanted, inUse
}

// egresses stands in with a suspended one for each that has a rule and cannot be read, so that the rule stays while it is permitted.
func (s *egressPods) egresses() []*v1alpha1.NetworkEgress {
	found := Find[*v1alpha1.NetworkEgress](s.p.in.Cluster, EgressesByRouter, KeyOf(s.router).String())
	for _, rule := range s.status.Rules {
		namespace, name, _ := strings.Cut(rule.Egress, "/")
		if s.p.isUnreadable(namespace) && !slices.ContainsFunc(found, func(egress *v1alpha1.NetworkEgress) bool { return KeyOf(egress).String() == rule.Egress }) {
			standIn := &v1alpha1.NetworkEgress{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
			standIn.Spec.Suspend, found = true, append(found, standIn)
		}
	}
	return found
}

// wantedRule has no ports for an egress that gets none. The egress's own plan says why.
func (s *egressPods) wantedRule(egress *v1alpha1.NetworkEgress, given v1alpha1.EgressRule) (rule v1alpha1.EgressRule, mayGain bool) {
	rule, _ = requestedRule(egress)
	switch {
	case egress.Spec.Suspend:
		rule = given
	case s.p.in.Suspended:
		rule = narrowedTo(given, rule)
	}
	switch refusal := s.p.refusalOf(egress, s.router, rule.Host); {
	case IsDeleting(egress), problem.Is(withdrawing(refusal), v1alpha1.ReasonNotPermitted):
		return v1alpha1.EgressRule{}, false
	case refusal != nil:
		return narrowedTo(given, rule), false
	default:
		return rule, !s.p.in.Suspended
	}
}

// alreadyOnPods leaves out the ports that no pod has yet.
func (s *egressPods) alreadyOnPods(rules []v1alpha1.EgressRule) (kept []v1alpha1.EgressRule) {
	var onPods []v1alpha1.EgressRule
	for _, pod := range s.peers.observed.Pods {
		onPods = append(onPods, decodeRules(pod.Annotations[workload.EgressRulesAnnotation])...)
	}
	for _, rule := range rules {
		if rule = narrowedTo(rule, ruleFor(onPods, rule.Egress)); len(rule.Ports) > 0 {
			kept = append(kept, rule)
		}
	}
	return kept
}

// refusalOf checks an egress from its router's plan, which gets none of that namespace's warnings.
func (p *planner) refusalOf(egress *v1alpha1.NetworkEgress, router *v1alpha1.NetworkRouter, host string) error {
	in := p.in
	// Without the account, the refusal comes without its command, which would have the router read that whole namespace.
	in.Account = nil
	allowed, err := newPlanner(in, egress).permissionsOf(egress.Namespace)
	if err != nil {
		return err
	}
	return allowed.checkEgress(router, host)
}

// giveRules annotates each pod, also one that is stopping. The kubelet then rewrites the forwarder's
// file at once, which it would not do for a ConfigMap, and the pods need no rights in the API.
func (s *egressPods) giveRules(rules string) (failures error) {
	for i := range s.peers.observed.Pods {
		live := &s.peers.observed.Pods[i]
		if live.Annotations[workload.EgressRulesAnnotation] == rules || !isOwnPod(live) {
			continue
		}
		patched := live.DeepCopy()
		metav1.SetMetaDataAnnotation(&patched.ObjectMeta, workload.EgressRulesAnnotation, rules)
		if err := s.p.changeChild(live.Name, ChildChange{Live: live, Patch: patched}); !apierrors.IsNotFound(err) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// isOwnPod tells a pod of this operator's Deployments from one that merely has their labels, as those of NetBird's own operator do.
func isOwnPod(pod *corev1.Pod) bool { return pod.Annotations[workload.GroupsHashAnnotation] != "" }

func (s *egressPods) run() {
	observed, spec := s.peers.observed, s.router.Spec
	if err := cmp.Or(CheckChild(observed.Deployment, s.router), CheckChild(observed.Group, s.router)); err != nil {
		s.p.report(err)
		return
	}
	groupID := s.peers.applyGroup(peerGroupName(observed.Names, s.p.owner), spec.DeletionPolicy)
	s.status.GroupID = cmp.Or(groupID, s.status.GroupID)
	groupsHash := s.peers.applyKey(groupID, ptr.Deref(spec.Egress, v1alpha1.RouterEgress{}).Groups, spec.DeletionPolicy)
	s.peers.runPods(&s.status.PeerSetStatus, groupsHash, func(groupsHash string) (workload.Workload, error) {
		return workload.BuildEgress(s.router, s.p.settings.Workload, groupsHash)
	})
}

// remove keeps the group for as long as a policy names it, so that the next egress finds its access as it was.
func (s *egressPods) remove() {
	observed := s.peers.observed
	s.status.PeerSetStatus = v1alpha1.PeerSetStatus{GroupID: s.status.GroupID, Peers: s.status.Peers, FormerPeerIDs: s.status.FormerPeerIDs}
	groups := slices.DeleteFunc(s.p.peerGroupsOf(s.p.owner), func(group account.Group) bool { return !isEgressGroup(group) })
	if len(groups)+len(observed.Pods) == 0 && !exists(observed.Deployment) && !exists(observed.Key) && !exists(observed.Group) && s.status.GroupID == "" {
		return
	}
	s.p.report(applyOrDelete(s.p, workload.Workload{}.PDB, observed.Budget), applyOrDelete(s.p, workload.Workload{}.CASecret, observed.CASecret))
	s.p.inStages("removal",
		func() error { return s.peers.removePodsAndPeers(groups) },
		s.removeNetworkPolicy,
		s.peers.removeKey,
		func() error { return s.removeGroups(groups) },
	)
}

func (s *egressPods) removeNetworkPolicy() (err error) {
	if s.status.Peers, s.status.FormerPeerIDs = nil, nil; !IsDeleting(s.router) {
		_, err = s.p.deleteChild(s.p.egressPolicyOf(s.router))
	}
	return err
}

func (s *egressPods) removeGroups(groups []account.Group) error {
	if !IsDeleting(s.router) && slices.ContainsFunc(groups, func(group account.Group) bool { return len(s.p.usersOfGroup(group.ID)) > 0 }) {
		s.status.GroupID = cmp.Or(s.peers.applyGroup(peerGroupName(s.peers.observed.Names, s.p.owner), s.router.Spec.DeletionPolicy), s.status.GroupID)
		return nil
	}
	err := s.peers.removeGroups(groups)
	if err == nil && !s.p.hasWorkLeft() {
		s.status.GroupID = ""
	}
	return err
}

func isEgressGroup(group account.Group) bool { return group.Marker.Part == egressPart }

// conclude turns the plan's problems into status and warnings.
func (s *egressPods) conclude() {
	problems := problem.List(s.p.result.Problems, problem.Unexplained)
	slices.SortStableFunc(problems, func(a, b *problem.Problem) int {
		return cmp.Or(trueFirst(a.Stalled, b.Stalled), trueFirst(!a.Expected, !b.Expected))
	})
	if len(problems) > 0 {
		s.status.Reason, s.status.Message, s.status.Stalled = problems[0].Reason, problem.Messages(problems), problems[0].Stalled
	} else if !s.p.in.Suspended {
		s.status.Reason, s.status.Message, s.status.Stalled = "", s.p.result.Message, false
	}
	warnings := s.p.result.Warnings
	s.p.result.Problems, s.p.result.Warnings, s.p.result.Reason = nil, nil, ""
	for _, found := range slices.Concat(problems, warnings) {
		if !found.Expected {
			s.p.warn(found.Reason, "the egress pods: %s", found.Message)
		}
		if found.Retry && found.Stalled {
			s.p.runAgainAt(s.p.in.Now.Add(egressStalledRetry))
		} else if found.Retry {
			s.p.runAgainAt(s.p.in.Now.Add(egressRetry))
		}
	}
}
