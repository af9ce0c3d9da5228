package controller

import (
	"context"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// objectlessLoop runs passes for what has no object: whenever something that one read has changed, or its turn has come.
type objectlessLoop struct {
	watcher *wake.Watcher
	ticket  *fairqueue.Ticket
	woken   chan struct{}
}

func (o *operator) newObjectlessLoop() objectlessLoop {
	woken := make(chan struct{}, 1)
	rerun := func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
	return objectlessLoop{watcher: o.hub.NewWatcher(func(wake.Cause) { rerun() }), ticket: o.grants.NewTicket("", rerun), woken: woken}
}

// run pauses before a pass that only a change asks for.
func (l objectlessLoop) run(ctx context.Context, pass func(context.Context) (againAt time.Time), pause func() time.Duration) error {
	for ctx.Err() == nil {
		due := time.After(time.Until(pass(ctx)))
		select {
		case <-due:
			continue
		case <-time.After(pause()):
		case <-ctx.Done():
		}
		select {
		case <-due:
		case <-l.woken:
		case <-ctx.Done():
		}
	}
	return nil
}

// peoplePause spaces those passes, each of which looks at every policy that names a person.
const peoplePause = 50 * time.Millisecond

func (o *operator) keepPeople(ctx context.Context) error {
	loop := o.newObjectlessLoop()
	keeper := &reconcile.PeopleKeeper{Engine: o.engine, Ticket: loop.ticket, Watcher: loop.watcher}
	return loop.run(ctx, keeper.Pass, func() time.Duration { return peoplePause })
}
