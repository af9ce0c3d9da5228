// Package repository reads what a cluster would get from files and folders. It builds kustomizations, and follows
// Flux's and Argo CD's objects to their paths. It runs no program and opens no connection.
package repository

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

type Options struct {
	// Paths are files, folders, or - for Stdin.
	Paths []string
	// Exclude are patterns of paths to leave out.
	Exclude []string
	Stdin   io.Reader
}

type reader struct {
	Options
	folders []folder
	budget  manifests.Budget
	// entries counts those of all folders, and depth the GitOps objects that led to what is being read.
	entries, depth int
	// root names the folder at which that began.
	root string

	// files and used go by a file's real path. Used are those that something has deployed or built from.
	files map[string]*file
	used  map[string]bool
	// deployed says, by a deployment's digest, whether what it yields mentions netbird.io.
	deployed map[string]bool
	// sources has, by the name of a Flux GitRepository, those of the repositories that it stands for.
	sources map[string][]string
	// mentioning has the charts whose templates do.
	mentioning map[string]bool

	set manifests.Set
	// places finds an object that the same file has yielded before.
	places map[place]int
	// skipped has what the notes list, by what they say of it.
	skipped map[string][]string
	// err is the first that refuses the whole input.
	err error
}

type place struct{ file, namespace, digest string }

// Read fails only for a path that cannot be opened, and beyond the limits.
func Read(options Options) (manifests.Set, error) {
	r := &reader{
		Options: options, files: map[string]*file{}, used: map[string]bool{}, deployed: map[string]bool{}, mentioning: map[string]bool{},
		sources: map[string][]string{}, places: map[place]int{}, skipped: map[string][]string{},
	}
	for _, pattern := range options.Exclude {
		if !doublestar.ValidatePathPattern(pattern) {
			return r.set, fmt.Errorf("--exclude %q is not a pattern: it has an open [ or {", pattern)
		}
	}
	var named []string
	for _, path := range options.Paths {
		if slices.Contains(kustomizationNames, filepath.Base(path)) && isFile(path) {
			path = filepath.Dir(path)
		}
		if path != "-" && isFolder(path) {
			r.addFolder(path)
		} else {
			named = append(named, path)
		}
	}
	var all listing
	for _, each := range r.folders {
		r.walk(&all, entry{path: each.path}, nil)
	}
	for _, path := range named {
		r.readNamed(path)
	}
	r.readRoots(all)
	r.reportUnlisted(all)
	for _, what := range slices.Sorted(maps.Keys(r.skipped)) {
		r.set.Notes = append(r.set.Notes, what+": "+problem.Summarize(plan.Sorted(r.skipped[what]), ", "))
	}
	return r.set, r.err
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) skip(what, name string) { r.skipped[what] = append(r.skipped[what], name) }

// readNamed takes any kind of file, since a shell gives the output of a command as a pipe.
func (r *reader) readNamed(path string) {
	source, name := r.Stdin, "standard input"
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			r.fail(err)
			return
		}
		defer opened.Close()
		source, name = opened, path
		r.used[realPath(path)] = true
	}
	content, err := readLimited(name, source)
	set, limitErr := r.budget.Decode(manifests.File{Name: name, Path: "-", Content: content})
	r.fail(cmp.Or(err, limitErr))
	r.emit(set.Named(), deployment{by: "-"})
}

// readRoots reads what nothing else in the input builds on. What may deploy another part goes first, and that part is then not read by itself.
func (r *reader) readRoots(all listing) {
	bases, claims := map[string]bool{}, r.claims(all)
	for _, folder := range all.kustomizations {
		for _, reference := range r.kustomizationOf(folder).references() {
			bases[realPath(filepath.Join(folder, reference))] = true
		}
	}
	turns := map[string]int{}
	for _, root := range all.roots {
		turns[root.path] = claims.turnOf(root)
	}
	slices.SortStableFunc(all.roots, func(a, b entry) int {
		return cmp.Or(cmp.Compare(turns[a.path], turns[b.path]), plan.TrueFirst(a.isKustomization, b.isKustomization))
	})
	used := func(root entry) bool {
		if root.isKustomization {
			return bases[realPath(root.path)] || r.used[realPath(kustomizationIn(root.path))]
		}
		return r.used[realPath(root.path)]
	}
	for _, root := range all.roots {
		if r.err == nil && !used(root) {
			r.root = r.nameOfRoot(root)
			r.readRoot(root, deployment{})
		}
	}
	r.root = ""
}

// nameOfRoot is the same in two checkouts.
func (r *reader) nameOfRoot(root entry) string {
	path := root.path
	if !root.isKustomization || filepath.Base(path) == bootstrapSource {
		path = filepath.Dir(path)
	}
	_, name := r.namesOf(path)
	if len(r.folders) > 1 {
		name = filepath.ToSlash(filepath.Join(filepath.Base(r.folderOf(path).path), name))
	}
	return name
}

// readRoot says whether what it yields mentions netbird.io.
func (r *reader) readRoot(root entry, d deployment) (mentions bool) {
	switch {
	case !root.isKustomization:
		d.by = cmp.Or(d.by, r.fileAt(root.path).Path)
		return r.emit(r.asItStands(root), d)
	case r.kustomizationOf(root.path).isComponent():
		return false
	default:
		d.folder, d.by = root.path, cmp.Or(d.by, r.fileAt(kustomizationIn(root.path)).Path)
		return r.emit(r.build(d, nil), d)
	}
}

// emit adds what a deployment yields, and what that deploys in turn.
func (r *reader) emit(set manifests.Set, d deployment) (mentions bool) {
	for _, unread := range set.Unread {
		r.set.Unread, mentions = append(r.set.Unread, unread), mentions || unread.Mentions
	}
	for _, written := range set.Objects {
		object, err := r.substitute(written, d)
		if err != nil {
			r.set.Unread = append(r.set.Unread, unreadObject(written, err))
			continue
		}
		object.Namespace, object.DeployedBy = cmp.Or(object.Namespace, d.defaultNamespace), []string{d.by}
		if r.root != "" {
			object.Roots = []string{r.root}
		}
		for _, next := range r.deploymentsOf(object) {
			object.Followed = object.Followed || next.folder != "" && !next.isChart
			object.Shapes = r.deploy(next) || object.Shapes
		}
		r.add(object)
		mentions = mentions || object.Shapes || manifests.Mentions(object.JSON)
	}
	return mentions
}

// add has one object for all the ways in which a file yields the same.
func (r *reader) add(object manifests.Object) {
	at := place{realPath(object.File), object.Namespace, digest.Of([]byte(object.JSON))}
	if i, repeated := r.places[at]; repeated {
		r.set.Objects[i].DeployedBy = plan.Sorted(append(r.set.Objects[i].DeployedBy, object.DeployedBy...))
		r.set.Objects[i].Roots = plan.Sorted(slices.Concat(r.set.Objects[i].Roots, object.Roots))
		return
	}
	r.places[at], r.set.Objects = len(r.set.Objects), append(r.set.Objects, object)
}

var errUnlisted = errors.New("no kustomization of the input leads to it")

// reportUnlisted speaks of the files in kustomizations' folders that nothing has used. Only one beside a kustomization that was built is sure to stay out of the cluster.
func (r *reader) reportUnlisted(all listing) {
	for _, each := range all.nested {
		switch found := r.fileAt(each.path); {
		case r.used[realPath(each.path)]:
		case each.chart != "":
			r.emit(r.asItStands(each), deployment{by: found.Path})
		case !manifests.Mentions(found.Content):
		case r.used[realPath(kustomizationIn(filepath.Dir(each.path)))]:
			r.skip("left out, since the kustomization beside them does not list them", found.Path)
		default:
			unread := found.Unread(errUnlisted)
			unread.Unlisted = true
			r.set.Unread = append(r.set.Unread, unread)
		}
	}
}
