package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netbird-operator/netbird-operator/internal/agent/router"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// collectorList is a registry that only remembers. Gathering from a real one would miss metrics without samples.
type collectorList struct {
	prometheus.Registerer
	collectors []prometheus.Collector
}

func (l *collectorList) Register(collector prometheus.Collector) error {
	l.MustRegister(collector)
	return nil
}

func (l *collectorList) MustRegister(collectors ...prometheus.Collector) {
	l.collectors = append(l.collectors, collectors...)
}

// described reads a Desc's text, which is the only access to its fields.
var described = regexp.MustCompile(`fqName: "(\w+)", help: "([^"]*)",.* variableLabels: \{(.*?)\}`)

func (s sections) addMetrics() error {
	registry := &collectorList{}
	if err := metrics.New(registry).RegisterState(nil); err != nil {
		return err
	}
	var rows [][]string
	for _, collector := range registry.collectors {
		for _, description := range descriptionsOf(collector) {
			parts := described.FindStringSubmatch(description)
			if parts == nil {
				return fmt.Errorf("cannot read the description of a metric: %s", description)
			}
			rows = append(rows, []string{code(parts[1]), metricType(collector), strings.ReplaceAll(parts[3], ",", ", "), prose(parts[2])})
		}
	}
	slices.SortFunc(rows, slices.Compare)
	s["metrics"] = table([]string{"Metric", "Type", "Labels", "Meaning"}, rows)
	s["agent metrics"] = table([]string{"Metric", "Type", "Labels", "Meaning"}, plan.Each(router.Metrics, func(metric router.Metric) []string {
		return []string{code(metric.Name), strings.ToLower(metric.Type.ToDTO().String()), strings.Join(metric.Labels, ", "), prose(metric.Help)}
	}))
	return nil
}

func descriptionsOf(collector prometheus.Collector) (texts []string) {
	descriptions := make(chan *prometheus.Desc)
	go func() {
		defer close(descriptions)
		collector.Describe(descriptions)
	}()
	for description := range descriptions {
		texts = append(texts, description.String())
	}
	return texts
}

func metricType(collector prometheus.Collector) string {
	switch collector.(type) {
	case *prometheus.CounterVec, prometheus.Counter:
		return "counter"
	case *prometheus.HistogramVec:
		return "histogram"
	default:
		return "gauge"
	}
}
