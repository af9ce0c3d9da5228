package accessassertion

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// target is what an expectation is about, with the rules on it.
type target struct {
	name string
	// members has, for each resource or peer, the rules that are sure to lead to all of it.
	members []access.Rules
	// openings are all that may lead to any part of it.
	openings []opening
	// ids are those of the resources and the peers that lead to it.
	ids []string
}

// groupNames spares listing the posture checks, which have no bearing here.
type groupNames struct{ access.View }

func (groupNames) PostureCheckName(string) string { return "" }

func (a *assertionPlanner) account() access.Account {
	view := access.View{Snapshot: a.p.View}
	return access.Account{Policies: view, Names: groupNames{view}}
}

// findTarget returns what it can of a target even with a problem.
func (a *assertionPlanner) findTarget(to v1alpha1.Destination) (found target, err error) {
	if to.Group != nil {
		err = a.addGroup(&found, *to.Group)
	} else {
		err = a.addDeclared(&found, to.ResourceRef.Name)
	}
	if len(found.ids) > 0 && len(a.p.Input.Cluster.Find(publishing, plan.AllNamespaces))+len(a.p.Input.Cluster.Find(publishingHosts, plan.AllNamespaces)) > 0 {
		a.addPublished(&found)
	}
	return found, err
}

// addDeclared goes only by addresses that the namespace has been allowed to route, or that Kubernetes gave it.
// By any other, a tenant could ask who reaches someone else's.
func (a *assertionPlanner) addDeclared(t *target, name string) error {
	resource, service := &v1alpha1.NetworkResource{}, &corev1.Service{}
	if !a.p.Input.Cluster.Get(a.p.LocalKey(name), resource) {
		return problem.NotFound(v1alpha1.ReasonResourceNotFound, v1alpha1.NetworkResourceKind, a.p.LocalKey(name))
	}
	t.name = plan.Describe(resource)
	own := a.routedFor(resource)
	destination := access.Destination{Addresses: addressesOf(own)}
	if ref := resource.Spec.ServiceRef; ref != nil && a.p.Input.Cluster.Get(a.p.LocalKey(ref.Name), service) {
		for _, other := range plan.Find[*v1alpha1.NetworkResource](a.p.Input.Cluster, plan.ResourcesByService, plan.KeyOf(service).String()) {
			if other.Name != name {
				own = append(own, a.routedFor(other)...)
			}
		}
		destination = access.OfService(service, a.p.Settings.ClusterDNS, addressesOf(own))
	}
	if a.addResources(t, own, destination); len(own) == 0 && !plan.Exists(service) {
		return problem.Waiting(v1alpha1.ReasonNotJudged, "%s is not routed, so who else reaches its address is not judged", t.name).About(t.name)
	}
	return nil
}

func (a *assertionPlanner) routedFor(resource *v1alpha1.NetworkResource) []account.Resource {
	return slices.DeleteFunc(a.p.View.Resources().Find(account.OwnedBy(a.p.Settings.OwnerOf(resource))), func(row account.Resource) bool { return !row.Enabled })
}

func addressesOf(resources []account.Resource) []address.Address {
	return access.Addresses(plan.Each(resources, func(row account.Resource) string { return row.Address })...)
}

// addResources adds one member. A wider range is sure to lead to it only in its own network.
func (a *assertionPlanner) addResources(t *target, own []account.Resource, destination access.Destination) {
	var sure []netbird.Resource
	for _, way := range destination.Ways(a.p.View, a.leadsHere) {
		if len(destination.ClusterAddresses) > 0 && a.leadsOnlyOut(way) {
			continue
		}
		through := fmt.Sprintf("resource %q (%s)", way.Name, address.Canonical(way.Address))
		if slices.Contains(plan.IDsOf(own), way.ID) {
			through = ""
		}
		a.addOpenings(t, way.ID, a.account().RulesOn(way.Resource), through)
		if slices.ContainsFunc(own, func(row account.Resource) bool { return a.holds(way, row) }) {
			sure = append(sure, way.Resource)
		}
	}
	t.members = append(t.members, a.account().RulesOn(sure...))
}

func (a *assertionPlanner) leadsOnlyOut(way account.Resource) bool {
	place, _ := a.p.View.Children().Get(way.ID)
	return slices.ContainsFunc(plan.Find[*v1alpha1.NetworkRouter](a.p.Input.Cluster, plan.RoutersByNetwork, place.NetworkID), func(router *v1alpha1.NetworkRouter) bool {
		// Only this index wakes the assertion when the agent comes or goes.
		return len(a.p.Input.Cluster.Find(networkrouter.WithoutAgent, plan.KeyOf(router).String())) == 0 && networkrouter.KeepsOutOfCluster(router, way.Address)
	})
}

// leadsHere takes a range in a network of the dashboard's for an office's, and the very address for this cluster's.
func (a *assertionPlanner) leadsHere(network account.Network, exact bool) bool {
	return network.Marker.Cluster == a.p.Owner.Cluster || exact && network.Marker.IsZero()
}

func (a *assertionPlanner) holds(outer, inner account.Resource) bool {
	first, _ := a.p.View.Children().Get(outer.ID)
	second, _ := a.p.View.Children().Get(inner.ID)
	addresses := addressesOf([]account.Resource{outer, inner})
	return first.NetworkID == second.NetworkID && len(addresses) == 2 && addresses[0].Holds(addresses[1])
}

func (a *assertionPlanner) addOpenings(t *target, id string, rules access.Rules, through string) {
	t.ids = append(t.ids, id)
	for _, grant := range rules.Accepts {
		next := opening{Grant: grant, through: through}
		if grant.FromPeer != "" {
			peer, _ := a.p.View.Peers().Get(grant.FromPeer)
			next.peerGroups = slices.DeleteFunc(access.GroupsWith(a.account().Names, peer.Groups), func(group access.Group) bool { return group.Name == netbird.AllGroup })
		}
		t.openings = append(t.openings, next)
	}
}

// addGroup counts every rule on one of the group's resources or peers, whichever of their groups it names.
func (a *assertionPlanner) addGroup(t *target, ref v1alpha1.GroupReference) error {
	group, err := groupref.Resolve(a.p, ref, plan.AsMember|plan.AsOpened, noneInUse)
	if err != nil {
		return err
	}
	t.name = fmt.Sprintf("group %q", groupref.NameOf(a.p, group.ID))
	for _, resource := range a.p.View.Resources().Find(account.UsingGroup(group.ID)) {
		if own := []account.Resource{resource}; resource.Enabled {
			destination := access.Destination{Addresses: addressesOf(own)}
			if resource.Marker.Cluster == a.p.Owner.Cluster {
				destination = access.Destination{ClusterAddresses: addressesOf(own)}
			}
			a.addResources(t, own, destination)
		}
	}
	peers := a.p.View.Peers().Find(account.UsingGroup(group.ID))
	if len(peers)+len(t.members) == 0 {
		// The first peer to join would be reached by these rules.
		peers = []account.Peer{{Peer: netbird.Peer{Groups: append(plan.IDsOf(a.p.View.Groups().Find(account.Named(netbird.AllGroup))), group.ID)}}}
	}
	judged := map[string]bool{}
	for _, peer := range peers {
		// Thousands of peers have the same groups, and few have a rule of their own.
		key := digest.Of(plan.Sorted(peer.Groups))
		if len(a.p.View.Policies().Find(account.Reaching(peer.ID))) > 0 {
			key = peer.ID
		}
		var rules access.Rules
		if !judged[key] {
			rules = a.account().RulesOnPeer(peer.Peer)
			judged[key], t.members = true, append(t.members, rules)
		}
		a.addOpenings(t, peer.ID, rules, "")
	}
	return nil
}

// addPublished adds the visitors of NetBird's reverse proxy, which need no policy. Where they are not limited to groups, they count as All.
func (a *assertionPlanner) addPublished(t *target) {
	for _, service := range a.p.View.ProxyServices().All() {
		from := access.GroupsWith(a.account().Names, service.Groups())
		if settings := service.Settings; !settings.Private && (len(from) == 0 || !settings.Auth.SSO.Enabled || settings.Auth.HasSecret()) {
			from = []access.Group{access.Everyone}
		}
		for _, backend := range service.Settings.Targets {
			if service.Settings.Enabled && backend.Enabled && slices.Contains(t.ids, backend.ID) {
				t.openings = append(t.openings, opening{Grant: access.Grant{
					Policy: "NetBird's reverse proxy at " + service.Settings.Domain, From: from, Ports: access.Ports{{Port: cmp.Or(backend.Port, 80)}},
				}})
			}
		}
	}
}

func noneInUse() [][]string { return nil }
