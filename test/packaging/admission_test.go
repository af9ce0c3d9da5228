package packaging

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/podpatch"
)

func nestedObjects(levels int) string {
	return strings.Repeat(`{"a":`, levels-1) + "1" + strings.Repeat("}", levels-1)
}

func nestedLists(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func (s site) routerWith(name, podTemplate string) *v1alpha1.NetworkRouter {
	return &v1alpha1.NetworkRouter{
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: s.namespace},
		Spec:       v1alpha1.NetworkRouterSpec{WorkloadOverride: &v1alpha1.WorkloadOverride{PodTemplate: &runtime.RawExtension{Raw: []byte(podTemplate)}}},
	}
}

func TestAdmissionRefusesADeepPodTemplate(t *testing.T) {
	s := newSite(t, "admission")
	tooDeep := MatchError(ContainSubstring("podTemplate: is nested deeper than the limit of %d levels", podpatch.MaxDepth))
	tryCreate := func(podTemplate string) error {
		return s.Client.Create(t.Context(), s.routerWith("new", podTemplate), client.DryRunAll)
	}
	s.kubectl("apply", "--server-side", "-f", repository+"config/crd/bases")
	s.awaitKinds()
	stored := s.routerWith("stored", nestedObjects(100))
	s.Eventually(func() error { return s.Client.Create(t.Context(), stored) }).Should(Succeed())
	s.kubectl("apply", "--server-side", "-k", repository+"config/crd")
	s.Eventually(tryCreate).WithArguments(nestedObjects(100)).Should(tooDeep)

	t.Log("the API server and the operator agree on the limit")
	for _, nested := range []func(int) string{nestedObjects, nestedLists} {
		// At 9,994 levels of objects, the API server could not read back what it stored.
		for levels, refused := range map[int]bool{podpatch.MaxDepth: false, podpatch.MaxDepth + 1: true, 9993: true, 9994: true} {
			_, parsed := podpatch.Parse(field.NewPath("podTemplate"), &runtime.RawExtension{Raw: []byte(nested(levels))})
			if refused {
				s.Expect([]error{tryCreate(nested(levels)), parsed}).To(HaveEach(tooDeep), "%d levels", levels)
			} else {
				s.Expect(tryCreate(nested(levels))).To(Succeed())
				s.Expect(parsed).NotTo(tooDeep)
			}
		}
	}

	t.Log("a large template, and none, pass")
	variables := make([]string, 2000)
	for i := range variables {
		variables[i] = fmt.Sprintf(`{"name":"V%d","value":null}`, i)
	}
	s.Expect(tryCreate(`{"spec":{"containers":[{"name":"netbird","env":[` + strings.Join(variables, ",") + `]}]}}`)).To(Succeed())
	s.Expect(tryCreate("null")).To(Succeed())

	t.Log("a router that was stored before can be edited, but not made deeper")
	patch := func(patch string) error {
		return s.Client.Patch(t.Context(), stored, client.RawPatch(client.Merge.Type(), []byte(patch)))
	}
	s.Expect(patch(`{"metadata":{"labels":{"a":"b"}},"spec":{"logLevel":"debug"}}`)).To(Succeed())
	s.Expect(patch(`{"spec":{"workloadOverride":{"podTemplate":` + nestedObjects(101) + `}}}`)).To(tooDeep)
	s.Expect(patch(`{"spec":{"workloadOverride":{"podTemplate":null}}}`)).To(Succeed())
}

func TestAdmissionRefusesEveryOtherDeepOverride(t *testing.T) {
	s := newSite(t, "admission")
	s.kubectl("apply", "--server-side", "-k", repository+"config/crd")
	s.awaitKinds()
	for _, test := range []struct{ kind, spec, path string }{
		{"ClusterProxy", "clusterName: eu, serviceAccountName: api, workloadOverride: {podTemplate: %s}", "spec.workloadOverride.podTemplate"},
		{"NetworkRouter", "egress: {workloadOverride: {podTemplate: %s}}", "spec.egress.workloadOverride.podTemplate"},
		{"SidecarProfile", "setupKeyRef: {name: key}, containerOverride: %s", "spec.containerOverride"},
	} {
		tryCreate := func(levels int) error {
			manifest := fmt.Sprintf("---\n{apiVersion: netbird.io/v1alpha1, kind: %s, metadata: {name: a, namespace: %s}, spec: {"+test.spec+"}}", test.kind, s.namespace, nestedObjects(levels))
			return s.Client.Create(t.Context(), decode(t, manifest)[0], client.DryRunAll)
		}
		s.Eventually(tryCreate).WithArguments(podpatch.MaxDepth + 1).Should(MatchError(ContainSubstring(test.path + ": is nested deeper")))
		s.Expect(tryCreate(podpatch.MaxDepth)).To(Succeed())
	}
}
