package networkegress

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/endpointslice"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// SliceManager is the value of the label managed-by on an egress's EndpointSlices, also those of NetBird's own operator.
const SliceManager = "netbird-operator.netbird.io"

func (e *egressPlanner) checkService() error {
	switch {
	case !plan.Exists(e.service):
		return nil
	case !isServiceOf(e.service, e.egress):
		return problem.Stalled(v1alpha1.ReasonChildConflict, "%s exists and is someone else's", plan.Describe(e.service)).WithFix("Delete it, or give this NetworkEgress another name")
	case len(e.service.Spec.Selector) > 0:
		return problem.Stalled(v1alpha1.ReasonChildConflict, "%s has a selector, so it leads to other pods", plan.Describe(e.service)).
			WithFix("Remove the selector, or give this NetworkEgress another name")
	default:
		return nil
	}
}

func (e *egressPlanner) labels() map[string]string {
	labels := e.p.Settings.ChildLabels()
	labels[RouterLabel], labels[egressRouterNamespaceLabel] = names.Router(e.router.Name).Instance(), e.router.Namespace
	return labels
}

func (e *egressPlanner) applyService(requested v1alpha1.EgressRule) error {
	spec := corev1ac.ServiceSpec().WithType(corev1.ServiceTypeClusterIP).WithIPFamilyPolicy(corev1.IPFamilyPolicyPreferDualStack)
	for _, port := range requested.Ports {
		spec.WithPorts(corev1ac.ServicePort().WithName(port.Name).WithPort(port.Port).WithProtocol(corev1.Protocol(port.Protocol)))
	}
	current, err := plan.ApplyChild(e.p, corev1ac.Service(e.egress.Name, e.egress.Namespace).WithLabels(e.labels()).WithSpec(spec), e.service)
	switch {
	case apierrors.IsInvalid(err) && !plan.IsDenial(err):
		return problem.Stalled(v1alpha1.ReasonInvalidSpec, "the API server refuses the Service: %w", err).Retried()
	case err == nil && !current:
		return problem.Progressing(v1alpha1.ReasonWaitingForChild, "waiting for Service %s", e.egress.Name)
	default:
		return err
	}
}

func (e *egressPlanner) sliceName(family discoveryv1.AddressType) string {
	return "networkegress-" + e.egress.Name + "-" + strings.ToLower(string(family))
}

// applySlices keeps a slice for each family of the Service, and only then deletes the others.
func (e *egressPlanner) applySlices(rule v1alpha1.EgressRule, pods []*corev1.Pod) error {
	if !plan.Exists(e.service) || plan.IsDeleting(e.service) || len(rule.Ports) == 0 {
		e.withdraw()
		return nil
	}
	others := slices.Clone(e.slices)
	for _, family := range e.service.Spec.IPFamilies {
		live := &discoveryv1.EndpointSlice{}
		if i := slices.IndexFunc(others, func(slice discoveryv1.EndpointSlice) bool {
			return slice.Name == e.sliceName(discoveryv1.AddressType(family))
		}); i >= 0 {
			*live, others = others[i], slices.Delete(slices.Clone(others), i, i+1)
		}
		if err := endpointslice.Save(e.p, live, e.desiredSlice(live, discoveryv1.AddressType(family), rule, pods)); err != nil {
			return err
		}
	}
	status := &e.egress.Status
	status.Target, status.Ports, status.Endpoints = rule.Host, rule.Ports, int32(len(pods))
	return endpointslice.Delete(e.p, others)
}

func (e *egressPlanner) desiredSlice(live *discoveryv1.EndpointSlice, family discoveryv1.AddressType, rule v1alpha1.EgressRule, pods []*corev1.Pod) *discoveryv1.EndpointSlice {
	slice := endpointslice.Desired(e.service, live, e.sliceName(family), SliceManager, e.labels())
	slice.AddressType, slice.Endpoints, slice.Ports = family, endpointsOf(pods, family), nil
	for _, port := range rule.Ports {
		slice.Ports = append(slice.Ports, discoveryv1.EndpointPort{Name: &port.Name, Port: &port.LocalPort, Protocol: new(corev1.Protocol(port.Protocol))})
	}
	return slice
}

func endpointsOf(pods []*corev1.Pod, family discoveryv1.AddressType) (endpoints []discoveryv1.Endpoint) {
	for _, pod := range pods {
		for _, podIP := range pod.Status.PodIPs {
			if ip, err := netip.ParseAddr(podIP.IP); err != nil || ip.Is6() != (family == discoveryv1.AddressTypeIPv6) {
				continue
			}
			endpoint := discoveryv1.Endpoint{
				Addresses:  []string{podIP.IP},
				Conditions: discoveryv1.EndpointConditions{Ready: new(true), Serving: new(true), Terminating: new(false)},
				TargetRef:  &corev1.ObjectReference{Kind: plan.KindOf(pod), Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
			}
			if pod.Spec.NodeName != "" {
				endpoint.NodeName = new(pod.Spec.NodeName)
			}
			endpoints = append(endpoints, endpoint)
		}
	}
	return endpoints
}
