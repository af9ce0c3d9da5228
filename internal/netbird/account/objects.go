package account

import (
	"context"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Each Save method replaces the object with the given id, or creates one if the id is empty.

// SaveGroup creates a group, or renames one and keeps its members.
func (s *Session) SaveGroup(ctx context.Context, id, name string) (Group, error) {
	return upsert[Group]{
		change: saving("group", name, id), affects: []Collection{Groups}, into: s.account.groups,
		request: func(ctx context.Context) (Group, error) {
			if id == "" {
				group, err := s.account.client.CreateGroup(ctx, name)
				return newGroup(group), err
			}
			group, err := s.account.client.RenameGroup(ctx, id, name)
			return newGroup(group), err
		},
	}.run(ctx, s)
}

// DropGroupResource takes a resource's id out of a group.
func (s *Session) DropGroupResource(ctx context.Context, group Group, resourceID string) (Group, error) {
	return upsert[Group]{
		change: saving("group", group.Name, group.ID), affects: []Collection{Groups}, into: s.account.groups,
		request: func(ctx context.Context) (Group, error) {
			edited, err := s.account.client.DropGroupResource(ctx, group.ID, resourceID)
			return newGroup(edited), err
		},
	}.run(ctx, s)
}

// AddGroupPeers puts peers in a group. The peers are listed again, since their rows are what shows it.
func (s *Session) AddGroupPeers(ctx context.Context, group Group, peerIDs []string) (Group, error) {
	return upsert[Group]{
		change: saving("group", group.Name, group.ID), affects: []Collection{Groups, Peers}, into: s.account.groups,
		request: func(ctx context.Context) (Group, error) {
			edited, err := s.account.client.AddGroupPeers(ctx, group.ID, peerIDs)
			if err == nil {
				s.Distrust(Peers)
			}
			return newGroup(edited), err
		},
	}.run(ctx, s)
}

// DeleteGroup deletes a group.
func (s *Session) DeleteGroup(ctx context.Context, group Group) error {
	return removal{"group", group.Name, group.ID, []Collection{Groups}, s.account.client.DeleteGroup, s.account.groups.drop}.run(ctx, s)
}

// CreateSetupKey returns a new key and its secret, which the view does not keep.
func (s *Session) CreateSetupKey(ctx context.Context, request netbird.SetupKeyRequest) (key SetupKey, secret []byte, err error) {
	key, err = upsert[SetupKey]{
		change: saving("setup key", request.Name, ""), affects: []Collection{SetupKeys}, into: s.account.setupKeys,
		request: func(ctx context.Context) (SetupKey, error) {
			created, plain, err := s.account.client.CreateSetupKey(ctx, request)
			secret = plain
			return newSetupKey(created), err
		},
	}.run(ctx, s)
	return key, secret, err
}

// SetSetupKeyGroups changes the groups that a key gives to new peers.
func (s *Session) SetSetupKeyGroups(ctx context.Context, key SetupKey, groups []string) (SetupKey, error) {
	return upsert[SetupKey]{
		change: saving("setup key", key.Name, key.ID), affects: []Collection{SetupKeys}, into: s.account.setupKeys,
		request: func(ctx context.Context) (SetupKey, error) {
			updated, err := s.account.client.SetSetupKeyGroups(ctx, key.SetupKey, groups)
			return newSetupKey(updated), err
		},
	}.run(ctx, s)
}

// DeleteSetupKey deletes a key.
func (s *Session) DeleteSetupKey(ctx context.Context, key SetupKey) error {
	return removal{"setup key", key.Name, key.ID, []Collection{SetupKeys}, s.account.client.DeleteSetupKey, s.account.setupKeys.drop}.run(ctx, s)
}

// SaveNetwork writes a network.
func (s *Session) SaveNetwork(ctx context.Context, id string, settings netbird.NetworkSettings) (Network, error) {
	return upsert[Network]{
		change: saving("network", settings.Name, id), affects: []Collection{Networks}, into: s.account.networks,
		request: func(ctx context.Context) (Network, error) {
			network, err := s.account.client.SaveNetwork(ctx, id, settings)
			return s.account.newNetwork(network), err
		},
	}.run(ctx, s)
}

// DeleteNetwork deletes a network. NetBird deletes its children too, so check first that it has none.
func (s *Session) DeleteNetwork(ctx context.Context, network Network) error {
	return removal{"network", network.Name, network.ID, []Collection{Networks}, s.account.client.DeleteNetwork, s.account.networks.drop}.run(ctx, s)
}

// SaveRouter writes a router entry.
func (s *Session) SaveRouter(ctx context.Context, networkID, id string, settings netbird.RouterSettings) (Router, error) {
	return upsert[Router]{
		change: saving("router entry", "", id), affects: []Collection{Routers, Networks}, into: s.account.routers, networkID: networkID,
		request: func(ctx context.Context) (Router, error) {
			router, err := s.account.client.SaveRouter(ctx, networkID, id, settings)
			return newRouter(router), err
		},
	}.run(ctx, s)
}

// DeleteRouter deletes a router entry.
func (s *Session) DeleteRouter(ctx context.Context, networkID, id string) error {
	return removal{
		noun: "router entry", id: id, affects: []Collection{Routers, Networks},
		request: func(ctx context.Context, id string) error { return s.account.client.DeleteRouter(ctx, networkID, id) },
		drop: func(id string) []wake.Topic {
			return append(s.account.routers.drop(id), s.account.children.drop(id)...)
		},
	}.run(ctx, s)
}

// SaveResource writes a resource, and moves it to the network if it is in another.
func (s *Session) SaveResource(ctx context.Context, networkID, id string, settings netbird.ResourceSettings) (Resource, error) {
	return upsert[Resource]{
		change: saving("resource", settings.Name, id), affects: []Collection{Resources, Networks}, into: s.account.resources, networkID: networkID,
		request: func(ctx context.Context) (Resource, error) {
			resource, err := s.account.client.SaveResource(ctx, networkID, id, settings)
			return newResource(resource), err
		},
	}.run(ctx, s)
}

// DeleteResource deletes a resource.
func (s *Session) DeleteResource(ctx context.Context, networkID string, resource Resource) error {
	return removal{
		noun: "resource", name: resource.Name, id: resource.ID, affects: []Collection{Resources, Networks},
		request: func(ctx context.Context, id string) error { return s.account.client.DeleteResource(ctx, networkID, id) },
		drop: func(id string) []wake.Topic {
			return append(s.account.resources.drop(id), s.account.children.drop(id)...)
		},
	}.run(ctx, s)
}

// SaveZone writes a zone's settings.
func (s *Session) SaveZone(ctx context.Context, id string, settings netbird.ZoneSettings) (Zone, error) {
	return upsert[Zone]{
		change: saving("zone", settings.Domain, id), affects: []Collection{Zones}, into: s.account.zones,
		request: func(ctx context.Context) (Zone, error) {
			zone, err := s.account.client.SaveZone(ctx, id, settings)
			return newZone(zone), err
		},
	}.run(ctx, s)
}

// DeleteZone deletes a zone. NetBird deletes its records too, so check first that they are ours.
func (s *Session) DeleteZone(ctx context.Context, zone Zone) error {
	return removal{
		noun: "zone", name: zone.Domain, id: zone.ID, affects: []Collection{Zones}, request: s.account.client.DeleteZone,
		drop: func(id string) []wake.Topic {
			changed := s.account.zones.drop(id)
			for _, recordID := range slices.Clone(s.account.records.index[Inside(id)]) {
				changed = append(changed, s.account.records.drop(recordID)...)
			}
			return changed
		},
	}.run(ctx, s)
}

// SaveRecord writes a DNS record.
func (s *Session) SaveRecord(ctx context.Context, zoneID, id string, settings netbird.RecordSettings) (Record, error) {
	return upsert[Record]{
		change: saving(settings.Type+" record", settings.Name, id), affects: []Collection{Zones}, into: s.account.records,
		request: func(ctx context.Context) (Record, error) {
			record, err := s.account.client.SaveRecord(ctx, zoneID, id, settings)
			return Record{record, zoneID}, err
		},
	}.run(ctx, s)
}

// DeleteRecord deletes a DNS record.
func (s *Session) DeleteRecord(ctx context.Context, record Record) error {
	return removal{
		noun: record.Type + " record", name: record.Name, id: record.ID, affects: []Collection{Zones}, drop: s.account.records.drop,
		request: func(ctx context.Context, id string) error {
			return s.account.client.DeleteRecord(ctx, record.ZoneID, id)
		},
	}.run(ctx, s)
}

// SavePolicy writes a policy. Compare the result with the settings: NetBird drops what it does not know.
func (s *Session) SavePolicy(ctx context.Context, id string, settings netbird.PolicySettings) (Policy, error) {
	return upsert[Policy]{
		change: saving("policy", settings.Name, id), affects: []Collection{Policies}, into: s.account.policies,
		request: func(ctx context.Context) (Policy, error) {
			policy, err := s.account.client.SavePolicy(ctx, id, settings)
			return newPolicy(policy), err
		},
	}.run(ctx, s)
}

// DeletePolicy deletes a policy.
func (s *Session) DeletePolicy(ctx context.Context, policy Policy) error {
	return removal{"policy", policy.Name, policy.ID, []Collection{Policies}, s.account.client.DeletePolicy, s.account.policies.drop}.run(ctx, s)
}

// DeletePeer deletes a peer.
func (s *Session) DeletePeer(ctx context.Context, peer Peer) error {
	return removal{"peer", peer.Hostname, peer.ID, []Collection{Peers}, s.account.client.DeletePeer, s.account.peers.drop}.run(ctx, s)
}
