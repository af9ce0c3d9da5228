package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
)

const resourceTTL = 300

// wantedNames returns the Service's own name and the aliases, with a problem for each that cannot be had.
func (r *resourcePass) wantedNames(ctx context.Context, found target) (wanted []dnsName, problems, err error) {
	r.resource.Status.ServiceDNSName = ""
	if found.service == nil && len(r.resource.Spec.DNSAliases) == 0 {
		return nil, nil, nil
	}
	zone, zoneErr := r.zoneOf(ctx, found.router)
	if zoneErr != nil && !isProblem(zoneErr) {
		return nil, nil, zoneErr
	}
	if found.service != nil {
		problems = zoneErr
	}
	if found.service != nil && zone.ID != "" {
		own := dnsName{zone: zone, relative: found.service.Name + "." + found.service.Namespace}
		wanted, r.resource.Status.ServiceDNSName = append(wanted, own), own.String()
	}
	if zoneErr == nil && zone.ID == "" {
		zoneErr = lifecycle.Stalled(v1alpha1.ReasonZoneNotFound, "an alias of one label needs a dnsZoneRef on %s. Add one, or give a full name", describe(found.router))
	}

	for i, text := range r.resource.Spec.DNSAliases {
		name, err := r.resolveAlias(ctx, fmt.Sprintf("spec.dnsAliases[%d]", i), text, found, zone, zoneErr)
		switch {
		case isProblem(err):
			problems = errors.Join(problems, err)
		case err != nil:
			return nil, nil, err
		case !slices.ContainsFunc(wanted, func(other dnsName) bool { return other.claim() == name.claim() }):
			wanted = append(wanted, name)
		}
	}
	return wanted, problems, nil
}

func (r *resourcePass) resolveAlias(ctx context.Context, field, text string, found target, routerZone account.Zone, zoneErr error) (dnsName, error) {
	if !found.addresses[0].IsHost() {
		return dnsName{}, invalid(field, fmt.Errorf("a name can point to one IP or one domain, not to %s", found.addresses[0]))
	}
	alias := strings.TrimSpace(text)
	if alias == "*" && zoneErr == nil {
		// It would catch every unused name in the zone, so it needs the permission of a full name.
		alias = "*." + routerZone.Domain
	}
	alias, err := address.ParseDomain(alias)
	if err != nil {
		return dnsName{}, invalid(field, err)
	}
	name := dnsName{zone: routerZone, relative: alias}
	if strings.Contains(alias, ".") {
		name, zoneErr = r.placeFullName(ctx, field, alias, found.router)
	}
	if zoneErr != nil {
		return dnsName{}, zoneErr
	}
	return name, r.checkNoServiceHas(ctx, name)
}

func (r *resourcePass) placeFullName(ctx context.Context, field, alias string, router *v1alpha1.NetworkRouter) (dnsName, error) {
	if err := r.checkDNSName(field, alias, router.Namespace == r.resource.Namespace); err != nil {
		return dnsName{}, err
	}
	zones, err := r.netbird.Zones(ctx)
	if err != nil {
		return dnsName{}, err
	}
	zone, found := zones.Holding(alias)
	if !found {
		r.missed(account.Zones)
		return dnsName{}, lifecycle.Waiting(v1alpha1.ReasonZoneNotFound, "no zone in NetBird holds the alias %s. Declare a DNSZone for it", alias)
	}
	return nameIn(zone, alias), nil
}

// checkNoServiceHas makes an alias give way to a Service's own name, even if it was there first.
func (r *resourcePass) checkNoServiceHas(ctx context.Context, alias dnsName) error {
	var owners v1alpha1.NetworkResourceList
	if err := resourcesByServiceName.list(ctx, r.pass, strings.ToLower(alias.String()), &owners); err != nil {
		return err
	}
	owners.Items = slices.DeleteFunc(owners.Items, func(other v1alpha1.NetworkResource) bool { return other.UID == r.resource.UID })
	if len(owners.Items) == 0 || strings.EqualFold(alias.String(), r.resource.Status.ServiceDNSName) {
		return nil
	}
	first := slices.MinFunc(owners.Items, func(a, b v1alpha1.NetworkResource) int { return compareKeys(&a, &b) })
	return nameConflict(alias, "the Service of "+describe(&first))
}

// recordSetsFor points every name to every address.
func recordSetsFor(wanted []dnsName, addresses []address.Address) []recordSet {
	var sets []recordSet
	for _, name := range wanted {
		first := len(sets)
		for _, routed := range addresses {
			kind := recordTypeOf(familyOf(routed))
			i := slices.IndexFunc(sets[first:], func(set recordSet) bool { return set.kind == kind })
			if i < 0 {
				i, sets = len(sets)-first, append(sets, recordSet{name: name, kind: kind})
			}
			sets[first+i].add(routed.String(), resourceTTL)
		}
	}
	return sets
}

// heldRecords finds our records: those in status, and those at the names that our markers listed
// before this pass. If there can be none and none are wanted, it does not read the zones, so they are not polled for nothing.
func (r *resourcePass) heldRecords(ctx context.Context, wanted bool) (*recordKeeper, error) {
	status := r.resource.Status
	known := status.Records
	if len(known) == 0 && status.DNSRecordID != "" {
		// From NetBird's own operator.
		known = []v1alpha1.RecordStatus{{ID: status.DNSRecordID}}
	}
	if !wanted && len(known) == 0 && !slices.ContainsFunc(r.own, func(own account.Resource) bool { return len(own.Marker.DNSNames) > 0 }) {
		return &recordKeeper{}, nil
	}
	keeper, err := r.newRecordKeeper(ctx, known)
	if err != nil {
		return nil, err
	}
	zones, err := r.netbird.Zones(ctx)
	if err != nil {
		return nil, err
	}
	for _, own := range r.own {
		for _, claim := range own.Marker.DNSNames {
			relative, domain, _ := strings.Cut(claim, "~")
			zone, found := zones.WithDomain(domain)
			if rival := r.rivalFor(claim); !found || (rival.ID != "" && rival.ID < own.ID) {
				continue
			}
			set := recordSet{name: dnsName{zone: zone, relative: relative}, kind: recordTypeOf(own.Marker.Part)}
			for _, record := range keeper.at(set.name) {
				if set.covers(record) {
					keeper.held[record.ID] = record
				}
			}
		}
	}
	return keeper, nil
}

// rivalFor returns the oldest resource of another owner whose marker lists the name. Two can list
// one only when two clusters claim it at once, and then the older keeps it.
func (r *resourcePass) rivalFor(claim string) account.Resource {
	for _, other := range r.resources.Find(account.Claiming(claim)) {
		if other.Marker.Owner != r.owner {
			return other
		}
	}
	return account.Resource{}
}

func (r *resourcePass) isAlias(name dnsName) bool {
	return name.String() != r.resource.Status.ServiceDNSName
}

// listing returns our resource whose marker lists the name, or none.
func (r *resourcePass) listing(name dnsName) account.Resource {
	for _, own := range r.own {
		if slices.Contains(own.Marker.DNSNames, name.claim()) {
			return own
		}
	}
	return account.Resource{}
}

// claimNames returns the sets that are ours to write, and a conflict for each that is someone else's.
func (r *resourcePass) claimNames(ctx context.Context, keeper *recordKeeper, wanted []recordSet) (claimed []recordSet, conflicts, err error) {
	// Listing a name makes its records ours, so an alias must not be judged free from an old view.
	if slices.ContainsFunc(wanted, func(set recordSet) bool { return r.isAlias(set.name) && r.listing(set.name).ID == "" }) {
		if err := r.netbird.Refresh(ctx, account.Zones, r.ChangedAt); err != nil {
			return nil, nil, err
		}
	}
	for _, set := range wanted {
		ours, conflict := keeper.settle(set)
		if conflict == nil && len(ours.records) == 0 {
			continue
		}
		if holder := r.holderOf(keeper, set.name, wanted); holder != "" {
			conflict = nameConflict(set.name, holder)
		} else if conflict == nil && len(ours.records) < len(set.records) {
			// A marker claims all the records of a type, so they cannot be shared.
			conflict = nameConflict(set.name, "someone else's "+string(set.kind)+" record")
		}
		if conflict == nil {
			claimed = append(claimed, ours)
		}
		conflicts = errors.Join(conflicts, conflict)
	}
	return claimed, conflicts, nil
}

// holderOf names whoever had the name before us. Without this, a record of another family could be slipped in beside theirs.
func (r *resourcePass) holderOf(keeper *recordKeeper, name dnsName, wanted []recordSet) string {
	if rival, own := r.rivalFor(name.claim()), r.listing(name); rival.ID != "" && (own.ID == "" || rival.ID < own.ID) {
		return rival.Marker.Owner.String()
	}
	existing := keeper.at(name)
	if !r.isAlias(name) || slices.ContainsFunc(existing, keeper.holds) {
		return ""
	}
	for _, record := range existing {
		if !slices.ContainsFunc(wanted, func(set recordSet) bool { return set.covers(record) }) {
			return "someone else's " + record.Type + " record for " + record.Content
		}
	}
	return ""
}

// claimsOf lists the names whose records point to a part.
func claimsOf(part string, claimed []recordSet) []string {
	var claims []string
	for _, set := range claimed {
		if set.kind == recordTypeOf(part) {
			claims = append(claims, set.name.claim())
		}
	}
	return sorted(claims)
}

func (r *resourcePass) reportRecords(keeper *recordKeeper, wanted []recordSet) {
	status := &r.resource.Status
	status.Records, status.DNSNames, status.DNSZoneID, status.DNSRecordID = keeper.status(wanted), nil, "", ""
	for i, record := range status.Records {
		if i == 0 {
			status.DNSZoneID, status.DNSRecordID = record.ZoneID, record.ID
		}
		if !slices.Contains(status.DNSNames, record.Name) {
			status.DNSNames = append(status.DNSNames, record.Name)
		}
	}
}
