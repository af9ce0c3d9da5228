package networkegress

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// Trouble with the egress pods is not the router's, so the loop's back-off does not see it.
const (
	egressRetry  = 2 * time.Second
	StalledRetry = 30 * time.Second
)

// egressPods plans the pods that a router's NetworkEgresses share: a peer set, with the rules to forward by.
type egressPods struct {
	p      *plan.Planner
	router *v1alpha1.NetworkRouter
	peers  *peerset.Planner
	status v1alpha1.RouterEgressStatus
	// callers has, by <namespace>/<name>, who is to use each wanted egress.
	callers map[string]egressCallers
}

// PlanPods adds the egress pods to a router's plan. What is wrong with them goes in status.egress
// and in a warning, since the router routes all the same.
func PlanPods(p *plan.Planner, router *v1alpha1.NetworkRouter, observed peerset.Observed) {
	s := &egressPods{p: p, router: router, callers: map[string]egressCallers{}, status: ptr.Deref(router.Status.Egress.DeepCopy(), v1alpha1.RouterEgressStatus{})}
	s.peers = peerset.New(p, observed, s.status.PeerSetStatus)
	// Their children go first: the rules are how access is taken away.
	routing := p.Result.Children
	p.Result.Children, p.Input.RevokeOnly = nil, p.RevokeOnlyAtFirst
	p.Part("egress", func() {
		if s.plan(); !plan.IsDeleting(router) {
			s.conclude()
		}
	})
	p.Result.Children = append(p.Result.Children, routing...)

	router.Status.Egress = &s.status
	if status := s.status; status.Reason+status.GroupID == "" && len(status.Rules)+len(status.FreedPorts)+len(status.Unfitted)+len(status.Peers) == 0 {
		router.Status.Egress = nil
	}
}

func (s *egressPods) plan() {
	wanted, inUse := s.wantedRules()
	assignPorts(&s.status, wanted, inUse, s.p.Input.Now)
	for _, freed := range s.status.FreedPorts {
		s.p.RunAgainAt(freed.FreedAt.Add(portQuarantine))
	}
	rules := s.status.Rules
	if guarded, err := s.applyNetworkPolicy(); err != nil {
		if s.p.Report(err); !guarded {
			rules = s.alreadyOnPods(rules)
		}
	}
	// Whatever else is wrong, the rules arrive: they are how access is taken away.
	s.p.Report(s.giveRules(encodeRules(rules...)))
	switch {
	case s.p.Input.Suspended:
		s.p.Report(s.peers.LeaveForbiddenGroups())
	case len(s.status.Rules) > 0:
		s.run()
	default:
		s.remove()
	}
}

// wantedRules also returns the rules that a pod or an EndpointSlice may still follow.
func (s *egressPods) wantedRules() (wanted, inUse []v1alpha1.EgressRule) {
	inUse, given := s.rulesOnPods(), map[string]v1alpha1.EgressRule{}
	for _, rule := range slices.Backward(slices.Concat(s.status.Rules, inUse)) {
		given[rule.Egress] = rule
	}
	for _, egress := range s.egresses() {
		published := v1alpha1.EgressRule{Egress: plan.KeyOf(egress).String(), Host: egress.Status.Target, Ports: egress.Status.Ports}
		inUse = append(inUse, published)
		if rule, mayGain := s.wantedRule(egress, given[published.Egress]); len(rule.Ports) > 0 && !plan.IsDeleting(s.router) {
			peers, _ := CallersOf(egress)
			wanted, s.callers[rule.Egress] = append(wanted, rule), egressCallers{peers: peers, mayGain: mayGain, frozen: egress.Spec.Suspend}
		}
	}
	return wanted, inUse
}

// egresses stands in with a suspended one for each that has a rule and cannot be read, so that the rule stays while it is permitted.
func (s *egressPods) egresses() []*v1alpha1.NetworkEgress {
	found := plan.Find[*v1alpha1.NetworkEgress](s.p.Input.Cluster, ByRouter, plan.KeyOf(s.router).String())
	for _, rule := range s.status.Rules {
		namespace, name, _ := strings.Cut(rule.Egress, "/")
		if s.p.IsUnreadable(namespace) && !slices.ContainsFunc(found, func(egress *v1alpha1.NetworkEgress) bool { return plan.KeyOf(egress).String() == rule.Egress }) {
			standIn := &v1alpha1.NetworkEgress{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
			standIn.Spec.Suspend, found = true, append(found, standIn)
		}
	}
	return found
}

// wantedRule has no ports for an egress that gets none. The egress's own plan says why.
func (s *egressPods) wantedRule(egress *v1alpha1.NetworkEgress, given v1alpha1.EgressRule) (rule v1alpha1.EgressRule, mayGain bool) {
	rule, _ = RequestedRule(egress)
	switch {
	case egress.Spec.Suspend:
		rule = given
	case s.p.Input.Suspended:
		rule = narrowedTo(given, rule)
	}
	switch refusal := RefusalOf(s.p, egress, s.router, rule.Host); {
	case plan.IsDeleting(egress), s.router.Spec.ExistingPeers != nil, problem.Is(plan.WithdrawingRefusal(refusal), v1alpha1.ReasonNotPermitted):
		return v1alpha1.EgressRule{}, false
	case refusal != nil:
		return narrowedTo(given, rule), false
	default:
		return rule, !s.p.Input.Suspended
	}
}

// rulesOnPods decodes a text once, however many pods have it.
func (s *egressPods) rulesOnPods() (rules []v1alpha1.EgressRule) {
	var texts []string
	for _, pod := range s.peers.Observed.Pods {
		if text := pod.Annotations[workload.EgressRulesAnnotation]; !slices.Contains(texts, text) {
			texts, rules = append(texts, text), append(rules, decodeRules(text)...)
		}
	}
	return rules
}

// alreadyOnPods leaves out the ports that no pod has yet.
func (s *egressPods) alreadyOnPods(rules []v1alpha1.EgressRule) (kept []v1alpha1.EgressRule) {
	onPods := s.rulesOnPods()
	for _, rule := range rules {
		if rule = narrowedTo(rule, ruleFor(onPods, rule.Egress)); len(rule.Ports) > 0 {
			kept = append(kept, rule)
		}
	}
	return kept
}

// RefusalOf checks an egress from its router's plan, which gets none of that namespace's warnings.
func RefusalOf(p *plan.Planner, egress *v1alpha1.NetworkEgress, router *v1alpha1.NetworkRouter, host string) error {
	in := p.Input
	// Without the account, the refusal comes without its command, which would have the router read that whole namespace.
	in.Account = nil
	allowed, err := plan.NewPlanner(in, egress).PermissionsOf(egress.Namespace)
	if err != nil {
		return err
	}
	return checkEgress(allowed, router, host)
}

// giveRules annotates each pod, also one that is stopping. The kubelet then rewrites the forwarder's
// file at once, which it would not do for a ConfigMap, and the pods need no rights in the API.
func (s *egressPods) giveRules(rules string) (failures error) {
	for i := range s.peers.Observed.Pods {
		live := &s.peers.Observed.Pods[i]
		if live.Annotations[workload.EgressRulesAnnotation] == rules || !IsOwnPod(live) {
			continue
		}
		patched := live.DeepCopy()
		metav1.SetMetaDataAnnotation(&patched.ObjectMeta, workload.EgressRulesAnnotation, rules)
		if err := s.p.ChangeChild(live.Name, plan.ChildChange{Live: live, Patch: patched}); !apierrors.IsNotFound(err) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

func (s *egressPods) run() {
	observed, spec := s.peers.Observed, s.router.Spec
	if err := cmp.Or(plan.CheckChild(observed.Deployment, s.router), plan.CheckChild(observed.Group, s.router)); err != nil {
		s.p.Report(err)
		return
	}
	groupID := s.peers.ApplyGroup(plan.PeerGroupName(observed.Names, s.p.Owner), spec.DeletionPolicy)
	s.status.GroupID = cmp.Or(groupID, s.status.GroupID)
	groupsHash := s.peers.ApplyKey(groupID, ptr.Deref(spec.Egress, v1alpha1.RouterEgress{}).Groups, spec.DeletionPolicy)
	s.peers.RunPods(&s.status.PeerSetStatus, groupsHash, func(groupsHash string) (workload.Workload, error) {
		return workload.BuildEgress(s.router, s.p.Settings.Workload, groupsHash)
	})
}

// remove keeps the group for as long as a policy names it, so that the next egress finds its access as it was.
func (s *egressPods) remove() {
	observed := s.peers.Observed
	s.status.PeerSetStatus = v1alpha1.PeerSetStatus{GroupID: s.status.GroupID, Peers: s.status.Peers, FormerPeerIDs: s.status.FormerPeerIDs}
	groups := slices.DeleteFunc(s.p.PeerGroupsOf(s.p.Owner), func(group account.Group) bool { return !IsEgressGroup(group) })
	if len(groups)+len(observed.Pods) == 0 && !plan.Exists(observed.Deployment) && !plan.Exists(observed.Key) && !plan.Exists(observed.Group) && s.status.GroupID == "" {
		return
	}
	s.p.Report(plan.ApplyOrDelete(s.p, workload.Workload{}.PDB, observed.Budget), plan.ApplyOrDelete(s.p, workload.Workload{}.CASecret, observed.CASecret))
	s.p.InStages("removal",
		func() error { return s.peers.RemovePodsAndPeers(groups) },
		s.removeNetworkPolicy,
		s.peers.RemoveKey,
		func() error { return s.removeGroups(groups) },
	)
}

func (s *egressPods) removeNetworkPolicy() (err error) {
	if s.status.Peers, s.status.FormerPeerIDs = nil, nil; !plan.IsDeleting(s.router) {
		_, err = s.p.DeleteChild(egressPolicyOf(s.p, s.router))
	}
	return err
}

func (s *egressPods) removeGroups(groups []account.Group) error {
	if !plan.IsDeleting(s.router) && slices.ContainsFunc(groups, func(group account.Group) bool { return len(groupref.UsersOf(s.p, group.ID)) > 0 }) {
		s.status.GroupID = cmp.Or(s.peers.ApplyGroup(plan.PeerGroupName(s.peers.Observed.Names, s.p.Owner), s.router.Spec.DeletionPolicy), s.status.GroupID)
		return nil
	}
	err := s.peers.RemoveGroups(groups)
	if err == nil && !s.p.HasWorkLeft() {
		s.status.GroupID = ""
	}
	return err
}

func IsEgressGroup(group account.Group) bool { return group.Marker.Part == plan.EgressPart }

// conclude turns the plan's problems into status and warnings.
func (s *egressPods) conclude() {
	problems := problem.List(s.p.Result.Problems, problem.Unexplained)
	plan.SortByGravity(problems)
	if len(problems) > 0 {
		s.status.Reason, s.status.Message, s.status.Stalled = problems[0].Reason, problem.Messages(problems), problems[0].Stalled
	} else if !s.p.Input.Suspended {
		s.status.Reason, s.status.Message, s.status.Stalled = "", s.p.Result.Message, false
	}
	warnings := s.p.Result.Warnings
	s.p.Result.Problems, s.p.Result.Warnings, s.p.Result.Reason = nil, nil, ""
	for _, found := range slices.Concat(problems, warnings) {
		if !found.Expected {
			s.p.Warn(found.Reason, "the egress pods: %s", found.Message)
		}
		if found.Retry && found.Stalled {
			s.p.RunAgainAt(s.p.Input.Now.Add(StalledRetry))
		} else if found.Retry {
			s.p.RunAgainAt(s.p.Input.Now.Add(egressRetry))
		}
	}
}
