package namespaces

import (
	"context"
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/operator/optional"
)

// A watch is authorized only when it opens. That of Secrets, which only the Role allows, is reopened this often
// to notice that the Role has gone.
const secretWatchSeconds = 15

// view is a namespace's cache for as long as the rights in it stay the same. Stopped, it keeps what it last saw.
type view struct {
	rights    State
	cache     cache.Cache
	create    optional.InformerFunc
	informers map[reflect.Type]toolscache.SharedIndexInformer
	// ctx ends at the first refusal, which is its cause.
	ctx  context.Context
	stop context.CancelCauseFunc
}

func isSecret(object runtime.Object) bool {
	_, secret := object.(*corev1.Secret)
	return secret
}

// newView prepares the informers that the rights allow.
func (c *Cache) newView(ctx context.Context, namespace string, rights State) (_ *view, err error) {
	v := &view{rights: rights, create: c.options.NewInformer, informers: map[reflect.Type]toolscache.SharedIndexInformer{}}
	v.ctx, v.stop = context.WithCancelCause(ctx)
	options := c.options
	options.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	options.DefaultWatchErrorHandler, options.NewInformer = v.onWatchError, v.newInformer
	if v.cache, err = cache.New(c.config, options); err != nil {
		return nil, err
	}

	c.kinds.mu.Lock()
	defer c.kinds.mu.Unlock()
	c.kinds.closed = true
	for _, kind := range c.kinds.informers {
		if rights == CleanupOnly && isSecret(kind.blank) {
			continue
		}
		if _, err := v.cache.GetInformer(ctx, kind.blank); err != nil {
			return nil, fmt.Errorf("watching %T: %w", kind.blank, err)
		}
		for name, values := range kind.indexes {
			if err := v.cache.IndexField(ctx, kind.blank, name, values); err != nil {
				return nil, fmt.Errorf("indexing %T: %w", kind.blank, err)
			}
		}
	}
	return v, nil
}

func (v *view) newInformer(source toolscache.ListerWatcher, blank runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	if isSecret(blank) {
		secrets := toolscache.ToListerWatcherWithContext(source)
		source = &toolscache.ListWatch{
			ListWithContextFunc: secrets.ListWithContext,
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				options.TimeoutSeconds = new(int64(secretWatchSeconds))
				return secrets.WatchWithContext(ctx, options)
			},
		}
	}
	created := v.create(source, blank, resync, indexers)
	v.informers[reflect.TypeOf(blank)] = created
	return created
}

func (v *view) onWatchError(ctx context.Context, reflector *toolscache.Reflector, err error) {
	if apierrors.IsForbidden(err) {
		v.stop(err)
	} else if v.ctx.Err() == nil {
		toolscache.DefaultWatchErrorHandler(ctx, reflector, err)
	}
}

// fill starts the view, and returns once it has everything or has stopped.
func (v *view) fill() (refusal error) {
	go func() { v.stop(v.cache.Start(v.ctx)) }()
	v.cache.WaitForCacheSync(v.ctx)
	return context.Cause(v.ctx)
}

func (v *view) holds(object client.Object) bool { return v.informers[reflect.TypeOf(object)] != nil }

// addHandler returns a function that waits until the handler has been given the view's objects.
func (v *view) addHandler(blank client.Object, handler toolscache.ResourceEventHandler) (wait func()) {
	if !v.holds(blank) {
		return func() {}
	}
	// It fails only if the view has stopped, and the next one will get the handler.
	registration, err := v.informers[reflect.TypeOf(blank)].AddEventHandler(handler)
	if err != nil {
		return func() {}
	}
	return func() { toolscache.WaitFor(v.ctx, "", registration.HasSyncedChecker()) }
}

// goneFrom returns the objects of a kind that this view has and the next, which may be nil, lacks.
func (v *view) goneFrom(next *view, blank client.Object) (gone []any) {
	if v == nil || !v.holds(blank) {
		return nil
	}
	for _, object := range v.informers[reflect.TypeOf(blank)].GetStore().List() {
		if next != nil && next.holds(blank) {
			if _, kept, _ := next.informers[reflect.TypeOf(blank)].GetStore().Get(object); kept {
				continue
			}
		}
		gone = append(gone, object)
	}
	return gone
}
