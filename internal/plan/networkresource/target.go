package networkresource

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// target is what a NetworkResource routes, and through what.
type target struct {
	router  *v1alpha1.NetworkRouter
	network account.Network
	// service is nil for an address, and while the Service is missing.
	service   *corev1.Service
	via       v1alpha1.Via
	addresses []address.Address
	// virtual are the addresses from the router's ranges. They are in addresses too, unless the resource is still to move to them.
	virtual []netip.Addr
	// routesMembers says that the last of the addresses is the wildcard for a headless Service's members.
	routesMembers bool
	members       []string
}

// ownAddresses are those that the resource's names point to.
func (t target) ownAddresses() []address.Address {
	if t.routesMembers {
		return slices.Clip(t.addresses[:len(t.addresses)-1])
	}
	return slices.Clip(t.addresses)
}

func (t target) texts() []string { return plan.TextsOf(t.addresses) }

func (t target) stored() []string { return plan.Each(t.addresses, address.Address.Stored) }

// IsRouterLeaving says whether a resource's router is being deleted, with everything in its network.
// That does not concern a resource that is still in the network of another.
func IsRouterLeaving(p *plan.Planner, resource *v1alpha1.NetworkResource) bool {
	router := &v1alpha1.NetworkRouter{}
	if key := resource.RouterKey(); !p.Settings.Watches(key.Namespace) || isRouterUnknown(p, key) || !p.Input.Cluster.Get(key, router) || !plan.IsLeaving(router) {
		return false
	}
	holders := plan.Find[*v1alpha1.NetworkRouter](p.Input.Cluster, plan.RoutersByNetwork, resource.Status.NetworkID)
	return len(holders) == 0 || slices.ContainsFunc(holders, func(holder *v1alpha1.NetworkRouter) bool { return plan.IsLeaving(holder) })
}

// resolveTarget returns a problem if there is nothing that may be routed. It fills in as much as it can even then.
func (r *resourcePlanner) resolveTarget(resource *v1alpha1.NetworkResource) (found target, refusal error) {
	if refusal = r.findAddresses(resource.Spec, &found); refusal == nil {
		refusal = r.findNetwork(resource.RouterKey(), &found)
	}
	return found, refusal
}

// findNetwork fills in a router and its network, unless the addresses cannot or may not go through it.
func (r *resourcePlanner) findNetwork(key types.NamespacedName, found *target) error {
	found.router, found.network = &v1alpha1.NetworkRouter{}, account.Network{}
	switch {
	case !r.p.Settings.Watches(key.Namespace):
		return problem.Stalled(v1alpha1.ReasonRouterNotFound, "NetworkRouter %s is outside the operator's --watch-namespaces", key)
	case isRouterUnknown(r.p, key):
		return plan.Unreadable(v1alpha1.ReasonRouterNotFound, v1alpha1.NetworkRouterKind, key)
	case !r.p.Input.Cluster.Get(key, found.router):
		return problem.NotFound(v1alpha1.ReasonRouterNotFound, "NetworkRouter", key)
	case plan.IsLeaving(found.router):
		return routerLeaving(key)
	}
	if err := cmp.Or(r.p.Allowed.CheckRouter(found.router), r.checkRouterReaches(*found), r.checkAddresses(*found)); err != nil {
		return err
	}
	switch networks, err := networkrouter.NetworksOf(r.p, found.router); {
	case len(networks) > 0:
		found.network = networks[0]
	case !r.p.View.IsCurrent(account.Networks):
		// A network that cannot be seen is no reason to withdraw.
	case err != nil:
		return err
	default:
		return problem.Progressing(v1alpha1.ReasonRouterNotFound, "NetworkRouter %s has no network in NetBird yet", key).About("NetworkRouter " + key.String())
	}
	return nil
}

// checkRouterReaches lets a load balancer pass, whose address is meant for outside the cluster.
func (r *resourcePlanner) checkRouterReaches(found target) error {
	switch {
	case found.service != nil && found.via != v1alpha1.ViaLoadBalancer:
		return plan.CheckRunsPods(found.router, plan.Describe(found.service))
	case found.service == nil && len(found.addresses) > 0 && address.InZone(found.addresses[0].String(), r.p.Settings.ClusterDNS):
		return plan.CheckRunsPods(found.router, found.addresses[0].String())
	default:
		return nil
	}
}

func routerLeaving(key types.NamespacedName) error {
	return problem.Waiting(v1alpha1.ReasonRouterNotFound, "NetworkRouter %s is being deleted", key)
}

func (r *resourcePlanner) findAddresses(spec v1alpha1.NetworkResourceSpec, into *target) (err error) {
	if spec.ServiceRef == nil {
		parsed, err := address.Parse(spec.Address)
		if err != nil {
			return plan.Invalid("spec.address", err)
		}
		into.addresses = []address.Address{parsed}
		return nil
	}
	service, key := &corev1.Service{}, r.p.LocalKey(spec.ServiceRef.Name)
	if !r.p.Input.Cluster.Get(key, service) || plan.IsDeleting(service) {
		return problem.NotFound(v1alpha1.ReasonServiceNotFound, "Service", key)
	}
	if IsMadeAgain(service, r.resource) {
		return problem.Progressing(v1alpha1.ReasonServiceNotFound, "Service %s was made again, and this object is from the old one's annotations", key)
	}
	into.service, into.via = service, spec.Via
	if spec.Via == v1alpha1.ViaLoadBalancer && expose.HasOurClass(service) {
		// Its status has only what the operator gave it.
		into.via = v1alpha1.ViaVirtual
	}
	if into.addresses, err = serviceAddresses(service, into.via, r.p.Settings.ClusterDNS); err == nil {
		r.addMembers(into)
	}
	return err
}

func hasClusterIP(service *corev1.Service) bool {
	return service.Spec.ClusterIP != "" && service.Spec.ClusterIP != corev1.ClusterIPNone
}

func serviceAddresses(service *corev1.Service, via v1alpha1.Via, clusterDNS string) ([]address.Address, error) {
	var texts []string
	switch {
	case via == v1alpha1.ViaDNS, via == "" && !hasClusterIP(service):
		texts = []string{service.Name + "." + service.Namespace + "." + clusterDNS}
	case via == v1alpha1.ViaLoadBalancer && service.Spec.Type != corev1.ServiceTypeLoadBalancer:
		return nil, problem.Stalled(v1alpha1.ReasonServiceHasNoAddress, "via is LoadBalancer, but %s is of type %s", plan.Describe(service), service.Spec.Type)
	case via == v1alpha1.ViaLoadBalancer:
		if texts = loadBalancerAddresses(service); len(texts) == 0 {
			return nil, problem.Waiting(v1alpha1.ReasonServiceHasNoAddress, "the load balancer of %s has no address yet", plan.Describe(service))
		}
	case hasClusterIP(service):
		texts = service.Spec.ClusterIPs
	default:
		return nil, problem.Stalled(v1alpha1.ReasonServiceHasNoAddress, "%s has no cluster IP", plan.Describe(service)).WithFix("Remove via, or set it to DNS")
	}

	var addresses []address.Address
	for _, text := range texts {
		parsed, err := address.Parse(text)
		if err != nil {
			return nil, problem.Stalled(v1alpha1.ReasonServiceHasNoAddress, "the address of %s cannot be routed: %v", plan.Describe(service), err)
		}
		if !slices.Contains(addresses, parsed) {
			addresses = append(addresses, parsed)
		}
	}
	return addresses, nil
}

// viaOf returns the way by which a Service has an address, or none.
func viaOf(service *corev1.Service, text, clusterDNS string) v1alpha1.Via {
	routed, _ := address.Parse(text)
	if routed.IsDomain() && routed == membersAddress(service, clusterDNS) {
		return v1alpha1.ViaDNS
	}
	for _, via := range []v1alpha1.Via{v1alpha1.ViaClusterIP, v1alpha1.ViaDNS, v1alpha1.ViaLoadBalancer} {
		if via == v1alpha1.ViaLoadBalancer && expose.HasOurClass(service) {
			continue
		}
		if addresses, _ := serviceAddresses(service, via, clusterDNS); slices.Contains(addresses, routed) {
			return via
		}
	}
	return ""
}

// loadBalancerAddresses returns the IPs, or else one hostname: a name can have only one CNAME record, and nothing beside it.
func loadBalancerAddresses(service *corev1.Service) []string {
	var ips, hostnames []string
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		if ingress.IP != "" {
			ips = append(ips, ingress.IP)
		} else if ingress.Hostname != "" {
			hostnames = append(hostnames, ingress.Hostname)
		}
	}
	if len(ips) > 0 {
		return plan.Sorted(ips)
	}
	return plan.Sorted(hostnames)[:min(1, len(hostnames))]
}

// partsOf names each address by its family, with a number from the second of a family on.
func partsOf(addresses []address.Address) []string {
	parts := make([]string, len(addresses))
	seen := map[string]int{}
	for i, routed := range addresses {
		parts[i] = dnsrecord.FamilyOf(routed)
		if seen[parts[i]]++; seen[parts[i]] > 1 {
			parts[i] = fmt.Sprintf("%s-%d", parts[i], seen[parts[i]])
		}
	}
	return parts
}

// PartsOfResources goes by the markers, and by the address where one has been removed or not yet written.
func PartsOfResources(resources []account.Resource) []string {
	addresses := make([]address.Address, len(resources))
	for i, resource := range resources {
		addresses[i], _ = address.Parse(resource.Address)
	}
	parts := partsOf(addresses)
	for i, resource := range resources {
		parts[i] = cmp.Or(resource.Marker.Part, parts[i])
	}
	return parts
}
