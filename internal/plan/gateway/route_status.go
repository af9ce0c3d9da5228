package gateway

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha2 "sigs.k8s.io/gateway-api/apis/v1alpha2"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// The conditions that a route gets beside those of the specification. Argo CD knows the first.
const (
	routeProgrammed = "Programmed"
	routeWarning    = "netbird.io/Warning"
)

// planRoute plans the status of an HTTPRoute or a TCPRoute, and an HTTPRoute's PublishedRoute and finalizer.
func planRoute(p *plan.Planner, object plan.Object) {
	r := routeOf(object)
	if _, older := object.(*gatewayv1alpha2.TCPRoute); older && p.Input.Cluster.Get(plan.KeyOf(object), &gatewayv1.TCPRoute{}) {
		// The same object is planned in its newer version.
		return
	}
	var parents []attachment
	if !plan.IsDeleting(object) {
		parents = attach(p, r)
	}
	published := &v1alpha1.PublishedRoute{}
	if r.isHTTP() {
		p.Input.Cluster.Get(plan.KeyOf(object), published)
	}
	if len(parents) == 0 {
		releaseRoute(p, r, published)
		return
	}
	var outcome error
	if r.isHTTP() {
		if finalizer := names.Finalizer(httpRouteKind); !slices.Contains(object.GetFinalizers(), finalizer) {
			p.SetFinalizers(p.Object, append(slices.Clone(object.GetFinalizers()), finalizer))
			return
		}
		outcome = applyPublishedRoute(p, object.(*gatewayv1.HTTPRoute), published)
	}
	recordParents(p, r, parents, func(parent attachment, conditions *[]metav1.Condition) {
		recordParent(p, r, parent, published, outcome, conditions)
	})
}

// releaseRoute lets go of a route that is being deleted or is no longer ours, once nothing of it is published.
func releaseRoute(p *plan.Planner, r route, published *v1alpha1.PublishedRoute) {
	if gone, err := p.DeleteChild(published); !gone {
		p.Report(err)
		if ready := plan.ConditionOf(published, v1alpha1.ReadyCondition); plan.IsDeleting(published) && plan.HasReported(published) && ready.Status == metav1.ConditionFalse {
			p.Notify(ready.Reason, "The route is not unpublished yet: %s", ready.Message)
		}
		return
	}
	if plan.IsDeleting(r.object) {
		dropFinalizers(p)
		return
	}
	wasOurs := slices.ContainsFunc(r.status.Parents, func(entry gatewayv1.RouteParentStatus) bool { return entry.ControllerName == gatewayController })
	if wasOurs {
		dropFinalizers(p)
	}
	if wasOurs && len(p.Result.Children) == 0 {
		recordParents(p, r, nil, nil)
	}
}

func applyPublishedRoute(p *plan.Planner, route *gatewayv1.HTTPRoute, live *v1alpha1.PublishedRoute) error {
	annotations := route.GetAnnotations()
	parts := []string{digest.Of(route.Spec), annotations[v1alpha1.AccessFromAnnotation], annotations[v1alpha1.AuthenticationAnnotation]}
	if skip, annotated := annotations[v1alpha1.SkipTLSVerifyAnnotation]; annotated {
		parts = append(parts, skip)
	}
	revision := digest.Of(parts)
	current, err := plan.ApplyChild(p, acv1alpha1.PublishedRoute(route.Name, route.Namespace).WithLabels(p.Settings.ChildLabels()).
		WithSpec(acv1alpha1.PublishedRouteSpec().WithRevision(revision)), live)
	return cmp.Or(err, plan.ChildProblem(live, route.Name, current))
}

// recordParents replaces this operator's entries in a route's status, and keeps those of other controllers.
func recordParents(p *plan.Planner, r route, parents []attachment, record func(attachment, *[]metav1.Condition)) {
	next := routeOf(r.object.DeepCopyObject().(plan.Object))
	entries := []gatewayv1.RouteParentStatus{}
	for _, parent := range parents {
		if next.ownStatusOf(parent.ref) == nil {
			next.status.Parents = append(next.status.Parents, gatewayv1.RouteParentStatus{ParentRef: parent.ref, ControllerName: gatewayController})
		}
		record(parent, &next.ownStatusOf(parent.ref).Conditions)
	}
	for i, entry := range next.status.Parents {
		if entry.ControllerName != gatewayController || slices.ContainsFunc(parents, func(parent attachment) bool { return next.ownStatusOf(parent.ref) == &next.status.Parents[i] }) {
			entries = append(entries, entry)
		}
	}
	next.status.Parents = entries
	saveStatus(p, next.object)
}

// recordParent sets the conditions for one parent. Outcome is what keeps an HTTPRoute's PublishedRoute from being Ready.
func recordParent(p *plan.Planner, r route, parent attachment, published *v1alpha1.PublishedRoute, outcome error, conditions *[]metav1.Condition) {
	unresolved, unrouted, warnings := checkBackends(p, r, parent)
	refusal := parent.refusal
	var unpublished *problem.Problem
	if found := problem.List(outcome, problem.Unexplained); len(found) > 0 {
		unpublished = falseBecause(found[0].Reason, "%s", found[0].Message)
		if found[0].Stalled && !slices.ContainsFunc(published.Status.Services, func(service v1alpha1.PublishedService) bool { return service.Enabled }) {
			refusal = cmp.Or(refusal, unpublished)
		}
	}
	addRefusals(p, refusal, unresolved)
	setCondition(p, conditions, gatewayv1.RouteConditionAccepted, refusal)
	setCondition(p, conditions, gatewayv1.RouteConditionResolvedRefs, unresolved)
	setCondition(p, conditions, routeProgrammed, cmp.Or(refusal, parent.unknown, unresolved, unpublished, unrouted))
	warning := plan.ConditionOf(published, v1alpha1.WarningCondition)
	if warning.Reason != "" {
		warnings = append([]string{warning.Message}, warnings...)
	}
	if len(warnings) == 0 {
		meta.RemoveStatusCondition(conditions, routeWarning)
		return
	}
	message := problem.Summarize(warnings, "; ")
	putCondition(p, conditions, metav1.Condition{Type: routeWarning, Status: metav1.ConditionTrue, Reason: cmp.Or(warning.Reason, expose.InvalidAnnotation), Message: message})
	p.Notify(cmp.Or(warning.Reason, expose.InvalidAnnotation), "%s", message)
}

// checkBackends returns the first backend that cannot be resolved, and the first that is not routed as the route asks.
func checkBackends(p *plan.Planner, r route, parent attachment) (unresolved, unrouted *problem.Problem, warnings []string) {
	asked, warnings := backendOptionsOf(p, r)
	if len(warnings) > 0 {
		unrouted = falseBecause(v1alpha1.ReasonNotPermitted, "%s", warnings[0])
	}
	for _, rule := range r.rules {
		for _, ref := range rule.backends {
			found, missing := resolveBackend(p, r, ref)
			if unresolved = cmp.Or(unresolved, missing); missing != nil {
				continue
			}
			unresolved = cmp.Or(unresolved, checkTLSPolicy(p, r, found))
			for _, listener := range parent.listeners {
				unrouted = cmp.Or(unrouted, checkRouted(found, resourceFor(p, found.service, listener.router), asked))
			}
		}
	}
	return unresolved, unrouted, warnings
}

func checkRouted(found backend, resource *v1alpha1.NetworkResource, asked backendOptions) *problem.Problem {
	if resource == nil {
		return falseBecause(gatewayv1.RouteReasonPending, "waiting for a NetworkResource for %s", plan.Describe(found.service))
	}
	if !expose.IsFromRoute(resource) && (asked.name != "" || len(asked.groups)+len(asked.sources) > 0) {
		return falseBecause(v1alpha1.ReasonChildConflict, "%s already routes %s, so the route's annotations for it have no effect", plan.Describe(resource), plan.Describe(found.service)).
			WithFix("Set them there")
	}
	if problems := problem.List(plan.ChildProblem(resource, plan.KeyOf(resource).String(), true), problem.Unexplained); len(problems) > 0 {
		return falseBecause(problems[0].Reason, "%s", problems[0].Message)
	}
	return nil
}
