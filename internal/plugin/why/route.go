package why

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

const awaitRepair = "the operator repairs this at its next poll; if it does not, check that it runs and that the object is not suspended"

// route is the chain through one NetworkResource.
type route struct {
	*evidence
	resource *v1alpha1.NetworkResource
}

func (r route) links() []Link {
	resource := r.resourceLink()
	links := []Link{resource, r.routerLink(), r.peersLink()}
	if !r.isRouted() {
		// Nothing can be learnt from the policies and records of a resource that is withdrawn.
		for _, name := range []LinkName{Policy, Zone, Distribution} {
			links = append(links, name.is(Skipped, "the resource is not routed"))
		}
		return links
	}
	policy, admitted := r.policyLink()
	return append(links, policy, r.zoneLink(), r.distributionLink(admitted))
}

func (r route) isRouted() bool { return len(r.addresses()) > 0 }

// addresses returns what is routed: by NetBird's word if it was read, else by status.
func (r route) addresses() (addresses []string) {
	if r.account == nil {
		return r.resource.Status.Addresses
	}
	for _, part := range r.account.enabledParts(r.resource) {
		addresses = append(addresses, canonicalAddress(part.Address))
	}
	return addresses
}

func canonicalAddress(text string) string {
	if parsed, err := address.Parse(text); err == nil {
		return parsed.String()
	}
	return text
}

// byStatus weakens a finding on an object whose status is in doubt, unless NetBird itself was read.
func (r route) byStatus(link Link, object v1alpha1.Object) Link {
	if r.account != nil {
		return link.noting(health.Staleness(object))
	}
	return link.ifStale(health.Staleness(object))
}

func (e *evidence) missingResourceLink() Link {
	link := Resource.is(Broken, "no NetworkResource exposes the Service")
	switch service := e.service.value; {
	case e.resources.forbidden:
		return Resource.is(Unchecked, "you may not list the NetworkResources of namespace %s, on which the rest of the chain depends", e.Service.Namespace)
	case service != nil && service.Annotations[v1alpha1.NetworkRouterAnnotation] != "":
		return link.fixedBy("it has the annotation %s, so check that the operator runs, and read the Events: %s",
			v1alpha1.NetworkRouterAnnotation, e.kubectl("describe", "service", e.Service.Name))
	default:
		return link.fixedBy("create one with this serviceRef, or name a router: %s",
			e.kubectl("annotate", "service", e.Service.Name, v1alpha1.NetworkRouterAnnotation+"=NAMESPACE/ROUTER"))
	}
}

func (r route) resourceLink() Link {
	resource, key := r.resource, kube.Key(r.resource)
	routed := strings.Join(r.addresses(), ", ")
	switch {
	case resource.DeletionTimestamp != nil:
		return Resource.is(Broken, "NetworkResource %s is being deleted", key).fixedBy("create it again once it is gone")
	case !r.isRouted():
		return r.unroutedLink()
	case r.missesClusterIP():
		return r.byStatus(Resource.is(Broken, "NetworkResource %s routes %s, but the Service is at %s", key, routed, r.service.value.Spec.ClusterIP).fixedBy(awaitRepair), resource)
	}
	link := Resource.is(OK, "NetworkResource %s routes %s", key, routed).noting(health.Failure(resource), health.Warning(resource))
	if first, err := address.Parse(r.addresses()[0]); err == nil && first.IsDomain() {
		link = link.noting("a domain also needs the account's routing peer DNS resolution, which is on by default and is not checked")
	}
	return r.byStatus(link, resource)
}

func (r route) missesClusterIP() bool {
	service, via := r.service.value, cmp.Or(r.resource.Spec.Via, v1alpha1.ViaClusterIP)
	if coversAny(r.addresses(), r.resource.Status.VirtualAddresses) {
		return false
	}
	return service != nil && !isHeadless(service) && !isExternal(service) && via == v1alpha1.ViaClusterIP && !coversAny(r.addresses(), service.Spec.ClusterIPs)
}

func (r route) unroutedLink() Link {
	resource, key, router := r.resource, kube.Key(r.resource), r.routers[r.resource.RouterInUse()]
	switch {
	case len(resource.Status.Addresses) > 0:
		return Resource.is(Broken, "NetworkResource %s is disabled or missing in NetBird", key).fixedBy(awaitRepair).noting(health.Staleness(resource))
	case health.FailureReason(resource) == v1alpha1.ReasonRouterNotFound && !router.forbidden && !hasNetwork(router.value):
		return Resource.is(Skipped, "NetworkResource %s waits for its router", key)
	default:
		return Resource.is(Broken, "NetworkResource %s routes nothing", key).
			fixedBy("%s", cmp.Or(health.Failure(resource), "check that the operator runs")).ifStale(health.Staleness(resource))
	}
}

func hasNetwork(router *v1alpha1.NetworkRouter) bool {
	return router != nil && router.DeletionTimestamp == nil && router.Status.NetworkID != "" && router.Status.RoutingPeerID != ""
}

// entries returns the enabled router entries of the resource's network. Known is false unless NetBird shows that network.
func (r route) entries() (entries []account.Router, known bool) {
	if r.account == nil || !r.isRouted() {
		return nil, false
	}
	holder, _ := r.account.children.Get(r.account.enabledParts(r.resource)[0].ID)
	for _, child := range r.account.children.Find(account.Inside(holder.NetworkID)) {
		if entry, found := r.account.routers.Get(child.ID); found && entry.Enabled {
			entries = append(entries, entry)
		}
	}
	return entries, true
}

func (r route) routerLink() Link {
	key := r.resource.RouterInUse()
	router, forbidden := r.routers[key].value, r.routers[key].forbidden
	switch entries, known := r.entries(); {
	case !forbidden && (router == nil || router.DeletionTimestamp != nil):
		return Router.is(Broken, "NetworkRouter %s does not exist, or is being deleted", key).fixedBy("create it, or correct spec.networkRouterRef of the NetworkResource")
	case known && len(entries) == 0:
		return Router.is(Broken, "the network of NetworkRouter %s has no enabled router entry in NetBird", key).fixedBy(awaitRepair)
	case forbidden && known:
		return Router.is(OK, "NetworkRouter %s routes its network", key)
	case forbidden:
		return Router.is(Unchecked, "you may not read NetworkRouter %s", key)
	case !known && !hasNetwork(router):
		return Router.is(Broken, "NetworkRouter %s does not route a network yet", key).
			fixedBy("%s", cmp.Or(health.Failure(router), "check that the operator runs")).ifStale(health.Staleness(router))
	default:
		return r.byStatus(Router.is(OK, "NetworkRouter %s routes its network", key), router)
	}
}

func (r route) peersLink() Link {
	key := r.resource.RouterInUse()
	router := r.routers[key].value
	entries, known := r.entries()
	switch {
	case known && len(entries) > 0:
		return r.judgePeers(r.account.connectedPeers(entries, unableToRoute(router)), router)
	case !known && r.routers[key].forbidden:
		return Peers.is(Unchecked, "they are counted in the status of NetworkRouter %s, which you may not read", key)
	case known || !hasNetwork(router):
		return Peers.is(Skipped, "nothing routes the network")
	default:
		return r.judgePeers(int(router.Status.ConnectedPeers), router).ifStale(health.Staleness(router))
	}
}

func (r route) judgePeers(connected int, router *v1alpha1.NetworkRouter) Link {
	var failure, warning string
	if router != nil {
		failure, warning = health.Failure(router), health.Warning(router)
	}
	if connected > 0 {
		return Peers.is(OK, "%d connected", connected).noting(failure, warning)
	}
	key := r.resource.RouterInUse()
	return Peers.is(Broken, "no routing peer is connected").noting(failure).
		fixedBy("look at the router's pods: %s", kubectlIn(key.Namespace, "describe", "pods", "-l", labels.Set(names.Router(key.Name).Selector()).String()))
}

// unableToRoute returns the peers whose pods are gone, unready or on a lost node. NetBird shows them as connected for minutes.
func unableToRoute(router *v1alpha1.NetworkRouter) (ids []string) {
	if router == nil {
		return nil
	}
	for _, peer := range router.Status.Peers {
		if peer.Reason != "" {
			ids = append(ids, peer.ID)
		}
	}
	return append(ids, router.Status.FormerPeerIDs...)
}

func (a *accountViews) connectedPeers(entries []account.Router, except []string) int {
	var peers []account.Peer
	for _, entry := range entries {
		if peer, found := a.peers.Get(entry.Peer); found {
			peers = append(peers, peer)
		}
		for _, group := range entry.PeerGroups {
			peers = append(peers, a.peers.Find(account.UsingGroup(group))...)
		}
	}
	var connected []string
	for _, peer := range peers {
		if peer.Connected && !slices.Contains(except, peer.ID) && !slices.Contains(connected, peer.ID) {
			connected = append(connected, peer.ID)
		}
	}
	return len(connected)
}
