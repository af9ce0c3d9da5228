package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// RouterMode says which rights the routing peers run with.
// +kubebuilder:validation:Enum=Privileged;NetAdmin;Rootless
type RouterMode string

// The router modes.
const (
	RouterModePrivileged RouterMode = "Privileged"
	RouterModeNetAdmin   RouterMode = "NetAdmin"
	RouterModeRootless   RouterMode = "Rootless"
)

// NetworkRouterSpec describes a NetBird network and the pods that route it.
// +kubebuilder:validation:XValidation:rule="!has(self.existingPeers) || !(has(self.mode) || has(self.groups) || has(self.image) || has(self.logLevel) || has(self.connectionLog) && self.connectionLog)",message="a router with existingPeers runs no pods: remove mode, groups, image, logLevel and connectionLog"
// +kubebuilder:validation:XValidation:rule="!has(self.existingPeers) || !(has(self.addressRanges) || has(self.egress))",message="a router with existingPeers is outside the cluster: remove addressRanges and egress"
// +kubebuilder:validation:XValidation:rule="!has(self.existingPeers) || !has(self.workloadOverride) || !(has(self.workloadOverride.replicas) && self.workloadOverride.replicas != 3 || has(self.workloadOverride.strategy) || has(self.workloadOverride.minReadySeconds) || has(self.workloadOverride.labels) || has(self.workloadOverride.annotations))",message="a router with existingPeers runs no pods: remove workloadOverride"
type NetworkRouterSpec struct {
	Lifecycle `json:",inline"`

	// DNSZoneRef is the zone in which this router's Services get their names.
	// +optional
	DNSZoneRef *ZoneReference `json:"dnsZoneRef,omitempty"`

	// NetworkName is the network's name in NetBird. The default is the object's name.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	NetworkName string `json:"networkName,omitempty"`

	// ExistingPeers has peers that run elsewhere route the network, in place of pods. They and their groups are never changed.
	// +optional
	ExistingPeers *ExistingPeers `json:"existingPeers,omitempty"`

	// AddressRanges are CIDRs, at most one for each IP family, from which its Services get their addresses in place of their cluster IPs.
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:items:MaxLength=64
	// +optional
	AddressRanges []string `json:"addressRanges,omitempty"`

	// Mode is Privileged, NetAdmin or Rootless. The default is the operator's --router-mode.
	// +optional
	Mode RouterMode `json:"mode,omitempty"`

	// Masquerade makes traffic come from the routing pod's address. Rootless always masquerades.
	// +kubebuilder:default=true
	// +optional
	Masquerade *bool `json:"masquerade,omitempty"`

	// Metric ranks this router among others in the network; the lowest is preferred.
	// +kubebuilder:default=9999
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=9999
	// +optional
	Metric int32 `json:"metric,omitempty"`

	// Groups are more groups for the routing peers. A change rolls the pods.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:XValidation:rule="[has(self.name), has(self.id), has(self.localRef)].exists_one(set, set)",message="give exactly one of name, id and localRef"
	// +optional
	Groups []GroupReference `json:"groups,omitempty"`

	// AllowedNamespaces selects the other namespaces that may attach resources and egresses. Unset, every namespace may.
	// +optional
	AllowedNamespaces *metav1.LabelSelector `json:"allowedNamespaces,omitempty"`

	// Image is the NetBird client image, 0.67 or later. The default is the operator's --netbird-client-image.
	// +optional
	Image string `json:"image,omitempty"`

	// LogLevel is the client's log level: panic, fatal, error, warn, warning, info, debug or trace.
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self.lowerAscii() in ['', 'panic', 'fatal', 'error', 'warn', 'warning', 'info', 'debug', 'trace']",message="must be panic, fatal, error, warn, warning, info, debug or trace"
	// +optional
	LogLevel string `json:"logLevel,omitempty"`

	// ConnectionLog has the agent in each pod print a JSON line as a connection opens, and one as it ends. The lines name people.
	// +optional
	ConnectionLog bool `json:"connectionLog,omitempty"`

	// WorkloadOverride changes the Deployment.
	// +kubebuilder:default={}
	// +optional
	WorkloadOverride *WorkloadOverride `json:"workloadOverride,omitempty"`

	// Egress configures the pods that this router's NetworkEgresses share. They run only while it has one.
	// +optional
	Egress *RouterEgress `json:"egress,omitempty"`
}

// ExistingPeers are routing peers that the operator does not run.
type ExistingPeers struct {
	// Groups are those whose peers route. Without any, the network's routing peers are chosen in the dashboard.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:XValidation:rule="[has(self.name), has(self.id), has(self.localRef)].exists_one(set, set)",message="give exactly one of name, id and localRef"
	// +optional
	Groups []GroupReference `json:"groups,omitempty"`
}

// WorkloadOverride changes a router's Deployment.
type WorkloadOverride struct {
	// Replicas is the number of pods. Above one, they get a PodDisruptionBudget.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// Strategy is how the pods are replaced. By default a new pod is available before an old one goes.
	// +optional
	Strategy *RolloutStrategy `json:"strategy,omitempty"`

	// MinReadySeconds is how long a new pod must be ready before the next is replaced. The default is 15.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=599
	// +optional
	MinReadySeconds *int32 `json:"minReadySeconds,omitempty"`

	// Labels are added to the Deployment and the PodDisruptionBudget. The selector labels cannot be overridden.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations are added to the Deployment and the PodDisruptionBudget.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`

	// PodTemplate is merged into the pod template as a strategic merge patch. The client's container is named netbird, and a router's agent router-agent.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	PodTemplate *runtime.RawExtension `json:"podTemplate,omitempty"`
}

// RolloutStrategyType is the type of a Deployment's strategy.
// +kubebuilder:validation:Enum=RollingUpdate;Recreate
type RolloutStrategyType string

// The types of strategy.
const (
	RollingUpdateStrategy RolloutStrategyType = "RollingUpdate"
	RecreateStrategy      RolloutStrategyType = "Recreate"
)

// RolloutStrategy is a Deployment's strategy, with other defaults.
// +kubebuilder:validation:XValidation:rule="!has(self.rollingUpdate) || !has(self.type) || self.type == 'RollingUpdate'",message="remove rollingUpdate, or set type to RollingUpdate"
type RolloutStrategy struct {
	// Type is RollingUpdate, the default, or Recreate, which routes nothing until the new pods are up.
	// +optional
	Type RolloutStrategyType `json:"type,omitempty"`

	// RollingUpdate sets the pace of a rolling update.
	// +optional
	RollingUpdate *RollingUpdate `json:"rollingUpdate,omitempty"`
}

// RollingUpdate is the pace of a rolling update.
type RollingUpdate struct {
	// MaxSurge is how many pods there may be above replicas, as a number or a percentage. The default is 1.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')",message="must be a number of pods, such as 1, or a percentage, such as 25%"
	// +optional
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`

	// MaxUnavailable is how many pods may be missing, as a number or a percentage. The default is 0, or 1 if maxSurge is 0.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')",message="must be a number of pods, such as 1, or a percentage, such as 25%"
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}

// RoutingPeer is one routing pod, as NetBird sees it.
type RoutingPeer struct {
	// Pod is the pod's name.
	Pod string `json:"pod"`

	// ID is the peer's id in NetBird, once the pod has enrolled.
	// +optional
	ID string `json:"id,omitempty"`

	// Connected is whether the pod is ready, its node is not lost, and NetBird shows its peer as connected.
	Connected bool `json:"connected"`

	// Reason is PodNotReady, NodeLost or CannotReachCluster if the peer does not count as connected, whatever NetBird shows.
	// +optional
	Reason RoutingPeerReason `json:"reason,omitempty"`
}

// RoutingPeerReason says why a pod cannot route.
type RoutingPeerReason string

// The reasons why a pod cannot route.
const (
	RoutingPeerPodNotReady RoutingPeerReason = "PodNotReady"
	RoutingPeerNodeLost    RoutingPeerReason = "NodeLost"
	RoutingPeerCutOff      RoutingPeerReason = "CannotReachCluster"
)

// RouterAgentStatus is what the agents in the routing pods do, and what they have seen.
type RouterAgentStatus struct {
	// Enabled says whether the pods have an agent.
	Enabled bool `json:"enabled"`

	// Message says why they have none, and what that costs.
	// +optional
	Message string `json:"message,omitempty"`

	// UnansweredResourceIDs are up to 256 resources whose connections get no answer.
	// +optional
	UnansweredResourceIDs []string `json:"unansweredResourceIDs,omitempty"`

	// RelayedPeers are up to 256 peers that reach a routing pod through a relay.
	// +optional
	RelayedPeers []RelayedPeer `json:"relayedPeers,omitempty"`
}

// RelayedPeer is a peer that has no direct connection to a routing pod.
type RelayedPeer struct {
	// Address is its address in the VPN.
	Address string `json:"address"`

	// Name is its name in NetBird.
	// +optional
	Name string `json:"name,omitempty"`
}

// NetworkRouterStatus is the observed state of a NetworkRouter.
type NetworkRouterStatus struct {
	Progress `json:",inline"`

	// NetworkID is the network's id in NetBird.
	// +optional
	NetworkID string `json:"networkID,omitempty"`

	// RoutingPeerID is the id of the network's router entry in NetBird.
	// +optional
	RoutingPeerID string `json:"routingPeerID,omitempty"`

	// AdoptedIDs are the ids of the annotation netbird.io/adopt that were taken over, and are not waited for again.
	// +optional
	AdoptedIDs []string `json:"adoptedIDs,omitempty"`

	// GroupID is the id of the routing peers' own group.
	// +optional
	GroupID string `json:"groupID,omitempty"`

	// ExistingPeerGroups are those that existingPeers names. With them, a group is taken out even while NetBird cannot list its groups.
	// +listType=atomic
	// +optional
	ExistingPeerGroups []NamedGroup `json:"existingPeerGroups,omitempty"`

	// CreatingEntryFor is the group of a router entry whose creation has begun, so that the entry is
	// recognised after a crash even if that group is gone.
	// +optional
	CreatingEntryFor string `json:"creatingEntryFor,omitempty"`

	// DNSZoneID is the id of the zone that dnsZoneRef matches.
	// +optional
	DNSZoneID string `json:"dnsZoneID,omitempty"`

	// DNSDomain is the domain of that zone.
	// +optional
	DNSDomain string `json:"dnsDomain,omitempty"`

	// VirtualAddresses describes the use of addressRanges.
	// +optional
	VirtualAddresses *VirtualAddressesStatus `json:"virtualAddresses,omitempty"`

	// Mode is the mode in effect.
	// +optional
	Mode RouterMode `json:"mode,omitempty"`

	// Agent describes the agents in the routing pods.
	// +optional
	Agent *RouterAgentStatus `json:"agent,omitempty"`

	// Replicas is the number of routing pods.
	// +optional
	Replicas int32 `json:"replicas"`

	// ReadyReplicas is the number of them that are ready.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// ConnectedPeers is the number of them that are ready and connected, or of the existing peers that are connected.
	// +optional
	ConnectedPeers int32 `json:"connectedPeers"`

	// Peers lists the routing pods.
	// +optional
	Peers []RoutingPeer `json:"peers,omitempty"`

	// FormerPeerIDs are the peers that pods have left behind, until they are gone from NetBird.
	// +optional
	FormerPeerIDs []string `json:"formerPeerIDs,omitempty"`

	// Selector selects the routing pods, for the scale subresource.
	// +optional
	Selector string `json:"selector,omitempty"`

	// RolledOut is a digest of the last Deployment that became fully available.
	// +optional
	RolledOut string `json:"rolledOut,omitempty"`

	// Egress describes the pods that this router's NetworkEgresses share.
	// +optional
	Egress *RouterEgressStatus `json:"egress,omitempty"`
}

// NetworkRouter keeps a NetBird network and runs its routing peers.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nbrouter,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:subresource:scale:specpath=.spec.workloadOverride.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Replicas",type=integer,JSONPath=`.spec.workloadOverride.replicas`
// +kubebuilder:printcolumn:name="Connected",type=integer,JSONPath=`.status.connectedPeers`
// +kubebuilder:printcolumn:name="Mode",type=string,priority=1,JSONPath=`.status.mode`
// +kubebuilder:printcolumn:name="Zone",type=string,priority=1,JSONPath=`.status.dnsDomain`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NetworkRouter struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +kubebuilder:default={}
	// +optional
	Spec NetworkRouterSpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status NetworkRouterStatus `json:"status,omitzero"`
}

// NetworkRouterList is a list of NetworkRouter objects.
// +kubebuilder:object:root=true
type NetworkRouterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []NetworkRouter `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *NetworkRouter) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *NetworkRouter) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *NetworkRouter) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *NetworkRouter) SetConditions(conditions []metav1.Condition) {
	in.Status.Conditions = conditions
}
