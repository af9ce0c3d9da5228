package reconcile

import (
	"context"
	"errors"
	"fmt"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
)

// An orphan is written back as it was listed, so few are written from one listing.
const orphansPerListing = 50

func (e *Engine) ProgressOfRename(ctx context.Context) (plan.RenameProgress, error) {
	if err := e.Account.ListMarkedOnce(ctx); err != nil {
		return plan.RenameProgress{}, err
	}
	marked, unserved := e.Marked(ctx)
	objects, err := e.Objects(ctx)
	if err != nil {
		return plan.RenameProgress{}, err
	}
	progress := plan.ProgressOfRename(e.Settings, e.Kinds, marked, objects)
	for _, row := range unserved {
		if row.HasPreviousName && e.Settings.Watches(row.Owner.Namespace) {
			progress.Waiting = append(progress.Waiting, fmt.Sprintf("%s %s, whose kind %s is not served yet", row.Collection, row.ID, row.Owner.Kind))
		}
	}
	return progress, nil
}

// RewriteOrphanMarkers gives orphans the cluster's present name. Those are grants, which use only what the limiter has to spare.
func (e *Engine) RewriteOrphanMarkers(ctx context.Context, orphans []account.Marked) error {
	now := e.Now()
	c := e.withoutObject(Pass{Ticket: fairqueue.Alone(now), History: &problem.History{}, StartedAt: now, RequestedAt: now}, func(in plan.Input) plan.Result {
		return plan.RewriteOrphanMarkers(in, orphans)
	})
	c.maxWrites, c.report = orphansPerListing, func(write Write) { e.Wrote(ctx, write) }
	err := c.run(ctx)
	for _, warning := range c.Warnings {
		err = errors.Join(err, warning)
	}
	if err == nil && c.writes == 0 {
		return errors.New("none of them can be written now")
	}
	return err
}
