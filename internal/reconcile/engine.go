// Package reconcile is the one loop that carries out a plan, for the operator, the plugin and the tests. A kind reaches
// NetBird only through it, so none can send a grant ahead of a revocation.
package reconcile

import (
	"cmp"
	"context"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Engine is what all passes share. It is safe for concurrent use.
type Engine struct {
	Kinds    plan.Kinds
	Settings *plan.Settings
	Cluster  Cluster
	Account  *account.Account
	Now      func() time.Time
	// Wrote hears of each write that changed NetBird.
	Wrote func(context.Context, Write)
	// WasGranted is passed on to the plans.
	WasGranted func(plan.Object) bool

	claims claimLocks
}

type Write struct {
	// Object is nil for an orphan.
	Object plan.Object
	Owner  account.Owner
	Change account.Change
	account.Outcome
	// Repair says that it undid a change that someone else had made.
	Repair bool
}

// Cluster is Kubernetes, or what stands in for it. A read that returns an error has no answer.
type Cluster interface {
	// Get, Find and List read from memory. What they return shares memory with the cache, and must not be modified.
	Get(ctx context.Context, key types.NamespacedName, into plan.Object) (found bool, err error)
	Find(ctx context.Context, index *plan.Index, value string) ([]plan.Object, error)
	List(ctx context.Context, blank plan.Object, namespace string) ([]plan.Object, error)
	// Unreadable lists the watched namespaces of which memory has at most what was last seen.
	Unreadable(context.Context) []string
	// Serves is false for a kind that reads as empty for lack of its CRD or a right. Ask before reading, since it may fill at any time.
	Serves(ctx context.Context, kind *plan.Kind, namespace string) bool

	// GetLive and ListLive are those of plan.Reader.
	GetLive(ctx context.Context, key types.NamespacedName, into plan.Object) (found bool, err error)
	ListLive(ctx context.Context, blank plan.Object, namespace string, options metav1.ListOptions, visit func(plan.Object)) error

	// Write makes a change to a child. A Save fills in what the API server gave the object.
	Write(ctx context.Context, change plan.ChildChange) error
	// SaveStatus takes the status as JSON too. It and SetFinalizers give the object its new version.
	SaveStatus(ctx context.Context, object v1alpha1.Object, status []byte) error
	SetFinalizers(ctx context.Context, object v1alpha1.Object, finalizers []string) error
	Event(object plan.Object, eventType, reason, message string)
}

// Objects returns those of all our kinds. They must not be modified.
func (e *Engine) Objects(ctx context.Context) (objects []plan.Object, err error) {
	for _, kind := range e.Kinds.Ours() {
		ofKind, err := e.Cluster.List(ctx, kind.Blank, "")
		if err != nil {
			return nil, err
		}
		objects = append(objects, ofKind...)
	}
	return objects, nil
}

// Marked returns the NetBird objects with this cluster's marker, parted by whether their owner's kind is served.
// Only those of a served kind can be orphans. Call it before Objects: an object is in Kubernetes before it is in NetBird.
func (e *Engine) Marked(ctx context.Context) (served, unserved []account.Marked) {
	for _, row := range e.Account.Marked() {
		if kind := e.Kinds.Named(row.Owner.Kind); kind == nil || e.Cluster.Serves(ctx, kind, row.Owner.Namespace) {
			served = append(served, row)
		} else {
			unserved = append(unserved, row)
		}
	}
	return served, unserved
}

// Input returns what a plan starts from. Its reads subscribe the watcher, which may be nil.
func (e *Engine) Input(ctx context.Context, watcher *wake.Watcher) plan.Input {
	return e.input(&reader{ctx: ctx, engine: e, watcher: watcher})
}

// Observer is Input for what also reads from the API server. Failure says afterwards whether a search of the cache had no answer.
func (e *Engine) Observer(ctx context.Context, watcher *wake.Watcher) (o *plan.Observer, failure func() error) {
	cluster := &reader{ctx: ctx, engine: e, watcher: watcher}
	return &plan.Observer{Input: e.input(cluster), Reader: cluster}, func() error { return cluster.err }
}

func (e *Engine) input(cluster *reader) plan.Input {
	return plan.Input{
		Settings: e.Settings, Kinds: e.Kinds, Cluster: cluster, Unreadable: e.Cluster.Unreadable(cluster.ctx), Now: e.Now(), WasGranted: e.WasGranted,
	}
}

// writeChild asks the API server whether a new child's name is free. Of other kinds than ours, memory holds only what has
// our labels, so it hides just the objects that must not be overwritten.
func (e *Engine) writeChild(ctx context.Context, parent plan.Object, change plan.ChildChange) error {
	logr.FromContextOrDiscard(ctx).V(1).Info("Planned change", "kind", change.Key.Kind, "child", change.Key.Name)
	if _, cachedInFull := change.Live.(v1alpha1.Object); change.Apply != nil && !cachedInFull && change.Live.GetUID() == "" {
		live := plan.BlankOf(change.Live)
		_, err := e.Cluster.GetLive(ctx, types.NamespacedName{Namespace: parent.GetNamespace(), Name: change.Key.Name}, live)
		if err = cmp.Or(err, plan.CheckChild(live, parent)); err != nil {
			return err
		}
	}
	return e.Cluster.Write(ctx, change)
}
