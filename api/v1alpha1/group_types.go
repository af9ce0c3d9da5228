package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// GroupSpec describes a NetBird group.
type GroupSpec struct {
	Lifecycle `json:",inline"`

	// Name is the group's name in NetBird. Changing it renames an owned group, which keeps its members.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Ownership is Auto to own a group that the operator creates and borrow one that it finds, Own to take
	// over one that it finds, or Borrow to wait for one. A borrowed group is never changed or deleted.
	// +kubebuilder:default=Auto
	// +optional
	Ownership Ownership `json:"ownership,omitempty"`
}

// GroupOrigin says whether a Group's namespace made the group.
type GroupOrigin string

// The origins of a group.
const (
	GroupCreated GroupOrigin = "Created"
	GroupFound   GroupOrigin = "Found"
)

// GroupStatus is the observed state of a Group.
type GroupStatus struct {
	Progress `json:",inline"`

	// GroupID is the group's id in NetBird.
	// +optional
	GroupID string `json:"groupID,omitempty"`

	// Name is the name under which the group was last held. A rename needs the permission for that name too.
	// +optional
	Name string `json:"name,omitempty"`

	// Ownership is Owned or Borrowed.
	// +optional
	Ownership Holding `json:"ownership,omitempty"`

	// Origin is Created for a group that this namespace made, and Found for any other. Only with a permission may it open up or own the latter.
	// +optional
	Origin GroupOrigin `json:"origin,omitempty"`

	// Issued says who made the group: api, jwt or integration. An identity provider's sync never fills an api group.
	// +optional
	Issued string `json:"issued,omitempty"`

	// Creating is the name of a group whose creation has begun, so that it counts as owned after a crash.
	// +optional
	Creating string `json:"creating,omitempty"`
}

// Group keeps a NetBird group, or borrows one.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nbgrp;nbgroup,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Group",type=string,JSONPath=`.spec.name`
// +kubebuilder:printcolumn:name="Ownership",type=string,JSONPath=`.status.ownership`
// +kubebuilder:printcolumn:name="Issued",type=string,priority=1,JSONPath=`.status.issued`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Group struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +required
	Spec GroupSpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status GroupStatus `json:"status,omitzero"`
}

// GroupList is a list of Group objects.
// +kubebuilder:object:root=true
type GroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Group `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *Group) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *Group) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *Group) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *Group) SetConditions(conditions []metav1.Condition) { in.Status.Conditions = conditions }
