package access

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// Destination is all the addresses at which one thing can be dialled.
type Destination struct {
	// Addresses mean it in any network. ClusterAddresses mean something else in another cluster's.
	Addresses, ClusterAddresses []address.Address
}

// Ways returns the enabled resources that route all or some of a destination, each once.
// LeadsHere says whether one with a cluster address, or only a range around it, counts in its network.
func (d Destination) Ways(view *account.Snapshot, leadsHere func(network account.Network, exact bool) bool) (ways []account.Resource) {
	seen := map[string]bool{}
	for i, dialled := range slices.Concat(d.Addresses, d.ClusterAddresses) {
		for _, resource := range view.ResourcesOverlapping(dialled) {
			place, known := view.Children().Get(resource.ID)
			network, _ := view.Networks().Get(place.NetworkID)
			// One whose network is not known yet may be here.
			if !seen[resource.ID] && (i < len(d.Addresses) || !known || leadsHere(network, address.Canonical(resource.Address) == dialled.String())) {
				seen[resource.ID], ways = true, append(ways, resource)
			}
		}
	}
	return ways
}

// Addresses leaves out the texts that are none, such as a headless Service's None.
func Addresses(texts ...string) (addresses []address.Address) {
	for _, text := range texts {
		if parsed, err := address.Parse(text); err == nil {
			addresses = append(addresses, parsed)
		}
	}
	return addresses
}

// OfService has the addresses that Kubernetes gives a Service, and those at which it is routed.
func OfService(service *corev1.Service, clusterDNS string, routed []address.Address) (d Destination) {
	d.ClusterAddresses = Addresses(append(slices.Clip(service.Spec.ClusterIPs), service.Name+"."+service.Namespace+"."+clusterDNS)...)
	for _, each := range routed {
		if !slices.Contains(d.ClusterAddresses, each) {
			d.Addresses = append(d.Addresses, each)
		}
	}
	return d
}
