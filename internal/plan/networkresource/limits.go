package networkresource

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// apiServer is the Service that the API server keeps pointed at itself.
var apiServer = types.NamespacedName{Namespace: metav1.NamespaceDefault, Name: "kubernetes"}

// checkAddresses checks what the resource would route through its router.
func checkAddresses(n plan.Permissions, found target) error {
	ownRouter := found.router.Namespace == n.Limits.Namespace
	if found.service == nil {
		var exceeded error
		for _, routed := range found.addresses {
			exceeded = cmp.Or(exceeded, n.Limits.CheckAddress(ownRouter, routed))
		}
		return n.Limit(exceeded)
	}
	_, exceeded := CheckService(n.Limits, found.service, found.via, n.Planner.Settings.ClusterDNS, ownRouter)
	return n.Limit(exceeded)
}

// checkAddresses lets what is routed stay so while the permission for it is merely absent.
func (r *resourcePlanner) checkAddresses(found target) error {
	refusal := checkAddresses(r.p.Allowed, found)
	if refusal != nil && (!tenancy.IsAbsent(refusal) || !r.isInForce(found)) {
		return refusal
	}
	if refusal != nil {
		r.p.HoldGrants(refusal)
	}
	if r.resource.Status.PermittedAddresses = nil; found.router.Namespace != r.resource.Namespace {
		r.resource.Status.PermittedAddresses = addressesToPermit(r.p, found)
	}
	return nil
}

// addressesToPermit returns those that another namespace's router carries only with an annotation.
func addressesToPermit(p *plan.Planner, found target) []string {
	if found.service == nil {
		return found.texts()
	}
	if counted, _ := countedAddresses(found.service, found.via, p.Settings.ClusterDNS); !counted.anyRouter {
		return plan.TextsOf(counted.addresses)
	}
	return nil
}

// isInForce goes by status too: a Service that loses its selector keeps its address in NetBird, and can then lead anywhere.
func (r *resourcePlanner) isInForce(found target) bool {
	if len(r.own) == 0 || r.retargets(r.atHeldAddresses(found)) {
		return false
	}
	if network, _ := r.p.View.Networks().Get(r.networkOf(r.own[0])); network.ID != "" && network.Marker.Owner != r.p.Settings.OwnerOf(found.router) && plan.Exists(found.router) {
		return false
	}
	rebuilt := r.resource.Status.ResourceID == "" && found.service == nil
	return rebuilt || netbird.IDs(addressesToPermit(r.p, found)).Within(r.resource.Status.PermittedAddresses)
}

// serviceAsAddress is what a Service that does not simply lead to its own pods counts as.
type serviceAsAddress struct {
	addresses []address.Address
	why       string
	// anyRouter says that the namespace cannot choose where it leads, so the router need not be its own.
	anyRouter bool
}

func countedAddresses(service *corev1.Service, via v1alpha1.Via, clusterDNS string) (counted serviceAsAddress, err error) {
	counted.addresses, _ = serviceAddresses(service, via, clusterDNS)
	counted.why = plan.Describe(service) + " can point anywhere, so it counts as an address"
	switch {
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		// The target counts, and not the Service's own name, which says nothing of where it leads.
		target, err := address.Parse(service.Spec.ExternalName)
		if err != nil {
			return counted, fmt.Errorf("%s, and its externalName is not one: %w", counted.why, err)
		}
		counted.addresses = []address.Address{target}
	case plan.KeyOf(service) == apiServer && via != v1alpha1.ViaLoadBalancer:
		counted.why, counted.anyRouter = plan.Describe(service)+" has no selector, so it counts as an address", true
	case len(service.Spec.Selector) == 0:
	case via == v1alpha1.ViaLoadBalancer:
		counted.why, counted.anyRouter = "the load balancer of "+plan.Describe(service)+" counts as an address", true
	default:
		counted.addresses = nil
	}
	return counted, nil
}

// CheckService returns the addresses that a namespace lacks the permission for, to route one of its Services,
// and why. Any namespace may route its own pods.
func CheckService(limits tenancy.Limits, service *corev1.Service, via v1alpha1.Via, clusterDNS string, ownRouter bool) (refused []address.Address, exceeded error) {
	counted, err := countedAddresses(service, via, clusterDNS)
	if err != nil && limits.LimitsAddresses() {
		return nil, err
	}
	for _, routed := range counted.addresses {
		if err := limits.CheckAddress(ownRouter || counted.anyRouter, routed); err != nil {
			if refused = append(refused, routed); exceeded == nil {
				exceeded = fmt.Errorf("%s: %w", counted.why, err)
			}
		}
	}
	return refused, exceeded
}
