package plan

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// AppliedAnnotation is a digest of what was applied. It shows removed fields, which a comparison with the live object cannot.
const AppliedAnnotation = "netbird.io/applied"

// ChildKey names a write to a child in its parent's namespace. A pass makes each once.
type ChildKey struct {
	Kind, Name string
	// Patch is apart, because a patch stands in for an apply that is refused, or prepares one.
	Patch bool
}

// ChildChange is a write to a child. With none of Apply, Patch, Save and Status, it deletes the child.
type ChildChange struct {
	Key ChildKey
	// Live is the child as it was read, or blank if there is none.
	Live Object
	// Apply is for server-side apply.
	Apply runtime.ApplyConfiguration
	// Patch is Live with some fields changed.
	Patch Object
	// Save is created or updated whole, which fails if someone else got there first.
	Save Object
	// Status is Live with another status, which is written only if Live is current.
	Status Object
	// DryRun only finds out whether a Save would be refused.
	DryRun bool
}

type configuration[C any] interface {
	comparable
	runtime.ApplyConfiguration
	GetName() *string
	WithAnnotations(map[string]string) C
	WithFinalizers(...string) C
	WithOwnerReferences(...*metav1ac.OwnerReferenceApplyConfiguration) C
}

// CheckChild refuses an object with a child's name that is someone else's.
func CheckChild(child, parent Object) error {
	if !Exists(child) || IsChildOf(child, parent) {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonChildConflict, "%s exists and is someone else's", Describe(child)).
		WithFix("Delete it, or give this %s another name", KindOf(parent)).Retried()
}

// IsChildOf goes by name and labels too, since a restore changes UIDs and may drop owner references.
func IsChildOf(child, parent Object) bool {
	if owner := metav1.GetControllerOfNoCopy(child); owner != nil {
		return owner.Kind == KindOf(parent) && owner.Name == parent.GetName()
	}
	labels := child.GetLabels()
	set := names.PeerSet{App: labels[names.NameLabel], Owner: parent.GetName()}
	return labels[names.ManagedByLabel] == names.Operator || slices.Contains(names.PeerSetApps, set.App) && labels[names.InstanceLabel] == set.Instance()
}

// ChildLabels are never copied from the parent, whose labels may be a GitOps tool's mark of ownership.
func (s *Settings) ChildLabels() map[string]string {
	return labels.Merge(s.Workload.DefaultLabels, labels.Set{names.ManagedByLabel: names.Operator})
}

// ChangeChild plans a write, or returns the error that it has already met in this pass.
func (p *Planner) ChangeChild(name string, change ChildChange) error {
	change.Key = ChildKey{Kind: KindOf(change.Live), Name: name, Patch: change.Patch != nil}
	err := p.Input.ChildErrors[change.Key]
	if err == nil {
		p.Result.Children = append(p.Result.Children, change)
	}
	return err
}

// ApplyChild applies desired unless live, which is blank if there is no such object, has it all.
func ApplyChild[C configuration[C]](p *Planner, desired C, live Object) (current bool, err error) {
	if IsDeleting(live) {
		return false, nil
	}
	parent := p.Object
	owner := metav1ac.OwnerReference().WithKind(KindOf(parent)).WithName(parent.GetName()).WithUID(parent.GetUID()).WithController(true)
	switch parent.(type) {
	case v1alpha1.Object:
		owner.WithAPIVersion(v1alpha1.GroupVersion.String()).WithBlockOwnerDeletion(true)
	case *gatewayv1.HTTPRoute:
		owner.WithAPIVersion(gatewayv1.GroupVersion.String())
	default:
		// Blocking would hold up the deletion of a user's Service.
		owner.WithAPIVersion("v1")
	}
	// The digest leaves out the owner, whose UID a restore changes.
	applied := digest.Of(desired)
	desired.WithAnnotations(map[string]string{AppliedAnnotation: applied}).WithOwnerReferences(owner)

	if live.GetAnnotations()[AppliedAnnotation] == applied {
		if current, err := isApplied(desired, live); current || err != nil {
			return current, err
		}
	}
	if _, isOurs := live.(v1alpha1.Object); isOurs {
		// It saves the child a write, and has a replacement answer for its predecessor's ids from the start.
		desired.WithFinalizers(names.Finalizer(KindOf(live)))
	}
	return false, p.ChangeChild(*desired.GetName(), ChildChange{Live: live, Apply: desired})
}

// ApplyOrDelete keeps a child that is only sometimes wanted. A nil configuration deletes it.
func ApplyOrDelete[C configuration[C]](p *Planner, desired C, live Object) (err error) {
	var none C
	if desired == none {
		_, err = p.DeleteChild(live)
	} else if err = CheckChild(live, p.Object); err == nil {
		_, err = ApplyChild(p, desired, live)
	}
	return err
}

// DeleteChild deletes a child if there is one. It leaves someone else's object alone.
func (p *Planner) DeleteChild(live Object) (gone bool, err error) {
	switch {
	case !Exists(live), !IsChildOf(live, p.Object):
		return true, nil
	case IsDeleting(live):
		return false, nil
	default:
		return false, p.ChangeChild(live.GetName(), ChildChange{Live: live})
	}
}

// AwaitChildGone deletes a child and waits for it, passing on whatever blocks it.
func (p *Planner) AwaitChildGone(child v1alpha1.Object) error {
	gone, err := p.DeleteChild(child)
	if gone || err != nil {
		return err
	}
	if IsDeleting(child) && HasReported(child) && !IsTrue(child, v1alpha1.ReadyCondition) {
		return ChildProblem(child, child.GetName(), true)
	}
	return problem.Progressing(v1alpha1.ReasonDeleting, "waiting for %s to go", Describe(child))
}

// HasReported says whether a child's status describes its spec.
func HasReported(child v1alpha1.Object) bool {
	return ConditionOf(child, v1alpha1.ReadyCondition).Type != "" && child.GetProgress().ObservedGeneration == child.GetGeneration()
}

// ChildProblem is nil for a child that is current and Ready, and else makes the child's problem its parent's.
func ChildProblem(child v1alpha1.Object, name string, current bool) error {
	kind, ready := KindOf(child), ConditionOf(child, v1alpha1.ReadyCondition)
	switch {
	case !current, !HasReported(child), ready.Status == metav1.ConditionTrue && IsDeleting(child):
		return problem.Progressing(v1alpha1.ReasonWaitingForChild, "waiting for %s %s", kind, name)
	case problem.Converged(child):
		return nil
	case ready.Status == metav1.ConditionTrue:
		// Only a suspended object keeps the Ready of an earlier generation.
		return problem.Stalled(v1alpha1.ReasonSuspended, "%s %s is suspended, so it does not follow this spec", kind, name).WithFix("Resume it")
	}
	passedOn := problem.Progressing(ready.Reason, "%s %s: %s", kind, name, ready.Message)
	passedOn.Stalled = IsTrue(child, v1alpha1.StalledCondition)
	passedOn.Unsynced = ConditionOf(child, v1alpha1.SyncedCondition).Status == metav1.ConditionFalse
	return passedOn
}

// OrphanChange passes the Orphan policy on to a child, before the garbage collector deletes it.
func OrphanChange(child v1alpha1.Object) ChildChange {
	orphaned := child.DeepCopyObject().(Object)
	reflect.ValueOf(orphaned).Elem().FieldByName("Spec").FieldByName("DeletionPolicy").SetString(string(v1alpha1.DeletionPolicyOrphan))
	return ChildChange{Key: ChildKey{Kind: KindOf(child), Name: child.GetName(), Patch: true}, Live: child, Patch: orphaned}
}

// IsDenial goes by the API server's words, since a policy chooses its own status code.
func IsDenial(err error) bool { return err != nil && NamesAdmissionPolicy(err.Error()) }

func NamesAdmissionPolicy(message string) bool {
	return strings.Contains(message, "ValidatingAdmissionPolicy") && strings.Contains(message, "denied request") ||
		strings.Contains(message, "admission webhook") && strings.Contains(message, "denied the request")
}

func JSONSize(value any) int {
	// Kubernetes' own types always encode.
	encoded, _ := json.Marshal(value)
	return len(encoded)
}

// KeepChild applies a child of our kinds, and makes its warnings and what keeps it from being Ready its parent's.
func KeepChild[C configuration[C]](p *Planner, desired C, live v1alpha1.Object) error {
	if err := CheckChild(live, p.Object); err != nil {
		return err
	}
	current, err := ApplyChild(p, desired, live)
	if err != nil {
		return err
	}
	p.PassOnWarnings(live)
	return ChildProblem(live, *desired.GetName(), current)
}

// ChildSecret returns a copy of a Secret with the labels and the owner of a child. Whatever else people have put on it stays.
func (s *Settings) ChildSecret(live *corev1.Secret, parent v1alpha1.Object) *corev1.Secret {
	next, owner := live.DeepCopy(), metav1.NewControllerRef(parent, v1alpha1.GroupVersion.WithKind(KindOf(parent)))
	if next.Labels = labels.Merge(next.Labels, s.ChildLabels()); !metav1.IsControlledBy(next, parent) {
		next.OwnerReferences = append(slices.DeleteFunc(next.OwnerReferences, func(other metav1.OwnerReference) bool { return other.Kind == owner.Kind }), *owner)
	}
	return next
}

// SetFinalizers patches those of an object that is not being reconciled itself.
func (p *Planner) SetFinalizers(object Object, finalizers []string) {
	if !slices.Equal(finalizers, object.GetFinalizers()) {
		live, next := object.DeepCopyObject().(Object), object.DeepCopyObject().(Object)
		// This puts the version into the patch, which replaces the whole list and must not hit a successor.
		live.SetResourceVersion("")
		next.SetFinalizers(finalizers)
		p.Report(p.ChangeChild(live.GetName(), ChildChange{Live: live, Patch: next}))
	}
}
