package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/access"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// record returns that of the Service's own name, or else of the first alias.
func (r route) record() (v1alpha1.RecordStatus, bool) {
	status := r.resource.Status
	i := slices.IndexFunc(status.Records, func(record v1alpha1.RecordStatus) bool {
		return record.ID != "" && strings.EqualFold(cmp.Or(status.ServiceDNSName, record.Name), record.Name)
	})
	if i < 0 {
		return v1alpha1.RecordStatus{}, false
	}
	return status.Records[i], true
}

func (r route) wantsName() bool {
	router := r.routers[r.resource.RouterInUse()].value
	return len(r.resource.Spec.DNSAliases) > 0 || r.resource.Status.ServiceDNSName != "" ||
		health.FailureReason(r.resource) == v1alpha1.ReasonZoneNotFound ||
		r.resource.Spec.ServiceRef != nil && router != nil && router.Spec.DNSZoneRef != nil
}

func (r route) withoutName() string {
	return "this breaks the name only, not " + strings.Join(r.addresses(), ", ")
}

func (r route) zoneLink() Link {
	record, named := r.record()
	switch {
	case !named && !r.wantsName():
		return Zone.is(Skipped, "it has no name in a zone, so peers use its address")
	case !named:
		return Zone.is(Broken, "the resource has no DNS record").noting(r.withoutName()).
			fixedBy("%s", cmp.Or(health.Failure(r.resource), "check that the operator runs")).ifStale(health.Staleness(r.resource))
	case r.account == nil:
		return Zone.is(OK, "%s points to %s", record.Name, record.Content).ifStale(health.Staleness(r.resource))
	}
	zone, exists := r.account.zones.Get(record.ZoneID)
	stored := r.account.records.Find(account.AtDomain(record.Name))
	i := slices.IndexFunc(stored, func(other account.Record) bool {
		return other.ZoneID == zone.ID && slices.Contains(r.addresses(), canonicalAddress(other.Content))
	})
	switch {
	case !exists:
		return Zone.is(Broken, "the zone of %s is gone from NetBird", record.Name).noting(r.withoutName()).fixedBy("declare a DNSZone for it, or create it again in the dashboard")
	case !zone.Enabled:
		return Zone.is(Broken, "zone %s is disabled", zone.Domain).noting(r.withoutName()).fixedBy("enable it in the dashboard")
	case i < 0:
		return Zone.is(Broken, "NetBird has no record that points %s to the resource", record.Name).noting(r.withoutName()).fixedBy(awaitRepair)
	default:
		return Zone.is(OK, "%s points to %s", record.Name, stored[i].Content)
	}
}

// distributionLink checks the group of the question or, without one, the groups that a policy lets in.
func (r route) distributionLink(admitted []access.Group) Link {
	record, named := r.record()
	if !named {
		return Distribution.is(Skipped, "there is no name to resolve")
	}
	if r.Group != "" {
		group, _ := r.askedGroup()
		admitted = []access.Group{group}
	}
	owner := r.zoneOwner(record.ZoneID)
	fix := "add the group to the zone's distribution groups in the dashboard"
	if owner != nil {
		fix = "add the group to spec.distributionGroups of DNSZone " + kube.Key(owner)
	}
	if r.account != nil {
		zone, exists := r.account.zones.Get(record.ZoneID)
		if !exists {
			return Distribution.is(Skipped, "there is no zone")
		}
		return r.judgeDistribution(zone.Domain, access.GroupsWith(r.account, zone.DistributionGroups), admitted, fix)
	}
	if owner == nil {
		return Distribution.is(Unchecked, "no DNSZone that you may read owns the zone, so only NetBird knows who gets it: %s", giveToken)
	}
	audience := r.groups.Resolve(owner.Namespace, owner.Spec.DistributionGroups...)
	return r.judgeDistribution(owner.Spec.Domain, audience, admitted, fix).ifStale(cmp.Or(health.Staleness(owner), health.Failure(owner)))
}

// zoneOwner leaves out a DNSZone that borrows the zone, since its spec is not applied.
func (r route) zoneOwner(id string) *v1alpha1.DNSZone {
	for _, zone := range r.zones.Items {
		if zone.Status.ZoneID == id && zone.Status.Ownership == v1alpha1.Owned {
			return zone
		}
	}
	return nil
}

func (r route) judgeDistribution(domain string, audience, wanted []access.Group, fix string) Link {
	link := Distribution.is(OK, "zone %s goes to %s", domain, access.Names(audience))
	best := access.No
	var left []access.Group
	for _, group := range wanted {
		included := access.Includes(audience, group)
		if best = max(best, included); included == access.No && !slices.Contains(left, group) {
			left = append(left, group)
		}
	}
	switch {
	case best == access.Maybe:
		link.State = Unchecked
		return link.noting("Kubernetes does not show whether that includes " + access.Names(wanted) + ": " + giveToken)
	case len(left) == 0:
		return link
	case best == access.Yes:
		return link.noting("it does not go to " + access.Names(left))
	default:
		return Distribution.is(Broken, "%s, not to %s", link.Detail, access.Names(left)).noting(r.withoutName()).fixedBy("%s", fix)
	}
}
