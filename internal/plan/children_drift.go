package plan

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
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
