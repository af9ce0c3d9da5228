// Package dnszone plans a DNSZone.
package dnszone

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

func planZone(p *plan.Planner, zone *v1alpha1.DNSZone) {
	z := &zonePlanner{p: p, zone: zone, domain: plan.DomainOf(zone)}
	z.observe()
	p.Remembered = &zone.Status.Groups
	p.InUse = func() (_, written []string) { return nil, z.remote.DistributionGroups }
	accountwarning.OldServer(p)
	switch {
	case !p.View.IsKnown(account.Zones):
	case plan.IsDeleting(zone):
		z.finalize()
	case p.Input.Suspended:
		refusal := z.enforce()
		if p.Report(refusal); refusal == nil {
			z.withdrawForbiddenRecords()
		}
	default:
		z.reconcile()
		dnsrecord.WarnOfCNAMEs(p, zone.Status.Records)
	}
}

type zonePlanner struct {
	p    *plan.Planner
	zone *v1alpha1.DNSZone
	// domain is the clean form of the spec's, or empty if that is invalid.
	domain string
	// remote is the zone in NetBird, if there is one.
	remote account.Zone
	// namesakes are the other DNSZones with this domain.
	namesakes []*v1alpha1.DNSZone
}

func (z *zonePlanner) observe() {
	// NetBird takes a second record at a name without a word, so an edit is judged by a newer listing.
	z.p.View.Require(account.Zones, z.p.Input.ChangedAt)
	var known bool
	if z.remote, known = z.p.View.Zones().Get(z.zone.Status.ZoneID); !known {
		z.remote, _ = z.p.View.Zones().WithDomain(z.domain)
	}
	z.namesakes = plan.FindOthers[*v1alpha1.DNSZone](z.p, plan.ZonesByDomain, z.domain)
}

func (z *zonePlanner) reconcile() {
	if refusal := z.enforce(); refusal != nil {
		z.p.Report(refusal)
		return
	}
	holding, err := z.holding()
	if err != nil {
		z.p.ReportIfViewCurrent(err)
		return
	}
	status := &z.zone.Status
	known := status.ZoneID == z.remote.ID && status.Ownership == holding
	groups, unresolved := groupref.ResolveAll(z.p, z.zone.Spec.DistributionGroups, plan.AsAudience)
	if holding == v1alpha1.Borrowed {
		z.warnOfDifferences(groups)
		z.giveUp()
	} else if inStep, usable := z.ensureZone(groupref.KeepUnlisted(z.p, groups, z.remote.DistributionGroups, unresolved), unresolved); !usable || !inStep && !known {
		return
	}

	z.p.Part("records", func() { z.reconcileRecords(holding, known) })
}

// reconcileRecords takes whether status has the zone already.
func (z *zonePlanner) reconcileRecords(holding v1alpha1.Holding, known bool) {
	wanted, invalidRecords := staticRecords(z.zone.Spec.Records, z.remote)
	wanted = z.permittedRecords(wanted)
	var adopt []dnsrecord.Set
	if holding == v1alpha1.Owned && !known {
		// A zone has no room to list its records. So when it becomes ours, as after a rebuild, so do those that equal the spec's.
		adopt = wanted
	}
	records := z.observeRecords(adopt)
	if z.p.Report(invalidRecords); known || z.p.View.IsComplete() {
		z.zone.Status.ZoneID, z.zone.Status.Ownership = z.remote.ID, holding
		z.p.Succeed(v1alpha1.ReasonReconciled, "%s zone %s", holding, z.remote.Domain)
		z.syncRecords(records, wanted)
	}
}

// isOwned goes by the marker, or by status if someone has removed that.
func (z *zonePlanner) isOwned() bool {
	if z.zone.Spec.Ownership == v1alpha1.OwnershipBorrow || z.remote.ID == "" {
		return false
	}
	status := z.zone.Status
	return z.remote.Marker.Owner == z.p.Owner || (z.remote.Marker.IsZero() && status.ZoneID == z.remote.ID && status.Ownership == v1alpha1.Owned)
}

func (z *zonePlanner) holding() (v1alpha1.Holding, error) {
	ownership, marker := z.zone.Spec.Ownership, z.remote.Marker
	// An object that is renamed in Git is a new object, which inherits the zone from the old one.
	inherits := slices.ContainsFunc(z.namesakes, func(other *v1alpha1.DNSZone) bool {
		return plan.IsLeaving(other) && z.p.Settings.OwnerOf(other) == marker.Owner
	})
	switch {
	case ownership == v1alpha1.OwnershipBorrow && z.remote.ID == "":
		z.p.RereadForMissing(account.Zones)
		z.zone.Status.ZoneID, z.zone.Status.Ownership, z.zone.Status.Records = "", "", nil
		return "", problem.Waiting(v1alpha1.ReasonZoneNotFound, "NetBird has no zone for %s, and ownership Borrow never creates one", z.domain)
	case ownership == v1alpha1.OwnershipBorrow:
		return v1alpha1.Borrowed, nil
	case z.remote.ID == "", z.isOwned(), inherits, ownership == v1alpha1.OwnershipOwn && marker.IsZero():
		return v1alpha1.Owned, nil
	case ownership == v1alpha1.OwnershipOwn:
		return "", plan.OwnedByAnother("zone", z.remote.Domain, marker.Owner)
	default:
		return v1alpha1.Borrowed, nil
	}
}

// ensureZone plans an owned zone's settings. One without a group is not usable, and is disabled.
func (z *zonePlanner) ensureZone(groups []string, unresolved error) (inStep, usable bool) {
	z.p.ReportIfViewCurrent(unresolved)
	if len(z.zone.Spec.DistributionGroups) == 0 {
		z.p.Report(problem.Invalid("spec.distributionGroups", "an owned zone needs at least one group, such as All"))
	}
	if len(groups) == 0 {
		z.disable()
		return false, false
	}
	want := netbird.ZoneSettings{
		Name: z.markedName(), Domain: cmp.Or(z.remote.Domain, z.domain), Enabled: true,
		SearchDomain: z.zone.Spec.SearchDomain, DistributionGroups: groups,
	}
	inStep = z.remote.Name == want.Name && len(zoneDifferences(z.remote.ZoneSettings, want)) == 0
	// A zone that is about to become ours is not narrowed from an old view.
	if !inStep && (z.isOwned() || z.p.View.IsComplete()) {
		z.p.Write(account.Save(z.remote, z.remote.With(want)))
	}
	return inStep, true
}

// giveUp takes our marker off a zone that is now borrowed. NetBird's own operator finds a zone only by its exact name.
func (z *zonePlanner) giveUp() {
	if z.remote.Marker.Owner == z.p.Owner {
		settings := z.remote.ZoneSettings
		settings.Name = cmp.Or(z.remote.Title, z.remote.Domain)
		z.p.Write(account.Save(z.remote, z.remote.With(settings)))
	}
}

// markedName keeps the name that a zone has, which a dnsZoneRef may match, as far as the marker leaves room.
func (z *zonePlanner) markedName() string {
	marker := account.Marker{Owner: z.p.Owner, Part: "zone"}
	title := z.remote.Title
	if z.remote.ID == "" || (z.remote.Marker.IsZero() && z.isOwned()) {
		title = z.domain
	}
	return marker.ShortName(title)
}

// disable stops an owned zone from being served.
func (z *zonePlanner) disable() {
	if z.isOwned() && z.remote.Enabled {
		z.saveDisabled(z.markedName())
	}
}

// saveDisabled keeps the zone's groups, since NetBird does not let it give up its last.
func (z *zonePlanner) saveDisabled(name string) {
	settings := z.remote.ZoneSettings
	if settings.Name, settings.Enabled = name, false; z.p.View.IsKnown(account.Groups) {
		// NetBird keeps the ids of deleted groups, and then refuses them.
		settings.DistributionGroups = slices.DeleteFunc(slices.Clone(settings.DistributionGroups), func(id string) bool { return !groupref.Exists(z.p, id) })
	}
	if len(settings.DistributionGroups) > 0 {
		z.p.Write(account.Save(z.remote, z.remote.With(settings)))
	}
}

func zoneDifferences(have, want netbird.ZoneSettings) []string {
	var differences []string
	if have.Enabled != want.Enabled {
		differences = append(differences, "it is disabled")
	}
	if have.SearchDomain != want.SearchDomain {
		differences = append(differences, fmt.Sprintf("its searchDomain is %t", have.SearchDomain))
	}
	if !have.DistributionGroups.Equal(want.DistributionGroups) {
		differences = append(differences, "it has other distributionGroups")
	}
	return differences
}

func (z *zonePlanner) warnOfDifferences(groups []string) {
	want := netbird.ZoneSettings{Enabled: true, SearchDomain: z.zone.Spec.SearchDomain, DistributionGroups: groups}
	if len(z.zone.Spec.DistributionGroups) == 0 {
		want.DistributionGroups = z.remote.DistributionGroups
	}
	if differences := zoneDifferences(z.remote.ZoneSettings, want); len(differences) > 0 {
		z.p.Warn(v1alpha1.ReasonBorrowedZoneDiffers, "the zone is borrowed, so it is not changed: %s", strings.Join(differences, ", "))
	}
}

// enforce withdraws a zone whose domain the namespace may not use.
func (z *zonePlanner) enforce() (refusal error) {
	refusal = cmp.Or(z.p.Allowed.CheckDNSName("spec.domain", z.zone.Spec.Domain, true), z.checkNotOthersDomain())
	if refusal == nil && strings.HasPrefix(z.domain, "*") {
		return problem.Invalid("spec.domain", "a zone cannot be a wildcard; put the wildcard in a record")
	}
	if tenancy.IsAbsent(refusal) && z.remote.ID != "" {
		z.p.HoldGrants(refusal)
		return nil
	}
	if refusal != nil && z.remote.ID != "" {
		z.disable()
		z.syncRecords(z.observeRecords(nil), nil)
	}
	return refusal
}
