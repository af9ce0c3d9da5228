package netbirdsim

import (
	"container/list"
	"iter"
	"maps"
	"slices"
)

// table keeps rows in the order of insertion, with constant-time access and removal by id.
// The zero value is empty; a table must not be copied once it is used.
type table[Row any] struct {
	byID  map[string]*list.Element
	order list.List
}

func (t *table[Row]) len() int { return len(t.byID) }

func (t *table[Row]) has(id string) bool { return t.byID[id] != nil }

func (t *table[Row]) get(id string) (row Row, found bool) {
	if element := t.byID[id]; element != nil {
		return element.Value.(Row), true
	}
	return row, false
}

// find is get with NetBird's usual refusal for a missing object of the kind.
func (t *table[Row]) find(kind, id string) (Row, *refusal) {
	row, found := t.get(id)
	if !found {
		return row, notFound(kind, id)
	}
	return row, nil
}

// put appends a row, or replaces it in its place.
func (t *table[Row]) put(id string, row Row) {
	if element := t.byID[id]; element != nil {
		element.Value = row
		return
	}
	if t.byID == nil {
		t.byID = map[string]*list.Element{}
	}
	t.byID[id] = t.order.PushBack(row)
}

func (t *table[Row]) remove(id string) {
	if element := t.byID[id]; element != nil {
		t.order.Remove(element)
		delete(t.byID, id)
	}
}

// all allows the removal of the row that it has just yielded.
func (t *table[Row]) all() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for element := t.order.Front(); element != nil; {
			next := element.Next()
			if !yield(element.Value.(Row)) {
				return
			}
			element = next
		}
	}
}

// rows is never nil, so an empty table encodes as [].
func (t *table[Row]) rows() []Row {
	return slices.AppendSeq(make([]Row, 0, t.len()), t.all())
}

// views converts every row. It is never nil.
func views[Row, View any](t *table[Row], view func(Row) View) []View {
	converted := make([]View, 0, t.len())
	for row := range t.all() {
		converted = append(converted, view(row))
	}
	return converted
}

// nullIfEmpty is for the lists that NetBird encodes as null when they are empty.
func nullIfEmpty[Item any](items []Item) []Item {
	if len(items) == 0 {
		return nil
	}
	return items
}

// index finds the ids of the objects that have a key, such as a name or a reference.
type index map[string]map[string]struct{}

func (x index) add(id string, keys ...string) {
	for _, key := range keys {
		if x[key] == nil {
			x[key] = map[string]struct{}{}
		}
		x[key][id] = struct{}{}
	}
}

func (x index) remove(id string, keys ...string) {
	for _, key := range keys {
		delete(x[key], id)
		if len(x[key]) == 0 {
			delete(x, key)
		}
	}
}

func (x index) has(key string) bool { return len(x[key]) > 0 }

// hasOther reports whether an object other than id has the key.
func (x index) hasOther(key, id string) bool {
	for holder := range x[key] {
		if holder != id {
			return true
		}
	}
	return false
}

// ids are sorted, which is the order of creation.
func (x index) ids(key string) []string { return slices.Sorted(maps.Keys(x[key])) }
