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

// ServiceAddresses finds a namespace's Services by any address at which they can be routed.
// A marker does not say whether a resource was a Service's, which needs no permission.
type ServiceAddresses map[address.Address]*corev1.Service

// AddressesOfServices indexes the Services of one namespace.
func AddressesOfServices(settings *Settings, services []Object) ServiceAddresses {
	index := ServiceAddresses{}
	for _, object := range services {
		service := object.(*corev1.Service)
		for _, via := range []v1alpha1.Via{v1alpha1.ViaClusterIP, v1alpha1.ViaLoadBalancer, v1alpha1.ViaDNS} {
			addresses, _ := serviceAddresses(service, via, settings.ClusterDNS)
			for _, routed := range addresses {
				index[routed] = service
			}
		}
	}
	return index
}

func (o orphanPlanner) limitResource(id string) {
	resource, found := o.p.view.Resources().Get(id)
	if !found {
		return
	}
	networkID := o.p.networkHolding(account.Resources, id)
	if networkID == "" {
		return
	}
	router := o.routerOf(networkID)
	want, refusedRoute := resource.ResourceSettings, cmp.Or(o.gone, o.p.allowed.checkRouter(router))
	var refusedGroups error
	if o.p.allowed.limits.IsSet() {
		refusedRoute = cmp.Or(refusedRoute, o.checkAddress(resource, router))
		want.Groups, refusedGroups = o.p.keepPermitted(resource.Groups, asMember)
	}
	if refusal := cmp.Or(refusedRoute, refusedGroups); refusal != nil && resource.Enabled {
		want.Enabled = refusedRoute == nil
		o.p.report(refusal)
		o.p.write(account.Save(resource, resource.With(want)).In(networkID))
	} else if refusal := o.p.allowed.checkResourceName(resource.Name); refusal != nil {
		// Names are unique in the account, so even a disabled resource would keep this one from its namespace.
		want = resource.ResourceSettings
		want.Name = o.p.settings.ClusterName + "/" + o.standIn.Namespace + "/" + o.standIn.Name + " (" + id + ")"
		o.p.report(refusal)
		o.p.write(account.Save(resource, resource.With(want)).In(networkID))
	}
	if refusedRoute != nil || o.p.allowed.limits.IsSet() {
		o.limitRecords(resource, router, refusedRoute)
	}
}

// routerOf returns the router of a network. If that is gone too, it has only its namespace.
func (o orphanPlanner) routerOf(networkID string) *v1alpha1.NetworkRouter {
	network, _ := o.p.view.Networks().Get(networkID)
	for _, router := range Find[*v1alpha1.NetworkRouter](o.p.in.Cluster, RoutersByNamespace, network.Marker.Namespace) {
		if o.p.settings.OwnerOf(router) == network.Marker.Owner {
			return router
		}
	}
	return &v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Namespace: network.Marker.Namespace}}
}

func (o orphanPlanner) checkAddress(resource account.Resource, router *v1alpha1.NetworkRouter) error {
	routed, err := address.Parse(resource.Address)
	if err != nil {
		// The operator writes no such address, so an administrator did.
		return nil
	}
	found := target{router: router, service: o.services[routed], addresses: []address.Address{routed}}
	if found.service != nil {
		found.via = viaOf(found.service, resource.Address, o.p.settings.ClusterDNS)
	}
	return o.p.allowed.checkAddresses(found)
}

// limitRecords disables the records of a route that is refused, and those at a name that is.
func (o orphanPlanner) limitRecords(resource account.Resource, router *v1alpha1.NetworkRouter, refusedRoute error) {
	r := &resourcePlanner{p: o.p, resource: o.standIn, own: []account.Resource{resource}}
	for i, record := range r.heldRecords(false).heldInOrder() {
		if record.IsDisabled() {
			continue
		}
		if refusal := cmp.Or(refusedRoute, o.checkRecordName(record, router)); refusal != nil {
			o.p.report(refusal)
			o.p.write(account.Save(record, record.Disabled(i)))
		}
	}
}

// checkRecordName lets pass what needs no permission in the router's zone: a Service's own name, and an alias of one label.
// Without the router its zone is not known, and such an alias cannot be told from a full name.
func (o orphanPlanner) checkRecordName(record account.Record, router *v1alpha1.NetworkRouter) error {
	zone, _ := o.p.view.Zones().Get(record.ZoneID)
	routerZone, typo := o.p.zoneOf(router)
	// A dnsZoneRef that matches nothing takes no name away.
	inRoutersZone := zone.ID == routerZone.ID || typo != nil
	labels := strings.Split(nameIn(zone, record.Name).relative, ".")
	plain := !slices.Contains([]string{"", "*"}, labels[0])
	ofService := len(labels) == 2 && labels[1] == o.standIn.Namespace
	switch {
	case plain && ofService && (inRoutersZone || !exists(router)):
		return nil
	case plain && inRoutersZone && len(labels) == 1:
		return withdrawing(o.p.allowed.checkLabelAlias("alias", nameIn(zone, record.Name), router.Namespace == o.standIn.Namespace))
	}
	return cmp.Or(o.p.allowed.checkDNSName("alias", record.Name, router.Namespace == o.standIn.Namespace), o.p.allowed.checkNotOthersDNSName(record.Name))
}
