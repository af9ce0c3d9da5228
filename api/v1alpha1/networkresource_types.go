package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Via says by which address a Service is reached.
// +kubebuilder:validation:Enum=ClusterIP;LoadBalancer;DNS;Virtual
type Via string

// The ways to reach a Service.
const (
	ViaClusterIP    Via = "ClusterIP"
	ViaLoadBalancer Via = "LoadBalancer"
	ViaDNS          Via = "DNS"
	ViaVirtual      Via = "Virtual"
)

// NetworkResourceSpec describes a Service or an address to reach through a router.
// +kubebuilder:validation:XValidation:rule="has(self.serviceRef) != has(self.address)",message="give exactly one of serviceRef and address"
// +kubebuilder:validation:XValidation:rule="!has(self.via) || has(self.serviceRef)",message="via applies to serviceRef only: remove via, or give serviceRef in place of address"
// +kubebuilder:validation:XValidation:rule="!has(self.address) || !has(self.access) || self.access.all(a, has(a.ports))",message="access to an address needs ports, such as ports: [{port: 443}]; only a Service has default ports"
// +kubebuilder:validation:XValidation:rule="!has(self.hostnamesFrom) || has(self.serviceRef)",message="hostnamesFrom needs a serviceRef that names the ingress controller's Service"
// +kubebuilder:validation:XValidation:rule="!has(self.hostAccess) || has(self.hostnamesFrom)",message="hostAccess applies to hostnamesFrom only: add that, or remove hostAccess"
type NetworkResourceSpec struct {
	Lifecycle `json:",inline"`

	// NetworkRouterRef is the router that carries the traffic. Changing it moves the resource, which keeps its id, once that router has a connected peer.
	NetworkRouterRef RouterReference `json:"networkRouterRef"`

	// ServiceRef names a Service in the same namespace.
	// +optional
	ServiceRef *LocalReference `json:"serviceRef,omitempty"`

	// Address is an IP, a CIDR, a domain or *.domain.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=300
	// +optional
	Address string `json:"address,omitempty"`

	// Via is ClusterIP, Virtual, LoadBalancer or DNS. The default is Virtual if the router has addressRanges and ClusterIP if not, and DNS for a Service without a cluster IP.
	// +optional
	Via Via `json:"via,omitempty"`

	// Name is the name that laptops see, unique in the account. The default is <cluster>/<namespace>/<name>.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Name string `json:"name,omitempty"`

	// DNSAliases are more names. One label goes in the router's zone, a full name in the longest zone that matches.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=300
	// +optional
	DNSAliases []string `json:"dnsAliases,omitempty"`

	// HostnamesFrom gives an ingress controller's Service the hostnames of the routes that it serves.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +optional
	HostnamesFrom []HostnameSource `json:"hostnamesFrom,omitempty"`

	// HostAccess is Shared, the default, for one audience that reaches every host, or PerHost to give each its own through NetBird's reverse proxy.
	// +optional
	HostAccess HostAccess `json:"hostAccess,omitempty"`

	// Groups are the groups that the resource joins, for policies that name a group as their destination.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:XValidation:rule="[has(self.name), has(self.id), has(self.localRef)].exists_one(set, set)",message="give exactly one of name, id and localRef"
	// +optional
	Groups []GroupReference `json:"groups,omitempty"`

	// Access says who may reach the resource. It is shorthand for an AccessPolicy. Under PerHost, it is the audience of the hosts that name none.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Access []Access `json:"access,omitempty"`
}

// Access grants some groups access to the resource.
type Access struct {
	// From are the groups that get access.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	From []Source `json:"from"`

	// Ports are what they may reach. The default is the Service's TCP and UDP ports.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Ports []Port `json:"ports,omitempty"`

	// PostureChecks must all pass on a peer for it to get access.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	PostureChecks []PostureCheckReference `json:"postureChecks,omitempty"`
}

// NetworkResourceStatus is the observed state of a NetworkResource.
type NetworkResourceStatus struct {
	Progress `json:",inline"`

	// NetworkID is the id of the router's network in NetBird.
	// +optional
	NetworkID string `json:"networkID,omitempty"`

	// PermittedAddresses are those that the namespace was last allowed to reach through another namespace's router. They stay routed if its annotation is lost.
	// +optional
	PermittedAddresses []string `json:"permittedAddresses,omitempty"`

	// KeptRouterRef is the router that still carries the traffic, while the one in the spec cannot.
	// +optional
	KeptRouterRef *RouterReference `json:"keptRouterRef,omitempty"`

	// ResourceID is the id of the first resource in NetBird.
	// +optional
	ResourceID string `json:"resourceID,omitempty"`

	// ResourceIDs are the ids of all its resources, one for each address.
	// +optional
	ResourceIDs []string `json:"resourceIDs,omitempty"`

	// AdoptedIDs are the ids of the annotation netbird.io/adopt that were taken over, and are not waited for again.
	// +optional
	AdoptedIDs []string `json:"adoptedIDs,omitempty"`

	// Addresses are the addresses that are routed. A withdrawn resource has none.
	// +optional
	Addresses []string `json:"addresses,omitempty"`

	// GroupIDs are the groups that the resource is in.
	// +optional
	GroupIDs []string `json:"groupIDs,omitempty"`

	// ServiceName is the Service that the addresses belong to.
	// +optional
	ServiceName string `json:"serviceName,omitempty"`

	// ServiceDNSName is the Service's own name in the router's zone, which no alias may take.
	// +optional
	ServiceDNSName string `json:"serviceDNSName,omitempty"`

	// VirtualAddresses are the addresses that it has from the router's addressRanges. A withdrawn resource shows none, and gets them back.
	// +optional
	VirtualAddresses []string `json:"virtualAddresses,omitempty"`

	// LoadBalancerName is the Service that has those addresses in its status, where kube-proxy finds them.
	// +optional
	LoadBalancerName string `json:"loadBalancerName,omitempty"`

	// TargetPorts are the numbers of a headless Service's named target ports, from its EndpointSlices.
	// +optional
	TargetPorts []TargetPort `json:"targetPorts,omitempty"`

	// Members are a headless Service's pods that have names of their own.
	// +optional
	Members []Member `json:"members,omitempty"`

	// Hostnames are those that hostnamesFrom selects.
	// +optional
	Hostnames []HostnameStatus `json:"hostnames,omitempty"`

	// HostnameGroups are the groups that they name under PerHost. With them, a group is taken out even while NetBird cannot list its groups.
	// +listType=atomic
	// +optional
	HostnameGroups []NamedGroup `json:"hostnameGroups,omitempty"`

	// DNSNames are the names that resolve to the resource.
	// +optional
	DNSNames []string `json:"dnsNames,omitempty"`

	// DNSZoneID is the zone of the first record.
	// +optional
	DNSZoneID string `json:"dnsZoneID,omitempty"`

	// DNSRecordID is the id of the first record.
	// +optional
	DNSRecordID string `json:"dnsRecordID,omitempty"`

	// Records are all its DNS records.
	// +optional
	Records []RecordStatus `json:"records,omitempty"`
}

// Member is a pod with a name under its Service's, as in a StatefulSet.
type Member struct {
	// Name is the pod's hostname.
	Name string `json:"name"`

	// LeftAt is when it left the Service. Its name stays for a minute, in case it is being replaced.
	// +optional
	LeftAt *metav1.Time `json:"leftAt,omitempty"`
}

// TargetPort is a number that a Service's pods give to a named port.
type TargetPort struct {
	// Name is the port's name in the pods.
	Name string `json:"name"`

	// Protocol is TCP or UDP.
	Protocol Protocol `json:"protocol"`

	// Port is the number.
	Port int32 `json:"port"`
}

// RouterInUse returns the router that carries the traffic: the one in the spec, unless status says that another is kept.
func (in *NetworkResource) RouterInUse() types.NamespacedName {
	if kept := in.Status.KeptRouterRef; kept != nil {
		return types.NamespacedName{Namespace: kept.Namespace, Name: kept.Name}
	}
	return in.RouterKey()
}

// RouterKey returns the namespace and name of the resource's router.
func (in *NetworkResource) RouterKey() types.NamespacedName {
	ref := in.Spec.NetworkRouterRef
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, in.Namespace), Name: ref.Name}
}

// NetworkResource makes a Service or an address reachable through a NetworkRouter.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nbres;nbresource,categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Router",type=string,JSONPath=`.spec.networkRouterRef.name`
// +kubebuilder:printcolumn:name="Addresses",type=string,priority=1,JSONPath=`.status.addresses`
// +kubebuilder:printcolumn:name="Names",type=string,priority=1,JSONPath=`.status.dnsNames`
// +kubebuilder:printcolumn:name="Reachable",type=string,JSONPath=`.status.conditions[?(@.type=="Reachable")].status`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NetworkResource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +required
	Spec NetworkResourceSpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status NetworkResourceStatus `json:"status,omitzero"`
}

// NetworkResourceList is a list of NetworkResource objects.
// +kubebuilder:object:root=true
type NetworkResourceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []NetworkResource `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *NetworkResource) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *NetworkResource) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *NetworkResource) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *NetworkResource) SetConditions(conditions []metav1.Condition) {
	in.Status.Conditions = conditions
}
