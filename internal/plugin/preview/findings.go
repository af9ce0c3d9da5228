package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/ingress"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// Finding is something that the operator would report.
type Finding struct {
	problem.Problem
	// Object is the declared one, also for a problem of something that was made for it.
	Object plan.Object
	// Of names the object that has the problem.
	Of string
	// Warning says that the object works all the same.
	Warning bool
}

// Findings has each once, though a parent repeats those of its children.
func (p *Preview) Findings() (findings []Finding) {
	byOrigin := map[simulate.Key][]Finding{}
	p.Outcomes(func(object plan.Object, outcome reconcile.Outcome) {
		origin, problems, warnings := p.Origin(object), outcome.Problems, outcome.Warnings
		if p.IsAssumed(object) {
			return
		}
		for i, found := range slices.Concat(problems, warnings) {
			if p.isKnown(found) {
				finding := Finding{Object: origin, Of: simulate.KeyOf(object).String(), Problem: *found, Warning: i >= len(problems)}
				finding.Message, finding.Fix = p.plain(found.Message), p.plain(found.Fix)
				byOrigin[simulate.KeyOf(origin)] = append(byOrigin[simulate.KeyOf(origin)], finding)
			}
		}
	})
	for _, key := range slices.SortedFunc(maps.Keys(byOrigin), func(a, b simulate.Key) int {
		return cmp.Or(cmp.Compare(rank[a.Kind], rank[b.Kind]), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}) {
		first, all := len(findings), byOrigin[key]
		slices.SortStableFunc(all, func(a, b Finding) int { return len(a.Message) - len(b.Message) })
		for _, next := range all {
			if !slices.ContainsFunc(findings[first:], func(shorter Finding) bool { return strings.Contains(next.Message, shorter.Message) }) {
				findings = append(findings, next)
			}
		}
	}
	return findings
}

// isKnown is false for what follows only from what a preview makes up.
func (p *Preview) isKnown(found *problem.Problem) bool {
	switch found.Reason {
	case v1alpha1.ReasonDegraded:
		return false
	case v1alpha1.ReasonNoPolicy, v1alpha1.ReasonServerUnreachable, v1alpha1.ReasonNoConnectedPeers:
		// They are about the far end of an egress, the way to a DNS server and existing peers, all of which may be the dashboard's.
		return !p.offline
	case ingress.NotSelected:
		// A team's folder lacks the controller's resource.
		return found.Subject == "" || p.routersIn == nil || len(p.routersIn) > 0
	case v1alpha1.ReasonAssertionBroken:
		key, isResource := strings.CutPrefix(found.Subject, v1alpha1.NetworkResourceKind+" ")
		namespace, name, _ := strings.Cut(key, "/")
		return !isResource || !p.assumed[simulate.NewKey(v1alpha1.NetworkResourceKind, namespace, name)]
	default:
		return true
	}
}

// Expired returns the declared policies whose deadline has passed.
func (p *Preview) Expired() []*v1alpha1.AccessPolicy {
	return slices.DeleteFunc(Objects[*v1alpha1.AccessPolicy](p), func(policy *v1alpha1.AccessPolicy) bool {
		return plan.ConditionOf(policy, v1alpha1.ReadyCondition).Reason != v1alpha1.ReasonExpired
	})
}

// ExpiryNote is what a report says of one.
func ExpiryNote(policy *v1alpha1.AccessPolicy) string {
	return fmt.Sprintf("%s expired at %s, and gives nothing", plan.Describe(policy), policy.Spec.ExpiresAt.UTC().Format(time.RFC3339))
}

// rank numbers the kinds that people declare, from 1.
var rank = func() map[string]int {
	ranks := map[string]int{}
	for i, blank := range kube.DeclaredKinds() {
		ranks[plan.KindOf(blank)] = i + 1
	}
	return ranks
}()

// Origin returns the declared object that another was made for, or the object itself.
func (p *Preview) Origin(object plan.Object) plan.Object {
	// Owners can form a loop.
	for range len(rank) {
		object = cmp.Or(p.Cluster.Owner(object, metav1.GetControllerOfNoCopy(object)), object)
	}
	return object
}

// IsAssumed says that an object is made up, or was made for one that is.
func (p *Preview) IsAssumed(object plan.Object) bool {
	if len(p.assumed) == 0 || p.assumed[simulate.KeyOf(object)] {
		return len(p.assumed) > 0
	}
	// What a route makes for a Service is the route's doing.
	origin := simulate.KeyOf(p.Origin(object))
	return origin.Kind != "Service" && p.assumed[origin]
}
