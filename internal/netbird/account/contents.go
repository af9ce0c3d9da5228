package account

import (
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Contents are the listings of an account as plain values, for planning without a server.
type Contents struct {
	Groups        []netbird.Group
	Networks      []netbird.Network
	Routers       []netbird.Router
	Resources     []netbird.Resource
	SetupKeys     []netbird.SetupKey
	Zones         []netbird.Zone
	Policies      []netbird.Policy
	PostureChecks []netbird.PostureCheck
	Peers         []netbird.Peer
	Users         []netbird.User
	ProxyServices []netbird.ProxyService
	ProxyDomains  []netbird.ProxyDomain
	// Settings and Version are nil while their first request is under way.
	Settings    *netbird.AccountSettings
	Version     *netbird.ServerVersion
	TokenExpiry time.Time

	// ReadAt is when they were listed.
	ReadAt time.Time
	// Stale collections show their rows, and are not current. Unread ones show none.
	Stale, Unread []Collection
}

// Snapshot returns a view of the contents.
func (c Contents) Snapshot(options Options) *Snapshot {
	a := New(nil, options)
	for collection, store := range map[Collection]storer{
		Groups:        storeInto(a.groups, c.Groups, newGroup),
		Networks:      a.storeNetworks(c.Networks),
		Routers:       storeInto(a.routers, c.Routers, newRouter),
		Resources:     storeInto(a.resources, c.Resources, newResource),
		SetupKeys:     storeInto(a.setupKeys, c.SetupKeys, newSetupKey),
		Zones:         a.storeZones(c.Zones),
		Policies:      storeInto(a.policies, c.Policies, newPolicy),
		PostureChecks: storeInto(a.postureChecks, c.PostureChecks, newPostureCheck),
		Peers:         storeInto(a.peers, c.Peers, newPeer),
		Users:         storeInto(a.users, c.Users, newUser),
		ProxyServices: storeInto(a.proxyServices, c.ProxyServices, newProxyService),
		ProxyDomains:  storeInto(a.proxyDomains, c.ProxyDomains, newProxyDomain),
	} {
		l := a.listing(collection)
		if !slices.Contains(c.Unread, collection) {
			store(c.ReadAt)
			l.readAt, l.listedAt = c.ReadAt, c.ReadAt
		}
		if slices.Contains(c.Stale, collection) {
			l.staleAt = c.ReadAt
		}
	}
	if c.Settings != nil {
		a.settings.end(*c.Settings, nil)
	}
	a.token.end(c.TokenExpiry, nil)
	if c.Version != nil {
		a.version.end(*c.Version, nil)
	}
	return a.Open(nil, nil).Snapshot()
}
