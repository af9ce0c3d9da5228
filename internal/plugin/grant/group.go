package grant

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
)

// Certainty is an answer that the evidence may not settle. Its values are ordered, so min is "and" and max is "or".
type Certainty int

// The answers.
const (
	No Certainty = iota
	Maybe
	Yes
)

func certainly(holds bool) Certainty {
	if holds {
		return Yes
	}
	return No
}

// Group is as much as is known of a NetBird group.
type Group struct {
	Name, ID string
	// LocalRef is all there is of a Group object that is missing or may not be read.
	LocalRef string
}

func (g Group) String() string {
	switch {
	case g.Name != "":
		return g.Name
	case g.ID != "":
		return "id " + g.ID
	default:
		return "Group " + g.LocalRef
	}
}

// Is compares by whatever both are known by.
func (g Group) Is(other Group) Certainty {
	switch {
	case g.ID != "" && other.ID != "":
		return certainly(g.ID == other.ID)
	case g.Name != "" && other.Name != "":
		return certainly(g.Name == other.Name)
	// What a user types may be an id.
	case g.ID != "" && g.ID == other.Name:
		return Yes
	default:
		return Maybe
	}
}

// Includes says whether every peer of one group is in some of the others.
func Includes(groups []Group, wanted Group) (answer Certainty) {
	for _, group := range groups {
		answer = max(answer, group.Is(wanted), certainly(group.Name == netbird.AllGroup))
	}
	return answer
}

// Names lists groups for people.
func Names(groups []Group) string {
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = group.String()
	}
	return cmp.Or(strings.Join(names, ", "), "nobody")
}

// Directory pairs names with ids, as far as the Group objects tell.
type Directory struct {
	objects      map[types.NamespacedName]Group
	byName, byID map[string]Group
}

// NewDirectory believes a pairing only while its Group is Ready: during a rename, spec and status disagree.
func NewDirectory(objects []*v1alpha1.Group) Directory {
	d := Directory{objects: map[types.NamespacedName]Group{}, byName: map[string]Group{}, byID: map[string]Group{}}
	for _, object := range objects {
		group := Group{Name: object.Spec.Name, ID: object.Status.GroupID}
		if health.Ready(object) {
			d.byName[group.Name], d.byID[group.ID] = group, group
		}
		d.objects[types.NamespacedName{Namespace: object.Namespace, Name: object.Name}] = group
	}
	return d
}

// Lookup takes a name or an id.
func (d Directory) Lookup(text string) Group {
	return cmp.Or(d.byName[text], d.byID[text], Group{Name: text})
}

// Resolve follows the references of an object in a namespace.
func (d Directory) Resolve(namespace string, refs ...v1alpha1.GroupReference) []Group {
	groups := make([]Group, len(refs))
	for i, ref := range refs {
		switch {
		case ref.LocalRef != nil:
			key := types.NamespacedName{Namespace: namespace, Name: ref.LocalRef.Name}
			groups[i] = cmp.Or(d.objects[key], Group{LocalRef: key.String()})
		case ref.ID != "":
			groups[i] = cmp.Or(d.byID[ref.ID], Group{ID: ref.ID})
		default:
			groups[i] = cmp.Or(d.byName[ref.Name], Group{Name: ref.Name})
		}
	}
	return groups
}
