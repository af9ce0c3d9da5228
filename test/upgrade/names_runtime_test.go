package upgrade

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// runtimeNames are those that only a running operator shows. The objects are new, since restored ones have the old names already.
func runtimeNames(t *testing.T) (names []string) {
	e := newEnvironment(t)
	e.runScenario()
	for _, object := range append(e.objects(), e.list("v1", "Pod")...) {
		// What these two carry comes from the scenario, not from the operator.
		if kind := object.GetKind(); kind != "Namespace" && kind != "Service" {
			names = append(names, metadataNames(&object)...)
		}
	}
	for _, object := range e.customResources() {
		status, err := cluster.ReadStatus(&object)
		e.Expect(err).NotTo(HaveOccurred())
		for _, condition := range status.Conditions {
			names = append(names, object.GetKind()+" condition "+condition.Type+" with reason "+condition.Reason)
		}
	}
	metrics, err := e.operator.Metrics(t.Context())
	e.Expect(err).NotTo(HaveOccurred())
	return append(names, metricNames(metrics)...)
}

func metadataNames(object *unstructured.Unstructured) (names []string) {
	add := func(what, name string) {
		if strings.Contains(name, "netbird.io/") || strings.HasPrefix(name, "app.kubernetes.io/") {
			names = append(names, object.GetKind()+" "+what+" "+name)
		}
	}
	for name, value := range object.GetLabels() {
		add("label", name+"="+value)
	}
	for name := range object.GetAnnotations() {
		add("annotation", name)
	}
	for _, name := range object.GetFinalizers() {
		add("finalizer", name)
	}
	return names
}

func metricNames(metrics operator.Metrics) (names []string) {
	for line := range strings.Lines(metrics.Text) {
		if nameAndType, found := strings.CutPrefix(line, "# TYPE "); found && strings.HasPrefix(nameAndType, "netbird_") {
			names = append(names, "metric "+strings.TrimSpace(nameAndType))
		}
	}
	for _, sample := range metrics.Samples {
		name := string(sample.Metric[model.MetricNameLabel])
		for label := range sample.Metric {
			if strings.HasPrefix(name, "netbird_") && label != model.MetricNameLabel {
				names = append(names, "metric "+name+" label "+string(label))
			}
		}
	}
	return names
}
