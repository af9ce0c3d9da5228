package lifecycle

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// A wait this short is not shown, which spares a status write and a flicker of Ready.
const quietWait = time.Second

// work runs the step that applies, and saves the outcome.
func (l *loop[T]) work(ctx context.Context, pass *Pass, object T, queuedSince time.Time) []*problem.Problem {
	previousReason := conditions.GetReason(object, v1alpha1.ReadyCondition)
	previousWarning := conditions.GetMessage(object, v1alpha1.WarningCondition)

	err := l.step(ctx, pass, object)
	if l.finalized(object) {
		return nil
	}
	problems := problem.List(err, l.explain)
	queued := slices.ContainsFunc(problems, isQueued)
	quiet := queued && time.Since(queuedSince) < quietWait && (!pass.wrote || len(problems) == 1)
	if quiet {
		pass.RunAgainAt(queuedSince.Add(quietWait))
	}
	var main *problem.Problem
	switch {
	case quiet && !pass.wrote:
		return problems
	case quiet, ctx.Err() != nil:
		// Neither says anything about the object yet, but the ids that the pass got are worth saving.
	case pass.Suspended:
		main = pass.concludeSuspended(problems)
	default:
		main = pass.conclude(problems)
	}
	if !pass.RequestedAt.IsZero() && !queued && ctx.Err() == nil {
		object.GetProgress().LastHandledReconcileAt = reconcileRequest(object)
	}
	if err := pass.SaveStatus(ctx); client.IgnoreNotFound(err) != nil {
		log.FromContext(ctx).Error(err, "The outcome was not saved, and the pass will be repeated")
		return append(problems, problem.Raced("%w", err))
	}

	if main != nil && !main.Expected && main.Reason != previousReason {
		l.announce(ctx, object, main)
	}
	l.announceWarnings(ctx, object, pass.warnings, previousWarning)
	return problems
}

func isQueued(p *problem.Problem) bool { return p.Queued }

func (l *loop[T]) explain(err error) *problem.Problem {
	if known := l.runtime.Explain(err); known != nil {
		return known
	}
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return problem.Raced("%w", err)
	}
	return problem.Unexplained(err)
}

func (l *loop[T]) announceWarnings(ctx context.Context, object T, warnings []*problem.Problem, previous string) {
	for _, warning := range warnings {
		if !strings.Contains(previous, warning.Message) && strings.Contains(conditions.GetMessage(object, v1alpha1.WarningCondition), warning.Message) {
			l.announce(ctx, object, warning)
		}
	}
}

func (l *loop[T]) announce(ctx context.Context, object T, found *problem.Problem) {
	logger := log.FromContext(ctx)
	if found.Cause != nil {
		logger = logger.WithValues("cause", rootCause(found).Error())
	}
	logger.Info(found.Message, "reason", found.Reason)
	l.runtime.Recorder.Event(object, corev1.EventTypeWarning, found.Reason, found.Message)
}

// rootCause has the detail that a message leaves out because it differs between attempts.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (l *loop[T]) step(ctx context.Context, pass *Pass, object T) error {
	settings, err := l.inheritedLifecycle(ctx, pass, object)
	if err != nil {
		return err
	}
	if object.GetDeletionTimestamp() != nil {
		finalize := l.kind.Reconcile
		if settings.DeletionPolicy == v1alpha1.DeletionPolicyOrphan {
			finalize = l.kind.Release
		}
		if err := finalize.run(ctx, pass, object); err != nil {
			return err
		}
		return pass.setFinalizers(ctx, slices.DeleteFunc(slices.Clone(object.GetFinalizers()), func(name string) bool { return name == l.finalizer }))
	}
	// The finalizer is saved before anything is created, so nothing can be left behind.
	if !slices.Contains(object.GetFinalizers(), l.finalizer) {
		if err := l.runtime.Cleanup.Hold(ctx, object.GetNamespace()); err != nil {
			return err
		}
		if err := pass.setFinalizers(ctx, append(slices.Clone(object.GetFinalizers()), l.finalizer)); err != nil {
			return err
		}
	}
	pass.Suspended = settings.Suspend || pass.cleanupOnly
	return l.kind.Reconcile(ctx, pass, object)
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
	blank, _ := l.runtime.Manager.GetScheme().New(v1alpha1.GroupVersion.WithKind(owner.Kind))
	parent, served := blank.(v1alpha1.Object)
	if !served {
		return settings, nil
	}
	key := client.ObjectKey{Namespace: object.GetNamespace(), Name: owner.Name}
	pass.Watcher.Watch(ObjectTopic(owner.Kind, key))
	var reader client.Reader = l.runtime.Manager.GetClient()
	if object.GetDeletionTimestamp() != nil {
		// Foreground deletion can reach a child before the cache has its parent's new policy.
		reader = l.runtime.Manager.GetAPIReader()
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
