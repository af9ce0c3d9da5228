package account

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/wake"
)

var tokenTopic = wake.Topic{Source: "token"}

// Run polls until ctx ends. The first poll reads the usual collections that can hold a marker, to find orphans.
func (a *Account) Run(ctx context.Context) {
	go a.settings.run(ctx, a.server, a.options)
	go a.version.run(ctx, a.server, a.options)
	go a.token.run(ctx, a.server, a.options)
	if a.token.changed != nil {
		a.token.ask()
	}
	startedAt := time.Now()
	a.mu.Lock()
	for _, collection := range a.options.firstPolled() {
		if l := a.listing(collection); l.readAt.IsZero() && l.failures == 0 {
			l.dueAt = time.Unix(0, 0)
		}
	}
	a.mu.Unlock()

	for ctx.Err() == nil {
		a.readDue(ctx, startedAt)
		// When the limiter stretches a poll, an equal pause leaves half of the requests for writes.
		took := time.Since(startedAt)
		if a.healthy() && a.options.Synced != nil {
			a.options.Synced()
		}
		a.idle(ctx, time.Now().Add(max(jitter(a.options.SyncInterval)-took, took)))
		startedAt = a.schedulePoll()
		a.pollAdvisories()
	}
}

// TokenChanged retries at once whatever the old token could not do, and finds out what the new one is.
func (a *Account) TokenChanged() {
	a.mu.Lock()
	a.recoveredAt = time.Now()
	for _, l := range a.listings {
		if l.failures > 0 || l == a.groupListing() {
			l.dueAt = time.Now()
		}
	}
	a.mu.Unlock()
	a.reschedule()
	if a.token.changed != nil {
		a.token.ask()
	}
	a.options.Hub.Publish(wake.Routine, nil, tokenTopic)
}

// RecoveredAt returns when the token last changed, or a listing stopped failing. What failed before then is worth trying again.
func (a *Account) RecoveredAt() time.Time {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.recoveredAt
}

func (a *Account) idle(ctx context.Context, until time.Time) {
	for ctx.Err() == nil && time.Now().Before(until) {
		wakeAt := until
		if l, dueAt := a.nextDue(); l != nil && dueAt.Before(until) {
			wakeAt = dueAt
		}
		select {
		case <-time.After(time.Until(wakeAt)):
			a.readDue(ctx, time.Now())
		case <-a.rescheduled:
		case <-ctx.Done():
		}
	}
}

func (a *Account) schedulePoll() time.Time {
	marked := map[Collection]bool{}
	for _, object := range a.Marked() {
		marked[object.Collection] = true
	}
	now := time.Now()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, l := range a.listings {
		switch inUse := l == a.groupListing() || marked[l.collection] || a.options.Hub.Watched(l.health()); {
		case !inUse:
			l.staleAt, l.dueAt, l.failures, l.failure = now, time.Time{}, 0, nil
		case l.failures == 0:
			l.scheduleBy(now)
		}
	}
	return now
}

func (a *Account) readDue(ctx context.Context, by time.Time) {
	for ctx.Err() == nil {
		l, dueAt := a.nextDue()
		if l == nil || dueAt.After(by) {
			return
		}
		// A failure is recorded in the listing, which is then due again later.
		_ = a.readUnless(ctx, l, func() (bool, error) { return !l.dueAt.Equal(dueAt), nil })
	}
}

func (a *Account) nextDue() (next *listing, dueAt time.Time) {
	a.mu.RLock()
	defer a.mu.RUnlock()
	groups := a.groupListing()
	if groups.failures == 0 && !groups.dueAt.IsZero() && groups.dueAt.Before(time.Now()) {
		return groups, groups.dueAt
	}
	for _, l := range a.listings {
		// While the groups fail, only what has been read since is known not to fail with them.
		reachable := l == groups || groups.failures == 0 || l.readAt.After(groups.failingSince)
		if reachable && !l.dueAt.IsZero() && (next == nil || l.dueAt.Before(dueAt)) {
			next, dueAt = l, l.dueAt
		}
	}
	return next, dueAt
}

func (a *Account) healthy() bool {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return !slices.ContainsFunc(a.listings, func(l *listing) bool { return l.failures > 0 })
}

// jitter lengthens a period by up to a tenth, so that clusters do not poll in step.
func jitter(period time.Duration) time.Duration { return period + rand.N(period/10+1) }
