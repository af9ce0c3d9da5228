package reconcile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// ObjectTopic changes with one Kubernetes object.
func ObjectTopic(kind string, key types.NamespacedName) wake.Topic {
	return wake.Topic{Source: kind, Field: key.Namespace, Key: key.Name}
}

// IndexTopic changes with the objects that an index has under a value.
func IndexTopic(index *plan.Index, value string) wake.Topic {
	return wake.Topic{Source: "index", Field: index.Name, Key: value}
}

// Feed turns the changes to one type of object into the topics that plans watch.
type Feed struct {
	plan.Watch
	// Index is set for the feed of one.
	Index  *plan.Index
	Topics func(plan.Object) []wake.Topic
}

// Feeds returns those that the kinds and their orphans need. The cluster must hold each change before it is published.
func Feeds(kinds plan.Kinds) (feeds []Feed) {
	watches, indexes := kinds.Watches()
	for _, watch := range watches {
		feeds = append(feeds, Feed{Watch: watch, Topics: func(object plan.Object) []wake.Topic {
			return []wake.Topic{ObjectTopic(plan.KindOf(object), plan.KeyOf(object))}
		}})
	}
	for _, index := range indexes {
		feeds = append(feeds, Feed{Watch: plan.Watch{Blank: index.Blank, Predicate: index.Predicate}, Index: index, Topics: func(object plan.Object) []wake.Topic {
			return plan.Each(index.Values(object), func(value string) wake.Topic { return IndexTopic(index, value) })
		}})
	}
	return append(feeds, orphanFeeds(kinds)...)
}

// Publish takes nil for the object before a create, and after a deletion.
func (f Feed) Publish(hub *wake.Hub, before, after plan.Object) {
	cause := wake.Routine
	if f.Urgent && before != nil {
		cause = wake.Urgent
	}
	switch {
	case before == nil || after == nil:
		hub.Publish(cause, nil, f.Topics(cmp.Or(before, after))...)
	case f.Predicate == nil || before.GetUID() != after.GetUID() || f.Predicate(before, after):
		hub.Publish(cause, nil, append(f.Topics(before), f.Topics(after)...)...)
	}
}

// reader is the cluster as one plan, or one pass's Observe, reads it. Each read subscribes the object, even to an absence.
type reader struct {
	ctx     context.Context
	engine  *Engine
	watcher *wake.Watcher
	// err is that of a read which needed an answer and had none. A plan that was made with it is dropped.
	err error
}

func (r *reader) Watch(topic wake.Topic) {
	if r.watcher != nil {
		r.watcher.Watch(topic)
	}
}

func (r *reader) GetCached(key types.NamespacedName, into plan.Object) (bool, error) {
	r.Watch(ObjectTopic(plan.KindOf(into), key))
	return r.engine.Cluster.Get(r.ctx, key, into)
}

func (r *reader) ListCached(blank plan.Object, namespace string) ([]plan.Object, error) {
	return r.engine.Cluster.List(r.ctx, blank, namespace)
}

func (r *reader) GetLive(key types.NamespacedName, into plan.Object) (bool, error) {
	return r.engine.Cluster.GetLive(r.ctx, key, into)
}

func (r *reader) ListLive(blank plan.Object, namespace string, options metav1.ListOptions, visit func(plan.Object)) error {
	return r.engine.Cluster.ListLive(r.ctx, blank, namespace, options, visit)
}

func (r *reader) Serves(blank plan.Object, namespace string) bool {
	return !slices.ContainsFunc(r.engine.Kinds, func(kind *plan.Kind) bool {
		return plan.KindOf(kind.Blank) == plan.KindOf(blank) && !r.engine.Cluster.Serves(r.ctx, kind, namespace)
	})
}

func (r *reader) Lookup(key types.NamespacedName, into plan.Object) plan.Presence {
	switch found, err := r.GetCached(key, into); {
	case err != nil:
		return plan.Unknown
	case found:
		return plan.Found
	default:
		return plan.Absent
	}
}

func (r *reader) Get(key types.NamespacedName, into plan.Object) bool {
	found, err := r.GetCached(key, into)
	r.err = cmp.Or(r.err, err)
	return found
}

func (r *reader) Find(index *plan.Index, value string) []plan.Object {
	r.Watch(IndexTopic(index, value))
	objects, err := r.engine.Cluster.Find(r.ctx, index, value)
	r.err = cmp.Or(r.err, err)
	return objects
}

func (r *reader) Declares(owner account.Owner) bool {
	switch kind := r.engine.Kinds.Named(owner.Kind); {
	case kind == nil:
		return false
	case !r.engine.Cluster.Serves(r.ctx, kind, owner.Namespace):
		return true
	case !strings.Contains(owner.Name, "~"):
		return r.Lookup(types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name}, plan.BlankOf(kind.Blank)) != plan.Absent
	default:
		// A shortened name cannot be looked up.
		return slices.ContainsFunc(r.Find(kind.ByNamespace, owner.Namespace), func(object plan.Object) bool { return r.engine.Settings.OwnerOf(object) == owner })
	}
}
