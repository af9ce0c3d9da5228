package netbirdsim

import "time"

const (
	peerDNSDomain = "netbird.selfhosted"
	// ownerID is the human who made the account, and who is otherwise not modelled.
	ownerID = "seed-owner"
)

// account is the whole state. Every handler checks first and writes last, so a refusal leaves
// nothing behind.
type account struct {
	id        string
	createdAt time.Time
	// now is the time of the request being served.
	now      time.Time
	settings accountSettings
	auditLog []auditEvent

	users        table[*user]
	tokensByHash map[string]*token

	groups           table[*group]
	allGroup         *group
	groupsByName     index
	groupsByPeer     index
	groupsByResource index

	setupKeys         table[*setupKey]
	setupKeysBySecret map[string]*setupKey
	setupKeysByGroup  index

	peers               table[*peer]
	peersByWireGuardKey map[string]*peer
	peersByLabel        index
	addresses           *addressPool
	ephemeralLifetime   time.Duration
	offlineEphemerals   table[offlinePeer]

	networks        table[*network]
	routers         table[*router]
	routersByMember index
	resources       table[*resource]
	resourcesByName index

	zones            table[*zone]
	zonesByDomain    index
	nameserverGroups table[nameserverGroup]

	policies            table[*policy]
	policiesByReference index
	postureChecks       table[postureCheck]

	proxyClusters table[*proxyCluster]
	proxyTokens   table[*proxyToken]
	customDomains table[*customDomain]
	proxyServices table[*proxyService]
}

func newAccount(now time.Time, ephemeralLifetime time.Duration) *account {
	a := &account{
		id:                  newID(),
		createdAt:           now,
		now:                 now,
		tokensByHash:        map[string]*token{},
		groupsByName:        index{},
		groupsByPeer:        index{},
		groupsByResource:    index{},
		setupKeysBySecret:   map[string]*setupKey{},
		setupKeysByGroup:    index{},
		peersByWireGuardKey: map[string]*peer{},
		peersByLabel:        index{},
		addresses:           newAddressPool(),
		ephemeralLifetime:   ephemeralLifetime,
		routersByMember:     index{},
		resourcesByName:     index{},
		zonesByDomain:       index{},
		policiesByReference: index{},
	}
	a.allGroup = a.addGroup(groupRequest{Name: allGroupName})
	a.settings = a.defaultSettings()
	a.storePolicy(defaultPolicy(a.allGroup.id))
	return a
}
