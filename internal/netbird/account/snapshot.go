package account

import (
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Snapshot reads the view as it was last seen, without a request. It notes which collections were
// used, and whether each was current then. Rows that are not current are enough to take access away,
// and never enough to give any.
type Snapshot struct {
	session *Session
	uses    []collectionUse
	// parent and name are set for a part.
	parent *Snapshot
	name   string
	parts  []*Snapshot
}

type collectionUse struct {
	collection Collection
	// since is the time after which its listing must have begun.
	since            time.Time
	readAt, listedAt time.Time
	current, fails   bool
}

// Read keeps the view as it is while read runs, which must not wait for anything. Afterwards, the
// snapshot only says whether it is complete.
func (s *Session) Read(read func(*Snapshot)) {
	s.account.mu.RLock()
	defer s.account.mu.RUnlock()
	read(s.snapshot())
}

func (s *Session) snapshot() *Snapshot { return &Snapshot{session: s} }

// Snapshot is for a view that is not run, and that nobody writes to meanwhile. Take a new one after each listing or write.
func (a *Account) Snapshot() *Snapshot { return a.Open(nil).snapshot() }

// BlankSnapshot shows an account of which nothing has been read.
func BlankSnapshot() *Snapshot { return New(nil, Options{}).Snapshot() }

func (s *Snapshot) use(collection Collection) *collectionUse {
	i := slices.IndexFunc(s.uses, func(use collectionUse) bool { return use.collection == collection })
	if i < 0 {
		a, since := s.session.account, s.session.since[collection]
		l := a.listing(collection)
		s.session.watchHealth(l)
		i, s.uses = len(s.uses), append(s.uses, collectionUse{
			collection: collection, since: since, readAt: l.readAt, listedAt: l.listedAt, fails: l.failures > 0,
			current: l.failure == nil && l.readAt.After(a.floor(l, since)),
		})
	}
	return &s.uses[i]
}

// Require makes a collection count as current only if it was read after since, and says whether it does.
func (s *Snapshot) Require(collection Collection, since time.Time) (current bool) {
	use := s.use(collection)
	use.since, use.current = latest(use.since, since), use.current && use.readAt.After(since)
	return use.current
}

// IsCurrent says whether the collections can be relied on.
func (s *Snapshot) IsCurrent(collections ...Collection) bool {
	current := true
	for _, collection := range collections {
		current = s.use(collection).current && current
	}
	return current
}

// IsKnown says whether a collection has ever been read. If not, its view is empty, which says nothing.
func (s *Snapshot) IsKnown(collection Collection) bool { return !s.use(collection).readAt.IsZero() }

// Fails says whether the last attempt to list a collection failed.
func (s *Snapshot) Fails(collection Collection) bool { return s.use(collection).fails }

// KnowsGroupsInUse says whether the view has at least the groups that policies and resources name.
func (s *Snapshot) KnowsGroupsInUse() bool {
	if a := s.session.account; s.IsKnown(Groups) || !a.groupListing().failedAt.After(a.answeredAgainAt) {
		// Unless the groups fail while the server answers otherwise, they are worth waiting for.
		return s.IsKnown(Groups)
	}
	return s.IsKnown(GroupsInUse)
}

// ReadAt returns when the collection's last good listing began.
func (s *Snapshot) ReadAt(collection Collection) time.Time { return s.use(collection).readAt }

// ListedAt returns when that listing ended.
func (s *Snapshot) ListedAt(collection Collection) time.Time { return s.use(collection).listedAt }

// Part returns the snapshot for a later step of a plan, whose reads must not hold up the earlier ones.
func (s *Snapshot) Part(name string) *Snapshot {
	if i := slices.IndexFunc(s.parts, func(part *Snapshot) bool { return part.name == name }); i >= 0 {
		return s.parts[i]
	}
	s.parts = append(s.parts, &Snapshot{session: s.session, parent: s, name: name})
	return s.parts[len(s.parts)-1]
}

// IsComplete says whether all that has been used is current, but for what only its parts have used.
func (s *Snapshot) IsComplete() bool {
	return !slices.ContainsFunc(s.uses, collectionUse.isOutdated) && (s.parent == nil || s.parent.IsComplete())
}

// IsCompleteWithParts counts those too.
func (s *Snapshot) IsCompleteWithParts() bool { return len(outdatedUses(s)) == 0 }

func (u collectionUse) isOutdated() bool { return !u.current }

func outdatedUses(snapshots ...*Snapshot) (uses []collectionUse) {
	for _, snapshot := range snapshots {
		for _, use := range snapshot.uses {
			if use.isOutdated() {
				uses = append(uses, use)
			}
		}
		uses = append(uses, outdatedUses(snapshot.parts...)...)
	}
	return uses
}

// WasReadAfter says whether the listing that was used began after a time. It can be asked once Read has returned.
func (s *Snapshot) WasReadAfter(collection Collection, since time.Time) bool {
	return slices.ContainsFunc(s.uses, func(use collectionUse) bool { return use.collection == collection && use.readAt.After(since) }) ||
		slices.ContainsFunc(s.parts, func(part *Snapshot) bool { return part.WasReadAfter(collection, since) })
}

func viewOf[T Row](s *Snapshot, collection Collection, rows *table[T]) View[T] {
	s.use(collection)
	return View[T]{session: s.session, table: rows}
}

func (s *Snapshot) Groups() View[Group] { return viewOf(s, Groups, s.session.account.groups) }

func (s *Snapshot) Networks() View[Network] { return viewOf(s, Networks, s.session.account.networks) }

// Children returns the view of which network holds which router entries and resources.
func (s *Snapshot) Children() View[Child] { return viewOf(s, Networks, s.session.account.children) }

func (s *Snapshot) Routers() View[Router] { return viewOf(s, Routers, s.session.account.routers) }

func (s *Snapshot) Resources() View[Resource] {
	return viewOf(s, Resources, s.session.account.resources)
}

func (s *Snapshot) SetupKeys() View[SetupKey] {
	return viewOf(s, SetupKeys, s.session.account.setupKeys)
}

func (s *Snapshot) Zones() ZoneView { return ZoneView{viewOf(s, Zones, s.session.account.zones)} }

func (s *Snapshot) Records() View[Record] { return viewOf(s, Zones, s.session.account.records) }

func (s *Snapshot) Policies() View[Policy] { return viewOf(s, Policies, s.session.account.policies) }

func (s *Snapshot) PostureChecks() View[PostureCheck] {
	return viewOf(s, PostureChecks, s.session.account.postureChecks)
}

func (s *Snapshot) Peers() View[Peer] { return viewOf(s, Peers, s.session.account.peers) }

func (s *Snapshot) Users() View[User] { return viewOf(s, Users, s.session.account.users) }

// NetworkPolicies finds the policies that may reach the resources of one network.
type NetworkPolicies struct {
	view     View[Policy]
	onlyOurs bool
}

// PoliciesOf spares polling the policies where the networks' listing shows that there are none. Our
// own are polled in any case, and show as soon as they are written.
func (s *Snapshot) PoliciesOf(network Network) NetworkPolicies {
	if network.HasPolicies {
		return NetworkPolicies{view: s.Policies()}
	}
	return NetworkPolicies{view: View[Policy]{session: s.session, table: s.session.account.policies}, onlyOurs: true}
}

func (p NetworkPolicies) Find(query Query) (found []netbird.Policy) {
	for _, policy := range p.view.Find(query) {
		if !p.onlyOurs || p.view.session.account.IsOurs(policy.Marker) {
			found = append(found, policy.Policy)
		}
	}
	return found
}
