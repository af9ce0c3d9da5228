package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PublishedRouteSpec has no say in what is published: that is read from the HTTPRoute with the same name.
type PublishedRouteSpec struct {
	Lifecycle `json:",inline"`

	// Revision is a digest of the HTTPRoute, so that observedGeneration tells whether status describes its latest edit.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Revision string `json:"revision,omitempty"`
}

// RouteAccess says who may enter a published hostname.
type RouteAccess string

// The kinds of access.
const (
	RouteAccessSSO       RouteAccess = "SSO"
	RouteAccessPrivate   RouteAccess = "Private"
	RouteAccessNone      RouteAccess = "None"
	RouteAccessUnchanged RouteAccess = "Unchanged"
)

// PublishedService is a reverse-proxy service in NetBird.
type PublishedService struct {
	// Hostname is its domain.
	Hostname string `json:"hostname"`

	// ID is its id in NetBird.
	ID string `json:"id"`

	// Enabled is false while it is withdrawn.
	Enabled bool `json:"enabled"`

	// Access is SSO, Private, None, or Unchanged for a service that was taken over with its authentication.
	// +optional
	Access RouteAccess `json:"access,omitempty"`

	// GroupIDs are the groups that may sign in, or that reach a private service.
	// +optional
	GroupIDs []string `json:"groupIDs,omitempty"`

	// EntryLostAt is when someone last lost entry whose session may still be open.
	// +optional
	EntryLostAt *metav1.Time `json:"entryLostAt,omitempty"`
}

// RouteVisitors records who may sign in, so that it is noticed when one of them no longer may.
type RouteVisitors struct {
	// GroupIDs are the groups that may sign in. None stands for every user.
	// +optional
	GroupIDs []string `json:"groupIDs,omitempty"`

	// People has four bytes of a digest of each one's id.
	// +optional
	People []byte `json:"people,omitempty"`
}

// PublishedRouteStatus is the observed state of a PublishedRoute.
type PublishedRouteStatus struct {
	Progress `json:",inline"`

	// Groups are those that the route's netbird.io/access-from names. With them, a group is taken out even while NetBird cannot list its groups.
	// +listType=atomic
	// +optional
	Groups []NamedGroup `json:"groups,omitempty"`

	// Services has one for each hostname.
	// +optional
	Services []PublishedService `json:"services,omitempty"`

	// Visitors has an entry for each set of groups that a service lets sign in.
	// +optional
	Visitors []RouteVisitors `json:"visitors,omitempty"`

	// SessionsEndedAt is when a service was last made anew to end its sessions.
	// +optional
	SessionsEndedAt *metav1.Time `json:"sessionsEndedAt,omitempty"`
}

// PublishedRoute keeps NetBird's reverse-proxy services for the HTTPRoute with its name. The operator makes it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=netbird
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Access",type=string,JSONPath=`.status.services[0].access`
// +kubebuilder:printcolumn:name="Hostname",type=string,priority=1,JSONPath=`.status.services[0].hostname`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PublishedRoute struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	// +kubebuilder:default={}
	// +optional
	Spec PublishedRouteSpec `json:"spec"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status PublishedRouteStatus `json:"status,omitzero"`
}

// PublishedRouteList is a list of PublishedRoute objects.
// +kubebuilder:object:root=true
type PublishedRouteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []PublishedRoute `json:"items"`
}

// GetLifecycle returns the spec fields that every kind has.
func (in *PublishedRoute) GetLifecycle() Lifecycle { return in.Spec.Lifecycle }

// GetProgress returns the status fields that every kind has.
func (in *PublishedRoute) GetProgress() *Progress { return &in.Status.Progress }

// GetConditions returns the status conditions.
func (in *PublishedRoute) GetConditions() []metav1.Condition { return in.Status.Conditions }

// SetConditions replaces the status conditions.
func (in *PublishedRoute) SetConditions(conditions []metav1.Condition) {
	in.Status.Conditions = conditions
}
