package reconcile

import (
	"cmp"
	"context"
	"time"

	"github.com/go-logr/logr"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
)

// Each revocation that fails while NetBird cannot be read either makes an outage likelier than a fault of one object.
const maxBlindFailures = 2

// mayRevoke ends a long run of revocations after a slice, so that other objects can make theirs.
func (c *convergence) mayRevoke() bool {
	return c.isReachable() && c.revocations < fairqueue.SliceWrites && c.hasWritesLeft()
}

func (c *convergence) hasWritesLeft() bool { return c.maxWrites == 0 || c.writes < c.maxWrites }

func (c *convergence) isReachable() bool {
	return c.session.Halted() == nil && c.blindFailures < maxBlindFailures
}

func (c *convergence) revoke(ctx context.Context, changes []account.Change) (progress bool, err error) {
	for _, change := range changes {
		if !c.mayRevoke() {
			break
		}
		c.Ticket.Revoking()
		if !c.isConfirmed(change, c.StartedAt) {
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
		if at := c.Plan.RevokeAt; !at.IsZero() && !c.Now().Before(at) {
			return true, nil
		}
		if !c.isReachable() || !c.hasWritesLeft() || !c.hasTurn() {
			break
		}
		if !c.isConfirmed(change, c.Ticket.TurnStart()) {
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
	c.queued = c.queued || !c.Ticket.MayGrant()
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
	c.session.RequireFresh(c.confirmSince, change.Confirm)
	return c.view.WasReadAfter(change.Confirm, c.confirmSince)
}

// send makes one write. NetBird's refusal goes in the history; only an error of the kind's own effects ends the pass.
func (c *convergence) send(ctx context.Context, change account.Change) (succeeded bool, err error) {
	unlock, err := c.session.Lock(ctx, change)
	if err != nil {
		return false, err
	}
	defer unlock()
	// Both can have changed while it waited for the lock.
	if c.session.IsOutdated(change) || !change.Revokes() && !c.hasTurn() {
		return false, nil
	}

	if c.steps.BeforeWrite != nil {
		err = c.carryOut(ctx, c.steps.BeforeWrite(change, c.Plan.Changes))
	}
	outcome, refusal := account.Outcome{}, netbird.ErrDeferred
	// Saving an intent takes time too.
	if err == nil && (change.Revokes() || c.hasTurn()) {
		outcome, refusal = c.write(ctx, change)
	}
	if c.steps.AfterWrite != nil {
		err = cmp.Or(err, c.carryOut(ctx, c.steps.AfterWrite(change, outcome, refusal)))
	}
	if refusal != nil {
		return false, cmp.Or(err, ctx.Err())
	}
	return err == nil, err
}

func (c *convergence) write(ctx context.Context, change account.Change) (account.Outcome, error) {
	logr.FromContextOrDiscard(ctx).V(1).Info("Planned change", "change", change.String(), "revocation", change.Revokes())
	if !change.Revokes() {
		c.Ticket.Granting()
	}
	outcome, refusal := c.session.Apply(ctx, change)
	if c.writes++; outcome.Write.Action != "" {
		c.wrote, c.History.WroteAt = true, c.Now()
		c.report(Write{Change: change, Outcome: outcome})
	}
	c.noteOutcome(change, refusal)
	return outcome, refusal
}

func (c *convergence) carryOut(ctx context.Context, effects plan.Effects) error {
	for _, collection := range effects.Rereads {
		c.session.ReadEarly(collection, c.Now())
	}
	for _, change := range effects.Children {
		if err := c.writeChild(ctx, c.object, change); err != nil {
			return err
		}
	}
	if effects.SaveStatus {
		return c.saveStatus(ctx)
	}
	return nil
}

func (c *convergence) noteOutcome(change account.Change, refusal error) {
	switch {
	case refusal == nil:
		c.sent[change.Key()] = true
		if change.DropResource != "" {
			c.History.Forget(account.Delete(change.Before).Key())
		}
	case netbird.ClassOf(refusal) == netbird.Deferred:
		c.queued = true
		c.Ticket.Deferred()
	default:
		c.noteFailure(change, refusal)
		if !c.view.IsCompleteWithParts() {
			c.blindFailures++
		}
	}
}
