package v1alpha1

// HostnameSource selects the routes of one ingress controller.
// +kubebuilder:validation:XValidation:rule="has(self.ingressClassName) != has(self.gatewayRef)",message="give exactly one of ingressClassName and gatewayRef"
type HostnameSource struct {
	// IngressClassName selects the Ingresses of a class.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +optional
	IngressClassName string `json:"ingressClassName,omitempty"`

	// GatewayRef selects the HTTPRoutes that a Gateway has accepted. It needs --gateway-api-enabled.
	// +optional
	GatewayRef *GatewayReference `json:"gatewayRef,omitempty"`
}

// GatewayReference names a Gateway.
type GatewayReference struct {
	// Name is the Gateway's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace is the Gateway's namespace. The default is that of the referring object.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// HostAccess says whether the hostnames of an ingress controller have one audience, or each its own.
// +kubebuilder:validation:Enum=Shared;PerHost
type HostAccess string

// The ways to give access to hostnames.
const (
	HostAccessShared  HostAccess = "Shared"
	HostAccessPerHost HostAccess = "PerHost"
)

// HostnameStatus is one hostname of one route.
type HostnameStatus struct {
	// Name is the hostname.
	Name string `json:"name"`

	// Route is the Ingress or the HTTPRoute that has it.
	Route RouteReference `json:"route"`

	// AccessFrom are the groups in that route's netbird.io/access-from.
	// +optional
	AccessFrom []string `json:"accessFrom,omitempty"`

	// ServiceID is the id of its reverse-proxy service, under PerHost.
	// +optional
	ServiceID string `json:"serviceID,omitempty"`

	// Reason is set if the hostname is not served as that route asks.
	// +optional
	Reason string `json:"reason,omitempty"`

	// Message says why, and what to do. The route gets it as an Event.
	// +optional
	Message string `json:"message,omitempty"`
}

// RouteReference names an Ingress or an HTTPRoute.
type RouteReference struct {
	// Kind is Ingress or HTTPRoute.
	Kind string `json:"kind"`

	// Namespace is its namespace.
	Namespace string `json:"namespace"`

	// Name is its name.
	Name string `json:"name"`
}

func (in RouteReference) String() string { return in.Kind + " " + in.Namespace + "/" + in.Name }
