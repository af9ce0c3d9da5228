// Package children reads and writes the Kubernetes objects that the operator makes for others.
package children

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Read fills in an object, and leaves it blank if there is none.
func Read(ctx context.Context, reader client.Reader, key client.ObjectKey, into client.Object) (found bool, err error) {
	switch err := reader.Get(ctx, key, into); {
	case apierrors.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("reading %s %s: %w", plan.KindOf(into), key, err)
	default:
		return true, nil
	}
}

// Writer carries out a plan's changes to children.
type Writer struct {
	Client client.Client
	// Live reads from the API server.
	Live client.Reader
}

// Write makes one change to a child of parent.
func (w Writer) Write(ctx context.Context, parent client.Object, change plan.ChildChange) error {
	var verb string
	var err error
	switch {
	case change.Apply != nil:
		if err := w.checkNameFree(ctx, parent, change); err != nil {
			return err
		}
		verb, err = "applying", w.Client.Apply(ctx, change.Apply, client.ForceOwnership)
	case change.Patch != nil:
		verb, err = "patching", w.Client.Patch(ctx, change.Patch, client.MergeFrom(change.Live))
	case change.Status != nil:
		verb, err = "updating the status of", w.Client.Status().Patch(ctx, change.Status, client.MergeFromWithOptions(change.Live, client.MergeFromWithOptimisticLock{}))
	case change.Save != nil:
		return Save(ctx, w.Client, change.Save)
	default:
		verb, err = "deleting", client.IgnoreNotFound(w.Client.Delete(ctx, change.Live, client.Preconditions{UID: new(change.Live.GetUID())}))
	}
	if err != nil {
		return fmt.Errorf("%s the %s: %w", verb, change.Key.Kind, err)
	}
	return nil
}

// checkNameFree asks the API server. Of other kinds than ours, the cache holds only what has our
// labels, so it hides just the objects that must not be overwritten.
func (w Writer) checkNameFree(ctx context.Context, parent client.Object, change plan.ChildChange) error {
	if _, cachedInFull := change.Live.(v1alpha1.Object); cachedInFull || change.Live.GetUID() != "" {
		return nil
	}
	live := change.Live.DeepCopyObject().(client.Object)
	if _, err := Read(ctx, w.Live, client.ObjectKey{Namespace: parent.GetNamespace(), Name: change.Key.Name}, live); err != nil {
		return err
	}
	return plan.CheckChild(live, parent)
}

// Save uses create and a versioned update, not apply: both fail if someone else got there first.
func Save(ctx context.Context, c client.Client, object client.Object) (err error) {
	if object.GetUID() == "" {
		err = c.Create(ctx, object)
	} else {
		err = c.Update(ctx, object)
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", plan.Describe(object), err)
	}
	return nil
}

// Orphan passes the Orphan policy on, before the garbage collector deletes the child.
func (w Writer) Orphan(ctx context.Context, parent client.Object, name string, child v1alpha1.Object) error {
	found, err := Read(ctx, w.Live, client.ObjectKey{Namespace: parent.GetNamespace(), Name: name}, child)
	if !found || !plan.IsChildOf(child, parent) || child.GetLifecycle().DeletionPolicy == v1alpha1.DeletionPolicyOrphan {
		return err
	}
	patch := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"deletionPolicy":"Orphan"}}`))
	if err := w.Client.Patch(ctx, child, patch); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("orphaning %s: %w", plan.Describe(child), err)
	}
	return nil
}
