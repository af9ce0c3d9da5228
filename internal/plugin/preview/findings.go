package preview

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Finding is something that the operator would report.
type Finding struct {
	// Object is the declared one, also for a problem of something that was made for it.
	Object plan.Object
	// Of names the object that has the problem.
	Of              string
	Reason, Message string
	// Warning says that the object works all the same.
	Warning bool
	// Cause is the error behind it, if there is one.
	Cause error
}

// Findings has each once, though a parent repeats those of its children.
func (p *Preview) Findings() (findings []Finding) {
	byOrigin := map[objectKey][]Finding{}
	for _, key := range inOrder(maps.Keys(p.states)) {
		known := p.states[key]
		for i, found := range slices.Concat(known.problems, known.warnings) {
			// Without the account, nothing is known of the policies at the far end of an egress.
			if p.offline && found.Reason == v1alpha1.ReasonNoPolicy || found.Reason == v1alpha1.ReasonDegraded {
				continue
			}
			origin := p.Origin(p.store.get(key))
			byOrigin[keyOf(origin)] = append(byOrigin[keyOf(origin)], Finding{origin, key.kind + " " + key.String(), found.Reason, Plain(found.Message), i >= len(known.problems), found.Cause})
		}
	}
	for _, key := range inOrder(maps.Keys(byOrigin)) {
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

// Origin returns the declared object that another was made for, or the object itself.
func (p *Preview) Origin(object plan.Object) plan.Object {
	for range len(rank) {
		owner := metav1.GetControllerOfNoCopy(object)
		if owner == nil || p.store.get(objectKey{owner.Kind, beside(object, owner.Name)}) == nil {
			break
		}
		object = p.store.get(objectKey{owner.Kind, beside(object, owner.Name)})
	}
	return object
}

// IsAssumed says that an object is made up, or was made for one that is.
func (p *Preview) IsAssumed(object plan.Object) bool {
	return len(p.assumed) > 0 && p.assumed[keyOf(p.Origin(object))]
}
