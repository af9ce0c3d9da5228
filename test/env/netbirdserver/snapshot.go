package netbirdserver

import (
	"context"
	"errors"
	"fmt"
)

// Account is everything in an account that the operator can touch.
type Account struct {
	Groups        []Group
	SetupKeys     []SetupKey
	Networks      []Network
	Routers       []Router
	Resources     []Resource
	Zones         []Zone
	Policies      []Policy
	PostureChecks []PostureCheck
	Peers         []Peer
}

// Snapshot reads the whole account, one collection after another. While something else writes,
// the collections can disagree: a router or resource may then lack its NetworkID.
func (d *Dashboard) Snapshot(ctx context.Context) (Account, error) {
	var account Account
	err := errors.Join(
		d.Groups().listInto(ctx, &account.Groups),
		d.SetupKeys().listInto(ctx, &account.SetupKeys),
		Collection[Router]{d, "/networks/routers"}.listInto(ctx, &account.Routers),
		Collection[Resource]{d, "/networks/resources"}.listInto(ctx, &account.Resources),
		// After their children, so that a child created meanwhile still finds its network.
		d.Networks().listInto(ctx, &account.Networks),
		d.Zones().listInto(ctx, &account.Zones),
		d.Policies().listInto(ctx, &account.Policies),
		d.PostureChecks().listInto(ctx, &account.PostureChecks),
		d.Peers().listInto(ctx, &account.Peers),
	)
	if err != nil {
		return Account{}, fmt.Errorf("reading the account: %w", err)
	}
	account.joinNetworks()
	return account, nil
}

func (c Collection[T]) listInto(ctx context.Context, objects *[]T) (err error) {
	*objects, err = c.List(ctx)
	return err
}

// joinNetworks makes up for the account-wide listings, which carry no network id.
func (a *Account) joinNetworks() {
	networkOf := map[string]string{}
	for _, network := range a.Networks {
		for _, id := range network.Routers {
			networkOf[id] = network.ID
		}
		for _, id := range network.Resources {
			networkOf[id] = network.ID
		}
	}
	for i := range a.Routers {
		a.Routers[i].NetworkID = networkOf[a.Routers[i].ID]
	}
	for i := range a.Resources {
		a.Resources[i].NetworkID = networkOf[a.Resources[i].ID]
	}
}
