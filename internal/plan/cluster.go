package plan

import (
	"cmp"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

type Object interface {
	metav1.Object
	runtime.Object
}

type Presence int

// The answers. Unknown is for a namespace that cannot be read.
const (
	Absent Presence = iota
	Found
	Unknown
)

// Cluster looks up Kubernetes objects that are already in memory. They must not be modified.
type Cluster interface {
	// Lookup fills in the object with the key, of into's kind.
	Lookup(key types.NamespacedName, into Object) Presence
	// Get is for the planned object's own namespace. If that has become unreadable, the plan is dropped.
	Get(key types.NamespacedName, into Object) (found bool)
	// Find returns the objects that an index has under a value.
	Find(index *Index, value string) []Object
	// Declares says whether an object of this cluster has the owner's kind, namespace and name, or may have.
	Declares(owner account.Owner) bool
}

// Find returns the objects that an index has under a value, by namespace and name.
func Find[T Object](cluster Cluster, index *Index, value string) []T {
	found := Each(cluster.Find(index, value), As[T])
	slices.SortFunc(found, func(a, b T) int { return CompareKeys(a, b) })
	return found
}

// As asserts an object's type.
func As[T Object](object Object) T { return object.(T) }

// FindOthers leaves out the object that is being planned.
func FindOthers[T Object](p *Planner, index *Index, value string) []T {
	return slices.DeleteFunc(Find[T](p.Input.Cluster, index, value), func(other T) bool {
		return KindOf(other) == KindOf(p.Object) && KeyOf(other) == KeyOf(p.Object)
	})
}

func (p *Planner) LocalKey(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: p.Object.GetNamespace(), Name: name}
}

// IsDeclared says whether a marker is that of an object in this cluster, or may be.
func (p *Planner) IsDeclared(marker account.Marker) bool {
	return marker.Cluster == p.Owner.Cluster && p.Settings.Watches(marker.Namespace) && (p.IsUnreadable(marker.Namespace) || p.Input.Cluster.Declares(marker.Owner))
}

// KindOf goes by the Go type, because typed objects from the cache have no kind set.
func KindOf(object Object) string { return reflect.TypeOf(object).Elem().Name() }

func BlankOf(object Object) Object {
	return reflect.New(reflect.TypeOf(object).Elem()).Interface().(Object)
}

func KeyOf(object Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func Describe(object Object) string { return KindOf(object) + " " + KeyOf(object).String() }

func IsDeleting(object Object) bool { return object.GetDeletionTimestamp() != nil }

// IsLeaving says that an object is being deleted, and takes its NetBird objects with it.
func IsLeaving(object v1alpha1.Object) bool {
	return IsDeleting(object) && object.GetLifecycle().DeletionPolicy != v1alpha1.DeletionPolicyOrphan
}

// Exists tells an object that was read from a blank one.
func Exists(object Object) bool { return object.GetUID() != "" }

func CompareKeys(a, b Object) int {
	return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
}

// ConditionOf returns a blank condition if the object has none of the type.
func ConditionOf(object v1alpha1.Object, conditionType string) metav1.Condition {
	for _, condition := range object.GetConditions() {
		if condition.Type == conditionType {
			return condition
		}
	}
	return metav1.Condition{}
}

func IsTrue(object v1alpha1.Object, conditionType string) bool {
	return ConditionOf(object, conditionType).Status == metav1.ConditionTrue
}

func (p *Planner) IsUnreadable(namespace string) bool {
	return slices.Contains(p.Input.Unreadable, namespace)
}

func (p *Planner) IsReadable(namespace string) bool {
	return p.Settings.Watches(namespace) && !p.IsUnreadable(namespace)
}
