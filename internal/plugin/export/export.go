// Package export turns what was made in NetBird's dashboard into manifests that adopt it.
package export

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plugin/draft"
)

// Collections are all that Export reads. None of them holds a secret.
var Collections = []account.Collection{account.Groups, account.PostureChecks, account.Routers, account.Resources, account.Networks, account.Policies, account.Zones, account.NameserverGroups}

const (
	maxName   = 255
	maxGroups = 256

	usualClusterDNS = "svc.cluster.local"
)

type exporter struct {
	view      *account.Snapshot
	namespace string
	out       draft.Draft
	// names has an object's name for each id. They are given for the whole account, so that two exports agree.
	names map[string]string
	// exported has the ids of the resources that got a manifest.
	exported map[string]bool
}

// Export covers the account, or only the network with that name or id and the policies that reach it.
func Export(view *account.Snapshot, namespace, network string) (*draft.Draft, error) {
	e := &exporter{view: view, namespace: namespace, names: map[string]string{}, exported: map[string]bool{}}
	networks, err := e.choose(network)
	if err != nil {
		return nil, err
	}
	e.giveNames()
	var reached []string
	for _, each := range networks {
		for _, resource := range e.exportNetwork(each) {
			reached = append(append(reached, resource.ID), resource.Groups...)
		}
	}
	for _, policy := range view.Policies().All() {
		if policy.Marker.IsZero() && (network == "" || reaches(policy, reached)) {
			e.exportPolicy(policy)
		}
	}
	if network == "" {
		for _, zone := range view.Zones().All() {
			e.exportZone(zone)
		}
		for _, row := range view.NameserverGroups().All() {
			e.exportNameserverGroup(row)
		}
	}
	e.out.Notef("groups and posture checks are referred to, and stay in the dashboard. So do peers, users, setup keys, routes, and reverse proxies with their services")
	return &e.out, nil
}

func (e *exporter) choose(wanted string) ([]account.Network, error) {
	if network, found := e.view.Networks().Get(wanted); found {
		return []account.Network{network}, nil
	}
	networks := slices.DeleteFunc(e.view.Networks().All(), func(network account.Network) bool { return wanted != "" && network.Name != wanted })
	switch {
	case wanted != "" && len(networks) == 0:
		return nil, fmt.Errorf("--network: NetBird has no network with the name or id %q (case matters)", wanted)
	case wanted != "" && len(networks) > 1:
		return nil, fmt.Errorf("--network: %d networks are named %q. Give an id, such as %s or %s", len(networks), wanted, networks[0].ID, networks[1].ID)
	default:
		return networks, nil
	}
}

func (e *exporter) giveNames() {
	type row struct {
		kind, id, name string
		marker         account.Marker
	}
	var rows []row
	for _, network := range e.view.Networks().All() {
		rows = append(rows, row{v1alpha1.NetworkRouterKind, network.ID, network.Name, network.Marker})
	}
	for _, resource := range e.view.Resources().All() {
		rows = append(rows, row{v1alpha1.NetworkResourceKind, resource.ID, resource.Name, resource.Marker})
	}
	for _, policy := range e.view.Policies().All() {
		rows = append(rows, row{v1alpha1.AccessPolicyKind, policy.ID, policy.Name, policy.Marker})
	}
	for _, zone := range e.view.Zones().All() {
		rows = append(rows, row{v1alpha1.DNSZoneKind, zone.ID, zone.Domain, zone.Marker})
	}
	for _, group := range e.view.NameserverGroups().All() {
		rows = append(rows, row{v1alpha1.NameserverGroupKind, group.ID, group.Name, group.Marker})
	}
	// Applying the output must not overwrite an object that is there already.
	for _, each := range rows {
		e.out.Reserve(each.marker.Kind, each.marker.Namespace, each.marker.Name)
	}
	for _, each := range rows {
		if each.marker.IsZero() {
			e.names[each.id] = e.out.Name(each.kind, e.namespace, each.name, each.id)
		}
	}
}

func (e *exporter) add(object v1alpha1.Object, id, description string, moreIDs ...string) {
	object.SetNamespace(e.namespace)
	object.SetName(e.names[id])
	draft.Annotate(object, draft.DescriptionAnnotation, description)
	if plan.KindOf(object) == v1alpha1.DNSZoneKind {
		// A zone is found by its domain.
		id = ""
	}
	e.out.Add(object, append([]string{id}, moreIDs...)...)
}

func (e *exporter) leaveOut(noun, name, id, why string, args ...any) {
	e.out.Notef("%s %q (%s) is left out, and stays as it is: %s", noun, name, id, fmt.Sprintf(why, args...))
}

// exportNetwork returns all the network's resources, with a manifest or without.
func (e *exporter) exportNetwork(network account.Network) (resources []account.Resource) {
	var entries []account.Router
	for _, child := range e.view.Children().Find(account.Inside(network.ID)) {
		if resource, found := e.view.Resources().Get(child.ID); found {
			resources = append(resources, resource)
		} else if entry, found := e.view.Routers().Get(child.ID); found && entry.Enabled {
			entries = append(entries, entry)
		}
	}
	obstacle := ""
	switch {
	case !network.Marker.IsZero():
		obstacle = "its network belongs to " + network.Marker.Owner.String()
	case utf8.RuneCountInString(network.Name) > maxName:
		obstacle = "so is its network"
		e.leaveOut("network", network.Name, network.ID, "its name has over %d characters", maxName)
	default:
		e.addRouter(network, entries)
	}
	for _, resource := range resources {
		switch {
		case !resource.Marker.IsZero():
		case obstacle != "":
			e.leaveOut("resource", resource.Name, resource.ID, "%s", obstacle)
		default:
			e.exportResource(resource, network)
		}
	}
	return resources
}

// addRouter runs no pods, since nothing says that the cluster reaches the network. It takes over the first entry that a router can have.
func (e *exporter) addRouter(network account.Network, entries []account.Router) {
	const maxPeerGroups = 32
	spec, adopted := v1alpha1.NetworkRouterSpec{NetworkName: network.Name, ExistingPeers: &v1alpha1.ExistingPeers{}}, ""
	if i := slices.IndexFunc(entries, func(entry account.Router) bool {
		groups := e.references(entry.PeerGroups)
		return len(groups) > 0 && len(groups) == len(entry.PeerGroups) && len(groups) <= maxPeerGroups && e.reservedGroup(entry.PeerGroups) == "" &&
			!slices.Contains(groups, v1alpha1.GroupReference{Name: netbird.AllGroup})
	}); i >= 0 {
		adopted, spec.ExistingPeers.Groups = entries[i].ID, e.references(entries[i].PeerGroups)
		spec.Metric, spec.Masquerade = int32(entries[i].Metric), &entries[i].Masquerade
	}
	e.add(&v1alpha1.NetworkRouter{Spec: spec}, network.ID, network.Description, adopted)
	switch {
	case len(entries) == 0:
		e.out.Notef("network %q has no routing peer. List existingPeers.groups in its NetworkRouter, or remove existingPeers to have pods route it", network.Name)
	case len(entries) > 1 || adopted == "":
		e.out.Notef("network %q has routing peers that its NetworkRouter does not name, such as a single peer. They go on routing, and stay in the dashboard", network.Name)
	}
}

func (e *exporter) exportResource(resource account.Resource, network account.Network) {
	routed, err := address.Parse(resource.Address)
	switch foreign := e.reservedGroup(resource.Groups); {
	case !resource.Enabled:
		e.leaveOut("resource", resource.Name, resource.ID, "it is disabled")
	case err != nil:
		e.leaveOut("resource", resource.Name, resource.ID, "%v", err)
	case resource.Name == "" || utf8.RuneCountInString(resource.Name) > maxName || len(resource.Groups) > maxGroups:
		e.leaveOut("resource", resource.Name, resource.ID, "it needs a name of at most %d characters, and at most %d groups", maxName, maxGroups)
	case address.InZone(routed.String(), usualClusterDNS):
		e.leaveOut("resource", resource.Name, resource.ID, "it is a name in a cluster, which takes a router with pods")
	case foreign != "":
		e.leaveOut("resource", resource.Name, resource.ID, "%s", foreign)
	default:
		e.exported[resource.ID] = true
		e.add(&v1alpha1.NetworkResource{Spec: v1alpha1.NetworkResourceSpec{
			NetworkRouterRef: v1alpha1.RouterReference{Namespace: e.namespace, Name: e.names[network.ID]},
			Name:             resource.Name, Address: routed.String(), Groups: e.references(resource.Groups),
		}}, resource.ID, resource.Description)
	}
}

// references go by name where that is unique, and leave out the groups that are gone.
func (e *exporter) references(groupIDs []string) (references []v1alpha1.GroupReference) {
	for _, id := range groupIDs {
		switch group, found := e.view.Groups().Get(id); {
		case !found:
		case group.Name != "" && len(e.view.Groups().Find(account.Named(group.Name))) == 1:
			references = append(references, v1alpha1.GroupReference{Name: group.Name})
		default:
			references = append(references, v1alpha1.GroupReference{ID: id})
		}
	}
	slices.SortFunc(references, func(a, b v1alpha1.GroupReference) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return references
}

// reservedGroup names a group that only its router's namespace may join or open up, if there is one.
func (e *exporter) reservedGroup(groupIDs []string) string {
	for _, id := range groupIDs {
		group, _ := e.view.Groups().Get(id)
		owner := group.Marker.Owner
		if networks := e.view.Networks().Find(account.UsingGroup(id)); len(networks) > 0 {
			owner = networks[0].Marker.Owner
		}
		if !owner.IsZero() {
			return "one of its groups belongs to " + owner.String()
		}
	}
	return ""
}
