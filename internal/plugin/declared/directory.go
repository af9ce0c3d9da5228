package declared

import (
	"cmp"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
)

// Directory pairs names with ids, as far as the Group objects tell.
type Directory struct {
	objects      map[types.NamespacedName]access.Group
	byName, byID map[string]access.Group
}

// NewDirectory believes a pairing only while its Group is Ready: during a rename, spec and status disagree.
func NewDirectory(objects []*v1alpha1.Group) Directory {
	d := Directory{objects: map[types.NamespacedName]access.Group{}, byName: map[string]access.Group{}, byID: map[string]access.Group{}}
	for _, object := range objects {
		group := access.Group{Name: object.Spec.Name, ID: object.Status.GroupID}
		if health.Ready(object) {
			d.byName[group.Name], d.byID[group.ID] = group, group
		}
		d.objects[types.NamespacedName{Namespace: object.Namespace, Name: object.Name}] = group
	}
	return d
}

func (d Directory) Lookup(text string) access.Group {
	return cmp.Or(d.byName[text], d.byID[text], access.Group{Name: text})
}

// Resolve follows the references of an object in a namespace.
func (d Directory) Resolve(namespace string, refs ...v1alpha1.GroupReference) []access.Group {
	groups := make([]access.Group, len(refs))
	for i, ref := range refs {
		switch {
		case ref.LocalRef != nil:
			key := types.NamespacedName{Namespace: namespace, Name: ref.LocalRef.Name}
			groups[i] = cmp.Or(d.objects[key], access.Group{LocalRef: key.String()})
		case ref.ID != "":
			groups[i] = cmp.Or(d.byID[ref.ID], access.Group{ID: ref.ID})
		default:
			groups[i] = cmp.Or(d.byName[ref.Name], access.Group{Name: ref.Name})
		}
	}
	return groups
}
