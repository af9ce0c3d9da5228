package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Expectation is what must stay true of one target.
// +kubebuilder:validation:XValidation:rule="has(self.reachableFrom) || has(self.onlyFrom) || has(self.notFrom)",message="give reachableFrom, onlyFrom or notFrom"
type Expectation struct {
	// To is the target. A group needs the permission that opening it up would.
	To Destination `json:"to"`

	// Ports are what it is about. Without them, any port will do for reachableFrom, and onlyFrom and notFrom are about all.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Ports []Port `json:"ports,omitempty"`

	// ReachableFrom are groups that must each be let in, on every one of the ports.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	ReachableFrom []Source `json:"reachableFrom,omitempty"`

	// OnlyFrom are the only groups that may be let in. They need not be.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	OnlyFrom []Source `json:"onlyFrom,omitempty"`

	// NotFrom are groups that must not be let in, by name or as part of All.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	NotFrom []Source `json:"notFrom,omitempty"`
}

// AccessAssertionSpec lists what must stay true of who reaches what.
type AccessAssertionSpec struct {
	// Expect are the expectations, which must all hold.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	Expect []Expectation `json:"expect"`
}

// AccessAssertionStatus is the observed state of an AccessAssertion.
type AccessAssertionStatus struct {
	Progress `json:",inline"`
}

// AccessAssertion says who reaches a target, who alone does, and who never does. It grants nothing, and is Ready while it holds.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nbassert,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AccessAssertion struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what is asserted.
	// +required
	Spec AccessAssertionSpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status AccessAssertionStatus `json:"status,omitzero"`
}

// AccessAssertionList is a list of AccessAssertion objects.
// +kubebuilder:object:root=true
type AccessAssertionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AccessAssertion `json:"items"`
}

// GetLifecycle is fixed: an assertion has nothing in NetBird to suspend or to delete.
func (in *AccessAssertion) GetLifecycle() Lifecycle {
	return Lifecycle{DeletionPolicy: DeletionPolicyOrphan}
}

// GetProgress returns the status fields that every kind has.
func (in *AccessAssertion) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *AccessAssertion) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *AccessAssertion) SetConditions(conditions []metav1.Condition) {
	in.Status.Conditions = conditions
}
