package gateway

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha3 "sigs.k8s.io/gateway-api/apis/v1alpha3"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func tlsPolicyIndex(blank plan.Object) *plan.Index {
	return plan.NewIndex("tlsTarget", blank, plan.Edited, func(policy plan.Object) (services []string) {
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
					WithFix("Remove the policy, and set the port's appProtocol to https. The proxy then checks the certificate in its own way, or not at all with the route's annotation %s", v1alpha1.SkipTLSVerifyAnnotation)
			}
		}
	}
	return nil
}

// setTLSVerify says whether the route turns the check off. Without its annotation, what the dashboard has set stays.
func (s *publisher) setTLSVerify(targets []netbird.ProxyTarget, existing account.ProxyService) (skips bool) {
	text, annotated := s.route.object.GetAnnotations()[v1alpha1.SkipTLSVerifyAnnotation]
	skips, err := strconv.ParseBool(strings.TrimSpace(text))
	if annotated && err != nil {
		s.p.Warn(v1alpha1.ReasonBackendCertificate, "the annotation %s is %q, which counts as false", v1alpha1.SkipTLSVerifyAnnotation, text).WithFix(`Write "true" or "false"`)
	}
	for i, target := range targets {
		if annotated || existing.Marker.SkipsTLSVerify {
			targets[i] = target.WithSkipTLSVerify(skips && target.Protocol == "https")
		}
		s.warnOfCertificate(targets[i])
	}
	if skips && len(targets) > 0 && !slices.ContainsFunc(targets, netbird.ProxyTarget.SkipsTLSVerify) {
		s.p.Warn(v1alpha1.ReasonBackendCertificate, "the annotation %s has no effect, because the proxy speaks plain HTTP to every backend", v1alpha1.SkipTLSVerifyAnnotation).
			WithFix("For HTTPS, set appProtocol: https on the Service's port")
	}
	return skips
}

// warnOfCertificate is for a target that the proxy dials by an address which no public CA signs.
func (s *publisher) warnOfCertificate(target netbird.ProxyTarget) {
	if target.Protocol != "https" || target.SkipsTLSVerify() {
		return
	}
	row, found := s.p.View.Resources().Get(target.ID)
	dialled := address.Canonical(row.Address)
	resource := &v1alpha1.NetworkResource{}
	s.p.Input.Cluster.Lookup(types.NamespacedName{Namespace: row.Marker.Namespace, Name: row.Marker.Name}, resource)
	ip, _ := netip.ParseAddr(dialled)
	if found && (resource.Spec.Via != v1alpha1.ViaLoadBalancer || ip.IsPrivate()) {
		s.p.Warn(v1alpha1.ReasonBackendCertificate, "the reverse proxy checks the backend's certificate against %s and the public CAs, which sign no such address, so it answers 502 for %s", dialled, target.PathOrRoot()).
			WithFix(`Set the route's annotation %s: "true", or use a plain HTTP port: the way to the routing peer is encrypted anyway`, v1alpha1.SkipTLSVerifyAnnotation)
	}
}
