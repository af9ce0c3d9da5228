package diff

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// side is the cluster and the account before a change, or after it. Against a cluster, the first has only Others of an input.
type side struct {
	input.Input
	// declared has the input's objects.
	declared map[simulate.Key]input.Object
	access   audit.State
	findings []preview.Finding
	objects  map[simulate.Key]plan.Object
	// keys has those of the objects that are not made up, by kind and in order.
	keys map[string][]simulate.Key
	// origins has, for a child, the declared object that it was made for.
	origins map[simulate.Key]simulate.Key
	// bearing are the objects that the operator serves, and the Services that they lead to.
	bearing, assumed map[simulate.Key]bool
}

func sideOf(p *preview.Preview, access audit.State) side {
	s := side{
		access: access, findings: p.Findings(), objects: map[simulate.Key]plan.Object{}, keys: map[string][]simulate.Key{},
		origins: map[simulate.Key]simulate.Key{}, bearing: map[simulate.Key]bool{}, assumed: map[simulate.Key]bool{},
	}
	for _, blank := range append(kube.DeclaredKinds(), &appsv1.Deployment{}) {
		for _, object := range p.Cluster.Objects(plan.KindOf(blank)) {
			key := simulate.KeyOf(object)
			s.objects[key], s.origins[key] = object, simulate.KeyOf(p.Origin(object))
			if p.IsAssumed(object) {
				s.assumed[key] = true
			} else {
				s.keys[key.Kind] = append(s.keys[key.Kind], key)
			}
			if p.Serves(object) {
				s.bearing[key] = true
			}
			if resource, isResource := object.(*v1alpha1.NetworkResource); isResource && resource.Spec.ServiceRef != nil {
				// A made-up resource may well be that of the Service with its name.
				name := resource.Spec.ServiceRef.Name
				if s.assumed[key] {
					name = key.Name
				}
				s.bearing[simulate.NewKey("Service", key.Namespace, name)] = true
			}
		}
	}
	return s
}

func compareKeys(a, b simulate.Key) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

func declaredIn(in input.Input) map[simulate.Key]input.Object {
	declared := make(map[simulate.Key]input.Object, len(in.Objects))
	for _, object := range in.Objects {
		declared[simulate.KeyOf(object.Object)] = object
	}
	return declared
}

// objectOf returns nil for one that is made up too.
func objectOf[T plan.Object](s side, key simulate.Key) (object T) {
	if found, exists := s.objects[key].(T); exists && !s.assumed[key] {
		object = found
	}
	return object
}

func allOf[T plan.Object](s side) []T {
	var blank T
	return plan.Each(s.keys[plan.KindOf(blank)], func(key simulate.Key) T { return objectOf[T](s, key) })
}

// pairs visits each object of a kind with its former self. Either may be nil.
func pairs[T plan.Object](c comparison, visit func(key simulate.Key, was, now T)) {
	var blank T
	keys := slices.Concat(c.after.keys[plan.KindOf(blank)], c.before.keys[plan.KindOf(blank)])
	slices.SortFunc(keys, compareKeys)
	for _, key := range slices.Compact(keys) {
		visit(key, objectOf[T](c.before, key), objectOf[T](c.after, key))
	}
}
