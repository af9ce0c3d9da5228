package why

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/netpol"
)

// peerTarget is the peers that share an address or a name.
type peerTarget struct {
	*survey
	peers []account.Peer
	// name is the record that led to them, if one did.
	name string
}

func (p Port) asked() access.Ports {
	if p.Number == 0 {
		return nil
	}
	return access.Ports{{Protocol: v1alpha1.Protocol(cmp.Or(p.Protocol, corev1.ProtocolTCP)), Port: p.Number}}
}

// usable returns the peers that get traffic.
func usable(peers []account.Peer, except []string) []account.Peer {
	return slices.DeleteFunc(slices.Clone(peers), func(peer account.Peer) bool {
		return !peer.Connected || obstacle(peer) != "" || slices.Contains(except, peer.ID)
	})
}

func (s *survey) rulesOnPeer(peer account.Peer) access.Rules {
	askers := plan.Each(s.asker.groups, func(group access.Group) string { return group.ID })
	return s.judge().RulesOnPeer(peer.Peer, askers...)
}

func (t *peerTarget) chain() ([]Link, []Path) {
	peer := slices.Concat(usable(t.peers, nil), t.peers)[0]
	links := []Link{Peers.is(OK, "the peer %s is connected", peer.Name).noting("whether it answers on the port is not tested")}
	if len(usable(t.peers, nil)) == 0 {
		links[0] = Peers.is(Broken, "the peer %s %s", peer.Name, cmp.Or(obstacle(peer), "is not connected")).fixedBy("run netbird up there")
	}
	policy, granting := gate{survey: t.survey, ports: t.Port.asked(), live: t.rulesOnPeer(peer)}.policyLink()
	if links = append(links, policy); t.name != "" {
		record, _ := t.storedRecord(t.name)
		links = append(links, t.storedZoneLink(record, []string{record.Content}), t.distributionOf(record, sourcesOf(granting)))
	}
	return nil, []Path{{Links: append(links, t.sourceLink(granting))}}
}

// proxyTarget is the Kubernetes API behind a ClusterProxy.
type proxyTarget struct {
	*survey
	proxy *v1alpha1.ClusterProxy
	pods  podSet
}

var proxyPort = Port{Number: 443, Protocol: corev1.ProtocolTCP}

func (s *survey) readProxy(ctx context.Context, proxy *v1alpha1.ClusterProxy) (destination, error) {
	s.namespaces = append(s.namespaces, proxy.Namespace)
	pods, err := readPodSet(ctx, s.cluster, proxy.Namespace, names.Proxy(proxy.Name).Selector())
	return &proxyTarget{s, proxy, pods}, err
}

func (t *proxyTarget) chain() ([]Link, []Path) {
	proxy, status := t.proxy, t.proxy.Status
	// A grant to a group reaches a peer of it as it would a resource.
	member := &v1alpha1.NetworkResource{ObjectMeta: proxy.ObjectMeta, Spec: v1alpha1.NetworkResourceSpec{Groups: proxy.Spec.Groups}}
	member.Name, member.Status.Progress, member.Status.GroupIDs = "", status.Progress, []string{status.GroupID}
	g := gate{survey: t.survey, object: proxy, ports: proxyPort.asked(), declared: t.grants.On(member)}
	connected := int(status.ConnectedPeers)
	if t.account != nil {
		peers := t.account.Peers().Find(account.UsingGroup(status.GroupID))
		able := usable(peers, unablePeers(status.Peers, status.FormerPeerIDs))
		if connected = len(able); len(peers) > 0 {
			g.live = t.rulesOnProxy(slices.Concat(able, peers)[0])
		}
	}
	peers := Peers.is(OK, "%d connected", connected)
	if connected == 0 {
		peers = Peers.is(Broken, "no proxy pod is connected").fixedBy("look at them: %s", describePods(proxy.Namespace, names.Proxy(proxy.Name)))
	}
	policy, granting := g.policyLink()
	upstream := judgeConnections("the proxy's pods", t.pods, podSet{ends: []netpol.End{{}}}, func(*corev1.Pod) []netpol.Port { return nil })
	return nil, []Path{{Links: []Link{t.proxyLink(), t.byStatus(peers, proxy), upstream, policy, t.sourceLink(granting)}}}
}

// rulesOnProxy leaves out what a policy on All lets in, if spec.access keeps the proxy from serving it.
func (t *proxyTarget) rulesOnProxy(peer account.Peer) access.Rules {
	rules := t.rulesOnPeer(peer)
	if len(t.proxy.Spec.Access) > 0 {
		peer.Groups = slices.DeleteFunc(slices.Clone(peer.Groups), func(id string) bool { return t.judge().Names.GroupName(id) == netbird.AllGroup })
		rules.Accepts = t.rulesOnPeer(peer).Accepts
	}
	return rules
}

func (t *proxyTarget) proxyLink() Link {
	key, isMachine := kube.Key(t.proxy), t.asker.peer.ID != "" && t.asker.peer.UserID == ""
	link := Proxy.is(OK, "ClusterProxy %s serves %s", key, t.proxy.Spec.ClusterName).noting("what a caller may then do is up to RBAC", health.Failure(t.proxy), health.Warning(t.proxy))
	switch {
	case cmp.Or(t.Port.Number, proxyPort.Number) != proxyPort.Number || cmp.Or(t.Port.Protocol, proxyPort.Protocol) != proxyPort.Protocol:
		return Proxy.is(Broken, "a ClusterProxy listens on %s only", proxyPort).fixedBy("leave out --port")
	case t.proxy.DeletionTimestamp != nil || t.proxy.Status.ReadyReplicas == 0:
		link = Proxy.is(Broken, "ClusterProxy %s has no ready pod, or is being deleted", key).fixedBy("%s", cmp.Or(health.Failure(t.proxy), "check that the operator runs"))
	case isMachine && len(t.asker.peer.Groups.Common(t.proxy.Status.MachineGroupIDs)) == 0:
		link = Proxy.is(Broken, "ClusterProxy %s refuses %s, which enrolled with a setup key", key, t.asker.name).fixedBy("list one of its groups in spec.identity.machines")
	case isMachine:
		link = link.noting("this peer enrolled with a setup key, so it is no person to RBAC")
	}
	// The pods learn from the operator who a caller is, so NetBird's word is not enough here.
	return link.ifStale(t.staleness(t.proxy))
}
