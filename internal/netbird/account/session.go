package account

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Session is one reconcile pass's access to the account. It is not safe for concurrent use.
type Session struct {
	account *Account
	watcher *wake.Watcher
	// since has, for some collections, the time after which they must have been read.
	since map[Collection]time.Time
	// requestedAt and changedAt are those of RefreshAdvisories.
	requestedAt, changedAt time.Time
	// unread has the error of each collection that Load has tried in vain.
	unread map[Collection]error
	// halted fails every further read and write.
	halted error
	failed bool
}

// Open starts a session. The watcher is woken when something that the session read changes. It may be nil.
func (a *Account) Open(watcher *wake.Watcher) *Session {
	return &Session{account: a, watcher: watcher, since: map[Collection]time.Time{}, unread: map[Collection]error{}}
}

// Halted returns the error that every further read and write fails with, if there is one.
func (s *Session) Halted() error { return s.halted }

// RequireFresh makes the session count a collection as current only if it was read after since.
// Without collections, it applies to all.
func (s *Session) RequireFresh(since time.Time, collections ...Collection) {
	for _, l := range s.account.listings {
		if len(collections) == 0 || slices.Contains(collections, l.collection) {
			s.since[l.collection] = latest(s.since[l.collection], since)
		}
	}
}

// Refresh waits until the collection has been read after since. It tries nothing while the groups cannot be read.
func (s *Session) Refresh(ctx context.Context, collection Collection, since time.Time) error {
	l := s.account.listing(collection)
	s.watchHealth(l)
	s.account.mu.RLock()
	err := cmp.Or(s.halted, s.account.groupListing().failure)
	s.account.mu.RUnlock()
	if err != nil {
		return err
	}
	return s.account.ensure(ctx, l, since)
}

// watchHealth also keeps the collection polled.
func (s *Session) watchHealth(l *listing) {
	s.watch(s.account.groupListing().health())
	s.watch(l.health())
}

// ReadAt returns when the collection's last good listing began.
func (s *Session) ReadAt(collection Collection) time.Time {
	s.account.mu.RLock()
	defer s.account.mu.RUnlock()
	return s.account.listing(collection).readAt
}

// ReadEarly asks for the collection to be read after since, ahead of the next poll. It does not wait.
func (s *Session) ReadEarly(collection Collection, since time.Time) {
	s.account.readEarly(s.account.listing(collection), since)
}

// AwaitListing is ReadEarly, and has the watcher woken by that listing even if it changes nothing.
// It says whether the listing is there already.
func (s *Session) AwaitListing(collection Collection, since time.Time) (listed bool) {
	s.watch(s.account.listing(collection).attempts())
	s.ReadEarly(collection, since)
	return s.ReadAt(collection).After(since)
}

// Invalidate has the collections read again before anyone uses them.
func (s *Session) Invalidate(collections ...Collection) { s.account.invalidate(collections...) }

func (s *Session) watch(topic wake.Topic) {
	if s.watcher != nil {
		s.watcher.Watch(topic)
	}
}
