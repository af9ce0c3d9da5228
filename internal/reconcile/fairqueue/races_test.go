package fairqueue

import (
	"testing"
	"time"
)

// With a zero start, any old listing would confirm the turn's deletes.
func TestATurnGivenDuringAPassThatAsksForNothingHasAStart(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.exhaustTokens(time.Second)
		a := f.waiting("a")
		a.BeginPass()
		time.Sleep(time.Second)
		f.wantAdmitted("in mid-pass", "a")
		admittedAt := time.Now()
		a.EndPass(false)

		a.BeginPass()
		f.wantGrants(a, 1, 1)
		if start := a.TurnStart(); start.Before(admittedAt) {
			t.Errorf("the turn was given at %s, and says that it began at %s", admittedAt, start)
		}
	})
}

func TestPatienceDoesNotAllowAGrantFromASpecThatHasChanged(t *testing.T) {
	withQueue(t, func(f *fixture) {
		release := f.Hold()
		a := f.waiting("a")
		release()
		f.wantAdmitted("after the hold", "a")
		a.BeginPass()
		a.Planned()
		// It is deleted while its pass waits for a lock.
		a.Woken(true)
		f.waiting("b")
		time.Sleep(patience)
		f.wantAdmitted("after the patience", "b")
		f.wantGrants(a, 1, 0)
	})
}

func TestPatienceWithOneObjectDoesNotPassAnotherThatHasJustExpired(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.ticket("stuck").Woken(false)
		f.waiting("a")
		time.Sleep(patience - time.Millisecond)
		f.ticket("expired").Woken(true)
		time.Sleep(10 * time.Millisecond)
		f.wantAdmitted("10 ms after the expiry")
	})
}

// A wake-up can get hold of a ticket just before it is closed, and no pass will ever plan that one.
func TestAWakeUpAfterCloseStopsNobody(t *testing.T) {
	for _, urgent := range []bool{false, true} {
		withQueue(t, func(f *fixture) {
			gone := f.ticket("b")
			gone.Close()
			gone.Woken(urgent)
			f.wantPass(f.ticket("a"), 1, 1)
		})
	}
}
