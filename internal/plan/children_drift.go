package plan

import (
	"bytes"
	"maps"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// isApplied says whether applying would change nothing, which saves the write at rest and after a restart.
func isApplied(desired runtime.ApplyConfiguration, live Object) (bool, error) {
	want, err := runtime.DefaultUnstructuredConverter.ToUnstructured(desired)
	delete(want, "apiVersion")
	delete(want, "kind")
	if err != nil || stillOwns(want, live) {
		return err == nil, err
	}
	have, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	_, ours := live.(v1alpha1.Object)
	return contains(have, want) && (!ours || listsWithin(have["spec"], want["spec"])), err
}

// listsWithin says whether the lists in a spec hold no more than was applied. Those of our kinds are
// atomic, so a field that has been added to an item, such as an endPort, is not another manager's.
func listsWithin(have, want any) bool {
	wanted, _ := want.(map[string]any)
	fields, _ := have.(map[string]any)
	for name, value := range fields {
		if _, isList := value.([]any); isList && wanted[name] != nil && !contains(wanted[name], value) {
			return false
		}
	}
	return true
}

// contains says whether have holds all of want. It may hold more fields, which are defaults or other managers'.
func contains(have, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := have.(map[string]any)
		for name, value := range want {
			if !contains(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := have.([]any)
		if len(items) != len(want) {
			return false
		}
		for i := range want {
			if !contains(items[i], want[i]) {
				return false
			}
		}
		return true
	case nil:
		return true
	default:
		return have == want || (have == nil && reflect.ValueOf(want).IsZero())
	}
}

// ChildManagedFields returns the managed fields that a plan reads: none, unless the object is a child.
func ChildManagedFields(object metav1.Object) (kept []metav1.ManagedFieldsEntry) {
	if object.GetAnnotations()[AppliedAnnotation] == "" {
		return nil
	}
	for _, entry := range object.GetManagedFields() {
		if IsApply(entry) || isAutoscaling(entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func IsApply(entry metav1.ManagedFieldsEntry) bool {
	return entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == "" && entry.FieldsV1 != nil
}

// FieldsOf is empty for an entry that cannot be read.
func FieldsOf(entry metav1.ManagedFieldsEntry) *fieldpath.Set {
	fields := fieldpath.NewSet()
	if fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) != nil {
		return fieldpath.NewSet()
	}
	return fields
}

// isAutoscaling recognises the write of a HorizontalPodAutoscaler.
func isAutoscaling(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == "kube-controller-manager" && entry.Subresource == "scale"
}

// stillOwns says whether nobody has changed or removed a field that was applied, since that takes the field
// from its manager. What admission made of our own request stays ours, and applying it again would not undo it.
func stillOwns(want map[string]any, live Object) bool {
	entries := live.GetManagedFields()
	at := slices.IndexFunc(entries, func(entry metav1.ManagedFieldsEntry) bool { return IsApply(entry) && entry.Manager == names.Operator })
	if at < 0 {
		return false
	}
	want = without(without(want, "metadata", "name"), "metadata", "namespace")
	if slices.ContainsFunc(entries, isAutoscaling) {
		// It would only scale again.
		want = without(want, "spec", "replicas")
	}
	return owns(FieldsOf(entries[at]), want)
}

func without(tree map[string]any, section, name string) map[string]any {
	fields, found := tree[section].(map[string]any)
	if !found {
		return tree
	}
	tree, fields = maps.Clone(tree), maps.Clone(fields)
	delete(fields, name)
	tree[section] = fields
	return tree
}

// owns says whether a set has each field of an object, or each item of a list.
func owns(owned *fieldpath.Set, want any) bool {
	has := func(element fieldpath.PathElement, value any) bool {
		if below, found := owned.Children.Get(element); found {
			return owns(below, value)
		}
		return owned.Members.Has(element) || value == nil
	}
	switch want := want.(type) {
	case map[string]any:
		for name, value := range want {
			if !has(fieldpath.FieldNameElement(name), value) {
				return false
			}
		}
	case []any:
		elements := slices.AppendSeq(slices.Collect(owned.Members.All()), owned.Children.All())
		return !slices.ContainsFunc(want, func(item any) bool {
			return !slices.ContainsFunc(elements, func(element fieldpath.PathElement) bool { return identifies(element, item) && has(element, item) })
		})
	}
	return true
}

// identifies compares an item with a value or with key fields. A key may hold defaults, such as a port's protocol.
func identifies(element fieldpath.PathElement, item any) bool {
	if element.Key == nil {
		return element.Value != nil && value.Equals(*element.Value, value.NewValueInterface(item))
	}
	fields, _ := item.(map[string]any)
	return !slices.ContainsFunc(*element.Key, func(key value.Field) bool {
		return fields[key.Name] != nil && !value.Equals(key.Value, value.NewValueInterface(fields[key.Name]))
	})
}
