package account

import (
	"context"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Session is one reconcile pass's access to the account. It is not safe for concurrent use.
type Session struct {
	account *Account
	watcher *wake.Watcher
	report  func(Change)
	// since makes every collection that the session reads at least this fresh.
	since time.Time
	// halted fails every further read and write.
	halted error
	// begun says that requests have been spent on the session, so it no longer gives way to others.
	begun  bool
	failed bool
}

// Open starts a session. The watcher is woken when something that the session read changes, and
// report is told of each write. Either may be nil.
func (a *Account) Open(watcher *wake.Watcher, report func(Change)) *Session {
	return &Session{account: a, watcher: watcher, report: report}
}

// Halt makes every further read and write fail with err.
func (s *Session) Halt(err error) { s.halted = err }

// Halted returns the error that every further read and write fails with, if there is one.
func (s *Session) Halted() error { return s.halted }

// RequireFresh makes every collection that the session reads newer than since.
func (s *Session) RequireFresh(since time.Time) { s.since = since }

// Refresh waits until the collection has been read after since.
func (s *Session) Refresh(ctx context.Context, collection Collection, since time.Time) error {
	if s.halted != nil {
		return s.halted
	}
	l := s.account.listing(collection)
	s.watch(s.account.canary().health())
	s.watch(l.health())
	// A session that rereads before it writes would otherwise give way every time, and never write.
	s.begun = s.begun || s.ReadAt(collection).Before(since)
	return s.account.ensure(ctx, l, since)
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

// Distrust has the collections read again before anyone uses them.
func (s *Session) Distrust(collections ...Collection) { s.account.invalidate(collections...) }

func (s *Session) watch(topic wake.Topic) {
	if s.watcher != nil {
		s.watcher.Watch(topic)
	}
}

// open is the only way to a View, so a collection that cannot be read never looks empty.
func open[T Row](ctx context.Context, s *Session, collection Collection, rows *table[T]) (View[T], error) {
	if err := s.Refresh(ctx, collection, s.since); err != nil {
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

// SetupKeys returns the view of the keys.
func (s *Session) SetupKeys(ctx context.Context) (View[SetupKey], error) {
	return open(ctx, s, SetupKeys, s.account.setupKeys)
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

// PoliciesReaching returns the enabled policies that open up a resource, directly or through one of its groups.
func (s *Session) PoliciesReaching(ctx context.Context, resource Resource, network Network) ([]Policy, error) {
	// The networks tell whether there can be any, which saves polling the policies where there are none.
	// Our own policies are polled in any case, and show here as soon as they are written.
	policies := View[Policy]{session: s, table: s.account.policies}
	if network.HasPolicies {
		if _, err := s.Policies(ctx); err != nil {
			return nil, err
		}
	}
	var reaching []Policy
	for _, id := range append([]string{resource.ID}, resource.Groups...) {
		for _, policy := range policies.Find(Reaching(id)) {
			if policy.Grants() && (network.HasPolicies || s.account.IsOurs(policy.Marker)) {
				reaching = append(reaching, policy)
			}
		}
	}
	return reaching, nil
}
