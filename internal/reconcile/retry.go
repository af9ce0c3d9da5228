package reconcile

import (
	"fmt"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const (
	// firstRetry is for a failure that may pass, and firstRetryOfRefusal for one that NetBird means.
	firstRetry          = 100 * time.Millisecond
	firstRetryOfRefusal = time.Second
	// slowestRejection is how far a request that NetBird finds wrong backs off at least, however often it is polled.
	slowestRejection = 30 * time.Second
	// retriesBeforeGrants are the retries of a revocation, 0.7 s in all, for which every grant waits.
	retriesBeforeGrants = 3
	// slowestRevocation bounds the back-off while what should go is still in force.
	slowestRevocation = 10 * time.Second
)

func isRefusal(err error) bool {
	class := netbird.ClassOf(err)
	return class == netbird.Rejected || class == netbird.InUse || class == netbird.Forbidden
}

func (c *convergence) noteFailure(change account.Change, err error) {
	first, limit := firstRetry, c.Settings.SyncInterval
	if isRefusal(err) {
		first = firstRetryOfRefusal
	}
	if netbird.ClassOf(err) == netbird.Rejected {
		limit = max(limit, slowestRejection)
	}
	if _, inForce := change.Narrowed(); inForce {
		limit = min(limit, slowestRevocation)
	}
	c.History.Fail(change.Key(), err, c.Now(), first, limit)
}

// forgetOldFailures has writes tried at once after a new token, an outage, an edit or a reconcile request.
func (c *convergence) forgetOldFailures() {
	since := slices.MaxFunc([]time.Time{c.Account.RecoveredAt(), c.ChangedAt, c.RequestedAt}, time.Time.Compare)
	c.History.Keep(func(_ string, failure problem.Failure) bool { return failure.At.After(since) })
}

func (c *convergence) failureOf(change account.Change) problem.Failure {
	return c.History.FailureOf(change.Key)
}

// isDue says whether a change may be sent: once in a pass, and not while it backs off.
func (c *convergence) isDue(change account.Change) bool {
	if len(c.sent) > 0 && c.sent[change.Key()] {
		// It succeeded, and is needed again.
		delete(c.sent, change.Key())
		c.noteFailure(change, fmt.Errorf("%s: %w", change, account.ErrNotStored))
	}
	failure := c.failureOf(change)
	return failure.At.Before(c.StartedAt) && !c.Now().Before(failure.RetryAt)
}

// fallbackFor returns what to send for a revocation that NetBird refuses, or that has failed twice.
func (c *convergence) fallbackFor(change account.Change) (fallback account.Change, needed bool) {
	if failure := c.failureOf(change); failure.Count < 2 && !isRefusal(failure.Err) {
		return fallback, false
	}
	fallback, needed = change.Narrowed()
	return fallback, needed && fallback.Key() != change.Key()
}

// due returns what can be sent now. What has failed before goes last, so that it cannot keep the rest in force.
func (c *convergence) due() (revocations, grants []account.Change) {
	var retried []account.Change
	for _, change := range c.Plan.Changes {
		if fallback, needed := c.fallbackFor(change); needed && c.failureOf(fallback).Err == nil && c.isDue(fallback) {
			revocations = append(revocations, fallback)
			continue
		} else if needed && c.isDue(fallback) {
			retried = append(retried, fallback)
		}
		switch {
		case !c.isDue(change):
		case c.failureOf(change).Err != nil:
			retried = append(retried, change)
		case change.Revokes():
			revocations = append(revocations, change)
		default:
			grants = append(grants, change)
		}
	}
	for _, change := range retried {
		if change.Revokes() {
			revocations = append(revocations, change)
		} else {
			grants = append(grants, change)
		}
	}
	return revocations, grants
}

// isRetryingRevocation says that one is about to be sent again, which is soon enough for all grants to wait.
func (c *convergence) isRetryingRevocation() bool {
	return slices.ContainsFunc(c.Plan.Changes, func(change account.Change) bool {
		failure := c.failureOf(change)
		return failure.Err != nil && failure.Count <= retriesBeforeGrants && !isRefusal(failure.Err) && change.Revokes()
	})
}
