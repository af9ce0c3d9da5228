package controller

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
)

// enforce withdraws what a suspended object has lost its Service or its permission for. It judges
// what is published, because the spec may have changed since and is not applied.
func (r *resourcePass) enforce(ctx context.Context) error {
	if err := r.observe(ctx); err != nil || len(r.own) == 0 {
		return err
	}
	published, addresses, err := r.asPublished(ctx)
	if err != nil {
		return err
	}
	if left, err := r.leaveWithRouter(ctx, published); left || err != nil {
		return err
	}
	groups, refusals, err := r.keepPermitted(ctx, r.own[0].Groups, asMember)
	if err != nil {
		return err
	}
	found, loss := r.resolveTarget(ctx, published)
	if loss == nil && found.service != nil {
		loss = r.checkServiceStillHas(found, addresses)
	}
	if isProblem(loss) {
		return errors.Join(loss, r.withdraw(ctx, groups))
	}
	if loss != nil {
		return loss
	}
	for _, own := range r.own {
		if settings := own.ResourceSettings; refusals != nil && err == nil {
			settings.Groups = groups
			_, err = r.saveResource(ctx, own, "", settings)
		}
	}
	return errors.Join(refusals, err, r.withdrawForbiddenAliases(ctx, found.router))
}

// asPublished returns the object with the router and the target that NetBird has, and the addresses that are routed.
func (r *resourcePass) asPublished(ctx context.Context) (*v1alpha1.NetworkResource, []string, error) {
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
	router, err := r.currentRouter(ctx)
	if router != nil {
		published.Spec.NetworkRouterRef = v1alpha1.RouterReference{Namespace: router.Namespace, Name: router.Name}
	}
	return published, addresses, err
}

func (r *resourcePass) checkServiceStillHas(found target, routed []string) error {
	var current []address.Address
	for _, via := range []v1alpha1.Via{v1alpha1.ViaClusterIP, v1alpha1.ViaLoadBalancer, v1alpha1.ViaDNS} {
		addresses, _ := serviceAddresses(found.service, via, r.ClusterDNS)
		current = append(current, addresses...)
	}
	for _, text := range routed {
		if parsed, _ := address.Parse(text); !slices.Contains(current, parsed) {
			return lifecycle.Waiting(v1alpha1.ReasonServiceHasNoAddress, "%s no longer has the address %s", describe(found.service), text)
		}
	}
	return nil
}

// withdrawForbiddenAliases deletes the records at names that need a permission which the namespace has lost.
func (r *resourcePass) withdrawForbiddenAliases(ctx context.Context, router *v1alpha1.NetworkRouter) error {
	keeper, err := r.heldRecords(ctx, false)
	if err != nil || len(keeper.held) == 0 {
		return err
	}
	zones, err := r.netbird.Zones(ctx)
	if err != nil {
		return err
	}
	routerZone, _ := r.zoneOf(ctx, router)
	service := r.resource.Status.ServiceName
	if ref := r.resource.Spec.ServiceRef; service == "" && ref != nil {
		service = ref.Name
	}
	var problems error
	for _, record := range keeper.heldInOrder() {
		zone, _ := zones.Get(record.ZoneID)
		relative := nameIn(zone, record.Name).relative
		isLabel := relative != "" && !strings.ContainsAny(relative, ".*")
		if record.Name == r.resource.Status.ServiceDNSName || (zone.ID == routerZone.ID && (isLabel || relative == service+"."+r.resource.Namespace)) {
			continue
		}
		if refusal := r.checkDNSName("spec.dnsAliases", record.Name, router.Namespace == r.resource.Namespace); refusal != nil {
			problems = errors.Join(problems, refusal, keeper.remove(account.Revoking(ctx), record))
			r.reportRecords(keeper, nil)
		}
	}
	return problems
}
