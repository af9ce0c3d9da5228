package reconcile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/go-logr/logr"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// PeopleKeeper keeps the groups of the people whom policies name. One serves all of them, and so has no object for a controller to run on.
type PeopleKeeper struct {
	Engine  *Engine
	Watcher *wake.Watcher
	Ticket  *fairqueue.Ticket

	history problem.History
	// said is the last failure that was logged.
	said string
}

// Pass returns when to run again even if nothing wakes the watcher.
func (k *PeopleKeeper) Pass(ctx context.Context) (againAt time.Time) {
	defer k.Watcher.EndRun()
	k.Ticket.BeginPass()
	defer k.Ticket.EndPass(false)

	e, needed := k.Engine, false
	in := e.Input(ctx, k.Watcher)
	e.Account.Open(k.Watcher).Read(func(view *account.Snapshot) {
		in.Account = view
		needed = person.AnyToPlan(in)
	})
	if againAt = in.Now.Add(e.Settings.ResyncInterval()); !needed {
		return againAt
	}
	c := e.withoutObject(Pass{Watcher: k.Watcher, Ticket: k.Ticket, History: &k.history}, person.PlanGroups)
	c.hasIDs, c.report = true, func(write Write) {
		write.Owner = cmp.Or(write.Change.After, write.Change.Before).(account.Group).Marker.Owner
		e.Wrote(ctx, write)
	}
	failures := slices.DeleteFunc(problem.List(c.run(ctx), explain), func(found *problem.Problem) bool { return found.Queued })
	if len(failures) > 0 {
		againAt = e.Now().Add(slowestRevocation)
	}
	if said := problem.Messages(failures); said != k.said && ctx.Err() == nil {
		if k.said = said; said != "" {
			logr.FromContextOrDiscard(ctx).Info("The groups of people cannot be kept in step yet", "cause", said)
		}
	}
	return plan.Earliest(againAt, plan.Earliest(c.AgainAt, c.RevokeAt))
}
