package plan

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

func (z *zonePlanner) finalize() {
	if z.remote.ID == "" {
		return
	}
	var adopt []recordSet
	if z.isOwned() && z.zone.Status.Ownership != v1alpha1.Owned {
		adopt, _ = staticRecords(z.zone.Spec.Records, z.remote)
	}
	records := z.observeRecords(adopt)
	if !z.isOwned() {
		z.p.write(records.prune(z.inheritedRecords())...)
		return
	}
	blocked := z.checkUnused(records)
	if blocked == nil && !z.p.mayOnlyRevoke() {
		// NetBird would delete with the zone whatever anyone has added since the last poll.
		z.p.write(account.Change{Before: z.remote, Confirm: account.Zones})
		return
	}

	// The zone stays for the sake of others, or until it can be seen that there are none. What this object declared does not, and its limits still hold.
	z.p.reportIfSeen(blocked)
	if z.p.allowed.checkDNSName("spec.domain", z.zone.Spec.Domain, true) != nil {
		z.disable()
	}
	z.p.write(records.prune(z.inheritedRecords())...)
	z.p.result.Withheld = z.p.result.Withheld || blocked == nil
	if z.p.wroteInThisPass() && len(adopt) == 0 {
		z.zone.Status.Records = records.status(nil)
	}
}

// inheritedRecords are those of the DNSZones that have taken the zone over from this one, or are about to.
func (z *zonePlanner) inheritedRecords() (inherited []recordSet) {
	for _, next := range z.namesakes {
		if z.p.settings.OwnerOf(next) == z.remote.Marker.Owner || z.isOwned() && !IsDeleting(next) {
			sets, _ := staticRecords(next.Spec.Records, z.remote)
			inherited = append(inherited, sets...)
		}
	}
	return inherited
}

func (z *zonePlanner) checkUnused(records *ownRecords) error {
	var users []string
	for _, other := range z.namesakes {
		if !IsDeleting(other) {
			users = append(users, Describe(other))
		}
	}
	for _, router := range Find[*v1alpha1.NetworkRouter](z.p.in.Cluster, RoutersByNamespace, AllNamespaces) {
		if zone, _ := z.p.zoneOf(router); zone.ID == z.remote.ID && !IsDeleting(router) {
			users = append(users, Describe(router))
		}
	}
	for _, record := range records.view.Find(account.Inside(z.remote.ID)) {
		if !records.holds(record) {
			users = append(users, fmt.Sprintf("record %s (%s)", record.Name, record.Type))
		}
	}
	if len(users) > 0 {
		return blockedBy("zone "+z.remote.Domain, users)
	}
	return nil
}
