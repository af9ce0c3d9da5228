package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

var (
	objectsDesc = prometheus.NewDesc(prefix+"objects",
		"Objects by kind, condition and its status.", []string{"kind", "condition", "status"}, nil)
	connectedDesc = prometheus.NewDesc(prefix+"router_connected_peers",
		"A router's pods that NetBird shows as connected.", []string{"namespace", "name"}, nil)
	replicasDesc = prometheus.NewDesc(prefix+"router_replicas",
		"The number of pods that a router should have.", []string{"namespace", "name"}, nil)
	keyExpiryDesc = prometheus.NewDesc(prefix+"setup_key_expiry_timestamp_seconds",
		"When a SetupKey's current key expires. Absent for one that does not.", []string{"namespace", "name"}, nil)
	brokenDesc = prometheus.NewDesc(prefix+"assertion_broken",
		"1 for an AccessAssertion that is broken, and 0 for one that holds. Absent for one that is not judged.", []string{"namespace", "name"}, nil)
	orphansDesc = prometheus.NewDesc(prefix+"orphans",
		"NetBird objects with this cluster's marker and no Kubernetes object, by the kind that the marker names.", []string{"kind"}, nil)

	brokenByReason = map[string]float64{v1alpha1.ReasonHolds: 0, v1alpha1.ReasonAssertionBroken: 1}
	conditionTypes = []string{
		v1alpha1.ReadyCondition, v1alpha1.SyncedCondition, v1alpha1.ReconcilingCondition,
		v1alpha1.StalledCondition, v1alpha1.WarningCondition, v1alpha1.ReachableCondition,
	}
)

type KindState struct {
	Kind    string
	Objects []v1alpha1.Object
	Orphans int
}

// RegisterState adds the gauges that are computed on each scrape, so that none outlives its object.
func (m *Metrics) RegisterState(read func() []KindState) error {
	return m.registry.Register(stateCollector(read))
}

type stateCollector func() []KindState

func (stateCollector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{objectsDesc, connectedDesc, replicasDesc, keyExpiryDesc, brokenDesc, orphansDesc} {
		out <- desc
	}
}

func (read stateCollector) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	type state struct {
		condition string
		status    metav1.ConditionStatus
	}
	for _, kind := range read() {
		gauge(orphansDesc, float64(kind.Orphans), kind.Kind)
		counts := map[state]float64{}
		for _, object := range kind.Objects {
			for _, condition := range object.GetConditions() {
				counts[state{condition.Type, condition.Status}]++
			}
			collectObject(object, gauge)
		}
		for _, condition := range conditionTypes {
			for _, status := range []metav1.ConditionStatus{metav1.ConditionTrue, metav1.ConditionFalse} {
				gauge(objectsDesc, counts[state{condition, status}], kind.Kind, condition, string(status))
			}
		}
	}
}

func collectObject(object v1alpha1.Object, gauge func(*prometheus.Desc, float64, ...string)) {
	switch object := object.(type) {
	case *v1alpha1.NetworkRouter:
		gauge(connectedDesc, float64(object.Status.ConnectedPeers), object.Namespace, object.Name)
		if override := object.Spec.WorkloadOverride; override != nil && override.Replicas != nil && object.Spec.ExistingPeers == nil {
			gauge(replicasDesc, float64(*override.Replicas), object.Namespace, object.Name)
		}
	case *v1alpha1.AccessAssertion:
		if value, judged := brokenByReason[plan.ConditionOf(object, v1alpha1.ReadyCondition).Reason]; judged {
			gauge(brokenDesc, value, object.Namespace, object.Name)
		}
	case *v1alpha1.SetupKey:
		if expiry := object.Status.ExpiresAt; expiry != nil {
			gauge(keyExpiryDesc, float64(expiry.Unix()), object.Namespace, object.Name)
		}
	}
}
