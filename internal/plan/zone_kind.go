package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// ZoneKind has one worker, so that two objects never decide about one domain at once.
var ZoneKind = NewKind(Descriptor[*v1alpha1.DNSZone]{
	Info: Info{Marks: account.Zones, LimitOrphan: limitOrphanedZone},
	Observe: func(_ *Observer, zone *v1alpha1.DNSZone) Steps {
		intents := &recordIntents{status: &zone.Status}
		return Steps{Plan: func(p *planner) { planZone(p, zone) }, BeforeWrite: intents.beforeWrite, AfterWrite: intents.afterWrite, End: intents.dropUnused}
	},
	HasIDs: func(zone *v1alpha1.DNSZone) bool { return zone.Status.ZoneID != "" },
	Uses:   func(u *usage, zone *v1alpha1.DNSZone) { u.addAddresses(zone.Spec.Domain) },
	// A new DNSZone of the same name can be about another zone.
	Manages: func(zone *v1alpha1.DNSZone, row account.Marked) bool {
		return zone.Status.ZoneID == row.ID && zone.Spec.Ownership != v1alpha1.OwnershipBorrow
	},
})

// limitOrphanedZone disables a zone, and with it its records.
func limitOrphanedZone(o Orphan) {
	zone, _ := o.p.view.Zones().Get(o.id)
	// After a restore, a DNSZone is about its zone before its status says so.
	if !zone.Enabled || slices.ContainsFunc(Find[*v1alpha1.DNSZone](o.p.in.Cluster, ZonesByDomain, strings.ToLower(zone.Domain)), func(object *v1alpha1.DNSZone) bool {
		return o.p.settings.OwnerOf(object) == o.p.owner && object.Spec.Ownership != v1alpha1.OwnershipBorrow && !IsReleased(object)
	}) {
		return
	}
	z := &zonePlanner{p: o.p, zone: o.p.object.(*v1alpha1.DNSZone), domain: strings.ToLower(zone.Domain)}
	refusal := cmp.Or(o.gone, o.p.allowed.checkDNSName("domain", zone.Domain, true), withdrawing(z.checkNotOthersDomain()))
	if !problem.Is(refusal, v1alpha1.ReasonNotPermitted) {
		return
	}
	want := zone.ZoneSettings
	if want.Enabled = false; o.p.view.IsKnown(account.Groups) {
		// NetBird keeps the ids of deleted groups, and then refuses them.
		want.DistributionGroups = slices.DeleteFunc(slices.Clone(want.DistributionGroups), func(id string) bool { return !o.p.groupExists(id) })
	}
	if o.p.report(refusal); len(want.DistributionGroups) > 0 {
		o.p.write(account.Save(zone, zone.With(want)))
	}
}
