package controller

import (
	"context"
	"fmt"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
)

func (z *zonePass) finalize(ctx context.Context) error {
	if z.remote.ID == "" {
		return nil
	}
	owned := z.isOwned()
	keeper, _, _, err := z.observeRecords(ctx, owned && z.zone.Status.Ownership != v1alpha1.Owned)
	if err != nil {
		return err
	}
	if !owned {
		return keeper.prune(ctx, z.inheritedRecords())
	}
	if err := z.checkUnused(ctx, keeper); err != nil {
		return err
	}
	// NetBird would delete with the zone whatever anyone has added since the last poll.
	if err := z.netbird.Refresh(ctx, account.Zones, z.StartedAt); err != nil {
		return err
	}
	if err := z.checkUnused(ctx, keeper); err != nil {
		return err
	}
	return z.netbird.DeleteZone(ctx, z.remote)
}

// inheritedRecords are those of the DNSZone that has taken the zone over from this one.
func (z *zonePass) inheritedRecords() []recordSet {
	for i := range z.rivals {
		if heir := &z.rivals[i]; z.ownerOf(heir) == z.remote.Marker.Owner {
			sets, _ := staticRecords(heir.Spec.Records, z.remote)
			return sets
		}
	}
	return nil
}

func (z *zonePass) checkUnused(ctx context.Context, keeper *recordKeeper) error {
	var users []string
	for i := range z.rivals {
		if !isDeleting(&z.rivals[i]) {
			users = append(users, describe(&z.rivals[i]))
		}
	}
	var routers v1alpha1.NetworkRouterList
	z.Watcher.Watch(kindTopic(v1alpha1.NetworkRouterKind))
	if err := z.client.List(ctx, &routers); err != nil {
		return err
	}
	for i := range routers.Items {
		router := &routers.Items[i]
		if zone, _ := z.zoneOf(ctx, router); zone.ID == z.remote.ID && !isDeleting(router) {
			users = append(users, describe(router))
		}
	}
	for _, record := range keeper.view.Find(account.Inside(z.remote.ID)) {
		if !keeper.holds(record) {
			users = append(users, fmt.Sprintf("record %s (%s)", record.Name, record.Type))
		}
	}
	if len(users) > 0 {
		return blockedBy("zone "+z.remote.Domain, users)
	}
	return nil
}
