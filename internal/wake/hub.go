// Package wake reruns a piece of work when something that it read has changed.
//
// A run watches each topic before it reads the data behind it, so no change can fall between the
// two. Only the topics of the latest run stay watched.
package wake

import "sync"

// Topic names something that can be read and can change.
type Topic struct {
	// Source is the collection or the kind.
	Source string
	// Field is the way of looking it up, and Key what was looked for.
	Field, Key string
}

// Cause says why a watcher is woken.
type Cause int

// The causes.
const (
	// Routine is any change that is not urgent.
	Routine Cause = iota
	// Urgent is a change that may call for a revocation, such as any that someone else made in NetBird.
	Urgent
)

// Hub connects topics to their watchers.
type Hub struct {
	mu       sync.Mutex
	watchers map[Topic]*subscribers
}

// subscribers are the watchers of a topic, each with the number of its last run that watched it.
// Most topics have one, which needs no map.
type subscribers struct {
	topic    Topic
	first    *Watcher
	firstRun int
	rest     map[*Watcher]int
}

// lastRun is zero for a watcher that is not subscribed.
func (s *subscribers) lastRun(w *Watcher) int {
	if s.first == w {
		return s.firstRun
	}
	return s.rest[w]
}

// NewHub returns an empty hub.
func NewHub() *Hub {
	return &Hub{watchers: map[Topic]*subscribers{}}
}

// Watcher is one piece of work. Its runs must not overlap.
type Watcher struct {
	hub      *Hub
	wake     func(Cause)
	run      int
	previous []*subscribers
	current  []*subscribers
}

// NewWatcher returns a watcher that calls wake, which must not block.
func (h *Hub) NewWatcher(wake func(Cause)) *Watcher { return &Watcher{hub: h, wake: wake, run: 1} }

// Publish wakes the watchers of the topics, except the one that made the change.
func (h *Hub) Publish(cause Cause, author *Watcher, topics ...Topic) {
	woken := map[*Watcher]struct{}{}
	h.mu.Lock()
	for _, topic := range topics {
		if listeners := h.watchers[topic]; listeners != nil {
			woken[listeners.first] = struct{}{}
			for watcher := range listeners.rest {
				woken[watcher] = struct{}{}
			}
		}
	}
	h.mu.Unlock()
	for watcher := range woken {
		if watcher != nil && watcher != author {
			watcher.wake(cause)
		}
	}
}

// Watched says whether the topic has a watcher.
func (h *Hub) Watched(topic Topic) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.watchers[topic] != nil
}

// Watch adds a topic to the current run.
func (w *Watcher) Watch(topic Topic) {
	h := w.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	listeners := h.watchers[topic]
	switch {
	case listeners == nil:
		listeners = &subscribers{topic: topic, first: w, firstRun: w.run}
		h.watchers[topic] = listeners
	case listeners.lastRun(w) == w.run:
		return
	case listeners.first == w:
		listeners.firstRun = w.run
	case listeners.rest == nil:
		listeners.rest = map[*Watcher]int{w: w.run}
	default:
		listeners.rest[w] = w.run
	}
	w.current = append(w.current, listeners)
}

// EndRun drops the topics that the previous run watched and this one did not.
func (w *Watcher) EndRun() {
	h := w.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, listeners := range w.previous {
		if listeners.lastRun(w) == w.run {
			continue
		}
		if listeners.first == w {
			listeners.first = nil
		}
		delete(listeners.rest, w)
		if listeners.first == nil && len(listeners.rest) == 0 {
			delete(h.watchers, listeners.topic)
		}
	}
	w.previous, w.current = w.current, nil
	w.run++
}

// Close drops every topic.
func (w *Watcher) Close() {
	w.EndRun()
	w.EndRun()
}
