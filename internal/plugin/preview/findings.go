package preview

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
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
		if result := outcome.Plan; result.Reason == v1alpha1.ReasonExpired {
			warnings = append(slices.Clip(warnings), &problem.Problem{Reason: result.Reason, Message: result.Message})
		}
		for i, found := range slices.Concat(problems, warnings) {
			// Without the account, nothing is known of the policies at the far end of an egress.
			if (!p.offline || found.Reason != v1alpha1.ReasonNoPolicy) && found.Reason != v1alpha1.ReasonDegraded {
				finding := Finding{Object: origin, Of: simulate.KeyOf(object).String(), Problem: *found, Warning: i >= len(problems)}
				finding.Message, finding.Fix = simulate.Plain(found.Message), simulate.Plain(found.Fix)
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
	return p.routersIn != nil && p.assumed[simulate.KeyOf(p.Origin(object))]
}
