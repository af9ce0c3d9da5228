package plan

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// reasonsOfSpec are those of problems that a newer listing would not end.
var reasonsOfSpec = []string{v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonNotPermitted}

func invalid(field string, cause error) error {
	return problem.Stalled(v1alpha1.ReasonInvalidSpec, "%s: %w", field, cause)
}

func notPermitted(cause error) error {
	if cause == nil {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonNotPermitted, "%w", cause)
}

func ownedByAnother(what, id string, owner account.Owner) error {
	return problem.Stalled(v1alpha1.ReasonOwnedByAnother,
		"%s %s belongs to %s and is left alone. If that is wrong, remove the marker from it in NetBird; if this object is a copy, create it again without its status",
		what, id, owner)
}

func blockedBy(what string, blockers []string) error {
	return problem.Waiting(v1alpha1.ReasonDeletionBlocked, "%s is not deleted because of %s. Remove what is named, or set deletionPolicy to Orphan",
		what, problem.Summarize(sorted(blockers), ", "))
}

// Every object reads NetBird's listings whole, so these limits keep one from making them too large for all.
const (
	// maxNameBytes is for groups and keys. NetBird repeats a group's name wherever the group is used.
	maxNameBytes = 1024
	// maxPolicies and maxPolicyBytes are for what one AccessPolicy makes.
	maxPolicies    = 2000
	maxPolicyBytes = 8 << 20
)

func checkNameSize(name string) error {
	if len(name) <= maxNameBytes {
		return nil
	}
	return invalid("spec.name", fmt.Errorf("it has %d bytes, and the limit is %d", len(name), maxNameBytes))
}
