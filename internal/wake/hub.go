// Package wake reruns a piece of work when something that it read has changed.
//
// A run watches each topic before it reads the data behind it, so no change can fall between the
// two. Only the topics of the latest run stay watched.
package wake

import (
	"hash/maphash"
	"maps"
	"slices"
	"sync"
)

// Topic names something that can be read and can change.
type Topic struct {
	// Source is the collection or the kind.
	Source string
	// Field is the way of looking it up, and Key what was looked for.
	Field, Key string
}

type Cause int

const (
	// Routine is any change that is not urgent.
	Routine Cause = iota
	// Urgent is a change that may call for a revocation, such as any that someone else made in NetBird.
	Urgent
)

// key stands for a topic, in a sixth of the memory. Two topics with one key would only wake each other's watchers.
type key uint64

var seed = maphash.MakeSeed()

func (t Topic) key() key { return key(maphash.Comparable(seed, t)) }

type Hub struct {
	mu       sync.Mutex
	watchers map[key]subscribers
}

// subscribers are the watchers of a topic. Most topics have one, which needs no map.
type subscribers struct {
	first *Watcher
	rest  map[*Watcher]struct{}
}

// NewHub returns an empty hub.
func NewHub() *Hub { return &Hub{watchers: map[key]subscribers{}} }

// Watcher is one piece of work. Its runs must not overlap.
type Watcher struct {
	hub  *Hub
	wake func(Cause)
	// previous is sorted.
	previous []key
	current  keySet
}

// NewWatcher returns a watcher that calls wake, which must not block.
func (h *Hub) NewWatcher(wake func(Cause)) *Watcher { return &Watcher{hub: h, wake: wake} }

// Publish wakes the watchers of the topics, except the one that made the change.
func (h *Hub) Publish(cause Cause, author *Watcher, topics ...Topic) {
	woken := map[*Watcher]struct{}{}
	h.mu.Lock()
	for _, topic := range topics {
		listeners := h.watchers[topic.key()]
		woken[listeners.first] = struct{}{}
		maps.Copy(woken, listeners.rest)
	}
	h.mu.Unlock()
	for watcher := range woken {
		if watcher != nil && watcher != author {
			watcher.wake(cause)
		}
	}
}

func (h *Hub) Watched(topic Topic) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, watched := h.watchers[topic.key()]
	return watched
}

func (w *Watcher) Watch(topic Topic) {
	key, known := topic.key(), len(w.current)
	if w.current == nil {
		w.current = runs.Get().(keySet)
	}
	w.current[key] = struct{}{}
	if _, subscribed := slices.BinarySearch(w.previous, key); subscribed || len(w.current) == known {
		return
	}
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	listeners := w.hub.watchers[key]
	switch {
	case listeners.first == nil:
		listeners.first = w
	case listeners.rest == nil:
		listeners.rest = map[*Watcher]struct{}{w: {}}
	default:
		listeners.rest[w] = struct{}{}
	}
	w.hub.watchers[key] = listeners
}

type keySet map[key]struct{}

var runs = sync.Pool{New: func() any { return keySet{} }}

// EndRun drops the topics that the previous run watched and this one did not.
func (w *Watcher) EndRun() {
	w.hub.mu.Lock()
	for _, key := range w.previous {
		if _, kept := w.current[key]; !kept {
			w.hub.unsubscribe(key, w)
		}
	}
	w.hub.mu.Unlock()
	w.previous = slices.AppendSeq(slices.Grow(w.previous[:0], len(w.current)), maps.Keys(w.current))
	if slices.Sort(w.previous); w.current != nil {
		clear(w.current)
		runs.Put(w.current)
		w.current = nil
	}
}

func (h *Hub) unsubscribe(key key, w *Watcher) {
	listeners := h.watchers[key]
	if delete(listeners.rest, w); listeners.first == w {
		listeners.first = nil
	}
	if h.watchers[key] = listeners; listeners.first == nil && len(listeners.rest) == 0 {
		delete(h.watchers, key)
	}
}

func (w *Watcher) Close() {
	w.EndRun()
	w.EndRun()
}
