package testenv

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// Manifest is a Service or an object of the operator's kinds. Its spec is YAML in flow style, without the
// outer braces. Manifests can be concatenated.
func Manifest(kind, name, spec string) string {
	apiVersion := v1alpha1.GroupVersion.String()
	if kind == "Service" {
		apiVersion = "v1"
	}
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %q}, spec: {%s}}\n", apiVersion, kind, name, spec)
}

// Expand fills in a manifest's namespaces: ${ns} is Namespace, and ${ns0}, ${ns1} and so on are Namespaces.
func (e *Env) Expand(manifest string) string {
	replacements := []string{"${ns}", e.Namespace}
	for i, name := range e.Namespaces {
		replacements = append(replacements, fmt.Sprintf("${ns%d}", i), name)
	}
	return strings.NewReplacer(replacements...).Replace(manifest)
}

// Apply expands a YAML manifest and applies it server-side. Objects that name no namespace go in Namespace.
func (e *Env) Apply(manifest string) []*unstructured.Unstructured {
	GinkgoHelper()
	return Must(e.Cluster.Apply(e.Ctx, e.Namespace, e.Expand(manifest)))
}

// Applyf is Apply after fmt.Sprintf.
func (e *Env) Applyf(format string, args ...any) []*unstructured.Unstructured {
	GinkgoHelper()
	return e.Apply(fmt.Sprintf(format, args...))
}

// TryApply is Apply for a manifest that the API server may refuse.
func (e *Env) TryApply(manifest string) error {
	_, err := e.Cluster.Apply(e.Ctx, e.Namespace, e.Expand(manifest))
	return err
}

// Delete asks for the deletion of a manifest's objects, in order, and does not wait for them to go.
func (e *Env) Delete(manifest string, options ...client.DeleteOption) {
	GinkgoHelper()
	for _, object := range Must(cluster.Decode(e.Expand(manifest))) {
		if object.GetNamespace() == "" {
			object.SetNamespace(e.Namespace)
		}
		Expect(client.IgnoreNotFound(e.Client.Delete(e.Ctx, object, options...))).To(Succeed())
	}
}

// DeleteObject asks for the deletion of an object of the operator's kinds, given as <kind>/<name>.
func (e *Env) DeleteObject(object string, options ...client.DeleteOption) {
	GinkgoHelper()
	kind, name, _ := strings.Cut(object, "/")
	e.Delete(Manifest(kind, name, ""), options...)
}

// Kubectl runs kubectl as the administrator, by default in Namespace, and returns its output.
func (e *Env) Kubectl(args ...string) string {
	GinkgoHelper()
	return Must(e.Cluster.Kubectl(e.Ctx, append([]string{"--namespace", e.Namespace}, args...)...))
}
