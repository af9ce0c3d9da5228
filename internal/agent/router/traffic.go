package router

import (
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

const (
	// answerWithin leaves time for a SYN that is lost to be sent again.
	answerWithin = 1500 * time.Millisecond
	// silenceLasts is how long a resource counts as unanswered after its last such attempt, unless it answers.
	silenceLasts = 10 * time.Minute
	// A range has addresses that nothing answers at, so one attempt says little of it.
	rangeSilentAfter = 3
	maxAttempts      = 4096
)

// counter is one of those that the kernel keeps for each destination.
type counter int

const (
	connectionsCounter counter = iota
	sentCounter
	receivedCounter
	counterKinds
)

type usage struct {
	name       string
	counts     [counterKinds]uint64
	unanswered uint64
	// silent counts the unanswered attempts since the last answer.
	silent               int
	answeredAt, silentAt time.Time
	isRange              bool
}

type attempt struct {
	seenAt  time.Time
	counted bool
}

// traffic sums the kernel's counters up by resource. What no resource leads to has the empty id.
type traffic struct {
	byResource map[string]*usage
	attempts   map[tuple]attempt
	// answeredAt and unansweredAt are the latest of any resource. That the internet answers says nothing of the cluster.
	answeredAt, unansweredAt time.Time
}

func newTraffic() *traffic { return &traffic{byResource: map[string]*usage{}} }

func (t *traffic) of(rules *table.Rules, address netip.Addr) *usage {
	resource := rules.ResourceAt(address)
	if t.byResource[resource.ID] == nil {
		t.byResource[resource.ID] = &usage{}
	}
	u := t.byResource[resource.ID]
	u.name, u.isRange = resource.Name, resource.Prefix.IsValid() && !resource.Prefix.IsSingleIP()
	return u
}

func (t *traffic) add(rules *table.Rules, kind counter, address netip.Addr, amount uint64, now time.Time) {
	u := t.of(rules, address)
	if u.counts[kind] += amount; kind == receivedCounter {
		u.silent, u.answeredAt = 0, now
		if resource := rules.ResourceAt(address); resource.ID != "" && !table.IsExit(resource.Prefix) {
			t.answeredAt = now
		}
	}
}

// unreplied takes all the TCP connections that have had no answer yet, and counts each once when its time is up.
func (t *traffic) unreplied(rules *table.Rules, waiting []tuple, now time.Time) {
	next := make(map[tuple]attempt, len(waiting))
	for _, each := range waiting {
		state, seen := t.attempts[each]
		if !seen {
			state.seenAt = now
		}
		if !state.counted && now.Sub(state.seenAt) >= answerWithin {
			u := t.of(rules, each.destination.Addr())
			if state.counted, u.unanswered = true, u.unanswered+1; !u.answeredAt.After(state.seenAt) {
				u.silent, u.silentAt, t.unansweredAt = u.silent+1, now, now
			}
		}
		next[each] = state
	}
	t.attempts = next
}

// awaitsAnswer says that an answer would change what is reported.
func (t *traffic) awaitsAnswer(now time.Time) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.attempts)), func(a attempt) bool { return !a.counted }) || len(t.silent(now)) > 0
}

// silent returns the ids of the resources whose connections get no answer.
func (t *traffic) silent(now time.Time) (ids []string) {
	for id, u := range t.byResource {
		if id != "" && u.silent > 0 && (!u.isRange || u.silent >= rangeSilentAfter) && now.Sub(u.silentAt) < silenceLasts {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// keep forgets the resources that are gone, which is what bounds the metrics' labels.
func (t *traffic) keep(resources []table.Resource) {
	kept := map[string]bool{"": true}
	for _, resource := range resources {
		kept[resource.ID] = true
	}
	maps.DeleteFunc(t.byResource, func(id string, _ *usage) bool { return !kept[id] })
}
