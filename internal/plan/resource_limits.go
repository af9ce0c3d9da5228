package plan

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/tenancy"
)

// apiServer is the Service that the API server keeps pointed at itself.
var apiServer = types.NamespacedName{Namespace: metav1.NamespaceDefault, Name: "kubernetes"}

// checkAddresses checks what the resource would route through its router.
func (n permissions) checkAddresses(found target) error {
	ownRouter := found.router.Namespace == n.limits.Namespace
	if found.service == nil {
		var exceeded error
		for _, routed := range found.addresses {
			exceeded = cmp.Or(exceeded, n.limits.CheckAddress(ownRouter, routed))
		}
		return n.limit(exceeded)
	}
	_, exceeded := CheckService(n.limits, found.service, found.via, n.p.settings.ClusterDNS, ownRouter)
	return n.limit(exceeded)
}

// CheckService returns the addresses that a namespace lacks the permission for, to route one of its Services,
// and why. Any namespace may route its own pods.
func CheckService(limits tenancy.Limits, service *corev1.Service, via v1alpha1.Via, clusterDNS string, ownRouter bool) (refused []address.Address, exceeded error) {
	counted, _ := serviceAddresses(service, via, clusterDNS)
	why := Describe(service) + " can point anywhere, so it counts as an address"
	switch {
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		// The target counts, and not the Service's own name, which says nothing of where it leads.
		if target, err := address.Parse(service.Spec.ExternalName); err == nil {
			counted = []address.Address{target}
		} else if limits.LimitsAddresses() {
			return nil, fmt.Errorf("%s, and its externalName is not one: %w", why, err)
		}
	case KeyOf(service) == apiServer && via != v1alpha1.ViaLoadBalancer:
		why, ownRouter = Describe(service)+" has no selector, so it counts as an address", true
	case len(service.Spec.Selector) == 0:
	case via == v1alpha1.ViaLoadBalancer:
		why, ownRouter = "the load balancer of "+Describe(service)+" counts as an address", true
	default:
		return nil, nil
	}
	for _, routed := range counted {
		if err := limits.CheckAddress(ownRouter, routed); err != nil {
			if refused = append(refused, routed); exceeded == nil {
				exceeded = fmt.Errorf("%s: %w", why, err)
			}
		}
	}
	return refused, exceeded
}

// checkResourceName keeps a limited namespace from the names <cluster>/<namespace>/... of other
// namespaces, here and in the other clusters of the account.
func (n permissions) checkResourceName(name string) error {
	// A cluster's name may hold a slash, and those of a namespace and an object may not.
	parts := strings.Split(name, "/")
	if !n.limits.IsSet() || len(parts) < 3 {
		return nil
	}
	cluster, namespace := strings.Join(parts[:len(parts)-2], "/"), parts[len(parts)-2]
	here := cluster == n.p.settings.ClusterName || cluster != "" && cluster == n.p.settings.PreviousClusterName
	switch {
	case len(validation.IsDNS1123Label(namespace)) > 0, here && namespace == n.limits.Namespace:
		return nil
	case !here && len(n.p.view.Networks().Find(account.MarkedBy(account.NewOwner(cluster, "", "", "")))) == 0:
		return nil
	}
	return n.limit(fmt.Errorf("namespace %s is limited, so it may not take the resource name %q, which by default belongs to namespace %s of cluster %s. Choose another name",
		n.limits.Namespace, name, namespace, cluster))
}

// checkNotOthersDNSName keeps a limited namespace from <name>.<namespace>.<a router's zone> of another namespace that exists.
func (n permissions) checkNotOthersDNSName(name string) error {
	labels := strings.SplitN(strings.ToLower(name), ".", 3)
	if !n.limits.IsSet() || len(labels) < 3 || !n.isOthersDomain(labels[1], labels[2]) {
		return nil
	}
	return n.limit(fmt.Errorf("namespace %s is limited, so it may not take the DNS name %s, which by default belongs to a Service of namespace %s. Choose another name",
		n.limits.Namespace, name, labels[1]))
}

// isOthersDomain says whether <namespace>.<zone> is where another namespace's Services get their names.
func (n permissions) isOthersDomain(namespace, zone string) bool {
	cluster := n.p.in.Cluster
	return namespace != n.limits.Namespace && n.p.settings.Watches(namespace) && len(cluster.Find(RoutersByDomain, zone)) > 0 &&
		cluster.Get(types.NamespacedName{Name: namespace}, &corev1.Namespace{})
}
