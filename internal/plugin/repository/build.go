package repository

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// These are low since kustomize takes a kilobyte or two for each key and value.
const maxBuildValues, maxFileValues = 1_000_000, 400_000

// build is the file system of one run of kustomize. It gives each kustomization without what would leave this machine.
type build struct {
	filesys.FileSystem
	*reader
	deployment
	// resources are those of the kustomization that a folder without one gets.
	resources []string
	lenient   bool

	// spent counts each read, so that kustomizations which include each other many times over come to an end.
	spent manifests.Budget
	// partial says that something is left out of the result, and leftOut what.
	partial bool
	leftOut manifests.Set
	patches []*file
	// invalid is why a kustomization was refused, of which kustomize would only say that it found none.
	invalid error
}

func (r *reader) build(d deployment, resources []string) manifests.Set {
	d.folder = realPath(d.folder)
	b := &build{FileSystem: filesys.MakeFsOnDisk(), reader: r, deployment: d, resources: resources}
	built, err := b.run()
	if err != nil && b.partial {
		b = &build{FileSystem: b.FileSystem, reader: r, deployment: d, resources: resources, lenient: true}
		built, err = b.run()
	}
	if err != nil {
		return b.failure(cmp.Or(b.invalid, err))
	}
	set := b.leftOut
	mentions := false
	for _, each := range built.Resources() {
		objects := b.objectsOf(each)
		set.Add(objects)
		mentions = mentions || slices.ContainsFunc(objects.Objects, func(object manifests.Object) bool { return manifests.Mentions(object.JSON) })
	}
	for i := range set.Unread {
		set.Unread[i].Shapes = set.Unread[i].Shapes && mentions
	}
	for _, patch := range b.patches {
		if b.partial && manifests.Mentions(patch.Content) {
			set.Unread = append(set.Unread, patch.Unread(errors.New("a patch may be for an object that was not fetched or rendered")))
		}
	}
	return set
}

// processState is held while a build changes what the whole process shares.
var processState sync.Mutex

type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, fmt.Errorf("it %w", errRemote)
}

func (b *build) run() (built resmap.ResMap, err error) {
	// Kustomize has no option for either. It fetches a URL in any field that names a file, and warns on standard error.
	processState.Lock()
	transport, stderr := http.DefaultTransport, os.Stderr
	http.DefaultTransport, os.Stderr, jsonpatch.AccumulatedCopySizeLimit = noNetwork{}, nil, manifests.MaxFileBytes
	defer func() {
		http.DefaultTransport, os.Stderr = transport, stderr
		processState.Unlock()
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize failed: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	// As in Flux. ReadFile keeps it to the checkout.
	options.LoadRestrictions = types.LoadRestrictionsNone
	return krusty.MakeKustomizer(options).Run(b, b.folder)
}

var errOutside = errors.New("it is outside the repository")

// use reads a file for the build. A pull request must not get another file of the machine into the report.
func (b *build) use(path string) *file {
	resolved := realPath(path)
	if checkout := b.folderOf(b.folder).checkout; checkout != "" && !holds(checkout, resolved) || slices.Contains(strings.Split(filepath.ToSlash(resolved), "/"), ".git") {
		return &file{err: errOutside}
	}
	b.used[resolved] = true
	found := b.fileAt(path)
	b.fail(b.spent.Spend(found.Name, len(found.Content), len(found.set.Objects)))
	if b.spent.Values += found.values; b.spent.Values > maxBuildValues || found.values > maxFileValues {
		b.fail(manifests.LimitError{File: found.Name, Excess: fmt.Sprintf("one kustomization has more than %d keys and values, or %d in one file, which are the limits", maxBuildValues, maxFileValues)})
	}
	return found
}

// ReadFile implements filesys.FileSystem.
func (b *build) ReadFile(path string) ([]byte, error) {
	folder := filepath.Dir(path)
	isGenerated := b.resources != nil && path == filepath.Join(b.folder, kustomizationNames[0])
	k := &kustomization{Kustomization: types.Kustomization{Resources: slices.Clone(b.resources)}, folder: folder, file: &file{}}
	if !isGenerated {
		if !isFile(path) {
			return nil, fs.ErrNotExist
		}
		found := b.use(path)
		if err := cmp.Or(b.err, found.err); err != nil {
			return nil, err
		}
		if !slices.Contains(kustomizationNames, filepath.Base(path)) {
			return asText(found.Content), nil
		}
		if k = b.kustomizationOf(folder); k.err != nil {
			b.invalid = fmt.Errorf("%s: %w", k.file.Name, k.err)
			return nil, k.err
		}
	}
	if folder == b.folder {
		k.edit(b.edits)
	}
	b.keepLocal(k)
	b.checkPatches(k)
	k.BuildMetadata = []string{types.OriginAnnotations}
	encoded, err := json.Marshal(k.Kustomization)
	return encoded, cmp.Or(b.err, err)
}

// asText leaves what is no text for a generator to take as bytes.
func asText(content []byte) []byte {
	if text, err := manifests.Text(content); err == nil {
		return []byte(text)
	}
	return content
}

// objectsOf gives what was built the place where it is written.
func (b *build) objectsOf(built *resource.Resource) manifests.Set {
	origin, err := built.GetOrigin()
	source := b.fileAt(filepath.Join(b.folder, cmp.Or(origin, &resource.Origin{}).Path))
	if origin != nil && origin.Path == "" {
		source = b.fileAt(filepath.Join(b.folder, origin.ConfiguredIn))
	}
	err = errors.Join(err, built.SetOrigin(nil))
	encoded, encodeErr := built.MarshalJSON()
	if err = errors.Join(err, encodeErr); err != nil {
		unread := source.Unread(err)
		unread.Broken = true
		return manifests.Set{Unread: []manifests.Unread{unread}}
	}
	set, err := b.budget.Decode(manifests.File{Name: source.Name, Path: source.Path, Content: encoded})
	b.fail(err)
	for i, object := range set.Objects {
		set.Objects[i] = object.WrittenAt(source.originOf(object))
	}
	return set
}

// originOf returns the object of a file that another was built from. Its name may have got a prefix or a suffix, or been replaced.
func (f *file) originOf(built manifests.Object) manifests.Object {
	best, closest := manifests.Object{File: f.Name, Place: f.Name, Path: f.Path}, -1
	for _, written := range f.set.Objects {
		closeness := 0
		if written.Kind == built.Kind && strings.Contains(built.Name, written.Name) {
			closeness = 2 * len(written.Name)
			if written.Namespace == built.Namespace {
				closeness++
			}
		}
		if written.Kind == built.Kind && closeness > closest {
			best, closest = written, closeness
		}
	}
	return best
}

// failure has the path of each file that the build would have read, all with the place that is at fault.
func (b *build) failure(cause error) (set manifests.Set) {
	name, _ := b.namesOf(b.folder)
	var files []*file
	seen := map[string]bool{}
	for _, reference := range slices.Concat([]string{"."}, b.resources, b.edits.Components) {
		files = b.inputsAt(filepath.Join(b.folder, reference), seen, files)
	}
	// Kustomize's messages grow with each level, and end with the cause.
	text := cause.Error()
	if cut := strings.LastIndex(text, "accumulation err="); cut >= 0 {
		text = text[cut:]
	}
	at := manifests.File{Name: name}.Unread(fmt.Errorf("it cannot be built: %.600s", strings.ReplaceAll(text, b.folder, name)))
	if i := slices.IndexFunc(files, func(each *file) bool { return len(each.set.Unread) > 0 }); i >= 0 {
		at = files[i].set.Unread[0]
		at.Cause = fmt.Errorf("no kustomization with it can be built: %w", at.Cause)
	} else if own := kustomizationIn(b.folder); own != "" {
		at.File, at.Place = b.fileAt(own).Name, b.fileAt(own).Name
	}
	mentions := slices.ContainsFunc(append(b.patches, files...), func(each *file) bool { return manifests.Mentions(each.Content) })
	for _, each := range files {
		unread := each.Unread(at.Cause)
		unread.File, unread.Place, unread.Line = at.File, at.Place, at.Line
		unread.Broken, unread.Shapes = !b.partial && !strings.Contains(text, errRemote.Error()), mentions
		unread.Named = slices.ContainsFunc(b.folders, func(given folder) bool { return given.path == b.folder }) && len(set.Unread) == 0
		for _, object := range each.set.Objects {
			if object.Kind == "Service" {
				unread.Makes = append(unread.Makes, object.Name)
			}
		}
		set.Unread = append(set.Unread, unread)
	}
	return set
}

// inputsAt adds a file, or all that a folder's kustomization names.
func (b *build) inputsAt(path string, seen map[string]bool, files []*file) []*file {
	resolved := realPath(path)
	if seen[resolved] {
		return files
	}
	if seen[resolved] = true; isFile(path) {
		return append(files, b.use(path))
	}
	if kustomizationIn(path) == "" {
		return files
	}
	k := b.kustomizationOf(path)
	references := append(k.references(), filepath.Base(kustomizationIn(path)))
	for _, patch := range k.patches() {
		references = append(references, cmp.Or(patch.Path, patch.Patch))
	}
	slices.Reverse(references)
	for _, reference := range references {
		files = b.inputsAt(filepath.Join(path, reference), seen, files)
	}
	return files
}
