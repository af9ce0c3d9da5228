package upgrade

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// restoreObjects creates each object after its owners, whose UIDs the API server makes up anew.
func (e *environment) restoreObjects(recorded []unstructured.Unstructured) {
	var oldAndNewUIDs []string
	ownerIsMissing := func(owner metav1.OwnerReference) bool { return !slices.Contains(oldAndNewUIDs, string(owner.UID)) }
	for left := slices.Clone(recorded); len(left) > 0; {
		next := slices.IndexFunc(left, func(object unstructured.Unstructured) bool {
			return !slices.ContainsFunc(object.GetOwnerReferences(), ownerIsMissing)
		})
		e.Expect(next).NotTo(Equal(-1), "the owner of %s is not in the recording", describe(&left[0]))

		// As text, because managed fields hold the owners' UIDs too.
		content, err := left[next].MarshalJSON()
		e.Expect(err).NotTo(HaveOccurred())
		var object unstructured.Unstructured
		e.Expect(object.UnmarshalJSON([]byte(strings.NewReplacer(oldAndNewUIDs...).Replace(string(content))))).To(Succeed())
		oldAndNewUIDs = append(oldAndNewUIDs, string(object.GetUID()), string(e.restoreObject(&object)))
		left = slices.Delete(left, next, next+1)
	}
}

func (e *environment) restoreObject(recorded *unstructured.Unstructured) types.UID {
	// Strict, so that a field which today's CRDs lack is not dropped in silence.
	ctx, kube := e.t.Context(), client.WithFieldValidation(e.cluster.Client, metav1.FieldValidationStrict)
	object := recorded.DeepCopy()
	object.SetUID("")
	object.SetResourceVersion("")
	e.Expect(kube.Create(ctx, object)).To(Succeed(), describe(recorded))

	if object.GroupVersionKind().Group == v1alpha1.GroupVersion.Group {
		object.Object["status"] = recorded.Object["status"]
		e.setObservedGeneration(object)
		e.Expect(kube.Status().Update(ctx, object)).To(Succeed(), describe(recorded))
	}

	if object.GetKind() == "Service" {
		object.Object["status"] = recorded.Object["status"]
		e.Expect(kube.Status().Update(ctx, object)).To(Succeed(), describe(recorded))
	}

	// The writes above made the test the manager of every field.
	managers, err := json.Marshal(recorded.GetManagedFields())
	e.Expect(err).NotTo(HaveOccurred())
	patch := fmt.Appendf(nil, `{"metadata":{"managedFields":%s}}`, managers)
	e.Expect(kube.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))).To(Succeed(), describe(recorded))
	e.Expect(object.GetManagedFields()).To(ContainElements(appliedFields(recorded)), describe(recorded))
	return object.GetUID()
}

// appliedFields decide what a later server-side apply removes.
func appliedFields(object *unstructured.Unstructured) []metav1.ManagedFieldsEntry {
	return slices.DeleteFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Operation != metav1.ManagedFieldsOperationApply
	})
}

// setObservedGeneration keeps the status current, since a created object's generation starts again.
func (e *environment) setObservedGeneration(object *unstructured.Unstructured) {
	conditions, _, err := unstructured.NestedSlice(object.Object, "status", "conditions")
	e.Expect(err).NotTo(HaveOccurred())
	for _, condition := range conditions {
		condition.(map[string]any)["observedGeneration"] = object.GetGeneration()
	}
	e.Expect(unstructured.SetNestedSlice(object.Object, conditions, "status", "conditions")).To(Succeed())
	e.Expect(unstructured.SetNestedField(object.Object, object.GetGeneration(), "status", "observedGeneration")).To(Succeed())
}
