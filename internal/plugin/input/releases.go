package input

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// Release is something that a chart or another repository turns into objects.
type Release struct {
	// ID is that of the object, or of the values file.
	ID string
	// namespace is empty if it is not known.
	namespace string
	names     []string
}

// IsRelease includes a local chart's values, and a GitOps object whose path has not been read.
func IsRelease(object manifests.Object) bool {
	return object.Chart != "" || !object.Followed && slices.Contains([]string{"HelmRelease", "HelmChart", "Application", "ApplicationSet", manifests.ChartKind}, object.Kind)
}

// Releases returns those of the input.
func (in Input) Releases() (releases []Release) {
	for _, object := range in.Others {
		if !IsRelease(object) {
			continue
		}
		var fields struct {
			Spec struct {
				TargetNamespace, ReleaseName string
				Destination                  struct{ Namespace string }
				Values                       struct{ FullnameOverride string }
			}
		}
		// What is of another type stays blank.
		_ = json.Unmarshal(object.JSON, &fields)
		spec := fields.Spec
		releases = append(releases, Release{
			ID: object.String(), namespace: cmp.Or(spec.TargetNamespace, spec.Destination.Namespace, object.Namespace),
			names: []string{cmp.Or(object.Chart, object.Name), spec.ReleaseName, spec.Values.FullnameOverride},
		})
	}
	return releases
}

// MakersOf returns the releases that may make a Service: those that it is named after, or else all of its namespace.
func MakersOf(service types.NamespacedName, releases []Release) (ids []string, byName bool) {
	var neighbours []string
	for _, release := range releases {
		if release.namespace == service.Namespace {
			neighbours = append(neighbours, release.ID)
		}
		if cmp.Or(release.namespace, service.Namespace) == service.Namespace && IsNamedAfter(service.Name, release.names) {
			ids = append(ids, release.ID)
		}
	}
	if len(ids) == 0 {
		return neighbours, false
	}
	return ids, true
}

// IsNamedAfter says whether one name has all the words of the other, as charts name their Services.
func IsNamedAfter(service string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && (strings.Contains("-"+service+"-", "-"+name+"-") || strings.Contains("-"+name+"-", "-"+service+"-"))
	})
}

// ours finds an annotation, a class or an apiVersion of ours, and not a link to NetBird's site.
var ours = regexp.MustCompile(`(?i)(^|[^./]|gateway\.)netbird\.io/\w|netbird\.io~1`)

// Addresses says that text has something for the operator in it.
func Addresses(text []byte) bool { return manifests.Mentions(text) && ours.Match(text) }

// Unjudged lists what mentions netbird.io and is not turned into objects here. What is broken is left out.
func (in Input) Unjudged() []NotJudged {
	list := []NotJudged{}
	for _, unread := range in.Unread {
		if unread.Mentions && !unread.Broken {
			list = append(list, NotJudged{File: unread.File, Line: unread.Line, Reason: unread.Cause.Error()})
		}
	}
	for _, object := range in.Others {
		switch entry := (NotJudged{File: object.File, Object: object.String()}); {
		case object.Kind == "" && manifests.Mentions(object.JSON):
			list = append(list, NotJudged{File: object.File, Line: object.Line(""), Reason: "it mentions netbird.io, and is no manifest"})
		case IsRelease(object) && Addresses(object.JSON):
			entry.Line, entry.Reason = object.Line(""), "it mentions netbird.io, and what it makes is not rendered: give that too, as from helm template"
			list = append(list, entry)
		}
	}
	return list
}

// Mentions says that the input has netbird.io in something that is no object.
func (in Input) Mentions() bool {
	return len(in.Unjudged()) > 0 || slices.ContainsFunc(in.Unread, func(unread manifests.Unread) bool { return unread.Mentions })
}
