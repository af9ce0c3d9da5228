package testbed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// The ranges of all pods.
const (
	PodRangeIPv4 = "10.244.0.0/16"
	PodRangeIPv6 = "fd00:244::/32"
)

// Node is a host with containerd, a kubelet and kube-proxy.
type Node struct {
	*Host
	podsIPv4, podsIPv6 string
}

// startNode labels the node with a role, by which pods choose it.
func (b *Testbed) startNode(name, role string) *Node {
	GinkgoHelper()
	number := b.firstNode + len(b.Nodes)
	n := &Node{b.startHost(name, file("node.sh")), fmt.Sprintf("10.244.%d.0/24", number), fmt.Sprintf("fd00:244:%d::/64", number)}
	datacenter.connect(n.Host, number)
	n.Shell(`iptables -t nat -A POSTROUTING -s "$1" ! -d "$1" -j MASQUERADE; ip6tables -t nat -A POSTROUTING -s "$2" ! -d "$2" -j MASQUERADE`,
		PodRangeIPv4, PodRangeIPv6)
	for _, other := range b.Nodes {
		n.routeTo(other)
		other.routeTo(n)
	}
	b.Nodes[name] = n

	for _, config := range []string{"containerd.toml", "kubelet.yaml", "kube-proxy.yaml"} {
		n.writeFile("/etc/node/"+config, file(config))
	}
	n.writeFile("/etc/node/cni/pods.conflist", fmt.Sprintf(file("cni.conflist"), n.podsIPv4, n.podsIPv6))
	n.writeFile("/etc/node/kubeconfig", string(testenv.Must(os.ReadFile(b.Cluster.Kubeconfig))))
	// Made ahead of the kubelet, so that kube-proxy finds its node's addresses at once.
	Expect(b.Cluster.Client.Create(b.ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"role": role}},
		Status: corev1.NodeStatus{Addresses: []corev1.NodeAddress{
			{Type: corev1.NodeInternalIP, Address: n.IPv4}, {Type: corev1.NodeInternalIP, Address: n.IPv6},
		}},
	})).To(Succeed())
	programs := filepath.Dir(testenv.Must(cluster.Tool("kubelet")))
	daemons := append([]string{"bash", "-euc", file("daemons.sh"), "daemons", programs, strings.Join([]string{n.IPv4, n.IPv6}, ",")}, b.images...)
	n.start("node", nil, "bash", append([]string{"-euc", file("cgroup.sh"), "cgroup", os.Getenv(sandboxVariable) + "-" + name}, daemons...)...)
	return n
}

func (n *Node) routeTo(other *Node) {
	GinkgoHelper()
	n.Shell(`ip route add "$1" via "$2"; ip route add "$3" via "$4"`, other.podsIPv4, other.IPv4, other.podsIPv6, other.IPv6)
}

// WaitForNodes waits until every node is ready, and takes pods.
func (b *Testbed) WaitForNodes() {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		var nodes corev1.NodeList
		g.Expect(b.Cluster.Client.List(b.ctx, &nodes)).To(Succeed())
		for _, node := range nodes.Items {
			ready := And(HaveField("Type", corev1.NodeReady), HaveField("Status", corev1.ConditionTrue))
			g.Expect(node.Status.Conditions).To(ContainElement(ready), "see the logs in %s", b.Nodes[node.Name].logs)
			g.Expect(node.Spec.Taints).To(BeEmpty())
		}
	}).Should(Succeed())
}
