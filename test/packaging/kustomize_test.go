package packaging

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestKustomizeEqualsTheChartsDefaults(t *testing.T) {
	g := NewWithT(t)
	text, err := offline(t, "kubectl", "kustomize", repository+"config/default")
	g.Expect(err).NotTo(HaveOccurred())
	kustomized := decode(t, text)
	container := only[appsv1.Deployment](t, kustomized.ofKind("Deployment")).Spec.Template.Spec.Containers[0]
	g.Expect(container.Env).To(ContainElement(corev1.EnvVar{Name: "CLUSTER_NAME", ValueFrom: &corev1.EnvVarSource{
		ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "netbird-operator"}, Key: "cluster-name"},
	}}))

	// The base reads the cluster's name from a ConfigMap, so the chart is told to do the same.
	charted := render(t, "--set=cluster.name=placeholder",
		`--set-json=operator.extraEnv=[{"name":"CLUSTER_NAME","valueFrom":{"configMapKeyRef":{"name":"netbird-operator","key":"cluster-name"}}}]`)
	// The base cannot leave out the rights that only one flag needs.
	roleKey := "ClusterRole /" + release
	want := byIdentity(t, charted)
	want[roleKey] = byIdentity(t, render(t, gatewayValues))[roleKey]
	sameName := cmp.FilterValues(
		func(a, b string) bool {
			return min(a, b) == "--cluster-name=$(CLUSTER_NAME)" && max(a, b) == "--cluster-name=placeholder"
		}, cmp.Ignore())
	if diff := cmp.Diff(want, byIdentity(t, kustomized), sameName); diff != "" {
		t.Errorf("-chart +kustomize:\n%s", diff)
	}
}

func TestTheOperatorIsToldItsOwnImage(t *testing.T) {
	g := NewWithT(t)
	overlay := t.TempDir()
	base, err := filepath.Abs(repository + "config/default")
	g.Expect(err).NotTo(HaveOccurred())
	base, err = filepath.Rel(overlay, base)
	g.Expect(err).NotTo(HaveOccurred())
	kustomization := fmt.Sprintf("resources: [%q]\nimages: [{name: netbird-operator, newName: registry.example.com/vpn, newTag: v2}]", base)
	g.Expect(os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), []byte(kustomization), 0o600)).To(Succeed())
	text, err := offline(t, "kubectl", "kustomize", overlay)
	g.Expect(err).NotTo(HaveOccurred())

	charted := render(t, "--set=cluster.name=prod,operator.image.registry=registry.example.com,operator.image.repository=vpn,operator.image.tag=v2")
	for _, objects := range []manifest{decode(t, text), charted} {
		container := only[appsv1.Deployment](t, objects.ofKind("Deployment")).Spec.Template.Spec.Containers[0]
		g.Expect(container.Args).To(ContainElement("--operator-image=$(OPERATOR_IMAGE)"))
		g.Expect(container.Env).To(ContainElement(corev1.EnvVar{Name: "OPERATOR_IMAGE", Value: "registry.example.com/vpn:v2"}))
	}
}

// byIdentity drops what only Helm adds, and spells out RBAC rules, which the two group differently.
func byIdentity(t *testing.T, objects manifest) map[string]*unstructured.Unstructured {
	indexed := map[string]*unstructured.Unstructured{}
	for _, object := range objects {
		for _, label := range []string{"app.kubernetes.io/managed-by", "app.kubernetes.io/version"} {
			unstructured.RemoveNestedField(object.Object, "metadata", "labels", label)
			unstructured.RemoveNestedField(object.Object, "spec", "template", "metadata", "labels", label)
		}
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "helm.sh/resource-policy")
		if object.Object["rules"] != nil {
			object.Object["rules"] = rights(only[rbacv1.Role](t, manifest{object}))
		}
		indexed[object.GetKind()+" "+object.GetNamespace()+"/"+object.GetName()] = object
	}
	return indexed
}

func rights(role rbacv1.Role) (all []string) {
	for _, rule := range role.Rules {
		for _, resource := range rule.Resources {
			all = append(all, fmt.Sprint(rule.APIGroups, resource, rule.ResourceNames, rule.Verbs))
		}
	}
	slices.Sort(all)
	return all
}

func TestTheReleasedFilesNameOnlyTheReleasedImage(t *testing.T) {
	g, dist := NewWithT(t), t.TempDir()
	const image = "registry.example.com/vpn/netbird-operator"
	output, err := exec.CommandContext(t.Context(), "make", "-C", repository, "dist-manifests", "DIST="+dist, "IMAGE="+image, "VERSION=1.2.3").CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	charted, err := offline(t, "helm", "template", release, filepath.Join(dist, "netbird-operator-1.2.3.tgz"), "--set=cluster.name=prod")
	g.Expect(err).NotTo(HaveOccurred())

	for _, text := range []string{read(t, filepath.Join(dist, "install.yaml")), charted} {
		container := only[appsv1.Deployment](t, decode(t, text).ofKind("Deployment")).Spec.Template.Spec.Containers[0]
		g.Expect(container.Image).To(Equal(image + ":1.2.3"))
		g.Expect(container.Env).To(ContainElement(corev1.EnvVar{Name: "OPERATOR_IMAGE", Value: container.Image}))
		g.Expect(text).NotTo(MatchRegexp(`[ "]netbird-operator:\d`))
	}
}
