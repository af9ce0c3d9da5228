package lifecycle

import (
	"context"
	"fmt"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// ObjectTopic is the topic of one Kubernetes object.
func ObjectTopic(kind string, key client.ObjectKey) wake.Topic {
	return wake.Topic{Source: kind, Field: key.Namespace, Key: key.Name}
}

// Feed turns the changes to one kind of Kubernetes object into topics.
type Feed[T client.Object] struct {
	Object T
	// Topics are those that the object is behind.
	Topics func(T) []wake.Topic
	// Matters says whether watchers need to hear of an update. Nil is always.
	Matters func(before, after T) bool
	// Revokes says that updates and deletions can take access away.
	Revokes bool
}

// Connect starts publishing. The cache holds each change before its topics are published.
func (f Feed[T]) Connect(ctx context.Context, informers cache.Informers, hub *wake.Hub) error {
	cause := wake.Routine
	if f.Revokes {
		cause = wake.Urgent
	}
	_, err := onChange(ctx, informers, f.Object, changeHandler[T]{
		added: func(object T, _ bool) { hub.Publish(wake.Routine, nil, f.Topics(object)...) },
		updated: func(before, after T) {
			if f.Matters == nil || before.GetUID() != after.GetUID() || f.Matters(before, after) {
				hub.Publish(cause, nil, append(f.Topics(before), f.Topics(after)...)...)
			}
		},
		deleted: func(object T) { hub.Publish(cause, nil, f.Topics(object)...) },
	})
	return err
}

type changeHandler[T client.Object] struct {
	added   func(object T, preexisting bool)
	deleted func(T)
	updated func(before, after T)
}

func (h changeHandler[T]) OnAdd(object any, preexisting bool) { h.added(object.(T), preexisting) }
func (h changeHandler[T]) OnUpdate(before, after any)         { h.updated(before.(T), after.(T)) }

func (h changeHandler[T]) OnDelete(object any) {
	if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	h.deleted(object.(T))
}

func onChange[T client.Object](ctx context.Context, informers cache.Informers, object T, handler changeHandler[T]) (registration toolscache.ResourceEventHandlerRegistration, err error) {
	informer, err := informers.GetInformer(ctx, object)
	if err == nil {
		registration, err = informer.AddEventHandler(handler)
	}
	if err != nil {
		return nil, fmt.Errorf("watching %T: %w", object, err)
	}
	return registration, nil
}
