package preview

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

type objectKey struct {
	kind string
	types.NamespacedName
}

func keyOf(object plan.Object) objectKey { return objectKey{plan.KindOf(object), plan.KeyOf(object)} }

func (k objectKey) topic() wake.Topic {
	return wake.Topic{Source: k.kind, Field: k.Namespace, Key: k.Name}
}

type objectsByKey map[types.NamespacedName]plan.Object

// store is a cluster's objects. They are replaced, never modified.
type store struct {
	hub   *wake.Hub
	kinds map[string]objectsByKey
	// indexes are built when they are first asked.
	indexes map[string]map[*plan.Index]map[string]objectsByKey
}

func (s *store) get(key objectKey) plan.Object { return s.kinds[key.kind][key.NamespacedName] }

func (s *store) list(kind string) []plan.Object {
	return slices.SortedFunc(maps.Values(s.kinds[kind]), func(a, b plan.Object) int { return compareKeys(plan.KeyOf(a), plan.KeyOf(b)) })
}

func compareKeys(a, b types.NamespacedName) int {
	if a.Namespace != b.Namespace {
		return strings.Compare(a.Namespace, b.Namespace)
	}
	return strings.Compare(a.Name, b.Name)
}

// set removes the object if next is nil, and wakes those who read it.
func (s *store) set(key objectKey, next plan.Object) {
	previous, topics := s.get(key), []wake.Topic{key.topic()}
	if s.kinds[key.kind] == nil {
		s.kinds[key.kind] = objectsByKey{}
	}
	if s.kinds[key.kind][key.NamespacedName] = next; next == nil {
		delete(s.kinds[key.kind], key.NamespacedName)
	}
	for index, byValue := range s.indexes[key.kind] {
		if previous != nil {
			for _, value := range index.Values(previous) {
				delete(byValue[value], key.NamespacedName)
				topics = append(topics, indexTopic(index, value))
			}
		}
		if next != nil {
			topics = append(topics, addTo(index, byValue, next)...)
		}
	}
	s.hub.Publish(wake.Routine, nil, topics...)
}

func indexTopic(index *plan.Index, value string) wake.Topic {
	return wake.Topic{Source: "index", Field: index.Name, Key: value}
}

func addTo(index *plan.Index, byValue map[string]objectsByKey, object plan.Object) (topics []wake.Topic) {
	for _, value := range index.Values(object) {
		if byValue[value] == nil {
			byValue[value] = objectsByKey{}
		}
		byValue[value][plan.KeyOf(object)], topics = object, append(topics, indexTopic(index, value))
	}
	return topics
}

func (s *store) find(index *plan.Index, value string) []plan.Object {
	kind := plan.KindOf(index.Blank)
	if s.indexes[kind] == nil {
		s.indexes[kind] = map[*plan.Index]map[string]objectsByKey{}
	}
	if s.indexes[kind][index] == nil {
		s.indexes[kind][index] = map[string]objectsByKey{}
		for _, object := range s.kinds[kind] {
			addTo(index, s.indexes[kind][index], object)
		}
	}
	return slices.Collect(maps.Values(s.indexes[kind][index][value]))
}

// reader is plan.Cluster for one object's plan, which is made again when anything that it read changes.
type reader struct {
	store    *store
	settings *plan.Settings
	watcher  *wake.Watcher
}

func (r reader) Get(key types.NamespacedName, into plan.Object) bool {
	wanted := objectKey{plan.KindOf(into), key}
	r.watcher.Watch(wanted.topic())
	found := r.store.get(wanted)
	if found != nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(found).Elem())
	}
	return found != nil
}

func (r reader) Find(index *plan.Index, value string) []plan.Object {
	r.watcher.Watch(indexTopic(index, value))
	return r.store.find(index, value)
}

func (r reader) Declares(owner account.Owner) bool {
	key := objectKey{owner.Kind, types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name}}
	// Only a shortened name cannot be looked up.
	if r.watcher.Watch(key.topic()); !strings.Contains(owner.Name, "~") {
		return r.store.get(key) != nil
	}
	return slices.ContainsFunc(r.store.list(owner.Kind), func(object plan.Object) bool { return r.settings.OwnerOf(object) == owner })
}

// read returns a blank object if there is none.
func read[T any, P interface {
	*T
	plan.Object
}](cluster plan.Cluster, namespace, name string) P {
	object := P(new(T))
	cluster.Get(types.NamespacedName{Namespace: namespace, Name: name}, object)
	return object
}
