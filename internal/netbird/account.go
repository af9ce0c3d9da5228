package netbird

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
)

const accountsRoute = "/accounts"

// AccountSettings are those settings of the account that can stop traffic. The zero value stops none.
// There is no call to write them: NetBird resets each setting that an update leaves out.
type AccountSettings struct {
	// IPv6Groups are the groups whose peers get an IPv6 address. It is nil if the server lacks the setting.
	IPv6Groups *IDs
	// RoutingPeerDNSOff has laptops resolve a resource's domain by themselves.
	RoutingPeerDNSOff bool
	PeerApproval      bool
	// PeerRanges are the CIDRs from which peers get their addresses.
	PeerRanges []netip.Prefix
}

type accountReply struct {
	ID       string `json:"id"`
	Settings struct {
		// It is null when IPv6 is off, which a pointer would not tell from an older server's silence.
		IPv6Groups     json.RawMessage `json:"ipv6_enabled_groups"`
		RoutingPeerDNS *bool           `json:"routing_peer_dns_resolution_enabled"`
		Range          string          `json:"network_range"`
		RangeV6        string          `json:"network_range_v6"`
		Extra          struct {
			PeerApproval bool `json:"peer_approval_enabled"`
		} `json:"extra"`
	} `json:"settings"`
}

func (a accountReply) Identity() string { return a.ID }

func (c *Client) AccountSettings(ctx context.Context) (AccountSettings, error) {
	// The guard asks the same route, so it goes first.
	if err := cmp.Or(c.admit(ctx, c.options.Token.current()), c.guarded.recentRefusal()); err != nil {
		return AccountSettings{}, err
	}
	accounts, err := list[accountReply](ctx, c, accountsRoute)
	if err != nil {
		return AccountSettings{}, err
	}
	op := call{method: http.MethodGet, route: accountsRoute}
	if len(accounts) != 1 {
		return AccountSettings{}, c.unreadable(op, errOddReply)
	}
	reply := accounts[0].Settings
	settings := AccountSettings{RoutingPeerDNSOff: reply.RoutingPeerDNS != nil && !*reply.RoutingPeerDNS, PeerApproval: reply.Extra.PeerApproval}
	for _, text := range []string{reply.Range, reply.RangeV6} {
		if prefix, err := netip.ParsePrefix(text); err == nil {
			settings.PeerRanges = append(settings.PeerRanges, prefix)
		}
	}
	if reply.IPv6Groups != nil {
		settings.IPv6Groups = &IDs{}
		if err := json.Unmarshal(reply.IPv6Groups, settings.IPv6Groups); err != nil {
			return AccountSettings{}, c.unreadable(op, err)
		}
	}
	return settings, nil
}

type ServerVersion struct {
	// Number is a release's, such as 0.77.1, or any other text, such as development.
	Number string `json:"management_current_version"`
	// Unreported says that the server lacks the call.
	Unreported bool `json:"-"`
}

// ServerVersion can take 10 s, because the server first looks for newer releases.
func (c *Client) ServerVersion(ctx context.Context) (version ServerVersion, err error) {
	err = c.do(ctx, call{method: http.MethodGet, route: "/instance/version"}, func(decoder *json.Decoder) error { return decoder.Decode(&version) })
	if IsUnknownRoute(err) {
		return ServerVersion{Unreported: true}, nil
	}
	return version, err
}

// IsUnknownRoute says whether a call got the 404 of a path that the server does not have.
func IsUnknownRoute(err error) bool {
	failure, answered := errors.AsType[*Error](err)
	return answered && failure.Class == Unavailable && failure.Status == http.StatusNotFound
}
