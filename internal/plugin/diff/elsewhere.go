package diff

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// listNewTargets speaks of what a policy in another folder may be waiting for.
func (a accounting) listNewTargets() {
	var opened []string
	for key, target := range a.after.access.Routed {
		switch origin := a.after.origins[key]; {
		case a.before.access.Routed[key] == target:
		case a.opened[key]:
			opened = append(opened, simulate.Plain(target))
		case a.doubts[origin] == "":
			a.notJudged(a.now[origin].Source, origin.String(), "%s is newly routed, and nobody gains it by the input. A policy elsewhere may name it", simulate.Plain(target))
		}
	}
	pairs(a.comparison, func(key simulate.Key, was, now *corev1.Service) {
		if was != nil && now != nil && a.after.bearing[key] && len(newPorts(was, now)) > 0 {
			opened = append(opened, key.NamespacedName.String())
		}
	})
	if len(opened) > 0 {
		a.note("these are newly routed or have a new port, and a policy outside the input that opens them is not counted: %s", problem.Summarize(plan.Sorted(opened), ", "))
	}
}

// listUnknownGroups is for a name that only a refused or renamed Group has. NetBird may have such a group all the same.
func (a accounting) listUnknownGroups() {
	for _, found := range a.after.findings {
		key := simulate.KeyOf(found.Object)
		if found.Reason == v1alpha1.ReasonGroupNotFound && !found.Warning && len(a.report.Access)+len(a.report.Writes) > 0 && a.reasonFor(key, found.Object) == "" {
			a.notJudged(a.now[key].Source, key.String(), "its part in the change is not known, since by the input alone %s", found.WithoutFix())
		}
	}
}
