package main

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// readiness follows routers, resources, policies and egresses by watch, so that a wait ends when the status is written.
type readiness struct {
	changed chan struct{}

	mu             sync.Mutex
	ready, waiting map[types.UID]bool
}

// watchReadiness watches until ctx ends.
func watchReadiness(ctx context.Context, c *cluster.Cluster) (*readiness, error) {
	informers, err := cache.New(c.Config, cache.Options{Scheme: c.Client.Scheme(), DefaultTransform: cache.TransformStripManagedFields()})
	if err != nil {
		return nil, err
	}
	r := &readiness{changed: make(chan struct{}, 1), ready: map[types.UID]bool{}, waiting: map[types.UID]bool{}}
	for _, kind := range []v1alpha1.Object{&v1alpha1.NetworkRouter{}, &v1alpha1.NetworkResource{}, &v1alpha1.AccessPolicy{}, &v1alpha1.NetworkEgress{}} {
		informer, err := informers.GetInformer(ctx, kind)
		if err == nil {
			_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
				AddFunc:    func(object any) { r.note(object, true) },
				UpdateFunc: func(_, object any) { r.note(object, true) },
				DeleteFunc: func(object any) { r.note(object, false) },
			})
		}
		if err != nil {
			return nil, fmt.Errorf("watch %T: %w", kind, err)
		}
	}
	// Start fails only when it is called twice.
	go func() { _ = informers.Start(ctx) }()
	if !informers.WaitForCacheSync(ctx) {
		return nil, fmt.Errorf("start the watches: %w", ctx.Err())
	}
	return r, nil
}

func (r *readiness) note(item any, exists bool) {
	if missed, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
		item = missed.Obj
	}
	object := item.(v1alpha1.Object)
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.ready, object.GetUID())
	delete(r.waiting, object.GetUID())
	if exists && isSettled(object) {
		r.ready[object.GetUID()] = true
	} else if exists {
		r.waiting[object.GetUID()] = true
	}
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// isSettled asks more of a router than Ready, which one peer gives: the others would still cost requests.
func isSettled(object v1alpha1.Object) bool {
	if router, ok := object.(*v1alpha1.NetworkRouter); ok && router.Status.ConnectedPeers < *router.Spec.WorkloadOverride.Replicas {
		return false
	}
	return object.GetProgress().ObservedGeneration == object.GetGeneration() &&
		meta.IsStatusConditionTrue(object.GetConditions(), v1alpha1.ReadyCondition)
}

func (r *readiness) count() (ready, waiting int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.ready), len(r.waiting)
}

// await returns when exactly that many objects exist, and all are Ready.
func (r *readiness) await(ctx context.Context, objects int) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	for {
		ready, waiting := r.count()
		if ready == objects && waiting == 0 {
			return nil
		}
		select {
		case <-r.changed:
		case <-ctx.Done():
			return fmt.Errorf("wait for %d objects, of which %d are Ready and %d are not: %w", objects, ready, waiting, ctx.Err())
		}
	}
}
