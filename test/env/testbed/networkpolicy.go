package testbed

import (
	"cmp"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// EnforceIngress stands in for a network plugin that enforces NetworkPolicies, which the nodes lack. Until it is called
// again or the spec ends, the nodes filter what other nodes' pods send to the policy's pods, over IPv4 and by selectors.
func (b *Testbed) EnforceIngress(policy *networkingv1.NetworkPolicy) {
	GinkgoHelper()
	const chain = "iptables -t mangle %s FORWARD "
	rules := []string{fmt.Sprintf(chain, "-F"), fmt.Sprintf(chain, "-A") + "-m conntrack --ctstate ESTABLISHED -j ACCEPT"}
	for _, target := range b.podIPs(policy.Namespace, &policy.Spec.PodSelector) {
		to := fmt.Sprintf(chain, "-A") + "-d " + target
		for _, ingress := range policy.Spec.Ingress {
			for _, source := range b.peerIPs(ingress.From) {
				for _, port := range ingress.Ports {
					rules = append(rules, fmt.Sprintf("%s -s %s -p %s --dport %s -j ACCEPT", to, source, *port.Protocol, port.Port))
				}
			}
		}
		rules = append(rules, to+" -j DROP")
	}
	for _, node := range b.Nodes {
		node.Shell(strings.Join(rules, "\n"))
		DeferCleanup(func() { node.Shell(rules[0]) })
	}
}

func (b *Testbed) peerIPs(peers []networkingv1.NetworkPolicyPeer) (ips []string) {
	GinkgoHelper()
	for _, peer := range peers {
		var namespaces corev1.NamespaceList
		Expect(b.Cluster.Client.List(b.ctx, &namespaces, matching(peer.NamespaceSelector))).To(Succeed())
		for _, namespace := range namespaces.Items {
			ips = append(ips, b.podIPs(namespace.Name, cmp.Or(peer.PodSelector, &metav1.LabelSelector{}))...)
		}
	}
	return ips
}

func (b *Testbed) podIPs(namespace string, selector *metav1.LabelSelector) (ips []string) {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(b.Cluster.Client.List(b.ctx, &pods, client.InNamespace(namespace), matching(selector))).To(Succeed())
	for _, pod := range pods.Items {
		if pod.Status.PodIP != "" {
			ips = append(ips, pod.Status.PodIP)
		}
	}
	return ips
}

func matching(selector *metav1.LabelSelector) client.ListOption {
	return client.MatchingLabelsSelector{Selector: testenv.Must(metav1.LabelSelectorAsSelector(selector))}
}
