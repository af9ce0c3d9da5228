package account

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// driftMemory outlasts any wait for a turn to write.
const driftMemory = 24 * time.Hour

// driftKey is a row's id. A row that is gone has its noun and name instead, since what is made in its place has a new id.
type driftKey struct{ id, noun, name string }

func driftKeyOf(change Change) driftKey {
	if change.Before != nil {
		return driftKey{id: change.ID()}
	}
	noun, name := change.Subject()
	return driftKey{noun: noun, name: name}
}

type drift struct {
	seenAt time.Time
	// fields are those that were edited. A row that came or went has none.
	fields []string
}

// driftLog has what listings showed that others did, until it is undone.
type driftLog struct {
	mu       sync.Mutex
	rows     map[driftKey]drift
	prunedAt time.Time
}

func fieldNames(change Change) (names []string) {
	for _, field := range change.Fields(func(string) string { return "" }) {
		names = append(names, field.Field)
	}
	return names
}

// note takes the change that would put a row back as it was.
func (l *driftLog) note(undo Change, now time.Time) {
	fields := fieldNames(undo)
	if undo.Before != nil && undo.After != nil && len(fields) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rows == nil {
		l.rows = map[driftKey]drift{}
	}
	if now.Sub(l.prunedAt) > driftMemory {
		l.prunedAt = now
		maps.DeleteFunc(l.rows, func(_ driftKey, old drift) bool { return now.Sub(old.seenAt) > driftMemory })
	}
	key := driftKeyOf(undo)
	l.rows[key] = drift{seenAt: now, fields: slices.Compact(slices.Sorted(slices.Values(append(fields, l.rows[key].fields...))))}
}

func (l *driftLog) undoneBy(change Change) (seenAt time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	found, drifted := l.rows[driftKeyOf(change)]
	edited := func(field string) bool { return slices.Contains(found.fields, field) }
	if drifted && (change.Before == nil || change.After == nil || slices.ContainsFunc(fieldNames(change), edited)) {
		return found.seenAt
	}
	return time.Time{}
}

func (l *driftLog) forget(change Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.rows, driftKeyOf(change))
}

// DriftUndoneBy returns when a listing showed the edit, addition or deletion that the change would undo, or zero.
func (a *Account) DriftUndoneBy(change Change) time.Time { return a.drift.undoneBy(change) }
