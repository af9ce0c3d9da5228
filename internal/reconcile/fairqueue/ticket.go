package fairqueue

import "time"

// Ticket is one object's state in the queue. Queue.mu guards it. Its passes must not overlap.
type Ticket struct {
	queue *Queue
	flow  string
	admit func()

	// rewoken says that the object was woken after its pass began, so its plan may be out of date.
	rewoken, rewokenUrgently bool
	waiting, closed          bool
	// inTurn says that the running pass has a turn. One that is given in mid-pass is for the next.
	inTurn, spent bool
	// wantsTurn and revoked say that the pass was refused a grant, and that it made a revocation.
	wantsTurn, revoked bool
	// turnStart and writes describe the turn, which lasts over passes until its slice is used up.
	turnStart time.Time
	writes    int
	// passWrites are those of the running pass.
	passWrites int
}

// NewTicket returns the ticket of an object. Tickets with the same flow share one place in the
// rotation. Admit must have a pass run, and must not block.
func (q *Queue) NewTicket(flow string, admit func()) *Ticket {
	return &Ticket{queue: q, flow: flow, admit: admit}
}

// Woken says that the object needs planning. If urgent, it stops even the grants of a turn that has begun.
func (t *Ticket) Woken(urgent bool) {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.closed {
		return
	}
	t.rewoken, t.rewokenUrgently = true, t.rewokenUrgently || urgent
	if _, earlier := q.earlier[t]; urgent {
		_, already := q.urgent[t]
		if q.urgent[t] = struct{}{}; !already {
			// It has had no time to be planned yet, however long others have been stuck.
			q.noteProgress(t)
		}
	} else if !earlier {
		q.later[t] = struct{}{}
	}
}

// BeginPass must come before the pass reads anything.
func (t *Ticket) BeginPass() {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	t.rewoken, t.rewokenUrgently, t.wantsTurn, t.revoked, t.passWrites = false, false, false, false, 0
	_, t.inTurn = t.queue.turns[t]
}

// Revoking stops all grants until Planned. Call it before each revocation.
func (t *Ticket) Revoking() {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	t.revoked = true
	q.urgent[t] = struct{}{}
	q.noteProgress(t)
}

// Planned says that the object has nothing, or nothing more, to revoke.
func (t *Ticket) Planned() { t.queue.change(t.planned) }

func (t *Ticket) planned() {
	q := t.queue
	q.noteProgress(t)
	delete(q.earlier, t)
	delete(q.later, t)
	if !t.rewokenUrgently {
		delete(q.urgent, t)
	}
	if t.rewoken && !t.rewokenUrgently {
		q.later[t] = struct{}{}
	}
}

// MayGrant says whether a grant may start now. If not, the pass must make none, and the object is
// admitted to another pass when its turn comes.
func (t *Ticket) MayGrant() bool {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	// Being woken again does not cost a turn its first write, or a busy object would never make one.
	may := q.holds == 0 && len(q.urgent) == 0 && (!t.rewoken || t.inTurn && t.passWrites == 0 && !t.rewokenUrgently)
	if t.inTurn {
		may = may && (t.writes < SliceWrites || !q.hasWaiting()) && q.spareIn(1) == 0
	} else {
		_, admitted := q.turns[t]
		may = may && !admitted && !q.hasWaiting() && len(q.turns) < maxTurns && len(q.earlier)+len(q.later) == 0 && q.spareIn(q.unspentTurns()+1) == 0
	}
	if may && !t.inTurn {
		q.beginTurn(t)
		t.inTurn = true
	}
	t.wantsTurn = t.wantsTurn || !may
	return may
}

// IsRateLimited says that the line needs more requests than can be sent now.
func (t *Ticket) IsRateLimited() bool {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.spareIn(q.waiting+q.unspentTurns()+1) > 0
}

// TurnStart returns when the turn began. A listing made since then is good for the whole turn.
func (t *Ticket) TurnStart() time.Time {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	return t.turnStart
}

// Granting counts a grant that is about to be sent.
func (t *Ticket) Granting() {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	t.spent = true
	t.writes++
	t.passWrites++
	// The line is looked at again once the token is taken, without waiting for the reply.
	if t.queue.hasWaiting() {
		t.queue.dispatchAfter(time.Millisecond)
	}
}

// Deferred says that a grant found no token after all.
func (t *Ticket) Deferred() {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	t.wantsTurn = true
}

// EndPass gives up the turn, and keeps or takes a place in the line if the pass was refused a
// grant. Revoking says that a revocation is left for a pass that will follow at once.
func (t *Ticket) EndPass(revoking bool) {
	q := t.queue
	q.change(func() {
		if !revoking {
			t.planned()
		}
		if t.inTurn {
			delete(q.turns, t)
		}
		_, admitted := q.turns[t]
		if !admitted && (!t.wantsTurn || t.writes >= SliceWrites) {
			t.turnStart, t.writes = time.Time{}, 0
		}
		// What follows a revocation may be what restores service, as after a new posture check.
		resume := t.revoked || !t.turnStart.IsZero()
		switch {
		case !t.wantsTurn:
			q.remove(t)
		case !admitted && (!t.waiting || t.revoked):
			q.push(q.remove(t), resume)
		}
		t.inTurn = false
	})
}

func (t *Ticket) Close() {
	q := t.queue
	q.change(func() {
		t.rewoken, t.rewokenUrgently, t.closed = false, false, true
		t.planned()
		delete(q.turns, q.remove(t))
	})
}

// Alone returns a ticket that waits for no other, and whose turn began at the given time.
func Alone(since time.Time) *Ticket {
	ticket := New(func(int) time.Duration { return 0 }).NewTicket("", func() {})
	ticket.turnStart = since
	return ticket
}
