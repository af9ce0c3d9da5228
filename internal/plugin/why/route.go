package why

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

const awaitRepair = "the operator repairs this at its next poll; if it does not, check that it runs and that the object is not suspended"

// route is the chain through one NetworkResource.
type route struct {
	*evidence
	resource *v1alpha1.NetworkResource
}

func (r route) isDeclared() bool { return r.resource.Namespace != "" }

func (r route) isRoutedElsewhere() bool {
	router := r.routers[r.resource.RouterInUse()].value
	return router != nil && router.Spec.ExistingPeers != nil
}

func (r route) title() string {
	if r.isDeclared() {
		return "NetworkResource " + kube.Key(r.resource)
	}
	return fmt.Sprintf("NetBird's resource %q", r.resource.Name)
}

// delivery is the part of the chain that takes a packet from NetBird to the destination.
func (r route) delivery() []Link {
	return append([]Link{r.resourceLink(), r.routerLink(), r.peersLink(), r.networkPolicyLink()}, append(r.answerLinks(), r.resolverLinks()...)...)
}

func (r route) links() []Link {
	links := r.delivery()
	if !r.isRouted() {
		// Nothing can be learnt from the policies and records of a resource that is withdrawn.
		for _, name := range []LinkName{Policy, Zone, Distribution, Source, Overlap} {
			links = append(links, name.is(Skipped, "the resource is not routed"))
		}
		return links
	}
	policy, granting := r.gate().policyLink()
	admitted := sourcesOf(granting)
	return append(links, policy, r.zoneLink(), r.distributionLink(admitted), r.sourceLink(granting).noting(r.relayNote()), r.overlapLink(admitted))
}

func (r route) isRouted() bool { return len(r.addresses()) > 0 }

// addresses returns what is routed: by NetBird's word if it was read, else by status.
func (r route) addresses() []string {
	if r.account == nil {
		return r.resource.Status.Addresses
	}
	return plan.Each(r.enabledParts(), func(part account.Resource) string { return address.Canonical(part.Address) })
}

func (e *evidence) missingResourceLink() Link {
	link := Resource.is(Broken, "no NetworkResource exposes the Service")
	switch service := e.service.value; {
	case !e.hasService() && e.account == nil:
		return Resource.is(Unchecked, "no NetworkResource that you may read routes %s. A resource of the dashboard or a peer still might: %s", e.host, giveToken)
	case !e.hasService():
		return Resource.is(Broken, "no enabled resource routes %s, and no peer has it", e.host).noting("the dashboard's older network routes are not read").
			fixedBy("check the spelling, or declare a NetworkResource with this address")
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
	case r.hasService() && networkrouter.KeepsOutOfCluster(r.routers[resource.RouterInUse()].value, routed):
		return Resource.is(Broken, "%s is an exit node, which leads out of the cluster and not into it", r.title()).fixedBy("give the Service a NetworkResource of its own")
	case r.missesClusterIP():
		return r.byStatus(Resource.is(Broken, "NetworkResource %s routes %s, but the Service is at %s", key, routed, r.service.value.Spec.ClusterIP).fixedBy(awaitRepair), resource)
	}
	link := Resource.is(OK, "%s routes %s", r.title(), routed)
	if !r.isDeclared() {
		return link
	}
	return r.byStatus(link.noting(health.Failure(resource), health.Warning(resource)), resource)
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
			fixedBy("%s", cmp.Or(health.Failure(resource), "check that the operator runs")).ifStale(r.staleness(resource))
	}
}

func hasNetwork(router *v1alpha1.NetworkRouter) bool {
	return router != nil && router.DeletionTimestamp == nil && router.Status.NetworkID != "" && (router.Status.RoutingPeerID != "" || router.Spec.ExistingPeers != nil)
}

// entries returns the enabled router entries of the resource's network. Known is false unless NetBird shows that network.
func (r route) entries() (entries []account.Router, known bool) {
	if r.account == nil || !r.isRouted() {
		return nil, false
	}
	for _, child := range r.account.Children().Find(account.Inside(r.networkOf(r.enabledParts()[0].ID))) {
		if entry, found := r.account.Routers().Get(child.ID); found && entry.Enabled {
			entries = append(entries, entry)
		}
	}
	return entries, true
}

func (r route) routerLink() Link {
	key := r.resource.RouterInUse()
	router, forbidden := r.routers[key].value, r.routers[key].forbidden
	switch entries, known := r.entries(); {
	case !r.isDeclared() && len(entries) == 0:
		return Router.is(Broken, "its network has no enabled router").fixedBy("add one in the dashboard")
	case !r.isDeclared():
		return Router.is(OK, "its network has an enabled router")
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
			fixedBy("%s", cmp.Or(health.Failure(router), "check that the operator runs")).ifStale(r.staleness(router))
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
		return r.judgePeers(r.connectedPeers(entries, unableToRoute(router)), router)
	case !known && r.routers[key].forbidden:
		return Peers.is(Unchecked, "they are counted in the status of NetworkRouter %s, which you may not read", key)
	case known || !hasNetwork(router):
		return Peers.is(Skipped, "nothing routes the network")
	default:
		return r.judgePeers(int(router.Status.ConnectedPeers), router).ifStale(r.staleness(router))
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
	link, key := Peers.is(Broken, "no routing peer is connected").noting(failure), r.resource.RouterInUse()
	if !r.isDeclared() || r.isRoutedElsewhere() {
		return link.fixedBy("look at the network's routing peers in the dashboard")
	}
	return link.fixedBy("look at the router's pods: %s", describePods(key.Namespace, names.Router(key.Name)))
}

func describePods(namespace string, set names.PeerSet) string {
	return kubectlIn(namespace, "describe", "pods", "-l", labels.Set(set.Selector()).String())
}

// unableToRoute returns the peers whose pods are gone, unready or on a lost node. NetBird shows them as connected for minutes.
func unableToRoute(router *v1alpha1.NetworkRouter) []string {
	if router == nil {
		return nil
	}
	return unablePeers(router.Status.Peers, router.Status.FormerPeerIDs)
}

func unablePeers(peers []v1alpha1.RoutingPeer, former []string) (ids []string) {
	for _, peer := range peers {
		if peer.Reason != "" {
			ids = append(ids, peer.ID)
		}
	}
	return append(ids, former...)
}

func (r route) connectedPeers(entries []account.Router, except []string) int {
	var peers []account.Peer
	for _, entry := range entries {
		peers = append(peers, networkrouter.PeersOf(r.account, entry)...)
	}
	return len(plan.Sorted(plan.IDsOf(usable(peers, except))))
}
