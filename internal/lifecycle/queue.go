package lifecycle

import (
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	routinePriority = 0
	urgentPriority  = 1
)

// memory is what is kept about an object between its passes. Losing it costs nothing but a pass.
type memory struct {
	watcher *wake.Watcher
	running bool
	drifted bool
	// written is the version after our last write, which the cache may not have yet.
	written  string
	failures int
	// uid, generation and request are the latest seen, with their arrival times.
	uid                    types.UID
	generation             int64
	request                string
	changedAt, requestedAt time.Time
}

// note keeps arrival times, so that objects which arrive together can share their rereads.
func (m *memory) note(object metav1.Object, at time.Time) {
	if generation := object.GetGeneration(); m.uid != object.GetUID() || m.generation < generation {
		m.uid, m.generation, m.changedAt = object.GetUID(), generation, at
	}
	if request := reconcileRequest(object); m.request != request {
		m.request, m.requestedAt = request, time.Now()
	}
}

// agenda is a controller's queue with its memory of each object.
type agenda struct {
	hub   *wake.Hub
	queue priorityqueue.PriorityQueue[reconcile.Request]

	mu      sync.Mutex
	objects map[client.ObjectKey]*memory
}

func (a *agenda) attach(queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
	a.queue = queue.(priorityqueue.PriorityQueue[reconcile.Request])
}

func (a *agenda) add(key client.ObjectKey, cause wake.Cause) {
	priority := routinePriority
	switch cause {
	case wake.Urgent:
		priority = urgentPriority
	case wake.Drift:
		a.update(key, func(m *memory) { m.drifted = true })
	case wake.Routine:
	}
	a.queue.AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, reconcile.Request{NamespacedName: key})
}

// update changes an object's memory, and returns it as it was before.
func (a *agenda) update(key client.ObjectKey, change func(*memory)) memory {
	a.mu.Lock()
	defer a.mu.Unlock()
	m := a.objects[key]
	if m == nil {
		m = &memory{watcher: a.hub.NewWatcher(func(cause wake.Cause) { a.add(key, cause) })}
		a.objects[key] = m
	}
	before := *m
	change(m)
	return before
}

func (a *agenda) forget(key client.ObjectKey) {
	a.mu.Lock()
	m := a.objects[key]
	delete(a.objects, key)
	a.mu.Unlock()
	if m != nil {
		m.watcher.Close()
	}
}
