package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// DeclaredKinds returns a blank object of each kind that people declare and plans read. What others refer to comes first.
func DeclaredKinds() []plan.Object {
	return kinds.All.Blanks(&corev1.Namespace{}, &gatewayv1beta1.ReferenceGrant{}, &gatewayv1.BackendTLSPolicy{})
}

func IsNamespaced(object plan.Object) bool {
	return !slices.Contains([]string{"Namespace", "GatewayClass"}, plan.KindOf(object))
}
