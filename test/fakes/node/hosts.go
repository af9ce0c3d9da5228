package node

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/loopback"
)

// registerHosts creates the Nodes, since the EndpointSlice controller leaves out pods whose Node does not exist.
func registerHosts(ctx context.Context, kube kubernetes.Interface, count int) (addresses map[string]string, err error) {
	addresses = map[string]string{}
	for i := range count {
		_, err := kube.CoreV1().Nodes().Create(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: hostName(i)}}, metav1.CreateOptions{})
		if client.IgnoreAlreadyExists(err) != nil {
			return nil, fmt.Errorf("register the node: %w", err)
		}
		addresses[hostName(i)] = loopback.IP().String()
	}
	return addresses, nil
}

func hostName(index int) string {
	if index == 0 {
		return Name
	}
	return fmt.Sprintf("%s-%d", Name, index+1)
}

func (n *Node) nextHost() string { return hostName(int(n.podsBound.Add(1)) % len(n.hosts)) }

// addressFor keeps routing pods on loopback, because the operator connects to them if they are on several
// hosts. EndpointSlices refuse loopback, so other pods get an address that nothing may connect to.
func (n *Node) addressFor(pod *corev1.Pod) string {
	forwards := slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return strings.HasSuffix(c.Name, "forwarder") })
	if mainContainer(pod).Name == clientContainer && (len(n.hosts) > 1 || !forwards) {
		return loopback.IP().String()
	}
	serial := n.podsSeen.Add(1)
	return netip.AddrFrom4([4]byte{10, 244, byte(serial >> 8), byte(serial)}).String()
}
