package diff

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

func (a accounting) changedPaths(key simulate.Key) []string {
	was, now := a.was[key].Object, a.now[key].Object
	return changedPaths(a.fieldsOf(was, now != nil), a.fieldsOf(now, was != nil))
}

func (a accounting) collectLabels() {
	for _, selector := range a.NamespaceSelectors() {
		for _, requirement := range requirementsOf(selector) {
			name, _, _ := strings.Cut(requirement, " ")
			a.selectedLabels[name] = true
		}
	}
	for key, object := range a.after.objects {
		if key.Kind == "Namespace" && len(a.after.keys[v1alpha1.NetworkRouterKind]) == 0 {
			a.anyLabelIn[key.Name] = true
		}
		if routed, hasRouter := object.(interface{ RouterKey() types.NamespacedName }); hasRouter && a.after.assumed[simulate.Key{Kind: v1alpha1.NetworkRouterKind, NamespacedName: routed.RouterKey()}] {
			a.anyLabelIn[key.Namespace] = true
		}
		for _, parent := range gateway.ParentsOf(object) {
			a.anyLabelIn[key.Namespace] = a.anyLabelIn[key.Namespace] || a.after.assumed[simulate.Key{Kind: "Gateway", NamespacedName: parent.Key}]
		}
	}
}

// fieldsOf has what can bear on access, in a form that the order of lists does not change.
func (a accounting) fieldsOf(object plan.Object, withLabels bool) fields {
	found := fields{}
	if object == nil {
		return found
	}
	for name, value := range input.OwnAnnotations(object) {
		found["metadata.annotations["+name+"]"] = strings.Join(plan.Sorted(tenancy.SplitList(value)), ",")
	}
	spec := simulate.Field(object, "Spec").Interface()
	switch object := object.(type) {
	case *corev1.Namespace:
		for name, value := range object.Labels {
			if isTools := toolLabel.MatchString(name); withLabels && (a.selectedLabels[name] || a.anyLabelIn[object.Name] && !isTools) {
				found["metadata.labels["+name+"]"] = value
			}
		}
		return found
	case *corev1.Service:
		spec = routingOf(object.Spec)
	case *networkingv1.Ingress:
		spec = routingOfIngress(object)
	default:
		found["kind"] = plan.KindOf(object)
	}
	// Our types and Kubernetes' own always encode.
	encoded, _ := json.Marshal(spec)
	(&flattener{unordered: true}).flatten("spec", encoded, found)
	return found
}

// toolLabel finds those that Kubernetes and GitOps tools go by.
var toolLabel = regexp.MustCompile(`(kubernetes\.io|fluxcd\.io|argoproj\.io)/`)

// routingOf keeps what decides where a Service is and where it leads, with its defaults.
func routingOf(spec corev1.ServiceSpec) corev1.ServiceSpec {
	return corev1.ServiceSpec{
		Type: cmp.Or(spec.Type, corev1.ServiceTypeClusterIP), ClusterIP: spec.ClusterIP, Selector: spec.Selector, ExternalName: spec.ExternalName,
		ExternalIPs: spec.ExternalIPs, LoadBalancerIP: spec.LoadBalancerIP, LoadBalancerClass: spec.LoadBalancerClass, AllocateLoadBalancerNodePorts: spec.AllocateLoadBalancerNodePorts,
		Ports: plan.Each(spec.Ports, func(port corev1.ServicePort) corev1.ServicePort {
			return corev1.ServicePort{Port: port.Port, Protocol: cmp.Or(port.Protocol, corev1.ProtocolTCP), TargetPort: cmp.Or(port.TargetPort, intstr.FromInt32(port.Port))}
		}),
	}
}
