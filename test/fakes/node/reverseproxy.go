package node

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

const proxyTokenVariable = "NB_PROXY_TOKEN"

func isReverseProxy(pod *corev1.Pod) bool { return variableOf(pod, proxyTokenVariable).Name != "" }

// connectProxy signs a reverse proxy in. Like the real one, it stays connected if its token is revoked later.
func (n *Node) connectProxy(ctx context.Context, pod *corev1.Pod, s *sandbox) *corev1.ContainerStateWaiting {
	n.proxyMu.Lock()
	defer n.proxyMu.Unlock()
	if n.proxies[s] != "" {
		return nil
	}
	token, err := n.resolve(ctx, pod, proxyTokenVariable)
	if err != nil {
		return &corev1.ContainerStateWaiting{Reason: ReasonConfigError, Message: err.Error()}
	}
	domain := variableOf(pod, "NB_PROXY_DOMAIN").Value
	if n.netbird.SetProxy(ctx, netbirdserver.Proxy{Address: domain, Connected: true, Private: variableOf(pod, "NB_PROXY_PRIVATE").Value == "true", Token: token}) != nil {
		return crashLoop(pod)
	}
	n.proxies[s] = domain
	return nil
}

// disconnectProxy takes a domain offline with its last pod.
func (n *Node) disconnectProxy(ctx context.Context, s *sandbox) error {
	n.proxyMu.Lock()
	defer n.proxyMu.Unlock()
	domain := n.proxies[s]
	if domain == "" {
		return nil
	}
	delete(n.proxies, s)
	for _, other := range n.proxies {
		if other == domain {
			return nil
		}
	}
	return n.netbird.SetProxy(ctx, netbirdserver.Proxy{Address: domain})
}
