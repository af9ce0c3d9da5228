// Package metrics defines the operator's metrics. No label takes an unbounded value.
package metrics

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

const prefix = "netbird_operator_"

// Metrics are those that count what happens. State is read at scrape time, by the collector of RegisterState.
type Metrics struct {
	requests    *prometheus.CounterVec
	limiterWait *prometheus.HistogramVec
	lostPeers   prometheus.Counter
	// lastSync has no labels. It is a vector so that a standby, which never syncs, reports nothing.
	lastSync                 *prometheus.GaugeVec
	repairs, revokingRepairs *prometheus.CounterVec
	// These are vectors for the same reason.
	renameLeft, tokenExpiry *prometheus.GaugeVec
	namespaces              *prometheus.GaugeVec
	registry                prometheus.Registerer
}

func New(registry prometheus.Registerer) *Metrics {
	factory := promauto.With(registry)
	return &Metrics{
		registry: registry,
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: prefix + "api_requests_total",
			Help: "Requests to NetBird. The status is the HTTP code, or error without a reply.",
		}, []string{"method", "route", "status"}),
		limiterWait: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    prefix + "limiter_wait_seconds",
			Help:    "How long requests waited for the rate limiter.",
			Buckets: []float64{0.01, 0.1, 0.5, 1, 2, 5, 15, 60},
		}, []string{"priority"}),
		lastSync: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: prefix + "last_sync_timestamp_seconds",
			Help: "When a poll last read every collection in use, or 0 if none has yet. Only the leader reports it.",
		}, nil),
		tokenExpiry: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: prefix + "token_expiry_timestamp_seconds",
			Help: "When the operator's NetBird token ends. Only the leader reports it, and only if NetBird tells.",
		}, nil),
		lostPeers: factory.NewCounter(prometheus.CounterOpts{
			Name: prefix + "lost_peers_deleted_total",
			Help: "Peers that were deleted because their routing pod's node stopped answering.",
		}),
		renameLeft: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: prefix + "previous_name_objects",
			Help: "NetBird objects for which --previous-cluster-name is still needed. Absent without that flag, and until NetBird has been read.",
		}, nil),
		repairs: factory.NewCounterVec(prometheus.CounterOpts{
			Name: prefix + "repairs_total",
			Help: "Writes that undid a change made in NetBird.",
		}, []string{"kind"}),
		revokingRepairs: factory.NewCounterVec(prometheus.CounterOpts{
			Name: prefix + "revoking_repairs_total",
			Help: "Repairs that took away access which a change made in NetBird had given.",
		}, []string{"kind"}),
		namespaces: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: prefix + "watched_namespace",
			Help: "1 for each watched namespace, or for * if all are. The state is Served, CleanupOnly, Unreadable or Missing.",
		}, []string{"namespace", "state"}),
	}
}

func (m *Metrics) Requested(method, route string, status int) {
	label := "error"
	if status != 0 {
		label = strconv.Itoa(status)
	}
	m.requests.WithLabelValues(method, route, label).Inc()
}

func (m *Metrics) Waited(priority netbird.Priority, wait time.Duration) {
	m.limiterWait.WithLabelValues(priority.String()).Observe(wait.Seconds())
}

// Leading starts the leader's series at zero, so that alerts see a sync that never succeeds and a first repair.
func (m *Metrics) Leading(kinds []string) {
	m.lastSync.WithLabelValues()
	for _, kind := range kinds {
		m.repairs.WithLabelValues(kind)
		m.revokingRepairs.WithLabelValues(kind)
	}
}

func (m *Metrics) Synced() { m.lastSync.WithLabelValues().SetToCurrentTime() }

// TokenExpires records when the token ends. A zero time says that this is not known.
func (m *Metrics) TokenExpires(end time.Time) {
	if end.IsZero() {
		m.tokenExpiry.Reset()
		return
	}
	m.tokenExpiry.WithLabelValues().Set(float64(end.Unix()))
}

func (m *Metrics) LostPeerDeleted() { m.lostPeers.Inc() }

// RenameLeft records how many objects a rename of the cluster still waits for.
func (m *Metrics) RenameLeft(objects int) { m.renameLeft.WithLabelValues().Set(float64(objects)) }

func (m *Metrics) Repaired(kind string, revokes bool) {
	if m.repairs.WithLabelValues(kind).Inc(); revokes {
		m.revokingRepairs.WithLabelValues(kind).Inc()
	}
}

func (m *Metrics) NamespaceIs(namespace, state string) {
	m.namespaces.DeletePartialMatch(prometheus.Labels{"namespace": namespace})
	m.namespaces.WithLabelValues(namespace, state).Set(1)
}
