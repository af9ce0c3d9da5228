package packaging

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/router"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

var (
	// It captures the labels that a series is grouped by, its name, and its matchers.
	seriesInQuery = regexp.MustCompile(`(?:by \(([^)]*)\) \((?:rate\(|increase\()?)?(netbird_operator_\w+)(?:\{([^}]*)\})?`)
	labelInQuery  = regexp.MustCompile(`(?:^|, )(\w+)`)
)

type query struct {
	Expr string `json:"expr"`
}

// monitoringQueries returns the queries of the alerts and of the dashboard, as rendered.
func monitoringQueries(t *testing.T, objects manifest) (alerts, panels []query) {
	g := NewWithT(t)
	var rule struct {
		Spec struct{ Groups []struct{ Rules []query } }
	}
	encoded, err := yaml.Marshal(objects.ofKind("PrometheusRule")[0])
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(yaml.Unmarshal(encoded, &rule)).To(Succeed())
	for _, group := range rule.Spec.Groups {
		alerts = append(alerts, group.Rules...)
	}

	var dashboard struct{ Panels []struct{ Targets []query } }
	g.Expect(json.Unmarshal([]byte(only[corev1.ConfigMap](t, objects.ofKind("ConfigMap")).Data["netbird-operator.json"]), &dashboard)).To(Succeed())
	for _, panel := range dashboard.Panels {
		panels = append(panels, panel.Targets...)
	}
	g.Expect(alerts).NotTo(BeEmpty())
	g.Expect(panels).NotTo(BeEmpty())
	return alerts, panels
}

func TestAlertsFollowTheirOwnRelease(t *testing.T) {
	g := NewWithT(t)
	objects := render(t, everything, "--set=operator.metrics.podMonitor.enabled=false")
	service := only[corev1.Service](t, slices.DeleteFunc(objects.ofKind("Service"), func(service *unstructured.Unstructured) bool {
		return !strings.HasSuffix(service.GetName(), "-metrics")
	}))
	alerts, _ := monitoringQueries(t, objects)
	g.Expect(alerts).To(HaveEach(HaveField("Expr", ContainSubstring(`job="`+service.Name+`"`))))
	g.Expect(alerts).To(HaveEach(HaveField("Expr", Or(ContainSubstring(`{namespace="netbird", `), ContainSubstring("by (namespace, ")))),
		"a release in another namespace has the same job")
	g.Expect(objects.ofKind("ServiceMonitor")[0].Object["spec"]).To(
		HaveKeyWithValue("endpoints", ConsistOf(HaveKeyWithValue("port", service.Spec.Ports[0].Name))))
}

var agentSeries = regexp.MustCompile(strings.Replace(seriesInQuery.String(), "netbird_operator_", "netbird_router_", 1))

func TestTheAgentsAreScrapedAndWatched(t *testing.T) {
	g := NewWithT(t)
	objects := render(t, everything)
	monitor := objects.ofKind("PodMonitor")[0]
	built, err := workload.Build(&v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Name: "prod"}}, workload.Settings{}, "")
	g.Expect(err).NotTo(HaveOccurred())
	pod := built.Deployment.Spec.Template
	selector, _, _ := unstructured.NestedStringMap(monitor.Object, "spec", "selector", "matchLabels")
	g.Expect(selector).To(Equal(map[string]string{names.NameLabel: pod.Labels[names.NameLabel]}))
	g.Expect(monitor.Object["spec"]).To(HaveKeyWithValue("podMetricsEndpoints", ConsistOf(HaveKeyWithValue("port", *pod.Spec.Containers[1].Ports[0].Name))))

	labels := map[string][]string{}
	for _, metric := range router.Metrics {
		// Prometheus and the PodMonitor add these.
		labels[metric.Name] = append([]string{"job", "namespace", "pod", "router"}, metric.Labels...)
	}
	alerts, panels := monitoringQueries(t, objects)
	alerts = slices.DeleteFunc(alerts, func(alert query) bool { return !agentSeries.MatchString(alert.Expr) })
	g.Expect(alerts).To(HaveEach(HaveField("Expr", ContainSubstring(`job="`+monitor.GetNamespace()+"/"+monitor.GetName()+`"`))))
	g.Expect(panels).To(ContainElement(HaveField("Expr", MatchRegexp(agentSeries.String()))))
	for _, used := range slices.Concat(alerts, panels) {
		for _, series := range agentSeries.FindAllStringSubmatch(used.Expr, -1) {
			for _, label := range labelInQuery.FindAllStringSubmatch(series[1]+", "+series[3], -1) {
				g.Expect(labels[series[2]]).To(ContainElement(label[1]), used.Expr)
			}
		}
	}
}

// expectMonitoredMetrics checks that each series that the alerts and the dashboard use is served, with the labels that they use.
func (s site) expectMonitoredMetrics(running *operator.Operator) {
	s.t.Helper()
	// With the ServiceMonitor, they also use the namespace that it adds.
	queries := slices.Concat(monitoringQueries(s.t, render(s.t, everything, "--set=operator.metrics.serviceMonitor.enabled=false")))
	s.Eventually(func(g Gomega) {
		metrics, err := running.Metrics(s.t.Context())
		g.Expect(err).NotTo(HaveOccurred())
		served := map[string]model.Metric{}
		for _, sample := range metrics.Samples {
			sample.Metric[model.JobLabel] = "added by Prometheus"
			served[string(sample.Metric[model.MetricNameLabel])] = sample.Metric
		}
		for _, used := range queries {
			for _, series := range seriesInQuery.FindAllStringSubmatch(used.Expr, -1) {
				g.Expect(served[series[2]]).NotTo(BeEmpty(), "%s is not served", series[2])
				for _, label := range labelInQuery.FindAllStringSubmatch(series[1]+", "+series[3], -1) {
					g.Expect(served[series[2]]).To(HaveKey(model.LabelName(label[1])))
				}
			}
		}
	}).Should(Succeed())
}
