package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// ChildManagedFields returns the managed fields that a plan reads: none, unless the object is a child.
func ChildManagedFields(object metav1.Object) (kept []metav1.ManagedFieldsEntry) {
	if object.GetAnnotations()[AppliedAnnotation] == "" {
		return nil
	}
	for _, entry := range object.GetManagedFields() {
		if isOwnApply(entry) || isAutoscaling(entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func isOwnApply(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == names.Operator && entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil
}

// isAutoscaling recognises the write of a HorizontalPodAutoscaler.
func isAutoscaling(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == "kube-controller-manager" && entry.Subresource == "scale"
}

// stillOwns says whether nobody has changed or removed a field that was applied, since that takes the field
// from its manager. What admission made of our own request stays ours, and applying it again would not undo it.
func stillOwns(want map[string]any, live Object) bool {
	entries := live.GetManagedFields()
	at := slices.IndexFunc(entries, isOwnApply)
	if at < 0 {
		return false
	}
	owned, err := asJSON(entries[at].FieldsV1)
	want = without(without(want, "metadata", "name"), "metadata", "namespace")
	if slices.ContainsFunc(entries, isAutoscaling) {
		// It would only scale again.
		want = without(want, "spec", "replicas")
	}
	return err == nil && len(owned) > 0 && owns(owned, want)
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

// owns says whether a part of a FieldsV1 tree covers all of want. A part without children covers a value whole.
func owns(part, want any) bool {
	owned, found := part.(map[string]any)
	if !found || len(owned) == 0 {
		return found || want == nil
	}
	switch want := want.(type) {
	case map[string]any:
		for name, value := range want {
			if !owns(owned["f:"+name], value) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(want, func(item any) bool { return !ownsItem(owned, item) })
	}
	return true
}

// ownsItem looks an item of a list up by its key fields, or by its value. A key may hold defaults, such as a port's protocol.
func ownsItem(owned map[string]any, item any) bool {
	for element, part := range owned {
		_, encoded, _ := strings.Cut(element, ":")
		var key any
		if json.Unmarshal([]byte(encoded), &key) != nil {
			continue
		}
		if keyFields, isKey := key.(map[string]any); isKey {
			fields, _ := item.(map[string]any)
			maps.DeleteFunc(keyFields, func(name string, _ any) bool { return fields[name] == nil })
		}
		if contains(item, key) && owns(part, item) {
			return true
		}
	}
	return false
}
