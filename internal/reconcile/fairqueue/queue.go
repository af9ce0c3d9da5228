// Package fairqueue decides whose grants may be sent next.
//
// Whether an object has something to revoke is known only once it has been planned. So no grant
// starts while an object is revoking, or has been woken and not planned yet. Objects with grants
// to make wait in a line, without holding a worker, and take turns by namespace.
package fairqueue

import (
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// SliceWrites is how many writes an object may make in one turn while others wait.
	SliceWrites = 8
	// maxTurns is how many objects may have a turn at once.
	maxTurns = 4
	// patience is how long grants wait for objects that get nowhere, as behind a request that hangs.
	patience = 5 * time.Second
)

type ticketSet map[*Ticket]struct{}

type Queue struct {
	spareIn func(requests int) time.Duration

	mu    sync.Mutex
	timer *time.Timer
	// holds counts the sources of wake-ups that have not delivered their first ones yet.
	holds int
	// urgent are revoking, or were woken by something that may take access away. They stop every grant.
	urgent ticketSet
	// earlier and later were woken by anything else, before and after the head of the line was ready
	// to go. Only the earlier ones hold it up, so that a stream of wake-ups cannot do so for ever.
	earlier, later ticketSet
	// blockedAt is when the objects that hold up the line last made progress. It is zero while none does.
	blockedAt time.Time

	// resumed go before the flows, to finish a turn that was cut short.
	resumed []*Ticket
	// rotation has the flows with a waiting ticket, the next one first.
	rotation []string
	flows    map[string][]*Ticket
	// waiting counts the tickets in both.
	waiting int
	turns   ticketSet
}

// New returns an empty queue. SpareIn says how long it will be until that many requests can be sent.
func New(spareIn func(requests int) time.Duration) *Queue {
	return &Queue{spareIn: spareIn, urgent: ticketSet{}, earlier: ticketSet{}, later: ticketSet{}, flows: map[string][]*Ticket{}, turns: ticketSet{}}
}

// Hold stops all grants until release is called.
func (q *Queue) Hold() (release func()) {
	q.change(func() { q.holds++ })
	return func() { q.change(func() { q.holds-- }) }
}

// change runs a step under the lock, and then admits whoever may go.
func (q *Queue) change(step func()) {
	q.mu.Lock()
	step()
	admitted := q.dispatch()
	q.mu.Unlock()
	for _, ticket := range admitted {
		ticket.admit()
	}
}

func (q *Queue) hasWaiting() bool { return q.waiting > 0 }

func (q *Queue) dispatch() (admitted []*Ticket) {
	for q.hasWaiting() && q.holds == 0 && len(q.turns) < maxTurns {
		if wait := q.spareIn(q.unspentTurns() + 1); wait > 0 {
			q.dispatchAfter(wait)
			break
		}
		if wait := q.blockedFor(); wait > 0 {
			q.dispatchAfter(wait)
			return admitted
		}
		ticket := q.pop()
		q.beginTurn(ticket)
		admitted = append(admitted, ticket)
	}
	q.blockedAt = time.Time{}
	return admitted
}

// blockedFor returns how much longer the line will wait for unplanned and revoking objects, or zero if it need not.
func (q *Queue) blockedFor() time.Duration {
	if q.blockedAt.IsZero() {
		q.blockedAt = time.Now()
		maps.Copy(q.earlier, q.later)
		clear(q.later)
	}
	if left := patience - time.Since(q.blockedAt); left > 0 && len(q.urgent)+len(q.earlier) > 0 {
		return left
	}
	clear(q.urgent)
	clear(q.earlier)
	q.blockedAt = time.Time{}
	return 0
}

func (q *Queue) noteProgress(ticket *Ticket) {
	_, urgent := q.urgent[ticket]
	_, earlier := q.earlier[ticket]
	if (urgent || earlier) && !q.blockedAt.IsZero() {
		q.blockedAt = time.Now()
	}
}

func (q *Queue) dispatchAfter(delay time.Duration) {
	if q.timer == nil {
		q.timer = time.AfterFunc(delay, func() { q.change(func() {}) })
		return
	}
	q.timer.Reset(delay)
}

// unspentTurns counts the turns whose first request has not taken its token yet.
func (q *Queue) unspentTurns() (count int) {
	for ticket := range q.turns {
		if !ticket.spent {
			count++
		}
	}
	return count
}

func (q *Queue) beginTurn(ticket *Ticket) {
	q.turns[ticket] = struct{}{}
	ticket.spent = false
	if ticket.turnStart.IsZero() {
		ticket.turnStart = time.Now()
	}
}

func (q *Queue) push(ticket *Ticket, resume bool) {
	ticket.waiting = true
	q.waiting++
	if resume {
		q.resumed = append(q.resumed, ticket)
		return
	}
	if len(q.flows[ticket.flow]) == 0 {
		q.rotation = append(q.rotation, ticket.flow)
	}
	q.flows[ticket.flow] = append(q.flows[ticket.flow], ticket)
}

func (q *Queue) pop() *Ticket {
	if len(q.resumed) > 0 {
		return q.remove(q.resumed[0])
	}
	flow := q.rotation[0]
	q.rotation = append(q.rotation[1:], flow)
	return q.remove(q.flows[flow][0])
}

func (q *Queue) remove(ticket *Ticket) *Ticket {
	if !ticket.waiting {
		return ticket
	}
	ticket.waiting = false
	q.waiting--
	if i := slices.Index(q.resumed, ticket); i >= 0 {
		q.resumed = slices.Delete(q.resumed, i, i+1)
		return ticket
	}
	i := slices.Index(q.flows[ticket.flow], ticket)
	if q.flows[ticket.flow] = slices.Delete(q.flows[ticket.flow], i, i+1); len(q.flows[ticket.flow]) == 0 {
		delete(q.flows, ticket.flow)
		q.rotation = slices.DeleteFunc(q.rotation, func(flow string) bool { return flow == ticket.flow })
	}
	return ticket
}
