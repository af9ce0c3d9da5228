package plan

import (
	"encoding/json"
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"
	"reflect"
)

// isApplied says whether applying would change nothing, which saves the write at rest and after a restart.
func isApplied(desired runtime.ApplyConfiguration, live Object) (bool, error) {
	want, err := asJSON(desired)
	if err != nil {
		return false, err
	}
	have, err := asJSON(live)
	delete(want, "apiVersion")
	delete(want, "kind")
	if err != nil {
		return false, err
	}
	_, ours := live.(v1alpha1.Object)
	return contains(have, want) && (!ours || listsWithin(have["spec"], want["spec"])) || stillOwns(want, live), nil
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

func asJSON[T any](value T) (tree map[string]any, err error) {
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &tree)
	}
	return tree, err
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
