package netbirdsim

import (
	"cmp"
	"net/netip"
	"time"
)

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
	AgentNetworkOnly                bool           `json:"agent_network_only"`
	AutoUpdateAlways                bool           `json:"auto_update_always"`
	AutoUpdateVersion               string         `json:"auto_update_version"`
	DNSDomain                       string         `json:"dns_domain"`
	EmbeddedIDPEnabled              bool           `json:"embedded_idp_enabled"`
	Extra                           *extraSettings `json:"extra"`
	GroupsPropagationEnabled        bool           `json:"groups_propagation_enabled"`
	IPv6EnabledGroups               []string       `json:"ipv6_enabled_groups"`
	JWTAllowGroups                  []string       `json:"jwt_allow_groups"`
	JWTGroupsClaimName              string         `json:"jwt_groups_claim_name"`
	JWTGroupsEnabled                bool           `json:"jwt_groups_enabled"`
	LazyConnectionEnabled           bool           `json:"lazy_connection_enabled"`
	LocalAuthDisabled               bool           `json:"local_auth_disabled"`
	LocalMFAEnabled                 bool           `json:"local_mfa_enabled"`
	MetricsPushEnabled              bool           `json:"metrics_push_enabled"`
	NetworkRange                    netip.Prefix   `json:"network_range,omitzero"`
	NetworkRangeV6                  netip.Prefix   `json:"network_range_v6,omitzero"`
	PeerExposeEnabled               bool           `json:"peer_expose_enabled"`
	PeerExposeGroups                []string       `json:"peer_expose_groups"`
	PeerInactivityExpiration        int            `json:"peer_inactivity_expiration"`
	PeerInactivityExpirationEnabled bool           `json:"peer_inactivity_expiration_enabled"`
	PeerLoginExpiration             int            `json:"peer_login_expiration"`
	PeerLoginExpirationEnabled      bool           `json:"peer_login_expiration_enabled"`
	RegularUsersViewBlocked         bool           `json:"regular_users_view_blocked"`
	RoutingPeerDNSResolutionEnabled bool           `json:"routing_peer_dns_resolution_enabled"`
}

type extraSettings struct {
	NetworkTrafficLogsEnabled          bool     `json:"network_traffic_logs_enabled"`
	NetworkTrafficLogsGroups           []string `json:"network_traffic_logs_groups"`
	NetworkTrafficPacketCounterEnabled bool     `json:"network_traffic_packet_counter_enabled"`
	PeerApprovalEnabled                bool     `json:"peer_approval_enabled"`
	UserApprovalRequired               bool     `json:"user_approval_required"`
}

func (a *account) defaultSettings() accountSettings {
	return accountSettings{
		AutoUpdateVersion:               "disabled",
		Extra:                           &extraSettings{UserApprovalRequired: true},
		GroupsPropagationEnabled:        true,
		IPv6EnabledGroups:               []string{a.allGroup.id},
		JWTAllowGroups:                  []string{},
		LazyConnectionEnabled:           true,
		PeerInactivityExpiration:        600,
		PeerLoginExpiration:             86400,
		PeerLoginExpirationEnabled:      true,
		RegularUsersViewBlocked:         true,
		RoutingPeerDNSResolutionEnabled: true,
	}
}

func (a *account) view() accountView {
	view := accountView{ID: a.id, CreatedAt: a.createdAt, CreatedBy: ownerID, Domain: peerDNSDomain, Settings: a.settings}
	view.Onboarding.OnboardingFlowPending, view.Onboarding.SignupFormPending = true, true
	return view
}

func (a *account) listAccounts(*call) ([]accountView, *refusal) {
	view := a.view()
	view.Settings.NetworkRange, view.Settings.NetworkRangeV6 = a.addresses.v4, a.addresses.v6
	return []accountView{view}, nil
}

type accountRequest struct {
	Settings accountSettings `json:"settings"`
}

// updateAccount resets every setting that the request leaves out, except those under extra. The
// settings are only stored: peers keep their addresses and names.
func (a *account) updateAccount(_ *call, request accountRequest) (accountView, *refusal) {
	settings := request.Settings
	if time.Duration(settings.PeerLoginExpiration)*time.Second < time.Hour {
		return accountView{}, invalid("peer login expiration can't be smaller than one hour")
	}
	settings.Extra, settings.EmbeddedIDPEnabled = cmp.Or(settings.Extra, a.settings.Extra), false
	settings.JWTAllowGroups = append([]string{}, settings.JWTAllowGroups...)
	a.settings = settings
	return a.view(), nil
}

type versionView struct {
	Current         string `json:"management_current_version"`
	UpdateAvailable bool   `json:"management_update_available"`
}

func serverVersion(*call) (versionView, *refusal) { return versionView{Current: "0.77.1"}, nil }
