package account

import (
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestOnlyTheOppositeOfAListedChangeUndoesDrift(t *testing.T) {
	record := func(id, name, content string, ttl int64) Record {
		return Record{Record: netbird.Record{ID: id, RecordSettings: netbird.RecordSettings{Name: name, Type: "A", Content: content, TTL: ttl}}}
	}
	web, edited, both := record("r1", "web", "192.0.2.1", 300), record("r1", "web", "192.0.2.9", 300), record("r1", "web", "192.0.2.9", 1)
	moved := web
	moved.ZoneID = "other"
	for name, test := range map[string]struct {
		listings [][]Record
		change   Change
		want     bool
	}{
		"the edited field":          {[][]Record{{web}, {edited}}, Save(edited, web), true},
		"another field":             {[][]Record{{web}, {edited}}, Save(edited, both), false},
		"the first of two edits":    {[][]Record{{web}, {edited}, {both}}, Save(both, record("r1", "web", "192.0.2.1", 1)), true},
		"deleting what was edited":  {[][]Record{{web}, {edited}}, Delete(edited), true},
		"deleting what was added":   {[][]Record{{}, {web}}, Delete(web), true},
		"editing what was added":    {[][]Record{{}, {edited}}, Save(edited, web), false},
		"creating what was deleted": {[][]Record{{web}, {}}, Change{After: record("", "web", "192.0.2.1", 300)}, true},
		"creating something else":   {[][]Record{{web}, {}}, Change{After: record("", "db", "192.0.2.1", 300)}, false},
		"the first listing":         {[][]Record{{web}}, Delete(web), false},
		"an unchanged listing":      {[][]Record{{web}, {web}}, Delete(web), false},
		"a field that has no name":  {[][]Record{{web}, {moved}}, Save(moved, web), true},
		"a named field after such":  {[][]Record{{web}, {moved}}, Save(moved, edited), false},
		"deleting after such":       {[][]Record{{web}, {moved}}, Delete(moved), false},
	} {
		a := New(nil, Options{})
		for _, listing := range test.listings {
			a.records.replace(listing, time.Now())
		}
		if got := !a.drift.undoneBy(test.change).IsZero(); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestOnlyAWriteOfTheRowEndsItsDrift(t *testing.T) {
	renamed, devs := newGroup(netbird.Group{ID: "g1", Name: "renamed"}), newGroup(netbird.Group{ID: "g1", Name: "devs"})
	log, rename := New(nil, Options{}).drift, Save(renamed, devs)
	log.note(rename, time.Now())
	log.forget(Change{Before: renamed, After: renamed, AddPeers: []string{"pod"}})
	log.forget(Change{Before: renamed, After: renamed, DropResource: "dead"})
	if log.undoneBy(rename).IsZero() {
		t.Error("a write of the members ended it")
	}
	if log.forget(rename); !log.undoneBy(rename).IsZero() {
		t.Error("it outlasted its repair")
	}
}

func TestOldDriftIsForgotten(t *testing.T) {
	old, recent := Delete(Record{Record: netbird.Record{ID: "r1"}}), Delete(Record{Record: netbird.Record{ID: "r2"}})
	log := New(nil, Options{}).drift
	log.note(old, time.Now())
	log.note(recent, time.Now().Add(2*driftMemory))
	if !log.undoneBy(old).IsZero() || log.undoneBy(recent).IsZero() {
		t.Errorf("it holds %v", log.rows)
	}
}
