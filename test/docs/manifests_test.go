package docs

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

func TestManifestsAreAccepted(t *testing.T) {
	g := NewWithT(t)
	c, err := cluster.Start(t.Context(), cluster.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(c.Stop()).To(Succeed()) })

	manifests := map[string]string{}
	for _, p := range manual(t) {
		for i, block := range p.blocks("yaml") {
			manifests[fmt.Sprintf("%s block %d", p.name, i+1)] = block
		}
	}
	for _, example := range read(t, "examples/*.yaml") {
		manifests[example.name] = example.text
	}
	g.Expect(manifests).To(HaveKey("README.md block 1"))
	for name, manifest := range manifests {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(validate(t, c, manifest)).To(Succeed()) })
	}

	const template = "{apiVersion: netbird.io/v1alpha1, kind: %s, metadata: {name: r}, spec: %s}"
	for mistake, manifest := range map[string]string{
		"metrik":     fmt.Sprintf(template, "NetworkRouter", "{metrik: 1}"),
		"tolerate":   fmt.Sprintf(template, "NetworkRouter", "{workloadOverride: {podTemplate: {spec: {tolerate: []}}}}"),
		"Sometimes":  fmt.Sprintf(template, "NetworkRouter", "{workloadOverride: {podTemplate: {spec: {dnsPolicy: Sometimes}}}}"),
		"NetworkHub": fmt.Sprintf(template, "NetworkHub", "{}"),
	} {
		g.Expect(validate(t, c, manifest)).To(MatchError(ContainSubstring(mistake)))
	}
}

// validate only parses what is no manifest, such as Helm values, and the kinds of other projects.
func validate(t *testing.T, c *cluster.Cluster, manifest string) error {
	if !strings.Contains(manifest, "kind:") {
		return yaml.UnmarshalStrict([]byte(manifest), &map[string]any{})
	}
	objects, err := cluster.Decode(manifest)
	if err != nil {
		return err
	}
	for _, object := range objects {
		group := object.GroupVersionKind().Group
		if !c.Client.Scheme().IsGroupRegistered(group) && !strings.Contains(group, "netbird") {
			continue
		}
		err := dryRun(t, c, object)
		if err == nil && object.GetKind() == v1alpha1.NetworkRouterKind {
			err = validateWorkload(t, c, object)
		}
		if err != nil {
			return fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

// dryRun updates the object to what the API server would store. Its namespace is created for real.
func dryRun(t *testing.T, c *cluster.Cluster, object *unstructured.Unstructured) error {
	namespaced, err := c.Client.IsObjectNamespaced(object)
	if err != nil {
		return err
	}
	if namespaced {
		object.SetNamespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault))
		if err := c.CreateNamespace(t.Context(), object.GetNamespace()); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	// A Namespace may exist by now. The API server finds that out only after validating it.
	return client.IgnoreAlreadyExists(c.Client.Create(t.Context(), object, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)))
}

// validateWorkload covers the pod template, which the CRD does not look into.
func validateWorkload(t *testing.T, c *cluster.Cluster, object *unstructured.Unstructured) error {
	router := &v1alpha1.NetworkRouter{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, router); err != nil {
		return err
	}
	built, err := workload.Build(router, workload.Settings{}, "")
	if err != nil {
		return err
	}
	if len(built.Warnings) > 0 {
		return fmt.Errorf("it has settings without effect: %q", built.Warnings)
	}
	return c.Client.Apply(t.Context(), built.Deployment, client.DryRunAll, client.FieldOwner("docs"))
}
