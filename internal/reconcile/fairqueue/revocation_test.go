package fairqueue

import (
	"testing"
	"time"
)

func TestNoGrantStartsWhileAnObjectIsUnplannedOrRevoking(t *testing.T) {
	for name, begin := range map[string]func(*Ticket){
		"woken":          func(other *Ticket) { other.Woken(false); other.BeginPass() },
		"woken urgently": func(other *Ticket) { other.Woken(true); other.BeginPass() },
		"revoking":       func(other *Ticket) { other.BeginPass(); other.Revoking() },
		"about to retry a revocation": func(other *Ticket) {
			other.BeginPass()
			other.Revoking()
			other.EndPass(true)
			other.BeginPass()
		},
		"woken urgently during its pass": func(other *Ticket) {
			other.BeginPass()
			other.Woken(true)
			other.Planned()
			other.EndPass(false)
			other.BeginPass()
		},
	} {
		t.Run(name, func(t *testing.T) {
			withQueue(t, func(f *fixture) {
				other := f.ticket("b")
				begin(other)
				a := f.waiting("a")
				time.Sleep(time.Second)
				f.wantAdmitted("before it is planned")
				other.Planned()
				f.wantAdmitted("once it is planned", "a")
				f.wantPass(a, 1, 1)
			})
		})
	}
}

func TestOnlyAnUrgentWakeUpStopsATurnThatHasBegun(t *testing.T) {
	withQueue(t, func(f *fixture) {
		a, other := f.granting("a"), f.ticket("b")
		other.Woken(false)
		f.wantGrants(a, 1, 1)
		other.Woken(true)
		f.wantGrants(a, 1, 0)
	})
}

func TestAnObjectThatIsWokenPlansAgainBeforeItsNextGrant(t *testing.T) {
	withQueue(t, func(f *fixture) {
		a := f.granting("a")
		a.Woken(false)
		f.wantGrants(a, 1, 0)
		a.EndPass(false)

		a.BeginPass()
		a.Planned()
		a.EndPass(false)
		f.wantAdmitted("once it is planned", "a")
		// A turn keeps its first write, or an object that is woken in every pass would make none.
		a.BeginPass()
		a.Woken(false)
		f.wantGrants(a, 2, 1)
	})
}

func TestHoldsStopGrantsUntilTheLastIsReleased(t *testing.T) {
	withQueue(t, func(f *fixture) {
		running := f.granting("b")
		first, second := f.Hold(), f.Hold()
		f.wantGrants(running, 1, 0)
		f.waiting("a")
		first()
		time.Sleep(time.Hour)
		f.wantAdmitted("with one hold left")
		second()
		f.wantAdmitted("with none", "a")
	})
}

func TestPatienceEndsTheWaitForAnObjectThatGetsNowhere(t *testing.T) {
	for _, urgent := range []bool{false, true} {
		withQueue(t, func(f *fixture) {
			f.ticket("b").Woken(urgent)
			a := f.waiting("a")
			time.Sleep(patience - time.Millisecond)
			f.wantAdmitted("within the patience")
			time.Sleep(time.Millisecond)
			f.wantAdmitted("after it", "a")
			f.wantPass(a, 1, 1)
		})
	}
}

func TestPatienceLastsWhileRevocationsGoOn(t *testing.T) {
	withQueue(t, func(f *fixture) {
		other := f.ticket("b")
		other.BeginPass()
		other.Revoking()
		f.waiting("a")
		for range 20 {
			time.Sleep(patience - time.Second)
			other.Revoking()
		}
		f.wantAdmitted("during the revocations")
		other.EndPass(false)
		f.wantAdmitted("after them", "a")
	})
}

func TestRoutineWakeUpsCannotStarveTheLine(t *testing.T) {
	withQueue(t, func(f *fixture) {
		b, c := f.ticket("b"), f.ticket("c")
		b.Woken(false)
		a := f.waiting("a")
		// At every moment one of them is unplanned.
		b.BeginPass()
		b.Woken(false)
		c.Woken(false)
		b.EndPass(false)
		f.wantAdmitted("once those woken before it are planned", "a")
		f.wantPass(a, SliceWrites, SliceWrites)
	})
}

func TestClosingAnUnplannedObjectFreesTheLine(t *testing.T) {
	for _, urgent := range []bool{false, true} {
		withQueue(t, func(f *fixture) {
			other := f.ticket("b")
			other.Woken(urgent)
			f.waiting("a")
			other.Close()
			f.wantAdmitted("after the close", "a")
		})
	}
}
