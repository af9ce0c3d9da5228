package account

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// The requests for the advisories are counted and broken like listings.
const (
	settingsCall Collection = "settings"
	versionCall  Collection = "version"
)

// advised is a poller with one object that uses the settings and the version.
type advised struct {
	*polled
	watcher  *wake.Watcher
	approval atomic.Bool
}

func withAdvisories(t *testing.T, test func(*testing.T, *advised)) {
	withPoller(t, func(t *testing.T, p *polled) {
		a := &advised{polled: p, watcher: p.options.Hub.NewWatcher(func(wake.Cause) { p.woken.Add(1) })}
		p.settings.fetch = func(_ Server, ctx context.Context) (netbird.AccountSettings, error) {
			err := emptyServer{p: p}.List(ctx, settingsCall, nil)
			return netbird.AccountSettings{PeerApproval: a.approval.Load()}, err
		}
		p.version.fetch = func(_ Server, ctx context.Context) (netbird.ServerVersion, error) {
			err := emptyServer{p: p}.List(ctx, versionCall, nil)
			return netbird.ServerVersion{}, err
		}
		test(t, a)
	})
}

// pass returns what the object sees, and then lets a second go by.
func (a *advised) pass(requestedAt, changedAt time.Time) (approval, pending bool) {
	session := a.Open(a.watcher)
	session.RefreshAdvisories(requestedAt, changedAt)
	var settings netbird.AccountSettings
	session.Read(func(view *Snapshot) {
		settings, pending = view.Settings()
		if view.ServerVersion(); !view.IsComplete() {
			a.t.Error("the view is not complete")
		}
	})
	time.Sleep(time.Second)
	return settings.PeerApproval, pending
}

func (a *advised) wantSeen(when string, wantApproval, wantPending bool) {
	a.t.Helper()
	if approval, pending := a.pass(time.Time{}, time.Time{}); approval != wantApproval || pending != wantPending {
		a.t.Errorf("%s: approval %t, pending %t", when, approval, pending)
	}
}

func (a *advised) wantCalls(when string, settings, version int) {
	a.t.Helper()
	if listed := a.takeListed(); listed[settingsCall] != settings || listed[versionCall] != version {
		a.t.Errorf("%s: got %v, want %d for the settings and %d for the version", when, listed, settings, version)
	}
}

// awaitPoll returns a second after the next poll has ended.
func (a *advised) awaitPoll() {
	for before := a.synced.Load(); a.synced.Load() == before; {
		time.Sleep(time.Second)
	}
	time.Sleep(time.Second)
}

func TestAdvisoriesAddAtMostOneRequestToAPoll(t *testing.T) {
	for name, err := range map[string]error{"answered": nil, "failing": errDown} {
		t.Run(name, func(t *testing.T) {
			withAdvisories(t, func(t *testing.T, a *advised) {
				a.inject(settingsCall, fault{err: err})
				a.inject(versionCall, fault{err: err})
				time.Sleep(time.Hour)
				a.wantCalls("while nothing uses them", 0, 0)
				a.awaitPoll()
				a.wantSeen("at first", false, true)
				a.wantSeen("after the first request", false, false)
				a.wantCalls("at first", 1, 1)

				var settings, version int
				for poll := range 20 {
					a.awaitPoll()
					a.pass(time.Time{}, time.Time{})
					listed := a.takeListed()
					if settings, version = settings+listed[settingsCall], version+listed[versionCall]; listed[settingsCall]+listed[versionCall] > 1 {
						t.Errorf("poll %d made %v", poll, listed)
					}
				}
				if settings != 4 || version != 2 {
					t.Errorf("20 polls read the settings %d times and the version %d times", settings, version)
				}
			})
		})
	}
}

func TestAChangedSettingIsSeenWithinFivePolls(t *testing.T) {
	withAdvisories(t, func(t *testing.T, a *advised) {
		a.inject(versionCall, fault{delay: 30 * time.Second})
		a.wantSeen("at first", false, true)
		for round := range 10 {
			time.Sleep(time.Duration(round) * time.Minute)
			a.awaitPoll()
			on, woken := round%2 == 0, a.woken.Load()
			a.approval.Store(on)
			for range 5 {
				a.awaitPoll()
			}
			if a.wantSeen("five polls later", on, false); a.woken.Load() == woken {
				t.Error("the object was not woken")
			}
		}
	})
}

func TestRefreshingTheSettings(t *testing.T) {
	withAdvisories(t, func(t *testing.T, a *advised) {
		a.wantSeen("at first", false, true)
		a.wantCalls("at first", 1, 1)
		for range 30 {
			a.pass(time.Time{}, time.Now())
		}
		a.wantCalls("for new specs", 0, 0)
		a.awaitPoll()
		a.wantCalls("with the next poll", 1, 0)

		a.approval.Store(true)
		a.pass(time.Now(), time.Time{})
		a.wantSeen("after a reconcile request", true, false)
		for range 30 {
			a.pass(time.Now(), time.Time{})
		}
		if calls := a.takeListed()[settingsCall]; calls > earlyBurst+int(32*time.Second/earlyPeriod) {
			t.Errorf("a reconcile request each second made %d requests", calls)
		}
	})
}

func TestSettingsOutlastAFailureButNotMany(t *testing.T) {
	withAdvisories(t, func(_ *testing.T, a *advised) {
		a.approval.Store(true)
		a.wantSeen("at first", false, true)
		a.inject(settingsCall, fault{err: errDown})
		time.Sleep(6 * time.Minute)
		a.wantSeen("after one failure", true, false)
		time.Sleep(12 * time.Minute)
		a.wantSeen("after three", false, false)
	})
}

func TestAdvisoriesWaitForAnOutageToEnd(t *testing.T) {
	withAdvisories(t, func(_ *testing.T, a *advised) {
		a.answerWith(errDown)
		time.Sleep(2 * time.Minute)
		a.wantSeen("in the outage", false, true)
		time.Sleep(time.Hour)
		a.wantCalls("in the outage", 0, 0)
		a.answerWith(nil)
		time.Sleep(4 * time.Minute)
		a.wantSeen("after it", false, false)
	})
}

func TestANewTokenRetriesTheSettings(t *testing.T) {
	withAdvisories(t, func(_ *testing.T, a *advised) {
		a.approval.Store(true)
		a.inject(settingsCall, fault{err: errDown})
		a.wantSeen("at first", false, true)
		a.inject(settingsCall, fault{})
		a.TokenChanged()
		a.wantSeen("with the new token", false, false)
		a.wantSeen("a second later", true, false)
	})
}
