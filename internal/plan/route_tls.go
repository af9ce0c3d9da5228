package plan

import (
	"slices"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha3 "sigs.k8s.io/gateway-api/apis/v1alpha3"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func tlsPolicyIndex(blank Object) *Index {
	return newIndex("tlsTarget", blank, edited, func(policy Object) (services []string) {
		for _, target := range tlsTargetsOf(policy) {
			services = append(services, policy.GetNamespace()+"/"+string(target.Name))
		}
		return sorted(services)
	})
}

func tlsTargetsOf(object Object) []gatewayv1.LocalPolicyTargetReferenceWithSectionName {
	policy, current := object.(*gatewayv1.BackendTLSPolicy)
	if !current {
		policy = (*gatewayv1.BackendTLSPolicy)(object.(*gatewayv1alpha3.BackendTLSPolicy))
	}
	return slices.DeleteFunc(slices.Clone(policy.Spec.TargetRefs), func(target gatewayv1.LocalPolicyTargetReferenceWithSectionName) bool {
		return target.Group != "" && target.Group != "core" || target.Kind != "Service"
	})
}

// checkTLSPolicy refuses a backend that has a BackendTLSPolicy. NetBird's reverse proxy can be given neither its hostname nor its CA.
func (p *planner) checkTLSPolicy(r route, found backend) *problem.Problem {
	if !r.isHTTP() {
		return nil
	}
	for _, index := range TLSPoliciesByService {
		for _, policy := range Find[Object](p.in.Cluster, index, KeyOf(found.service).String()) {
			if slices.ContainsFunc(tlsTargetsOf(policy), func(target gatewayv1.LocalPolicyTargetReferenceWithSectionName) bool {
				return string(target.Name) == found.service.Name && (target.SectionName == nil || string(*target.SectionName) == found.port.Name)
			}) {
				return falseBecause(gatewayv1.RouteReasonUnsupportedProtocol, "%s asks for a check of the certificate of %s that NetBird's reverse proxy cannot make, so that backend is not published", Describe(policy), Describe(found.service)).
					WithFix("Remove the policy, and set the port's appProtocol to https for TLS with the proxy's own check")
			}
		}
	}
	return nil
}
