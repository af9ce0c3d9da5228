package plan

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/problem"
)

// enforce withdraws what a suspended object has lost its Service or its permission for. It judges
// what is published, because the spec may have changed since and is not applied.
func (r *resourcePlanner) enforce() {
	if r.p.reportIfSeen(r.foreign); r.foreign != nil || len(r.own) == 0 && !r.p.wroteInThisPass() {
		return
	}
	published, addresses := r.asPublished()
	if r.leaveWithRouter(published) || len(r.own) == 0 {
		return
	}
	groups, refusals := r.p.keepPermitted(r.own[0].Groups, asMember)
	found, loss := r.resolveTarget(published)
	if loss == nil && found.service != nil {
		loss = r.checkServiceStillHas(found, addresses)
	}
	if loss != nil {
		r.p.report(loss)
		r.withdraw(groups)
		return
	}
	r.p.report(refusals)
	for _, own := range r.own {
		if settings := own.ResourceSettings; refusals != nil {
			settings.Groups = groups
			r.saveResource(own, "", settings)
		}
	}
	r.withdrawForbiddenAliases(found.router)
}

// asPublished returns the object with the router and the target that NetBird has, and the addresses that are routed.
func (r *resourcePlanner) asPublished() (*v1alpha1.NetworkResource, []string) {
	published, status := r.resource.DeepCopy(), r.resource.Status
	addresses := slices.Clone(status.Addresses)
	for _, own := range r.own {
		if len(status.Addresses) == 0 && own.Enabled {
			addresses = append(addresses, own.Address)
		}
	}
	switch spec := &published.Spec; {
	case status.ServiceName != "":
		spec.ServiceRef = &v1alpha1.LocalReference{Name: status.ServiceName}
	case len(addresses) > 0 && (len(status.Addresses) > 0 || spec.ServiceRef == nil):
		spec.ServiceRef, spec.Address = nil, addresses[0]
	}
	if router := r.currentRouter(); router != nil {
		published.Spec.NetworkRouterRef = v1alpha1.RouterReference{Namespace: router.Namespace, Name: router.Name}
	}
	return published, addresses
}

func (r *resourcePlanner) checkServiceStillHas(found target, routed []string) error {
	var current []address.Address
	for _, via := range []v1alpha1.Via{v1alpha1.ViaClusterIP, v1alpha1.ViaLoadBalancer, v1alpha1.ViaDNS} {
		addresses, _ := serviceAddresses(found.service, via, r.p.settings.ClusterDNS)
		current = append(current, addresses...)
	}
	for _, text := range routed {
		if parsed, _ := address.Parse(text); !slices.Contains(current, parsed) {
			return problem.Waiting(v1alpha1.ReasonServiceHasNoAddress, "%s no longer has the address %s", Describe(found.service), text)
		}
	}
	return nil
}

// withdrawForbiddenAliases deletes the records at names that need a permission which the namespace has lost.
func (r *resourcePlanner) withdrawForbiddenAliases(router *v1alpha1.NetworkRouter) {
	records := r.heldRecords(false)
	if r.p.wroteInThisPass() {
		r.recordRecords(records, nil)
	}
	if len(records.held) == 0 {
		return
	}
	routerZone, _ := r.p.zoneOf(router)
	service := r.resource.Status.ServiceName
	if ref := r.resource.Spec.ServiceRef; service == "" && ref != nil {
		service = ref.Name
	}
	for _, record := range records.heldInOrder() {
		zone, _ := r.p.view.Zones().Get(record.ZoneID)
		relative := nameIn(zone, record.Name).relative
		isLabel := relative != "" && !strings.ContainsAny(relative, ".*")
		if record.Name == r.resource.Status.ServiceDNSName || (zone.ID == routerZone.ID && (isLabel || relative == service+"."+r.resource.Namespace)) {
			continue
		}
		if refusal := r.p.allowed.checkDNSName("spec.dnsAliases", record.Name, router.Namespace == r.resource.Namespace); refusal != nil {
			r.p.report(refusal)
			r.p.write(account.Delete(record))
		}
	}
}
