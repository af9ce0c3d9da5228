package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// DeclaredKinds returns a blank object of each kind that people declare and plans read. What others refer to comes first.
func DeclaredKinds() []plan.Object {
	blanks := []plan.Object{&corev1.Namespace{}, &gatewayv1beta1.ReferenceGrant{}, &gatewayv1.BackendTLSPolicy{}}
	for _, kind := range kinds.All {
		// A kind that is served in two versions is read in the first.
		if !slices.ContainsFunc(blanks, func(blank plan.Object) bool { return plan.KindOf(blank) == plan.KindOf(kind.Blank) }) {
			blanks = append(blanks, plan.BlankOf(kind.Blank))
		}
	}
	return blanks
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
