package render

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

const (
	head   = "apiVersion: netbird.io/v1alpha1\nkind: NetworkRouter\nmetadata: {name: prod}\n"
	plain  = head + "spec:\n  workloadOverride:\n    replicas: 2\n    annotations: {owner: Zoë}\n"
	asJSON = `{"apiVersion": "netbird.io\/v1alpha1", "kind": "NetworkRouter", "metadata": {"name": "prod"},` + "\n\t" +
		`"spec": {"workloadOverride": {"replicas": 2.0, "annotations": {"owner": "Zo\u00eb"}}}}`
	other = "apiVersion: v1\nkind: ConfigMap\ndata: {a: b, a: c}\n"
)

func renderText(contents ...string) (string, error) {
	var files []manifests.File
	for i, content := range contents {
		files = append(files, manifests.File{Name: fmt.Sprintf("f%d", i+1), Content: []byte(content)})
	}
	set, err := manifests.Parse(files...)
	if err != nil {
		return "", err
	}
	list, _, err := Render(set, workload.Settings{}, "")
	var out strings.Builder
	if err == nil {
		err = list.WriteYAML(&out)
	}
	return out.String(), err
}

func inUTF16(t *testing.T, order unicode.Endianness, bom unicode.BOMPolicy) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(plain, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, err := renderText(plain)
	for _, part := range []string{"kind: Deployment", "kind: PodDisruptionBudget", "replicas: 2", "owner: Zoë"} {
		if err != nil || !strings.Contains(want, part) || strings.Contains(want, "namespace:") {
			t.Fatalf("want %q and no namespace; got %v:\n%s", part, err, want)
		}
	}
	for name, files := range map[string][]string{
		"CRLF":            {strings.ReplaceAll(other+"---\n"+plain, "\n", "\r\n")},
		"a UTF-8 BOM":     {"\ufeff" + plain},
		"joined files":    {"\ufeff" + other + "\ufeff---\n" + plain},
		"UTF-16LE":        {inUTF16(t, unicode.LittleEndian, unicode.UseBOM)},
		"UTF-16BE":        {inUTF16(t, unicode.BigEndian, unicode.UseBOM)},
		"documents":       {"%YAML 1.1\n---\n# nothing\n--- # other\n" + other + "...\n" + plain + "---"},
		"a foreign kind":  {"apiVersion: example.com/v1\nkind: NetworkRouter\n---\n" + plain},
		"an old status":   {plain + "status: {retired: true}\n"},
		"JSON":            {asJSON},
		"a JSON stream":   {`{"kind": "Namespace"}` + "\n" + asJSON},
		"an array":        {"[" + asJSON + "]"},
		"a List":          {`{"kind": "List", "items": [{"kind": "Namespace"}, ` + asJSON + "]}"},
		"a List, in YAML": {"kind: NetworkRouterList\nitems:\n- " + strings.ReplaceAll(plain, "\n", "\n  ")},
		"several files":   {other, "", plain},
	} {
		if got, err := renderText(files...); err != nil || got != want {
			t.Errorf("%s: got %v:\n%s", name, err, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, files := range map[string][]string{
		"the input has no NetworkRouter":                                            {other, "# nothing"},
		`f2: document 2: unknown field "spec.Mode"`:                                 {other, "---\n" + other + "---\n" + head + "spec: {Mode: Rootless}"},
		`f1: document 1: unknown field "sepc"`:                                      {head + "sepc: {}"},
		"f1: document 1: spec.suspend: must be true or false, not string":           {head + "spec: {suspend: 'no'}"},
		`f1: document 1: spec.mode: "rootless" must be`:                             {head + "spec: {mode: rootless}"},
		`f1: document 1: spec.logLevel: "loud" must be`:                             {head + "spec: {logLevel: loud}"},
		"f1: document 1: spec.workloadOverride.podTemplate.spec.tolerashuns":        {head + "spec: {workloadOverride: {podTemplate: {spec: {tolerashuns: []}}}}"},
		`f1: document 1, item 2: apiVersion: "netbird.io/v1" must be`:               {"{kind: List, items: [{}, {apiVersion: netbird.io/v1, kind: NetworkRouter}]}"},
		`f1: document 1: metadata.name: "" must be`:                                 {"{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter}"},
		"f2: document 1: metadata.name: router prod is also in f1: document 1":      {plain, asJSON},
		`line 8: key "metadata" already set`:                                        {other + "---\n" + head + "metadata: {name: b}"},
		`key "kind" already set`:                                                    {head + other, plain},
		`duplicate field "spec.mode"`:                                               {strings.Replace(asJSON, `"spec": {`, `"spec": {"mode": "", "mode": "",`, 1)},
		"(line 9 is indented with a tab":                                            {other + "---\n" + head + "spec:\n\tmode: Rootless"},
		"f1: document 2: it is not a Kubernetes object":                             {plain + "---\nsome words"},
		"f1: line 7 is not UTF-8":                                                   {strings.Replace(plain, "ë", "\xeb", 1)},
		"f1: line 1 is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte": {inUTF16(t, unicode.LittleEndian, unicode.IgnoreBOM)},
	} {
		if got, err := renderText(files...); got != "" || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	got, err := renderText(strings.Replace(plain, "Zoë", `"a\e\x9b\x7f"`, 1))
	if err != nil || !strings.Contains(got, `owner: "a\e\x9B\x7F"`) {
		t.Errorf("got %v:\n%q", err, got)
	}
}
