package agenttable

import (
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// slicesByService finds a headless Service's slices by <namespace>/<name>, and those of a whole namespace by its name.
var slicesByService = plan.NewIndex("members", &discoveryv1.EndpointSlice{}, plan.Comparing(func(before, after *discoveryv1.EndpointSlice) bool {
	return !reflect.DeepEqual(before.Endpoints, after.Endpoints) || !maps.Equal(before.Labels, after.Labels)
}), func(slice *discoveryv1.EndpointSlice) []string {
	return []string{slice.Namespace, slice.Namespace + "/" + slice.Labels[discoveryv1.LabelServiceName]}
})

// servicesByNamespace has a Service under all too if it has addresses outside the cluster's range.
var servicesByNamespace = plan.NewIndex("addresses", &corev1.Service{}, plan.Comparing(func(before, after *corev1.Service) bool {
	return !slices.Equal(before.Spec.ClusterIPs, after.Spec.ClusterIPs) || !slices.Equal(outerAddresses(before), outerAddresses(after))
}), func(service *corev1.Service) []string {
	if len(outerAddresses(service)) > 0 {
		return []string{service.Namespace, all}
	}
	return []string{service.Namespace}
})

func outerAddresses(service *corev1.Service) []string {
	texts := slices.Clone(service.Spec.ExternalIPs)
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		texts = append(texts, ingress.IP)
	}
	return texts
}

// maxAliases bounds a chain of ExternalName Services.
const maxAliases = 4

// membersOf returns the addresses that a name in the cluster's DNS stands for. A pod that is not ready still has its address, and so counts.
func membersOf(p *plan.Planner, domain string) (members []netip.Addr, tracked bool) {
	cluster := p.Input.Cluster
	for range maxAliases {
		name, inCluster := strings.CutSuffix(domain, "."+p.Settings.ClusterDNS)
		labels := strings.Split(name, ".")
		if !inCluster || len(labels) < 2 || len(labels) > 3 || !p.IsReadable(labels[len(labels)-1]) {
			return nil, false
		}
		key, service := types.NamespacedName{Namespace: labels[len(labels)-1], Name: labels[len(labels)-2]}, &corev1.Service{}
		if key.Name == "*" {
			texts := addressesIn(cluster.Find(slicesByService, key.Namespace), "*")
			for _, each := range cluster.Find(servicesByNamespace, key.Namespace) {
				texts = append(texts, each.(*corev1.Service).Spec.ClusterIPs...)
			}
			return parsed(texts), true
		}
		host := "*"
		if len(labels) == 3 {
			host = labels[0]
		}
		switch presence := cluster.Lookup(key, service); {
		case presence != plan.Found:
			return nil, presence == plan.Absent
		case service.Spec.Type == corev1.ServiceTypeExternalName:
			domain = address.Canonical(service.Spec.ExternalName)
		case service.Spec.ClusterIP == corev1.ClusterIPNone:
			return parsed(addressesIn(slices.Concat(cluster.Find(slicesByService, key.String()), cluster.Find(plan.CustomSlices, key.String())), host)), true
		default:
			// The cache has no slices of a Service with a cluster IP.
			return parsed(service.Spec.ClusterIPs), len(labels) == 2
		}
	}
	return nil, false
}

// addressesIn takes a pod's hostname, its address with dashes, or * for all.
func addressesIn(found []plan.Object, host string) (texts []string) {
	dashed := strings.NewReplacer(".", "-", ":", "-")
	for _, slice := range found {
		for _, endpoint := range slice.(*discoveryv1.EndpointSlice).Endpoints {
			for _, text := range endpoint.Addresses {
				if host == "*" || host == ptr.Deref(endpoint.Hostname, "") || host == dashed.Replace(text) {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

func parsed(texts []string) (addresses []netip.Addr) {
	for _, text := range texts {
		if ip, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, ip)
		}
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return slices.Compact(addresses)
}
