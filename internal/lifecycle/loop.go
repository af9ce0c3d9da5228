// Package lifecycle is the one reconcile loop: finalizer, suspend, errors to conditions, status and requeue.
package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Step is a part of a kind's work. It may change the object's status, and nothing else of it.
type Step[T v1alpha1.Object] func(context.Context, *Pass, T) error

// Kind is what the loop needs to know of one kind.
type Kind[T v1alpha1.Object] struct {
	Name    string
	New     func() T
	Workers int

	Reconcile Step[T]
	// Finalize removes the remote objects. The finalizer is dropped when it returns nil.
	Finalize Step[T]
	// Enforce, if set, runs instead of Reconcile while the object is suspended.
	Enforce Step[T]
	// Release, if set, runs instead of Finalize when the object is orphaned.
	Release Step[T]
}

// Runtime is what the loops of all kinds share.
type Runtime struct {
	Manager  manager.Manager
	Hub      *wake.Hub
	Recorder record.EventRecorder
	// Explain turns an error that is not a Problem into one, or returns nil.
	Explain    func(error) *Problem
	MaxBackoff time.Duration
}

type loop[T v1alpha1.Object] struct {
	Kind[T]
	Runtime
	agenda
	finalizer string
}

// Register adds a controller for the kind to the manager.
func Register[T v1alpha1.Object](runtime Runtime, kind Kind[T]) error {
	name := strings.ToLower(kind.Name)
	l := &loop[T]{
		Kind: kind, Runtime: runtime, finalizer: "finalizers.netbird.io/" + name,
		agenda: agenda{hub: runtime.Hub, objects: map[client.ObjectKey]*memory{}},
	}
	c, err := controller.New(name, runtime.Manager, controller.Options{
		Reconciler:              reconcile.Func(l.run),
		MaxConcurrentReconciles: kind.Workers,
		UsePriorityQueue:        new(true),
	})
	if err != nil {
		return fmt.Errorf("creating the %s controller: %w", kind.Name, err)
	}
	return c.Watch(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		l.attach(queue)
		return onChange(ctx, runtime.Manager.GetCache(), kind.New(), changeHandler[T]{
			added: l.added, updated: l.updated,
			deleted: func(object T) { l.add(client.ObjectKeyFromObject(object), wake.Routine) },
		})
	}))
}

func (l *loop[T]) added(object T, preexisting bool) {
	key, at := client.ObjectKeyFromObject(object), time.Now()
	if preexisting {
		at = time.Time{}
	}
	l.update(key, func(m *memory) { m.note(object, at) })
	l.add(key, wake.Routine)
}

// updated enqueues every change but our own.
func (l *loop[T]) updated(before, after T) {
	key := client.ObjectKeyFromObject(after)
	requested := reconcileRequest(before) != reconcileRequest(after)
	known := l.update(key, func(m *memory) { m.note(after, time.Now()) })
	switch {
	case before.GetGeneration() != after.GetGeneration(), !before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()):
		l.add(key, wake.Urgent)
	case requested, before.GetUID() != after.GetUID(), !slices.Contains(after.GetFinalizers(), l.finalizer),
		!known.running && !isOlder(after.GetResourceVersion(), known.written) && after.GetResourceVersion() != known.written:
		l.add(key, wake.Routine)
	}
}

func (l *loop[T]) run(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	known := l.update(key, func(m *memory) { m.running, m.drifted = true, false })
	defer known.watcher.EndRun()

	object, err := l.fetch(ctx, key, known.written)
	if apierrors.IsNotFound(err) || (err == nil && l.finalized(object)) {
		l.forget(key)
		return reconcile.Result{}, nil
	}
	var pass *Pass
	if err == nil {
		pass, err = l.begin(object, known)
	}
	if err != nil {
		l.update(key, func(m *memory) { m.running = false })
		return reconcile.Result{}, err
	}

	problems := l.work(ctx, pass, object)
	return l.schedule(key, pass, problems), nil
}

func (l *loop[T]) finalized(object T) bool {
	return object.GetDeletionTimestamp() != nil && !slices.Contains(object.GetFinalizers(), l.finalizer)
}

// fetch goes to the API server while the cache lacks our last write: status holds ids and intents.
func (l *loop[T]) fetch(ctx context.Context, key client.ObjectKey, written string) (T, error) {
	object := l.New()
	err := l.Manager.GetClient().Get(ctx, key, object)
	if err == nil && isOlder(object.GetResourceVersion(), written) {
		object = l.New()
		err = l.Manager.GetAPIReader().Get(ctx, key, object)
	}
	return object, err
}

func (l *loop[T]) begin(object T, known memory) (*Pass, error) {
	// The cache can have a change before its event has been handled.
	known.note(object, time.Now())
	saved, err := encodeStatus(object)
	pass := &Pass{
		Watcher:   known.watcher,
		StartedAt: time.Now(),
		ChangedAt: known.changedAt,
		Repairing: known.drifted && Converged(object),

		client: l.Manager.GetClient(),
		object: object,
		kind:   v1alpha1.GroupVersion.WithKind(l.Name),
		saved:  saved,
	}
	if request := reconcileRequest(object); request != "" && request != object.GetProgress().LastHandledReconcileAt {
		pass.RequestedAt = known.requestedAt
	}
	return pass, err
}

func (l *loop[T]) schedule(key client.ObjectKey, pass *Pass, problems []*Problem) reconcile.Result {
	retry := slices.ContainsFunc(problems, func(problem *Problem) bool { return problem.Retry })
	l.update(key, func(m *memory) {
		m.running, m.written = false, pass.object.GetResourceVersion()
		if !retry {
			m.failures = 0
			return
		}
		m.failures++
		pass.RunAgainAt(time.Now().Add(backoff(m.failures, l.MaxBackoff)))
	})
	switch {
	case slices.ContainsFunc(problems, func(problem *Problem) bool { return problem.Yield }):
		return reconcile.Result{RequeueAfter: time.Millisecond}
	case pass.againAt.IsZero():
		return reconcile.Result{}
	}
	priority := routinePriority
	if pass.urgent {
		priority = urgentPriority
	}
	return reconcile.Result{RequeueAfter: max(time.Until(pass.againAt), time.Millisecond), Priority: &priority}
}

func reconcileRequest(object metav1.Object) string {
	return object.GetAnnotations()[meta.ReconcileRequestAnnotation]
}

func isOlder(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order < 0
}
