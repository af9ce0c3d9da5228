package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func (o *operator) zoneKind() lifecycle.Kind[*v1alpha1.DNSZone] {
	with := func(run func(*zonePass, context.Context) error) lifecycle.Step[*v1alpha1.DNSZone] {
		return step(o, func(ctx context.Context, p *pass, zone *v1alpha1.DNSZone) (err error) {
			z := &zonePass{zone: zone, domain: domainOf(zone)}
			if z.groupResolver, err = p.newGroupResolver(ctx); err != nil {
				return err
			}
			// NetBird takes a second record at a name without a word, so an edit is judged by a newer listing.
			if err := p.netbird.Refresh(ctx, account.Zones, p.ChangedAt); err != nil {
				return err
			}
			if err := z.observe(ctx); err != nil {
				return err
			}
			return run(z, ctx)
		})
	}
	return lifecycle.Kind[*v1alpha1.DNSZone]{
		Name: v1alpha1.DNSZoneKind, New: func() *v1alpha1.DNSZone { return &v1alpha1.DNSZone{} },
		// One worker, so that two objects never decide about one domain at once.
		Workers:   1,
		Reconcile: with((*zonePass).reconcile),
		Enforce:   with((*zonePass).enforce),
		Finalize:  with((*zonePass).finalize),
	}
}

type zonePass struct {
	*groupResolver
	zone *v1alpha1.DNSZone
	// domain is the clean form of the spec's, or empty if that is invalid.
	domain string
	// remote is the zone in NetBird, if there is one.
	remote account.Zone
	// rivals are the other DNSZones with this domain.
	rivals []v1alpha1.DNSZone
}

func domainOf(zone *v1alpha1.DNSZone) string {
	domain, _ := address.ParseDomain(zone.Spec.Domain)
	return domain
}

func (z *zonePass) observe(ctx context.Context) error {
	zones, err := z.netbird.Zones(ctx)
	if err != nil {
		return err
	}
	var known bool
	if z.remote, known = zones.Get(z.zone.Status.ZoneID); !known {
		z.remote, _ = zones.WithDomain(z.domain)
	}
	var list v1alpha1.DNSZoneList
	if err := zonesByDomain.list(ctx, z.pass, z.domain, &list); err != nil {
		return err
	}
	z.rivals = slices.DeleteFunc(list.Items, func(other v1alpha1.DNSZone) bool { return other.UID == z.zone.UID })
	return nil
}

func (z *zonePass) reconcile(ctx context.Context) error {
	if err := z.enforce(ctx); err != nil {
		return err
	}
	holding, err := z.holding()
	if err != nil {
		return err
	}
	groups, unresolved, err := z.resolveAll(ctx, z.zone.Spec.DistributionGroups, asAudience)
	if err != nil {
		return err
	}
	if holding == v1alpha1.Borrowed {
		z.warnOfDifferences(groups)
		unresolved = nil
	} else if err := z.ensureZone(ctx, groups, unresolved); err != nil {
		return err
	}

	status := &z.zone.Status
	// A zone has no room to list its records. So when it becomes ours, as after a rebuild, so do those that equal the spec's.
	adopt := holding == v1alpha1.Owned && (status.Ownership != v1alpha1.Owned || status.ZoneID != z.remote.ID)
	keeper, wanted, invalidRecords, err := z.observeRecords(ctx, adopt)
	if err != nil {
		return err
	}
	status.ZoneID, status.Ownership = z.remote.ID, holding
	z.Succeed(v1alpha1.ReasonReconciled, "%s zone %s", holding, z.remote.Domain)
	return errors.Join(unresolved, invalidRecords, z.syncRecords(ctx, keeper, wanted))
}

// isOwned goes by the marker, or by status if someone has removed that.
func (z *zonePass) isOwned() bool {
	if z.zone.Spec.Ownership == v1alpha1.OwnershipBorrow || z.remote.ID == "" {
		return false
	}
	status := z.zone.Status
	return z.remote.Marker.Owner == z.owner || (z.remote.Marker.IsZero() && status.ZoneID == z.remote.ID && status.Ownership == v1alpha1.Owned)
}

func (z *zonePass) holding() (v1alpha1.Holding, error) {
	ownership, marker := z.zone.Spec.Ownership, z.remote.Marker
	// An object that is renamed in Git is a new object, which inherits the zone from the old one.
	inherits := slices.ContainsFunc(z.rivals, func(rival v1alpha1.DNSZone) bool { return isLeaving(&rival) && z.ownerOf(&rival) == marker.Owner })
	switch {
	case ownership == v1alpha1.OwnershipBorrow && z.remote.ID == "":
		z.missed(account.Zones)
		z.zone.Status.ZoneID, z.zone.Status.Ownership, z.zone.Status.Records = "", "", nil
		return "", lifecycle.Waiting(v1alpha1.ReasonZoneNotFound, "NetBird has no zone for %s, and ownership Borrow never creates one", z.domain)
	case ownership == v1alpha1.OwnershipBorrow:
		return v1alpha1.Borrowed, nil
	case z.remote.ID == "", z.isOwned(), inherits, ownership == v1alpha1.OwnershipOwn && marker.IsZero():
		return v1alpha1.Owned, nil
	case ownership == v1alpha1.OwnershipOwn:
		return "", ownedByAnother("zone", z.remote.Domain, marker.Owner)
	default:
		return v1alpha1.Borrowed, nil
	}
}

func (z *zonePass) ensureZone(ctx context.Context, groups []string, unresolved error) error {
	if len(z.zone.Spec.DistributionGroups) == 0 {
		return errors.Join(invalid("spec.distributionGroups", errors.New("an owned zone needs at least one group, such as All")), z.disable(ctx))
	}
	if len(groups) == 0 {
		return errors.Join(unresolved, z.disable(ctx))
	}
	want := netbird.ZoneSettings{
		Name: z.markedName(), Domain: cmp.Or(z.remote.Domain, z.domain), Enabled: true,
		SearchDomain: z.zone.Spec.SearchDomain, DistributionGroups: groups,
	}
	if z.remote.Name == want.Name && len(zoneDifferences(z.remote.ZoneSettings, want)) == 0 {
		return nil
	}
	if !isSubset(z.remote.DistributionGroups, groups) {
		ctx = account.Revoking(ctx)
	}
	saved, err := z.netbird.SaveZone(ctx, z.remote.ID, want)
	if err == nil {
		z.remote = saved
	}
	return err
}

// markedName keeps the name that a zone has, which a dnsZoneRef may match, as far as the marker leaves room.
func (z *zonePass) markedName() string {
	marker := account.Marker{Owner: z.owner, Part: "zone"}
	title := z.remote.Title
	if z.remote.ID == "" || (z.remote.Marker.IsZero() && z.isOwned()) {
		title = z.domain
	}
	room := netbird.MaxZoneName - len(marker.String()) - 1
	return marker.After(strings.ToValidUTF8(title[:min(len(title), room)], ""))
}

// disable stops an owned zone from being served. NetBird does not let it give up its last group.
func (z *zonePass) disable(ctx context.Context) error {
	if !z.isOwned() || !z.remote.Enabled {
		return nil
	}
	settings := z.remote.ZoneSettings
	settings.Name, settings.Enabled = z.markedName(), false
	// NetBird keeps the ids of deleted groups, and then refuses them.
	settings.DistributionGroups = slices.DeleteFunc(slices.Clone(settings.DistributionGroups), func(id string) bool {
		_, exists := z.groups.Get(id)
		return !exists
	})
	if len(settings.DistributionGroups) == 0 {
		return nil
	}
	_, err := z.netbird.SaveZone(account.Revoking(ctx), z.remote.ID, settings)
	return err
}

func zoneDifferences(have, want netbird.ZoneSettings) []string {
	var differences []string
	if have.Enabled != want.Enabled {
		differences = append(differences, "it is disabled")
	}
	if have.SearchDomain != want.SearchDomain {
		differences = append(differences, fmt.Sprintf("its searchDomain is %t", have.SearchDomain))
	}
	if !sameSet(have.DistributionGroups, want.DistributionGroups) {
		differences = append(differences, "it has other distributionGroups")
	}
	return differences
}

func (z *zonePass) warnOfDifferences(groups []string) {
	want := netbird.ZoneSettings{Enabled: true, SearchDomain: z.zone.Spec.SearchDomain, DistributionGroups: groups}
	if len(z.zone.Spec.DistributionGroups) == 0 {
		want.DistributionGroups = z.remote.DistributionGroups
	}
	if differences := zoneDifferences(z.remote.ZoneSettings, want); len(differences) > 0 {
		z.Warn(v1alpha1.ReasonBorrowedZoneDiffers, "the zone is borrowed, so it is not changed: %s", strings.Join(differences, ", "))
	}
}

// enforce withdraws a zone whose domain the namespace may not use.
func (z *zonePass) enforce(ctx context.Context) error {
	refusal := z.checkDNSName("spec.domain", z.zone.Spec.Domain, true)
	if refusal == nil && strings.HasPrefix(z.domain, "*") {
		return invalid("spec.domain", errors.New("a zone cannot be a wildcard; put the wildcard in a record"))
	}
	if refusal == nil || z.remote.ID == "" {
		return refusal
	}
	keeper, _, _, err := z.observeRecords(ctx, false)
	if err == nil {
		err = z.syncRecords(account.Revoking(ctx), keeper, nil)
	}
	return errors.Join(refusal, z.disable(ctx), err)
}
