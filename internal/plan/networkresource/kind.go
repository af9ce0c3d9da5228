package networkresource

import (
	"cmp"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.NetworkResource]{
	Info: plan.Info{
		Workers: 4, Marks: account.Resources, LimitOrphan: limitOrphanedResource, Predicate: plan.Comparing(resourceChanged),
		Indexes: []*plan.Index{EndpointSlicesByService, resourcesByServiceName, routersWithRanges, loadBalancersByAddress, servicesByExternalIP, servicesWithSelector},
	},
	Observe: observeResource,
	HasIDs:  func(resource *v1alpha1.NetworkResource) bool { return resource.Status.ResourceID != "" },
	Uses:    addResourceUsage,
	Children: func(resource *v1alpha1.NetworkResource) []v1alpha1.Object {
		return []v1alpha1.Object{plan.WithName(&v1alpha1.AccessPolicy{}, names.ResourcePolicy(resource.Name))}
	},
})

// resourceChanged includes its having acted on an edit, from when its child follows that even if it could not be updated.
func resourceChanged(before, after *v1alpha1.NetworkResource) bool {
	return plan.SpecChanged(before, after) || !slices.Equal(before.Status.PermittedAddresses, after.Status.PermittedAddresses) ||
		after.Generation > 1 && before.Status.ObservedGeneration != after.Status.ObservedGeneration
}

// EndpointSlicesByService finds a headless Service's slices by <namespace>/<name>.
var EndpointSlicesByService = plan.NewIndex("service", &discoveryv1.EndpointSlice{}, plan.Comparing(func(before, after *discoveryv1.EndpointSlice) bool {
	return !reflect.DeepEqual(before.Ports, after.Ports) || (len(before.Endpoints) == 0) != (len(after.Endpoints) == 0) || !maps.Equal(before.Labels, after.Labels) ||
		!slices.Equal(hostnamesIn(before), hostnamesIn(after))
}), func(slice *discoveryv1.EndpointSlice) []string {
	return []string{slice.Namespace + "/" + slice.Labels[discoveryv1.LabelServiceName]}
})

var resourcesByServiceName = plan.ValueIndex("serviceDNSName", &v1alpha1.NetworkResource{}, func(resource *v1alpha1.NetworkResource) []string {
	return []string{strings.ToLower(resource.Status.ServiceDNSName)}
})

// routersWithRanges finds a router by <namespace>/<name>, for those who follow its status.virtualAddresses.
var routersWithRanges = plan.NewIndex("withRanges", &v1alpha1.NetworkRouter{}, plan.Comparing(func(before, after *v1alpha1.NetworkRouter) bool {
	return !reflect.DeepEqual(before.Status.VirtualAddresses, after.Status.VirtualAddresses)
}), func(router *v1alpha1.NetworkRouter) []string { return []string{plan.KeyOf(router).String()} })

// loadBalancersByAddress finds the Services of our class. Updates wake nobody: all who wait for their turn consider the same address.
var loadBalancersByAddress = plan.NewIndex("ingress", &corev1.Service{}, func(_, _ plan.Object) bool { return false }, func(service *corev1.Service) []string {
	if !expose.HasOurClass(service) {
		return nil
	}
	return loadBalancerAddresses(service)
})

var servicesByExternalIP = plan.ValueIndex("externalIP", &corev1.Service{}, func(service *corev1.Service) (ips []string) {
	for _, text := range service.Spec.ExternalIPs {
		if ip, err := netip.ParseAddr(text); err == nil {
			ips = append(ips, ip.String())
		}
	}
	return ips
})

func observeResource(o *plan.Observer, resource *v1alpha1.NetworkResource) plan.Steps {
	policy := &v1alpha1.AccessPolicy{}
	o.GetChild(names.ResourcePolicy(resource.Name), policy)
	if plan.IsDeleting(resource) && expose.IsFromService(resource) && isServiceCacheBehind(o, resource) {
		return plan.Steps{Plan: func(p *plan.Planner) { p.Report(problem.Raced("Service %s has just changed", plan.KeyOf(resource))) }}
	}
	unlisted := hostname.Observe(o, resource)
	return plan.Steps{Plan: func(p *plan.Planner) { planResource(p, resource, policy, unlisted) }}
}

// isServiceCacheBehind is true when the cache has learnt of the garbage collector's work before its cause.
// A resource whose Service seemed to be there still would be deleted without its grace period.
func isServiceCacheBehind(o *plan.Observer, resource *v1alpha1.NetworkResource) bool {
	cached, live := &corev1.Service{}, &corev1.Service{}
	o.Get(resource.Name, cached)
	// A revocation does not wait for an API server that fails.
	_, err := o.Reader.GetLive(plan.KeyOf(resource), live)
	return err == nil && (cached.UID != live.UID || plan.IsDeleting(cached) != plan.IsDeleting(live))
}

func addResourceUsage(u *plan.Usage, resource *v1alpha1.NetworkResource) {
	u.AddGroups(resource, resource.Spec.Groups)
	u.AddAddresses(resource.Spec.Address)
	addHostUsage(u, resource)
	if ref, service := resource.Spec.ServiceRef, (&corev1.Service{}); ref != nil && u.Planner.Input.Cluster.Get(types.NamespacedName{Namespace: resource.Namespace, Name: ref.Name}, service) {
		counted, _ := countedAddresses(service, resource.Spec.Via, u.Planner.Settings.ClusterDNS)
		u.AddAddresses(plan.TextsOf(counted.addresses)...)
	}
	for _, text := range resource.Spec.DNSAliases {
		alias, _ := address.ParseAlias(text)
		if strings.Contains(alias, ".") {
			u.AddAddresses(alias)
			continue
		}
		router := &v1alpha1.NetworkRouter{}
		u.Planner.Input.Cluster.Lookup(resource.RouterKey(), router)
		if zone, _ := dnsrecord.ZoneOf(u.Planner, router); zone.ID != "" && (strings.TrimSpace(text) == "*" || dnsrecord.HasWildcard(u.Planner, zone)) {
			u.AddAddresses(cmp.Or(alias, "*") + "." + zone.Domain)
		}
	}
}
