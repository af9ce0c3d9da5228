package dnszone

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// Kind has one worker, so that two objects never decide about one domain at once.
var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.DNSZone]{
	Info: plan.Info{Marks: account.Zones, LimitOrphan: limitOrphanedZone},
	Observe: func(_ *plan.Observer, zone *v1alpha1.DNSZone) plan.Steps {
		intents := &recordIntents{status: &zone.Status}
		return plan.Steps{Plan: func(p *plan.Planner) { planZone(p, zone) }, BeforeWrite: intents.beforeWrite, AfterWrite: intents.afterWrite, End: intents.dropUnused}
	},
	HasIDs: func(zone *v1alpha1.DNSZone) bool { return zone.Status.ZoneID != "" },
	Uses:   func(u *plan.Usage, zone *v1alpha1.DNSZone) { u.AddAddresses(zone.Spec.Domain) },
	// A new DNSZone of the same name can be about another zone.
	Manages: func(zone *v1alpha1.DNSZone, row account.Marked) bool {
		return zone.Status.ZoneID == row.ID && zone.Spec.Ownership != v1alpha1.OwnershipBorrow
	},
})

// limitOrphanedZone disables a zone, and with it its records.
func limitOrphanedZone(o plan.Orphan) {
	zone, _ := o.Planner.View.Zones().Get(o.ID)
	// After a restore, a DNSZone is about its zone before its status says so.
	if !zone.Enabled || slices.ContainsFunc(plan.Find[*v1alpha1.DNSZone](o.Planner.Input.Cluster, plan.ZonesByDomain, strings.ToLower(zone.Domain)), func(object *v1alpha1.DNSZone) bool {
		return o.Planner.Settings.OwnerOf(object) == o.Planner.Owner && object.Spec.Ownership != v1alpha1.OwnershipBorrow && !plan.IsReleased(object)
	}) {
		return
	}
	z := &zonePlanner{p: o.Planner, zone: o.Planner.Object.(*v1alpha1.DNSZone), domain: strings.ToLower(zone.Domain), remote: zone}
	refusal := cmp.Or(o.Gone, o.Planner.Allowed.CheckDNSName("domain", zone.Domain, true), plan.WithdrawingRefusal(z.checkNotOthersDomain()))
	if problem.Is(refusal, v1alpha1.ReasonNotPermitted) {
		o.Planner.Report(refusal)
		z.saveDisabled(zone.Name)
	}
}
