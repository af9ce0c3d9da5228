package account

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// driftMemory outlasts any wait for a turn to write.
const driftMemory = 24 * time.Hour

// These stand in for a field's name where a change has none.
const (
	wholeRow = "whole row"
	// otherField is one that Fields does not list. It may be NetBird's own bookkeeping, such as a key's last use.
	otherField = "other field"
)

// driftKey is a row's id. A row that is gone has its noun and name instead, since what is made in its place has a new id.
type driftKey struct{ id, noun, name string }

func driftKeyOf(change Change) driftKey {
	if change.Before != nil {
		return driftKey{id: change.ID()}
	}
	noun, name := change.Subject()
	return driftKey{noun: noun, name: name}
}

// drift has when each field of a row was seen changed.
type drift map[string]time.Time

func (d drift) lastSeen(matches func(field string) bool) (last time.Time) {
	for field, at := range d {
		if matches(field) {
			last = latest(last, at)
		}
	}
	return last
}

// driftLog has what listings showed that others did, until it is undone.
type driftLog struct {
	mu       sync.Mutex
	rows     map[driftKey]drift
	prunedAt time.Time
}

func changedFields(change Change) (names []string) {
	if change.Before == nil || change.After == nil {
		return []string{wholeRow}
	}
	for _, field := range change.Fields(func(string) string { return "" }) {
		names = append(names, field.Field)
	}
	if len(names) == 0 {
		return []string{otherField}
	}
	return names
}

// note takes the change that would put a row back as it was.
func (l *driftLog) note(undo Change, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.prunedAt) > driftMemory {
		l.prunedAt = now
		maps.DeleteFunc(l.rows, func(_ driftKey, old drift) bool {
			return now.Sub(old.lastSeen(func(string) bool { return true })) > driftMemory
		})
	}
	key := driftKeyOf(undo)
	if l.rows[key] == nil {
		l.rows[key] = drift{}
	}
	for _, field := range changedFields(undo) {
		l.rows[key][field] = now
	}
}

func (l *driftLog) undoneBy(change Change) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := l.rows[driftKeyOf(change)]
	switch {
	case found == nil, change.DropResource != "":
		return time.Time{}
	case change.After == nil:
		return found.lastSeen(func(field string) bool { return field != otherField })
	default:
		written := changedFields(change)
		return found.lastSeen(func(field string) bool { return slices.Contains(written, field) })
	}
}

func (l *driftLog) forget(change Change) {
	if change.DropResource != "" || len(change.AddPeers) > 0 {
		// It left the group's name as it was.
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.rows, driftKeyOf(change))
}
