package repository

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// maxEntries also ends a walk through links that lead to each other.
const maxEntries = 1_000_000

var (
	manifestEndings = []string{".yaml", ".yml", ".json"}
	// sourceEndings are those of files that another program turns into manifests.
	sourceEndings = []string{".jsonnet", ".libsonnet", ".cue", ".gotmpl", ".tmpl", ".tpl", ".j2"}
)

// entry is a file or a folder, by the way that led to it.
type entry struct {
	path            string
	isKustomization bool
	// nested says that a folder above it has a kustomization, which decides whether it is deployed.
	nested bool
	// chart is the folder of the Helm chart that it is a template or a values file of.
	chart      string
	isTemplate bool
}

type listing struct {
	// roots are the files and the kustomizations that are not nested.
	roots, nested  []entry
	kustomizations []string
}

// walk follows links, but not back to a folder that led here.
func (r *reader) walk(into *listing, folder entry, above []string) {
	resolved := realPath(folder.path)
	if slices.Contains(above, resolved) {
		return
	}
	children, err := os.ReadDir(folder.path)
	if r.entries += len(children); r.entries > maxEntries {
		name, _ := r.namesOf(folder.path)
		err = manifests.LimitError{File: name, Excess: fmt.Sprintf("with it the input has more than %d files, which is the limit", maxEntries)}
	}
	if r.fail(err); kustomizationIn(folder.path) != "" {
		if into.kustomizations = append(into.kustomizations, folder.path); !folder.nested {
			into.roots = append(into.roots, entry{path: folder.path, isKustomization: true})
		}
		folder.nested = true
	}
	hasChart := !folder.isTemplate && isChart(folder.path)
	for _, child := range children {
		next := folder
		next.path = filepath.Join(folder.path, child.Name())
		isFolder := child.IsDir() || child.Type()&fs.ModeSymlink != 0 && isFolder(next.path)
		if hasChart && (!isFolder || child.Name() == "templates") {
			next.chart, next.isTemplate = folder.path, isFolder
		}
		switch {
		case r.err != nil, child.Name() == ".git", !isFolder && !next.isManifest(), r.isExcluded(next.path):
		case isFolder:
			r.walk(into, next, append(slices.Clip(above), resolved))
		default:
			r.list(into, next)
		}
	}
}

func (e entry) isManifest() bool {
	return slices.Contains(manifestEndings, strings.ToLower(filepath.Ext(e.path))) || e.isSource()
}

func (e entry) isSource() bool {
	return slices.Contains(sourceEndings, strings.ToLower(filepath.Ext(e.path)))
}

func isChart(folder string) bool { return isFile(filepath.Join(folder, "Chart.yaml")) }

func (r *reader) list(into *listing, found entry) {
	switch read := r.fileAt(found.path); {
	case errors.Is(read.err, errIrregular), errors.Is(read.err, fs.ErrNotExist):
		r.skip("not read, since they are no regular files", read.Path)
	case read.err != nil:
		r.fail(read.err)
	case found.nested:
		into.nested = append(into.nested, found)
	default:
		into.roots = append(into.roots, found)
	}
	for _, object := range r.fileAt(found.path).set.Objects {
		r.addSource(object)
	}
	if found.isTemplate && manifests.Mentions(r.fileAt(found.path).Content) {
		r.mentioning[realPath(found.chart)] = true
	}
}

var errTemplate = errors.New("it is a template: give its output, as of helm template")

// asItStands returns what a file holds that no kustomization builds.
func (r *reader) asItStands(found entry) (set manifests.Set) {
	read := r.fileAt(found.path)
	var charts []string
	if found.chart != "" {
		charts = []string{filepath.Base(found.chart)}
	}
	shapes := found.chart != "" && r.mentioning[realPath(found.chart)]
	// A template can be valid YAML, and any of its documents can be under a condition.
	if found.isSource() || (found.isTemplate || len(read.set.Unread) > 0) && hasAction(read.Content) {
		template := read.Unread(errTemplate)
		template.Shapes, template.Makes = shapes, charts
		return manifests.Set{Unread: []manifests.Unread{template}}
	}
	set.Unread = read.set.Unread
	for _, object := range read.set.Objects {
		if object.Kind == "" && len(charts) > 0 {
			object.Chart, object.Shapes = charts[0], shapes
		}
		set.Objects = append(set.Objects, object)
	}
	return set
}

func hasAction(content []byte) bool {
	_, rest, found := bytes.Cut(content, []byte("{{"))
	return found && bytes.Contains(rest, []byte("}}"))
}
