package networkresource

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// enforce withdraws what a suspended object has lost its Service or its permission for. It judges
// what is published, because the spec may have changed since and is not applied.
func (r *resourcePlanner) enforce() {
	if r.p.ReportIfViewCurrent(r.foreign); r.foreign != nil || len(r.own) == 0 && !r.p.WroteInThisPass() {
		return
	}
	published, addresses := r.asPublished()
	if r.leaveWithRouter(published) || len(r.own) == 0 {
		return
	}
	groups, refusals := groupref.KeepPermitted(r.p, r.own[0].Groups, plan.AsMember)
	found, loss := r.resolveTarget(published)
	if loss == nil && found.service != nil {
		loss = r.checkServiceStillHas(found, addresses)
	}
	found = r.atHeldAddresses(found)
	r.findHosts(hostname.InForce(r.p, r.resource, r.unlisted), cmp.Or(found.router, &v1alpha1.NetworkRouter{}), r.isMarkedAsPublishing())
	if r.planServices(found, false); loss != nil {
		if r.p.Report(loss); r.mayStayRouted(found, loss, groups) {
			r.deleteLostHostRecords()
		} else {
			r.withdraw(groups)
		}
		return
	}
	r.p.Report(refusals)
	parts := PartsOfResources(r.own)
	for i, own := range r.own {
		settings := own.ResourceSettings
		if refusals != nil {
			settings.Groups = groups
		}
		if name := r.permittedName(own.Name); own.Name != "" && name != own.Name {
			settings.Name = nameOfPart(name, parts[i], parts)
		}
		if !own.Equal(settings) {
			r.saveResource(own, "", settings)
		}
	}
	r.deleteLostHostRecords()
	r.withdrawForbiddenAliases(found)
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
	if ref, service := published.Spec.ServiceRef, (&corev1.Service{}); ref != nil && len(addresses) > 0 && r.p.Input.Cluster.Get(r.p.LocalKey(ref.Name), service) {
		published.Spec.Via = viaOf(service, addresses[0], r.p.Settings.ClusterDNS)
	}
	if router := r.currentRouter(); router != nil {
		published.Spec.NetworkRouterRef = v1alpha1.RouterReference{Namespace: router.Namespace, Name: router.Name}
	}
	return published, addresses
}

func (r *resourcePlanner) checkServiceStillHas(found target, routed []string) error {
	virtual := r.atHeldAddresses(found).virtual
	for _, ip := range virtual {
		if refusal := r.checkMayHold(found.router, ip); refusal != nil {
			return refusal
		}
	}
	for _, text := range routed {
		parsed, _ := address.Parse(text)
		if viaOf(found.service, text, r.p.Settings.ClusterDNS) == "" && !slices.Contains(plan.TextsOf(virtual), parsed.String()) {
			return problem.Waiting(v1alpha1.ReasonServiceHasNoAddress, "%s no longer has the address %s", plan.Describe(found.service), text)
		}
	}
	return nil
}

// withdrawForbiddenAliases deletes the records at names that need a permission which the namespace has lost.
func (r *resourcePlanner) withdrawForbiddenAliases(found target) {
	records := r.heldRecords(false)
	if r.p.WroteInThisPass() {
		r.recordRecords(records, nil)
	}
	if len(records.Held) == 0 {
		return
	}
	routers := r.routerZoneOf(found)
	service := r.resource.Status.ServiceName
	if ref := r.resource.Spec.ServiceRef; service == "" && ref != nil {
		service = ref.Name
	}
	isUnexplained := r.unexplained()
	for _, record := range records.HeldInOrder() {
		zone, _ := r.p.View.Zones().Get(record.ZoneID)
		relative := dnsrecord.NameIn(zone, record.Name).Relative
		isLabel := relative != "" && !strings.ContainsAny(relative, ".*")
		placed, _ := routers.place(relative)
		var refusal error
		switch inRoutersZone := zone.ID == placed.Zone.ID; {
		case record.Name == r.resource.Status.ServiceDNSName, inRoutersZone && relative == service+"."+r.resource.Namespace:
		case isMemberRecord(record, relative, r.resource.Namespace, r.p.Settings.ClusterDNS), record.HasTag() && !isUnexplained(record.Name):
		case inRoutersZone && isLabel:
			refusal = r.checkLabelAlias("spec.dnsAliases", placed, found.router)
		default:
			refusal = r.checkFullName("spec.dnsAliases", record.Name, found.router)
		}
		if plan.WithdrawingRefusal(refusal) != nil {
			r.p.Report(refusal)
			r.p.Write(account.Delete(record))
		}
	}
}
