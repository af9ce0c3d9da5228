package router

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// Metric describes one of the agent's, for the manual too.
type Metric struct {
	Name, Help string
	Type       prometheus.ValueType
	Labels     []string
}

var (
	connectionsMetric = Metric{"netbird_router_connections_total", "Connections that peers have opened to a resource", prometheus.CounterValue, []string{"resource"}}
	bytesMetric       = Metric{"netbird_router_bytes_total", "Bytes that peers have sent to a resource or received from it, with headers", prometheus.CounterValue, []string{"resource", "direction"}}
	unansweredMetric  = Metric{"netbird_router_unanswered_total", "TCP connections to a resource that got no answer", prometheus.CounterValue, []string{"resource"}}
	endedMetric       = Metric{"netbird_router_ended_total", "Open connections that the agent has ended", prometheus.CounterValue, []string{"cause"}}
	peersMetric       = Metric{"netbird_router_peers", "Connected peers, direct or relayed", prometheus.GaugeValue, []string{"connection"}}
	reachMetric       = Metric{"netbird_router_reaches_cluster", "1 while the pod can reach the cluster", prometheus.GaugeValue, nil}
	tableMetric       = Metric{"netbird_router_has_table", "1 while the agent has the newest table that it was given in force", prometheus.GaugeValue, nil}
	droppedMetric     = Metric{"netbird_router_log_dropped_total", "Connections that the log has left out, and events that the kernel had no room for", prometheus.CounterValue, []string{"what"}}
)

// Metrics are all that the agent serves.
var Metrics = []Metric{connectionsMetric, bytesMetric, unansweredMetric, endedMetric, peersMetric, reachMetric, tableMetric, droppedMetric}

func (m Metric) desc() *prometheus.Desc { return prometheus.NewDesc(m.Name, m.Help, m.Labels, nil) }

// figures are the agent's at one moment.
type figures struct {
	resources []usage
	ended     map[table.Cause]uint64
	// links is nil while the client's status is not known.
	links                          *peerLinks
	reachesCluster, hasTable       bool
	droppedConnections, lostEvents uint64
}

// collector serves figures that are taken for each scrape.
type collector func() figures

func (collector) Describe(descs chan<- *prometheus.Desc) {
	for _, metric := range Metrics {
		descs <- metric.desc()
	}
}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	descs := map[string]*prometheus.Desc{}
	add := func(metric Metric, value uint64, labels ...string) {
		if descs[metric.Name] == nil {
			descs[metric.Name] = metric.desc()
		}
		// Names come from JSON, and so are valid text.
		metrics <- prometheus.MustNewConstMetric(descs[metric.Name], metric.Type, float64(value), labels...)
	}
	f, named := c(), map[string]bool{}
	for _, u := range f.resources {
		// Two resources can have swapped names, and a repeat would fail the whole scrape.
		if !named[u.name] {
			named[u.name] = true
			add(connectionsMetric, u.counts[connectionsCounter], u.name)
			add(bytesMetric, u.counts[sentCounter], u.name, "sent")
			add(bytesMetric, u.counts[receivedCounter], u.name, "received")
			add(unansweredMetric, u.unanswered, u.name)
		}
	}
	for _, cause := range []table.Cause{table.Expired, table.Revoked, table.FormerAddress, table.InsideCluster} {
		add(endedMetric, f.ended[cause], string(cause))
	}
	if f.links != nil {
		add(peersMetric, uint64(f.links.direct), "direct")
		add(peersMetric, uint64(len(f.links.relayed)), "relayed")
	}
	one := map[bool]uint64{true: 1}
	add(reachMetric, one[f.reachesCluster])
	add(tableMetric, one[f.hasTable])
	add(droppedMetric, f.droppedConnections, "connections")
	add(droppedMetric, f.lostEvents, "events")
}
