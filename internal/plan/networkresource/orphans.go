package networkresource

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
)

func limitOrphanedResource(o plan.Orphan) {
	resource, found := o.Planner.View.Resources().Get(o.ID)
	if !found {
		return
	}
	networkID := o.Planner.NetworkHolding(account.Resources, o.ID)
	if networkID == "" {
		return
	}
	if resource.Marker.Publishes {
		// Once they are listed, they are orphans of their own.
		o.Planner.Part(servicesPart, func() { o.Planner.View.IsCurrent(account.ProxyServices) })
	}
	router := routerOfNetwork(o, networkID)
	want, refusedRoute := resource.ResourceSettings, cmp.Or(o.Gone, o.Planner.Allowed.CheckRouter(router))
	var refusedGroups error
	if o.Planner.Allowed.Limits.IsSet() {
		refusedRoute = cmp.Or(refusedRoute, checkOrphanedAddress(o, resource, router))
		want.Groups, refusedGroups = groupref.KeepPermitted(o.Planner, resource.Groups, plan.AsMember)
	}
	if refusal := cmp.Or(refusedRoute, refusedGroups); refusal != nil && resource.Enabled {
		want.Enabled = refusedRoute == nil
		o.Planner.Report(refusal)
		o.Planner.Write(account.Save(resource, resource.With(want)).In(networkID))
	} else if refusal := expose.CheckResourceName(o.Planner.Allowed, resource.Name); refusal != nil {
		// Names are unique in the account, so even a disabled resource would keep this one from its namespace.
		want = resource.ResourceSettings
		want.Name = o.Planner.Settings.ClusterName + "/" + o.Planner.Object.GetNamespace() + "/" + o.Planner.Object.GetName() + " (" + o.ID + ")"
		o.Planner.Report(refusal)
		o.Planner.Write(account.Save(resource, resource.With(want)).In(networkID))
	}
	if refusedRoute != nil || o.Planner.Allowed.Limits.IsSet() {
		limitOrphanedRecords(o, resource, router, refusedRoute)
	}
}

// routerOfNetwork returns the router of a network. If that is gone too, it has only its namespace.
func routerOfNetwork(o plan.Orphan, networkID string) *v1alpha1.NetworkRouter {
	network, _ := o.Planner.View.Networks().Get(networkID)
	for _, router := range plan.Find[*v1alpha1.NetworkRouter](o.Planner.Input.Cluster, plan.RoutersByNamespace, network.Marker.Namespace) {
		if o.Planner.Settings.OwnerOf(router) == network.Marker.Owner {
			return router
		}
	}
	return &v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Namespace: network.Marker.Namespace}}
}

func checkOrphanedAddress(o plan.Orphan, resource account.Resource, router *v1alpha1.NetworkRouter) error {
	routed, err := address.Parse(resource.Address)
	if err != nil {
		// The operator writes no such address, so an administrator did.
		return nil
	}
	found := target{router: router, addresses: []address.Address{routed}}
	// A marker does not say whether a resource was a Service's, which needs no permission.
	text := routed.String()
	for _, object := range o.Services {
		service := object.(*corev1.Service)
		if !slices.Contains(service.Spec.ClusterIPs, text) && !strings.HasPrefix(strings.TrimPrefix(text, "*."), service.Name) && len(service.Status.LoadBalancer.Ingress) == 0 {
			continue
		}
		if via := viaOf(service, resource.Address, o.Planner.Settings.ClusterDNS); via != "" {
			found.service, found.via = service, via
		}
	}
	return checkAddresses(o.Planner.Allowed, found)
}

// limitOrphanedRecords disables the records of a route that is refused, and those at a name that is.
func limitOrphanedRecords(o plan.Orphan, resource account.Resource, router *v1alpha1.NetworkRouter, refusedRoute error) {
	r := &resourcePlanner{p: o.Planner, resource: o.Planner.Object.(*v1alpha1.NetworkResource), own: []account.Resource{resource}}
	for i, record := range r.heldRecords(false).HeldInOrder() {
		if record.IsDisabled() {
			continue
		}
		if refusal := cmp.Or(refusedRoute, checkOrphanedRecord(o, record, router)); refusal != nil {
			change := account.Save(record, record.Disabled(i))
			if record.HasTag() {
				// Pointing nowhere, it would no longer be found.
				change = account.Delete(record)
			}
			o.Planner.Report(refusal)
			o.Planner.Write(change)
		}
	}
}

// checkOrphanedRecord lets pass what needs no permission in the router's zone: a Service's own name, and an alias of one label.
// Without the router its zone is not known, and such an alias cannot be told from a full name.
func checkOrphanedRecord(o plan.Orphan, record account.Record, router *v1alpha1.NetworkRouter) error {
	zone, _ := o.Planner.View.Zones().Get(record.ZoneID)
	routerZone, typo := dnsrecord.ZoneOf(o.Planner, router)
	// A dnsZoneRef that matches nothing takes no name away.
	inRoutersZone := zone.ID == routerZone.ID || typo != nil
	labels := strings.Split(dnsrecord.NameIn(zone, record.Name).Relative, ".")
	plain := !slices.Contains([]string{"", "*"}, labels[0])
	ofService := len(labels) == 2 && labels[1] == o.Planner.Object.GetNamespace()
	switch {
	case isMemberRecord(record, strings.Join(labels, "."), o.Planner.Object.GetNamespace(), o.Planner.Settings.ClusterDNS), plain && ofService && (inRoutersZone || !plan.Exists(router)):
		return nil
	case plain && inRoutersZone && len(labels) == 1:
		return plan.WithdrawingRefusal(dnsrecord.CheckLabelAlias(o.Planner.Allowed, "alias", dnsrecord.NameIn(zone, record.Name), router.Namespace == o.Planner.Object.GetNamespace()))
	}
	return cmp.Or(o.Planner.Allowed.CheckDNSName("alias", record.Name, router.Namespace == o.Planner.Object.GetNamespace()), dnsrecord.CheckNotOthersDNSName(o.Planner.Allowed, record.Name))
}
