package namespaces

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var errFixed = errors.New("the cache of the watched namespaces takes typed kinds and their indexes before it starts, and gives up none")

// registry has what every new view must be given.
type registry struct {
	// mu is also held while a view is put in place, so that each handler is added to it exactly once.
	mu        sync.Mutex
	informers map[reflect.Type]*informer
	// closed is set with the first view, after which only handlers can be added.
	closed bool
}

// informer stands for one kind's informers in all the views that there are and will be.
type informer struct {
	cache    *Cache
	blank    client.Object
	indexes  map[string]client.IndexerFunc
	handlers []toolscache.ResourceEventHandler
}

// GetInformer returns an informer whose handlers follow each namespace as it comes and goes.
func (c *Cache) GetInformer(ctx context.Context, blank client.Object, options ...cache.InformerGetOption) (cache.Informer, error) {
	if c.isShared(blank) {
		return c.Cache.GetInformer(ctx, blank, options...)
	}
	c.kinds.mu.Lock()
	defer c.kinds.mu.Unlock()
	if known := c.kinds.informers[reflect.TypeOf(blank)]; known != nil {
		return known, nil
	}
	if c.kinds.closed {
		return nil, errFixed
	}
	return c.register(blank), nil
}

func (c *Cache) IndexField(ctx context.Context, blank client.Object, name string, values client.IndexerFunc) error {
	if c.isShared(blank) {
		return c.Cache.IndexField(ctx, blank, name, values)
	}
	c.kinds.mu.Lock()
	defer c.kinds.mu.Unlock()
	if c.kinds.closed {
		return errFixed
	}
	c.register(blank).indexes[name] = values
	return nil
}

func (c *Cache) register(blank client.Object) *informer {
	kind := reflect.TypeOf(blank)
	if c.kinds.informers[kind] == nil {
		c.kinds.informers[kind] = &informer{cache: c, blank: blank, indexes: map[string]client.IndexerFunc{}}
	}
	return c.kinds.informers[kind]
}

// GetInformerForKind is refused: the shared cache would watch the whole cluster.
func (*Cache) GetInformerForKind(context.Context, schema.GroupVersionKind, ...cache.InformerGetOption) (cache.Informer, error) {
	return nil, errFixed
}

func (i *informer) AddEventHandler(handler toolscache.ResourceEventHandler) (toolscache.ResourceEventHandlerRegistration, error) {
	i.cache.kinds.mu.Lock()
	defer i.cache.kinds.mu.Unlock()
	i.handlers = append(i.handlers, handler)
	var pending []func()
	for _, n := range i.cache.watched {
		if current := n.view.Load(); current != nil {
			pending = append(pending, current.addHandler(i.blank, handler))
		}
	}
	delivered := make(progress)
	go func() {
		defer close(delivered)
		for _, wait := range pending {
			wait()
		}
	}()
	return delivered, nil
}

func (i *informer) AddEventHandlerWithResyncPeriod(handler toolscache.ResourceEventHandler, _ time.Duration) (toolscache.ResourceEventHandlerRegistration, error) {
	return i.AddEventHandler(handler)
}

func (i *informer) AddEventHandlerWithOptions(handler toolscache.ResourceEventHandler, _ toolscache.HandlerOptions) (toolscache.ResourceEventHandlerRegistration, error) {
	return i.AddEventHandler(handler)
}

func (*informer) RemoveEventHandler(toolscache.ResourceEventHandlerRegistration) error {
	return errFixed
}
func (*informer) AddIndexers(toolscache.Indexers) error      { return errFixed }
func (*informer) IsStopped() bool                            { return false }
func (i *informer) HasSynced() bool                          { return i.cache.settled.HasSynced() }
func (i *informer) HasSyncedChecker() toolscache.DoneChecker { return i.cache.settled }

// progress is closed when the first objects have arrived.
type progress chan struct{}

func (progress) Name() string                               { return "the watched namespaces" }
func (p progress) Done() <-chan struct{}                    { return p }
func (p progress) HasSynced() bool                          { return toolscache.IsDone(p) }
func (p progress) HasSyncedChecker() toolscache.DoneChecker { return p }
