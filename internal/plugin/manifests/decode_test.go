package manifests

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	const policy = "{apiVersion: netbird.io/v1alpha1, kind: AccessPolicy, metadata: {name: p}}"
	for name, test := range map[string]struct{ text, want string }{
		"a List":               {"apiVersion: v1\nkind: List\nitems:\n  - " + policy, "AccessPolicy p:4"},
		"a typed List":         {"apiVersion: netbird.io/v1alpha1\nkind: AccessPolicyList\nitems:\n  - metadata: {name: a}\n  - metadata: {name: b}", "AccessPolicy a:4, AccessPolicy b:5"},
		"items of any object":  {"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\nitems:\n  - " + policy, "AccessPolicy p:5"},
		"a List in a List":     {"apiVersion: v1\nkind: List\nitems:\n  - apiVersion: v1\n    kind: List\n    items:\n      - " + policy, "AccessPolicy p:7"},
		"an overridden merge":  {"kind: Service\nx: &x {name: a, namespace: n1}\nmetadata:\n  <<: *x\n  name: b", "Service n1/b:1"},
		"JSON after JSON":      {`{"kind": "A", "metadata": {"name": "a"}}` + "\n" + `{"kind": "B", "metadata": {"name": "b"}}`, "A a:1, B b:2"},
		"a sound neighbour":    {"a: [\n---\n" + policy, "AccessPolicy p:3, broken:1"},
		"a missing ---":        {"kind: A\nkind: B", "broken:2"},
		"items that are words": {"kind: A\nitems: [a]", "broken:1"},
	} {
		set, err := Parse(File{Name: "f", Content: []byte(test.text)})
		var got []string
		for _, object := range set.Objects {
			if got = append(got, fmt.Sprint(object, ":", object.Line(""))); object.Repeated != nil {
				t.Errorf("%s: %v", name, object.Repeated)
			}
		}
		for _, unread := range set.Unread {
			got = append(got, fmt.Sprint("broken:", unread.Line))
		}
		if err != nil || strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, test.want)
		}
	}
}

func TestLimits(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for name, test := range map[string]struct{ text, want string }{
		"aliases to a large scalar": {"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 9000) + "]", "aliases make a document larger than 32 MiB"},
		"aliases to aliases":        {laughs, "more than 2000000 keys and values"},
		"nested arrays":             {strings.Repeat("[", 9000) + strings.Repeat("]", 9000), "more than 200 levels"},
		"deeper than the parser's":  {"a: " + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000), "more than 200 levels"},
		"nested maps":               {strings.Repeat("{a: ", 300) + strings.Repeat("}", 300), "more than 200 levels"},
		"many small values":         {"[" + strings.Repeat("0,", maxValues) + "0]", "more than 2000000 keys and values"},
	} {
		_, err := Parse(File{Name: "big.yaml", Content: []byte(test.text)})
		if _, isLimit := errors.AsType[LimitError](err); !isLimit || !strings.HasPrefix(err.Error(), "big.yaml: ") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
	for want, budget := range map[string]Budget{"more than 200000 documents": {documents: maxDocuments - 1}, "larger than 128 MiB": {bytes: maxInputBytes - 1}} {
		if _, err := budget.Decode(File{Content: []byte("a: 1\n---\nb: 2")}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkLinesOfAList(b *testing.B) {
	text := "apiVersion: v1\nkind: List\nitems:\n" + strings.Repeat("  - {apiVersion: v1, kind: Service, metadata: {name: a}}\n", 5000)
	for b.Loop() {
		set, _ := Parse(File{Content: []byte(text)})
		for i, object := range set.Objects {
			if line := object.Line("metadata.name"); line != i+4 {
				b.Fatalf("item %d is on line %d", i, line)
			}
		}
	}
}
