package packaging

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const gitopsExamples = repository + "examples/gitops/"

// expectChartRenders renders the chart at an example's path with the example's values.
func expectChartRenders(t *testing.T, object *unstructured.Unstructured, pathField, valuesField []string) {
	t.Helper()
	g := NewWithT(t)
	path, _, err := unstructured.NestedString(object.Object, pathField...)
	g.Expect(err).NotTo(HaveOccurred())
	values, _, err := unstructured.NestedMap(object.Object, valuesField...)
	g.Expect(err).NotTo(HaveOccurred())
	encoded, err := yaml.Marshal(values)
	g.Expect(err).NotTo(HaveOccurred())
	file := filepath.Join(t.TempDir(), "values.yaml")
	g.Expect(os.WriteFile(file, encoded, 0o600)).To(Succeed())
	g.Expect(offline(t, "helm", "template", repository+path, "--values="+file)).To(ContainSubstring("--cluster-name=prod-eu"))
}

func TestFluxExampleKeepsTheOperatorAroundItsObjects(t *testing.T) {
	g := NewWithT(t)
	helmRelease := decode(t, read(t, gitopsExamples+"flux/operator/release.yaml")).ofKind("HelmRelease")[0]
	expectChartRenders(t, helmRelease, []string{"spec", "chart", "spec", "chart"}, []string{"spec", "values"})

	kustomizations := decode(t, read(t, gitopsExamples+"flux/kustomizations.yaml"))
	operator, objects := kustomizations[0], kustomizations[1]
	g.Expect(operator.Object["spec"]).To(And(HaveKeyWithValue("wait", true), HaveKeyWithValue("prune", false)))
	g.Expect(objects.Object["spec"]).To(HaveKeyWithValue("dependsOn", ConsistOf(HaveKeyWithValue("name", operator.GetName()))))
}

func TestArgoExampleKeepsTheOperatorAroundItsObjects(t *testing.T) {
	g := NewWithT(t)
	applications := decode(t, read(t, gitopsExamples+"argocd/applications.yaml"))
	expectChartRenders(t, applications[1], []string{"spec", "source", "path"}, []string{"spec", "source", "helm", "valuesObject"})

	waves := map[string]int{}
	for _, application := range applications {
		wave, err := strconv.Atoi(application.GetAnnotations()["argocd.argoproj.io/sync-wave"])
		g.Expect(err).NotTo(HaveOccurred())
		waves[application.GetName()] = wave
		g.Expect(application.GetFinalizers()).To(ContainElement("resources-finalizer.argocd.argoproj.io"), "or its deletion is not waited for")
	}
	g.Expect(waves["netbird-token"]).To(BeNumerically("<", waves["netbird-operator"]))
	g.Expect(waves["netbird-operator"]).To(BeNumerically("<", waves["netbird-objects"]))
}
