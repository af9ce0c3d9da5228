package wake

import "testing"

func TestATopicIsRecordedOnceARunAndDroppedAfterARunWithoutIt(t *testing.T) {
	hub, topic := NewHub(), Topic{Source: "groups"}
	var woken [2]int
	// The first watcher of a topic is stored apart from the rest.
	watchers := []*Watcher{hub.NewWatcher(func(Cause) { woken[0]++ }), hub.NewWatcher(func(Cause) { woken[1]++ })}
	run := func(w *Watcher, reads int) {
		for range reads {
			w.Watch(topic)
		}
		if want := min(reads, 1); len(w.current) != want {
			t.Errorf("%d reads left %d entries, want %d", reads, len(w.current), want)
		}
		w.EndRun()
	}
	for i, step := range []struct{ reads, woken [2]int }{
		{reads: [2]int{100, 100}, woken: [2]int{1, 1}},
		{reads: [2]int{100, 100}, woken: [2]int{1, 1}},
		{reads: [2]int{0, 1}, woken: [2]int{0, 1}},
		{reads: [2]int{2, 1}, woken: [2]int{1, 1}},
		{reads: [2]int{1, 0}, woken: [2]int{1, 0}},
		{},
	} {
		run(watchers[0], step.reads[0])
		run(watchers[1], step.reads[1])
		woken = [2]int{}
		if hub.Publish(Routine, nil, topic); woken != step.woken {
			t.Errorf("after run %d, woke %v, want %v", i+1, woken, step.woken)
		}
	}
	if len(hub.watchers) > 0 {
		t.Errorf("the hub still has %v", hub.watchers)
	}
}
