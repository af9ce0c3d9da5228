// Package networkegress plans a NetworkEgress, and the egress pods that are part of its router's plan.
package networkegress

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/endpointslice"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// planEgress plans a Service, and the EndpointSlices that lead it to the router's egress pods.
func planEgress(p *plan.Planner, egress *v1alpha1.NetworkEgress) {
	e := &egressPlanner{p: p, egress: egress, service: &corev1.Service{}, router: &v1alpha1.NetworkRouter{}}
	p.Input.Cluster.Get(plan.KeyOf(egress), e.service)
	e.slices = slices.DeleteFunc(endpointslice.OfService(p.Input.Cluster, plan.KeyOf(egress)), func(slice discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] != SliceManager
	})
	if plan.IsDeleting(egress) {
		e.finalize()
	} else {
		e.reconcile()
	}
}

type egressPlanner struct {
	p       *plan.Planner
	egress  *v1alpha1.NetworkEgress
	service *corev1.Service
	slices  []discoveryv1.EndpointSlice
	router  *v1alpha1.NetworkRouter
	// shared is the state of the router's egress pods.
	shared v1alpha1.RouterEgressStatus
}

func (e *egressPlanner) finalize() {
	if e.withdraw(); isServiceOf(e.service, e.egress) && !plan.IsDeleting(e.service) {
		e.p.Report(e.p.ChangeChild(e.service.Name, plan.ChildChange{Live: e.service}))
	}
}

// withdraw leaves the Service, so that its address stays and callers are refused at once.
func (e *egressPlanner) withdraw() {
	err := endpointslice.Delete(e.p, e.slices)
	if e.p.Report(err); err == nil {
		status := &e.egress.Status
		status.Target, status.Ports, status.Endpoints, status.AllowFrom = "", nil, 0, nil
	}
}

func (e *egressPlanner) reconcile() {
	if key := e.egress.RouterKey(); e.p.IsUnreadable(key.Namespace) {
		e.narrowWithoutRouter(key)
		return
	}
	routerErr := e.findRouter()
	given := ruleFor(e.shared.Rules, plan.KeyOf(e.egress).String())
	requested, specErr := RequestedRule(e.egress)
	if e.p.Input.Suspended && given.Host != "" {
		requested, specErr = given, nil
	}
	var refusal error
	if routerErr == nil {
		refusal = checkEgress(e.p.Allowed, e.router, requested.Host)
	}
	if err := cmp.Or(routerErr, plan.WithdrawingRefusal(refusal), e.checkService()); err != nil || requested.Host == "" {
		e.p.Report(err, specErr)
		e.withdraw()
		return
	}
	given = narrowedTo(given, requested)
	if e.p.Report(refusal); refusal != nil || e.p.Input.Suspended {
		e.followPods(given)
		return
	}
	e.forward(requested, given, specErr)
}

// followPods is all that happens to an egress that may gain nothing. Endpoints that stood still would lead to whichever pods get those addresses next.
func (e *egressPlanner) followPods(given v1alpha1.EgressRule) {
	if e.usesOldForwarder() {
		e.p.Report(e.followOldPods())
	} else if !IsOldServiceOf(e.service, e.egress) {
		e.p.Report(e.applySlices(given, e.podsWith(given)))
	}
}

func (e *egressPlanner) forward(requested, given v1alpha1.EgressRule, specErr error) {
	defer accountwarning.AllToAll(e.p, "the egress pods")
	pods := e.podsWith(given)
	callers, mistakes := CallersOf(e.egress)
	specErr = errors.Join(specErr, mistakes)
	notReady := cmp.Or(e.judge(requested, given, pods), e.awaitNetworkPolicy(given, callers))
	reach := e.judgeReach(requested)
	if e.p.Report(specErr); e.usesOldForwarder() && (notReady != nil || !e.isCovered(reach)) {
		e.p.Report(e.followOldPods(), notReady, e.explainOldForwarder(reach))
		return
	}
	if len(given.Ports) == 0 && len(e.slices) > 0 && notReady != nil {
		// The router has not caught up with a new target. The ports stay this egress's own meanwhile.
		given = narrowedTo(v1alpha1.EgressRule{Host: requested.Host, Ports: e.egress.Status.Ports}, requested)
	}
	// The Service comes last: once it is taken over, the router replaces the old forwarder's pods.
	err := e.applySlices(given, pods)
	if err == nil {
		err = e.applyService(requested)
	}
	e.p.Report(err, notReady)
	e.p.Succeed(v1alpha1.ReasonReconciled, "Service %s leads to %s through %d pods", e.egress.Name, requested.Host, len(pods))
}

func (e *egressPlanner) findRouter() error {
	key, cluster := e.egress.RouterKey(), e.p.Input.Cluster
	switch {
	case !e.p.Settings.Watches(key.Namespace):
		return problem.Stalled(v1alpha1.ReasonRouterNotFound, "NetworkRouter %s is outside the operator's --watch-namespaces", key)
	case !cluster.Get(key, e.router):
		return problem.NotFound(v1alpha1.ReasonRouterNotFound, "NetworkRouter", key)
	case plan.IsDeleting(e.router):
		return problem.Waiting(v1alpha1.ReasonRouterNotFound, "NetworkRouter %s is being deleted", key)
	}
	for _, router := range plan.Find[*v1alpha1.NetworkRouter](cluster, routersWithEgress, key.String()) {
		e.shared = ptr.Deref(router.Status.Egress, e.shared)
	}
	return nil
}

// podsWith returns the ready egress pods that know of the rule's egress.
func (e *egressPlanner) podsWith(rule v1alpha1.EgressRule) []*corev1.Pod {
	return slices.DeleteFunc(e.readyPods(names.Egress(e.router.Name)), func(pod *corev1.Pod) bool { return ruleOn(pod, rule.Egress).Host == "" })
}

func (e *egressPlanner) readyPods(set names.PeerSet) []*corev1.Pod {
	pods := plan.Find[*corev1.Pod](e.p.Input.Cluster, plan.PodsBySet, plan.PeerSetKey(e.router.Namespace, set))
	return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return !peerset.IsReady(pod) || plan.IsDeleting(pod) })
}

// ruleOn decodes only the one rule, since every egress of a router reads the same annotation.
func ruleOn(pod *corev1.Pod, egress string) v1alpha1.EgressRule {
	rule, rules := v1alpha1.EgressRule{Egress: egress}, pod.Annotations[workload.EgressRulesAnnotation]
	if before, _, found := strings.Cut(rules, `"`+egress+`"`); found {
		start := max(strings.LastIndex(before, "{"), 0)
		_ = json.NewDecoder(strings.NewReader(rules[start:])).Decode(&rule)
	}
	return rule
}

// judge returns what keeps the pods from forwarding all that is requested.
func (e *egressPlanner) judge(requested, given v1alpha1.EgressRule, pods []*corev1.Pod) error {
	shared, router := e.shared, plan.Describe(e.router)
	trouble := problem.Progressing(shared.Reason, "the egress pods of %s: %s", router, shared.Message)
	trouble.Stalled, trouble.Expected = shared.Stalled, slices.Contains(reasonsOfProgress, shared.Reason)
	isBehind := func(pod *corev1.Pod) bool {
		rule := ruleOn(pod, given.Egress)
		return rule.Host != given.Host || !slices.Equal(rule.Ports, given.Ports)
	}
	switch incomplete := len(given.Ports) < len(requested.Ports); {
	case slices.Contains(shared.Unfitted, requested.Egress):
		return problem.Stalled(v1alpha1.ReasonTooManyRules, "the egress pods of %s have no room for these ports. They hold %d at most, and fewer with long names or a long allowFrom",
			router, maxHeldPorts).WithFix("Use another router")
	case e.router.Spec.Suspend && incomplete:
		return problem.Stalled(v1alpha1.ReasonSuspended, "%s is suspended, so its egress pods get no new rules", router).WithFix("Resume it")
	case shared.Reason != "" && (shared.ConnectedPeers == 0 || len(pods) == 0):
		return trouble
	case incomplete, len(pods) == 0, shared.ConnectedPeers == 0, slices.ContainsFunc(pods, isBehind):
		return errors.Join(problem.Progressing(v1alpha1.ReasonWaitingForPods, "waiting for the egress pods of %s", router), unexpected(trouble))
	}
	if unexpected(trouble) != nil {
		e.p.Warn(trouble.Reason, "%s", trouble.Message)
	}
	return nil
}

// reasonsOfProgress are nothing to warn of while some pods forward.
var reasonsOfProgress = []string{"", v1alpha1.ReasonRollingOut, v1alpha1.ReasonWaitingForChild, v1alpha1.ReasonQueued, v1alpha1.ReasonRateLimited}

func unexpected(trouble *problem.Problem) error {
	if trouble.Expected {
		return nil
	}
	return trouble
}
