package account

import (
	"cmp"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// A storer puts a listing in the view. Account.mu must be held.
type storer func(startedAt time.Time) []wake.Topic

func (a *Account) storerOf(collection Collection, listed Contents) storer {
	switch collection {
	case Groups:
		a.notePeers(listed.Groups)
		return storeInto(a.groups, listed.Groups, newGroup)
	case GroupsInUse:
		return a.storeGroupsInUse(listed.Groups)
	case Networks:
		return a.storeNetworks(listed.Networks)
	case Routers:
		return storeInto(a.routers, listed.Routers, newRouter)
	case Resources:
		return storeInto(a.resources, listed.Resources, newResource)
	case SetupKeys:
		return storeInto(a.setupKeys, listed.SetupKeys, newSetupKey)
	case Zones:
		return a.storeZones(listed.Zones)
	case Policies:
		return storeInto(a.policies, listed.Policies, newPolicy)
	case PostureChecks:
		return storeInto(a.postureChecks, listed.PostureChecks, newPostureCheck)
	case Peers:
		return storeInto(a.peers, listed.Peers, newPeer)
	case Users:
		return storeInto(a.users, listed.Users, newUser)
	case ProxyTokens:
		return storeInto(a.proxyTokens, listed.ProxyTokens, newProxyToken)
	case NameserverGroups:
		return storeInto(a.nameserverGroups, listed.NameserverGroups, newNameserverGroup)
	case ProxyServices:
		return storeInto(a.proxyServices, listed.ProxyServices, newProxyService)
	default:
		return storeInto(a.proxyDomains, listed.ProxyDomains, newProxyDomain)
	}
}

func storeInto[Wire netbird.Identified, T Row](into *table[T], items []Wire, convert func(Wire) T) storer {
	rows := make([]T, len(items))
	for i, item := range items {
		rows[i] = convert(item)
	}
	return func(startedAt time.Time) []wake.Topic { return into.replace(rows, startedAt) }
}

// notePeers stores which groups have peers ahead of the rest, because a laptop that enrols is no drift.
func (a *Account) notePeers(listed []netbird.Group) {
	var changed []wake.Topic
	a.mu.Lock()
	for _, group := range listed {
		if known := a.groups.rows[group.ID]; known != nil && known.HasPeers != group.HasPeers {
			next := *known
			next.HasPeers = group.HasPeers
			changed = append(changed, a.groups.set(group.ID, &next)...)
		}
	}
	a.mu.Unlock()
	a.options.Hub.Publish(wake.Routine, nil, changed...)
}

func (a *Account) storeGroupsInUse(items []netbird.Group) storer {
	return func(startedAt time.Time) []wake.Topic {
		if !a.groupListing().readAt.IsZero() {
			return nil
		}
		return storeInto(a.groups, items, newGroup)(startedAt)
	}
}

func (a *Account) storeNetworks(items []netbird.Network) storer {
	var networks []Network
	var children []Child
	for _, item := range items {
		networks = append(networks, networkOf(item))
		for _, id := range slices.Concat(item.Routers, item.Resources) {
			children = append(children, Child{ID: id, NetworkID: item.ID})
		}
	}
	return func(startedAt time.Time) []wake.Topic {
		return append(a.networks.replace(networks, startedAt), a.children.replace(children, startedAt)...)
	}
}

func (a *Account) storeZones(items []netbird.Zone) storer {
	var zones []Zone
	var records []Record
	for _, item := range items {
		zones = append(zones, newZone(item))
		for _, record := range item.Records {
			records = append(records, Record{record, item.ID})
		}
	}
	return func(startedAt time.Time) []wake.Topic {
		return append(a.zones.replace(zones, startedAt), a.records.replace(records, startedAt)...)
	}
}

// storeReply puts the row that a write returned in the view, and returns it with its marker read. Account.mu must be held.
func (a *Account) storeReply(change Change, reply Row, watch func(wake.Topic)) (Row, []wake.Topic) {
	var saved Row
	var changed []wake.Topic
	var topic wake.Topic
	switch now := a.options.Now(); row := reply.(type) {
	case Group:
		saved, topic, changed = a.groups.put(newGroup(row.Group), now)
	case Network:
		saved, topic, changed = a.networks.put(row, now)
	case Router:
		saved, topic, changed = a.routers.put(row, now)
	case Resource:
		saved, topic, changed = a.resources.put(newResource(row.Resource), now)
	case SetupKey:
		saved, topic, changed = a.setupKeys.put(newSetupKey(row.SetupKey), now)
	case Zone:
		saved, topic, changed = a.zones.put(row.With(row.ZoneSettings), now)
	case Record:
		saved, topic, changed = a.records.put(row, now)
	case Policy:
		saved, topic, changed = a.policies.put(newPolicy(row.Policy), now)
	case ProxyToken:
		saved, topic, changed = a.proxyTokens.put(newProxyToken(row.ProxyToken), now)
	case NameserverGroup:
		saved, topic, changed = a.nameserverGroups.put(newNameserverGroup(row.NameserverGroup), now)
	case ProxyService:
		row.Marker = markerOf(row.Settings.Name)
		saved, topic, changed = a.proxyServices.put(row, now)
	}
	watch(topic)
	switch reply.(type) {
	case Router, Resource:
		_, _, placed := a.children.put(Child{ID: reply.Identity(), NetworkID: cmp.Or(change.MoveTo, change.NetworkID)}, a.options.Now())
		changed = append(changed, placed...)
	}
	return saved, changed
}

// dropRow takes a deleted row out of the view. Account.mu must be held.
func (a *Account) dropRow(row Row) []wake.Topic {
	switch id, now := row.Identity(), a.options.Now(); row.(type) {
	case Group:
		return a.groups.drop(id, now)
	case Network:
		return a.networks.drop(id, now)
	case Router:
		return append(a.routers.drop(id, now), a.children.drop(id, now)...)
	case Resource:
		return append(a.resources.drop(id, now), a.children.drop(id, now)...)
	case SetupKey:
		return a.setupKeys.drop(id, now)
	case Zone:
		changed := a.zones.drop(id, now)
		for _, recordID := range slices.Clone(a.records.index[Inside(id)]) {
			changed = append(changed, a.records.drop(recordID, now)...)
		}
		return changed
	case Record:
		return a.records.drop(id, now)
	case Policy:
		return a.policies.drop(id, now)
	case Peer:
		return a.peers.drop(id, now)
	case ProxyToken:
		return a.proxyTokens.drop(id, now)
	case NameserverGroup:
		return a.nameserverGroups.drop(id, now)
	default:
		return a.proxyServices.drop(id, now)
	}
}
