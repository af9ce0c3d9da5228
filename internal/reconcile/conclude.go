package reconcile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/clustername"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
)

// conclude takes what is left of the last plan, and returns all that keeps the object from being Ready.
func (c *convergence) conclude(ctx context.Context) error {
	result := c.Plan
	c.Warnings = slices.Clone(result.Warnings)
	c.runAgainAt(result.RunAgainAt)
	c.revokeAt(result.RevokeAt)
	c.session.Invalidate(result.Invalidated...)
	for _, reread := range result.Rereads {
		if !reread.Awaited {
			c.session.ReadEarly(reread.Collection, reread.Since)
		} else if listed := c.session.AwaitListing(reread.Collection, reread.Since); listed {
			c.runAgainAt(c.Now())
		}
	}
	for _, notice := range append(c.notices, slices.DeleteFunc(slices.Clone(result.Notices), func(notice plan.Notice) bool { return notice.OfChange != "" })...) {
		c.Cluster.Event(c.object, corev1.EventTypeNormal, notice.Reason, notice.Message)
	}

	unseen := c.whyUnseen()
	if _, unreadable := errors.AsType[*account.ReadError](unseen); unreadable {
		// While the groups fail, the poller does not retry what else has failed since.
		c.runAgainAt(c.Now().Add(c.Settings.SyncInterval))
	}
	if history := c.History; errors.Is(unseen, account.ErrListing) {
		// A slow listing must count when it comes, or the next pass would ask for another.
		history.ConfirmSince = c.confirmSince
	} else if !c.queued || len(c.sent) > 0 {
		history.ConfirmSince = time.Time{}
	}
	if unseen == nil && isSettled(result) {
		c.History.SettledAt, c.History.SettledShort = c.StartedAt, result.Problems != nil
	}
	// With a reason, the plan has its own word for how it ended.
	if result.Reason == "" && c.enforced != nil {
		c.Plan.Problems = errors.Join(c.enforced, result.Problems)
	}
	return errors.Join(c.Plan.Problems, c.failures(), c.unsent(ctx), unseen, c.lockErr)
}

// whyUnseen returns why the plan lacks a current view, if it does.
func (c *convergence) whyUnseen() error {
	switch {
	case c.view.IsCompleteWithParts() && (c.nameCheck == clustername.Unique || !c.Plan.Withheld):
		return nil
	case c.nameConflict != nil:
		return c.nameConflict
	}
	if cause := c.session.WhyIncomplete(c.nameView, c.view); cause != nil {
		return cause
	}
	return cmp.Or(c.session.Halted(), error(problem.Raced("NetBird changed while it was being read")))
}

// failures returns those of the changes that are still planned, and has each tried again in time.
func (c *convergence) failures() error {
	if !c.History.HasFailures() {
		return nil
	}
	var errs []error
	planned := map[string]bool{}
	note := func(change account.Change) {
		planned[change.Key()] = true
		switch failure := c.failureOf(change); {
		case failure.Err == nil:
		case change.Cleanup:
			// Nothing depends on it, so the object works all the same.
			c.Warnings = append(c.Warnings, explain(failure.Err))
			c.retryAt(failure, c.runAgainAt)
		case change.Revokes():
			errs = append(errs, failure.Err)
			c.retryAt(failure, c.revokeAt)
		default:
			errs = append(errs, failure.Err)
			c.retryAt(failure, c.runAgainAt)
		}
	}
	for _, change := range c.Plan.Changes {
		note(change)
		if fallback, needed := c.fallbackFor(change); needed {
			note(fallback)
		}
	}
	// A plan without a current view leaves out changes that are still wanted.
	c.History.Keep(func(key string, _ problem.Failure) bool {
		return planned[key] || !c.view.IsCompleteWithParts() || c.Plan.Withheld
	})
	return errors.Join(errs...)
}

// retryAt leaves a change that is due already, and was not reached, to the loop's own back-off.
func (c *convergence) retryAt(failure problem.Failure, schedule func(time.Time)) {
	if failure.At.After(c.StartedAt) || failure.RetryAt.After(c.Now()) {
		schedule(failure.RetryAt)
	}
}

func withoutCleanups(changes []account.Change) []account.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change account.Change) bool { return change.Cleanup })
}

// unsent accounts for the changes that the pass did not get to, so that Ready is never true with one left.
func (c *convergence) unsent(ctx context.Context) error {
	if c.isRetryingRevocation() {
		c.HoldsGrants = true
	}
	left := withoutCleanups(c.Plan.Changes)
	if len(left) == 0 {
		return nil
	}
	for _, change := range left[:min(len(left), fairqueue.SliceWrites)] {
		logr.FromContextOrDiscard(ctx).V(1).Info("Planned change", "change", change.String(), "revocation", change.Revokes(), "waiting", len(left))
	}
	switch revocations, _ := c.due(); {
	case !c.isReachable():
		return cmp.Or(c.session.Halted(), error(problem.Raced("not all changes could be sent to NetBird")))
	case len(revocations) > 0:
		c.HoldsGrants = true
		c.revokeAt(c.Now())
		return c.whyQueued()
	case !c.hasWritesLeft():
		c.runAgainAt(c.Now())
		return c.whyQueued()
	case c.queued:
		return c.whyQueued()
	case slices.ContainsFunc(left, func(change account.Change) bool { return c.failureOf(change).Err != nil }):
		return nil
	default:
		return problem.Raced("not all changes could be sent to NetBird")
	}
}

func (c *convergence) whyQueued() error {
	if c.Ticket.IsRateLimited() {
		return netbird.ErrDeferred
	}
	wait := problem.Progressing(v1alpha1.ReasonQueued, "waiting for other objects to be planned, and for their changes to be sent")
	wait.Unsynced, wait.Queued = true, true
	return wait
}
