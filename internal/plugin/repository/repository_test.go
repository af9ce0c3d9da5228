package repository

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// tree has the content of each file by its path. One that begins with an arrow is a link.
type tree map[string]string

// enter makes the files, and their folder the working one.
func (files tree) enter(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, content := range files {
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func group(name string) string {
	return "apiVersion: netbird.io/v1alpha1\nkind: Group\nmetadata: {name: " + name + "}\nspec: {name: " + name + "}\n"
}

func flux(spec string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: k, namespace: flux-system}\nspec: {sourceRef: {kind: GitRepository, name: flux-system}, " + spec + "}\n"
}

func source(name, repository string) string {
	return "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: " + name + "}\nspec: {url: 'https://example.com/" + repository + "'}\n"
}

func argo(kind, spec string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: " + kind + "\nmetadata: {name: app}\nspec: {" + spec + "}\n"
}

// describe has each Group with its name in NetBird and its place, and each unread file that matters.
func describe(t *testing.T, set manifests.Set) string {
	var lines []string
	for _, object := range set.Objects {
		var fields struct {
			APIVersion string `json:"apiVersion"`
			Kind       string `json:"kind"`
			Metadata   struct {
				Name      string `json:"name"`
				Namespace string `json:"namespace"`
			} `json:"metadata"`
			Spec struct {
				Name string `json:"name"`
			} `json:"spec"`
		}
		if object.Kind != "Group" {
			continue
		} else if err := object.Decode(&fields); err != nil {
			t.Errorf("%s: %v", object, err)
		}
		lines = append(lines, fmt.Sprintf("%s=%s at %s:%d", strings.TrimPrefix(object.String(), "Group "), fields.Spec.Name, object.File, object.Line("spec")))
	}
	for _, unread := range set.Unread {
		if unread.Mentions || unread.Shapes {
			lines = append(lines, "unread "+unread.Path)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestRead(t *testing.T) {
	const rename = `{target: {kind: Group}, patch: '[{"op": "replace", "path": "/spec/name", "value": "patched"}]'}`
	overlay := tree{
		"base/kustomization.yaml": "resources: [g.yaml]", "base/g.yaml": "# A comment\n" + group("a"),
		"east/kustomization.yaml": "namespace: vpn\nnamePrefix: east-\nresources: [../base]\npatches: [" + rename + "]",
	}
	for name, test := range map[string]struct {
		files          tree
		paths, exclude string
		want, note     string
	}{
		"subfolders and endings": {files: tree{"a.yaml": group("a"), "x/b.YML": group("b"), "c.md": group("c")}, want: "a=a at a.yaml:4; b=b at x/b.YML:4"},
		"a named file":           {files: tree{"c.txt": group("c")}, paths: "c.txt", want: "c=c at c.txt:4"},
		"a hidden folder":        {files: tree{".x/a.yaml": group("a"), ".git/b.yaml": group("b")}, want: "a=a at .x/a.yaml:4"},
		"a linked folder":        {files: tree{"out/a.yaml": group("a"), "in/link": "-> ../out", "in/loop": "-> ."}, paths: "in", want: "a=a at in/link/a.yaml:4"},
		"a link to a read file":  {files: tree{"a.yaml": group("a"), "b.yaml": "-> a.yaml"}, want: "a=a at a.yaml:4"},
		"a link to nothing":      {files: tree{"b.yaml": "-> gone"}, note: "no regular files: b.yaml"},
		"--exclude":              {files: tree{"a.yaml": group("a"), "x/old/b.yaml": group("b"), "c.bak.yaml": group("c")}, exclude: "old *.bak.yaml", want: "a=a at a.yaml:4", note: "--exclude: c.bak.yaml, x/old"},
		"broken YAML":            {files: tree{"a.yaml": "a: [", "b.yaml": group("b") + "x: ["}, want: "unread b.yaml"},
		"another language":       {files: tree{"a.jsonnet": "{apiVersion: 'netbird.io/v1alpha1'}", "b.yaml.gotmpl": group("b"), "c.cue": "a: 1"}, want: "unread a.jsonnet; unread b.yaml.gotmpl"},
		"a chart":                {files: tree{"c/Chart.yaml": "name: c", "c/templates/a.yaml": "{{ if .x }}\n---\n" + group("a") + "---\n{{ end }}"}, want: "unread c/templates/a.yaml"},

		"an overlay":          {files: overlay, paths: "east", want: "vpn/east-a=patched at base/g.yaml:5"},
		"with its base":       {files: overlay, want: "vpn/east-a=patched at base/g.yaml:5"},
		"its file":            {files: overlay, paths: "east/kustomization.yaml", want: "vpn/east-a=patched at base/g.yaml:5"},
		"a file not listed":   {files: tree{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": group("a"), "b.yaml": group("b")}, want: "a=a at a.yaml:4", note: "does not list them: b.yaml"},
		"a folder not listed": {files: tree{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": group("a"), "x/b.yaml": group("b")}, want: "a=a at a.yaml:4; unread x/b.yaml"},
		"any ending, listed":  {files: tree{"kustomization.yaml": "resources: [a.txt]", "a.txt": group("a")}, want: "a=a at a.txt:4"},
		"a build that fails":  {files: tree{"kustomization.yaml": "resources: [a.yaml, gone.yaml]", "a.yaml": group("a")}, want: "unread a.yaml; unread kustomization.yaml"},
		"one of another app":  {files: tree{"x/kustomization.yaml": "resources: [gone.yaml]", "a.yaml": group("a")}, want: "a=a at a.yaml:4"},
		"a plugin": {
			files: tree{"kustomization.yaml": "resources: [a.yaml]\ntransformers: [t.yaml]", "a.yaml": group("a"), "t.yaml": "{apiVersion: x/v1, kind: T, metadata: {name: t, annotations: {config.kubernetes.io/function: 'exec: {path: /bin/false}'}}}"},
			want:  "a=a at a.yaml:4; unread t.yaml", note: "need a plugin",
		},
		"a file outside the checkout": {files: tree{"in/.git/HEAD": "", "in/kustomization.yaml": "resources: [../a.yaml]", "a.yaml": group("a")}, paths: "in"},

		"Flux's targetNamespace": {files: tree{"k.yaml": flux("path: ./app, targetNamespace: shop"), "app/a.yaml": group("a")}, want: "shop/a=a at app/a.yaml:4"},
		"Flux's patches":         {files: tree{"k.yaml": flux("path: ./app, patches: [" + rename + "]"), "app/kustomization.yaml": "resources: [a.yaml]", "app/a.yaml": group("a")}, want: "a=patched at app/a.yaml:4"},
		"Flux's variables":       {files: tree{"k.yaml": flux("path: app, postBuild: {substitute: {A: x}}"), "app/a.yaml": group(`"${A}-${B:=b}"`)}, want: "x-b=x-b at app/a.yaml:4"},
		"one from a Secret":      {files: tree{"k.yaml": flux("path: app, postBuild: {substituteFrom: [{kind: Secret, name: s}]}"), "app/a.yaml": group(`"${A}"`)}, want: "${A}=${A} at app/a.yaml:4"},
		"a path above the input": {files: tree{"clusters/east/k.yaml": flux("path: ./app, targetNamespace: shop"), "app/a.yaml": group("a")}, paths: "clusters/east", want: "shop/a=a at app/a.yaml:4"},
		"a path that it lacks":   {files: tree{"k.yaml": flux("path: ./no-such-folder")}, note: "Kustomization flux-system/k"},
		"another repository's": {
			files: tree{
				"k.yaml":     strings.Replace(flux("path: app, targetNamespace: shop"), "name: flux-system}, ", "name: team}, ", 1) + source("flux-system", "fleet") + source("team", "team"),
				"app/a.yaml": group("a"),
			},
			want: "a=a at app/a.yaml:4", note: "Kustomization flux-system/k",
		},
		"Flux deploys itself":   {files: tree{"c/k.yaml": flux("path: ./c"), "c/a.yaml": group("a")}, want: "a=a at c/a.yaml:4"},
		"Argo CD's destination": {files: tree{"k.yaml": argo("Application", "sources: [{path: app}], destination: {namespace: shop}"), "app/a.yaml": group("a")}, want: "shop/a=a at app/a.yaml:4"},
		"a set of applications": {
			files: tree{
				"k.yaml":           argo("ApplicationSet", "generators: [{git: {directories: [{path: 'apps/*'}]}}], template: {spec: {source: {path: '{{path}}'}, destination: {namespace: '{{path.basename}}'}}}"),
				"apps/shop/a.yaml": group("a"),
			},
			want: "shop/a=a at apps/shop/a.yaml:4",
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.files.enter(t)
			paths := strings.Fields(test.paths)
			if len(paths) == 0 {
				paths = []string{"."}
			}
			set, err := Read(Options{Paths: paths, Exclude: strings.Fields(test.exclude)})
			if got := describe(t, set); err != nil || got != test.want {
				t.Errorf("got %q, %v, want %q", got, err, test.want)
			}
			if notes := strings.Join(set.Notes, "\n"); !strings.Contains(notes, test.note) || test.note == "" && notes != "" {
				t.Errorf("the notes are %q, want %q", notes, test.note)
			}
		})
	}
}

func TestABuildFetchesNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { t.Errorf("%s was asked for", request.URL) }))
	defer server.Close()
	for _, field := range []string{
		"resources: [a.yaml, URL/x.yaml]", "resources: [a.yaml, 'URL/org/repo.git//x?ref=main']", "bases: [a.yaml, 'git::URL/org/repo']", "resources: [a.yaml]\ncomponents: [URL/x]",
		"resources: [a.yaml]\npatches: [{path: URL/x.yaml}]", "resources: [a.yaml]\nopenapi: {path: URL/x.json}", "resources: [a.yaml]\nconfigMapGenerator: [{name: c, files: [URL/x]}]",
		"resources: [a.yaml]\nhelmCharts: [{name: c, repo: URL}]",
	} {
		tree{"kustomization.yaml": strings.ReplaceAll(field, "URL", server.URL), "a.yaml": group("a")}.enter(t)
		if set, err := Read(Options{Paths: []string{"."}}); err != nil || !strings.Contains(describe(t, set), "a.yaml") {
			t.Errorf("with %q the Group is neither read nor reported: %q, %v", field, describe(t, set), err)
		}
	}
}

func TestAPipeInAFolderIsNotOpened(t *testing.T) {
	tree{"a.yaml": group("a"), "k/kustomization.yaml": "resources: [../pipe.yaml]"}.enter(t)
	if err := syscall.Mkfifo("pipe.yaml", 0o600); err != nil {
		t.Fatal(err)
	}
	if set, err := Read(Options{Paths: []string{"."}}); err != nil || describe(t, set) != "a=a at a.yaml:4" || !strings.Contains(fmt.Sprint(set.Notes), "pipe.yaml") {
		t.Errorf("got %+v, %v", set, err)
	}
}

func TestRefusals(t *testing.T) {
	tree{
		"big/a.yaml": "", "built/kustomization.yaml": "resources: [../big/a.yaml]",
		"wide/kustomization.yaml": "resources: [a.yaml]", "wide/a.yaml": "a: &a [" + strings.Repeat("0,", 2000) + "]\nb: [" + strings.Repeat("*a,", 510) + "]",
	}.enter(t)
	if err := os.Truncate("big/a.yaml", 4<<30); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"big": "larger than 32 MiB", "built": "larger than 32 MiB", "wide": "one kustomization has more than", "absent": "absent: no such file"} {
		if _, err := Read(Options{Paths: []string{path}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	if _, err := Read(Options{Paths: []string{"big"}, Exclude: []string{"a.yaml"}}); err != nil {
		t.Errorf("the remedy that the message names fails: %v", err)
	}
	if _, err := Read(Options{Exclude: []string{"[a"}}); !strings.Contains(fmt.Sprint(err), "is not a pattern") {
		t.Errorf("got %v", err)
	}
}
