package fairqueue

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// object follows the loop's protocol one step at a time, so that passes can interleave.
type object struct {
	ticket *Ticket
	// queued says that a pass is due. Admissions set it from the queue's timer.
	queued              atomic.Bool
	running, planned    bool
	grants, revocations int
}

type simulation struct {
	*fixture
	seed    uint64
	random  *rand.Rand
	objects []*object
}

func (s *simulation) newObject() *object {
	o := &object{}
	o.ticket = s.NewTicket(strconv.Itoa(s.random.IntN(3)), func() { o.queued.Store(true) })
	return o
}

func (s *simulation) disturb() {
	i := s.random.IntN(len(s.objects))
	switch o := s.objects[i]; s.random.IntN(8) {
	case 0:
		o.revocations++
		o.ticket.Woken(true)
		o.queued.Store(true)
	case 1, 2, 3:
		o.grants += s.random.IntN(2 * SliceWrites)
		o.ticket.Woken(false)
		o.queued.Store(true)
	case 4:
		s.exhaustTokens(time.Duration(s.random.IntN(300)) * time.Millisecond)
	case 5:
		o.ticket.Close()
		s.objects[i] = s.newObject()
	case 6:
		// A resync, after which the object may turn out to need nothing.
		o.grants *= s.random.IntN(2)
		o.queued.Store(true)
	default:
		time.Sleep(time.Duration(s.random.Int64N(int64(2 * patience))))
		synctest.Wait()
	}
}

func (s *simulation) step(o *object) {
	switch {
	case !o.running:
		if o.running, o.planned = o.queued.Swap(false), false; o.running {
			o.ticket.BeginPass()
		}
	case !o.planned && o.revocations > 0:
		o.ticket.Revoking()
		if s.random.IntN(4) > 0 {
			o.revocations--
			return
		}
		o.running = false
		o.ticket.EndPass(true)
		o.queued.Store(true)
	case !o.planned:
		o.planned = true
		o.ticket.Planned()
	case o.grants > 0 && o.ticket.MayGrant():
		if o.ticket.Granting(); s.random.IntN(10) > 0 {
			o.grants--
			return
		}
		o.ticket.Deferred()
		fallthrough
	default:
		o.running = false
		o.ticket.EndPass(false)
	}
}

// drain runs the passes that are due, and those that they lead to. The clock moves only until the limiter has tokens.
func (s *simulation) drain() {
	time.Sleep(time.Second)
	synctest.Wait()
	for steps := 0; slices.ContainsFunc(s.objects, func(o *object) bool { return o.running || o.queued.Load() }); steps++ {
		if steps > 100_000 {
			s.t.Fatalf("seed %d: the passes never end", s.seed)
		}
		s.step(s.objects[s.random.IntN(len(s.objects))])
	}
}

func TestNoTicketIsLostAndNoTurnIsLeaked(t *testing.T) {
	for seed := range uint64(300) {
		withQueue(t, func(f *fixture) {
			s := &simulation{fixture: f, seed: seed, random: rand.New(rand.NewPCG(seed, 0))}
			for range 2 + s.random.IntN(10) {
				s.objects = append(s.objects, s.newObject())
			}
			for range 1000 {
				if s.random.IntN(15) == 0 {
					s.disturb()
				}
				s.step(s.objects[s.random.IntN(len(s.objects))])
			}
			s.drain()

			for i, o := range s.objects {
				if o.grants+o.revocations > 0 {
					f.t.Fatalf("seed %d: object %d is left with %d grants and %d revocations", seed, i, o.grants, o.revocations)
				}
			}
			f.mu.Lock()
			defer f.mu.Unlock()
			if left := []int{len(f.turns), len(f.urgent), len(f.earlier), len(f.later), len(f.resumed), len(f.rotation), len(f.flows)}; slices.Max(left) > 0 {
				f.t.Fatalf("seed %d: left behind (turns, urgent, earlier, later, resumed, rotation, flows): %v", seed, left)
			}
		})
	}
}
