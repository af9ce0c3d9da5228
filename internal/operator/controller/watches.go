package controller

import (
	"context"
	"fmt"
	"reflect"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
)

// onChange hears of each change to an object. Before is nil for a new one, and after for one that is gone.
type onChange func(before, after plan.Object, preexisting bool)

func (h onChange) OnAdd(object any, preexisting bool) { h(nil, object.(plan.Object), preexisting) }
func (h onChange) OnUpdate(before, after any)         { h(before.(plan.Object), after.(plan.Object), false) }

func (h onChange) OnDelete(object any) {
	if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	h(object.(plan.Object), nil, false)
}

func watch(ctx context.Context, informers cache.Informers, blank plan.Object, handler onChange) (registration toolscache.ResourceEventHandlerRegistration, err error) {
	informer, err := informers.GetInformer(ctx, blank)
	if err == nil {
		registration, err = informer.AddEventHandler(handler)
	}
	if err != nil {
		return nil, fmt.Errorf("watching each %s: %w", plan.KindOf(blank), err)
	}
	return registration, nil
}

// connectFeeds gives the caches every type and index, which they take only before they start. Each type has one handler.
func (o *operator) connectFeeds(ctx context.Context) error {
	type source struct {
		cache cache.Cache
		of    reflect.Type
	}
	feeds := map[source][]reconcile.Feed{}
	for _, feed := range reconcile.Feeds(o.engine.Kinds) {
		from := source{o.cluster.cacheOf(feed.Index), reflect.TypeOf(feed.Blank)}
		if feeds[from] = append(feeds[from], feed); feed.Index == nil {
			continue
		}
		if err := from.cache.IndexField(ctx, feed.Blank, feed.Index.Name, func(object client.Object) []string { return feed.Index.Values(object) }); err != nil {
			return fmt.Errorf("indexing each %s: %w", plan.KindOf(feed.Blank), err)
		}
	}
	for from, ofType := range feeds {
		if _, err := watch(ctx, from.cache, ofType[0].Blank, func(before, after plan.Object, _ bool) {
			for _, feed := range ofType {
				feed.Publish(o.hub, before, after)
			}
		}); err != nil {
			return err
		}
	}
	return nil
}
