package networkresource

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// wantedNames returns the Service's own name and the aliases, with a problem for each that cannot be had.
func (r *resourcePlanner) wantedNames(found target) (wanted []dnsrecord.Name, problems error) {
	if found.service == nil && len(r.resource.Spec.DNSAliases) == 0 {
		r.resource.Status.ServiceDNSName = ""
		return nil, nil
	}
	zone := r.routerZoneOf(found)
	if zone.err == nil || r.p.View.IsKnown(account.Zones) {
		r.resource.Status.ServiceDNSName = ""
	}
	if found.service != nil {
		var own dnsrecord.Name
		if own, problems = zone.place(found.service.Name + "." + found.service.Namespace); own.Zone.ID != "" {
			wanted, r.resource.Status.ServiceDNSName = append(wanted, own), own.String()
		}
	}
	for i, text := range r.resource.Spec.DNSAliases {
		name, err := r.resolveAlias(fmt.Sprintf("spec.dnsAliases[%d]", i), text, found, zone)
		if problems = errors.Join(problems, err); name.Zone.ID != "" && !slices.ContainsFunc(wanted, name.Equal) {
			wanted = append(wanted, name)
		}
	}
	return wanted, problems
}

// routerZone is where the Service's own name and the aliases of one label go.
type routerZone struct {
	account.Zone
	// err says that the router's dnsZoneRef matches no zone. Then the kept names stay where they are.
	err  error
	kept []dnsrecord.Name
}

func (r *resourcePlanner) routerZoneOf(found target) (zone routerZone) {
	zone.Zone, zone.err = dnsrecord.ZoneOf(r.p, found.router)
	// Names that came with another router were under that router's permission.
	if zone.err == nil || len(r.own) == 0 || found.network.ID != "" && !r.isIn(found.network) {
		return zone
	}
	for _, record := range r.heldRecords(false).HeldInOrder() {
		holder, _ := r.p.View.Zones().Get(record.ZoneID)
		isFullAlias := slices.ContainsFunc(r.resource.Spec.DNSAliases, func(text string) bool {
			alias, _ := address.ParseDomain(text)
			return strings.EqualFold(alias, record.Name)
		})
		if !isFullAlias {
			zone.kept = append(zone.kept, dnsrecord.NameIn(holder, record.Name))
		}
	}
	return zone
}

// place returns a name without a zone if there is none for it. A name that is only kept comes with the problem.
func (z routerZone) place(relative string) (dnsrecord.Name, error) {
	if i := slices.IndexFunc(z.kept, func(name dnsrecord.Name) bool { return name.Relative == relative }); i >= 0 {
		return z.kept[i], z.err
	}
	return dnsrecord.Name{Zone: z.Zone, Relative: relative}, z.err
}

// resolveAlias returns a name without a zone if the alias cannot be had.
func (r *resourcePlanner) resolveAlias(field, text string, found target, zone routerZone) (dnsrecord.Name, error) {
	if !found.addresses[0].IsHost() {
		return dnsrecord.Name{}, problem.Invalid(field, "a name can point to one IP or one domain, not to %s", found.addresses[0])
	}
	alias, err := address.ParseAlias(text)
	if strings.TrimSpace(text) == "*" {
		alias, err = "*", nil
	}
	if err != nil {
		return dnsrecord.Name{}, plan.Invalid(field, err)
	}
	var name dnsrecord.Name
	var zoneErr error
	if strings.Contains(alias, ".") {
		name, err = r.placeFullName(field, alias, found.router)
	} else if name, zoneErr = zone.place(alias); name.Zone.ID == "" {
		return dnsrecord.Name{}, cmp.Or(zoneErr, error(problem.Stalled(v1alpha1.ReasonZoneNotFound, "an alias of one label needs a dnsZoneRef on %s", plan.Describe(found.router)).
			WithFix("Add one, or give a full name")))
	} else if alias == "*" {
		// It would catch every unused name in the zone, so it needs the permission of a full name.
		err = r.checkFullName(field, name.String(), found.router)
	} else {
		err = r.checkLabelAlias(field, name, found.router)
	}
	if tenancy.IsAbsent(err) && r.ownClaimant(name).ID != "" {
		// The name is in force, so it stays.
		zoneErr, err = errors.Join(zoneErr, err), nil
	}
	if err == nil {
		err = r.checkNoServiceHas(name)
	}
	if err != nil {
		return dnsrecord.Name{}, errors.Join(err, zoneErr)
	}
	return name, zoneErr
}

// checkLabelAlias lets a resource take a name from its own wildcard.
func (r *resourcePlanner) checkLabelAlias(field string, name dnsrecord.Name, router *v1alpha1.NetworkRouter) error {
	if r.ownClaimant(dnsrecord.Name{Zone: name.Zone, Relative: "*"}).ID != "" {
		return nil
	}
	return dnsrecord.CheckLabelAlias(r.p.Allowed, field, name, router.Namespace == r.resource.Namespace)
}

func (r *resourcePlanner) checkFullName(field, name string, router *v1alpha1.NetworkRouter) error {
	listed, others := r.p.Allowed.CheckDNSName(field, name, router.Namespace == r.resource.Namespace), dnsrecord.CheckNotOthersDNSName(r.p.Allowed, name)
	return cmp.Or(plan.WithdrawingRefusal(listed), others, listed)
}

func (r *resourcePlanner) warnOfDisabledZones(wanted []dnsrecord.Name) {
	var warned []string
	for _, name := range wanted {
		if !name.Zone.Enabled && !slices.Contains(warned, name.Zone.ID) {
			warned = append(warned, name.Zone.ID)
			r.p.Warn(v1alpha1.ReasonZoneDisabled, "zone %s is disabled in NetBird, so %s does not resolve", name.Zone.Domain, name).WithFix("Enable it in the dashboard")
		}
	}
}

// placeFullName returns the name too if the permission for it is merely absent.
func (r *resourcePlanner) placeFullName(field, alias string, router *v1alpha1.NetworkRouter) (dnsrecord.Name, error) {
	refusal := r.checkFullName(field, alias, router)
	if plan.WithdrawingRefusal(refusal) != nil {
		return dnsrecord.Name{}, refusal
	}
	zone, found := r.p.View.Zones().Holding(alias)
	switch {
	case found:
		return dnsrecord.NameIn(zone, alias), refusal
	case refusal != nil:
		return dnsrecord.Name{}, refusal
	}
	r.p.RereadForMissing(account.Zones)
	return dnsrecord.Name{}, problem.Waiting(v1alpha1.ReasonZoneNotFound, "no zone in NetBird holds the alias %s", alias).WithFix("Declare a DNSZone for it")
}

// checkNoServiceHas makes an alias give way to a Service's own name, even if it was there first.
func (r *resourcePlanner) checkNoServiceHas(alias dnsrecord.Name) error {
	owners := plan.FindOthers[*v1alpha1.NetworkResource](r.p, resourcesByServiceName, strings.ToLower(alias.String()))
	if len(owners) == 0 || strings.EqualFold(alias.String(), r.resource.Status.ServiceDNSName) {
		return nil
	}
	return dnsrecord.NameConflict(alias, "the Service of "+plan.Describe(owners[0]))
}

func recordSetsFor(wanted []dnsrecord.Name, addresses []address.Address) []dnsrecord.Set {
	var sets []dnsrecord.Set
	for _, name := range wanted {
		first := len(sets)
		for _, routed := range addresses {
			kind := dnsrecord.TypeOf(dnsrecord.FamilyOf(routed))
			i := slices.IndexFunc(sets[first:], func(set dnsrecord.Set) bool { return set.Kind == kind })
			if i < 0 {
				i, sets = len(sets)-first, append(sets, dnsrecord.Set{Name: name, Kind: kind})
			}
			sets[first+i].Add(routed.String(), dnsrecord.DefaultTTL)
		}
	}
	return sets
}

// heldRecords finds our records: those in status, those with our tag, and those at the names that our markers list.
// If there can be none and none are wanted, it does not read the zones, so they are not polled for nothing.
func (r *resourcePlanner) heldRecords(wanted bool) *dnsrecord.Own {
	status := r.resource.Status
	known := status.Records
	if len(known) == 0 && status.DNSRecordID != "" {
		// From NetBird's own operator.
		known = []v1alpha1.RecordStatus{{ID: status.DNSRecordID}}
	}
	if !wanted && len(known) == 0 && !slices.ContainsFunc(r.own, func(own account.Resource) bool { return len(own.Marker.DNSNames) > 0 || own.Marker.TagTTL != 0 }) {
		return &dnsrecord.Own{}
	}
	records := dnsrecord.FromStatus(r.p, known)
	for _, record := range r.taggedRecords() {
		records.Held[record.ID] = record
	}
	for _, own := range r.own {
		for _, claim := range own.Marker.DNSNames {
			relative, domain, _ := strings.Cut(claim, "~")
			zone, found := r.p.View.Zones().WithDomain(domain)
			if other := r.otherClaimant(claim); !found || (other.ID != "" && other.ID < own.ID) {
				continue
			}
			set := dnsrecord.Set{Name: dnsrecord.Name{Zone: zone, Relative: relative}, Kind: dnsrecord.TypeOf(own.Marker.Part)}
			for _, record := range records.At(set.Name) {
				if set.Covers(record) {
					records.Held[record.ID] = record
				}
			}
		}
	}
	return records
}

// otherClaimant returns the oldest resource of another owner whose marker lists the name. Two can list
// one only when two clusters claim it at once, and then the older keeps it.
func (r *resourcePlanner) otherClaimant(claim string) account.Resource {
	for _, other := range r.p.View.Resources().Find(account.Claiming(claim)) {
		if other.Marker.Owner != r.p.Owner {
			return other
		}
	}
	return account.Resource{}
}

func (r *resourcePlanner) isAlias(name dnsrecord.Name) bool {
	return name.String() != r.resource.Status.ServiceDNSName
}

// ownClaimant returns our resource whose marker lists the name, or none.
func (r *resourcePlanner) ownClaimant(name dnsrecord.Name) account.Resource {
	claim := name.Claim()
	for _, own := range r.own {
		if slices.Contains(own.Marker.DNSNames, claim) {
			return own
		}
	}
	return account.Resource{}
}

// claimNames returns the sets that are ours to write, and a conflict for each that is someone else's.
// Undecided are new aliases, which wait until the zones have been listed.
func (r *resourcePlanner) claimNames(records *dnsrecord.Own, wanted []dnsrecord.Set) (claimed, undecided []dnsrecord.Set, conflicts error) {
	for _, set := range wanted {
		// Listing a name makes its records ours, so an alias must not be judged free from an old view.
		if r.isAlias(set.Name) && r.ownClaimant(set.Name).ID == "" && !r.p.View.ReadAt(account.Zones).After(r.p.Input.ChangedAt) {
			undecided = append(undecided, set)
			continue
		}
		r.p.Result.Claims = append(r.p.Result.Claims, set.Name.Claim())
		ours, conflict := records.Settle(set)
		if conflict == nil && len(ours.Records) == 0 {
			continue
		}
		if holder := r.holderOf(records, set.Name, wanted); holder != "" {
			conflict = dnsrecord.NameConflict(set.Name, holder)
		} else if conflict == nil && len(ours.Records) < len(set.Records) {
			// A marker claims all the records of a type, so they cannot be shared.
			conflict = dnsrecord.NameConflict(set.Name, "someone else's "+string(set.Kind)+" record")
		}
		if conflict == nil {
			claimed = append(claimed, ours)
		}
		conflicts = errors.Join(conflicts, conflict)
	}
	if len(undecided) > 0 {
		conflicts = errors.Join(conflicts, r.awaitZones())
	}
	return claimed, undecided, conflicts
}

// awaitZones shares one listing among all new aliases, where one each would list every record for each.
func (r *resourcePlanner) awaitZones() error {
	r.p.Result.Rereads = append(r.p.Result.Rereads, plan.Reread{Collection: account.Zones, Since: r.p.Input.ChangedAt, Awaited: true})
	wait := problem.Progressing(v1alpha1.ReasonRetrying, "waiting for a listing of NetBird's zones, to see that the aliases are free")
	wait.Queued = true
	return wait
}

// holderOf names whoever had the name before us. Without this, a record of another family could be slipped in beside theirs.
func (r *resourcePlanner) holderOf(records *dnsrecord.Own, name dnsrecord.Name, wanted []dnsrecord.Set) string {
	if other, own := r.otherClaimant(name.Claim()), r.ownClaimant(name); other.ID != "" && (own.ID == "" || other.ID < own.ID) {
		return other.Marker.Owner.String()
	}
	existing := records.At(name)
	if !r.isAlias(name) || slices.ContainsFunc(existing, records.Holds) {
		return ""
	}
	for _, record := range existing {
		if !slices.ContainsFunc(wanted, func(set dnsrecord.Set) bool { return set.Covers(record) }) {
			return "someone else's " + record.Type + " record for " + record.Content
		}
	}
	return ""
}

// claimsOf lists the names whose records point to a part.
func claimsOf(part string, claimed []dnsrecord.Set) []string {
	var claims []string
	for _, set := range claimed {
		if set.Kind == dnsrecord.TypeOf(part) {
			claims = append(claims, set.Name.Claim())
		}
	}
	return plan.Sorted(claims)
}
