package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ReverseProxySpec describes the pods that run NetBird's reverse proxy.
type ReverseProxySpec struct {
	Lifecycle `json:",inline"`

	// Domain is the proxy's address. It serves this name, and those under it. It cannot be changed.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="NetBird ties each service to its proxy's domain: create another ReverseProxy"
	Domain string `json:"domain"`

	// TLSSecretRef names a Secret with tls.crt and tls.key for *.<domain>. The pods take up a renewed certificate without a restart.
	TLSSecretRef LocalReference `json:"tlsSecretRef"`

	// Public opens port 443 through a Service, for routes of the class netbird-public. Without it, only peers reach the proxy.
	// +optional
	Public *PublicService `json:"public,omitempty"`

	// Image is NetBird's reverse proxy. The default is the release that the operator was tested with.
	// +optional
	Image string `json:"image,omitempty"`

	// WorkloadOverride changes the Deployment. The proxy's container is named netbird.
	// +kubebuilder:default={}
	// +optional
	WorkloadOverride *WorkloadOverride `json:"workloadOverride,omitempty"`
}

// PublicService is the Service through which visitors from outside the VPN reach a reverse proxy.
type PublicService struct {
	// Type is LoadBalancer, NodePort, or ClusterIP for a load balancer of your own.
	// +kubebuilder:validation:Enum=LoadBalancer;NodePort;ClusterIP
	Type string `json:"type"`

	// Annotations are put on the Service, as for a cloud's load balancer or external-dns.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// ReverseProxyStatus is the observed state of a ReverseProxy.
type ReverseProxyStatus struct {
	Progress `json:",inline"`

	// TokenID is the id of the pods' token in NetBird.
	// +optional
	TokenID string `json:"tokenID,omitempty"`

	// CertificateExpiresAt is when the certificate in the Secret ends.
	// +optional
	CertificateExpiresAt *metav1.Time `json:"certificateExpiresAt,omitempty"`

	// Replicas is the number of pods.
	// +optional
	Replicas int32 `json:"replicas"`

	// ReadyReplicas is the number of them that are connected to NetBird.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// Selector selects the pods, for the scale subresource.
	// +optional
	Selector string `json:"selector,omitempty"`

	// RolledOut is a digest of the last Deployment that became fully available.
	// +optional
	RolledOut string `json:"rolledOut,omitempty"`
}

// ReverseProxy runs NetBird's reverse proxy, for a self-hosted server.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.workloadOverride.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:resource:shortName=nbrp,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Domain",type=string,JSONPath=`.spec.domain`
// +kubebuilder:printcolumn:name="Connected",type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name="Public",type=string,priority=1,JSONPath=`.spec.public.type`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ReverseProxy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +required
	Spec ReverseProxySpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status ReverseProxyStatus `json:"status,omitzero"`
}

// ReverseProxyList is a list of ReverseProxy objects.
// +kubebuilder:object:root=true
type ReverseProxyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ReverseProxy `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *ReverseProxy) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *ReverseProxy) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *ReverseProxy) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *ReverseProxy) SetConditions(conditions []metav1.Condition) {
	in.Status.Conditions = conditions
}
