package account

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const listingTime = 10 * time.Millisecond

var errDown = &netbird.Error{Class: netbird.Unavailable, Message: "down"}

// polled is a running poller whose listings need no network, so that a fake clock can drive it.
type polled struct {
	*Account
	t             *testing.T
	synced, woken atomic.Int32

	serverMu sync.Mutex
	failWith error
	faults   map[Collection]fault
	listed   map[Collection]int
}

// fault is what goes wrong with the listings of one collection.
type fault struct {
	delay time.Duration
	err   error
}

// withPoller starts the test after the first poll, with one watcher of the networks.
func withPoller(t *testing.T, test func(*testing.T, *polled)) {
	synctest.Test(t, func(t *testing.T) {
		p := &polled{t: t, faults: map[Collection]fault{}, listed: map[Collection]int{}}
		p.Account = New(emptyServer{p: p}, Options{ClusterName: "eu-1", SyncInterval: time.Minute, Synced: func() { p.synced.Add(1) }})
		go p.Run(t.Context())
		time.Sleep(time.Second)
		watcher := p.options.Hub.NewWatcher(func(wake.Cause) { p.woken.Add(1) })
		if err := p.Open(watcher).Refresh(t.Context(), Networks, time.Time{}); err != nil {
			t.Fatal(err)
		}
		p.wantListed("at the start", map[Collection]int{Groups: 1, Networks: 1, Resources: 1, SetupKeys: 1, Zones: 1, Policies: 1})
		test(t, p)
	})
}

// emptyServer only lists, with the test's faults.
type emptyServer struct {
	Server
	p *polled
}

func (s emptyServer) List(ctx context.Context, collection Collection, _ *Contents) error {
	p := s.p
	p.serverMu.Lock()
	fault := p.faults[collection]
	p.serverMu.Unlock()
	select {
	case <-time.After(listingTime + fault.delay):
	case <-ctx.Done():
	}
	p.serverMu.Lock()
	defer p.serverMu.Unlock()
	p.listed[collection]++
	return cmp.Or(fault.err, p.failWith)
}

func (p *polled) answerWith(err error) {
	p.serverMu.Lock()
	defer p.serverMu.Unlock()
	p.failWith = err
}

func (p *polled) inject(collection Collection, f fault) {
	p.serverMu.Lock()
	defer p.serverMu.Unlock()
	p.faults[collection] = f
}

func (p *polled) takeListed() map[Collection]int {
	p.serverMu.Lock()
	defer p.serverMu.Unlock()
	listed := p.listed
	p.listed = map[Collection]int{}
	return listed
}

func (p *polled) wantListed(when string, want map[Collection]int) {
	p.t.Helper()
	if got := p.takeListed(); !maps.Equal(got, want) {
		p.t.Errorf("%s: listed %v, want %v", when, got, want)
	}
}

// readTogether has many passes read a collection at once, and counts those that were told that it cannot be read.
func (p *polled) readTogether(collection Collection, since time.Time) int32 {
	var failed atomic.Int32
	var passes sync.WaitGroup
	for range 50 {
		passes.Go(func() {
			if _, unreadable := errors.AsType[*ReadError](p.Open(nil).Refresh(p.t.Context(), collection, since)); unreadable {
				failed.Add(1)
			}
		})
	}
	passes.Wait()
	return failed.Load()
}

func TestOnlyCollectionsInUseArePolled(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		time.Sleep(58 * time.Second)
		p.wantListed("within the interval", nil)
		// Five intervals have passed with any jitter, and six with none.
		time.Sleep(5 * time.Minute)
		p.wantListed("after five intervals", map[Collection]int{Groups: 5, Networks: 5})
		if p.synced.Load() != 6 || p.woken.Load() != 0 {
			t.Errorf("%d polls were reported, and the watcher was woken %d times", p.synced.Load(), p.woken.Load())
		}

		p.readTogether(Zones, time.Time{})
		p.wantListed("when a collection is needed again", map[Collection]int{Zones: 1})
	})
}

func TestACollectionWithOurMarkerIsPolledWithoutAWatcher(t *testing.T) {
	withPoller(t, func(_ *testing.T, p *polled) {
		p.mu.Lock()
		p.zones.put(Zone{ID: "z1", Marker: Marker{Owner: p.Owner("DNSZone", "vpn", "orphan")}}, time.Now())
		p.mu.Unlock()
		time.Sleep(70 * time.Second)
		p.wantListed("in the next poll", map[Collection]int{Groups: 1, Networks: 1, Zones: 1})
	})
}

func TestPassesShareAFreshRead(t *testing.T) {
	withPoller(t, func(_ *testing.T, p *polled) {
		since := time.Now()
		time.Sleep(time.Millisecond)
		p.readTogether(Networks, since)
		p.wantListed("for fifty passes", map[Collection]int{Networks: 1})
	})
}

func TestAListingUnderWayIsTooOldForALaterRequest(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		s := p.Open(nil)
		s.ReadEarly(Networks, time.Now())
		time.Sleep(listingTime / 2)
		since := time.Now()
		time.Sleep(time.Millisecond)
		s.ReadEarly(Networks, since)
		time.Sleep(time.Second)
		if !s.ReadAt(Networks).After(since) {
			t.Error("no listing began after the second request")
		}
	})
}

func TestEarlyRereadsAreSharedAndBounded(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		for range 500 {
			p.Open(nil).ReadEarly(Peers, time.Now())
			time.Sleep(100 * time.Millisecond)
		}
		if reads := p.takeListed()[Peers]; reads < 10 || reads > 13 {
			t.Errorf("500 requests in 50 s gave %d listings, want a burst of 3 and one every 5 s", reads)
		}
	})
}

func TestAnOutageCostsFewRequestsAndEndsWithoutAStorm(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.answerWith(errDown)
		time.Sleep(11 * time.Minute)
		if listed := p.takeListed(); len(listed) != 1 || listed[Groups] < 20 || listed[Groups] > 26 {
			t.Errorf("in ten minutes of outage it listed %v, want only the groups, backing off to every 30 s", listed)
		}
		if failed := p.readTogether(Networks, time.Time{}); failed != 50 || p.takeListed()[Networks] > 0 {
			t.Errorf("%d of 50 passes were told of the outage, or one made a request", failed)
		}
		if p.woken.Load() != 1 || p.synced.Load() != 1 {
			t.Errorf("the watcher was woken %d times, and %d polls passed for good", p.woken.Load(), p.synced.Load())
		}

		p.answerWith(nil)
		time.Sleep(34 * time.Second)
		if failed := p.readTogether(Networks, time.Time{}); failed > 0 || p.woken.Load() != 2 {
			t.Errorf("after the outage, %d passes failed, and the watcher had been woken %d times", failed, p.woken.Load())
		}
		// A regular poll may fall in the same half minute.
		if reads := p.takeListed()[Networks]; reads < 1 || reads > 2 {
			t.Errorf("the networks were listed %d times after the outage", reads)
		}
	})
}

func TestOneFailedListingTroublesNobody(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.answerWith(errDown)
		p.Open(nil).ReadEarly(Groups, time.Now())
		time.Sleep(2 * listingTime)
		p.answerWith(nil)
		if failed := p.readTogether(Groups, time.Time{}); failed > 0 || p.woken.Load() > 0 {
			t.Errorf("%d passes failed, and the watcher was woken %d times", failed, p.woken.Load())
		}
		time.Sleep(2 * time.Second)
		p.wantListed("with the retry", map[Collection]int{Groups: 2})
	})
}

func TestABadTokenIsToldAtOnceAndANewOneIsTriedAtOnce(t *testing.T) {
	withPoller(t, func(t *testing.T, p *polled) {
		p.answerWith(&netbird.Error{Class: netbird.TokenInvalid})
		p.Open(nil).ReadEarly(Groups, time.Now())
		time.Sleep(2 * listingTime)
		if failed := p.readTogether(Networks, time.Time{}); failed != 50 {
			t.Errorf("%d of 50 passes were told after the first refusal", failed)
		}

		time.Sleep(10 * time.Minute)
		p.answerWith(nil)
		p.TokenChanged()
		time.Sleep(3 * listingTime)
		if failed := p.readTogether(Networks, time.Time{}); failed > 0 {
			t.Errorf("%d passes still fail with the new token", failed)
		}
	})
}
