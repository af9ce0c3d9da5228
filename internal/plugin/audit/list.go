package audit

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type State struct {
	Entries []Entry
	// Memberships matter too, since a policy on a group reaches whatever joins it.
	Memberships []Membership
	// Routed has what each declared resource leads to.
	Routed map[simulate.Key]string
}

// Membership is a resource in a group, or the peers that a key or a router puts there.
type Membership struct {
	Member, Group string
	groupID       string
	origins       []simulate.Key
}

type lister struct {
	preview *preview.Preview
	view    *account.Snapshot
	judge   access.Account
	// objects has this cluster's, by their markers.
	objects map[account.Owner]plan.Object
	holders map[string][]string
	state   State
	// routesOfHosts has the entries of a resource's status by their hostnames.
	routesOfHosts map[*v1alpha1.NetworkResource]map[string][]v1alpha1.HostnameStatus
}

// List reads the account for what is in force, and the cluster for what things are called and when they end.
func List(p *preview.Preview) State {
	l := &lister{preview: p, view: p.View(), objects: map[account.Owner]plan.Object{}, routesOfHosts: map[*v1alpha1.NetworkResource]map[string][]v1alpha1.HostnameStatus{}}
	l.judge = access.Of(l.view)
	for _, kind := range kinds.Names() {
		for _, object := range p.Cluster.Objects(kind) {
			l.objects[p.Settings.OwnerOf(object)] = object
		}
	}
	l.holders, l.state.Routed = l.namespacesOfPeers(), map[simulate.Key]string{}
	l.listResources()
	l.listPeers()
	l.listRoutes()
	l.listEgresses()
	l.listKeys()
	l.listLookups()
	l.listExistingPeers()
	l.listPublicProxies()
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
			entry = l.madeBy(entry, object)
			entry.Policy, grant.Until = plan.Describe(l.preview.Origin(object)), l.preview.DeadlineOf(object)
		}
		if !grant.Until.IsZero() {
			entry.Until, entry.Overdue = new(grant.Until.UTC()), !l.preview.Now.Before(grant.Until)
		}
		if grant.FromPeer != "" {
			l.addFrom(entry, FromPeer, grant.FromPeer, l.peerName(grant.FromPeer))
		}
		for _, group := range grant.From {
			if row, _ := l.view.Groups().Get(group.ID); row.IsPersons() {
				// Their group is made anew after each time without access.
				l.addFrom(entry, FromPerson, row.Title(), row.Person())
			} else {
				l.addFrom(entry, FromGroup, group.ID, l.groupName(group.ID))
			}
		}
	}
}

// madeBy adds an object, and the declared one that it was made for.
func (l *lister) madeBy(entry Entry, object plan.Object) Entry {
	entry.origins = append(slices.Clip(entry.origins), simulate.KeyOf(object), simulate.KeyOf(l.preview.Origin(object)))
	entry.unknownLimits = entry.unknownLimits || l.preview.HasUnknownLimits(object.GetNamespace())
	return entry
}

func (l *lister) addFrom(entry Entry, kind SourceKind, id, name string) {
	if entry.SourceKind, entry.sourceID, entry.Source = kind, id, name; len(entry.Ports) > 0 {
		l.state.Entries = append(l.state.Entries, entry)
	}
}

func (l *lister) listResources() {
	for _, resource := range l.view.Resources().All() {
		target := l.targetOf(resource)
		rules := l.judge.RulesOn(resource.Resource)
		if object, declared := l.objects[resource.Marker.Owner].(*v1alpha1.NetworkResource); declared && len(object.Spec.HostnamesFrom) > 0 {
			target.EveryHost = true
			l.addHosts(target, object, rules)
		}
		l.add(target, rules)
		for _, id := range resource.Groups {
			if resource.Enabled {
				l.state.Memberships = append(l.state.Memberships, Membership{target.Target, l.groupName(id), id, target.origins})
			}
		}
		if object := l.objects[resource.Marker.Owner]; object != nil && resource.Enabled && !l.preview.IsAssumed(object) {
			l.state.Routed[simulate.KeyOf(object)] = target.Target
		}
	}
}

// targetOf puts the address in the name wherever an edit can point it at something else.
func (l *lister) targetOf(resource account.Resource) Entry {
	routed := address.Canonical(resource.Address)
	place, _ := l.view.Children().Get(resource.ID)
	target := Entry{
		TargetKind: ToResource, Target: resource.Name + " (" + routed + ")", Addresses: []string{routed},
		targetIDs: []string{resource.ID}, routes: access.Addresses(routed), networkID: place.NetworkID,
	}
	object, declared := l.objects[resource.Marker.Owner].(*v1alpha1.NetworkResource)
	if !declared {
		return target
	}
	target = l.madeBy(target, object)
	target.Namespace, target.Target = object.Namespace, kube.Key(object)
	if l.preview.IsAssumed(object) {
		return target
	}
	if target.Addresses = plan.Sorted(append(target.Addresses, ownNames(object)...)); object.Spec.ServiceRef != nil {
		name := cmp.Or(object.Status.ServiceName, object.Spec.ServiceRef.Name)
		target.TargetKind, target.Target = ToService, object.Namespace+"/"+name
		service, found := l.preview.Get("Service", object.Namespace, name).(*corev1.Service)
		if found {
			target = l.madeBy(target, service)
			target.unknownPorts = l.preview.IsAssumed(service)
		}
		if !found || service.Spec.Type != corev1.ServiceTypeExternalName {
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
			l.add(Entry{TargetKind: ToPeer, Target: l.peerName(id), targetID: id, targetIDs: []string{id}, holders: l.holders[id], Addresses: []string{peer.IP, peer.DNSLabel}}, rules)
		}
		if group, found := l.view.Groups().Get(id); found {
			l.add(l.peersOf(group), rules)
		}
	}
}

func (l *lister) peersOf(group account.Group) Entry {
	target := Entry{TargetKind: ToGroup, Target: l.groupName(group.ID), targetID: group.ID, targetIDs: []string{group.ID}, holders: l.holders[group.ID]}
	target.hollow = len(target.holders)+len(l.view.Peers().Find(account.UsingGroup(group.ID))) == 0 && len(l.view.Resources().Find(account.UsingGroup(group.ID))) > 0
	if owner := l.objects[group.Marker.Owner]; owner != nil {
		if target.Namespace = owner.GetNamespace(); group.Marker.Kind == v1alpha1.ClusterProxyKind {
			target.TargetKind, target.Target = ToClusterProxy, kube.Key(owner)
		}
	}
	return target
}

func (l *lister) listRoutes() {
	// A thousand hostnames can have one controller behind them.
	behinds := map[string]Entry{}
	for _, service := range l.view.ProxyServices().All() {
		settings := service.Settings
		if !settings.Enabled {
			continue
		}
		for _, backend := range settings.Targets {
			entry := Entry{TargetKind: ToRoute, Addresses: []string{settings.Domain}, Policy: "NetBird's reverse proxy"}.on(access.Ports{{Port: cmp.Or(backend.Port, 80)}})
			behind := Entry{Target: l.peerName(backend.ID)}
			if resource, found := l.view.Resources().Get(backend.ID); found {
				if behinds[backend.ID].Target == "" {
					behinds[backend.ID] = l.targetOf(resource)
				}
				behind = behinds[backend.ID]
			}
			entry.Target, entry.targetIDs, entry.origins = behind.Target+" at "+settings.Domain+strings.TrimSuffix(backend.Path, "/"), []string{backend.ID}, behind.origins
			if controller, perHost := l.objects[service.Marker.Owner].(*v1alpha1.NetworkResource); perHost {
				entry = l.withHolder(entry, controller, settings.Domain)
			} else if published := l.objects[service.Marker.Owner]; published != nil {
				entry = l.madeBy(entry, published)
				entry.Namespace, entry.Policy = published.GetNamespace(), "HTTPRoute "+kube.Key(published)
				entry.unknownLimits = entry.unknownLimits || slices.ContainsFunc(gateway.ParentsOf(l.preview.Origin(published)), func(parent gateway.Parent) bool {
					found := l.preview.Get("Gateway", parent.Key.Namespace, parent.Key.Name)
					return found != nil && l.preview.IsAssumed(found)
				})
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
			Policy: plan.Describe(egress),
		}
		// A mistake in allowFrom has a problem of its own.
		callers, _ := networkegress.CallersOf(egress)
		for _, caller := range callers {
			l.addFrom(l.madeBy(entry, egress).on(ports), FromPods, describeCaller(caller), describeCaller(caller))
		}
	}
}

const everyPod = "every pod of the cluster"

func describeCaller(peer networkingv1.NetworkPolicyPeer) string {
	if block := peer.IPBlock; block != nil {
		return strings.TrimSuffix("the addresses in "+block.CIDR+" but "+strings.Join(block.Except, ", "), " but ")
	}
	pods, namespaces := "every pod", "the cluster"
	if selector := Selector(peer.PodSelector); selector != "" {
		pods = "the pods with " + selector
	}
	if selector := Selector(peer.NamespaceSelector); selector != "" {
		namespaces = "the namespaces with " + selector
		if name, isName := strings.CutPrefix(selector, corev1.LabelMetadataName+"="); isName && !strings.Contains(name, ",") {
			namespaces = "namespace " + name
		}
	}
	return pods + " of " + namespaces
}

// Selector is empty for one that selects everything.
func Selector(selector *metav1.LabelSelector) string {
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return ""
	}
	return metav1.FormatLabelSelector(selector)
}

func (l *lister) listKeys() {
	for _, key := range l.view.SetupKeys().All() {
		object := l.objects[key.Marker.Owner]
		if object == nil || key.Revoked || l.preview.IsAssumed(object) {
			continue
		}
		for _, id := range key.AutoGroups {
			if group, _ := l.view.Groups().Get(id); group.Marker.IsZero() {
				l.state.Memberships = append(l.state.Memberships, Membership{"each new peer of " + plan.Describe(l.preview.Origin(object)), l.groupName(id), id, l.madeBy(Entry{}, object).origins})
			}
		}
	}
}
