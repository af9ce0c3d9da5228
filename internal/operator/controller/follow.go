package controller

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	ctrlreconcile "sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// follower runs the plans of another project's kind. It has one worker.
type follower struct {
	*operator
	kind    *plan.Kind
	queue   workqueue.TypedRateLimitingInterface[ctrlreconcile.Request]
	objects map[client.ObjectKey]*followed
}

type followed struct {
	watcher *wake.Watcher
	// announced is what its Events have said, so that they say it once.
	announced []string
}

func (o *operator) addFollower(kind *plan.Kind) error {
	f := &follower{operator: o, kind: kind, objects: map[client.ObjectKey]*followed{}}
	controller := builder.ControllerManagedBy(o.manager).Named(kind.Name).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrlreconcile.Request]) error {
			f.queue = queue
			return nil
		}))
	enqueue := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []ctrlreconcile.Request {
		return plan.Each(o.engine.Followed(ctx, kind, object), func(key types.NamespacedName) ctrlreconcile.Request {
			return ctrlreconcile.Request{NamespacedName: key}
		})
	})
	for _, trigger := range kind.Triggers {
		controller.Watches(trigger.Blank, enqueue)
	}
	return controller.Watches(kind.Blank, enqueue).Complete(f)
}

func (f *follower) Reconcile(ctx context.Context, request ctrlreconcile.Request) (_ ctrlreconcile.Result, err error) {
	key, object := request.NamespacedName, plan.BlankOf(f.kind.Blank)
	state := f.objects[key]
	if state == nil {
		state = &followed{watcher: f.hub.NewWatcher(func(wake.Cause) { f.queue.Add(request) })}
		f.objects[key] = state
	}
	var found bool
	// The objects of an unreadable namespace are all queued again when it can be read.
	if key.Namespace == "" || f.cluster.namespaces.StateOf(ctx, key.Namespace) != namespaces.Unreadable {
		found, err = f.cluster.Get(ctx, key, object)
	}
	if !found {
		state.watcher.Close()
		delete(f.objects, key)
		return ctrlreconcile.Result{}, err
	}

	defer state.watcher.EndRun()
	result, err := f.engine.Follow(ctx, f.kind, object, state.watcher)
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) {
		// A cache that is behind is nobody's mistake.
		return ctrlreconcile.Result{RequeueAfter: firstRetry}, nil
	} else if err != nil {
		f.announce(object, state, append(result.Notices, plan.Notice{Problem: problem.Unexplained(err)}))
		return ctrlreconcile.Result{}, err
	}
	f.announce(object, state, result.Notices)
	againAt := plan.Earliest(result.RunAgainAt, time.Now().Add(f.engine.Settings.ResyncInterval()))
	return ctrlreconcile.Result{RequeueAfter: max(time.Until(againAt), firstRetry), Priority: new(handler.LowPriority)}, nil
}

func (f *follower) announce(object client.Object, state *followed, notices []plan.Notice) {
	before := state.announced
	state.announced = nil
	for _, notice := range notices {
		if !slices.Contains(before, notice.Message) && !slices.Contains(state.announced, notice.Message) {
			f.cluster.Event(object, corev1.EventTypeWarning, notice.Reason, notice.Message)
		}
		state.announced = append(state.announced, notice.Message)
	}
}
