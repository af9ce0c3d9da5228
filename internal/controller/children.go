package controller

import (
	"context"
	"fmt"
	"maps"

	"github.com/fluxcd/pkg/runtime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// appliedAnnotation is a digest of what was applied. It shows removed fields, which a comparison with the live object cannot.
const appliedAnnotation = "netbird.io/applied"

// configuration is a typed apply configuration.
type configuration[C any] interface {
	runtime.ApplyConfiguration
	WithAnnotations(map[string]string) C
	WithOwnerReferences(...*metav1ac.OwnerReferenceApplyConfiguration) C
}

// getChild reads a child, and refuses an object of that name which is someone else's.
func (p *pass) getChild(ctx context.Context, name string, into client.Object) (found bool, err error) {
	found, err = p.get(ctx, p.local(name), into)
	if _, cachedInFull := into.(v1alpha1.Object); err == nil && !found && !cachedInFull {
		// The cache holds only what has our labels, so it hides just the objects that must not be overwritten.
		found, err = read(ctx, p.live, p.local(name), into)
	}
	if found && !isChildOf(into, p.object) {
		return false, lifecycle.Stalled(v1alpha1.ReasonChildConflict,
			"%s exists and is someone else's. Delete it, or give this %s another name", describe(into), kindOf(p.object)).Retried()
	}
	return found, err
}

// isChildOf goes by name and labels too, since a restore changes UIDs and may drop owner references.
func isChildOf(child, parent client.Object) bool {
	if owner := metav1.GetControllerOfNoCopy(child); owner != nil {
		return owner.Kind == kindOf(parent) && owner.Name == parent.GetName()
	}
	labels := child.GetLabels()
	return labels[names.ManagedByLabel] == names.Operator ||
		(labels[names.NameLabel] == names.RouterApp && labels[names.InstanceLabel] == names.RouterInstance(parent.GetName()))
}

// childLabels are never copied from the parent, whose labels may be a GitOps tool's mark of ownership.
func (o *operator) childLabels() map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, o.Workload.DefaultLabels)
	labels[names.ManagedByLabel] = names.Operator
	return labels
}

// applyChild applies desired unless live, which is blank if there is no such object, has it all. It says whether live is current.
func applyChild[C configuration[C]](ctx context.Context, c client.Client, parent client.Object, desired C, live client.Object) (current bool, err error) {
	if isDeleting(live) {
		return false, nil
	}
	owner := metav1ac.OwnerReference().WithKind(kindOf(parent)).WithName(parent.GetName()).WithUID(parent.GetUID()).WithController(true)
	if _, ours := parent.(v1alpha1.Object); ours {
		owner.WithAPIVersion(v1alpha1.GroupVersion.String()).WithBlockOwnerDeletion(true)
	} else {
		// Blocking would hold up the deletion of a user's Service.
		owner.WithAPIVersion("v1")
	}
	// The digest leaves out the owner, whose UID a restore changes.
	desired.WithAnnotations(map[string]string{appliedAnnotation: digest(desired)}).WithOwnerReferences(owner)

	if current, err := isApplied(desired, live); current || err != nil {
		return current, err
	}
	if err := c.Apply(ctx, desired, client.ForceOwnership); err != nil {
		return false, fmt.Errorf("applying the %s: %w", kindOf(live), err)
	}
	return false, nil
}

// applyOrDelete keeps a child that is only sometimes wanted. A nil configuration deletes it.
func applyOrDelete[C interface {
	configuration[C]
	comparable
}](ctx context.Context, p *pass, name string, desired C, blank client.Object) (err error) {
	var none C
	if desired == none {
		_, err = p.deleteChild(ctx, name, blank)
	} else if _, err = p.getChild(ctx, name, blank); err == nil {
		_, err = applyChild(ctx, p.client, p.object, desired, blank)
	}
	return err
}

// deleteChild deletes a child if there is one, and says whether it is gone. It leaves someone else's object alone.
func (p *pass) deleteChild(ctx context.Context, name string, child client.Object) (gone bool, err error) {
	found, err := p.get(ctx, p.local(name), child)
	if err == nil && !found && isDeleting(p.object) {
		// A child that was only just applied would outlive a finalizer that trusted the cache.
		found, err = read(ctx, p.live, p.local(name), child)
	}
	if err != nil || !found || !isChildOf(child, p.object) {
		return err == nil, err
	}
	return false, deleteOnce(ctx, p.client, child)
}

func deleteOnce(ctx context.Context, c client.Client, object client.Object) error {
	if isDeleting(object) {
		return nil
	}
	if err := c.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting %s: %w", describe(object), err)
	}
	return nil
}

// orphanChild passes the Orphan policy on, before the garbage collector deletes the child.
func (o *operator) orphanChild(ctx context.Context, parent client.Object, name string, child v1alpha1.Object) error {
	found, err := read(ctx, o.live, client.ObjectKey{Namespace: parent.GetNamespace(), Name: name}, child)
	if !found || !isChildOf(child, parent) || child.GetLifecycle().DeletionPolicy == v1alpha1.DeletionPolicyOrphan {
		return err
	}
	patch := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"deletionPolicy":"Orphan"}}`))
	if err := o.client.Patch(ctx, child, patch); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("orphaning %s: %w", describe(child), err)
	}
	return nil
}

// hasReported says whether a child's status describes its spec.
func hasReported(child v1alpha1.Object) bool {
	return conditions.Has(child, v1alpha1.ReadyCondition) && child.GetProgress().ObservedGeneration == child.GetGeneration()
}

// childProblem is nil for a child that is current and Ready, and else makes the child's problem its parent's.
func childProblem(child v1alpha1.Object, name string, current bool) error {
	kind := kindOf(child)
	if !current || !hasReported(child) || conditions.IsReady(child) && isDeleting(child) {
		return lifecycle.Progressing(v1alpha1.ReasonWaitingForChild, "waiting for %s %s", kind, name)
	}
	ready := conditions.Get(child, v1alpha1.ReadyCondition)
	if lifecycle.Converged(child) {
		return nil
	}
	if ready.Status == metav1.ConditionTrue {
		// Only a suspended object keeps the Ready of an earlier generation.
		return lifecycle.Stalled(v1alpha1.ReasonSuspended, "%s %s is suspended, so it does not follow this spec. Resume it", kind, name)
	}
	problem := lifecycle.Progressing(ready.Reason, "%s %s: %s", kind, name, ready.Message)
	problem.Stalled = conditions.IsStalled(child)
	problem.Unsynced = conditions.IsFalse(child, v1alpha1.SyncedCondition)
	return problem
}

func groupReferenceConfiguration(ref v1alpha1.GroupReference) *acv1alpha1.GroupReferenceApplyConfiguration {
	switch {
	case ref.LocalRef != nil:
		return acv1alpha1.GroupReference().WithLocalRef(acv1alpha1.LocalReference().WithName(ref.LocalRef.Name))
	case ref.ID != "":
		return acv1alpha1.GroupReference().WithID(ref.ID)
	default:
		return acv1alpha1.GroupReference().WithName(ref.Name)
	}
}

// awaitChildGone deletes a child and waits for it, passing on whatever blocks it.
func (p *pass) awaitChildGone(ctx context.Context, name string, child v1alpha1.Object) error {
	gone, err := p.deleteChild(ctx, name, child)
	if gone || err != nil {
		return err
	}
	if isDeleting(child) && hasReported(child) && !conditions.IsReady(child) {
		return childProblem(child, name, true)
	}
	return lifecycle.Progressing(v1alpha1.ReasonDeleting, "waiting for %s to go", describe(child))
}

// isForeign says that someone else's object has a child's name, so what carries its marker is not ours either.
func (p *pass) isForeign(ctx context.Context, name string, child v1alpha1.Object) (bool, error) {
	found, err := p.get(ctx, p.local(name), child)
	return found && !isChildOf(child, p.object), err
}
