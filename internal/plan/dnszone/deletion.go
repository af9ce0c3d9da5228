package dnszone

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
)

func (z *zonePlanner) finalize() {
	if z.remote.ID == "" {
		return
	}
	var adopt []dnsrecord.Set
	if z.isOwned() && z.zone.Status.Ownership != v1alpha1.Owned {
		adopt, _ = staticRecords(z.zone.Spec.Records, z.remote)
	}
	records := z.observeRecords(adopt)
	if !z.isOwned() {
		z.p.Write(records.Prune(z.inheritedRecords())...)
		return
	}
	blocked := z.checkUnused(records)
	if blocked == nil && !z.p.MayOnlyRevoke() {
		// NetBird would delete with the zone whatever anyone has added since the last poll.
		z.p.Write(account.Change{Before: z.remote, Confirm: account.Zones})
		return
	}

	// The zone stays for the sake of others, or until it can be seen that there are none. What this object declared does not, and its limits still hold.
	z.p.ReportIfViewCurrent(blocked)
	if z.p.Allowed.CheckDNSName("spec.domain", z.zone.Spec.Domain, true) != nil {
		z.disable()
	}
	z.p.Write(records.Prune(z.inheritedRecords())...)
	z.p.Result.Withheld = z.p.Result.Withheld || blocked == nil
	if z.p.WroteInThisPass() && len(adopt) == 0 {
		z.zone.Status.Records = records.Status(nil)
	}
}

// inheritedRecords are those of the DNSZones that have taken the zone over from this one, or are about to.
func (z *zonePlanner) inheritedRecords() (inherited []dnsrecord.Set) {
	for _, next := range z.namesakes {
		if z.p.Settings.OwnerOf(next) == z.remote.Marker.Owner || z.isOwned() && !plan.IsDeleting(next) {
			sets, _ := staticRecords(next.Spec.Records, z.remote)
			inherited = append(inherited, sets...)
		}
	}
	return inherited
}

func (z *zonePlanner) checkUnused(records *dnsrecord.Own) error {
	var users []string
	for _, other := range z.namesakes {
		if !plan.IsDeleting(other) {
			users = append(users, plan.Describe(other))
		}
	}
	for _, router := range plan.Find[*v1alpha1.NetworkRouter](z.p.Input.Cluster, plan.RoutersByNamespace, plan.AllNamespaces) {
		if zone, _ := dnsrecord.ZoneOf(z.p, router); zone.ID == z.remote.ID && !plan.IsDeleting(router) {
			users = append(users, plan.Describe(router))
		}
	}
	for _, record := range records.View.Find(account.Inside(z.remote.ID)) {
		if !records.Holds(record) {
			users = append(users, fmt.Sprintf("record %s (%s)", record.Name, record.Type))
		}
	}
	if len(users) > 0 {
		return plan.BlockedBy("zone "+z.remote.Domain, users)
	}
	return nil
}
