// Package health reads an object's conditions, and says how far they can be believed.
package health

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Staleness says why status may not describe the spec or NetBird as they are now. It is empty if there is no cause to think so.
func Staleness(object v1alpha1.Object) string {
	observed := object.GetProgress().ObservedGeneration
	synced := plan.ConditionOf(object, v1alpha1.SyncedCondition)
	switch {
	case observed <= 0:
		return "the operator has not reported on it; check that the operator runs and watches this namespace"
	case observed != object.GetGeneration():
		return fmt.Sprintf("its status describes generation %d, and the spec is at %d; check that the operator runs", observed, object.GetGeneration())
	case synced.Status == metav1.ConditionFalse:
		return "it is not synced with NetBird (" + describe(synced) + ")"
	default:
		return ""
	}
}

// Failure returns the reason and message of Ready=False, or nothing.
func Failure(object v1alpha1.Object) string {
	return describe(conditionWith(object, v1alpha1.ReadyCondition, metav1.ConditionFalse))
}

// FailureReason returns the reason of Ready=False, or nothing.
func FailureReason(object v1alpha1.Object) string {
	return conditionWith(object, v1alpha1.ReadyCondition, metav1.ConditionFalse).Reason
}

// Warning returns the reason and message of the Warning condition, or nothing.
func Warning(object v1alpha1.Object) string {
	return describe(conditionWith(object, v1alpha1.WarningCondition, metav1.ConditionTrue))
}

// Problems lists all that deserves a look.
func Problems(object v1alpha1.Object) (problems []string) {
	if object.GetDeletionTimestamp() != nil {
		problems = append(problems, "it is being deleted")
	}
	for _, problem := range []string{Failure(object), Staleness(object), Warning(object)} {
		if problem != "" {
			problems = append(problems, problem)
		}
	}
	return problems
}

// Ready says whether the object is Ready at its present generation.
func Ready(object v1alpha1.Object) bool {
	return object.GetProgress().ObservedGeneration == object.GetGeneration() && plan.IsTrue(object, v1alpha1.ReadyCondition)
}

// conditionWith returns a blank condition if it has another status.
func conditionWith(object v1alpha1.Object, conditionType string, status metav1.ConditionStatus) metav1.Condition {
	if condition := plan.ConditionOf(object, conditionType); condition.Status == status {
		return condition
	}
	return metav1.Condition{}
}

func describe(condition metav1.Condition) string {
	return strings.TrimSuffix(condition.Reason+": "+condition.Message, ": ")
}

// WarningOf returns the first of an object's warnings that has the reason and, if some are given, one of the subjects.
func WarningOf(object v1alpha1.Object, reason string, subjects ...string) (_ v1alpha1.Warning, found bool) {
	for _, warning := range object.GetProgress().GetWarnings() {
		// A status that has only the condition names no subject.
		if warning.Reason == reason && (len(subjects) == 0 || warning.Subject == "" || slices.Contains(subjects, warning.Subject)) {
			return warning, true
		}
	}
	return v1alpha1.Warning{}, false
}

// Overdue is what to say of a policy for which IsOverdue holds.
const Overdue = "overdue: it has expired, and may still be in NetBird; check that the operator runs"

// IsOverdue says that a policy is past its deadline, and that its status does not show it to be gone from NetBird.
func IsOverdue(policy *v1alpha1.AccessPolicy, now time.Time) bool {
	if at := policy.Spec.ExpiresAt; at == nil || now.Before(at.Time) {
		return false
	}
	switch reason := plan.ConditionOf(policy, v1alpha1.ReadyCondition).Reason; reason {
	case v1alpha1.ReasonExpired:
		// A later generation may have been in force, and not reported.
		return policy.Status.ObservedGeneration != policy.Generation
	default:
		return reason == v1alpha1.ReasonExpiring || policy.Status.EnabledPolicies > 0 || Staleness(policy) != ""
	}
}
