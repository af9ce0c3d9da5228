package account

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/wake"
)

type Row interface {
	Identity() string
	// queries are the lookups that find it.
	queries() []Query
}

// table holds the rows of one type with their indexes. Account.mu guards it.
type table[T Row] struct {
	name  string
	rows  map[string]*T
	index map[Query][]string
	// writtenAt covers deletions too, so that an older listing neither undoes nor resurrects.
	writtenAt map[string]time.Time
	// prepare, if set, edits each row before it is stored.
	prepare func(*T)
	// drift, if set, is told what each listing but the first changes.
	drift  *driftLog
	listed bool
}

func newTable[T Row](name string) *table[T] {
	return &table[T]{name: name, rows: map[string]*T{}, index: map[Query][]string{}, writtenAt: map[string]time.Time{}}
}

// newManagedTable is for the rows that the operator repairs.
func newManagedTable[T Row](name string, drift *driftLog) *table[T] {
	t := newTable[T](name)
	t.drift = drift
	return t
}

func (t *table[T]) topic(query Query) wake.Topic {
	return wake.Topic{Source: t.name, Field: query.field, Key: query.key}
}

// set stores a row, or removes it if next is nil, and returns the topics that changed.
func (t *table[T]) set(id string, next *T) []wake.Topic {
	if next != nil && t.prepare != nil {
		t.prepare(next)
	}
	previous := t.rows[id]
	if reflect.DeepEqual(previous, next) {
		return nil
	}
	topics := []wake.Topic{t.topic(withID(id)), t.topic(anyRow)}
	if previous != nil {
		delete(t.rows, id)
		for _, query := range (*previous).queries() {
			t.unindex(query, id)
			topics = append(topics, t.topic(query))
		}
	}
	if next != nil {
		t.rows[id] = next
		for _, query := range (*next).queries() {
			if place, found := slices.BinarySearch(t.index[query], id); !found {
				t.index[query] = slices.Insert(t.index[query], place, id)
			}
			topics = append(topics, t.topic(query))
		}
	}
	return topics
}

func (t *table[T]) unindex(query Query, id string) {
	ids := t.index[query]
	place, found := slices.BinarySearch(ids, id)
	switch {
	case !found:
	case len(ids) == 1:
		delete(t.index, query)
	default:
		t.index[query] = slices.Delete(ids, place, place+1)
	}
}

// put records the result of our own write. It returns the row as it is stored, that row's topic, and the topics that changed.
func (t *table[T]) put(item T, now time.Time) (T, wake.Topic, []wake.Topic) {
	id := item.Identity()
	t.writtenAt[id] = now
	changed := t.set(id, &item)
	return item, t.topic(withID(id)), changed
}

func (t *table[T]) drop(id string, now time.Time) []wake.Topic {
	t.writtenAt[id] = now
	return t.set(id, nil)
}

// replace takes a listing that began at startedAt. Rows that we have written since then stay as they are.
func (t *table[T]) replace(items []T, startedAt time.Time) []wake.Topic {
	for id, at := range t.writtenAt {
		if at.Before(startedAt) {
			delete(t.writtenAt, id)
		}
	}
	var topics []wake.Topic
	listed := make(map[string]struct{}, len(items))
	for _, item := range items {
		id := item.Identity()
		listed[id] = struct{}{}
		if _, newer := t.writtenAt[id]; !newer {
			topics = append(topics, t.setListed(id, &item)...)
		}
	}
	for id := range t.rows {
		_, present := listed[id]
		if _, newer := t.writtenAt[id]; !present && !newer {
			topics = append(topics, t.setListed(id, nil)...)
		}
	}
	t.listed = true
	return topics
}

func (t *table[T]) setListed(id string, next *T) []wake.Topic {
	previous := t.rows[id]
	topics := t.set(id, next)
	if len(topics) == 0 || !t.listed || t.drift == nil {
		return topics
	}
	var undo Change
	if next != nil {
		undo.Before = *next
	}
	if previous != nil {
		undo.After = *previous
	}
	t.drift.note(undo, time.Now())
	return topics
}

// View reads one type of row for a session, whose watcher is woken when an answer changes.
// The rows share their slices with the view: do not modify them.
type View[T Row] struct {
	session *Session
	table   *table[T]
}

func (v View[T]) Get(id string) (item T, found bool) {
	if id == "" {
		return item, false
	}
	v.session.watch(v.table.topic(withID(id)))
	if stored := v.table.rows[id]; stored != nil {
		return *stored, true
	}
	return item, false
}

// Find returns the rows that match, by ascending id. NetBird's ids ascend with time, so the oldest comes first.
func (v View[T]) Find(query Query) []T {
	v.session.watch(v.table.topic(query))
	ids := v.table.index[query]
	items := make([]T, len(ids))
	for i, id := range ids {
		items[i] = *v.table.rows[id]
	}
	return items
}

// All returns every row, by ascending id. The watcher is woken by a change to any.
func (v View[T]) All() []T {
	v.session.watch(v.table.topic(anyRow))
	items := make([]T, 0, len(v.table.rows))
	for _, id := range slices.Sorted(maps.Keys(v.table.rows)) {
		items = append(items, *v.table.rows[id])
	}
	return items
}
