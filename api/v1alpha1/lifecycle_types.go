package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// DeletionPolicy says what deleting an object does in NetBird.
// +kubebuilder:validation:Enum=Delete;Orphan
type DeletionPolicy string

// The deletion policies.
const (
	DeletionPolicyDelete DeletionPolicy = "Delete"
	DeletionPolicyOrphan DeletionPolicy = "Orphan"
)

// Ownership says what to do about a NetBird object that exists already.
// +kubebuilder:validation:Enum=Auto;Own;Borrow
type Ownership string

// The ownership modes.
const (
	OwnershipAuto   Ownership = "Auto"
	OwnershipOwn    Ownership = "Own"
	OwnershipBorrow Ownership = "Borrow"
)

// Holding says how an object holds its counterpart in NetBird.
type Holding string

// The ways to hold a NetBird object.
const (
	Owned    Holding = "Owned"
	Borrowed Holding = "Borrowed"
)

// Lifecycle holds the spec fields that every kind has.
type Lifecycle struct {
	// Suspend stops changes to this object and its children. Expiry, withdrawal and deletion still happen.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// DeletionPolicy is Delete to remove the NetBird objects with this one, or Orphan to leave them.
	// Orphan never calls NetBird, so setting it frees an object whose deletion is stuck.
	// +kubebuilder:default=Delete
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// Progress holds the status fields that every kind has.
type Progress struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready and Synced, and Reconciling, Stalled or Warning while they are true.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Warnings has, one by one, the first of those that the Warning condition sums up.
	// +listType=atomic
	// +optional
	Warnings []Warning `json:"warnings,omitempty"`

	// AccountID is the NetBird account that the object was last compared with. Nothing is written to another.
	// +optional
	AccountID string `json:"accountID,omitempty"`

	// LastHandledReconcileAt is the last value of the annotation reconcile.fluxcd.io/requestedAt that was acted on.
	// +optional
	LastHandledReconcileAt string `json:"lastHandledReconcileAt,omitempty"`
}

// Warning is something that deserves a look, though the object works.
type Warning struct {
	// Reason is one of those of the Warning condition.
	Reason string `json:"reason"`

	// Message says what is wrong and what to do.
	Message string `json:"message"`

	// Subject is the name or the address that it is about, if there is one.
	// +optional
	Subject string `json:"subject,omitempty"`
}

// GetWarnings returns them one by one. A status without that list has the Warning condition as its only one.
func (p *Progress) GetWarnings() []Warning {
	if condition := meta.FindStatusCondition(p.Conditions, WarningCondition); len(p.Warnings) == 0 && condition != nil {
		return []Warning{{Reason: condition.Reason, Message: condition.Message}}
	}
	return p.Warnings
}

// NamedGroup is a NetBird group as it was last seen.
type NamedGroup struct {
	// ID is the group's id in NetBird.
	ID string `json:"id"`

	// Name is the group's name.
	Name string `json:"name"`
}

// Object is any kind of this package.
// +kubebuilder:object:generate=false
type Object interface {
	metav1.Object
	runtime.Object
	GetLifecycle() Lifecycle
	GetProgress() *Progress
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
}
