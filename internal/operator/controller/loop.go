package controller

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	fluxmeta "github.com/fluxcd/pkg/apis/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	ctrlreconcile "sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
)

const firstRetry = 100 * time.Millisecond

type loop struct {
	*operator
	kind  *plan.Kind
	queue *workQueue
}

func (o *operator) addLoop(kind *plan.Kind) error {
	l := &loop{operator: o, kind: kind, queue: &workQueue{hub: o.hub, grants: o.grants, objects: map[client.ObjectKey]*objectState{}}}
	c, err := controller.New(kind.Name, o.manager, controller.Options{Reconciler: l, MaxConcurrentReconciles: kind.Workers, UsePriorityQueue: new(true)})
	if err != nil {
		return fmt.Errorf("creating the %s controller: %w", kind.Name, err)
	}

	// Any object may have expired while the operator was down, so no kind grants until all are queued.
	release := o.grants.Hold()
	return c.Watch(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrlreconcile.Request]) error {
		l.queue.queue = queue.(priorityqueue.PriorityQueue[ctrlreconcile.Request])
		handler, err := watch(ctx, o.cluster.namespaces, kind.Blank, l.changed)
		if err != nil {
			return err
		}
		go func() {
			toolscache.WaitForCacheSync(ctx.Done(), handler.HasSynced)
			release()
			l.queue.resyncEvery(ctx, o.engine.Settings.ResyncInterval())
		}()
		return nil
	}))
}

// changed enqueues every change but our own.
func (l *loop) changed(before, after plan.Object, preexisting bool) {
	key, at := plan.KeyOf(cmp.Or(after, before)), time.Now()
	if after == nil {
		l.queue.add(key, created)
		return
	}
	if preexisting {
		at = time.Time{}
	}
	switch known := l.queue.update(key, func(s *objectState) { s.note(after, at) }); {
	case preexisting:
		l.queue.add(key, mayRevoke)
	case before == nil:
		l.queue.add(key, created)
	case !before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()):
		l.queue.add(key, willRevoke)
	case before.GetGeneration() != after.GetGeneration():
		l.queue.add(key, mayRevoke)
	case !maps.Equal(before.GetAnnotations(), after.GetAnnotations()), before.GetUID() != after.GetUID(),
		!slices.Contains(after.GetFinalizers(), names.Finalizer(plan.KindOf(after))),
		!known.running && !isOlder(after.GetResourceVersion(), known.written) && after.GetResourceVersion() != known.written:
		l.queue.add(key, changed)
	}
}

func (l *loop) Reconcile(ctx context.Context, request ctrlreconcile.Request) (ctrlreconcile.Result, error) {
	key := request.NamespacedName
	known := l.queue.update(key, func(s *objectState) { s.running = true })
	defer known.watcher.EndRun()
	known.ticket.BeginPass()

	state := l.cluster.namespaces.StateOf(ctx, key.Namespace)
	object, found, err := l.fetch(ctx, key, known.written)
	// The objects of an unreadable namespace are all queued again when it can be read.
	if state == namespaces.Unreadable || err == nil && (!found || plan.IsReleased(object)) {
		l.queue.forget(key)
		return ctrlreconcile.Result{}, nil
	}
	if err != nil {
		l.queue.update(key, func(s *objectState) { s.running = false })
		known.ticket.EndPass(false)
		return ctrlreconcile.Result{}, err
	}

	// The cache can have a change before its event has been handled.
	known.note(object, time.Now())
	pass := reconcile.Pass{
		Watcher: known.watcher, Ticket: known.ticket, History: known.history,
		StartedAt: time.Now(), ChangedAt: known.changedAt, CleanupOnly: state == namespaces.CleanupOnly,
	}
	if request := reconcileRequest(object); request != "" && request != object.GetProgress().LastHandledReconcileAt {
		pass.RequestedAt = known.requestedAt
	}
	pass.QueuedSince = plan.Earliest(known.queuedSince, pass.StartedAt)
	l.schedule(object, pass, l.engine.Reconcile(ctx, l.kind, object, pass))
	return ctrlreconcile.Result{}, nil
}

// fetch goes to the API server while the cache lacks our last write: status holds ids and intents.
func (l *loop) fetch(ctx context.Context, key client.ObjectKey, written string) (object v1alpha1.Object, found bool, err error) {
	object = plan.BlankOf(l.kind.Blank).(v1alpha1.Object)
	if found, err = read(ctx, l.cluster.client, key, object); found && isOlder(object.GetResourceVersion(), written) {
		object = plan.BlankOf(l.kind.Blank).(v1alpha1.Object)
		found, err = l.cluster.GetLive(ctx, key, object)
	}
	return object, found, err
}

func (l *loop) schedule(object v1alpha1.Object, pass reconcile.Pass, outcome reconcile.Outcome) {
	key, why := plan.KeyOf(object), changed
	l.queue.update(key, func(s *objectState) {
		s.running, s.written, s.queuedSince = false, object.GetResourceVersion(), time.Time{}
		if outcome.IsQueued() {
			// It only has to say that it is waiting, which must not hold up those that it waits behind.
			s.queuedSince, why = pass.QueuedSince, created
		}
		if !outcome.NeedsRetry() {
			s.failures = 0
			return
		}
		s.failures++
		outcome.AgainAt = plan.Earliest(outcome.AgainAt, time.Now().Add(problem.Backoff(s.failures, firstRetry, l.engine.Settings.SyncInterval)))
	})
	pass.Ticket.EndPass(outcome.HoldsGrants)
	l.queue.setTimers(key, outcome.AgainAt, why, outcome.RevokeAt)
}

func reconcileRequest(object metav1.Object) string {
	return object.GetAnnotations()[fluxmeta.ReconcileRequestAnnotation]
}

func isOlder(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order < 0
}
