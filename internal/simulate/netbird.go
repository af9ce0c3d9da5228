package simulate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// NetBird is an account.Server in memory, which takes every write.
type NetBird struct {
	account.Contents
	ID        string
	Settings  netbird.AccountSettings
	Version   netbird.ServerVersion
	TokenEnds time.Time

	// NewID gives the id of a row that is being created, and Now the time from which a new key's lifetime runs.
	NewID func(account.Row) string
	Now   func() time.Time
}

func (n *NetBird) AccountID() string { return n.ID }

func (n *NetBird) AccountSettings(context.Context) (netbird.AccountSettings, error) {
	return n.Settings, nil
}

func (n *NetBird) ServerVersion(context.Context) (netbird.ServerVersion, error) {
	return n.Version, nil
}

func (n *NetBird) TokenExpiry(context.Context) (time.Time, error) { return n.TokenEnds, nil }

func (n *NetBird) List(_ context.Context, collection account.Collection, into *account.Contents) error {
	if *into = n.Contents; collection == account.Networks {
		into.Networks = n.networksWithPolicies()
	}
	return nil
}

// networksWithPolicies adds those that reach one of a network's resources, as NetBird's listing does.
func (n *NetBird) networksWithPolicies() []netbird.Network {
	reaching := map[string][]string{}
	for _, policy := range n.Policies {
		for _, rule := range policy.Rules {
			for _, id := range append(slices.Clip(rule.Destinations), cmp.Or(rule.DestinationResource, &netbird.ResourceReference{}).ID) {
				reaching[id] = append(reaching[id], policy.ID)
			}
		}
	}
	for _, resource := range n.Resources {
		for _, id := range resource.Groups {
			reaching[resource.ID] = append(reaching[resource.ID], reaching[id][:min(1, len(reaching[id]))]...)
		}
	}
	networks := slices.Clone(n.Networks)
	for i := range networks {
		networks[i].Policies = nil
		for _, id := range networks[i].Resources {
			networks[i].Policies = append(networks[i].Policies, reaching[id]...)
		}
	}
	return networks
}

func (n *NetBird) Write(_ context.Context, change account.Change) (outcome account.Outcome, err error) {
	id, isNew := change.ID(), change.Before == nil
	if change.After == nil {
		n.delete(change)
		return outcome, nil
	} else if isNew {
		id = n.NewID(change.After)
	}
	switch row := change.After.(type) {
	case account.Group:
		row.ID, row.Issued = id, cmp.Or(row.Issued, "api")
		n.Groups, outcome.Row = saved(n.Groups, row.Group, isNew), row
		n.editMembers(id, change)
	case account.Network:
		network := *find(n.Networks, id)
		network.ID, network.NetworkSettings = id, row.NetworkSettings
		n.Networks, outcome.Row = saved(n.Networks, network, isNew), account.Network{ID: id, NetworkSettings: row.NetworkSettings}
	case account.Router:
		row.ID = id
		n.Routers, outcome.Row = saved(n.Routers, row.Router, isNew), row
		if network := find(n.Networks, change.NetworkID); isNew {
			network.Routers = append(network.Routers, id)
		}
	case account.Resource:
		row.ID, row.Type = id, resourceType(row.Address)
		n.Resources, outcome.Row = saved(n.Resources, row.Resource, isNew), row
		if network := find(n.Networks, cmp.Or(change.MoveTo, change.NetworkID)); isNew || change.MoveTo != "" {
			if !isNew {
				n.leaveNetwork(change.NetworkID, id)
			}
			network.Resources = append(network.Resources, id)
		}
	case account.NewSetupKey:
		return n.issue(id, row.SetupKeyRequest), nil
	case account.SetupKey:
		n.SetupKeys, outcome.Row = saved(n.SetupKeys, row.SetupKey, false), row
	case account.Zone:
		zone := *find(n.Zones, id)
		zone.ID, zone.ZoneSettings, row.ID = id, row.ZoneSettings, id
		n.Zones, outcome.Row = saved(n.Zones, zone, isNew), row
	case account.Record:
		zone := find(n.Zones, row.ZoneID)
		row.ID = id
		zone.Records, outcome.Row = saved(zone.Records, row.Record, isNew), row
	case account.Policy:
		row.ID = id
		n.Policies, outcome.Row = saved(n.Policies, row.Policy, isNew), row
	case account.ProxyService:
		row.ID, row.State = id, netbird.ProxyServiceActive
		n.ProxyServices, outcome.Row = saved(n.ProxyServices, netbird.ProxyService{ID: id, State: row.State, Settings: row.Settings}, isNew), row
	case account.ProxyToken:
		row.ID = id
		n.ProxyTokens, outcome = append(n.ProxyTokens, row.ProxyToken), account.Outcome{Row: row, Secret: []byte("planned-" + id)}
	case account.NameserverGroup:
		row.ID = id
		n.NameserverGroups, outcome.Row = saved(n.NameserverGroups, row.NameserverGroup, isNew), row
	default:
		err = fmt.Errorf("NetBird cannot %s", change)
	}
	return outcome, err
}

func (n *NetBird) issue(id string, request netbird.SetupKeyRequest) account.Outcome {
	secret := fmt.Sprintf("%08d-0000-0000-0000-000000000000", len(n.SetupKeys))
	key := netbird.SetupKey{
		ID: id, Name: request.Name, Masked: secret[:5] + "****", AutoGroups: request.AutoGroups,
		UsageLimit: request.UsageLimit, Ephemeral: request.Ephemeral, AllowExtraDNSLabels: request.AllowExtraDNSLabels,
	}
	if request.ExpiresIn > 0 {
		key.Expires = n.Now().Add(time.Duration(request.ExpiresIn) * time.Second)
	}
	n.SetupKeys = append(n.SetupKeys, key)
	return account.Outcome{Row: account.SetupKey{SetupKey: key}, Secret: []byte(secret)}
}

func (n *NetBird) editMembers(id string, change account.Change) {
	for _, peerID := range change.AddPeers {
		peer := find(n.Peers, peerID)
		peer.Groups = append(slices.Clip(peer.Groups), id)
	}
	for _, peerID := range change.RemovePeers {
		peer := find(n.Peers, peerID)
		peer.Groups = slices.DeleteFunc(slices.Clone(peer.Groups), func(other string) bool { return other == id })
	}
}

func (n *NetBird) delete(change account.Change) {
	switch id := change.ID(); row := change.Before.(type) {
	case account.Group:
		n.Groups = without(n.Groups, id)
	case account.Network:
		n.Networks = without(n.Networks, id)
	case account.Router:
		n.Routers = without(n.Routers, id)
		n.leaveNetwork(change.NetworkID, id)
	case account.Resource:
		n.Resources = without(n.Resources, id)
		n.leaveNetwork(change.NetworkID, id)
	case account.SetupKey:
		n.SetupKeys = without(n.SetupKeys, id)
	case account.Zone:
		n.Zones = without(n.Zones, id)
	case account.Record:
		zone := find(n.Zones, row.ZoneID)
		zone.Records = without(zone.Records, id)
	case account.Policy:
		n.Policies = without(n.Policies, id)
	case account.ProxyService:
		n.ProxyServices = without(n.ProxyServices, id)
	case account.ProxyToken:
		n.ProxyTokens = without(n.ProxyTokens, id)
	case account.NameserverGroup:
		n.NameserverGroups = without(n.NameserverGroups, id)
	case account.Peer:
		n.Peers = without(n.Peers, id)
	}
}

func (n *NetBird) leaveNetwork(networkID, id string) {
	network, isIt := find(n.Networks, networkID), func(other string) bool { return other == id }
	network.Routers, network.Resources = slices.DeleteFunc(network.Routers, isIt), slices.DeleteFunc(network.Resources, isIt)
}

func resourceType(stored string) string {
	switch routed, _ := address.Parse(stored); {
	case routed.IsDomain():
		return "domain"
	case routed.IsHost():
		return "host"
	default:
		return "subnet"
	}
}

// find returns a blank row if there is none. It looks at the newest first, which most updates are to.
func find[T netbird.Identified](rows []T, id string) *T {
	for i := len(rows) - 1; i >= 0; i-- {
		if rows[i].Identity() == id {
			return &rows[i]
		}
	}
	return new(T)
}

func saved[T netbird.Identified](rows []T, row T, isNew bool) []T {
	if !isNew {
		if stored := find(rows, row.Identity()); (*stored).Identity() != "" {
			*stored = row
			return rows
		}
	}
	return append(rows, row)
}

func without[T netbird.Identified](rows []T, id string) []T {
	return slices.DeleteFunc(rows, func(row T) bool { return row.Identity() == id })
}

// View returns a view of a server in memory that has listed the collections.
func View(server account.Server, options account.Options, collections ...account.Collection) *account.Account {
	view := account.New(server, options)
	relist(view, collections)
	return view
}

// relist leaves a listing that fails for the plans to report.
func relist(view *account.Account, collections []account.Collection) {
	session := view.Open(nil)
	session.Invalidate(collections...)
	for _, collection := range collections {
		_ = session.Refresh(context.Background(), collection, time.Time{})
	}
}
