// Package account keeps a view of a NetBird account, so that reconcilers spend no requests on
// reading. One poller lists each collection in use, and every write goes through the view.
package account

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Collection is what one account-wide request lists.
type Collection string

// The collections.
const (
	Groups        Collection = "groups"
	Networks      Collection = "networks"
	Routers       Collection = "routers"
	Resources     Collection = "resources"
	SetupKeys     Collection = "setup-keys"
	Zones         Collection = "zones"
	Policies      Collection = "policies"
	PostureChecks Collection = "posture-checks"
	Peers         Collection = "peers"
	Users         Collection = "users"
	ProxyServices Collection = "reverse-proxy services"
	ProxyDomains  Collection = "reverse-proxy domains"

	// groupsInUse stands in for the groups until they have been listed for the first time.
	groupsInUse Collection = "groups in use"
)

// Options configure an Account. A reader that never calls Run needs only ClusterName.
type Options struct {
	ClusterName string
	// PreviousClusterName, in a marker, is read as ClusterName.
	PreviousClusterName string
	// Installation tells this cluster from another with the same name.
	Installation string
	// Publishes says that reverse-proxy services can have this cluster's marker.
	Publishes    bool
	SyncInterval time.Duration
	Hub          *wake.Hub
	Log          logr.Logger
	// Synced is called whenever a poll has read every collection in use.
	Synced func()
	// TokenExpires, if set, is told when the token ends, or a zero time once that is not known any more.
	TokenExpires func(time.Time)
}

// Account is the view. It is safe for concurrent use.
type Account struct {
	client  *netbird.Client
	options Options
	cluster Owner
	// rescheduled tells the poller that a listing has become due.
	rescheduled chan struct{}

	// locks keep writes apart that NetBird would mix up.
	locks keyLocks
	drift *driftLog

	mu          sync.RWMutex
	listings    []*listing
	recoveredAt time.Time
	// answeredAgainAt is when another listing last stopped failing while the groups still did.
	answeredAgainAt time.Time
	// pretended counts the rows that a dry run has made.
	pretended int

	groups        *table[Group]
	networks      *table[Network]
	children      *table[Child]
	routers       *table[Router]
	resources     *table[Resource]
	setupKeys     *table[SetupKey]
	zones         *table[Zone]
	records       *table[Record]
	policies      *table[Policy]
	postureChecks *table[PostureCheck]
	peers         *table[Peer]
	users         *table[User]
	proxyServices *table[ProxyService]
	proxyDomains  *table[ProxyDomain]

	settings *advisory[netbird.AccountSettings]
	version  *advisory[netbird.ServerVersion]
	token    *advisory[time.Time]
}

// New returns an empty view. Each collection is read when it is first needed.
func New(client *netbird.Client, options Options) *Account {
	if options.Hub == nil {
		options.Hub = wake.NewHub()
	}
	seen := &driftLog{rows: map[driftKey]drift{}}
	a := &Account{
		drift:       seen,
		client:      client,
		options:     options,
		cluster:     NewOwner(options.ClusterName, "", "", ""),
		rescheduled: make(chan struct{}, 1),

		groups:        newManagedTable[Group](string(Groups), seen),
		networks:      newManagedTable[Network](string(Networks), seen),
		children:      newTable[Child]("children"),
		routers:       newManagedTable[Router](string(Routers), seen),
		resources:     newManagedTable[Resource](string(Resources), seen),
		setupKeys:     newManagedTable[SetupKey](string(SetupKeys), seen),
		zones:         newManagedTable[Zone](string(Zones), seen),
		records:       newManagedTable[Record]("records", seen),
		policies:      newManagedTable[Policy](string(Policies), seen),
		postureChecks: newTable[PostureCheck](string(PostureChecks)),
		peers:         newTable[Peer](string(Peers)),
		users:         newTable[User](string(Users)),
		proxyServices: newManagedTable[ProxyService](string(ProxyServices), seen),
		proxyDomains:  newTable[ProxyDomain](string(ProxyDomains)),

		settings: newAdvisory("settings", pollsPerSettings, client.AccountSettings),
		version:  newAdvisory("version", pollsPerVersion, client.ServerVersion),
		token:    newAdvisory("token's expiry", int(tokenPeriod/cmp.Or(options.SyncInterval, tokenPeriod)), client.TokenExpiry),
	}
	a.token.changed = options.TokenExpires
	a.followRename()
	// What others refer to comes first, so that a poll's repairs see current ids.
	a.listings = []*listing{
		newListing(Groups, fetchInto(a.groups, a.listGroups, newGroup)),
		newListing(PostureChecks, fetchInto(a.postureChecks, client.PostureChecks, newPostureCheck)),
		newListing(Networks, fetchWith(client.Networks, a.storeNetworks)),
		newListing(Routers, fetchInto(a.routers, client.Routers, newRouter)),
		newListing(Resources, fetchInto(a.resources, client.Resources, newResource)),
		newListing(SetupKeys, fetchInto(a.setupKeys, client.SetupKeys, newSetupKey)),
		newListing(Zones, fetchWith(client.Zones, a.storeZones)),
		newListing(Policies, fetchInto(a.policies, client.Policies, newPolicy)),
		newListing(Peers, fetchInto(a.peers, client.Peers, newPeer)),
		newListing(Users, fetchInto(a.users, client.Users, newUser)),
		newListing(ProxyDomains, fetchInto(a.proxyDomains, client.ProxyDomains, newProxyDomain)),
		newListing(ProxyServices, fetchInto(a.proxyServices, client.ProxyServices, newProxyService)),
		newListing(groupsInUse, a.fetchGroupsInUse),
	}
	return a
}

// Owner returns the owner that stands for an object of this cluster.
func (a *Account) Owner(kind, namespace, name string) Owner {
	return NewOwner(a.options.ClusterName, kind, namespace, name)
}

// ID returns the id of the account that the view shows, or none while that is not known.
func (a *Account) ID() string { return a.client.AccountID() }

// Moved has everything read again, since the view is of another account.
func (a *Account) Moved() {
	for _, l := range a.listings {
		a.invalidate(l.collection)
	}
}

// IsOurs says whether a marker is of this cluster.
func (a *Account) IsOurs(marker Marker) bool { return marker.Cluster == a.cluster.Cluster }

// A fetcher lists a collection, and returns the step that stores the result while Account.mu is held.
type (
	fetcher func(context.Context) (storer, error)
	storer  func(startedAt time.Time) []wake.Topic
)

func fetchWith[Wire netbird.Identified](list func(context.Context) ([]Wire, error), store func([]Wire) storer) fetcher {
	return func(ctx context.Context) (storer, error) {
		items, err := list(ctx)
		return store(items), err
	}
}

func fetchInto[Wire netbird.Identified, T Row](into *table[T], list func(context.Context) ([]Wire, error), convert func(Wire) T) fetcher {
	return fetchWith(list, func(items []Wire) storer { return storeInto(into, items, convert) })
}

func storeInto[Wire netbird.Identified, T Row](into *table[T], items []Wire, convert func(Wire) T) storer {
	rows := make([]T, len(items))
	for i, item := range items {
		rows[i] = convert(item)
	}
	return func(startedAt time.Time) []wake.Topic { return into.replace(rows, startedAt) }
}

// listGroups stores which groups have peers ahead of the rest, because a laptop that enrols is no drift.
func (a *Account) listGroups(ctx context.Context) ([]netbird.Group, error) {
	listed, err := a.client.Groups(ctx)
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
	return listed, err
}

func (a *Account) fetchGroupsInUse(ctx context.Context) (storer, error) {
	store, err := fetchInto(a.groups, a.client.GroupsInUse, newGroup)(ctx)
	return func(startedAt time.Time) []wake.Topic {
		if !a.groupListing().readAt.IsZero() {
			return nil
		}
		return store(startedAt)
	}, err
}

func (a *Account) storeNetworks(items []netbird.Network) storer {
	var networks []Network
	var children []Child
	for _, item := range items {
		networks = append(networks, a.newNetwork(item))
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
