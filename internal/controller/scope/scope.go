// Package scope is what one pass may read, and how its plan is carried out. A kind reaches NetBird
// only through Converge, so none can send a grant ahead of a revocation.
package scope

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/children"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/drift"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Operator is what all passes share.
type Operator struct {
	Settings *plan.Settings
	// Client reads from the cache, and Live from the API server.
	Client     client.Client
	Live       client.Reader
	Namespaces *namespaces.Cache
	Account    *account.Account
	Recorder   record.EventRecorder
	Repairs    *drift.Reporter
	Metrics    *metrics.Metrics
	// MaxBackoff bounds the delay before a failed write is sent again.
	MaxBackoff time.Duration
	// Resync is how often every object is planned without a cause.
	Resync time.Duration

	claims claimLocks
	slices sliceCache
}

// Children returns the writer of children.
func (o *Operator) Children() children.Writer { return children.Writer{Client: o.Client, Live: o.Live} }

// Scope is one pass on one object. Whatever it reads from the cache or from NetBird is watched.
type Scope struct {
	operator *Operator
	pass     *lifecycle.Pass
	object   v1alpha1.Object
	session  *account.Session
	// sending is the change under way.
	sending account.Change
}

// Step adapts a kind's reconciler to the loop.
func Step[T v1alpha1.Object](o *Operator, reconcile func(context.Context, *Scope, T) error) lifecycle.Step[T] {
	return func(ctx context.Context, pass *lifecycle.Pass, object T) error {
		s := &Scope{operator: o, pass: pass, object: object}
		s.session = o.Account.Open(pass.Watcher, func(write account.Write) { s.recordWrite(ctx, write) })
		s.session.RequireFresh(pass.RequestedAt)
		s.session.Hasten(pass.RequestedAt, pass.ChangedAt)
		return reconcile(ctx, s, object)
	}
}

func (s *Scope) recordWrite(ctx context.Context, write account.Write) {
	s.pass.Wrote()
	repair := isRepair(s.pass, s.object, s.sending, s.operator.Account.DriftUndoneBy(s.sending))
	log.FromContext(ctx).Info("Wrote to NetBird", "change", write.String(), "repair", repair)
	if !repair {
		s.operator.Recorder.Event(s.object, corev1.EventTypeNormal, string(write.Action), write.String())
		return
	}
	s.operator.Metrics.Repaired(plan.KindOf(s.object), s.sending.Revokes())
	// The pass goes on changing its object.
	s.operator.Repairs.Report(s.object.DeepCopyObject(), write, s.sending.Fields(s.operator.Account.NameOf))
}

// Operator returns what all passes share.
func (s *Scope) Operator() *Operator { return s.operator }

// Suspended says whether the object, or its parent, is suspended.
func (s *Scope) Suspended() bool { return s.pass.Suspended }

// ChangedAt is when the object's spec, or a reconcile request for it, arrived.
func (s *Scope) ChangedAt() time.Time {
	return slices.MaxFunc([]time.Time{s.pass.ChangedAt, s.pass.RequestedAt}, time.Time.Compare)
}

// SaveStatus saves an intent before the write that it is for.
func (s *Scope) SaveStatus(ctx context.Context) error { return s.pass.SaveStatus(ctx) }

// Reread asks for a listing of a collection ahead of the poll. It does not wait.
func (s *Scope) Reread(collection account.Collection) { s.session.ReadEarly(collection, time.Now()) }

// Key is that of an object in the same namespace.
func (s *Scope) Key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: s.object.GetNamespace(), Name: name}
}

// Get reads an object of the same namespace from the cache.
func (s *Scope) Get(ctx context.Context, name string, into client.Object) (found bool, err error) {
	return s.get(ctx, s.Key(name), into)
}

func (s *Scope) get(ctx context.Context, key client.ObjectKey, into client.Object) (found bool, err error) {
	s.pass.Watcher.Watch(lifecycle.ObjectTopic(plan.KindOf(into), key))
	return children.Read(ctx, s.operator.Client, key, into)
}

// GetLive reads an object of the same namespace from the API server.
func (s *Scope) GetLive(ctx context.Context, name string, into client.Object) (found bool, err error) {
	return children.Read(ctx, s.operator.Live, s.Key(name), into)
}

// GetChild reads the object with a child's name, and leaves it blank if there is none.
func (s *Scope) GetChild(ctx context.Context, name string, into client.Object) error {
	found, err := s.Get(ctx, name, into)
	// The cache lacks a Deployment that is still to be taken over. And a child that was only just
	// applied would outlive a finalizer that trusted the cache.
	if _, cachedInFull := into.(v1alpha1.Object); err == nil && !found && (!cachedInFull || plan.IsDeleting(s.object)) {
		_, err = s.GetLive(ctx, name, into)
	}
	return err
}
