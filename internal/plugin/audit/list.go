package audit

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
)

type State struct {
	Entries []Entry
	// Memberships matter too, since a policy on a group reaches whatever joins it.
	Memberships []Membership
}

// Membership is a resource in a group, or the peers that a key or a router puts there.
type Membership struct {
	Member, Group string
	groupID       string
}

type lister struct {
	preview *preview.Preview
	view    *account.Snapshot
	judge   access.Account
	// objects has this cluster's, by their markers.
	objects map[account.Owner]plan.Object
	state   State
}

// List reads the account for what is in force, and the cluster for what things are called and when they end.
func List(p *preview.Preview) State {
	l := &lister{preview: p, view: p.View(), objects: map[account.Owner]plan.Object{}}
	l.judge = access.Of(l.view)
	for _, kind := range kinds.Names() {
		for _, object := range p.Cluster.Objects(kind) {
			l.objects[p.Settings.OwnerOf(object)] = object
		}
	}
	l.listResources()
	l.listPeers()
	l.listRoutes()
	l.listEgresses()
	l.listKeys()
	l.state.Entries = joined(l.state.Entries)
	return l.state
}

func (l *lister) groupName(id string) string {
	name, _ := account.SplitMarker(cmp.Or(l.judge.Names.GroupName(id), id))
	return name
}

func (l *lister) peerName(id string) string {
	peer, _ := l.view.Peers().Get(id)
	return cmp.Or(peer.Name, peer.Hostname, id)
}

func (l *lister) add(target Entry, rules access.Rules) {
	for i, grant := range slices.Concat(rules.Accepts, rules.Drops) {
		entry := target.on(grant.Ports)
		entry.Drops, entry.PostureChecks, entry.Policy = i >= len(rules.Accepts), slices.Sorted(slices.Values(grant.PostureChecks)), grant.Policy
		policy, _ := l.view.Policies().Get(grant.PolicyID)
		if object, declared := l.objects[policy.Marker.Owner].(*v1alpha1.AccessPolicy); declared {
			if entry.Policy = plan.Describe(l.preview.Origin(object)); object.Spec.ExpiresAt != nil {
				entry.Until = new(object.Spec.ExpiresAt.UTC())
			}
		}
		if grant.FromPeer != "" {
			l.addFrom(entry, FromPeer, grant.FromPeer, l.peerName(grant.FromPeer))
		}
		for _, group := range grant.From {
			l.addFrom(entry, FromGroup, group.ID, l.groupName(group.ID))
		}
	}
}

func (l *lister) addFrom(entry Entry, kind SourceKind, id, name string) {
	if entry.SourceKind, entry.sourceID, entry.Source = kind, id, name; len(entry.Ports) > 0 {
		l.state.Entries = append(l.state.Entries, entry)
	}
}

func (l *lister) listResources() {
	for _, resource := range l.view.Resources().All() {
		target := l.targetOf(resource)
		l.add(target, l.judge.RulesOn(resource.Resource))
		for _, id := range resource.Groups {
			if resource.Enabled {
				l.state.Memberships = append(l.state.Memberships, Membership{target.Target, l.groupName(id), id})
			}
		}
	}
}

// targetOf puts the address in the name wherever an edit can point it at something else.
func (l *lister) targetOf(resource account.Resource) Entry {
	routed := address.Canonical(resource.Address)
	target := Entry{TargetKind: ToResource, Target: resource.Name, Addresses: []string{routed}, aliases: []string{resource.Name}}
	object, declared := l.objects[resource.Marker.Owner].(*v1alpha1.NetworkResource)
	if declared {
		target.Namespace, target.Target = object.Namespace, kube.Key(object)
		target.Addresses = plan.Sorted(append(target.Addresses, object.Status.DNSNames...))
		target.aliases = append(target.aliases, object.Name, kube.Key(object))
	}
	if declared && object.Spec.ServiceRef != nil {
		name := cmp.Or(object.Status.ServiceName, object.Spec.ServiceRef.Name)
		target.TargetKind, target.Target = ToService, object.Namespace+"/"+name
		target.aliases = append(target.aliases, name, target.Target)
		if service, found := l.preview.Get("Service", object.Namespace, name).(*corev1.Service); !found || service.Spec.Type != corev1.ServiceTypeExternalName {
			return target
		}
	}
	target.Target += " (" + routed + ")"
	return target
}

func (l *lister) listPeers() {
	policies := plan.Each(l.view.Policies().All(), func(policy account.Policy) netbird.Policy { return policy.Policy })
	for id, rules := range l.judge.RulesByDestination(policies) {
		if peer, found := l.view.Peers().Get(id); found {
			l.add(Entry{TargetKind: ToPeer, Target: l.peerName(id), targetID: id, Addresses: []string{peer.IP, peer.DNSLabel}}, rules)
		}
		if group, found := l.view.Groups().Get(id); found {
			l.add(l.peersOf(group), rules)
		}
	}
}

func (l *lister) peersOf(group account.Group) Entry {
	target := Entry{TargetKind: ToGroup, Target: l.groupName(group.ID), targetID: group.ID}
	peers := l.view.Peers().Find(account.UsingGroup(group.ID))
	for _, peer := range peers {
		target.aliases = append(target.aliases, peer.Name, peer.IP, peer.DNSLabel)
	}
	for _, proxy := range preview.Objects[*v1alpha1.ClusterProxy](l.preview) {
		if slices.ContainsFunc(peers, func(peer account.Peer) bool { return slices.Contains(peer.Groups, proxy.Status.GroupID) }) {
			target.aliases = append(target.aliases, kube.Key(proxy))
		}
	}
	target.hollow = len(peers) == 0 && len(l.view.Resources().Find(account.UsingGroup(group.ID))) > 0
	if owner := l.objects[group.Marker.Owner]; owner != nil {
		if target.Namespace = owner.GetNamespace(); group.Marker.Kind == v1alpha1.ClusterProxyKind {
			target.TargetKind, target.Target, target.aliases = ToClusterProxy, kube.Key(owner), append(target.aliases, owner.GetName())
		}
	}
	return target
}

func (l *lister) listRoutes() {
	for _, service := range l.view.ProxyServices().All() {
		settings := service.Settings
		if !settings.Enabled {
			continue
		}
		for _, backend := range settings.Targets {
			entry := Entry{TargetKind: ToRoute, Addresses: []string{settings.Domain}, Policy: "NetBird's reverse proxy"}.on(access.Ports{{Port: cmp.Or(backend.Port, 80)}})
			behind := Entry{Target: l.peerName(backend.ID)}
			if resource, found := l.view.Resources().Get(backend.ID); found {
				behind = l.targetOf(resource)
			}
			entry.Target, entry.aliases = behind.Target+" at "+settings.Domain+strings.TrimSuffix(backend.Path, "/"), behind.aliases
			if published := l.objects[service.Marker.Owner]; published != nil {
				entry.Namespace, entry.Policy = published.GetNamespace(), "HTTPRoute "+kube.Key(published)
				entry.aliases = append(slices.Clip(entry.aliases), kube.Key(published), published.GetName())
			}
			if backend.Enabled {
				l.addVisitors(entry, service)
			}
		}
	}
}

func (l *lister) addVisitors(entry Entry, service account.ProxyService) {
	settings, kind := service.Settings, FromPeople
	switch {
	case settings.Private:
		kind = FromGroup
	case service.IsOpen():
		l.addFrom(entry, FromInternet, "", "anyone on the internet")
	case settings.Auth.HasSecret():
		l.addFrom(entry, FromSecret, "", "anyone with its password")
	}
	if !settings.Private && !settings.Auth.SSO.Enabled {
		return
	}
	if len(service.Groups()) == 0 && !settings.Private {
		l.addFrom(entry, FromEveryUser, "", "every user who signs in")
	}
	for _, id := range service.Groups() {
		l.addFrom(entry, kind, id, l.groupName(id))
	}
}

func (l *lister) listEgresses() {
	for _, egress := range preview.Objects[*v1alpha1.NetworkEgress](l.preview) {
		var ports access.Ports
		for _, port := range egress.Status.Ports {
			ports = append(ports, v1alpha1.Port{Protocol: v1alpha1.Protocol(port.Protocol), Port: port.Port})
		}
		entry := Entry{
			TargetKind: ToEgress, Target: egress.Status.Target + " through " + kube.Key(egress), Namespace: egress.Namespace, Addresses: []string{egress.Status.Target},
			Policy: plan.Describe(egress), aliases: []string{egress.Name, kube.Key(egress)},
		}
		l.addFrom(entry.on(ports), FromPods, "", "every pod of the cluster")
	}
}

func (l *lister) listKeys() {
	for _, key := range l.view.SetupKeys().All() {
		object := l.objects[key.Marker.Owner]
		if object == nil || key.Revoked {
			continue
		}
		for _, id := range key.AutoGroups {
			if group, _ := l.view.Groups().Get(id); group.Marker.IsZero() {
				l.state.Memberships = append(l.state.Memberships, Membership{"each new peer of " + plan.Describe(l.preview.Origin(object)), l.groupName(id), id})
			}
		}
	}
}
