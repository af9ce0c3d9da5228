package scope

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/children"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Follower plans the objects of a kind that is not ours, such as Services, from Kubernetes alone. What is wrong goes into Events.
type Follower struct {
	Name  string
	Blank client.Object
	// Follows picks the objects whose own changes start a plan. Nil picks all.
	Follows func(context.Context, client.Object) bool
	// Triggers start one too, and so does a change to anything that the last plan read.
	Triggers []Trigger
	Plan     func(context.Context, *Scope, plan.Input, client.Object) (plan.Result, error)
}

// Trigger names the objects to plan when one of another kind changes.
type Trigger struct {
	Blank client.Object
	Keys  func(context.Context, client.Object) []client.ObjectKey
}

// following is a Follower at work. It has one worker.
type following struct {
	follower Follower
	operator *Operator
	hub      *wake.Hub
	queue    workqueue.TypedRateLimitingInterface[reconcile.Request]
	objects  map[client.ObjectKey]*followed
}

type followed struct {
	watcher *wake.Watcher
	// announced is what its Events have said, so that they say it once.
	announced []string
}

// Follow adds a Follower's controller to the manager.
func (o *Operator) Follow(loops lifecycle.Runtime, follower Follower) error {
	f := &following{follower: follower, operator: o, hub: loops.Hub, objects: map[client.ObjectKey]*followed{}}
	own := Trigger{Blank: follower.Blank, Keys: func(ctx context.Context, object client.Object) []client.ObjectKey {
		if follower.Follows != nil && !follower.Follows(ctx, object) {
			return nil
		}
		return []client.ObjectKey{plan.KeyOf(object)}
	}}
	controller := builder.ControllerManagedBy(loops.Manager).Named(follower.Name).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
			f.queue = queue
			return nil
		}))
	for _, trigger := range append(follower.Triggers, own) {
		controller.Watches(trigger.Blank, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) (requests []reconcile.Request) {
			for _, key := range trigger.Keys(ctx, object) {
				requests = append(requests, reconcile.Request{NamespacedName: key})
			}
			return requests
		}))
	}
	return controller.Complete(f)
}

func (f *following) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key, o, object := request.NamespacedName, f.operator, f.follower.Blank.DeepCopyObject().(client.Object)
	state := f.objects[key]
	if state == nil {
		state = &followed{watcher: f.hub.NewWatcher(func(wake.Cause) { f.queue.Add(request) })}
		f.objects[key] = state
	}
	s := &Scope{operator: o, pass: &lifecycle.Pass{Watcher: state.watcher}}
	var found bool
	var err error
	// The objects of an unreadable namespace are all queued again when it can be read.
	if key.Namespace == "" || o.Namespaces.StateOf(ctx, key.Namespace) != namespaces.Unreadable {
		found, err = children.Read(ctx, o.Client, key, object)
	}
	if !found {
		state.watcher.Close()
		delete(f.objects, key)
		return reconcile.Result{}, err
	}
	defer state.watcher.EndRun()
	cluster := &cachedCluster{ctx: ctx, scope: s}
	result, err := f.follower.Plan(ctx, s, plan.Input{Settings: o.Settings, Cluster: cluster, Now: time.Now()}, object)
	if err = cmp.Or(err, cluster.err); err != nil {
		return reconcile.Result{}, err
	}
	if err = cmp.Or(result.Problems, f.write(ctx, object, result.Children)); apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) {
		// A cache that is behind is nobody's mistake.
		return reconcile.Result{RequeueAfter: firstRetry}, nil
	} else if err != nil {
		result.Notices = append(result.Notices, plan.Notice{Reason: v1alpha1.ReasonRetrying, Message: err.Error()})
	}
	f.announce(object, state, result.Notices)
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: o.Resync, Priority: new(handler.LowPriority)}, nil
}

// write stops at a failure, since each write may depend on the one before it.
func (f *following) write(ctx context.Context, parent client.Object, changes []plan.ChildChange) error {
	for _, change := range changes {
		log.FromContext(ctx).V(1).Info("Planned change", "kind", change.Key.Kind, "child", change.Key.Name)
		if err := f.operator.Children().Write(ctx, parent, change); err != nil {
			return err
		}
	}
	return nil
}

func (f *following) announce(object client.Object, state *followed, notices []plan.Notice) {
	before := state.announced
	state.announced = nil
	for _, notice := range notices {
		if !slices.Contains(before, notice.Message) && !slices.Contains(state.announced, notice.Message) {
			f.operator.Recorder.Event(object, corev1.EventTypeWarning, notice.Reason, notice.Message)
		}
		state.announced = append(state.announced, notice.Message)
	}
}
