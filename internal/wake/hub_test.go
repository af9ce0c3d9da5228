package wake_test

import (
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/netbird-operator/netbird-operator/internal/wake"
)

var (
	devs = wake.Topic{Source: "groups", Field: "name", Key: "devs"}
	ops  = wake.Topic{Source: "groups", Field: "name", Key: "ops"}
	zone = wake.Topic{Source: "zones", Field: "name", Key: "devs"}
)

func TestAWatcherIsWokenOnceWithTheCause(t *testing.T) {
	hub := wake.NewHub()
	var causes []wake.Cause
	watcher := hub.NewWatcher(func(cause wake.Cause) { causes = append(causes, cause) })
	watcher.Watch(devs)
	watcher.Watch(ops)

	hub.Publish(wake.Urgent, nil, devs, ops, devs)
	hub.Publish(wake.Routine, nil, zone)
	hub.Publish(wake.Routine, watcher, devs)
	hub.Publish(wake.Urgent, nil, ops)
	hub.Publish(wake.Routine, nil, ops)
	if want := []wake.Cause{wake.Urgent, wake.Urgent, wake.Routine}; !slices.Equal(causes, want) {
		t.Errorf("woken for %v, want %v", causes, want)
	}
}

// The model: a watcher hears the topics of its last finished run and of the run under way.
func TestTheHubAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const count = 3
		hub := wake.NewHub()
		var watchers [count]*wake.Watcher
		var finished, running [count][]wake.Topic
		var woken [count]int
		for i := range watchers {
			watchers[i] = hub.NewWatcher(func(wake.Cause) { woken[i]++ })
		}
		topics, anyWatcher := []wake.Topic{devs, ops, zone}, rapid.IntRange(0, count-1)

		t.Repeat(map[string]func(*rapid.T){
			"watch": func(t *rapid.T) {
				i, topic := anyWatcher.Draw(t, "watcher"), rapid.SampledFrom(topics).Draw(t, "topic")
				watchers[i].Watch(topic)
				running[i] = append(running[i], topic)
			},
			"end a run": func(t *rapid.T) {
				i := anyWatcher.Draw(t, "watcher")
				watchers[i].EndRun()
				finished[i], running[i] = running[i], nil
			},
			"close": func(t *rapid.T) {
				i := anyWatcher.Draw(t, "watcher")
				watchers[i].Close()
				finished[i], running[i] = nil, nil
			},
			"": func(t *rapid.T) {
				for _, topic := range topics {
					var want [count]int
					for i := range want {
						if slices.Contains(finished[i], topic) || slices.Contains(running[i], topic) {
							want[i] = 1
						}
					}
					woken = [count]int{}
					hub.Publish(wake.Routine, nil, topic)
					if woken != want || hub.Watched(topic) != slices.Contains(want[:], 1) {
						t.Fatalf("%v woke %v, want %v; watched is %t", topic, woken, want, hub.Watched(topic))
					}
				}
			},
		})
	})
}

func TestConcurrentWatchersLeaveNothingBehind(t *testing.T) {
	hub := wake.NewHub()
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			// A wake function may call the hub.
			watcher := hub.NewWatcher(func(wake.Cause) { hub.Watched(ops) })
			defer watcher.Close()
			for range 200 {
				watcher.Watch(devs)
				hub.Publish(wake.Routine, watcher, devs)
				watcher.EndRun()
			}
		})
	}
	workers.Wait()
	if hub.Watched(devs) {
		t.Error("the topic outlived its watchers")
	}
}
