package account

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	firstRetry  = time.Second
	slowestTry  = 30 * time.Second
	earlyPeriod = 5 * time.Second
	earlyBurst  = 3
)

// ReadError says that a collection cannot be read, so nothing is known to differ. Watchers are
// woken when it can be read again.
type ReadError struct{ Err error }

func (e *ReadError) Error() string { return e.Err.Error() }
func (e *ReadError) Unwrap() error { return e.Err }

// listing is the state of reading one collection. Account.mu guards all but the first three fields.
type listing struct {
	collection Collection
	// turn lets one request run at a time, which those who wait then share.
	turn  chan struct{}
	early *rate.Limiter

	// readAt is when the last good request began. The view is usable if that is after staleAt.
	readAt, staleAt time.Time
	// listedAt is when that request ended.
	listedAt time.Time
	// dueAt is when the poller should read it; zero is not at all.
	dueAt time.Time
	// busySince is when the request under way began, or zero.
	busySince time.Time
	failures  int
	// failingSince and failedAt are the times of the first and the last of those failures.
	failingSince, failedAt time.Time
	// failure is given to readers without a request, while the poller alone retries.
	failure error
}

func (l *listing) health() wake.Topic {
	return wake.Topic{Source: string(l.collection), Field: "health"}
}

// attempts is published after each request, whatever its outcome.
func (l *listing) attempts() wake.Topic {
	return wake.Topic{Source: string(l.collection), Field: "attempts"}
}

func (l *listing) scheduleBy(at time.Time) {
	if l.dueAt.IsZero() || at.Before(l.dueAt) {
		l.dueAt = at
	}
}

func (a *Account) listing(collection Collection) *listing {
	return a.listings[slices.IndexFunc(a.listings, func(l *listing) bool { return l.collection == collection })]
}

// groupListing stands for the whole server: while it fails, the poller retries nothing else.
func (a *Account) groupListing() *listing { return a.listings[0] }

// floor is the time after which a listing must have begun to be current. Account.mu must be held.
func (a *Account) floor(l *listing, since time.Time) time.Time {
	if groups := a.groupListing(); groups.failure != nil {
		// The whole server may be down, so each collection has to show that it is not.
		since = latest(since, groups.failingSince)
	}
	return latest(since, l.staleAt)
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// knownFailure returns the error to give a reader without a request, if there is one. Account.mu must be held.
func (a *Account) knownFailure(l *listing) error {
	groups := a.groupListing()
	switch {
	case groups.failure == nil:
		return l.failure
	case l == groups, refusesToken(groups.failure):
		return groups.failure
	case l.failures > 0 && a.options.Now().Sub(l.failedAt) < a.options.SyncInterval:
		// The poller retries only the groups now, so readers retry the others, at the poll's rate.
		return groups.failure
	default:
		return nil
	}
}

func refusesToken(err error) bool {
	class := netbird.ClassOf(err)
	return class == netbird.TokenInvalid || class == netbird.TokenBlocked || class == netbird.OtherAccount
}

// ensure makes sure that the collection has been read after since and after its last invalidation.
func (a *Account) ensure(ctx context.Context, l *listing, since time.Time) error {
	a.mu.RLock()
	since = a.floor(l, since)
	a.mu.RUnlock()
	return a.readUnless(ctx, l, func() (bool, error) {
		if err := a.knownFailure(l); err != nil {
			return true, err
		}
		return l.failure == nil && l.readAt.After(since), nil
	})
}

// readUnless lists the collection unless settled, which runs with Account.mu held, says that there is no need.
func (a *Account) readUnless(ctx context.Context, l *listing, settled func() (bool, error)) error {
	check := func() (bool, error) {
		a.mu.RLock()
		defer a.mu.RUnlock()
		return settled()
	}
	if done, err := check(); done {
		return err
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if done, err := check(); done {
		return err
	}

	startedAt := a.options.Now()
	a.setBusySince(l, startedAt)
	defer a.options.Hub.Publish(wake.Routine, nil, l.attempts())
	defer a.setBusySince(l, time.Time{})
	var listed Contents
	err := a.server.List(ctx, l.collection, &listed)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return a.failed(l, err)
	}
	a.succeeded(l, startedAt, a.storerOf(l.collection, listed))
	return nil
}

func (a *Account) setBusySince(l *listing, at time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	l.busySince = at
}

func (a *Account) succeeded(l *listing, startedAt time.Time, store storer) {
	a.mu.Lock()
	changed := store(startedAt)
	cause := wake.Urgent
	if l.readAt.IsZero() {
		cause = wake.Routine
	}
	l.readAt, l.listedAt = startedAt, a.options.Now()
	if l.failure != nil {
		a.recoveredAt = l.listedAt
	}
	recovered := l.failures > 0
	if recovered || !l.dueAt.After(startedAt) {
		l.dueAt = time.Time{}
	}
	if l == a.groupListing() && l.failure != nil {
		a.endOutage(startedAt)
	} else if groups := a.groupListing(); recovered && l != groups && groups.failures > 0 {
		// The server is back, so the groups probably are too.
		a.answeredAgainAt = l.listedAt
		groups.scheduleBy(l.listedAt)
	}
	l.failures, l.failure = 0, nil
	a.mu.Unlock()

	a.options.Hub.Publish(cause, nil, changed...)
	if recovered {
		a.options.Log.Info("NetBird can be read again", "collection", l.collection)
		a.options.Hub.Publish(wake.Routine, nil, l.health())
		a.reschedule()
	}
}

// endOutage has every other collection that was not kept up meanwhile read once before anyone acts on it.
func (a *Account) endOutage(at time.Time) {
	for _, l := range a.listings[1:] {
		l.staleAt, l.failure = a.floor(l, time.Time{}), nil
		if l.failures > 0 {
			l.staleAt, l.dueAt = at, at
		}
	}
}

func (a *Account) failed(l *listing, cause error) error {
	err := &ReadError{fmt.Errorf("reading NetBird's %s: %w", l.collection, cause)}
	class := netbird.ClassOf(cause)

	a.mu.Lock()
	l.failedAt = a.options.Now()
	if l.failures++; l.failures == 1 {
		l.failingSince = l.failedAt
	}
	backoff := min(firstRetry<<min(l.failures-1, 10), slowestTry, a.options.SyncInterval)
	l.dueAt = a.options.Now().Add(jitter(backoff))
	if l.failures == 1 && a.groupListing().failures == 0 {
		a.groupListing().scheduleBy(a.options.Now())
	}
	// One lost reply is not worth rewriting every object's status, and neither is a reworded error.
	certain := l.failures > 1 || refusesToken(cause)
	announce := certain && (l.failure == nil || netbird.ClassOf(l.failure) != class)
	if announce {
		l.failure = err
	}
	a.mu.Unlock()

	a.reschedule()
	if announce {
		a.options.Log.Error(cause, "NetBird cannot be read", "collection", l.collection)
		a.options.Hub.Publish(wake.Routine, nil, l.health())
	}
	return err
}

func (a *Account) invalidate(collections ...Collection) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, collection := range collections {
		a.listing(collection).staleAt = a.options.Now()
	}
}

// readEarly asks the poller for a listing that begins after since. All who ask share one, at a bounded rate.
func (a *Account) readEarly(l *listing, since time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if l.readAt.After(since) || !l.dueAt.IsZero() && l.dueAt.After(since) {
		return
	}
	// An overdue listing may be under way already, and would then be too old.
	l.dueAt = a.options.Now().Add(l.early.Reserve().Delay())
	a.reschedule()
}

func (a *Account) reschedule() {
	select {
	case a.rescheduled <- struct{}{}:
	default:
	}
}
