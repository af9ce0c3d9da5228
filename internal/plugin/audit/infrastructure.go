package audit

import (
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
)

// listLookups has the declared nameserver groups. Whoever answers a group's lookups decides where its traffic goes.
func (l *lister) listLookups() {
	for _, row := range l.view.NameserverGroups().All() {
		object := l.objects[row.Marker.Owner]
		if object == nil || !row.Enabled {
			continue
		}
		for _, domain := range row.Domains {
			for _, server := range row.Servers {
				entry := l.madeBy(Entry{
					TargetKind: ToLookups, Target: domain + " from " + server.IP, Namespace: object.GetNamespace(), Addresses: []string{domain, server.IP}, Policy: plan.Describe(object),
				}, object).on(access.Ports{{Protocol: v1alpha1.ProtocolUDP, Port: server.Port}})
				for _, id := range row.Groups {
					l.addFrom(entry, FromGroup, id, l.groupName(id))
				}
			}
		}
	}
}

// listExistingPeers has the groups whose peers get all that is sent to a declared network.
func (l *lister) listExistingPeers() {
	for _, router := range preview.Objects[*v1alpha1.NetworkRouter](l.preview) {
		routing, _ := l.view.Routers().Get(router.Status.RoutingPeerID)
		if router.Spec.ExistingPeers == nil || !routing.Enabled {
			continue
		}
		entry := l.madeBy(Entry{TargetKind: ToTraffic, Target: kube.Key(router), Namespace: router.Namespace, Policy: plan.Describe(router)}, router)
		for _, id := range routing.PeerGroups {
			l.addFrom(entry.on(access.Ports{{Protocol: v1alpha1.ProtocolAll}}), FromGroup, id, l.groupName(id))
		}
	}
}

// listPublicProxies leaves what is behind their login to listRoutes.
func (l *lister) listPublicProxies() {
	for _, proxy := range preview.Objects[*v1alpha1.ReverseProxy](l.preview) {
		if proxy.Spec.Public != nil && proxy.Status.TokenID != "" {
			entry := Entry{TargetKind: ToReverseProxy, Target: kube.Key(proxy), Namespace: proxy.Namespace, Addresses: []string{proxy.Spec.Domain}, Policy: plan.Describe(proxy)}
			l.addFrom(l.madeBy(entry, proxy).on(access.Ports{{Protocol: v1alpha1.ProtocolTCP, Port: 443}}), FromInternet, "", "anyone on the internet")
		}
	}
}
