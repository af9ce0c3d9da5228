package networkresource

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestServiceAddresses(t *testing.T) {
	type ingress = []corev1.LoadBalancerIngress
	dual := corev1.ServiceSpec{ClusterIP: "fd00::7", ClusterIPs: []string{"fd00::7", "10.0.0.7"}}
	headless := corev1.ServiceSpec{ClusterIP: "None", ClusterIPs: []string{"None"}}
	balanced := corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, ClusterIP: "10.0.0.7", ClusterIPs: []string{"10.0.0.7"}}
	for name, c := range map[string]struct {
		spec    corev1.ServiceSpec
		ingress ingress
		via     v1alpha1.Via
		want    []string
	}{
		"families in the Service's order": {dual, nil, "", []string{"ipv6 fd00::7", "ipv4 10.0.0.7"}},
		"via DNS":                         {dual, nil, v1alpha1.ViaDNS, []string{"domain web.shop.svc.local"}},
		"headless":                        {headless, nil, "", []string{"domain web.shop.svc.local"}},
		"headless via ClusterIP":          {headless, nil, v1alpha1.ViaClusterIP, nil},
		"not a load balancer":             {dual, ingress{{IP: "192.0.2.1"}}, v1alpha1.ViaLoadBalancer, nil},
		"a pending load balancer":         {balanced, nil, v1alpha1.ViaLoadBalancer, nil},
		"a load balancer by default":      {balanced, ingress{{IP: "192.0.2.1"}}, "", []string{"ipv4 10.0.0.7"}},
		"IPs before a hostname": {
			balanced, ingress{{Hostname: "lb.example.com"}, {IP: "192.0.2.2"}, {IP: "192.0.2.1"}, {IP: "192.0.2.2"}},
			v1alpha1.ViaLoadBalancer, []string{"ipv4 192.0.2.1", "ipv4-2 192.0.2.2"},
		},
		"one of several hostnames": {
			balanced, ingress{{Hostname: "b.example.com"}, {Hostname: "a.example.com"}}, v1alpha1.ViaLoadBalancer, []string{"domain a.example.com"},
		},
	} {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}, Spec: c.spec}
		service.Status.LoadBalancer.Ingress = c.ingress
		addresses, err := serviceAddresses(service, c.via, "svc.local")
		var got []string
		for i, part := range partsOf(addresses) {
			got = append(got, part+" "+addresses[i].String())
		}
		if !slices.Equal(got, c.want) || problem.Is(err, v1alpha1.ReasonServiceHasNoAddress) != (c.want == nil) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
