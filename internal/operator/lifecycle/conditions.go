package lifecycle

import (
	"cmp"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// conclude is the one place that sets the conditions. It returns the problem that decides Ready, if one does.
func (p *Pass) conclude(problems []*problem.Problem) *problem.Problem {
	p.setSynced(problems)
	return p.setReadiness(problems)
}

func (p *Pass) setReadiness(problems []*problem.Problem) *problem.Problem {
	object := p.object
	decisive := slices.DeleteFunc(slices.Clone(problems), func(each *problem.Problem) bool { return each.Inconclusive })
	// A pass that was cut short has not looked for everything that it warned of before.
	if len(decisive) == len(problems) {
		p.setWarning()
	} else if p.warnings = slices.DeleteFunc(p.warnings, func(each *problem.Problem) bool { return !each.Certain }); len(p.warnings) > 0 {
		p.setWarning()
	}
	if len(decisive) == 0 && !problem.Converged(object) {
		decisive = problems
	}

	object.GetProgress().ObservedGeneration = object.GetGeneration()
	if len(decisive) > 0 {
		return p.setNotReady(decisive)
	}
	if len(problems) == 0 {
		conditions.MarkTrue(object, v1alpha1.ReadyCondition, cmp.Or(p.success.Reason, v1alpha1.ReasonReconciled), "%s", p.success.Message)
	}
	conditions.Delete(object, v1alpha1.ReconcilingCondition)
	conditions.Delete(object, v1alpha1.StalledCondition)
	return nil
}

func (p *Pass) setNotReady(problems []*problem.Problem) *problem.Problem {
	slices.SortStableFunc(problems, func(a, b *problem.Problem) int { return cmp.Compare(weight(b), weight(a)) })
	main, message := problems[0], problem.Messages(problems)
	present, absent := v1alpha1.ReconcilingCondition, v1alpha1.StalledCondition
	if main.Stalled {
		present, absent = absent, present
	}
	conditions.MarkFalse(p.object, v1alpha1.ReadyCondition, main.Reason, "%s", message)
	conditions.MarkTrue(p.object, present, main.Reason, "%s", message)
	conditions.Delete(p.object, absent)
	return main
}

func weight(p *problem.Problem) int {
	switch {
	case p.Stalled:
		return 2
	case p.Expected:
		return 0
	default:
		return 1
	}
}

func (p *Pass) setSynced(problems []*problem.Problem) {
	if i := slices.IndexFunc(problems, func(each *problem.Problem) bool { return each.Unsynced }); i >= 0 {
		conditions.MarkFalse(p.object, v1alpha1.SyncedCondition, problems[i].Reason, "%s", problems[i].Message)
		return
	}
	conditions.MarkTrue(p.object, v1alpha1.SyncedCondition, v1alpha1.ReasonReconciled, "")
}

func (p *Pass) setWarning() {
	if len(p.warnings) == 0 {
		conditions.Delete(p.object, v1alpha1.WarningCondition)
		return
	}
	conditions.MarkTrue(p.object, v1alpha1.WarningCondition, p.warnings[0].Reason, "%s", problem.Messages(p.warnings))
}

// concludeSuspended leaves Ready as it was, unless the pass had to withdraw something or to let it expire.
func (p *Pass) concludeSuspended(problems []*problem.Problem) *problem.Problem {
	message := "suspended: no changes are made, except expiry, withdrawal and deletion"
	if p.cleanupOnly {
		message += ", because the operator's Role in this namespace is gone. Run helm upgrade to restore it"
	}
	var main *problem.Problem
	// What --tenancy=enforce would withdraw from a suspended object is warned of too.
	if len(p.warnings) > 0 || conditions.GetReason(p.object, v1alpha1.WarningCondition) == v1alpha1.ReasonWouldBeRefused {
		p.setWarning()
	}
	switch decisive := slices.ContainsFunc(problems, func(each *problem.Problem) bool { return !each.Inconclusive }); {
	case decisive, p.success.Reason != "":
		main = p.setReadiness(problems)
	case !conditions.Has(p.object, v1alpha1.ReadyCondition):
		conditions.MarkFalse(p.object, v1alpha1.ReadyCondition, v1alpha1.ReasonSuspended, "%s", message)
	}
	p.object.GetProgress().ObservedGeneration = p.object.GetGeneration()
	conditions.Delete(p.object, v1alpha1.ReconcilingCondition)
	conditions.MarkFalse(p.object, v1alpha1.SyncedCondition, v1alpha1.ReasonSuspended, "%s", message)
	return main
}

// Conclude sets an object's conditions as the end of a pass would, for a dry run. Success words Ready if there is no problem.
func Conclude(object v1alpha1.Object, suspended bool, success problem.Problem, problems, warnings []*problem.Problem) {
	p := &Pass{object: object, success: success, warnings: warnings}
	if suspended {
		_ = p.concludeSuspended(problems)
	} else {
		_ = p.conclude(problems)
	}
}
