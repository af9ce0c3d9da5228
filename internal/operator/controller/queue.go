package controller

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	ctrlreconcile "sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// trigger is why an object is queued. The higher goes first. It orders only the planning: what is
// sent first depends on the plan.
type trigger int

const (
	resync trigger = iota
	created
	admitted
	changed
	// mayRevoke is an edit, drift, a restart, or the loss of something that was read.
	mayRevoke
	// willRevoke is an expiry, a deletion, or a revocation that is still to be sent.
	willRevoke
)

// objectState is what is kept about an object between its passes. Losing it costs nothing but a pass.
type objectState struct {
	watcher *wake.Watcher
	ticket  *fairqueue.Ticket
	history *problem.History
	// timer and revokeTimer are separate, so that a pass which waits for a worker cannot hide an expiry.
	timer, revokeTimer *time.Timer
	running            bool
	// written is the version after our last write, which the cache may not have yet.
	written  string
	failures int
	// queuedSince is when a pass first ended with work left for later.
	queuedSince time.Time
	// uid, generation and request are the latest seen, with their arrival times.
	uid                    types.UID
	generation             int64
	request                string
	changedAt, requestedAt time.Time
}

// note keeps arrival times, so that objects which arrive together can share their rereads.
func (s *objectState) note(object metav1.Object, at time.Time) {
	if generation := object.GetGeneration(); s.uid != object.GetUID() || s.generation < generation {
		s.uid, s.generation, s.changedAt = object.GetUID(), generation, at
	}
	if request := reconcileRequest(object); s.request != request {
		s.request, s.requestedAt = request, time.Now()
	}
}

type workQueue struct {
	hub    *wake.Hub
	grants *fairqueue.Queue
	queue  priorityqueue.PriorityQueue[ctrlreconcile.Request]

	mu      sync.Mutex
	objects map[client.ObjectKey]*objectState
}

func (q *workQueue) add(key client.ObjectKey, why trigger) {
	if why >= changed {
		q.update(key, func(*objectState) {}).ticket.Woken(why >= mayRevoke)
	}
	q.queue.AddWithOpts(priorityqueue.AddOpts{Priority: new(int(why))}, ctrlreconcile.Request{NamespacedName: key})
}

func (q *workQueue) wake(key client.ObjectKey, cause wake.Cause) {
	switch cause {
	case wake.Routine:
		q.add(key, changed)
	case wake.Urgent:
		q.add(key, mayRevoke)
	}
}

// setTimers replaces the object's timers. A zero time is none. The queue's own delay would not stop grants when it ends.
func (q *workQueue) setTimers(key client.ObjectKey, againAt time.Time, why trigger, revokeAt time.Time) {
	replace := func(old *time.Timer, at time.Time, why trigger) *time.Timer {
		if old != nil {
			old.Stop()
		}
		if at.IsZero() {
			return nil
		}
		return time.AfterFunc(time.Until(at), func() { q.add(key, why) })
	}
	q.update(key, func(s *objectState) {
		s.timer, s.revokeTimer = replace(s.timer, againAt, why), replace(s.revokeTimer, revokeAt, willRevoke)
	})
}

// resyncEvery plans every object now and then, so that a missed event is not missed for ever.
func (q *workQueue) resyncEvery(ctx context.Context, period time.Duration) {
	_ = wait.PollUntilContextCancel(ctx, period, false, func(context.Context) (done bool, _ error) {
		q.mu.Lock()
		keys := slices.Collect(maps.Keys(q.objects))
		q.mu.Unlock()
		for _, key := range keys {
			q.add(key, resync)
		}
		return false, nil
	})
}

// update changes an object's state, and returns it as it was before.
func (q *workQueue) update(key client.ObjectKey, change func(*objectState)) objectState {
	q.mu.Lock()
	defer q.mu.Unlock()
	s := q.objects[key]
	if s == nil {
		s = &objectState{
			watcher: q.hub.NewWatcher(func(cause wake.Cause) { q.wake(key, cause) }),
			ticket:  q.grants.NewTicket(key.Namespace, func() { q.add(key, admitted) }),
			history: &problem.History{},
		}
		q.objects[key] = s
	}
	before := *s
	change(s)
	return before
}

func (q *workQueue) forget(key client.ObjectKey) {
	q.setTimers(key, time.Time{}, resync, time.Time{})
	q.mu.Lock()
	s := q.objects[key]
	delete(q.objects, key)
	q.mu.Unlock()
	s.watcher.Close()
	s.ticket.Close()
}
