package networkresource

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
)

func TestServicePorts(t *testing.T) {
	ports := []corev1.ServicePort{
		{Port: 80, TargetPort: intstr.FromInt32(8080)},
		{Port: 81, TargetPort: intstr.FromInt32(8080)},
		{Port: 443, TargetPort: intstr.FromString("https")},
		{Port: 53, Protocol: corev1.ProtocolUDP},
		{Port: 3868, Protocol: corev1.ProtocolSCTP},
	}
	tcp := func(port int32) v1alpha1.Port { return v1alpha1.Port{Protocol: v1alpha1.ProtocolTCP, Port: port} }
	dns := v1alpha1.Port{Protocol: v1alpha1.ProtocolUDP, Port: 53}
	for clusterIP, c := range map[string]struct {
		want    []v1alpha1.Port
		leftOut int
	}{
		"10.0.0.7":           {[]v1alpha1.Port{tcp(80), tcp(81), tcp(443), dns}, 1},
		corev1.ClusterIPNone: {[]v1alpha1.Port{tcp(8080), dns}, 2},
	} {
		got, leftOut := expose.ServicePorts(&corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: clusterIP, Ports: ports}}, nil)
		if !slices.Equal(got, c.want) || len(leftOut) != c.leftOut {
			t.Errorf("cluster IP %s: got %v without %q, want %v without %d", clusterIP, got, leftOut, c.want, c.leftOut)
		}
	}
}
