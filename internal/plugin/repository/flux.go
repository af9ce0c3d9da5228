package repository

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

const (
	fluxGroup = "kustomize.toolkit.fluxcd.io"
	// bootstrapSource is the name that Flux gives the repository which it was set up from.
	bootstrapSource = "flux-system"
)

type fluxKustomization struct {
	Spec struct {
		Path            string
		SourceRef       struct{ Kind, Name string }
		TargetNamespace string
		NamePrefix      string
		NameSuffix      string
		Patches         []types.Patch
		Components      []string
		CommonMetadata  struct{ Labels, Annotations map[string]string }
		PostBuild       *postBuild
	}
}

type postBuild struct {
	// Substitute has its values as JSON, since Flux's own substitution can leave a number there.
	Substitute     map[string]json.RawMessage
	SubstituteFrom []struct{ Kind, Name string }
}

func (r *reader) fluxDeployments(object manifests.Object) []deployment {
	var decoded fluxKustomization
	if json.Unmarshal(object.JSON, &decoded) != nil {
		return []deployment{{}}
	}
	spec := decoded.Spec
	d := deployment{postBuild: spec.PostBuild, edits: types.Kustomization{
		Namespace: spec.TargetNamespace, NamePrefix: spec.NamePrefix, NameSuffix: spec.NameSuffix, Patches: spec.Patches, Components: spec.Components,
		CommonAnnotations: spec.CommonMetadata.Annotations,
	}}
	if len(spec.CommonMetadata.Labels) > 0 {
		d.edits.Labels = []types.Label{{Pairs: spec.CommonMetadata.Labels}}
	}
	switch own, theirs := r.sources[bootstrapSource], r.sources[spec.SourceRef.Name]; {
	case spec.SourceRef.Kind == "GitRepository" && len(own) > 0 && len(theirs) > 0 && !slices.ContainsFunc(theirs, func(name string) bool { return slices.Contains(own, name) }):
		// It is another repository, though this one may have a folder of that name.
	case spec.SourceRef.Kind == "ExternalArtifact":
		// It is usually made of the folder that it is named after.
		d.folder = r.locate(object, path.Join(spec.SourceRef.Name, spec.Path))
	case spec.SourceRef.Name == bootstrapSource, !isTop(spec.Path):
		d.folder = r.locate(object, spec.Path)
	}
	return []deployment{d}
}

// addSource remembers the name of the repository that a GitRepository stands for, which is the same over SSH and HTTPS.
func (r *reader) addSource(object manifests.Object) {
	var source struct{ Spec struct{ URL string } }
	if object.Kind == "GitRepository" && json.Unmarshal(object.JSON, &source) == nil && source.Spec.URL != "" && !strings.Contains(source.Spec.URL, "${") {
		r.sources[object.Name] = append(r.sources[object.Name], strings.TrimSuffix(strings.ToLower(path.Base(source.Spec.URL)), ".git"))
	}
}

// isTop is true for a path that every repository has, and so says nothing of which is meant.
func isTop(text string) bool { return path.Clean("/"+text) == "/" }

// substitute fills in variables as Flux does. One that a ConfigMap or a Secret may give stays as it is.
func (r *reader) substitute(object manifests.Object, d deployment) (manifests.Object, error) {
	const optOut = fluxGroup + "/substitute"
	var written metav1.PartialObjectMetadata
	if d.postBuild == nil || len(d.postBuild.Substitute)+len(d.postBuild.SubstituteFrom) == 0 || !bytes.Contains(object.JSON, []byte("${")) ||
		json.Unmarshal(object.JSON, &written) == nil && (written.Labels[optOut] == "disabled" || written.Annotations[optOut] == "disabled") {
		return object, nil
	}
	// In YAML, a variable can become a number or a list.
	text, err := yaml.JSONToYAML(object.JSON)
	if err != nil {
		return object, err
	}
	filled, err := envsubst.Eval(string(text), func(name string) (string, bool) {
		value := d.postBuild.valueOf(name)
		if r.fail(r.budget.Spend(object.File, len(value), 0)); r.err != nil {
			return "", false
		}
		return value, true
	})
	if err != nil {
		return object, fmt.Errorf("its variables cannot be filled in: %w", err)
	}
	set, err := r.budget.Decode(manifests.File{Name: object.File, Content: []byte(filled)})
	if r.fail(err); len(set.Objects) != 1 {
		return object, errors.New("once its variables are filled in, it is no longer one object")
	}
	return set.Objects[0].WrittenAt(object), nil
}

func (p *postBuild) valueOf(name string) (value string) {
	switch encoded, given := p.Substitute[name]; {
	case given && json.Unmarshal(encoded, &value) != nil:
		return string(encoded)
	case !given && len(p.SubstituteFrom) > 0:
		return "${" + name + "}"
	default:
		return value
	}
}
