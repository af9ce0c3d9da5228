package world

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
)

// Expand fills in a manifest's namespaces: ${ns} is Namespace, and ${ns0}, ${ns1} and so on are Namespaces.
func (w *World) Expand(manifest string) string {
	replacements := []string{"${ns}", w.Namespace}
	for i, name := range w.Namespaces {
		replacements = append(replacements, fmt.Sprintf("${ns%d}", i), name)
	}
	return strings.NewReplacer(replacements...).Replace(manifest)
}

// Apply expands a YAML manifest and applies it server-side. Objects that name no namespace go in Namespace.
func (w *World) Apply(manifest string) []*unstructured.Unstructured {
	GinkgoHelper()
	return must(w.Cluster.Apply(w.Ctx, w.Namespace, w.Expand(manifest)))
}

// Applyf is Apply after fmt.Sprintf.
func (w *World) Applyf(format string, args ...any) []*unstructured.Unstructured {
	GinkgoHelper()
	return w.Apply(fmt.Sprintf(format, args...))
}

// TryApply is Apply for a manifest that the API server may refuse.
func (w *World) TryApply(manifest string) error {
	_, err := w.Cluster.Apply(w.Ctx, w.Namespace, w.Expand(manifest))
	return err
}

// Delete asks for the deletion of a manifest's objects, in order, and does not wait for them to go.
func (w *World) Delete(manifest string, options ...client.DeleteOption) {
	GinkgoHelper()
	for _, object := range must(cluster.Decode(w.Expand(manifest))) {
		if object.GetNamespace() == "" {
			object.SetNamespace(w.Namespace)
		}
		Expect(client.IgnoreNotFound(w.Client.Delete(w.Ctx, object, options...))).To(Succeed())
	}
}

// Kubectl runs kubectl as the administrator, by default in Namespace, and returns its output.
func (w *World) Kubectl(args ...string) string {
	GinkgoHelper()
	return must(w.Cluster.Kubectl(w.Ctx, append([]string{"--namespace", w.Namespace}, args...)...))
}

// WaitAllReady waits until every one of the operator's objects in Namespaces is Ready at its generation.
func (w *World) WaitAllReady() {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		objects := w.operatorObjects()
		g.Expect(objects).NotTo(BeEmpty())
		for _, object := range objects {
			status := must(cluster.ReadStatus(&object))
			g.Expect(status.Ready()).To(BeTrue(), "%s %s is not Ready: %s", object.GetKind(), object.GetName(), status)
		}
	}).Should(Succeed())
}

// WaitAllGone waits until Namespaces hold none of the operator's objects.
func (w *World) WaitAllGone() {
	GinkgoHelper()
	Eventually(func() (left []string) {
		for _, object := range w.operatorObjects() {
			left = append(left, object.GetKind()+" "+object.GetName())
		}
		return left
	}).Should(BeEmpty())
}

func (w *World) operatorObjects() (objects []unstructured.Unstructured) {
	GinkgoHelper()
	for _, namespace := range w.Namespaces {
		objects = append(objects, must(w.Cluster.OperatorObjects(w.Ctx, namespace))...)
	}
	return objects
}
