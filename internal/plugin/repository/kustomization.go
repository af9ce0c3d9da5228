package repository

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

var kustomizationNames = konfig.RecognizedKustomizationFileNames()

// kustomizationIn returns the path of a folder's, or nothing.
func kustomizationIn(folder string) string {
	for _, name := range kustomizationNames {
		if path := filepath.Join(folder, name); isFile(path) {
			return path
		}
	}
	return ""
}

type kustomization struct {
	types.Kustomization
	folder string
	file   *file
	// err is why it cannot be read.
	err error
}

func (r *reader) kustomizationOf(folder string) *kustomization {
	k := &kustomization{folder: folder, file: r.fileAt(kustomizationIn(folder))}
	text, err := manifests.Text(k.file.Content)
	if k.err = cmp.Or(k.file.err, err); k.err == nil {
		k.err = k.Unmarshal([]byte(text))
	}
	k.FixKustomization()
	return k
}

func (k *kustomization) isComponent() bool { return k.Kind == types.ComponentKind }

// references are the files and folders that it takes objects from.
func (k *kustomization) references() []string {
	return slices.Concat(k.Resources, k.Components, k.Generators, k.Transformers, k.Validators)
}

// patches has those of the old fields after the others.
//
//nolint:staticcheck // People's files have them.
func (k *kustomization) patches() []types.Patch {
	patches := slices.Clone(k.Patches)
	for _, merge := range k.PatchesStrategicMerge {
		patches = append(patches, types.Patch{Patch: string(merge)})
	}
	return append(patches, k.PatchesJson6902...)
}

// edit adds what Flux or Argo CD would.
func (k *kustomization) edit(edits types.Kustomization) {
	k.Namespace, k.NamePrefix, k.NameSuffix = cmp.Or(edits.Namespace, k.Namespace), cmp.Or(edits.NamePrefix, k.NamePrefix), cmp.Or(edits.NameSuffix, k.NameSuffix)
	k.Patches, k.Components, k.Labels = append(k.Patches, edits.Patches...), append(k.Components, edits.Components...), append(k.Labels, edits.Labels...)
	k.CommonAnnotations = labels.Merge(k.CommonAnnotations, edits.CommonAnnotations)
}

// remote has what kustomize takes for a URL or a Git repository.
var remote = regexp.MustCompile(`^(git::|[a-z]+://|[\w-]+@|github\.com[/:])`)

var (
	errRemote = errors.New("is not fetched")
	errPlugin = errors.New("needs a plugin, which is not run")
)

// keepLocal takes out all that would need the network or another program, and records it.
func (b *build) keepLocal(k *kustomization) {
	for _, list := range []*[]string{&k.Resources, &k.Components, &k.Generators, &k.Transformers, &k.Validators} {
		configures := list != &k.Resources && list != &k.Components
		*list = slices.DeleteFunc(*list, func(reference string) bool {
			return b.leavesOut(k, reference) || configures && b.isPlugin(k, reference, list == &k.Transformers)
		})
		for i, reference := range *list {
			// Whatever else kustomize may take for a repository, it does not with this in front.
			if inline := configures && strings.Contains(reference, ": "); !inline && !filepath.IsAbs(reference) {
				(*list)[i] = "./" + reference
			}
		}
	}
	for _, chart := range k.HelmCharts {
		b.addChart(k, chart)
	}
	k.HelmCharts, k.HelmGlobals = nil, nil
	// The sources of Secrets are seldom in Git.
	isMissing := func(source string) bool {
		_, err := os.Stat(filepath.Join(k.folder, source[strings.Index(source, "=")+1:]))
		return err != nil
	}
	for i := range k.SecretGenerator {
		sources := &k.SecretGenerator[i].KvPairSources
		sources.EnvSources, sources.FileSources = slices.DeleteFunc(sources.EnvSources, isMissing), slices.DeleteFunc(sources.FileSources, isMissing)
	}
}

func (b *build) leavesOut(k *kustomization, reference string) bool {
	switch {
	case remote.MatchString(strings.ToLower(reference)):
		left := manifests.File{Name: k.file.Name, Path: k.file.Path, Content: []byte(reference)}.Unread(fmt.Errorf("%s %w", reference, errRemote))
		left.Mentions = strings.Contains(strings.ToLower(reference), "netbird")
		b.leftOut.Unread = append(b.leftOut.Unread, left)
		b.skip("these name a remote resource, which is not fetched", k.file.Path)
	case !b.isExcluded(filepath.Join(k.folder, reference)):
		return false
	}
	b.partial = true
	return true
}

// configuration returns the content of a patch or a transformer, which is a file or stands inline.
func (b *build) configuration(k *kustomization, reference string) *file {
	if path := filepath.Join(k.folder, reference); isFile(path) {
		return b.use(path)
	}
	inline := &file{File: manifests.File{Name: k.file.Name, Path: k.file.Path, Content: []byte(reference)}}
	inline.set, inline.err = b.spent.Decode(inline.File)
	b.fail(inline.err)
	return inline
}

func (b *build) isPlugin(k *kustomization, reference string, transforms bool) bool {
	config := b.configuration(k, reference)
	if !slices.ContainsFunc(config.set.Objects, func(object manifests.Object) bool {
		return object.APIVersion != konfig.BuiltinPluginApiVersion || object.Kind == "HelmChartInflationGenerator"
	}) {
		return false
	}
	left := config.Unread(fmt.Errorf("it %w", errPlugin))
	left.Shapes = transforms
	b.leftOut.Unread, b.partial = append(b.leftOut.Unread, left), true
	b.skip("these need a plugin, which is not run", config.Path)
	return true
}

// addChart makes an object of a chart and its values, so that it can be compared as a HelmRelease is.
func (b *build) addChart(k *kustomization, chart types.HelmChart) {
	release := struct {
		Chart  types.HelmChart `json:"chart"`
		Values []string        `json:"values"`
	}{Chart: chart}
	for _, name := range append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...) {
		if path := filepath.Join(k.folder, name); isFile(path) {
			release.Values = append(release.Values, string(b.use(path).Content))
		}
	}
	// It was decoded from JSON.
	encoded, _ := json.Marshal(release)
	b.partial, b.leftOut.Objects = true, append(b.leftOut.Objects, manifests.Object{
		Kind: manifests.ChartKind, Namespace: cmp.Or(chart.Namespace, k.Namespace), Name: cmp.Or(chart.ReleaseName, chart.Name), JSON: encoded,
		File: k.file.Name, Place: k.file.Name, Path: k.file.Path,
	})
}

// checkPatches holds them to the limits, and notes those that may be meant for something that was left out.
// If the build is lenient, each gets a target, since only such a patch may match nothing.
func (b *build) checkPatches(k *kustomization) {
	var targeted []types.Patch
	for i, patch := range k.patches() {
		config := b.configuration(k, cmp.Or(patch.Path, patch.Patch))
		if b.patches = append(b.patches, config); patch.Target != nil && i < len(k.Patches) {
			targeted = append(targeted, patch)
		}
		for _, object := range config.set.Objects {
			if patch.Target == nil {
				target := resid.ResId{Gvk: resid.Gvk{Group: object.Group(), Kind: object.Kind}, Name: regexp.QuoteMeta(object.Name), Namespace: regexp.QuoteMeta(object.Namespace)}
				targeted = append(targeted, types.Patch{Patch: "---\n" + string(object.JSON), Target: &types.Selector{ResId: target}})
			}
		}
	}
	if b.lenient {
		k.Patches, k.PatchesStrategicMerge = targeted, nil //nolint:staticcheck // People's files have the old field.
	}
}
