package preview

import (
	"bytes"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// handManagers edit single fields, which applying a manifest without them leaves alone.
var handManagers = []string{"kubectl-annotate", "kubectl-label", "kubectl-patch", "kubectl-edit"}

// keepHandEdits covers labels, annotations and the fields at the top of the spec.
func keepHandEdits(object, live plan.Object) error {
	edited := fieldpath.NewSet()
	for _, entry := range live.GetManagedFields() {
		if fields := fieldpath.NewSet(); slices.Contains(handManagers, entry.Manager) && entry.FieldsV1 != nil && fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) == nil {
			edited = edited.Union(fields)
		}
	}
	if edited.Empty() {
		return nil
	}
	next, nextErr := fieldsOf(object)
	old, oldErr := fieldsOf(live)
	for path := range edited.All() {
		field := editedField(path)
		_, declared, _ := unstructured.NestedFieldNoCopy(next.Object, field...)
		if value, has, _ := unstructured.NestedFieldNoCopy(old.Object, field...); has && !declared {
			nextErr = errors.Join(nextErr, unstructured.SetNestedField(next.Object, value, field...))
		}
	}
	return errors.Join(nextErr, oldErr, runtime.DefaultUnstructuredConverter.FromUnstructured(next.Object, object))
}

// editedField returns the label, the annotation or the field of the spec that a path lies in, or nothing.
func editedField(path fieldpath.Path) (field []string) {
	for _, element := range path {
		if element.FieldName == nil {
			break
		}
		if field = append(field, *element.FieldName); len(field) == 2 && field[0] == "spec" || len(field) == 3 && (field[1] == "labels" || field[1] == "annotations") {
			return field
		}
	}
	return nil
}
