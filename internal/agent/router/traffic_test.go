package router

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

func TestWhichResourcesGetNoAnswer(t *testing.T) {
	rules := table.NewRules(tableOf(adaToDB), nil)
	office := func(count int) (attempts []tuple) {
		for i := range count {
			attempts = append(attempts, tupleOf("100.64.0.1:4000", fmt.Sprintf("192.0.2.%d:22", i)))
		}
		return attempts
	}
	for name, test := range map[string]struct {
		waiting            []tuple
		waits, answerAfter time.Duration
		later              time.Duration
		want               []string
	}{
		"one attempt":               {waiting: []tuple{adaToDB}, waits: 2 * time.Second, want: []string{"db"}},
		"one that may still be":     {waiting: []tuple{adaToDB}, waits: time.Second},
		"while others are answered": {waiting: []tuple{adaToDB}, waits: 2 * time.Second, answerAfter: time.Second},
		"until one is answered":     {waiting: []tuple{adaToDB}, waits: 2 * time.Second, answerAfter: 3 * time.Second},
		"or nobody tries any more":  {waiting: []tuple{adaToDB}, waits: 2 * time.Second, later: silenceLasts},
		"a mistyped address":        {waiting: office(2), waits: 2 * time.Second},
		"a whole range":             {waiting: office(3), waits: 2 * time.Second, want: []string{"office"}},
		"what no resource leads to": {waiting: []tuple{tupleOf("100.64.0.1:1", "10.0.0.1:1")}, waits: 2 * time.Second},
	} {
		tr := newTraffic()
		for elapsed := time.Duration(0); elapsed <= max(test.waits, test.answerAfter); elapsed += time.Second {
			if elapsed > 0 && elapsed == test.answerAfter {
				tr.add(rules, receivedCounter, adaToDB.destination.Addr(), 60, noon.Add(elapsed))
			}
			tr.unreplied(rules, test.waiting, noon.Add(elapsed))
		}
		NewWithT(t).Expect(tr.silent(noon.Add(test.waits+test.later))).To(Equal(test.want), name)
	}
}

func TestMetricsHaveOneSeriesForEachResource(t *testing.T) {
	g, tr, rules := NewWithT(t), newTraffic(), table.NewRules(tableOf(), nil)
	for i := range 200 {
		tr.add(rules, connectionsCounter, netip.AddrFrom4([4]byte{192, 0, 2, byte(i)}), 1, noon)
	}
	tr.add(rules, connectionsCounter, adaToDB.destination.Addr(), 1, noon)
	tr.keep(rules.Resources[1:])
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(collector(func() (f figures) {
		for _, u := range tr.byResource {
			f.resources = append(f.resources, *u, *u)
		}
		f.links = &peerLinks{}
		return f
	}))
	families, err := registry.Gather()
	g.Expect(families, err).To(HaveLen(len(Metrics)))
	g.Expect(families).To(ContainElement(And(HaveField("GetName()", connectionsMetric.Name), HaveField("Metric", ConsistOf(HaveField("Counter.GetValue()", 200.0))))))
}

func TestWhenAPodIsCutOff(t *testing.T) {
	// A history has a letter for each second until noon: a for an answer, and a dot for none.
	targetOf := func(history string) (sum target) {
		for i, letter := range history {
			sum = sum.after(letter == 'a', noon.Add(time.Duration(i-len(history))*time.Second))
		}
		return sum
	}
	var never time.Time
	justNow, longAgo := noon.Add(-time.Second), noon.Add(-time.Hour)
	for name, test := range map[string]struct {
		dns, api                 string
		answeredAt, unansweredAt time.Time
		want                     bool
	}{
		"both answer":                       {"aaaa", "a", never, never, false},
		"both have stopped":                 {"a...", "a...", longAgo, never, true},
		"neither ever has":                  {"....", "....", never, never, true},
		"a lost packet or two":              {"aa..", "aa..", never, never, false},
		"back again":                        {"...a", "....", never, never, false},
		"DNS is down":                       {"a...", "aaaa", never, never, false},
		"DNS, and a resource is silent too": {"a...", "aaaa", longAgo, justNow, true},
		"DNS on the node, and the same":     {"aaaa", "a...", longAgo, justNow, true},
		"that was long ago":                 {"aaaa", "a...", never, longAgo, false},
		"a policy has always hidden one":    {"aaaa", "....", never, justNow, false},
		"a policy allows only resources":    {"a...", "a...", justNow, never, false},
	} {
		NewWithT(t).Expect(isCutOff([]target{targetOf(test.dns), targetOf(test.api)}, test.answeredAt, test.unansweredAt, noon)).To(Equal(test.want), name)
	}
	NewWithT(t).Expect(isCutOff(nil, never, justNow, noon)).To(BeFalse(), "with nothing to ask")
}
