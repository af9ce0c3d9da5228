package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// SidecarProfileKind is the kind of a SidecarProfile.
const SidecarProfileKind = "SidecarProfile"

// Annotations on a Pod, which are read when it is created.
const (
	// PodProfileAnnotation names the SidecarProfile that applies, whatever its selector.
	PodProfileAnnotation = "netbird.io/setup-key"
	// PodInitSidecarAnnotation is "true" for the injection mode Sidecar and "false" for Container, whatever the profile's.
	PodInitSidecarAnnotation = "netbird.io/init-sidecar"
	// PodDNSLabelsAnnotation lists extra DNS labels in place of the profile's.
	PodDNSLabelsAnnotation = "netbird.io/extra-dns-labels"
	// InjectedProfileAnnotation records the SidecarProfile that a pod got its client from.
	InjectedProfileAnnotation = "netbird.io/sidecar-profile"
)

// InjectionMode says where in a pod the client goes.
// +kubebuilder:validation:Enum=Sidecar;Container
type InjectionMode string

// The injection modes.
const (
	InjectionModeSidecar   InjectionMode = "Sidecar"
	InjectionModeContainer InjectionMode = "Container"
)

// SidecarMode says which rights an injected client runs with.
// +kubebuilder:validation:Enum=Privileged;NetAdmin
type SidecarMode string

// The sidecar modes.
const (
	SidecarModePrivileged SidecarMode = "Privileged"
	SidecarModeNetAdmin   SidecarMode = "NetAdmin"
)

// FailurePolicy says what becomes of a selected pod that cannot be given its client.
// +kubebuilder:validation:Enum=Fail;Ignore
type FailurePolicy string

// The failure policies.
const (
	FailurePolicyFail   FailurePolicy = "Fail"
	FailurePolicyIgnore FailurePolicy = "Ignore"
)

// SecretKeyReference names an entry of a Secret in the same namespace.
// +structType=atomic
type SecretKeyReference struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Key is the entry's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// SidecarProfileSpec says which new pods of the namespace become NetBird peers, and how.
// +kubebuilder:validation:XValidation:rule="has(self.setupKeyRef) != has(self.secretKeyRef)",message="give exactly one of setupKeyRef and secretKeyRef"
type SidecarProfileSpec struct {
	Lifecycle `json:",inline"`

	// SetupKeyRef names the SetupKey that the pods enrol with.
	// +optional
	SetupKeyRef *LocalReference `json:"setupKeyRef,omitempty"`

	// SecretKeyRef names a Secret's entry that holds a setup key which someone else made, in place of setupKeyRef.
	// +optional
	SecretKeyRef *SecretKeyReference `json:"secretKeyRef,omitempty"`

	// PodSelector selects the pods. Unset or empty, it selects all of the namespace. If several profiles select a pod, the first by name applies.
	// +optional
	PodSelector *metav1.LabelSelector `json:"podSelector,omitempty"`

	// InjectionMode is Sidecar for a native sidecar, or Container for the first of the pod's containers. A Job's pod always gets a native sidecar.
	// +kubebuilder:default=Sidecar
	// +optional
	InjectionMode InjectionMode `json:"injectionMode,omitempty"`

	// Mode is Privileged, or NetAdmin for only the capability NET_ADMIN and the node's /dev/net/tun.
	// +kubebuilder:default=Privileged
	// +optional
	Mode SidecarMode `json:"mode,omitempty"`

	// FailurePolicy is Fail to refuse a selected pod that cannot be given its client, as while the operator is down, or Ignore to start it without one.
	// +kubebuilder:default=Fail
	// +optional
	FailurePolicy FailurePolicy `json:"failurePolicy,omitempty"`

	// ExtraDNSLabels are more names for each pod under the account's peer domain, 32 at most. The key needs allowExtraDnsLabels.
	// +optional
	ExtraDNSLabels []string `json:"extraDNSLabels,omitempty"`

	// ContainerOverride is merged into the client's container as a strategic merge patch, such as image, env, resources, securityContext and the probes.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	ContainerOverride *runtime.RawExtension `json:"containerOverride,omitempty"`
}

// SidecarProfileStatus is the observed state of a SidecarProfile.
type SidecarProfileStatus struct {
	Progress `json:",inline"`

	// SecretName is the Secret that the pods read their key from.
	// +optional
	SecretName string `json:"secretName,omitempty"`

	// SetupKeyID is the id in NetBird of the SetupKey's current key.
	// +optional
	SetupKeyID string `json:"setupKeyID,omitempty"`

	// ConnectedPeers counts the connected peers of the pods that got their client from this profile.
	// +optional
	ConnectedPeers int32 `json:"connectedPeers"`
}

// SidecarProfile adds the NetBird client to the new pods that it selects, which makes each a peer.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nbsidecar,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Secret",type=string,JSONPath=`.status.secretName`
// +kubebuilder:printcolumn:name="Peers",type=integer,JSONPath=`.status.connectedPeers`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type SidecarProfile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +required
	Spec SidecarProfileSpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status SidecarProfileStatus `json:"status,omitzero"`
}

// SidecarProfileList is a list of SidecarProfile objects.
// +kubebuilder:object:root=true
type SidecarProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []SidecarProfile `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *SidecarProfile) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *SidecarProfile) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *SidecarProfile) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *SidecarProfile) SetConditions(conditions []metav1.Condition) {
	in.Status.Conditions = conditions
}
