// Package namespaces lets each watched namespace come and go by itself: it has its own cache, and the rights
// to clean up in it outlast its Role.
package namespaces

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/netbird-operator/netbird-operator/internal/operator/optional"
)

// State is what the operator can do in a watched namespace.
type State string

const (
	// Served means that it has its Role.
	Served State = "Served"
	// CleanupOnly means that the Role is gone, and the cleanup binding is left.
	CleanupOnly State = "CleanupOnly"
	// Unreadable means that the namespace exists, and what it holds is not known.
	Unreadable State = "Unreadable"
	// Missing means that the namespace does not exist, and so is known to be empty.
	Missing State = "Missing"
)

// ErrUnreadable is the answer to a read that cannot be answered with "not found".
var ErrUnreadable = errors.New("the operator's Role or RoleBinding there is missing, or lacks a right. Run helm upgrade to restore them")

// Cache is the manager's cache. Controller-runtime's own waits for all of its namespaces, so one that cannot be
// read would stop the rest.
//
// A namespace that has become unreadable still shows the objects last seen, so that they keep their claims.
type Cache struct {
	// Cache holds the cluster-scoped kinds, and every kind if no namespaces are named.
	cache.Cache

	config    *rest.Config
	options   cache.Options
	reviews   authorizationclient.SelfSubjectAccessReviewInterface
	report    func(namespace string, state State)
	watched   map[string]*namespace
	kinds     registry
	ingresses *optional.Demand
	// shared has the informers of the embedded cache, by their objects' type.
	shared sync.Map
	// settled is closed once each namespace has been read or refused.
	settled progress
}

// NewCache returns the constructor of a Cache for some namespaces, or for all if there are none. Report hears of
// each change of state.
func NewCache(watched []string, report func(namespace string, state State)) cache.NewCacheFunc {
	return func(config *rest.Config, options cache.Options) (cache.Cache, error) {
		cluster, clusterErr := dynamic.NewForConfigAndClient(config, options.HTTPClient)
		authorization, err := authorizationclient.NewForConfigAndClient(config, options.HTTPClient)
		if err := errors.Join(clusterErr, err); err != nil {
			return nil, fmt.Errorf("creating the cache's clients: %w", err)
		}
		ingresses := optional.NewDemand()
		options.NewInformer = optional.Informers(cluster, ingresses, options.NewInformer)
		c := &Cache{
			ingresses: ingresses, config: config, options: options, reviews: authorization.SelfSubjectAccessReviews(),
			report: report, watched: map[string]*namespace{}, settled: make(progress),
			kinds: registry{informers: map[reflect.Type]*informer{}},
		}
		options.NewInformer = c.newSharedInformer
		if c.Cache, err = cache.New(config, options); err != nil {
			return nil, fmt.Errorf("creating the cache: %w", err)
		}
		for _, name := range watched {
			c.watched[name] = &namespace{name: name, cache: c}
		}
		return c, nil
	}
}

func (c *Cache) newSharedInformer(source toolscache.ListerWatcher, blank runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	created := c.options.NewInformer(source, blank, resync, indexers)
	c.shared.Store(reflect.TypeOf(blank), created)
	return created
}

// ingressPatience is how long their first listing may take before it shows in anybody's status.
const ingressPatience = 5 * time.Second

// WatchIngresses begins that, and is IsFilled for them. It gives their first listing some time.
func (c *Cache) WatchIngresses(ctx context.Context, namespace string) (filled bool) {
	waiting, cancel := context.WithDeadline(ctx, c.ingresses.Make().Add(ingressPatience))
	defer cancel()
	return wait.PollUntilContextCancel(waiting, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		return c.IsFilled(ctx, &networkingv1.Ingress{}, namespace), nil
	}) == nil
}

// IsFilled says whether an optional kind has been read in a namespace, so that an object which the cache lacks does not exist.
func (c *Cache) IsFilled(ctx context.Context, blank runtime.Object, namespace string) bool {
	if len(c.watched) == 0 {
		known, found := c.shared.Load(reflect.TypeOf(blank))
		return found && optional.IsFilled(known.(toolscache.SharedIndexInformer))
	}
	current, state := c.lookUp(ctx, namespace)
	return state == Missing || current != nil && optional.IsFilled(current.informers[reflect.TypeOf(blank)])
}

func (c *Cache) Start(ctx context.Context) error {
	if len(c.watched) == 0 {
		c.report("*", Served)
	} else if _, err := c.Cache.GetInformer(ctx, &corev1.Namespace{}); err != nil {
		return fmt.Errorf("watching the Namespaces: %w", err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.Cache.Start(ctx) })
	var unsettled sync.WaitGroup
	for _, n := range c.watched {
		unsettled.Add(1)
		group.Go(func() error { return n.run(ctx, unsettled.Done) })
	}
	unsettled.Wait()
	close(c.settled)
	return group.Wait()
}

// WaitForCacheSync waits until each namespace has been read or refused.
func (c *Cache) WaitForCacheSync(ctx context.Context) bool {
	return c.Cache.WaitForCacheSync(ctx) && toolscache.WaitFor(ctx, "", c.settled)
}

// StateOf returns a namespace's state. One that is not watched is Unreadable.
func (c *Cache) StateOf(ctx context.Context, name string) State {
	if len(c.watched) == 0 {
		return Served
	}
	_, state := c.lookUp(ctx, name)
	return state
}

// Unreadable lists the watched namespaces that are in that state.
func (c *Cache) Unreadable(ctx context.Context) (names []string) {
	for name := range c.watched {
		if c.StateOf(ctx, name) == Unreadable {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// lookUp returns a nil view if there is nothing to read.
func (c *Cache) lookUp(ctx context.Context, name string) (*view, State) {
	n := c.watched[name]
	if n == nil {
		return nil, Unreadable
	}
	switch current := n.view.Load(); {
	case current != nil && current.ctx.Err() == nil:
		return current, current.rights
	case n.isMissing(ctx):
		return nil, Missing
	default:
		return current, Unreadable
	}
}

// isShared says whether an object or a list is in the cache that all namespaces share.
func (c *Cache) isShared(object runtime.Object) bool {
	if len(c.watched) == 0 {
		return true
	}
	// On an error, the shared cache returns the same one.
	namespaced, err := apiutil.IsObjectNamespaced(object, c.options.Scheme, c.options.Mapper)
	return err != nil || !namespaced
}

func unreadable(namespace string) error {
	return fmt.Errorf("namespace %s cannot be read: %w", namespace, ErrUnreadable)
}

// Get says "not found" only if that is known.
func (c *Cache) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	if c.isShared(into) {
		return c.Cache.Get(ctx, key, into, options...)
	}
	current, state := c.lookUp(ctx, key.Namespace)
	held := current != nil && current.holds(into)
	switch {
	case held && state != Unreadable:
		return current.cache.Get(ctx, key, into, options...)
	case held && current.cache.Get(ctx, key, into, options...) == nil:
		return nil
	case state == Missing, state == CleanupOnly && c.watched[key.Namespace].isTerminating(ctx):
		// Cleaning up needs no Secret, and those of a terminating namespace are as good as gone.
		kind, _ := apiutil.GVKForObject(into, c.options.Scheme)
		return apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: strings.ToLower(kind.Kind)}, key.Name)
	default:
		return unreadable(key.Namespace)
	}
}

// List fails for one namespace that cannot be read. For all namespaces, it returns what is known: see Unreadable.
func (c *Cache) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	if c.isShared(into) {
		return c.Cache.List(ctx, into, options...)
	}
	only := (&client.ListOptions{}).ApplyOptions(options).Namespace
	if only != "" && c.StateOf(ctx, only) == Unreadable {
		return unreadable(only)
	}
	var all []runtime.Object
	for name := range c.watched {
		if only != "" && only != name {
			continue
		}
		current, _ := c.lookUp(ctx, name)
		if current == nil {
			continue
		}
		part := into.DeepCopyObject().(client.ObjectList)
		if err := current.cache.List(ctx, part, options...); err != nil {
			return err
		}
		items, err := meta.ExtractList(part)
		if err != nil {
			return err
		}
		all = append(all, items...)
	}
	return meta.SetList(into, all)
}
