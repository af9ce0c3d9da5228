// Package packaging tests what users install: the chart, the Kustomize base and the GitOps examples.
package packaging

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

const (
	repository = "../../"
	chart      = repository + "helm/netbird-operator"
	release    = "netbird-operator"
	everything = "--values=testdata/everything.yaml"
)

// offline runs helm or kubectl with no cluster and none of the user's settings.
func offline(t *testing.T, tool string, args ...string) (string, error) {
	path, err := cluster.Tool(tool)
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), path, args...)
	command.Env, command.Stderr = []string{"HOME=" + t.TempDir()}, &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", tool, err, &stderr)
	}
	return string(output), err
}

func helmTemplate(t *testing.T, args ...string) (string, error) {
	return offline(t, "helm", append([]string{"template", release, chart, "--namespace=netbird"}, args...)...)
}

type manifest []*unstructured.Unstructured

func render(t *testing.T, args ...string) manifest {
	t.Helper()
	text, err := helmTemplate(t, args...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return decode(t, text)
}

func decode(t *testing.T, text string) manifest {
	t.Helper()
	objects, err := cluster.Decode(text)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return objects
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func (m manifest) ofKind(kind string) manifest {
	return slices.DeleteFunc(slices.Clone(m), func(object *unstructured.Unstructured) bool { return object.GetKind() != kind })
}

// only converts a manifest's one object, refusing fields that its type lacks.
func only[T any](t *testing.T, m manifest) (typed T) {
	t.Helper()
	g := NewWithT(t)
	g.Expect(m).To(HaveLen(1))
	g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(m[0].Object, &typed, true)).To(Succeed())
	return typed
}
