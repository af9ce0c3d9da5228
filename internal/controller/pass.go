package controller

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
)

// pass is one step on one object, with its access to both sides. Whatever it reads is watched.
type pass struct {
	*operator
	*lifecycle.Pass
	netbird *account.Session
	object  v1alpha1.Object
	// owner is the object, as markers name it.
	owner account.Owner
	// permissions are those of the object's namespace.
	permissions
}

// step adapts a kind's method to the loop, so that no step can run without its namespace's limits
// and the check for a twin cluster.
func step[T v1alpha1.Object](o *operator, run func(context.Context, *pass, T) error) lifecycle.Step[T] {
	return func(ctx context.Context, loopPass *lifecycle.Pass, object T) error {
		p := &pass{operator: o, Pass: loopPass, object: object, owner: o.ownerOf(object)}
		p.netbird = o.account.Open(loopPass.Watcher, func(change account.Change) { p.recordChange(ctx, change) })
		p.netbird.RequireFresh(loopPass.RequestedAt)
		var err error
		if p.permissions, err = p.permissionsOf(ctx, object.GetNamespace()); err != nil {
			return err
		}
		if err := p.checkForTwin(ctx); err != nil {
			p.netbird.Halt(err)
		}
		return run(ctx, p, object)
	}
}

func (p *pass) recordChange(ctx context.Context, change account.Change) {
	reason, message := string(change.Action), change.String()
	if p.Repairing {
		reason, message = "Repaired", message+" after a change in NetBird"
		p.Metrics.Repaired(kindOf(p.object))
	}
	log.FromContext(ctx).Info("Wrote to NetBird", "change", change.String(), "repair", p.Repairing)
	p.Recorder.Event(p.object, corev1.EventTypeNormal, reason, message)
}

func (o *operator) ownerOf(object client.Object) account.Owner {
	return o.account.Owner(kindOf(object), object.GetNamespace(), object.GetName())
}

// local is the key of an object in the same namespace.
func (p *pass) local(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: p.object.GetNamespace(), Name: name}
}

// get reads an object from the cache.
func (p *pass) get(ctx context.Context, key client.ObjectKey, into client.Object) (found bool, err error) {
	p.Watcher.Watch(lifecycle.ObjectTopic(kindOf(into), key))
	return read(ctx, p.client, key, into)
}

func read(ctx context.Context, reader client.Reader, key client.ObjectKey, into client.Object) (found bool, err error) {
	switch err := reader.Get(ctx, key, into); {
	case apierrors.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("reading %s %s: %w", kindOf(into), key, err)
	default:
		return true, nil
	}
}

// missed asks for an early reread of a collection that lacks something, if the listing is older
// than the spec: what it names may have been made since the last poll.
func (p *pass) missed(collection account.Collection) { p.netbird.ReadEarly(collection, p.ChangedAt) }

func (o *operator) watches(namespace string) bool {
	return len(o.WatchNamespaces) == 0 || slices.Contains(o.WatchNamespaces, namespace)
}

func isDeleting(object client.Object) bool { return object.GetDeletionTimestamp() != nil }

// describe names an object in a message.
func describe(object client.Object) string {
	return kindOf(object) + " " + client.ObjectKeyFromObject(object).String()
}

// digest is a short, stable fingerprint of a value that can be written as JSON.
func digest[T any](value T) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(value); err != nil {
		panic(fmt.Sprintf("digest of a value that is not JSON: %v", err))
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// sorted returns the distinct values in order.
func sorted(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// sameSet compares as NetBird stores lists: without regard to order or repeats.
func sameSet(a, b []string) bool { return slices.Equal(sorted(a), sorted(b)) }

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(value string) bool { return !slices.Contains(all, value) })
}

// isLeaving says that an object is being deleted, and takes its NetBird objects with it.
func isLeaving(object v1alpha1.Object) bool {
	return isDeleting(object) && object.GetLifecycle().DeletionPolicy != v1alpha1.DeletionPolicyOrphan
}

func compareKeys(a, b client.Object) int {
	return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
}
