package fairqueue

import (
	"testing"
	"time"
)

func TestAnObjectThatIsAloneIsNotLimited(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.wantPass(f.ticket("a"), 100, 100)
		f.wantAdmitted("with nothing left to do")
	})
}

func TestFlowsTakeTurns(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.leaveOneTurn()
		release := f.Hold()
		tickets := map[string]*Ticket{}
		for _, name := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
			tickets[name] = f.waiting(name)
		}
		// Planning again neither loses a place nor takes a second one.
		f.wantPass(tickets["a1"], 1, 0)
		release()
		for _, name := range []string{"a1", "b1", "c1", "a2", "b2", "a3"} {
			f.wantAdmitted("in the rotation", name)
			f.wantPass(tickets[name], 1, 1)
		}
		f.wantAdmitted("at the end")
	})
}

func TestATurnIsEightWritesWhileOthersWait(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.leaveOneTurn()
		a := f.granting("a")
		b := f.waiting("b")
		f.wantGrants(a, 100, 7)
		a.EndPass(false)
		f.wantAdmitted("after the first slice", "b")
		f.wantPass(b, 100, 8)
		f.wantAdmitted("after the second", "a")
		f.wantPass(a, 100, 8)
	})
}

func TestATurnThatIsCutShortResumesWithTheRestOfItsSlice(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.leaveOneTurn()
		start := time.Now()
		a := f.granting("a")
		f.waiting("b")
		f.exhaustTokens(time.Second)
		f.wantGrants(a, 1, 0)
		a.EndPass(false)
		f.wantAdmitted("without a token")

		time.Sleep(time.Second)
		f.wantAdmitted("with a token", "a")
		if !a.TurnStart().Equal(start) {
			t.Errorf("the turn began at %s, and now says %s", start, a.TurnStart())
		}
		f.wantPass(a, 100, 7)
		f.wantAdmitted("after the slice", "b")
	})
}

func TestAGrantThatFindsNoTokenKeepsItsPlace(t *testing.T) {
	withQueue(t, func(f *fixture) {
		a := f.granting("a")
		f.exhaustTokens(time.Second)
		a.Deferred()
		a.EndPass(false)
		f.wantAdmitted("without a token")
		time.Sleep(time.Second)
		f.wantAdmitted("with one", "a")
	})
}

func TestWhatFollowsARevocationGoesFirst(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.exhaustTokens(time.Second)
		f.waiting("a")
		b := f.waiting("b")
		b.BeginPass()
		b.Revoking()
		b.Planned()
		f.wantGrants(b, 1, 0)
		b.EndPass(false)
		time.Sleep(time.Second)
		f.wantAdmitted("with tokens", "b", "a")
	})
}

func TestAnObjectWithNothingLeftToGrantLeavesTheLine(t *testing.T) {
	withQueue(t, func(f *fixture) {
		release := f.Hold()
		f.wantPass(f.waiting("a"), 0, 0)
		f.waiting("b")
		release()
		f.wantAdmitted("after the hold", "b")
	})
}

func TestCloseGivesUpThePlaceAndTheTurn(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.leaveOneTurn()
		a := f.granting("a")
		b, c := f.waiting("b"), f.waiting("c")
		f.waiting("d")
		b.Close()
		f.wantAdmitted("while all turns are taken")
		a.Close()
		f.wantAdmitted("after a turn was closed", "c")
		c.Close()
		f.wantAdmitted("after an unused turn was closed", "d")
	})
}

func TestATurnGivenInMidPassIsForTheNextPassAndTakesNoSecondPlace(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.exhaustTokens(time.Second)
		a := f.waiting("a")
		a.BeginPass()
		time.Sleep(time.Second)
		f.wantAdmitted("in mid-pass", "a")
		f.wantGrants(a, 1, 0)
		a.EndPass(false)
		f.wantPass(a, 1, 1)
		f.wantAdmitted("after its turn")
	})
}

func TestATokenAdmitsOneObjectAndTheNextDoesNotWaitForItsReply(t *testing.T) {
	withQueue(t, func(f *fixture) {
		// There is always one token, and a second is a minute away.
		f.spareIn = func(requests int) time.Duration { return time.Duration(requests-1) * time.Minute }
		release := f.Hold()
		a := f.waiting("a")
		f.waiting("b")
		release()
		f.wantAdmitted("with one token", "a")
		a.BeginPass()
		f.wantGrants(a, 1, 1)
		time.Sleep(10 * time.Millisecond)
		f.wantAdmitted("once that one is taken", "b")
	})
}

func TestAWaitIsPutDownToTheRateLimitOnlyWithoutTokens(t *testing.T) {
	withQueue(t, func(f *fixture) {
		f.leaveOneTurn()
		f.granting("x")
		ticket := f.waiting("a")
		if ticket.IsRateLimited() {
			f.t.Error("it waits only for the others' turns")
		}
		if f.exhaustTokens(time.Minute); !ticket.IsRateLimited() {
			f.t.Error("no request can be sent for a minute")
		}
	})
}
