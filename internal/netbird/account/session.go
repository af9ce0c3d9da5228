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
	report  func(Write)
	// since has, for some collections, the time after which they must have been read.
	since map[Collection]time.Time
	// requestedAt and changedAt are those of Hasten.
	requestedAt, changedAt time.Time
	// unread has the error of each collection that Load has tried in vain.
	unread map[Collection]error
	// halted fails every further read and write.
	halted error
	failed bool
}

// Open starts a session. The watcher is woken when something that the session read changes, and
// report is told of each write. Either may be nil.
func (a *Account) Open(watcher *wake.Watcher, report func(Write)) *Session {
	return &Session{account: a, watcher: watcher, report: report, since: map[Collection]time.Time{}, unread: map[Collection]error{}}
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

// Distrust has the collections read again before anyone uses them.
func (s *Session) Distrust(collections ...Collection) { s.account.invalidate(collections...) }

func (s *Session) watch(topic wake.Topic) {
	if s.watcher != nil {
		s.watcher.Watch(topic)
	}
}

// open waits for the collection, so one that cannot be read never looks empty.
func open[T Row](ctx context.Context, s *Session, collection Collection, rows *table[T]) (View[T], error) {
	if err := s.Refresh(ctx, collection, s.since[collection]); err != nil {
		return View[T]{}, err
	}
	return View[T]{session: s, table: rows}, nil
}

// Groups returns the view of the groups.
func (s *Session) Groups(ctx context.Context) (View[Group], error) {
	return open(ctx, s, Groups, s.account.groups)
}

// Networks returns the view of the networks.
func (s *Session) Networks(ctx context.Context) (View[Network], error) {
	return open(ctx, s, Networks, s.account.networks)
}

// Children returns the view of which network holds which router entries and resources.
func (s *Session) Children(ctx context.Context) (View[Child], error) {
	return open(ctx, s, Networks, s.account.children)
}

// Routers returns the view of the router entries.
func (s *Session) Routers(ctx context.Context) (View[Router], error) {
	return open(ctx, s, Routers, s.account.routers)
}

// Resources returns the view of the resources.
func (s *Session) Resources(ctx context.Context) (View[Resource], error) {
	return open(ctx, s, Resources, s.account.resources)
}

// Zones returns the view of the zones.
func (s *Session) Zones(ctx context.Context) (ZoneView, error) {
	view, err := open(ctx, s, Zones, s.account.zones)
	return ZoneView{view}, err
}

// Records returns the view of the records of all zones.
func (s *Session) Records(ctx context.Context) (View[Record], error) {
	return open(ctx, s, Zones, s.account.records)
}

// Policies returns the view of the policies.
func (s *Session) Policies(ctx context.Context) (View[Policy], error) {
	return open(ctx, s, Policies, s.account.policies)
}

// PostureChecks returns the view of the posture checks.
func (s *Session) PostureChecks(ctx context.Context) (View[PostureCheck], error) {
	return open(ctx, s, PostureChecks, s.account.postureChecks)
}

// Peers returns the view of the peers.
func (s *Session) Peers(ctx context.Context) (View[Peer], error) {
	return open(ctx, s, Peers, s.account.peers)
}
