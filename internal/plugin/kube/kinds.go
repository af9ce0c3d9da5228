package kube

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// DeclaredKinds returns a blank object of each kind that people declare and plans read. What others refer to comes first.
func DeclaredKinds() []plan.Object {
	return []plan.Object{
		&corev1.Namespace{}, &v1alpha1.Group{}, &v1alpha1.DNSZone{}, &v1alpha1.SetupKey{}, &v1alpha1.NetworkRouter{}, &v1alpha1.ClusterProxy{},
		&v1alpha1.SidecarProfile{}, &gatewayv1.GatewayClass{}, &gatewayv1.Gateway{}, &gatewayv1beta1.ReferenceGrant{}, &gatewayv1.HTTPRoute{}, &gatewayv1.TCPRoute{},
		&gatewayv1.BackendTLSPolicy{}, &corev1.Service{}, &v1alpha1.NetworkResource{}, &v1alpha1.AccessPolicy{}, &v1alpha1.NetworkEgress{}, &v1alpha1.PublishedRoute{},
	}
}

// IsNamespaced is for those kinds.
func IsNamespaced(object plan.Object) bool {
	switch object.(type) {
	case *corev1.Namespace, *gatewayv1.GatewayClass:
		return false
	default:
		return true
	}
}

// PeerSets selects the Deployments and the pods that the operator runs.
func PeerSets() labels.Selector {
	// The key and the values are constants, and valid.
	requirement, _ := labels.NewRequirement(names.NameLabel, selection.In, names.PeerSetApps)
	return labels.NewSelector().Add(*requirement)
}
