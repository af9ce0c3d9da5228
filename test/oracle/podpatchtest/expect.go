// Package podpatchtest lets table tests state patches and parts of pods in YAML.
package podpatchtest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func ToJSON(t testing.TB, document string) []byte {
	t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// ExpectAt compares the JSON at a dotted path, in which a list entry is given by name or as *, with a YAML document.
func ExpectAt(t *testing.T, root any, path, want string) {
	t.Helper()
	encoded, err := json.Marshal(root)
	if err != nil {
		t.Fatal(err)
	}
	var got, wanted any
	if err := json.Unmarshal(encoded, &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(ToJSON(t, want), &wanted); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(wanted, descend(got, strings.Split(path, "."))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

func descend(value any, steps []string) any {
	if len(steps) == 0 {
		return value
	}
	entries, isList := value.([]any)
	if !isList {
		fields, _ := value.(map[string]any)
		return descend(fields[steps[0]], steps[1:])
	}
	if steps[0] != "*" {
		for _, entry := range entries {
			if descend(entry, []string{"name"}) == steps[0] {
				return descend(entry, steps[1:])
			}
		}
		return nil
	}
	all := []any{}
	for _, entry := range entries {
		all = append(all, descend(entry, steps[1:]))
	}
	return all
}
