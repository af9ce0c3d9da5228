// Package lifecycle is the one reconcile loop: finalizer, suspend, errors to conditions, status and requeue.
package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Step is a part of a kind's work. It may change the object's status, and nothing else of it.
type Step[T v1alpha1.Object] func(context.Context, *Pass, T) error

// Kind is what the loop needs to know of one kind.
type Kind[T v1alpha1.Object] struct {
	Workers int
	// Reconcile runs for suspended objects too. For one in deletion, the finalizer is dropped when it returns nil.
	Reconcile Step[T]
	// Release, if set, is all that runs for an object that is deleted with the Orphan policy.
	Release Step[T]
}

func (Kind[T]) name() string { return reflect.TypeFor[T]().Elem().Name() }

func (Kind[T]) blank() T { return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T) }

// Runtime is what the loops of all kinds share.
type Runtime struct {
	Manager    manager.Manager
	Hub        *wake.Hub
	Grants     *fairqueue.Queue
	Recorder   record.EventRecorder
	Namespaces *namespaces.Cache
	Cleanup    *namespaces.Cleanup
	// Explain turns an error that is not a Problem into one, or returns nil.
	Explain    func(error) *problem.Problem
	MaxBackoff time.Duration
	// Resync is how often every object is planned without a cause.
	Resync time.Duration
}

const firstRetry = 100 * time.Millisecond

type loop[T v1alpha1.Object] struct {
	kind      Kind[T]
	runtime   Runtime
	queue     *workQueue
	finalizer string
}

// Register adds a controller for the kind to the manager.
func Register[T v1alpha1.Object](runtime Runtime, kind Kind[T]) error {
	name := strings.ToLower(kind.name())
	l := &loop[T]{
		kind: kind, runtime: runtime, finalizer: names.Finalizer(kind.name()),
		queue: &workQueue{hub: runtime.Hub, grants: runtime.Grants, objects: map[client.ObjectKey]*objectState{}},
	}
	c, err := controller.New(name, runtime.Manager, controller.Options{
		Reconciler:              reconcile.Func(l.run),
		MaxConcurrentReconciles: kind.Workers,
		UsePriorityQueue:        new(true),
	})
	if err != nil {
		return fmt.Errorf("creating the %s controller: %w", kind.name(), err)
	}
	// Any object may have expired while the operator was down, so no kind grants until all are queued.
	release := runtime.Grants.Hold()
	return c.Watch(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		l.queue.queue = queue.(priorityqueue.PriorityQueue[reconcile.Request])
		handler, err := onChange(ctx, runtime.Manager.GetCache(), kind.blank(), changeHandler[T]{
			added: l.added, updated: l.updated,
			deleted: func(object T) { l.queue.add(client.ObjectKeyFromObject(object), created) },
		})
		if err != nil {
			return err
		}
		go func() {
			toolscache.WaitForCacheSync(ctx.Done(), handler.HasSynced)
			release()
			l.queue.resyncEvery(ctx, runtime.Resync)
		}()
		return nil
	}))
}

func (l *loop[T]) added(object T, preexisting bool) {
	key, at, why := client.ObjectKeyFromObject(object), time.Now(), created
	if preexisting {
		at, why = time.Time{}, mayRevoke
	}
	l.queue.update(key, func(s *objectState) { s.note(object, at) })
	l.queue.add(key, why)
}

// updated enqueues every change but our own.
func (l *loop[T]) updated(before, after T) {
	key := client.ObjectKeyFromObject(after)
	requested := reconcileRequest(before) != reconcileRequest(after)
	known := l.queue.update(key, func(s *objectState) { s.note(after, time.Now()) })
	switch {
	case !before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()):
		l.queue.add(key, willRevoke)
	case before.GetGeneration() != after.GetGeneration():
		l.queue.add(key, mayRevoke)
	case requested, !maps.Equal(before.GetAnnotations(), after.GetAnnotations()), before.GetUID() != after.GetUID(),
		!slices.Contains(after.GetFinalizers(), l.finalizer),
		!known.running && !isOlder(after.GetResourceVersion(), known.written) && after.GetResourceVersion() != known.written:
		l.queue.add(key, changed)
	}
}

func (l *loop[T]) run(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	known := l.queue.update(key, func(s *objectState) { s.running = true })
	defer known.watcher.EndRun()
	known.ticket.BeginPass()

	state := l.runtime.Namespaces.StateOf(ctx, key.Namespace)
	object, err := l.fetch(ctx, key, known.written)
	// The objects of an unreadable namespace are all queued again when it can be read.
	if state == namespaces.Unreadable || apierrors.IsNotFound(err) || (err == nil && l.finalized(object)) {
		l.queue.forget(key)
		return reconcile.Result{}, nil
	}
	var pass *Pass
	if err == nil {
		pass, err = l.begin(object, known)
	}
	if err != nil {
		l.queue.update(key, func(s *objectState) { s.running = false })
		known.ticket.EndPass(false)
		return reconcile.Result{}, err
	}

	pass.cleanupOnly = state == namespaces.CleanupOnly
	queuedSince := earliest(known.queuedSince, pass.StartedAt)
	l.schedule(key, pass, l.work(ctx, pass, object, queuedSince), queuedSince)
	return reconcile.Result{}, nil
}

func (l *loop[T]) finalized(object T) bool {
	return object.GetDeletionTimestamp() != nil && !slices.Contains(object.GetFinalizers(), l.finalizer)
}

// fetch goes to the API server while the cache lacks our last write: status holds ids and intents.
func (l *loop[T]) fetch(ctx context.Context, key client.ObjectKey, written string) (T, error) {
	object := l.kind.blank()
	err := l.runtime.Manager.GetClient().Get(ctx, key, object)
	if err == nil && isOlder(object.GetResourceVersion(), written) {
		object = l.kind.blank()
		err = l.runtime.Manager.GetAPIReader().Get(ctx, key, object)
	}
	return object, err
}

func (l *loop[T]) begin(object T, known objectState) (*Pass, error) {
	// The cache can have a change before its event has been handled.
	known.note(object, time.Now())
	saved, err := encodeStatus(object)
	pass := &Pass{
		Watcher:   known.watcher,
		Ticket:    known.ticket,
		History:   known.history,
		StartedAt: time.Now(),
		ChangedAt: known.changedAt,

		client: l.runtime.Manager.GetClient(),
		object: object,
		kind:   v1alpha1.GroupVersion.WithKind(l.kind.name()),
		saved:  saved,
	}
	if request := reconcileRequest(object); request != "" && request != object.GetProgress().LastHandledReconcileAt {
		pass.RequestedAt = known.requestedAt
	}
	return pass, err
}

func (l *loop[T]) schedule(key client.ObjectKey, pass *Pass, problems []*problem.Problem, queuedSince time.Time) {
	retry := slices.ContainsFunc(problems, func(each *problem.Problem) bool { return each.Retry })
	l.queue.update(key, func(s *objectState) {
		s.running, s.written, s.queuedSince = false, pass.object.GetResourceVersion(), time.Time{}
		if slices.ContainsFunc(problems, isQueued) {
			s.queuedSince = queuedSince
		}
		if !retry {
			s.failures = 0
			return
		}
		s.failures++
		pass.RunAgainAt(time.Now().Add(problem.Backoff(s.failures, firstRetry, l.runtime.MaxBackoff)))
	})
	pass.Ticket.EndPass(pass.retryingRevocation)
	why := changed
	if slices.ContainsFunc(problems, isQueued) {
		// It only has to say that it is waiting, which must not hold up those that it waits behind.
		why = created
	}
	l.queue.setTimers(key, pass.againAt, why, pass.revokeAt)
}

func reconcileRequest(object metav1.Object) string {
	return object.GetAnnotations()[meta.ReconcileRequestAnnotation]
}

func isOlder(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order < 0
}
