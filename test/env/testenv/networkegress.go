package testenv

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Egress names a NetworkEgress in Namespace.
func (e *Env) Egress(name string) Handle[*v1alpha1.NetworkEgress] {
	return Object[*v1alpha1.NetworkEgress](e, name)
}

// EgressPods lists a router's egress pods, without those that are being deleted.
func (e *Env) EgressPods(router string) []corev1.Pod {
	GinkgoHelper()
	pods := e.Pods(client.MatchingLabels{"app.kubernetes.io/name": "networkegress", "app.kubernetes.io/instance": router})
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// EndpointSlices lists those of a Service in Namespace.
func (e *Env) EndpointSlices(service string) []discoveryv1.EndpointSlice {
	GinkgoHelper()
	var list discoveryv1.EndpointSliceList
	Expect(e.Client.List(e.Ctx, &list, client.InNamespace(e.Namespace), client.MatchingLabels{discoveryv1.LabelServiceName: service})).To(Succeed())
	return list.Items
}

// Endpoints lists the addresses that a Service in Namespace leads to.
func (e *Env) Endpoints(service string) (addresses []string) {
	GinkgoHelper()
	for _, slice := range e.EndpointSlices(service) {
		for _, endpoint := range slice.Endpoints {
			addresses = append(addresses, endpoint.Addresses...)
		}
	}
	return addresses
}
