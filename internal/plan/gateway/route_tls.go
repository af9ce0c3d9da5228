package gateway

import (
	"slices"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha3 "sigs.k8s.io/gateway-api/apis/v1alpha3"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func tlsPolicyIndex(blank plan.Object) *plan.Index {
	return plan.NewIndex("tlsTarget", blank, edited, func(policy plan.Object) (services []string) {
		for _, target := range tlsTargetsOf(policy) {
			services = append(services, policy.GetNamespace()+"/"+string(target.Name))
		}
		return plan.Sorted(services)
	})
}

func tlsTargetsOf(object plan.Object) []gatewayv1.LocalPolicyTargetReferenceWithSectionName {
	policy, current := object.(*gatewayv1.BackendTLSPolicy)
	if !current {
		policy = (*gatewayv1.BackendTLSPolicy)(object.(*gatewayv1alpha3.BackendTLSPolicy))
	}
	return slices.DeleteFunc(slices.Clone(policy.Spec.TargetRefs), func(target gatewayv1.LocalPolicyTargetReferenceWithSectionName) bool {
		return target.Group != "" && target.Group != "core" || target.Kind != "Service"
	})
}

// checkTLSPolicy refuses a backend that has a BackendTLSPolicy. NetBird's reverse proxy can be given neither its hostname nor its CA.
func checkTLSPolicy(p *plan.Planner, r route, found backend) *problem.Problem {
	if !r.isHTTP() {
		return nil
	}
	for _, index := range tlsPoliciesByService {
		for _, policy := range plan.Find[plan.Object](p.Input.Cluster, index, plan.KeyOf(found.service).String()) {
			if slices.ContainsFunc(tlsTargetsOf(policy), func(target gatewayv1.LocalPolicyTargetReferenceWithSectionName) bool {
				return string(target.Name) == found.service.Name && (target.SectionName == nil || string(*target.SectionName) == found.port.Name)
			}) {
				return falseBecause(gatewayv1.RouteReasonUnsupportedProtocol, "%s asks for a check of the certificate of %s that NetBird's reverse proxy cannot make, so that backend is not published", plan.Describe(policy), plan.Describe(found.service)).
					WithFix("Remove the policy, and set the port's appProtocol to https for TLS with the proxy's own check")
			}
		}
	}
	return nil
}
