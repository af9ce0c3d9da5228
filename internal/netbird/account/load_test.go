package account

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// reader is an object whose plan uses some collections.
type reader struct {
	*polled
	uses    []Collection
	watcher *wake.Watcher
	wakeUps atomic.Int32
}

func (p *polled) newReader(uses ...Collection) *reader {
	r := &reader{polled: p, uses: uses}
	r.watcher = p.options.Hub.NewWatcher(func(wake.Cause) { r.wakeUps.Add(1) })
	return r
}

// pass plans and loads until there is nothing more to try, and returns the last view and what it lacks.
func (r *reader) pass() (*Snapshot, error) {
	defer r.watcher.EndRun()
	// On the fake clock a listing would otherwise begin at the very time of what it must come after.
	time.Sleep(time.Millisecond)
	s := r.Open(r.watcher)
	for range 5 {
		if view := viewUsing(s, r.uses...); !s.Load(r.t.Context(), view) {
			return view, s.WhyIncomplete(view)
		}
	}
	r.t.Fatal("Load keeps trying")
	return nil, nil
}

// viewUsing reads as a plan does, under the lock that keeps the poller out.
func viewUsing(s *Session, uses ...Collection) (view *Snapshot) {
	s.Read(func(snapshot *Snapshot) {
		view = snapshot
		view.IsCurrent(uses...)
	})
	return view
}

func (r *reader) wantComplete(when string) {
	r.t.Helper()
	if view, err := r.pass(); err != nil || !view.IsComplete() {
		r.t.Errorf("%s: the view is not complete: %v", when, err)
	}
}

func (r *reader) wantIncomplete(cause error, after time.Duration) *Snapshot {
	r.t.Helper()
	start := time.Now()
	view, err := r.pass()
	if took := time.Since(start); !errors.Is(err, cause) || view.IsComplete() || (took-after).Abs() > 2*listingTime {
		r.t.Errorf("got %v after %s, want %v after %s; complete is %t", err, took, cause, after, view.IsComplete())
	}
	return view
}

// failGroups returns once the failure is known to last.
func (p *polled) failGroups() {
	p.inject(Groups, fault{err: errDown})
	p.Open(nil).ReadEarly(Groups, time.Now())
	time.Sleep(5 * time.Second)
	p.takeListed()
}

func TestLoadListsOnlyWhatIsStaleOrUnread(t *testing.T) {
	withPoller(t, func(_ *testing.T, p *polled) {
		p.invalidate(Zones, Resources)
		r := p.newReader(Groups, Zones, Peers)
		r.wantComplete("at first")
		p.wantListed("at first", map[Collection]int{Zones: 1, Peers: 1})
		r.wantComplete("again")
		p.wantListed("again", nil)
	})
}

func TestASnapshotIsNotCompletedByALaterListing(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		s := p.Open(nil)
		view := viewUsing(s, Peers)
		if !s.Load(t.Context(), view) || view.IsCurrent(Peers) || !viewUsing(s, Peers).IsCurrent(Peers) {
			t.Error("only a snapshot taken after the listing has seen it")
		}
	})
}

func TestLoadTriesAFailingCollectionOnceAndKeepsItsRows(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.inject(Zones, fault{err: errDown})
		p.invalidate(Zones)
		r := p.newReader(Zones, Peers)
		if view := r.wantIncomplete(errDown, 0); !view.IsKnown(Zones) || !view.Fails(Zones) || !view.IsCurrent(Peers) {
			t.Error("the zones must be known and failing, and the peers current")
		}
		if listed := p.takeListed()[Zones]; listed != 1 {
			t.Errorf("the zones were listed %d times", listed)
		}

		p.inject(Zones, fault{})
		if time.Sleep(2 * time.Second); r.wakeUps.Load() == 0 {
			t.Error("the reader was not woken by the poller's retry")
		}
		r.wantComplete("after the retry")
	})
}

func TestAListingThatHangsGoesOnWithoutThePass(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.inject(Peers, fault{delay: 20 * time.Second})
		p.inject(Routers, fault{delay: 20 * time.Second})
		first, second := p.newReader(Peers, Routers, PostureChecks), p.newReader(Peers)
		if view := first.wantIncomplete(ErrListing, 3*time.Second); !view.IsCurrent(PostureChecks) {
			t.Error("another collection waited for those that hang")
		}
		time.Sleep(time.Second)
		second.wantIncomplete(ErrListing, 0)

		for _, wantWoken := range []bool{false, true} {
			time.Sleep(10 * time.Second)
			if a, b := first.wakeUps.Load(), second.wakeUps.Load(); (a > 0) != wantWoken || (b > 0) != wantWoken {
				t.Errorf("woken %d and %d times, want woken: %t", a, b, wantWoken)
			}
		}
		first.wantComplete("after the listing")
		p.wantListed("in all", map[Collection]int{Peers: 1, Routers: 1, PostureChecks: 1})
	})
}

func TestAHangingListingThatFailsWakesThePassToo(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.inject(Peers, fault{delay: 20 * time.Second, err: errDown})
		r := p.newReader(Peers)
		r.wantIncomplete(ErrListing, 3*time.Second)
		if time.Sleep(18 * time.Second); r.wakeUps.Load() == 0 {
			t.Error("the reader was not woken")
		}
	})
}

func TestAFailureIsReportedBeforeAWait(t *testing.T) {
	withPoller(t, func(_ *testing.T, p *polled) {
		p.inject(Peers, fault{delay: 20 * time.Second})
		p.inject(Routers, fault{err: errDown})
		p.newReader(Peers, Routers).wantIncomplete(errDown, 3*time.Second)
	})
}

func TestOtherCollectionsAreReadAndPolledWhileTheGroupsFail(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.failGroups()
		if view := p.newReader(Groups, Policies).wantIncomplete(errDown, 0); !view.IsCurrent(Policies) || !view.KnowsGroupsInUse() {
			t.Error("the policies are not current, or the groups that were listed before are forgotten")
		}
		p.wantListed("for the pass", map[Collection]int{Policies: 1})
		time.Sleep(5*time.Minute + 40*time.Second)
		if listed := p.takeListed(); listed[Policies] != 5 {
			t.Errorf("five polls listed %v", listed)
		}
	})
}

func TestATotalOutageCostsOneRequestACollectionAndInterval(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.answerWith(errDown)
		p.failGroups()
		r := p.newReader(Groups, Networks, Policies, Peers)
		for range 600 {
			r.wantIncomplete(errDown, 0)
			time.Sleep(time.Second)
		}
		for collection, listed := range p.takeListed() {
			if limit := map[bool]int{true: 26, false: 11}[collection == Groups]; listed > limit {
				t.Errorf("600 passes in ten minutes listed the %s %d times, want at most %d", collection, listed, limit)
			}
		}

		p.answerWith(nil)
		p.inject(Groups, fault{})
		r.wakeUps.Store(0)
		if time.Sleep(34 * time.Second); r.wakeUps.Load() == 0 {
			t.Error("the reader was not woken after the outage")
		}
		r.wantComplete("after the outage")
	})
}

func TestOneFailedPollDoesNotEndPollingWhileTheGroupsFail(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.failGroups()
		r := p.newReader(Policies)
		r.wantComplete("while only the groups fail")
		p.takeListed()
		p.inject(Policies, fault{err: errDown})
		for start := time.Now(); p.takeListed()[Policies] == 0; time.Sleep(100 * time.Millisecond) {
			if time.Since(start) > 2*time.Minute {
				t.Fatal("the policies are not polled")
			}
		}
		p.inject(Policies, fault{})

		// Either the poller or a reader that it wakes may list them.
		for range 3 * 60 {
			if time.Sleep(time.Second); r.wakeUps.Swap(0) > 0 {
				_, _ = r.pass()
			}
		}
		if p.takeListed()[Policies] == 0 {
			view, _ := r.pass()
			t.Errorf("the policies were not listed in three intervals; a further pass takes them for current: %t", view.IsCurrent(Policies))
		}
	})
}

func TestGroupsThatLandAfterAPlanHaveItMadeAgain(t *testing.T) {
	for _, landing := range []Collection{Groups, GroupsInUse} {
		a := New(nil, Options{SyncInterval: time.Minute})
		s := a.Open(nil)
		s.unread[Groups], s.unread[GroupsInUse] = a.failed(a.groupListing(), errDown), errDown
		view := s.snapshot()
		if view.KnowsGroupsInUse() {
			t.Errorf("%s: a plan that found no group before they landed takes that for their absence", landing)
		}
		a.succeeded(a.listing(landing), time.Now(), storeInto(a.groups, []netbird.Group{{ID: "g1", Name: "devs"}}, newGroup))
		if !s.snapshot().KnowsGroupsInUse() {
			t.Errorf("%s: the next plan does not see them", landing)
		}
		if !s.Load(t.Context(), view) {
			t.Errorf("%s: the plan is not made again", landing)
		}
	}
}
