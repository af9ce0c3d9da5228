package lifecycle

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const statusTimeout = 15 * time.Second

// Pass is one run of a step on one object.
type Pass struct {
	// Watcher runs the object again when a topic that this pass watched changes.
	Watcher *wake.Watcher
	// Ticket says when the pass may make a grant.
	Ticket *fairqueue.Ticket
	// History outlasts the pass.
	History   *problem.History
	StartedAt time.Time
	// ChangedAt is when this generation arrived. It is zero for one that is older than the process's lead.
	ChangedAt time.Time
	// RequestedAt is when a still unhandled reconcile request was seen, or zero.
	RequestedAt time.Time
	// Suspended includes the suspension of a parent, and a namespace whose Role is gone. It is false in deletion.
	Suspended bool

	client client.Client
	object v1alpha1.Object
	kind   schema.GroupVersionKind
	// saved is the status as the API server has it.
	saved []byte
	// cleanupOnly says that the operator's Role in the namespace is gone.
	cleanupOnly bool

	success  problem.Problem
	warnings []*problem.Problem
	againAt  time.Time
	// revokeAt is when the object will have something to revoke.
	revokeAt time.Time
	// retryingRevocation keeps grants waiting after the pass, and wrote says that it changed NetBird or saved an intent.
	retryingRevocation, wrote bool
}

// Succeed words the Ready condition, in case the pass ends without a problem.
func (p *Pass) Succeed(reason, message string) {
	p.success = problem.Problem{Reason: reason, Message: message}
}

// Warn adds to the Warning condition, which does not affect Ready.
func (p *Pass) Warn(warnings ...*problem.Problem) { p.warnings = append(p.warnings, warnings...) }

// RunAgainAt asks for another pass no later than the given time. A zero time asks for nothing.
func (p *Pass) RunAgainAt(at time.Time) { p.againAt = earliest(p.againAt, at) }

// RevokeAt is RunAgainAt for a pass that will take access away, and so goes before all others.
func (p *Pass) RevokeAt(at time.Time) { p.revokeAt = earliest(p.revokeAt, at) }

// HoldGrants keeps every object's grants waiting until the next pass has made its revocations.
func (p *Pass) HoldGrants() { p.retryingRevocation = true }

// Wrote notes a write to NetBird, after which status must be saved.
func (p *Pass) Wrote() { p.wrote, p.History.WroteAt = true, time.Now() }

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// SaveStatus writes the status if it has changed. One patch carries all of it, so Ready is never
// seen without its ids. It outlasts the pass's context, so that an outcome is saved during shutdown too.
func (p *Pass) SaveStatus(ctx context.Context) error {
	status, err := encodeStatus(p.object)
	if err != nil || bytes.Equal(status, p.saved) {
		return err
	}
	// The test keeps this status off a new object of the same name. A version check would
	// instead lose the ids whenever the spec is edited in mid-pass.
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`,
		p.object.GetUID(), status)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), statusTimeout)
	defer cancel()
	target := p.metadata()
	if err := p.client.Status().Patch(ctx, target, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return fmt.Errorf("saving the status: %w", err)
	}
	p.saved, p.wrote = status, true
	p.object.SetResourceVersion(target.ResourceVersion)
	return nil
}

// setFinalizers checks the version, because a merge patch replaces the whole list. The cache can
// still have an object that we have let go, and that is no error.
func (p *Pass) setFinalizers(ctx context.Context, finalizers []string) error {
	before, target := p.metadata(), p.metadata()
	target.Finalizers = finalizers
	if err := p.client.Patch(ctx, target, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil && (!apierrors.IsNotFound(err) || p.object.GetDeletionTimestamp() == nil) {
		return fmt.Errorf("saving the finalizers: %w", err)
	}
	p.object.SetFinalizers(finalizers)
	p.object.SetResourceVersion(target.ResourceVersion)
	return nil
}

// metadata is the target of patches. It cannot carry a spec, and spares decoding one from the reply.
func (p *Pass) metadata() *metav1.PartialObjectMetadata {
	target := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Namespace:       p.object.GetNamespace(),
		Name:            p.object.GetName(),
		ResourceVersion: p.object.GetResourceVersion(),
		Finalizers:      p.object.GetFinalizers(),
	}}
	target.SetGroupVersionKind(p.kind)
	return target
}

func encodeStatus(object v1alpha1.Object) ([]byte, error) {
	return json.Marshal(reflect.ValueOf(object).Elem().FieldByName("Status").Interface())
}
