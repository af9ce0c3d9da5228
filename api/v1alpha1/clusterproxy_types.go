package v1alpha1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DefaultAPIServer stands for the cluster's own API server, whatever the cluster's domain.
const DefaultAPIServer = "https://kubernetes.default.svc.cluster.local/"

// ClusterProxySpec describes a proxy that lets NetBird's users reach the Kubernetes API as themselves.
type ClusterProxySpec struct {
	Lifecycle `json:",inline"`

	// ClusterName is the name that netbird kubernetes lists. It cannot be changed, because kubeconfigs hold it.
	// +kubebuilder:validation:MaxLength=200
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="clusterName must stay as it is, because kubeconfigs hold it: create another ClusterProxy"
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9_]([-A-Za-z0-9_]{0,61}[A-Za-z0-9])?([.][A-Za-z0-9_]([-A-Za-z0-9_]{0,61}[A-Za-z0-9])?)*$')",message="must be a DNS label of up to 63 letters, digits and dashes, such as prod-eu"
	ClusterName string `json:"clusterName"`

	// ServiceAccountName names a ServiceAccount in the same namespace that may impersonate users and groups.
	// +kubebuilder:validation:MaxLength=253
	ServiceAccountName string `json:"serviceAccountName"`

	// APIServer receives the requests, with the ServiceAccount's token. Any but the cluster's own must be in the operator's --allowed-api-servers.
	// +kubebuilder:default="https://kubernetes.default.svc.cluster.local/"
	// +optional
	APIServer string `json:"apiServer,omitempty"`

	// Groups are more groups for the proxy's peers, for policies that name one as their destination. A change rolls the pods.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:XValidation:rule="[has(self.name), has(self.id), has(self.localRef)].exists_one(set, set)",message="give exactly one of name, id and localRef"
	// +optional
	Groups []GroupReference `json:"groups,omitempty"`

	// Access says who may use the proxy. It gives an AccessPolicy to TCP 443, and only these and the sources of policies on groups are passed on. What they may do there is up to RBAC.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Access []ProxyAccess `json:"access,omitempty"`

	// Identity says how callers are named to RBAC.
	// +optional
	Identity *ProxyIdentity `json:"identity,omitempty"`

	// WorkloadOverride changes the Deployment. The containers are named netbird and proxy.
	// +kubebuilder:default={}
	// +optional
	WorkloadOverride *WorkloadOverride `json:"workloadOverride,omitempty"`
}

// ProxyAccess lets some groups reach a ClusterProxy.
type ProxyAccess struct {
	// From are the groups that get access.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	From []Source `json:"from"`

	// PostureChecks must all pass on a peer for it to get access.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	PostureChecks []PostureCheckReference `json:"postureChecks,omitempty"`
}

// UserNaming says what a person's Kubernetes user name is.
// +kubebuilder:validation:Enum=ID;Email
type UserNaming string

// The ways to name a person.
const (
	UserByID    UserNaming = "ID"
	UserByEmail UserNaming = "Email"
)

// ProxyIdentity says how callers are named to RBAC.
type ProxyIdentity struct {
	// User is ID, the default, for the person's user id in NetBird, or Email for their e-mail address.
	// +optional
	User UserNaming `json:"user,omitempty"`

	// GroupPrefix goes before the name of each of the peer's groups, and is netbird: unless it is set. With "", whoever may create a group in NetBird can match any group in a RoleBinding.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[!-~]*$')",message="must be printable ASCII without spaces, such as netbird:"
	// +kubebuilder:validation:XValidation:rule="!self.lowerAscii().startsWith('system:')",message="names that start with system: are Kubernetes' own, so use another prefix, such as netbird:"
	// +optional
	GroupPrefix string `json:"groupPrefix,omitempty"`

	// NoGroupPrefix stands for groupPrefix: "", which an empty GroupPrefix does not.
	NoGroupPrefix bool `json:"-"`

	// Machines are the groups whose peers may call though they enrolled with a key. They are passed on with these groups only.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:XValidation:rule="[has(self.name), has(self.id), has(self.localRef)].exists_one(set, set)",message="give exactly one of name, id and localRef"
	// +optional
	Machines []GroupReference `json:"machines,omitempty"`
}

// DefaultGroupPrefix keeps NetBird's groups apart from those that the cluster already trusts.
const DefaultGroupPrefix = "netbird:"

// HasGroupPrefix says whether groupPrefix is set, be it to "".
func (in ProxyIdentity) HasGroupPrefix() bool { return in.GroupPrefix != "" || in.NoGroupPrefix }

// EffectiveGroupPrefix is the default unless groupPrefix is set.
func (in ProxyIdentity) EffectiveGroupPrefix() string {
	if in.HasGroupPrefix() {
		return in.GroupPrefix
	}
	return DefaultGroupPrefix
}

// proxyIdentityJSON tells an empty prefix from none.
type proxyIdentityJSON struct {
	User        UserNaming `json:"user,omitempty"`
	GroupPrefix *string    `json:"groupPrefix,omitempty"`
	// +kubebuilder:validation:items:XValidation:rule="[has(self.name), has(self.id), has(self.localRef)].exists_one(set, set)",message="give exactly one of name, id and localRef"
	Machines []GroupReference `json:"machines,omitempty"`
}

// MarshalJSON writes NoGroupPrefix as an empty groupPrefix.
func (in ProxyIdentity) MarshalJSON() ([]byte, error) {
	encoded := proxyIdentityJSON{User: in.User, Machines: in.Machines}
	if in.HasGroupPrefix() {
		encoded.GroupPrefix = &in.GroupPrefix
	}
	return json.Marshal(encoded)
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (in *ProxyIdentity) UnmarshalJSON(data []byte) error {
	var decoded proxyIdentityJSON
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	*in = ProxyIdentity{User: decoded.User, Machines: decoded.Machines}
	if prefix := decoded.GroupPrefix; prefix != nil {
		in.GroupPrefix, in.NoGroupPrefix = *prefix, *prefix == ""
	}
	return nil
}

// ClusterProxyStatus is the observed state of a ClusterProxy.
type ClusterProxyStatus struct {
	Progress      `json:",inline"`
	PeerSetStatus `json:",inline"`

	// Identity is the naming in effect, which stays while the object is suspended.
	// +optional
	Identity *ProxyIdentity `json:"identity,omitempty"`

	// MachineGroupIDs are the ids of the groups in identity.machines.
	// +optional
	MachineGroupIDs []string `json:"machineGroupIDs,omitempty"`
}

// ClusterProxy lets NetBird's users run kubectl over the VPN, each under their own RBAC.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.workloadOverride.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:resource:shortName=nbproxy,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.spec.clusterName`
// +kubebuilder:printcolumn:name="Replicas",type=integer,JSONPath=`.spec.workloadOverride.replicas`
// +kubebuilder:printcolumn:name="Connected",type=integer,JSONPath=`.status.connectedPeers`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterProxy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +required
	Spec ClusterProxySpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status ClusterProxyStatus `json:"status,omitzero"`
}

// ClusterProxyList is a list of ClusterProxy objects.
// +kubebuilder:object:root=true
type ClusterProxyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterProxy `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *ClusterProxy) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *ClusterProxy) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *ClusterProxy) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *ClusterProxy) SetConditions(conditions []metav1.Condition) {
	in.Status.Conditions = conditions
}
