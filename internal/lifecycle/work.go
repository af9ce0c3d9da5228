package lifecycle

import (
	"context"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/runtime/conditions"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// work runs the step that applies, and saves the outcome.
func (l *loop[T]) work(ctx context.Context, pass *Pass, object T) []*Problem {
	previousReason := conditions.GetReason(object, v1alpha1.ReadyCondition)
	previousWarning := conditions.GetMessage(object, v1alpha1.WarningCondition)

	suspended, err := l.step(ctx, pass, object)
	if l.finalized(object) {
		return nil
	}
	problems := problemsOf(err, l.Explain)
	var main *Problem
	switch {
	case ctx.Err() != nil:
		// Shutting down says nothing about the object, but the ids that the pass got are worth saving.
	case suspended:
		main = pass.concludeSuspended(problems)
	default:
		main = pass.conclude(problems)
	}
	if !pass.RequestedAt.IsZero() && ctx.Err() == nil {
		object.GetProgress().LastHandledReconcileAt = reconcileRequest(object)
	}
	if err := pass.SaveStatus(ctx); client.IgnoreNotFound(err) != nil {
		log.FromContext(ctx).Error(err, "The outcome was not saved, and the pass will be repeated")
		return append(problems, Raced("%v", err))
	}

	if main != nil && !main.Expected && main.Reason != previousReason {
		l.announce(ctx, object, main)
	}
	for _, warning := range pass.warnings {
		if !strings.Contains(previousWarning, warning.Message) && strings.Contains(conditions.GetMessage(object, v1alpha1.WarningCondition), warning.Message) {
			l.announce(ctx, object, warning)
		}
	}
	return problems
}

func (l *loop[T]) announce(ctx context.Context, object T, problem *Problem) {
	log.FromContext(ctx).Info(problem.Message, "reason", problem.Reason)
	l.Recorder.Event(object, corev1.EventTypeWarning, problem.Reason, problem.Message)
}

func (l *loop[T]) step(ctx context.Context, pass *Pass, object T) (suspended bool, err error) {
	settings, err := l.inheritedLifecycle(ctx, pass, object)
	if err != nil {
		return false, err
	}
	if object.GetDeletionTimestamp() != nil {
		finalize := l.Finalize
		if settings.DeletionPolicy == v1alpha1.DeletionPolicyOrphan {
			finalize = l.Release
		}
		if err := finalize.run(ctx, pass, object); err != nil {
			return false, err
		}
		return false, pass.setFinalizers(ctx, slices.DeleteFunc(slices.Clone(object.GetFinalizers()), func(name string) bool { return name == l.finalizer }))
	}
	// The finalizer is saved before anything is created, so nothing can be left behind.
	if !slices.Contains(object.GetFinalizers(), l.finalizer) {
		if err := pass.setFinalizers(ctx, append(slices.Clone(object.GetFinalizers()), l.finalizer)); err != nil {
			return false, err
		}
	}
	if settings.Suspend {
		return true, l.Enforce.run(ctx, pass, object)
	}
	return false, l.Reconcile(ctx, pass, object)
}

func (step Step[T]) run(ctx context.Context, pass *Pass, object T) error {
	if step == nil {
		return nil
	}
	return step(ctx, pass, object)
}

// inheritedLifecycle adds the suspension and the Orphan policy of a parent of one of our kinds.
func (l *loop[T]) inheritedLifecycle(ctx context.Context, pass *Pass, object T) (v1alpha1.Lifecycle, error) {
	settings := object.GetLifecycle()
	owner := metav1.GetControllerOfNoCopy(object)
	if owner == nil || owner.APIVersion != v1alpha1.GroupVersion.String() {
		return settings, nil
	}
	blank, _ := l.Manager.GetScheme().New(v1alpha1.GroupVersion.WithKind(owner.Kind))
	parent, served := blank.(v1alpha1.Object)
	if !served {
		return settings, nil
	}
	key := client.ObjectKey{Namespace: object.GetNamespace(), Name: owner.Name}
	pass.Watcher.Watch(ObjectTopic(owner.Kind, key))
	var reader client.Reader = l.Manager.GetClient()
	if object.GetDeletionTimestamp() != nil {
		// Foreground deletion can reach a child before the cache has its parent's new policy.
		reader = l.Manager.GetAPIReader()
	}
	if err := reader.Get(ctx, key, parent); err != nil {
		return settings, client.IgnoreNotFound(err)
	}
	settings.Suspend = settings.Suspend || parent.GetLifecycle().Suspend
	if parent.GetLifecycle().DeletionPolicy == v1alpha1.DeletionPolicyOrphan && parent.GetDeletionTimestamp() != nil {
		settings.DeletionPolicy = v1alpha1.DeletionPolicyOrphan
	}
	return settings, nil
}
