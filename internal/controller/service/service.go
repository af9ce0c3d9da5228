// Package service gives each annotated Service a NetworkResource. It never writes to the Service.
package service

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/children"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

type reconciler struct {
	operator *scope.Operator
	// announced is what each Service's Events have said, so that they say it once. There is one worker.
	announced map[client.ObjectKey][]string
}

// Register adds the controller to the manager.
func Register(mgr manager.Manager, o *scope.Operator) error {
	relevant := predicate.NewPredicateFuncs(func(service client.Object) bool { return plan.IsAnnotated(service) })
	relevant.UpdateFunc = func(update event.UpdateEvent) bool {
		return plan.IsAnnotated(update.ObjectOld) || plan.IsAnnotated(update.ObjectNew)
	}
	// The resource has the Service's name, whether it is ours or is in the way.
	sameName := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, resource client.Object) []reconcile.Request {
		key, service := plan.KeyOf(resource), &corev1.Service{}
		if found, _ := children.Read(ctx, o.Client, key, service); (found && plan.IsAnnotated(service)) || plan.IsFromService(resource) {
			return []reconcile.Request{{NamespacedName: key}}
		}
		return nil
	})
	return builder.ControllerManagedBy(mgr).Named("service").
		For(&corev1.Service{}, builder.WithPredicates(relevant)).
		Watches(&v1alpha1.NetworkResource{}, sameName).
		Complete(&reconciler{operator: o, announced: map[client.ObjectKey][]string{}})
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key, service, resource := request.NamespacedName, &corev1.Service{}, &v1alpha1.NetworkResource{}
	found, err := children.Read(ctx, r.operator.Client, key, service)
	if !found || plan.IsDeleting(service) {
		// The garbage collector deletes the resource, which then waits for the Service to come back.
		delete(r.announced, key)
		return reconcile.Result{}, err
	}
	if _, err := children.Read(ctx, r.operator.Client, key, resource); err != nil {
		return reconcile.Result{}, err
	}
	result := plan.Service(r.operator.Settings, service, resource)
	err = result.Problems
	for _, change := range result.Children {
		log.FromContext(ctx).V(1).Info("Planned change", "kind", change.Key.Kind, "child", change.Key.Name)
		// Each write depends on the one before it.
		if err == nil {
			err = r.operator.Children().Write(ctx, service, change)
		}
	}
	// A cache that is behind is nobody's mistake.
	if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		result.Notices = append(result.Notices, plan.Notice{Reason: v1alpha1.ReasonRetrying, Message: err.Error()})
	}
	r.announce(service, result.Notices)
	if err != nil || !plan.IsAnnotated(service) {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: r.operator.Resync, Priority: new(handler.LowPriority)}, nil
}

func (r *reconciler) announce(service *corev1.Service, notices []plan.Notice) {
	key := plan.KeyOf(service)
	before := r.announced[key]
	delete(r.announced, key)
	for _, notice := range notices {
		if !slices.Contains(before, notice.Message) {
			r.operator.Recorder.Event(service, corev1.EventTypeWarning, notice.Reason, notice.Message)
		}
		r.announced[key] = append(r.announced[key], notice.Message)
	}
}
