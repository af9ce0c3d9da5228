package fairqueue

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// fixture is a queue with a limiter that the test controls, and a record of who was admitted.
type fixture struct {
	*Queue
	t *testing.T

	recordMu sync.Mutex
	admitted []string
	// spareAt is when the limiter has tokens again.
	spareAt time.Time
}

func withQueue(t *testing.T, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t}
		f.Queue = New(func(int) time.Duration {
			f.recordMu.Lock()
			defer f.recordMu.Unlock()
			return max(0, time.Until(f.spareAt))
		})
		test(f)
	})
}

func (f *fixture) exhaustTokens(period time.Duration) {
	f.recordMu.Lock()
	defer f.recordMu.Unlock()
	f.spareAt = time.Now().Add(period)
}

// ticket puts the object in the flow that its first letter names.
func (f *fixture) ticket(name string) *Ticket {
	return f.NewTicket(name[:1], func() {
		f.recordMu.Lock()
		defer f.recordMu.Unlock()
		f.admitted = append(f.admitted, name)
	})
}

// waiting returns the ticket of an object whose pass has just been refused a grant.
func (f *fixture) waiting(name string) *Ticket {
	f.t.Helper()
	ticket := f.ticket(name)
	f.wantPass(ticket, 1, 0)
	return ticket
}

// granting returns the ticket of an object that is in a pass, has a turn and has made one grant.
func (f *fixture) granting(name string) *Ticket {
	f.t.Helper()
	ticket := f.ticket(name)
	ticket.BeginPass()
	ticket.Planned()
	f.wantGrants(ticket, 1, 1)
	return ticket
}

func (f *fixture) leaveOneTurn() {
	for range maxTurns - 1 {
		f.granting("x")
	}
}

func grant(ticket *Ticket, wanted int) (made int) {
	for ; made < wanted && ticket.MayGrant(); made++ {
		ticket.Granting()
	}
	return made
}

func (f *fixture) wantGrants(ticket *Ticket, wanted, allowed int) {
	f.t.Helper()
	if made := grant(ticket, wanted); made != allowed {
		f.t.Fatalf("%d of %d grants were allowed, want %d", made, wanted, allowed)
	}
}

// wantPass runs a whole pass that has nothing to revoke.
func (f *fixture) wantPass(ticket *Ticket, wanted, allowed int) {
	f.t.Helper()
	ticket.BeginPass()
	ticket.Planned()
	f.wantGrants(ticket, wanted, allowed)
	ticket.EndPass(false)
}

// wantAdmitted checks who has been admitted since the last check.
func (f *fixture) wantAdmitted(when string, want ...string) {
	f.t.Helper()
	synctest.Wait()
	f.recordMu.Lock()
	defer f.recordMu.Unlock()
	if !slices.Equal(f.admitted, want) {
		f.t.Fatalf("%s: admitted %v, want %v", when, f.admitted, want)
	}
	f.admitted = nil
}
