package plan

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

func limitOrphanedResource(o Orphan) {
	resource, found := o.p.view.Resources().Get(o.id)
	if !found {
		return
	}
	networkID := o.p.networkHolding(account.Resources, o.id)
	if networkID == "" {
		return
	}
	router := routerOfNetwork(o, networkID)
	want, refusedRoute := resource.ResourceSettings, cmp.Or(o.gone, o.p.allowed.checkRouter(router))
	var refusedGroups error
	if o.p.allowed.limits.IsSet() {
		refusedRoute = cmp.Or(refusedRoute, checkOrphanedAddress(o, resource, router))
		want.Groups, refusedGroups = o.p.keepPermitted(resource.Groups, asMember)
	}
	if refusal := cmp.Or(refusedRoute, refusedGroups); refusal != nil && resource.Enabled {
		want.Enabled = refusedRoute == nil
		o.p.report(refusal)
		o.p.write(account.Save(resource, resource.With(want)).In(networkID))
	} else if refusal := o.p.allowed.checkResourceName(resource.Name); refusal != nil {
		// Names are unique in the account, so even a disabled resource would keep this one from its namespace.
		want = resource.ResourceSettings
		want.Name = o.p.settings.ClusterName + "/" + o.p.object.GetNamespace() + "/" + o.p.object.GetName() + " (" + o.id + ")"
		o.p.report(refusal)
		o.p.write(account.Save(resource, resource.With(want)).In(networkID))
	}
	if refusedRoute != nil || o.p.allowed.limits.IsSet() {
		limitOrphanedRecords(o, resource, router, refusedRoute)
	}
}

// routerOfNetwork returns the router of a network. If that is gone too, it has only its namespace.
func routerOfNetwork(o Orphan, networkID string) *v1alpha1.NetworkRouter {
	network, _ := o.p.view.Networks().Get(networkID)
	for _, router := range Find[*v1alpha1.NetworkRouter](o.p.in.Cluster, RoutersByNamespace, network.Marker.Namespace) {
		if o.p.settings.OwnerOf(router) == network.Marker.Owner {
			return router
		}
	}
	return &v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Namespace: network.Marker.Namespace}}
}

func checkOrphanedAddress(o Orphan, resource account.Resource, router *v1alpha1.NetworkRouter) error {
	routed, err := address.Parse(resource.Address)
	if err != nil {
		// The operator writes no such address, so an administrator did.
		return nil
	}
	found := target{router: router, addresses: []address.Address{routed}}
	// A marker does not say whether a resource was a Service's, which needs no permission.
	text := routed.String()
	for _, object := range o.services {
		service := object.(*corev1.Service)
		if !slices.Contains(service.Spec.ClusterIPs, text) && !strings.HasPrefix(text, service.Name) && len(service.Status.LoadBalancer.Ingress) == 0 {
			continue
		}
		if via := viaOf(service, resource.Address, o.p.settings.ClusterDNS); via != "" {
			found.service, found.via = service, via
		}
	}
	return o.p.allowed.checkAddresses(found)
}

// limitOrphanedRecords disables the records of a route that is refused, and those at a name that is.
func limitOrphanedRecords(o Orphan, resource account.Resource, router *v1alpha1.NetworkRouter, refusedRoute error) {
	r := &resourcePlanner{p: o.p, resource: o.p.object.(*v1alpha1.NetworkResource), own: []account.Resource{resource}}
	for i, record := range r.heldRecords(false).heldInOrder() {
		if record.IsDisabled() {
			continue
		}
		if refusal := cmp.Or(refusedRoute, checkOrphanedRecord(o, record, router)); refusal != nil {
			o.p.report(refusal)
			o.p.write(account.Save(record, record.Disabled(i)))
		}
	}
}

// checkOrphanedRecord lets pass what needs no permission in the router's zone: a Service's own name, and an alias of one label.
// Without the router its zone is not known, and such an alias cannot be told from a full name.
func checkOrphanedRecord(o Orphan, record account.Record, router *v1alpha1.NetworkRouter) error {
	zone, _ := o.p.view.Zones().Get(record.ZoneID)
	routerZone, typo := o.p.zoneOf(router)
	// A dnsZoneRef that matches nothing takes no name away.
	inRoutersZone := zone.ID == routerZone.ID || typo != nil
	labels := strings.Split(nameIn(zone, record.Name).relative, ".")
	plain := !slices.Contains([]string{"", "*"}, labels[0])
	ofService := len(labels) == 2 && labels[1] == o.p.object.GetNamespace()
	switch {
	case plain && ofService && (inRoutersZone || !exists(router)):
		return nil
	case plain && inRoutersZone && len(labels) == 1:
		return withdrawing(o.p.allowed.checkLabelAlias("alias", nameIn(zone, record.Name), router.Namespace == o.p.object.GetNamespace()))
	}
	return cmp.Or(o.p.allowed.checkDNSName("alias", record.Name, router.Namespace == o.p.object.GetNamespace()), o.p.allowed.checkNotOthersDNSName(record.Name))
}
