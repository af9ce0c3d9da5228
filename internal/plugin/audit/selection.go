package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
	"github.com/netbird-operator/netbird-operator/internal/plugin/target"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// selection is every way to one target.
type selection struct {
	preview *preview.Preview
	view    *account.Snapshot
	// ids are those of resources, peers and groups.
	ids map[string]bool
	// objects are routes and egresses, and hostname is one that a route publishes.
	objects  map[simulate.Key]bool
	hostname string
	// oneHost says that the target is behind an ingress controller.
	found, oneHost bool
	// inCluster are the addresses of the Services that have been found.
	inCluster []address.Address
}

// selectTarget reads its text as why does. Failing that, it takes the name in any namespace, or for that of something in NetBird.
func selectTarget(p *preview.Preview, text, namespace string) (*selection, error) {
	s := &selection{preview: p, view: p.View(), ids: map[string]bool{}, objects: map[simulate.Key]bool{}}
	asked, err := target.Parse(text, namespace)
	if err == nil && asked.IsHost() {
		s.addHost(asked.Host)
	}
	for reading := &asked; err == nil && !asked.IsHost() && reading != nil && !s.found; reading = reading.Otherwise {
		for _, kind := range reading.Kinds() {
			if object := p.Get(kind, reading.Key.Namespace, reading.Key.Name); object != nil && !s.found {
				s.addObject(object)
			}
		}
	}
	if !s.found {
		s.addNamed(strings.TrimSpace(text))
	}
	switch {
	case s.found:
		return s, nil
	case err != nil:
		return nil, fmt.Errorf("--target: %w", err)
	case p.HasAccount():
		return nil, fmt.Errorf("--target: no object that you may read, and no resource, peer or group in NetBird, is %s", asked)
	default:
		return nil, fmt.Errorf("--target: no object that you may read is %s. For NetBird's own resources and peers, set %s", asked, remote.TokenVariable)
	}
}

func (s *selection) has(e Entry) bool {
	isNamed := slices.ContainsFunc(e.origins, func(key simulate.Key) bool { return s.objects[key] }) ||
		slices.ContainsFunc(e.Addresses, func(text string) bool {
			return answersFor(text, s.hostname) || e.TargetKind == ToLookups && address.InZone(s.hostname, text)
		})
	switch isReached := slices.ContainsFunc(e.targetIDs, func(id string) bool { return s.ids[id] }); e.TargetKind {
	case ToHost, ToRoute:
		// Who reaches one host of a controller is asked without its thousand others.
		return isNamed || isReached && !s.oneHost
	case ToEgress, ToLookups, ToReverseProxy:
		return isNamed || isReached
	default:
		return isReached
	}
}

func answersFor(name, asked string) bool {
	return strings.EqualFold(name, asked) || name == address.WildcardOver(asked)
}

// addController adds the ways to the controller of each route that picks takes. Whoever has one reaches its hosts.
func (s *selection) addController(picks func(hostname.Route) bool) {
	for _, resource := range preview.Objects[*v1alpha1.NetworkResource](s.preview) {
		if slices.ContainsFunc(s.preview.RoutesOf(resource), picks) {
			s.addObject(resource)
			s.oneHost = true
		}
	}
}

func (s *selection) addObject(object plan.Object) {
	switch object := object.(type) {
	case *corev1.Service:
		if owner := s.preview.Cluster.Owner(object, metav1.GetControllerOf(object)); owner != nil && plan.KindOf(owner) == v1alpha1.NetworkEgressKind {
			s.addObject(owner)
			return
		}
		s.addService(object)
	case *v1alpha1.NetworkResource:
		if ref := object.Spec.ServiceRef; ref == nil {
			s.addDestination(access.Destination{Addresses: access.Addresses(object.Spec.Address)})
		} else if service := s.preview.Get("Service", object.Namespace, ref.Name); service != nil {
			s.addObject(service)
		}
	case *v1alpha1.ClusterProxy:
		s.ids[object.Status.GroupID] = true
		s.addPeers(s.view.Peers().Find(account.UsingGroup(object.Status.GroupID)))
	default:
		if !s.preview.Serves(object) {
			return
		}
		s.objects[simulate.KeyOf(object)] = true
		s.addController(func(route hostname.Route) bool { return route.RouteReference == hostname.ReferenceTo(object) })
	}
	s.found = true
}

func (s *selection) addService(service *corev1.Service) {
	texts := []string{service.Spec.ExternalName}
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		texts = append(texts, ingress.IP, ingress.Hostname)
	}
	for _, resource := range preview.Objects[*v1alpha1.NetworkResource](s.preview) {
		if target.ServiceOf(resource) == plan.KeyOf(service) {
			for _, row := range s.view.Resources().Find(account.OwnedBy(s.preview.Settings.OwnerOf(resource))) {
				s.ids[row.ID], texts = true, append(texts, row.Address)
			}
		}
	}
	s.addDestination(access.OfService(service, s.preview.Settings.ClusterDNS, access.Addresses(append(texts, service.Spec.ExternalIPs...)...)))
}

func (s *selection) addDestination(destination access.Destination) {
	here := s.preview.Settings.Owner("", "", "").Cluster
	s.inCluster = append(s.inCluster, destination.ClusterAddresses...)
	isInCluster := len(destination.ClusterAddresses) > 0 || slices.ContainsFunc(destination.Addresses, func(each address.Address) bool { return slices.Contains(s.inCluster, each) })
	// A network of the dashboard's may be routed from inside the cluster.
	for _, way := range destination.Ways(s.view, func(network account.Network, _ bool) bool { return cmp.Or(network.Marker.Cluster, here) == here }) {
		place, _ := s.view.Children().Get(way.ID)
		if !isInCluster || !slices.ContainsFunc(preview.Objects[*v1alpha1.NetworkRouter](s.preview), func(router *v1alpha1.NetworkRouter) bool {
			return router.Status.NetworkID == place.NetworkID && networkrouter.KeepsOutOfCluster(router, way.Address)
		}) {
			s.ids[way.ID], s.found = true, true
		}
	}
}

func (s *selection) addPeers(peers []account.Peer) {
	for _, peer := range peers {
		for _, id := range append(slices.Clip(peer.Groups), peer.ID) {
			s.ids[id], s.found = true, true
		}
	}
}

// addHost goes by the cluster's own status for what a Service has, since a made-up account gives out other virtual addresses.
func (s *selection) addHost(host address.Address) {
	name := host.String()
	s.addPublishedName(name)
	s.addController(func(route hostname.Route) bool {
		return slices.ContainsFunc(route.Hostnames, func(each string) bool { return answersFor(each, name) })
	})
	for _, observed := range s.preview.Observed() {
		var owns bool
		switch observed := observed.(type) {
		case *v1alpha1.NetworkResource:
			owns = slices.Contains(observed.Status.DNSNames, name) || observed.Spec.ServiceRef != nil && slices.Contains(observed.Status.Addresses, name)
		case *corev1.Service:
			owns = slices.Contains(observed.Spec.ClusterIPs, name) || name == observed.Name+"."+observed.Namespace+"."+s.preview.Settings.ClusterDNS
		case *v1alpha1.ClusterProxy:
			owns = strings.HasPrefix(name+".", observed.Spec.ClusterName+workload.ProxyLabelSuffix+".")
		case *v1alpha1.NetworkEgress:
			owns = observed.Status.Target == name
		case *v1alpha1.NameserverGroup:
			s.found = s.found || slices.ContainsFunc(observed.Spec.Domains, func(domain string) bool { return address.InZone(name, address.Canonical(domain)) })
		}
		if object := s.preview.Cluster.Object(simulate.KeyOf(observed)); owns && object != nil {
			s.addObject(object)
		}
	}
	if s.found && !s.preview.HasAccount() && !host.IsDomain() && len(s.ids) > 0 {
		return
	}
	dialled := []address.Address{host}
	for _, record := range s.view.Records().Find(account.AtDomain(name)) {
		dialled, s.found = append(dialled, access.Addresses(record.Content)...), true
	}
	for _, each := range dialled {
		s.addPeers(s.view.PeersAt(each))
	}
	s.addDestination(access.Destination{Addresses: dialled})
}

func (s *selection) addPublishedName(name string) {
	s.hostname, s.found = name, len(s.view.ProxyServices().Find(account.AtDomain(name))) > 0
}

func (s *selection) addNamed(name string) {
	for _, kind := range (target.Target{}).Kinds() {
		for _, object := range s.preview.Cluster.Objects(kind) {
			if object.GetName() == name {
				s.addObject(object)
			}
		}
	}
	for _, resource := range s.view.Resources().Find(account.Named(name)) {
		s.addDestination(access.Destination{Addresses: access.Addresses(resource.Address)})
		s.found = true
	}
	s.addPeers(slices.DeleteFunc(s.view.Peers().All(), func(peer account.Peer) bool { return !strings.EqualFold(peer.Name, name) }))
	for _, group := range s.view.Groups().Find(account.Named(name)) {
		s.ids[group.ID], s.found = true, true
		s.addPeers(s.view.Peers().Find(account.UsingGroup(group.ID)))
	}
}
