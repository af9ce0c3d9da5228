package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A listing that takes longer goes on in the background, so that a pass can revoke without it.
const loadPatience = 3 * time.Second

// ErrListing says that a listing is still under way. The watcher is woken when it ends.
var ErrListing = errors.New("waiting for NetBird to list")

// Load lists, side by side, what snapshots used and found not current. It tries a collection that
// fails only once a session. Tried says that another snapshot may show more.
func (s *Session) Load(ctx context.Context, snapshots ...*Snapshot) (tried bool) {
	results := map[*listing]chan error{}
	for _, use := range outdatedUses(snapshots...) {
		if l := s.account.listing(use.collection); s.halted == nil && s.unread[use.collection] == nil && results[l] == nil {
			results[l] = s.account.startLoading(ctx, l, use.since)
		}
	}
	deadline := time.Now().Add(loadPatience)
	for l, result := range results {
		s.unread[l.collection] = s.await(l, result, deadline)
	}
	return len(results) > 0 || s.account.wasListedSince(outdatedUses(snapshots...))
}

// wasListedSince says that a listing has landed since it was found missing.
func (a *Account) wasListedSince(uses []collectionUse) bool {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return slices.ContainsFunc(uses, func(use collectionUse) bool { return !a.listing(use.collection).readAt.Equal(use.readAt) })
}

// startLoading returns nil if the listing under way has already taken too long to wait for.
func (a *Account) startLoading(ctx context.Context, l *listing, since time.Time) chan error {
	a.mu.RLock()
	slow := a.knownFailure(l) == nil && !l.busySince.IsZero() && a.options.Now().Sub(l.busySince) > loadPatience
	a.mu.RUnlock()
	if slow {
		return nil
	}
	result := make(chan error, 1)
	go func() { result <- a.ensure(ctx, l, since) }()
	return result
}

func (s *Session) await(l *listing, result chan error, deadline time.Time) error {
	if result != nil {
		select {
		case err := <-result:
			return err
		case <-time.After(time.Until(deadline)):
		}
	}
	s.watch(l.attempts())
	s.account.mu.RLock()
	defer s.account.mu.RUnlock()
	if l.busySince.IsZero() {
		// It ended before it was watched.
		return s.account.knownFailure(l)
	}
	return cmp.Or(s.account.knownFailure(l), fmt.Errorf("%w its %s", ErrListing, l.collection))
}

// WhyIncomplete returns what kept Load from making snapshots complete, a failure before a wait.
func (s *Session) WhyIncomplete(snapshots ...*Snapshot) (cause error) {
	for _, use := range outdatedUses(snapshots...) {
		if err := s.unread[use.collection]; err != nil && (cause == nil || errors.Is(cause, ErrListing)) {
			cause = err
		}
	}
	return cause
}
