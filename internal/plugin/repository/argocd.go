package repository

import (
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

const argoGroup = "argoproj.io"

type applicationSpec struct {
	Source      *applicationSource
	Sources     []applicationSource
	Destination struct{ Namespace string }
}

type applicationSource struct {
	Path      string
	Directory struct{ Recurse bool }
	Kustomize struct {
		Namespace, NamePrefix, NameSuffix string
		CommonLabels, CommonAnnotations   map[string]string
		Patches                           []types.Patch
		Components                        []string
	}
}

func (s applicationSpec) sources() []applicationSource {
	if len(s.Sources) == 0 && s.Source != nil {
		return []applicationSource{*s.Source}
	}
	return s.Sources
}

func (s applicationSource) deployment(folder, namespace string) deployment {
	edits := s.Kustomize
	var common []types.Label
	if len(edits.CommonLabels) > 0 {
		common = []types.Label{{Pairs: edits.CommonLabels, IncludeSelectors: true}}
	}
	return deployment{
		folder: folder, defaultNamespace: namespace, flat: !s.Directory.Recurse, isChart: folder != "" && isChart(folder) && kustomizationIn(folder) == "",
		edits: types.Kustomization{
			Namespace: edits.Namespace, NamePrefix: edits.NamePrefix, NameSuffix: edits.NameSuffix, Patches: edits.Patches, Components: edits.Components,
			Labels: common, CommonAnnotations: edits.CommonAnnotations,
		},
	}
}

func (r *reader) applicationDeployments(object manifests.Object) (found []deployment) {
	var application struct{ Spec applicationSpec }
	if json.Unmarshal(object.JSON, &application) != nil {
		return []deployment{{}}
	}
	for _, source := range application.Spec.sources() {
		if !isTop(source.Path) {
			found = append(found, source.deployment(r.locate(object, source.Path), application.Spec.Destination.Namespace))
		}
	}
	return found
}

// The parameters of a Git generator's directories, in both of Argo CD's template syntaxes.
var (
	pathParameter     = regexp.MustCompile(`\{\{\s*(path|\.path\.path)\s*\}\}`)
	basenameParameter = regexp.MustCompile(`\{\{\s*\.?path\.basename\s*\}\}`)
)

type directoryPattern struct {
	Path    string
	Exclude bool
}

// applicationSetDeployments knows the generator of a repository's folders. What any other makes is not followed.
func (r *reader) applicationSetDeployments(object manifests.Object) (found []deployment) {
	var set struct {
		Spec struct {
			Generators []struct {
				Git struct{ Directories []directoryPattern }
			}
			Template struct{ Spec applicationSpec }
		}
	}
	if json.Unmarshal(object.JSON, &set) != nil {
		return nil
	}
	template := set.Spec.Template.Spec
	for _, generator := range set.Spec.Generators {
		for _, matched := range r.directories(object, generator.Git.Directories) {
			namespace := basenameParameter.ReplaceAllLiteralString(template.Destination.Namespace, path.Base(matched))
			if strings.Contains(namespace, "{{") {
				namespace = ""
			}
			for _, source := range template.sources() {
				if pathParameter.MatchString(source.Path) {
					found = append(found, source.deployment(r.locate(object, pathParameter.ReplaceAllLiteralString(source.Path, matched)), namespace))
				}
			}
		}
	}
	return found
}

// directories returns those that the patterns select, from the top of the repository.
func (r *reader) directories(object manifests.Object, patterns []directoryPattern) (matched []string) {
	for _, pattern := range patterns {
		fixed, rest := doublestar.SplitPattern(pattern.Path)
		base := r.locate(object, fixed)
		if pattern.Exclude || base == "" {
			continue
		}
		found, _ := filepath.Glob(filepath.Join(base, filepath.Clean(string(filepath.Separator)+rest)))
		for _, folder := range found {
			within, _ := filepath.Rel(base, folder)
			name := path.Join(fixed, filepath.ToSlash(within))
			if isFolder(folder) && !strings.HasPrefix(path.Base(name), ".") && !slices.ContainsFunc(patterns, func(other directoryPattern) bool {
				return other.Exclude && doublestar.MatchUnvalidated(other.Path, name)
			}) {
				matched = append(matched, name)
			}
		}
	}
	return matched
}
