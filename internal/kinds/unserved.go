package kinds

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

var deprecated = schema.GroupVersion{Group: v1alpha1.GroupVersion.Group, Version: "v1"}

var Unserved = []schema.GroupVersionKind{
	deprecated.WithKind("NBGroup"),
	deprecated.WithKind("NBPolicy"),
	deprecated.WithKind("NBResource"),
	deprecated.WithKind("NBRoutingPeer"),
	deprecated.WithKind("NBSetupKey"),
}
