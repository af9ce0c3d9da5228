package plan_test

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// idOf is the id of a group or a posture check that was made in the dashboard. What a plan makes is numbered: policy-1.
func idOf(name string) string { return "id-" + name }

func (f *fixture) nextID(noun string) string {
	f.created[noun]++
	return fmt.Sprint(noun, "-", f.created[noun])
}

func (f *fixture) addGroups(groups ...string) {
	for _, name := range groups {
		f.remote.Groups = append(f.remote.Groups, netbird.Group{ID: idOf(name), Name: name, Issued: "api"})
	}
}

// addPeer enrols a peer with the router's key.
func (f *fixture) addPeer(hostname string, connected bool) {
	groups := append(slices.Clone(get[*v1alpha1.SetupKey](f, routerChild).Status.GroupIDs), idOf("All"))
	f.remote.Peers = append(f.remote.Peers, netbird.Peer{ID: f.nextID("peer"), Hostname: hostname, Connected: connected, Ephemeral: true, Groups: groups})
}

// addRecord gives the first zone an A record of someone else's.
func (f *fixture) addRecord(name, content string) netbird.Record {
	record := netbird.Record{ID: "theirs", RecordSettings: netbird.RecordSettings{Name: name, Type: "A", Content: content, TTL: 60}}
	f.remote.Zones[0].Records = append(f.remote.Zones[0].Records, record)
	return record
}

func markerOf(cluster string, r ref, part string) account.Marker {
	return account.Marker{Owner: account.NewOwner(cluster, r.kind, r.key().Namespace, r.key().Name), Part: part}
}

// row returns the stored row, for a test to edit as someone would in the dashboard.
func row[T netbird.Identified](rows []T, id string) *T {
	return &rows[slices.IndexFunc(rows, func(row T) bool { return row.Identity() == id })]
}

// store replaces the row with the id, or adds one, or deletes it if after is nil.
func store[T netbird.Identified](rows *[]T, id string, after *T) {
	switch i := slices.IndexFunc(*rows, func(row T) bool { return row.Identity() == id }); {
	case after == nil:
		*rows = slices.Delete(*rows, i, i+1)
	case i < 0:
		*rows = append(*rows, *after)
	default:
		(*rows)[i] = *after
	}
}

// send carries out a change as NetBird would, with what the kind's controller keeps of a create.
func (f *fixture) send(subject ref, change account.Change) {
	if change.After == nil {
		f.deleteRow(change)
		return
	}
	id, remote := change.ID(), &f.remote
	if id == "" {
		id = f.nextID(nounOf(change.After))
	}
	switch after := change.After.(type) {
	case account.Group:
		store(&remote.Groups, id, &netbird.Group{ID: id, Name: after.Name, Issued: "api"})
		for _, peerID := range change.AddPeers {
			peer := row(remote.Peers, peerID)
			peer.Groups = append(peer.Groups, id)
		}
		if group, isGroup := f.find(subject).(*v1alpha1.Group); isGroup && change.Before == nil {
			plan.RecordCreated(&group.Status, id)
		}
	case account.Network:
		if change.Before == nil {
			remote.Networks = append(remote.Networks, netbird.Network{ID: id})
		}
		row(remote.Networks, id).NetworkSettings = after.NetworkSettings
	case account.Router:
		store(&remote.Routers, id, &netbird.Router{ID: id, RouterSettings: after.RouterSettings})
		network := row(remote.Networks, change.NetworkID)
		network.Routers = append(network.Routers, id).Sorted()
	case account.Resource:
		store(&remote.Resources, id, &netbird.Resource{ID: id, Type: typeOf(after.Address), ResourceSettings: after.ResourceSettings})
		f.leaveNetworks(id)
		network := row(remote.Networks, cmp.Or(change.MoveTo, change.NetworkID))
		network.Resources = append(network.Resources, id)
	case account.NewSetupKey:
		f.issue(f.find(subject).(*v1alpha1.SetupKey), id, after.SetupKeyRequest)
	case account.SetupKey:
		store(&remote.SetupKeys, id, &after.SetupKey)
	case account.Zone:
		if change.Before == nil {
			remote.Zones = append(remote.Zones, netbird.Zone{ID: id})
		}
		row(remote.Zones, id).ZoneSettings = after.ZoneSettings
	case account.Record:
		store(&row(remote.Zones, after.ZoneID).Records, id, &netbird.Record{ID: id, RecordSettings: after.RecordSettings})
		if zone, isZone := f.find(subject).(*v1alpha1.DNSZone); isZone && change.Before == nil {
			intent, _ := plan.RecordIntent(change)
			zone.Status.Records = append(zone.Status.Records, intent)
		}
	case account.Policy:
		store(&remote.Policies, id, &netbird.Policy{ID: id, PolicySettings: after.PolicySettings})
	case account.ProxyService:
		store(&remote.ProxyServices, id, &netbird.ProxyService{ID: id, State: netbird.ProxyServiceActive, Settings: after.Settings})
	}
}

func (f *fixture) deleteRow(change account.Change) {
	id, remote := change.ID(), &f.remote
	switch before := change.Before.(type) {
	case account.Group:
		store(&remote.Groups, id, nil)
	case account.Network:
		store(&remote.Networks, id, nil)
	case account.Router:
		store(&remote.Routers, id, nil)
	case account.Resource:
		store(&remote.Resources, id, nil)
	case account.SetupKey:
		store(&remote.SetupKeys, id, nil)
	case account.Zone:
		store(&remote.Zones, id, nil)
	case account.Record:
		store(&row(remote.Zones, before.ZoneID).Records, id, nil)
	case account.Policy:
		store(&remote.Policies, id, nil)
	case account.ProxyService:
		store(&remote.ProxyServices, id, nil)
	case account.Peer:
		store(&remote.Peers, id, nil)
	}
	f.leaveNetworks(id)
}

func (f *fixture) leaveNetworks(id string) {
	isIt := func(other string) bool { return other == id }
	for i := range f.remote.Networks {
		network := &f.remote.Networks[i]
		network.Routers, network.Resources = slices.DeleteFunc(network.Routers, isIt), slices.DeleteFunc(network.Resources, isIt)
	}
}

// listedNetworks adds the policies that name each network's resources, as NetBird's listing does.
func (f *fixture) listedNetworks() []netbird.Network {
	networks := slices.Clone(f.remote.Networks)
	for i := range networks {
		for _, policy := range f.remote.Policies {
			if to := policy.Rules[0].DestinationResource; to != nil && slices.Contains(networks[i].Resources, to.ID) {
				networks[i].Policies = append(networks[i].Policies, policy.ID)
			}
		}
	}
	return networks
}

func typeOf(address string) string {
	switch prefix, err := netip.ParsePrefix(address); {
	case err != nil:
		return "domain"
	case prefix.IsSingleIP():
		return "host"
	default:
		return "subnet"
	}
}

func (f *fixture) issue(object *v1alpha1.SetupKey, id string, request netbird.SetupKeyRequest) {
	plain := fmt.Sprintf("%05d000-0000-0000-0000-000000000000", f.created["key"])
	key := netbird.SetupKey{
		ID: id, Name: request.Name, Masked: plain[:5] + "****", AutoGroups: request.AutoGroups,
		UsageLimit: request.UsageLimit, Ephemeral: request.Ephemeral, AllowExtraDNSLabels: request.AllowExtraDNSLabels,
	}
	if request.ExpiresIn > 0 {
		key.Expires = f.now.Add(time.Duration(request.ExpiresIn) * time.Second)
	}
	f.remote.SetupKeys = append(f.remote.SetupKeys, key)
	f.put(f.settings.SecretWithKey(object, f.secretOf(object), id, []byte(plain)))
}

// refuseWrites has NetBird refuse the changes whose description holds the text.
func (f *fixture) refuseWrites(text string) {
	f.refuse = func(change account.Change) error {
		if !strings.Contains(describeChange(change), text) {
			return nil
		}
		return &netbird.Error{Class: netbird.Rejected, Message: "refused"}
	}
}
