package reconcile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	fluxmeta "github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	// A wait this short is not shown, which spares a status write and a flicker of Ready.
	quietWait = time.Second
	// quietFirstWait is for an object with no status yet, which waits only for the operator to get to it.
	quietFirstWait = time.Minute
)

// Pass is what the caller keeps of an object between its passes.
type Pass struct {
	// Watcher runs the object again when a topic that this pass watched changes.
	Watcher *wake.Watcher
	// Ticket says when the pass may make a grant. The caller begins and ends its pass.
	Ticket  *fairqueue.Ticket
	History *problem.History

	StartedAt time.Time
	// ChangedAt is when this generation arrived. It is zero for one that is older than the process's lead.
	ChangedAt time.Time
	// RequestedAt is when a still unhandled reconcile request was seen, or zero.
	RequestedAt time.Time
	// QueuedSince is when a pass first ended with work left for later, or this one's start.
	QueuedSince time.Time
	// CleanupOnly says that the operator's Role in the namespace is gone.
	CleanupOnly bool
}

type Outcome struct {
	// Plan is the last one.
	Plan plan.Result
	// Problems are all that keeps the object from being Ready, and Warnings do not.
	Problems, Warnings []*problem.Problem
	// AgainAt is when to run another pass, and RevokeAt when one will take access away, and so goes before all others.
	AgainAt, RevokeAt time.Time
	// HoldsGrants keeps every object's grants waiting until the next pass has made its revocations.
	HoldsGrants bool
	// Suspended includes the suspension of a parent, and a namespace whose Role is gone. It is false in deletion.
	Suspended bool
}

// IsQueued says that the work is unfinished, and goes on when its turn or its listing comes.
func (o Outcome) IsQueued() bool {
	return slices.ContainsFunc(o.Problems, func(each *problem.Problem) bool { return each.Queued })
}

// NeedsRetry says that no event will tell when a problem has ended.
func (o Outcome) NeedsRetry() bool {
	return slices.ContainsFunc(o.Problems, func(each *problem.Problem) bool { return each.Retry })
}

type pass struct {
	*Engine
	Pass
	Outcome
	object v1alpha1.Object
	// saved is the status as the API server has it, and wrote says that the pass changed NetBird or saved an intent.
	saved []byte
	wrote bool
}

func (p *pass) runAgainAt(at time.Time) { p.AgainAt = plan.Earliest(p.AgainAt, at) }
func (p *pass) revokeAt(at time.Time)   { p.RevokeAt = plan.Earliest(p.RevokeAt, at) }

// Reconcile runs one pass on an object of our kinds, and saves the outcome in its status. The object is the pass's own.
func (e *Engine) Reconcile(ctx context.Context, kind *plan.Kind, object v1alpha1.Object, kept Pass) Outcome {
	p := &pass{Engine: e, Pass: kept, object: object, saved: encodeStatus(object)}
	previousReason, previousWarnings := conditions.GetReason(object, v1alpha1.ReadyCondition), object.GetProgress().GetWarnings()
	previousMessage := conditions.GetMessage(object, v1alpha1.ReadyCondition)

	err := p.run(ctx, kind)
	if plan.IsReleased(object) {
		if kind.Forget != nil {
			kind.Forget(plan.KeyOf(object))
		}
		return p.Outcome
	}
	p.Problems = problem.List(err, explain)

	queued, shownAt := p.IsQueued(), p.QueuedSince.Add(quietFor(p.Problems, previousReason == ""))
	quiet := queued && e.Now().Before(shownAt) && (!p.wrote || len(p.Problems) == 1)
	if quiet {
		p.runAgainAt(shownAt)
	}
	var main *problem.Problem
	switch {
	case quiet && !p.wrote:
		return p.Outcome
	case quiet, ctx.Err() != nil:
		// Neither says anything about the object yet, but the ids that the pass got are worth saving.
	case p.Suspended:
		main = p.setSuspendedConditions()
	default:
		main = p.setConditions()
	}
	if !p.RequestedAt.IsZero() && !queued && ctx.Err() == nil {
		object.GetProgress().LastHandledReconcileAt = object.GetAnnotations()[fluxmeta.ReconcileRequestAnnotation]
	}

	if err := p.saveStatus(ctx); err != nil && !apierrors.IsNotFound(err) {
		logr.FromContextOrDiscard(ctx).Error(err, "The outcome was not saved, and the pass will be repeated")
		p.Problems = append(p.Problems, problem.Raced("%w", err))
		return p.Outcome
	}
	if main != nil {
		p.announceNewProblems(ctx, main, previousReason, previousMessage)
	}
	p.announceNewWarnings(ctx, previousWarnings)
	return p.Outcome
}

// quietFor says how long a wait stays out of status.
func quietFor(problems []*problem.Problem, isNew bool) time.Duration {
	for _, each := range problems {
		if !isNew || !each.Expected || each.Queued && each.Reason != v1alpha1.ReasonQueued {
			return quietWait
		}
	}
	return quietFirstWait
}

func (p *pass) announceNewProblems(ctx context.Context, main *problem.Problem, previousReason, previousMessage string) {
	if !main.Expected && !main.EachAnnounced && main.Reason != previousReason {
		p.announce(ctx, main)
	}
	// Only what the condition shows can be known to have been announced.
	shown := conditions.GetMessage(p.object, v1alpha1.ReadyCondition)
	for _, each := range problem.Distinct(p.Problems) {
		if each.EachAnnounced && strings.Contains(shown, each.Message) && !strings.Contains(previousMessage, each.Message) {
			p.announce(ctx, each)
		}
	}
}

func (p *pass) announceNewWarnings(ctx context.Context, previous []v1alpha1.Warning) {
	for _, warning := range p.Warnings {
		isIt := func(other v1alpha1.Warning) bool { return other.Message == warning.Message }
		if !slices.ContainsFunc(previous, isIt) && slices.ContainsFunc(p.object.GetProgress().Warnings, isIt) {
			p.announce(ctx, warning)
		}
	}
}

// run keeps the finalizer around the kind's steps.
func (p *pass) run(ctx context.Context, kind *plan.Kind) error {
	settings, err := p.inheritedLifecycle(ctx)
	if err != nil {
		return err
	}
	finalizer, finalizers := names.Finalizer(plan.KindOf(p.object)), slices.Clone(p.object.GetFinalizers())
	if !plan.IsDeleting(p.object) {
		// The finalizer is saved before anything is created, so nothing can be left behind.
		if !slices.Contains(finalizers, finalizer) {
			if err := p.Cluster.SetFinalizers(ctx, p.object, append(finalizers, finalizer)); err != nil {
				return err
			}
		}
		p.Suspended = settings.Suspend || p.CleanupOnly
		return p.convergeObject(ctx, kind)
	}

	if settings.DeletionPolicy == v1alpha1.DeletionPolicyOrphan {
		err = p.orphanChildren(ctx, kind)
	} else {
		err = p.convergeObject(ctx, kind)
	}
	if err != nil {
		return err
	}
	return p.Cluster.SetFinalizers(ctx, p.object, slices.DeleteFunc(finalizers, func(name string) bool { return name == finalizer }))
}

// inheritedLifecycle adds the suspension and the Orphan policy of a parent of one of our kinds.
func (p *pass) inheritedLifecycle(ctx context.Context) (v1alpha1.Lifecycle, error) {
	settings, owner := p.object.GetLifecycle(), metav1.GetControllerOfNoCopy(p.object)
	if owner == nil || owner.APIVersion != v1alpha1.GroupVersion.String() || p.Kinds.Named(owner.Kind) == nil {
		return settings, nil
	}
	parent, key := plan.BlankOf(p.Kinds.Named(owner.Kind).Blank).(v1alpha1.Object), types.NamespacedName{Namespace: p.object.GetNamespace(), Name: owner.Name}
	p.Watcher.Watch(ObjectTopic(owner.Kind, key))
	get := p.Cluster.Get
	if plan.IsDeleting(p.object) {
		// Foreground deletion can reach a child before the cache has its parent's new policy.
		get = p.Cluster.GetLive
	}
	_, err := get(ctx, key, parent)
	settings.Suspend = settings.Suspend || parent.GetLifecycle().Suspend
	if parent.GetLifecycle().DeletionPolicy == v1alpha1.DeletionPolicyOrphan && plan.IsDeleting(parent) {
		settings.DeletionPolicy = v1alpha1.DeletionPolicyOrphan
	}
	return settings, err
}

// orphanChildren is all that happens to an object that is deleted with the Orphan policy.
func (p *pass) orphanChildren(ctx context.Context, kind *plan.Kind) (failures error) {
	for _, child := range kind.Children(p.object) {
		found, err := p.Cluster.GetLive(ctx, types.NamespacedName{Namespace: p.object.GetNamespace(), Name: child.GetName()}, child)
		if found && plan.IsChildOf(child, p.object) && child.GetLifecycle().DeletionPolicy != v1alpha1.DeletionPolicyOrphan {
			err = p.writeChild(ctx, p.object, plan.OrphanChange(child))
		}
		if !apierrors.IsNotFound(err) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// saveStatus writes the status if it has changed. One write carries all of it, so Ready is never seen without its ids.
func (p *pass) saveStatus(ctx context.Context) error {
	status := encodeStatus(p.object)
	if bytes.Equal(status, p.saved) {
		return nil
	}
	if err := p.Cluster.SaveStatus(ctx, p.object, status); err != nil {
		return err
	}
	p.saved, p.wrote = status, true
	return nil
}

func encodeStatus(object v1alpha1.Object) []byte {
	// Our own types always encode.
	encoded, _ := json.Marshal(reflect.ValueOf(object).Elem().FieldByName("Status").Interface())
	return encoded
}

func (p *pass) announce(ctx context.Context, found *problem.Problem) {
	logger := logr.FromContextOrDiscard(ctx)
	if found.Cause != nil {
		logger = logger.WithValues("cause", rootCause(found).Error())
	}
	logger.Info(found.Message, "reason", found.Reason)
	p.Cluster.Event(p.object, corev1.EventTypeWarning, found.Reason, found.Message)
}

// rootCause has the detail that a message leaves out because it differs between attempts.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
