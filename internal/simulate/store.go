package simulate

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Cluster is a reconcile.Cluster in memory. Its objects are replaced, never modified. The zero value is empty.
type Cluster struct {
	// Now is the time of creations and deletions.
	Now func() metav1.Time
	// Admit may edit what is applied. Previous is nil for a new object.
	Admit func(object, previous plan.Object)
	// Changed hears of each change once it is stored, with nil for an object that is new or gone.
	// Own says that the object's own pass made it.
	Changed func(before, after plan.Object, own bool)

	tables map[string]*table
	// dependents has the objects that an object owns, by its UID.
	dependents map[types.UID][]Key
	created    int
}

type Key struct {
	Kind string
	types.NamespacedName
}

func KeyOf(object plan.Object) Key { return Key{plan.KindOf(object), plan.KeyOf(object)} }

func (k Key) String() string { return k.Kind + " " + k.NamespacedName.String() }

type objectsByName map[types.NamespacedName]plan.Object

func (o objectsByName) sorted() []plan.Object {
	return slices.SortedFunc(maps.Values(o), func(a, b plan.Object) int { return compareNames(plan.KeyOf(a), plan.KeyOf(b)) })
}

func NewKey(kind, namespace, name string) Key {
	return Key{kind, types.NamespacedName{Namespace: namespace, Name: name}}
}

func compareNames(a, b types.NamespacedName) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// table has the objects of one kind. An index is built when it is first asked.
type table struct {
	objects objectsByName
	indexes map[*plan.Index]index
}

type index map[string]objectsByName

func (i index) add(values []string, object plan.Object) {
	for _, value := range values {
		if i[value] == nil {
			i[value] = objectsByName{}
		}
		i[value][plan.KeyOf(object)] = object
	}
}

// valuesOf has none for an object in another version of the index's kind.
func valuesOf(by *plan.Index, object plan.Object) []string {
	if reflect.TypeOf(object) != reflect.TypeOf(by.Blank) {
		return nil
	}
	return by.Values(object)
}

func (c *Cluster) table(kind string) *table {
	if c.tables == nil {
		c.tables, c.dependents = map[string]*table{}, map[types.UID][]Key{}
	}
	if c.tables[kind] == nil {
		c.tables[kind] = &table{objects: objectsByName{}, indexes: map[*plan.Index]index{}}
	}
	return c.tables[kind]
}

// Object returns nil if there is none.
func (c *Cluster) Object(key Key) plan.Object { return c.table(key.Kind).objects[key.NamespacedName] }

func (c *Cluster) Objects(kind string) []plan.Object { return c.table(kind).objects.sorted() }

// set removes the object if next is nil.
func (c *Cluster) set(key Key, next plan.Object, own bool) {
	t := c.table(key.Kind)
	previous := t.objects[key.NamespacedName]
	if t.objects[key.NamespacedName] = next; next == nil {
		delete(t.objects, key.NamespacedName)
	}
	for by, byValue := range t.indexes {
		for _, value := range valuesOf(by, previous) {
			delete(byValue[value], key.NamespacedName)
		}
		byValue.add(valuesOf(by, next), next)
	}
	if c.Changed != nil {
		c.Changed(previous, next, own)
	}
}

// Get implements reconcile.Cluster, like the other methods with a context.
func (c *Cluster) Get(_ context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	stored := c.Object(Key{plan.KindOf(into), key})
	found := reflect.TypeOf(stored) == reflect.TypeOf(into)
	if found {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(stored).Elem())
	}
	return found, nil
}

func (c *Cluster) GetLive(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	return c.Get(ctx, key, into)
}

func (c *Cluster) Find(_ context.Context, by *plan.Index, value string) ([]plan.Object, error) {
	t := c.table(plan.KindOf(by.Blank))
	if t.indexes[by] == nil {
		t.indexes[by] = index{}
		for _, object := range t.objects {
			t.indexes[by].add(valuesOf(by, object), object)
		}
	}
	return slices.Collect(maps.Values(t.indexes[by][value])), nil
}

func (c *Cluster) List(_ context.Context, blank plan.Object, namespace string) (objects []plan.Object, _ error) {
	for key, object := range c.table(plan.KindOf(blank)).objects {
		if namespace == "" || key.Namespace == namespace {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

func (c *Cluster) ListLive(_ context.Context, blank plan.Object, namespace string, options metav1.ListOptions, visit func(plan.Object)) error {
	selector, err := labels.Parse(options.LabelSelector)
	if err != nil {
		return err
	}
	for _, object := range c.Objects(cmp.Or(blank.GetObjectKind().GroupVersionKind().Kind, plan.KindOf(blank))) {
		// The only field that plans select by is a pod's phase.
		pod, isPod := object.(*corev1.Pod)
		finished := isPod && options.FieldSelector != "" && (pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed)
		if (namespace == "" || object.GetNamespace() == namespace) && selector.Matches(labels.Set(object.GetLabels())) && !finished {
			visit(object)
		}
	}
	return nil
}

func (*Cluster) Unreadable(context.Context) []string             { return nil }
func (*Cluster) Serves(context.Context, *plan.Kind, string) bool { return true }
func (*Cluster) Event(plan.Object, string, string, string)       {}
