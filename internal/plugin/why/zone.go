package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// record returns that of the name that was asked for, or else of the Service's own name or the first alias.
func (r route) record() (v1alpha1.RecordStatus, bool) {
	status := r.resource.Status
	i := slices.IndexFunc(status.Records, func(record v1alpha1.RecordStatus) bool {
		return record.ID != "" && strings.EqualFold(cmp.Or(r.name, status.ServiceDNSName, record.Name), record.Name)
	})
	switch {
	case r.isAskedByAddress():
		return v1alpha1.RecordStatus{}, false
	case i >= 0:
		return status.Records[i], true
	default:
		return r.storedRecord(r.name)
	}
}

func (r route) isAskedByAddress() bool { return r.host != address.Address{} && r.name == "" }

func (s *survey) storedRecord(name string) (v1alpha1.RecordStatus, bool) {
	if s.account != nil && name != "" {
		for _, record := range s.account.Records().Find(account.AtDomain(name)) {
			return v1alpha1.RecordStatus{Name: name, ZoneID: record.ZoneID, Content: record.Content}, true
		}
	}
	return v1alpha1.RecordStatus{}, false
}

func (r route) wantsName() bool {
	router := r.routers[r.resource.RouterInUse()].value
	return len(r.resource.Spec.DNSAliases) > 0 || r.resource.Status.ServiceDNSName != "" ||
		health.FailureReason(r.resource) == v1alpha1.ReasonZoneNotFound ||
		r.resource.Spec.ServiceRef != nil && router != nil && router.Spec.DNSZoneRef != nil
}

const nameOnly = "this breaks the name only, not the address"

func (r route) zoneLink() Link {
	record, named := r.record()
	switch {
	case r.isAskedByAddress():
		return Zone.is(Skipped, "%s needs no zone", r.host)
	case !named && !r.wantsName():
		return Zone.is(Skipped, "it has no name in a zone, so peers use its address")
	case !named:
		return Zone.is(Broken, "the resource has no DNS record").noting(nameOnly).
			fixedBy("%s", cmp.Or(health.Failure(r.resource), "check that the operator runs")).ifStale(r.staleness(r.resource))
	case r.account == nil:
		return Zone.is(OK, "%s points to %s", record.Name, record.Content).ifStale(r.staleness(r.resource))
	default:
		return r.storedZoneLink(record, r.addresses())
	}
}

// storedZoneLink checks that NetBird has the record, and that it points into one of the addresses.
func (s *survey) storedZoneLink(record v1alpha1.RecordStatus, addresses []string) Link {
	zone, exists := s.account.Zones().Get(record.ZoneID)
	stored := s.account.Records().Find(account.AtDomain(record.Name))
	i := slices.IndexFunc(stored, func(other account.Record) bool {
		return other.ZoneID == zone.ID && coversAny(addresses, []string{other.Content})
	})
	switch {
	case !exists:
		return Zone.is(Broken, "the zone of %s is gone from NetBird", record.Name).noting(nameOnly).fixedBy("declare a DNSZone for it, or create it again in the dashboard")
	case !zone.Enabled:
		return Zone.is(Broken, "zone %s is disabled", zone.Domain).noting(nameOnly).fixedBy("enable it in the dashboard")
	case i < 0:
		return Zone.is(Broken, "NetBird has no record that points %s to the resource", record.Name).noting(nameOnly).fixedBy(awaitRepair)
	default:
		return Zone.is(OK, "%s points to %s", record.Name, stored[i].Content)
	}
}

func (r route) distributionLink(admitted []access.Group) Link {
	if record, named := r.record(); named {
		return r.distributionOf(record, admitted)
	}
	return Distribution.is(Skipped, "there is no name to resolve")
}

// distributionOf checks the source of the question or, without one, the groups that a policy lets in.
func (s *survey) distributionOf(record v1alpha1.RecordStatus, admitted []access.Group) Link {
	if len(s.asker.groups) > 0 {
		admitted = s.asker.groups
	}
	owner := s.zoneOwner(record.ZoneID)
	fix := "add the group to the zone's distribution groups in the dashboard"
	if owner != nil {
		fix = "add the group to spec.distributionGroups of DNSZone " + kube.Key(owner)
	}
	if s.account != nil {
		zone, exists := s.account.Zones().Get(record.ZoneID)
		if !exists {
			return Distribution.is(Skipped, "there is no zone")
		}
		return s.judgeDistribution("zone "+zone.Domain, access.GroupsWith(s.judge().Names, zone.DistributionGroups), admitted, fix)
	}
	if owner == nil {
		return Distribution.is(Unchecked, "no DNSZone that you may read owns the zone, so only NetBird knows who gets it: %s", giveToken)
	}
	audience := s.groups.Resolve(owner.Namespace, owner.Spec.DistributionGroups...)
	return s.judgeDistribution("zone "+owner.Spec.Domain, audience, admitted, fix).ifStale(cmp.Or(s.staleness(owner), health.Failure(owner)))
}

// zoneOwner leaves out a DNSZone that borrows the zone, since its spec is not applied.
func (s *survey) zoneOwner(id string) *v1alpha1.DNSZone {
	for _, zone := range s.zones.Items {
		if zone.Status.ZoneID == id && zone.Status.Ownership == v1alpha1.Owned {
			return zone
		}
	}
	return nil
}

func (s *survey) judgeDistribution(what string, audience, wanted []access.Group, fix string) Link {
	link := Distribution.is(OK, "%s goes to %s", what, access.Names(audience))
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
	// One peer needs the zone through only one of its groups.
	case len(left) == 0, best == access.Yes && len(s.asker.groups) > 0:
		return link
	case best == access.Yes:
		return link.noting("it does not go to " + access.Names(left))
	default:
		return Distribution.is(Broken, "%s, not to %s", link.Detail, access.Names(left)).noting(nameOnly).fixedBy("%s", fix)
	}
}
