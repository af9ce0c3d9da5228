package status

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

type Proxy struct {
	Object
	ClusterName string                 `json:"clusterName"`
	Peers       []v1alpha1.RoutingPeer `json:"peers,omitempty"`
}

type Profile struct {
	Object
	// Secret holds the setup key.
	Secret         string `json:"secret,omitempty"`
	ConnectedPeers int32  `json:"connectedPeers"`
}

type ReverseProxy struct {
	Object
	Domain    string `json:"domain"`
	Public    bool   `json:"public"`
	Connected int32  `json:"connected"`
}

type Egress struct {
	Object
	Target string   `json:"target"`
	Ports  []string `json:"ports"`
	// Group is the one that policies must name as the source.
	Group string `json:"group,omitempty"`
}

func (in *inventory) describeProxies() (proxies []Proxy) {
	for _, proxy := range all[*v1alpha1.ClusterProxy](in) {
		if in.inScope(proxy.Namespace) {
			proxies = append(proxies, Proxy{describe(proxy), proxy.Spec.ClusterName, proxy.Status.Peers})
		}
	}
	return proxies
}

func (in *inventory) describeProfiles() (profiles []Profile) {
	for _, profile := range all[*v1alpha1.SidecarProfile](in) {
		if in.inScope(profile.Namespace) {
			profiles = append(profiles, Profile{describe(profile), profile.Status.SecretName, profile.Status.ConnectedPeers})
		}
	}
	return profiles
}

func (in *inventory) describeReverseProxies() (proxies []ReverseProxy) {
	for _, proxy := range all[*v1alpha1.ReverseProxy](in) {
		if in.inScope(proxy.Namespace) {
			proxies = append(proxies, ReverseProxy{describe(proxy), proxy.Spec.Domain, proxy.Spec.Public != nil, proxy.Status.ReadyReplicas})
		}
	}
	return proxies
}

func describeEgress(egress *v1alpha1.NetworkEgress) Egress {
	result := Egress{Object: describe(egress), Group: egress.Status.GroupName, Ports: []string{}}
	if target := egress.Spec.Target; target.IP != nil {
		result.Target = target.IP.Address
	} else if target.FQDN != nil {
		result.Target = target.FQDN.Hostname
	}
	for _, port := range egress.Spec.Ports {
		result.Ports = append(result.Ports, fmt.Sprintf("%d/%s", port.Port, cmp.Or(port.Protocol, v1alpha1.EgressTCP)))
	}
	return result
}

func (p Proxy) node() node {
	result := p.Object.node(labelled("cluster", p.ClusterName))
	result.children = append(result.children, peerNodes("peer", p.Peers)...)
	return result
}

func (p Profile) node() node {
	return p.Object.node(labelled("key in Secret", p.Secret), fmt.Sprintf("%d connected", p.ConnectedPeers))
}

func (p ReverseProxy) node() node {
	audience := "for peers only"
	if p.Public {
		audience = "public"
	}
	return p.Object.node(p.Domain, audience, fmt.Sprintf("%d connected", p.Connected))
}

func (e Egress) node() node {
	return e.Object.node("to "+e.Target+" on "+strings.Join(e.Ports, ", "), labelled("from group", e.Group))
}
