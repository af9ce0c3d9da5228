// Package unserved names the kinds of NetBird's own operator that this one leaves alone.
package unserved

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Egress is the one unserved kind that depends on a router's pods.
var Egress = v1alpha1.GroupVersion.WithKind("NetworkEgress")

var deprecated = schema.GroupVersion{Group: v1alpha1.GroupVersion.Group, Version: "v1"}

// Kinds are all of them.
var Kinds = []schema.GroupVersionKind{
	v1alpha1.GroupVersion.WithKind("SidecarProfile"),
	v1alpha1.GroupVersion.WithKind("ClusterProxy"),
	deprecated.WithKind("NBGroup"),
	deprecated.WithKind("NBPolicy"),
	deprecated.WithKind("NBResource"),
	deprecated.WithKind("NBRoutingPeer"),
	deprecated.WithKind("NBSetupKey"),
}

// DependsOn says whether a NetworkEgress needs a router. One that names no router may need any in its namespace.
func DependsOn(egress *unstructured.Unstructured, router types.NamespacedName) bool {
	name, _, _ := unstructured.NestedString(egress.Object, "spec", "networkRouterRef", "name")
	namespace, _, _ := unstructured.NestedString(egress.Object, "spec", "networkRouterRef", "namespace")
	return cmp.Or(namespace, egress.GetNamespace()) == router.Namespace && cmp.Or(name, router.Name) == router.Name
}
