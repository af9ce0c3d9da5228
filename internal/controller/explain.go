package controller

import (
	"errors"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// explain says how an error from NetBird shows in status. It returns nil for any other error.
func explain(err error) *lifecycle.Problem {
	problem := &lifecycle.Problem{Message: err.Error(), Unsynced: true, Retry: true}
	stall := func(reason, advice string) {
		problem.Reason, problem.Stalled = reason, true
		problem.Message += advice
	}
	switch netbird.ClassOf(err) {
	case netbird.Unclassified:
		return nil
	case netbird.Unavailable:
		problem.Reason = v1alpha1.ReasonNetBirdUnavailable
	case netbird.RateLimited:
		problem.Reason = v1alpha1.ReasonRateLimited
	case netbird.Deferred:
		problem.Reason, problem.Expected, problem.Retry, problem.Yield = v1alpha1.ReasonRateLimited, true, false, true
	case netbird.TokenInvalid:
		stall(v1alpha1.ReasonTokenInvalid, "; give the operator a new token")
	case netbird.TokenBlocked:
		stall(v1alpha1.ReasonTokenBlocked, "; unblock the token's user in NetBird, or give the operator another token")
	case netbird.Forbidden:
		stall(v1alpha1.ReasonTokenLacksRole, "; the token's service user needs the Admin role")
	case netbird.NotFound, netbird.MissingReference, netbird.Conflict:
		// The view was out of date. It is read again, and the next pass knows better.
		problem.Reason, problem.Expected = v1alpha1.ReasonRetrying, true
	case netbird.InUse:
		problem.Reason, problem.Unsynced = v1alpha1.ReasonDeletionBlocked, false
	case netbird.Rejected:
		stall(v1alpha1.ReasonRejectedByNetBird, "")
	}
	if _, unreadable := errors.AsType[*account.ReadError](err); unreadable {
		// The poller alone retries, and wakes everyone once it can read again.
		problem.Inconclusive, problem.Retry = true, false
	}
	return problem
}

func invalid(field string, cause error) error {
	return lifecycle.Stalled(v1alpha1.ReasonInvalidSpec, "%s: %v", field, cause)
}

func notPermitted(cause error) error {
	if cause == nil {
		return nil
	}
	return lifecycle.Stalled(v1alpha1.ReasonNotPermitted, "%v", cause)
}

func ownedByAnother(what, id string, owner account.Owner) error {
	return lifecycle.Stalled(v1alpha1.ReasonOwnedByAnother,
		"%s %s belongs to %s and is left alone. If that is wrong, remove the marker from it in NetBird; if this object is a copy, create it again without its status",
		what, id, owner)
}

func blockedBy(what string, blockers []string) *lifecycle.Problem {
	return lifecycle.Waiting(v1alpha1.ReasonDeletionBlocked, "%s is not deleted because of %s. Remove what is named, or set deletionPolicy to Orphan",
		what, lifecycle.Summarize(sorted(blockers), ", "))
}

// hasReason says whether err is a single problem with the reason.
func hasReason(err error, reason string) bool {
	problem, ok := errors.AsType[*lifecycle.Problem](err)
	return ok && problem.Reason == reason
}

// isProblem tells a verdict about an object from a failure to find out.
func isProblem(err error) bool {
	problem, ok := errors.AsType[*lifecycle.Problem](err)
	return ok && !problem.Unsynced && !problem.Inconclusive
}
