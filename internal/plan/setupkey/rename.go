package setupkey

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// inheritKeys keeps in status which keys have an earlier name of the cluster in their marker, and counts those as ours.
// NetBird cannot rename a key, so only this recognises them once --previous-cluster-name is gone.
func (k *keyPlanner) inheritKeys() {
	if !k.p.View.IsKnown(account.SetupKeys) {
		return
	}
	status, formerly := &k.key.Status, k.p.Owner
	formerly.Cluster = account.NewOwner(k.p.Settings.PreviousClusterName, "", "", "").Cluster
	var ids []string
	for _, id := range slices.Concat(inheritedKeyIDs(*status, k.p.Owner), inheritedKeyIDs(*status, formerly)) {
		if key, found := k.p.View.SetupKeys().Get(id); found {
			if ids = append(ids, id); !k.owns(id) {
				k.own = append(k.own, key)
			}
		}
	}
	for _, key := range k.own {
		// With RevokeOnly, the previous name may yet turn out to be another live cluster's.
		if key.Marker.HasPreviousName() && !k.p.Input.RevokeOnly {
			ids = append(ids, key.ID)
		}
	}
	if status.InheritedKeyIDs, status.InheritedBy = plan.Sorted(ids), ""; len(ids) > 0 {
		status.InheritedBy = k.p.Owner.String()
	}
}

// inheritedKeyIDs gives none for a status that was copied from another object or cluster.
func inheritedKeyIDs(status v1alpha1.SetupKeyStatus, owner account.Owner) []string {
	if status.InheritedBy != owner.String() {
		return nil
	}
	return status.InheritedKeyIDs
}

func (k *keyPlanner) owns(id string) bool {
	return slices.ContainsFunc(k.own, func(key account.SetupKey) bool { return key.ID == id })
}
