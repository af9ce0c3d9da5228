package account

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Empty returns the view of an account that has nothing, for a dry run without a server.
func Empty(options Options, readAt time.Time) *Account {
	a := New(nil, options)
	a.settings.end(netbird.AccountSettings{}, nil)
	a.version.end(netbird.ServerVersion{}, nil)
	a.AssumeEmpty(readAt)
	return a
}

// AssumeEmpty has the collections that were not listed count as empty.
func (a *Account) AssumeEmpty(at time.Time) {
	for _, l := range a.listings {
		if l.readAt.IsZero() {
			l.readAt, l.listedAt, l.failures, l.failure = at, at, 0, nil
		}
	}
}

// ReadSettings is for a reader that never calls Run. If they cannot be read, they are zero.
func (a *Account) ReadSettings(ctx context.Context) { a.settings.end(a.client.AccountSettings(ctx)) }

// Pretend changes the view as a write would, and sends nothing. It returns the row as NetBird would have it.
func (s *Session) Pretend(change Change) (saved Row) {
	a := s.account
	a.mu.Lock()
	var changed []wake.Topic
	if id := change.ID(); change.After == nil {
		changed = a.dropRow(id)
	} else {
		if id == "" {
			// It sorts after NetBird's own ids, as a newer one does.
			a.pretended++
			id = fmt.Sprintf("zz-planned-%07d", a.pretended)
		}
		saved, changed = a.putRow(id, change)
	}
	a.mu.Unlock()
	a.options.Hub.Publish(wake.Routine, s.watcher, changed...)
	return saved
}

// dropRow needs no kind, since ids are unique in an account.
func (a *Account) dropRow(id string) (changed []wake.Topic) {
	for _, record := range slices.Clone(a.records.index[Inside(id)]) {
		changed = append(changed, a.records.set(record, nil)...)
	}
	return slices.Concat(changed, a.groups.set(id, nil), a.networks.set(id, nil), a.children.set(id, nil), a.routers.set(id, nil), a.resources.set(id, nil),
		a.setupKeys.set(id, nil), a.zones.set(id, nil), a.records.set(id, nil), a.policies.set(id, nil), a.peers.set(id, nil), a.proxyServices.set(id, nil))
}

func stored[T Row](into *table[T], row T, more ...wake.Topic) (Row, []wake.Topic) {
	return row, append(into.set(row.Identity(), &row), more...)
}

func (a *Account) putRow(id string, change Change) (Row, []wake.Topic) {
	child := &Child{ID: id, NetworkID: cmp.Or(change.MoveTo, change.NetworkID)}
	switch row := change.After.(type) {
	case Group:
		return stored(a.groups, newGroup(netbird.Group{ID: id, Name: row.Name, Issued: cmp.Or(row.Issued, "api")}), a.join(id, change.AddPeers)...)
	case Network:
		network := a.newNetwork(netbird.Network{ID: id, NetworkSettings: row.NetworkSettings})
		network.HasPolicies = true
		return stored(a.networks, network)
	case Router:
		return stored(a.routers, newRouter(netbird.Router{ID: id, RouterSettings: row.RouterSettings}), a.children.set(id, child)...)
	case Resource:
		return stored(a.resources, newResource(netbird.Resource{ID: id, Type: resourceType(row.Address), ResourceSettings: row.ResourceSettings}), a.children.set(id, child)...)
	case NewSetupKey:
		return stored(a.setupKeys, newSetupKey(issued(id, row.SetupKeyRequest, a.groupListing().readAt)))
	case SetupKey:
		return stored(a.setupKeys, row)
	case Zone:
		return stored(a.zones, newZone(netbird.Zone{ID: id, ZoneSettings: row.ZoneSettings}))
	case Record:
		row.ID = id
		return stored(a.records, row)
	case Policy:
		return stored(a.policies, newPolicy(netbird.Policy{ID: id, PolicySettings: row.PolicySettings}))
	case ProxyService:
		return stored(a.proxyServices, newProxyService(netbird.ProxyService{ID: id, State: netbird.ProxyServiceActive, Settings: row.Settings}))
	case Peer:
		row.ID = id
		return stored(a.peers, row)
	case PostureCheck:
		row.ID = id
		return stored(a.postureChecks, row)
	case ProxyDomain:
		return stored(a.proxyDomains, row)
	default:
		return nil, nil
	}
}

func (a *Account) join(groupID string, peerIDs []string) (changed []wake.Topic) {
	for _, id := range peerIDs {
		if known := a.peers.rows[id]; known != nil {
			peer := *known
			peer.Groups = append(slices.Clip(peer.Groups), groupID)
			changed = append(changed, a.peers.set(id, &peer)...)
		}
	}
	return changed
}

func resourceType(address string) string {
	switch prefix, err := netip.ParsePrefix(address); {
	case err != nil:
		return "domain"
	case prefix.IsSingleIP():
		return "host"
	default:
		return "subnet"
	}
}

func issued(id string, request netbird.SetupKeyRequest, now time.Time) netbird.SetupKey {
	key := netbird.SetupKey{
		ID: id, Name: request.Name, Masked: "00000****", State: netbird.KeyValid, AutoGroups: request.AutoGroups,
		UsageLimit: request.UsageLimit, Ephemeral: request.Ephemeral, AllowExtraDNSLabels: request.AllowExtraDNSLabels,
	}
	if request.ExpiresIn > 0 {
		key.Expires = now.Add(time.Duration(request.ExpiresIn) * time.Second)
	}
	return key
}
