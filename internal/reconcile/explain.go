package reconcile

import (
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func explain(err error) *problem.Problem {
	switch {
	case errors.Is(err, account.ErrNotStored):
		return problem.Progressing(v1alpha1.ReasonRetrying, "%w", err).Retried()
	case errors.Is(err, account.ErrListing):
		wait := problem.Progressing(v1alpha1.ReasonRetrying, "%w", err)
		wait.Unsynced, wait.Inconclusive, wait.Queued = true, true, true
		return wait
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		return problem.Raced("%w", err)
	case netbird.ClassOf(err) == netbird.Unclassified:
		return problem.Unexplained(err)
	}
	explained := explainClass(err)
	if _, unreadable := errors.AsType[*account.ReadError](err); unreadable {
		// The poller retries, and wakes everyone once it can read again.
		explained.Inconclusive, explained.Retry = true, false
	}
	return explained
}

func explainClass(err error) *problem.Problem {
	explained := problem.Waiting("", "%w", err).Retried()
	explained.Unsynced = true
	stall := func(reason, advice string) {
		explained.Reason, explained.Stalled = reason, true
		explained.Message += advice
	}
	switch netbird.ClassOf(err) {
	case netbird.Unavailable, netbird.Unclassified:
		explained.Reason = v1alpha1.ReasonNetBirdUnavailable
	case netbird.RateLimited:
		explained.Reason = v1alpha1.ReasonRateLimited
	case netbird.Deferred:
		explained.Reason, explained.Expected, explained.Retry, explained.Queued = v1alpha1.ReasonRateLimited, true, false, true
	case netbird.TokenInvalid:
		stall(v1alpha1.ReasonTokenInvalid, "; give the operator a new token")
	case netbird.TokenBlocked:
		stall(v1alpha1.ReasonTokenBlocked, "; unblock the token's user in NetBird, or give the operator another token")
	case netbird.OtherAccount:
		stall(v1alpha1.ReasonAccountMismatch, "")
	case netbird.Forbidden:
		stall(v1alpha1.ReasonTokenLacksRole, "; the token's service user needs the Admin role")
	case netbird.NotFound, netbird.MissingReference, netbird.Conflict:
		// The view was out of date. It is read again, and the next plan knows better.
		explained.Reason, explained.Expected = v1alpha1.ReasonRetrying, true
	case netbird.InUse:
		explained.Reason, explained.Unsynced = v1alpha1.ReasonDeletionBlocked, false
	case netbird.Rejected:
		stall(v1alpha1.ReasonRejectedByNetBird, "")
	}
	return explained
}
