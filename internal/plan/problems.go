package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// reasonsOfSpec are those of problems that a newer listing would not end.
var reasonsOfSpec = []string{v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonNotPermitted}

func Invalid(field string, cause error) error {
	return problem.Invalid(field, "%w", cause)
}

func notPermitted(cause error) error {
	if cause == nil {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonNotPermitted, "%w", cause)
}

func OwnedByAnother(what, id string, owner account.Owner) error {
	return problem.Stalled(v1alpha1.ReasonOwnedByAnother, "%s %s belongs to %s and is left alone", what, id, owner).
		WithFix("If that is wrong, remove the marker from it in NetBird; if this object is a copy, create it again without its status")
}

func BlockedBy(what string, blockers []string) error {
	return problem.Waiting(v1alpha1.ReasonDeletionBlocked, "%s is not deleted because of %s", what, problem.Summarize(Sorted(blockers), ", ")).
		WithFix("Remove what is named, or set deletionPolicy to Orphan")
}

// Every object reads NetBird's listings whole, so these limits keep one from making them too large for all.
const (
	// maxNameBytes is for groups and keys. NetBird repeats a group's name wherever the group is used.
	maxNameBytes = 1024
	// MaxPolicies and MaxPolicyBytes are for what one AccessPolicy makes.
	MaxPolicies    = 2000
	MaxPolicyBytes = 8 << 20
)

func CheckNameSize(name string) error {
	if len(name) <= maxNameBytes {
		return nil
	}
	return problem.Invalid("spec.name", "it has %d bytes, and the limit is %d", len(name), maxNameBytes)
}

// Unreadable is retried, because no event says that the namespace has gone.
func Unreadable(reason, kind string, key types.NamespacedName) *problem.Problem {
	return problem.Waiting(reason, "%s %s cannot be read: the operator has lost its Role in that namespace", kind, key).WithFix("Run helm upgrade to restore it").Retried()
}

const ChooseAnother = "Choose another name"

// SortByGravity puts first the problems that need a person, and last those that are part of normal progress.
func SortByGravity(problems []*problem.Problem) {
	slices.SortStableFunc(problems, func(a, b *problem.Problem) int {
		return cmp.Or(TrueFirst(a.Stalled, b.Stalled), TrueFirst(a.Stalled || !a.Expected, b.Stalled || !b.Expected))
	})
}

// CheckRunsPods refuses what needs a router in the cluster.
func CheckRunsPods(router *v1alpha1.NetworkRouter, what string) error {
	if router.Spec.ExistingPeers == nil {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonRouterOutsideCluster, "%s has existingPeers, which run outside the cluster and cannot reach %s", Describe(router), what).
		WithFix("Use a router that runs pods")
}
