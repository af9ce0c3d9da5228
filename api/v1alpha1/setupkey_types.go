package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Duration is a length of time such as 720h, 1.5h or 1h30m. It is held as text, so that one
// object's overflowing value cannot stop the others from being decoded.
// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(s|m|h))+$')`,message="must be a length of time in hours, minutes and seconds, such as 720h for 30 days, or 1h30m"
type Duration string

// Renewal says whether a key with a duration is replaced before it expires.
// +kubebuilder:validation:Enum=Auto;Never
type Renewal string

// The renewal modes.
const (
	RenewalAuto  Renewal = "Auto"
	RenewalNever Renewal = "Never"
)

// KeyEnding says why a key has ended for good.
type KeyEnding string

// The ways in which a key ends.
const (
	KeyExpired KeyEnding = "Expired"
	KeyUsedUp  KeyEnding = "UsedUp"
)

// SetupKeySpec describes a NetBird setup key. NetBird can update only a key's groups, so changing
// name, ephemeral, allowExtraDnsLabels, duration or usageLimit replaces the key.
type SetupKeySpec struct {
	Lifecycle `json:",inline"`

	// Name is the key's name in NetBird, to which the owner marker is appended.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Ephemeral makes NetBird remove the key's peers once they have been offline for ten minutes.
	// +optional
	Ephemeral bool `json:"ephemeral,omitempty"`

	// AllowExtraDNSLabels lets the key's peers register more DNS labels.
	// +kubebuilder:default=false
	// +optional
	AllowExtraDNSLabels bool `json:"allowExtraDnsLabels,omitempty"`

	// AutoGroups are the groups that new peers join. Peers that have enrolled are not affected by a change.
	// +kubebuilder:validation:MaxItems=512
	// +kubebuilder:validation:items:XValidation:rule="[has(self.name), has(self.id), has(self.localRef)].exists_one(set, set)",message="give exactly one of name, id and localRef"
	// +optional
	AutoGroups []GroupReference `json:"autoGroups,omitempty"`

	// Duration is each key's lifetime, at most 100 years. Unset or zero, the key does not expire.
	// +optional
	Duration Duration `json:"duration,omitempty"`

	// UsageLimit is how many peers may enrol; 0 is no limit. A used-up key is not replaced.
	// +kubebuilder:validation:Minimum=0
	// +optional
	UsageLimit int32 `json:"usageLimit,omitempty"`

	// Renewal is Auto to replace the key at two thirds of its lifetime, or Never to let it expire.
	// +kubebuilder:default=Auto
	// +optional
	Renewal Renewal `json:"renewal,omitempty"`

	// RenewalOverlap is how long the old key outlives a planned renewal.
	// +kubebuilder:default="10m"
	// +optional
	RenewalOverlap Duration `json:"renewalOverlap,omitempty"`
}

// SetupKeyStatus is the observed state of a SetupKey.
type SetupKeyStatus struct {
	Progress `json:",inline"`

	// Groups are those that autoGroups names. With them, a group is taken out even while NetBird cannot list its groups.
	// +listType=atomic
	// +optional
	Groups []NamedGroup `json:"groups,omitempty"`

	// SetupKeyID is the current key's id in NetBird.
	// +optional
	SetupKeyID string `json:"setupKeyID,omitempty"`

	// PreviousSetupKeyID is the id of a replaced key that has not been deleted yet.
	// +optional
	PreviousSetupKeyID string `json:"previousSetupKeyID,omitempty"`

	// SecretName is the Secret that holds the key, under setup-key.
	// +optional
	SecretName string `json:"secretName,omitempty"`

	// GroupIDs are the groups that the current key gives to new peers.
	// +optional
	GroupIDs []string `json:"groupIDs,omitempty"`

	// GroupsChangedAt is when the key's groups were last changed. Peers that enrolled earlier may have others.
	// +optional
	GroupsChangedAt *metav1.Time `json:"groupsChangedAt,omitempty"`

	// ExpiresAt is when the current key expires.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`

	// RenewsAt is when the current key will be replaced.
	// +optional
	RenewsAt *metav1.Time `json:"renewsAt,omitempty"`

	// IssuedFor is a digest of the fields that the current key was made with.
	// +optional
	IssuedFor string `json:"issuedFor,omitempty"`

	// Ended is Expired or UsedUp once the key has ended and will not be replaced.
	// +optional
	Ended KeyEnding `json:"ended,omitempty"`

	// InheritedKeyIDs are this object's keys whose names hold an earlier name of the cluster. NetBird cannot rename a key.
	// +optional
	// +listType=atomic
	InheritedKeyIDs []string `json:"inheritedKeyIDs,omitempty"`

	// InheritedBy is the object and the cluster that inheritedKeyIDs hold for, so that a copy of this status claims no key.
	// +optional
	InheritedBy string `json:"inheritedBy,omitempty"`
}

// SetupKey keeps a NetBird setup key and the Secret that holds it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nbkey,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Secret",type=string,priority=1,JSONPath=`.status.secretName`
// +kubebuilder:printcolumn:name="Expires",type=string,JSONPath=`.status.expiresAt`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type SetupKey struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +required
	Spec SetupKeySpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status SetupKeyStatus `json:"status,omitzero"`
}

// SetupKeyList is a list of SetupKey objects.
// +kubebuilder:object:root=true
type SetupKeyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []SetupKey `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *SetupKey) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *SetupKey) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *SetupKey) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *SetupKey) SetConditions(conditions []metav1.Condition) { in.Status.Conditions = conditions }
