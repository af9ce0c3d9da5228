package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of every kind in this package.
var GroupVersion = schema.GroupVersion{Group: "netbird.io", Version: "v1alpha1"}

// SchemeGroupVersion is the name under which generated code expects GroupVersion.
var SchemeGroupVersion = GroupVersion

// The kinds that the operator serves.
const (
	AccessAssertionKind = "AccessAssertion"
	AccessPolicyKind    = "AccessPolicy"
	ClusterProxyKind    = "ClusterProxy"
	DNSZoneKind         = "DNSZone"
	GroupKind           = "Group"
	NameserverGroupKind = "NameserverGroup"
	NetworkEgressKind   = "NetworkEgress"
	NetworkResourceKind = "NetworkResource"
	NetworkRouterKind   = "NetworkRouter"
	PublishedRouteKind  = "PublishedRoute"
	ReverseProxyKind    = "ReverseProxy"
	SetupKeyKind        = "SetupKey"
)

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&AccessAssertion{}, &AccessAssertionList{},
		&AccessPolicy{}, &AccessPolicyList{},
		&ClusterProxy{}, &ClusterProxyList{},
		&DNSZone{}, &DNSZoneList{},
		&Group{}, &GroupList{},
		&NameserverGroup{}, &NameserverGroupList{},
		&NetworkEgress{}, &NetworkEgressList{},
		&NetworkResource{}, &NetworkResourceList{},
		&NetworkRouter{}, &NetworkRouterList{},
		&PublishedRoute{}, &PublishedRouteList{},
		&ReverseProxy{}, &ReverseProxyList{},
		&SetupKey{}, &SetupKeyList{},
		&SidecarProfile{}, &SidecarProfileList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
