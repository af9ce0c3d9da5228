package router

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/ti-mo/conntrack"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

const (
	attemptsPeriod = 2 * time.Second
	countPeriod    = 15 * time.Second
)

// monitor finds out what gets no answer, and keeps the figures. Any goroutine may call it.
type monitor struct {
	log *slog.Logger

	mu        sync.Mutex
	traffic   *traffic
	counters  counters
	countedAt time.Time
	ended     map[table.Cause]uint64
}

// count reads all the counters. A failure costs only figures.
func (m *monitor) count(rules *table.Rules, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.read(rules, now, connectionsCounter, sentCounter, receivedCounter)
}

func (m *monitor) read(rules *table.Rules, now time.Time, kinds ...counter) {
	prune := len(kinds) == int(counterKinds) && now.Sub(m.countedAt) >= countPeriod
	if prune {
		m.countedAt = now
	}
	var failures error
	for _, kind := range kinds {
		failures = errors.Join(failures, m.counters.read(kind, prune, func(address netip.Addr, added uint64) { m.traffic.add(rules, kind, address, added, now) }))
	}
	if failures != nil {
		m.log.Error("Some traffic is not counted", "error", failures)
	}
}

func (m *monitor) keep(resources []table.Resource) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.traffic.keep(resources)
}

func (m *monitor) countEnded(cause table.Cause) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended[cause]++
}

func (m *monitor) silent() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.traffic.silent(time.Now())
}

func (m *monitor) figures(rules *table.Rules) (f figures) {
	m.count(rules, time.Now())
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, u := range m.traffic.byResource {
		f.resources = append(f.resources, *u)
	}
	f.ended = maps.Clone(m.ended)
	return f
}

// findUnanswered lists connections only while some are new or waiting, since a listing walks those of the whole node.
func (m *monitor) findUnanswered(t *tunnel, rules *table.Rules, now time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if now.Sub(m.countedAt) >= countPeriod {
		m.read(rules, now, connectionsCounter, sentCounter, receivedCounter)
	}
	if grown, err := m.counters.hasNewAttempts(); err != nil || !grown && !m.traffic.awaitsAnswer(now) {
		return err
	}
	var waiting []tuple
	if err := t.eachOpen(true, func(c connection, _ *conntrack.Flow) {
		if c.protocol == table.TCP && len(waiting) < maxAttempts {
			waiting = append(waiting, c.tuple)
		}
	}); err != nil {
		return err
	}
	if len(waiting) > 0 || m.traffic.awaitsAnswer(now) {
		m.read(rules, now, receivedCounter)
	}
	m.traffic.unreplied(rules, waiting, now)
	return nil
}

// evidence returns when a resource last answered, and when a peer last waited in vain. With fresh, the first is as of now.
func (m *monitor) evidence(rules *table.Rules, fresh bool, now time.Time) (answeredAt, unansweredAt time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if fresh {
		m.read(rules, now, receivedCounter)
	}
	return m.traffic.answeredAt, m.traffic.unansweredAt
}

// watchReach asks the name server once a second. The API server logs each bare connection, so it is tried only at first and when in doubt.
func (a *agent) watchReach(ctx context.Context) error {
	query, err := queryFor(a.ClusterName)
	if err != nil {
		return err
	}
	var probes []func() bool
	if a.NameServer.IsValid() {
		probes = append(probes, func() bool { return asksName(ctx, a.NameServer, query) })
	}
	if a.APIServer.IsValid() {
		probes = append(probes, func() bool { return connects(ctx, a.APIServer) })
	}
	targets, inDoubt := make([]target, len(probes)), true
	return every(ctx, reachPeriod, func(time.Time) error {
		answered := make([]bool, len(probes))
		if !inDoubt {
			answered = answered[:min(1, len(probes))]
		}
		var round sync.WaitGroup
		for i := range answered {
			round.Go(func() { answered[i] = probes[i]() })
		}
		round.Wait()
		now := time.Now()
		for i := range answered {
			targets[i] = targets[i].after(answered[i], now)
		}
		answeredAt, unansweredAt := a.monitor.evidence(a.rules.Load(), slices.Contains(answered, false), now)
		inDoubt = len(answered) > 0 && !answered[0] || now.Sub(unansweredAt) < unansweredCounts ||
			slices.ContainsFunc(targets, func(each target) bool { return each.hasAnswered && each.misses > 0 })
		if cutOff := isCutOff(targets, answeredAt, unansweredAt, now); a.cutOff.Swap(cutOff) != cutOff {
			a.Log.Info("Whether the cluster can be reached has changed", "reachable", !cutOff)
		}
		return nil
	})
}
