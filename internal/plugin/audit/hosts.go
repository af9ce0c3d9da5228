package audit

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// addHosts gives whoever reaches an ingress controller each host on it, also one that has no record: the controller serves it all the same.
func (l *lister) addHosts(controller Entry, resource *v1alpha1.NetworkResource, rules access.Rules) {
	if len(rules.Accepts) == 0 {
		return
	}
	for _, route := range l.preview.RoutesOf(resource) {
		names := route.Hostnames
		if len(names) == 0 {
			names = []string{"*"}
		}
		for _, name := range names {
			host := Entry{
				TargetKind: ToHost, Target: name + " (" + route.String() + ")", Namespace: route.Namespace, Addresses: []string{name}, holders: []string{resource.Namespace},
				targetIDs: controller.targetIDs, origins: append(slices.Clip(controller.origins), keyOfRoute(route.RouteReference)),
				unknownPorts: controller.unknownPorts, unknownLimits: controller.unknownLimits,
			}
			l.add(host, rules)
		}
	}
}

func keyOfRoute(route v1alpha1.RouteReference) simulate.Key {
	return simulate.NewKey(route.Kind, route.Namespace, route.Name)
}

// withHolder names the route that a hostname under PerHost is served for.
func (l *lister) withHolder(entry Entry, resource *v1alpha1.NetworkResource, name string) Entry {
	entry.Policy, entry.holders = plan.Describe(resource), []string{resource.Namespace}
	if l.routesOfHosts[resource] == nil {
		l.routesOfHosts[resource] = map[string][]v1alpha1.HostnameStatus{}
		for _, host := range resource.Status.Hostnames {
			l.routesOfHosts[resource][host.Name] = append(l.routesOfHosts[resource][host.Name], host)
		}
	}
	for _, host := range l.routesOfHosts[resource][name] {
		if !hostname.IsHolder(host) {
			continue
		}
		entry.Namespace, entry.origins = host.Route.Namespace, append(slices.Clip(entry.origins), keyOfRoute(host.Route))
		if entry.unknownLimits = entry.unknownLimits || l.preview.HasUnknownLimits(host.Route.Namespace); len(host.AccessFrom) > 0 {
			entry.Policy = host.Route.String()
		}
	}
	return entry
}

// ownNames leaves out the hostnames, which have entries of their own.
func ownNames(resource *v1alpha1.NetworkResource) []string {
	hosts := map[string]bool{}
	for _, host := range resource.Status.Hostnames {
		hosts[host.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(resource.Status.DNSNames), func(name string) bool { return hosts[name] })
}
