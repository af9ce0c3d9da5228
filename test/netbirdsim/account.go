package netbirdsim

import (
	"net/netip"
	"time"
)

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
	now time.Time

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
	a.storePolicy(defaultPolicy(a.allGroup.id))
	return a
}

type accountView struct {
	ID             string    `json:"id"`
	CreatedAt      time.Time `json:"created_at"`
	CreatedBy      string    `json:"created_by"`
	Domain         string    `json:"domain"`
	DomainCategory string    `json:"domain_category"`
	Onboarding     struct {
		OnboardingFlowPending bool `json:"onboarding_flow_pending"`
		SignupFormPending     bool `json:"signup_form_pending"`
	} `json:"onboarding"`
	Settings accountSettings `json:"settings"`
}

type accountSettings struct {
	AgentNetworkOnly                bool          `json:"agent_network_only"`
	AutoUpdateAlways                bool          `json:"auto_update_always"`
	AutoUpdateVersion               string        `json:"auto_update_version"`
	DNSDomain                       string        `json:"dns_domain"`
	EmbeddedIDPEnabled              bool          `json:"embedded_idp_enabled"`
	Extra                           extraSettings `json:"extra"`
	GroupsPropagationEnabled        bool          `json:"groups_propagation_enabled"`
	IPv6EnabledGroups               []string      `json:"ipv6_enabled_groups"`
	JWTAllowGroups                  []string      `json:"jwt_allow_groups"`
	JWTGroupsClaimName              string        `json:"jwt_groups_claim_name"`
	JWTGroupsEnabled                bool          `json:"jwt_groups_enabled"`
	LazyConnectionEnabled           bool          `json:"lazy_connection_enabled"`
	LocalAuthDisabled               bool          `json:"local_auth_disabled"`
	LocalMFAEnabled                 bool          `json:"local_mfa_enabled"`
	MetricsPushEnabled              bool          `json:"metrics_push_enabled"`
	NetworkRange                    netip.Prefix  `json:"network_range"`
	NetworkRangeV6                  netip.Prefix  `json:"network_range_v6"`
	PeerExposeEnabled               bool          `json:"peer_expose_enabled"`
	PeerExposeGroups                []string      `json:"peer_expose_groups"`
	PeerInactivityExpiration        int           `json:"peer_inactivity_expiration"`
	PeerInactivityExpirationEnabled bool          `json:"peer_inactivity_expiration_enabled"`
	PeerLoginExpiration             int           `json:"peer_login_expiration"`
	PeerLoginExpirationEnabled      bool          `json:"peer_login_expiration_enabled"`
	RegularUsersViewBlocked         bool          `json:"regular_users_view_blocked"`
	RoutingPeerDNSResolutionEnabled bool          `json:"routing_peer_dns_resolution_enabled"`
}

type extraSettings struct {
	NetworkTrafficLogsEnabled          bool     `json:"network_traffic_logs_enabled"`
	NetworkTrafficLogsGroups           []string `json:"network_traffic_logs_groups"`
	NetworkTrafficPacketCounterEnabled bool     `json:"network_traffic_packet_counter_enabled"`
	PeerApprovalEnabled                bool     `json:"peer_approval_enabled"`
	UserApprovalRequired               bool     `json:"user_approval_required"`
}

// listAccounts shows the settings of a new account; nothing here changes them.
func (a *account) listAccounts(*call) ([]accountView, *refusal) {
	view := accountView{ID: a.id, CreatedAt: a.createdAt, CreatedBy: ownerID, Domain: peerDNSDomain}
	view.Onboarding.OnboardingFlowPending, view.Onboarding.SignupFormPending = true, true
	view.Settings = accountSettings{
		AutoUpdateVersion:               "disabled",
		Extra:                           extraSettings{UserApprovalRequired: true},
		GroupsPropagationEnabled:        true,
		IPv6EnabledGroups:               []string{a.allGroup.id},
		JWTAllowGroups:                  []string{},
		LazyConnectionEnabled:           true,
		NetworkRange:                    a.addresses.v4,
		NetworkRangeV6:                  a.addresses.v6,
		PeerInactivityExpiration:        600,
		PeerLoginExpiration:             86400,
		PeerLoginExpirationEnabled:      true,
		RegularUsersViewBlocked:         true,
		RoutingPeerDNSResolutionEnabled: true,
	}
	return []accountView{view}, nil
}
