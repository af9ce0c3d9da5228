package scope

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
)

// conclude hands the last plan to the loop, and returns all that keeps the object from being Ready.
func (c *convergence) conclude(ctx context.Context) error {
	s, result := c.scope, c.result
	s.pass.Succeed(result.Reason, result.Message)
	s.pass.Warn(result.Warnings...)
	s.pass.RunAgainAt(result.RunAgainAt)
	s.pass.RevokeAt(result.RevokeAt)
	s.session.Distrust(result.Distrusted...)
	for _, reread := range result.Rereads {
		if !reread.Awaited {
			s.session.ReadEarly(reread.Collection, reread.Since)
		} else if listed := s.session.AwaitListing(reread.Collection, reread.Since); listed {
			s.pass.RunAgainAt(time.Now())
		}
	}
	for _, notice := range append(c.notices, slices.DeleteFunc(result.Notices, func(notice plan.Notice) bool { return notice.OfChange != "" })...) {
		s.operator.Recorder.Event(s.object, corev1.EventTypeNormal, notice.Reason, notice.Message)
	}

	unseen := c.whyUnseen()
	if _, unreadable := errors.AsType[*account.ReadError](unseen); unreadable {
		// While the groups fail, the poller does not retry what else has failed since.
		s.pass.RunAgainAt(time.Now().Add(s.operator.MaxBackoff))
	}
	if history := s.pass.History; errors.Is(unseen, account.ErrListing) {
		// A slow listing must count when it comes, or the next pass would ask for another.
		history.ConfirmSince = c.confirmSince
	} else if !c.queued || len(c.sent) > 0 {
		history.ConfirmSince = time.Time{}
	}
	if unseen == nil && isSettled(result) {
		s.pass.History.SettledAt, s.pass.History.SettledShort = s.pass.StartedAt, result.Problems != nil
	}
	if result.Reason != "" {
		// The plan has its own word for how it ended.
		c.enforced = nil
	}
	return errors.Join(c.enforced, result.Problems, c.failures(), c.unsent(ctx), unseen, c.lockErr)
}

// whyUnseen returns why the plan lacks a current view, if it does.
func (c *convergence) whyUnseen() error {
	session := c.scope.session
	switch {
	case c.view.IsComplete() && (c.standing == plan.Sole || !c.result.Withheld):
		return nil
	case c.twinErr != nil:
		return c.twinErr
	}
	if cause := session.WhyIncomplete(c.twinView, c.view); cause != nil {
		return cause
	}
	return cmp.Or(session.Halted(), error(problem.Raced("NetBird changed while it was being read")))
}

// failures returns those of the changes that are still planned, and has each tried again in time.
func (c *convergence) failures() error {
	pass := c.scope.pass
	if !pass.History.HasFailures() {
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
			pass.Warn(cmp.Or(Explain(failure.Err), problem.Unexplained(failure.Err)))
			c.retryAt(failure, pass.RunAgainAt)
		case change.Revokes():
			errs = append(errs, failure.Err)
			c.retryAt(failure, pass.RevokeAt)
		default:
			errs = append(errs, failure.Err)
			c.retryAt(failure, pass.RunAgainAt)
		}
	}
	for _, change := range c.result.Changes {
		note(change)
		if fallback, needed := c.fallbackFor(change); needed {
			note(fallback)
		}
	}
	// A plan without a current view leaves out changes that are still wanted.
	pass.History.Keep(func(key string, _ problem.Failure) bool {
		return planned[key] || !c.view.IsComplete() || c.result.Withheld
	})
	return errors.Join(errs...)
}

// retryAt leaves a change that is due already, and was not reached, to the loop's own back-off.
func (c *convergence) retryAt(failure problem.Failure, schedule func(time.Time)) {
	if failure.At.After(c.scope.pass.StartedAt) || failure.RetryAt.After(time.Now()) {
		schedule(failure.RetryAt)
	}
}

func withoutCleanups(changes []account.Change) []account.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change account.Change) bool { return change.Cleanup })
}

// unsent accounts for the changes that the pass did not get to, so that Ready is never true with one left.
func (c *convergence) unsent(ctx context.Context) error {
	pass := c.scope.pass
	if c.isRetryingRevocation() {
		pass.HoldGrants()
	}
	left := withoutCleanups(c.result.Changes)
	if len(left) == 0 {
		return nil
	}
	for _, change := range left[:min(len(left), fairqueue.SliceWrites)] {
		log.FromContext(ctx).V(1).Info("Planned change", "change", change.String(), "revocation", change.Revokes(), "waiting", len(left))
	}
	switch revocations, _ := c.due(); {
	case !c.isReachable():
		return cmp.Or(c.scope.session.Halted(), error(problem.Raced("not all changes could be sent to NetBird")))
	case len(revocations) > 0:
		pass.HoldGrants()
		pass.RevokeAt(time.Now())
		return netbird.ErrDeferred
	case c.queued:
		return netbird.ErrDeferred
	case slices.ContainsFunc(left, func(change account.Change) bool { return c.failureOf(change).Err != nil }):
		return nil
	default:
		return problem.Raced("not all changes could be sent to NetBird")
	}
}
