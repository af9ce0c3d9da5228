// Package account keeps a view of a NetBird account, so that reconcilers spend no requests on
// reading. One poller lists each collection in use, and every write goes through the view.
package account

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Collection is what one account-wide request lists.
type Collection string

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

	ProxyTokens      Collection = "reverse-proxy tokens"
	NameserverGroups Collection = "nameserver groups"
	// GroupsInUse stands in for the groups until they have been listed for the first time.
	GroupsInUse Collection = "groups in use"
)

// Collections has what others refer to first, so that a poll's repairs see current ids.
var Collections = []Collection{Groups, PostureChecks, Networks, Routers, Resources, SetupKeys, Zones, Policies, Peers, Users, ProxyDomains, ProxyServices, ProxyTokens, NameserverGroups}

// Options configure an Account. A reader that never calls Run needs only ClusterName.
type Options struct {
	ClusterName string
	// PreviousClusterName, in a marker, is read as ClusterName.
	PreviousClusterName string
	// Installation tells this cluster from another with the same name.
	Installation string
	// Publishes has the first poll look for this cluster's marker on reverse-proxy services too.
	Publishes    bool
	SyncInterval time.Duration
	Hub          *wake.Hub
	Log          logr.Logger
	// Now is the clock, if not the system's.
	Now func() time.Time
	// Synced is called whenever a poll has read every collection in use.
	Synced func()
	// TokenExpires, if set, is told when the token ends, or a zero time once that is not known any more.
	TokenExpires func(time.Time)
}

// Account is the view. It is safe for concurrent use.
type Account struct {
	server  Server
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

	groups           *table[Group]
	networks         *table[Network]
	children         *table[Child]
	routers          *table[Router]
	resources        *table[Resource]
	setupKeys        *table[SetupKey]
	zones            *table[Zone]
	records          *table[Record]
	policies         *table[Policy]
	postureChecks    *table[PostureCheck]
	peers            *table[Peer]
	users            *table[User]
	proxyServices    *table[ProxyService]
	proxyDomains     *table[ProxyDomain]
	proxyTokens      *table[ProxyToken]
	nameserverGroups *table[NameserverGroup]

	settings *advisory[netbird.AccountSettings]
	version  *advisory[netbird.ServerVersion]
	token    *advisory[time.Time]
}

// New returns an empty view. Each collection is read when it is first needed.
func New(server Server, options Options) *Account {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Hub == nil {
		options.Hub = wake.NewHub()
	}
	seen := &driftLog{rows: map[driftKey]drift{}}
	a := &Account{
		drift:       seen,
		server:      server,
		options:     options,
		cluster:     NewOwner(options.ClusterName, "", "", ""),
		rescheduled: make(chan struct{}, 1),

		groups:           newManagedTable[Group](string(Groups), seen),
		networks:         newManagedTable[Network](string(Networks), seen),
		children:         newTable[Child]("children"),
		routers:          newManagedTable[Router](string(Routers), seen),
		resources:        newManagedTable[Resource](string(Resources), seen),
		setupKeys:        newManagedTable[SetupKey](string(SetupKeys), seen),
		zones:            newManagedTable[Zone](string(Zones), seen),
		records:          newManagedTable[Record]("records", seen),
		policies:         newManagedTable[Policy](string(Policies), seen),
		postureChecks:    newTable[PostureCheck](string(PostureChecks)),
		peers:            newTable[Peer](string(Peers)),
		users:            newTable[User](string(Users)),
		proxyServices:    newManagedTable[ProxyService](string(ProxyServices), seen),
		proxyDomains:     newTable[ProxyDomain](string(ProxyDomains)),
		proxyTokens:      newManagedTable[ProxyToken](string(ProxyTokens), seen),
		nameserverGroups: newManagedTable[NameserverGroup](string(NameserverGroups), seen),

		settings: newAdvisory("settings", pollsPerSettings, Server.AccountSettings),
		version:  newAdvisory("version", pollsPerVersion, Server.ServerVersion),
		token:    newAdvisory("token's expiry", int(tokenPeriod/cmp.Or(options.SyncInterval, tokenPeriod)), Server.TokenExpiry),
	}
	a.token.changed = options.TokenExpires
	a.readMarkers()
	for _, collection := range append(slices.Clip(Collections), GroupsInUse) {
		a.listings = append(a.listings, &listing{collection: collection, turn: make(chan struct{}, 1), early: rate.NewLimiter(rate.Every(earlyPeriod), earlyBurst)})
	}
	return a
}

func (a *Account) Owner(kind, namespace, name string) Owner {
	return NewOwner(a.options.ClusterName, kind, namespace, name)
}

// ID returns the id of the account that the view shows, or none while that is not known.
func (a *Account) ID() string { return a.server.AccountID() }

// Moved has everything read again, since the view is of another account.
func (a *Account) Moved() {
	for _, l := range a.listings {
		a.invalidate(l.collection)
	}
}

func (a *Account) IsOurs(marker Marker) bool { return marker.Cluster == a.cluster.Cluster }
