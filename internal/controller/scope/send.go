package scope

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
)

// Each revocation that fails while NetBird cannot be read either makes an outage likelier than a fault of one object.
const maxBlindFailures = 2

// mayRevoke ends a long run of revocations after a slice, so that other objects can make theirs.
func (c *convergence) mayRevoke() bool {
	return c.isReachable() && c.revocations < fairqueue.SliceWrites
}

func (c *convergence) isReachable() bool {
	return c.scope.session.Halted() == nil && c.blindFailures < maxBlindFailures
}

func (c *convergence) revoke(ctx context.Context, changes []account.Change) (progress bool, err error) {
	for _, change := range changes {
		if !c.mayRevoke() {
			break
		}
		c.scope.pass.Ticket.Revoking()
		if !c.isConfirmed(change, c.scope.pass.StartedAt) {
			break
		}
		c.revocations++
		if _, err := c.send(ctx, change); err != nil {
			return true, err
		}
	}
	return true, nil
}

func (c *convergence) grant(ctx context.Context, changes []account.Change) (progress bool, err error) {
	for _, change := range changes {
		if at := c.result.RevokeAt; !at.IsZero() && !time.Now().Before(at) {
			return true, nil
		}
		if !c.isReachable() || !c.hasTurn() {
			break
		}
		if !c.isConfirmed(change, c.scope.pass.Ticket.TurnStart()) {
			return true, nil
		}
		succeeded, err := c.send(ctx, change)
		if progress = progress || !c.queued; !succeeded || err != nil {
			// After a failure the view is in doubt, and what follows may have counted on this change.
			return progress, err
		}
	}
	return progress, nil
}

func (c *convergence) hasTurn() bool {
	c.queued = c.queued || !c.scope.pass.Ticket.MayGrant()
	return !c.queued
}

// isConfirmed says whether the change was planned from the listing that it asks for. If not, the next plan will be.
func (c *convergence) isConfirmed(change account.Change, since time.Time) bool {
	if change.Confirm == "" {
		return true
	}
	if c.confirmSince.IsZero() {
		c.confirmSince = since
	}
	c.scope.session.RequireFresh(c.confirmSince, change.Confirm)
	return c.view.ReadAt(change.Confirm).After(c.confirmSince)
}

// send makes one write. NetBird's refusal goes in the history; only an error of the kind's own ends the pass.
func (c *convergence) send(ctx context.Context, change account.Change) (succeeded bool, err error) {
	s := c.scope
	unlock, err := s.session.Lock(ctx, change)
	if err != nil {
		return false, err
	}
	defer unlock()
	// Both can have changed while it waited for the lock.
	if s.session.IsOutdated(change) || !change.Revokes() && !c.hasTurn() {
		return false, nil
	}
	var refusal error
	send := func() (outcome account.Outcome, err error) {
		// Saving an intent takes time too.
		if c.wrap != nil && !change.Revokes() && !c.hasTurn() {
			refusal = netbird.ErrDeferred
			return outcome, refusal
		}
		log.FromContext(ctx).V(1).Info("Planned change", "change", change.String(), "revocation", change.Revokes())
		if s.sending = change; !change.Revokes() {
			s.pass.Ticket.Granting()
		}
		outcome, refusal = s.session.Apply(ctx, change)
		c.noteOutcome(change, refusal)
		return outcome, refusal
	}
	if c.wrap == nil {
		_, err = send()
	} else {
		err = c.wrap(change, c.result.Changes, send)
	}
	if refusal != nil {
		return false, ctx.Err()
	}
	return err == nil, err
}

func (c *convergence) noteOutcome(change account.Change, refusal error) {
	switch {
	case refusal == nil:
		c.sent[change.Key()] = true
		if change.DropResource != "" {
			c.scope.pass.History.Forget(account.Delete(change.Before).Key())
		}
	case netbird.ClassOf(refusal) == netbird.Deferred:
		c.queued = true
		c.scope.pass.Ticket.Deferred()
	default:
		c.noteFailure(change, refusal)
		if !c.view.IsComplete() {
			c.blindFailures++
		}
	}
}
