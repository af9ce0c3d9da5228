package netbirdserver

import (
	"context"
	"fmt"
	"net/http"
)

// Settings are the account's settings by their names in the API, so that those which no test knows are kept too.
type Settings map[string]any

// SetIPv6Groups gives IPv6 to the peers of these groups alone. None turns it off.
func (s Settings) SetIPv6Groups(ids ...string) { s["ipv6_enabled_groups"] = append([]string{}, ids...) }

// SetRoutingPeerDNS says whether routing peers resolve the domains of resources.
func (s Settings) SetRoutingPeerDNS(on bool) { s["routing_peer_dns_resolution_enabled"] = on }

// SetPeerApproval says whether new peers need approval. Only NetBird Cloud acts on it.
func (s Settings) SetPeerApproval(on bool) { s["extra"].(map[string]any)["peer_approval_enabled"] = on }

// EditSettings reads the settings and writes all of them back, because NetBird resets those that an update leaves out.
func (d *Dashboard) EditSettings(ctx context.Context, edit func(Settings)) error {
	var accounts []struct {
		ID       string   `json:"id"`
		Settings Settings `json:"settings"`
	}
	if err := d.call(ctx, http.MethodGet, "/accounts", nil, &accounts); err != nil {
		return err
	}
	if len(accounts) != 1 {
		return fmt.Errorf("the token has %d accounts, not one", len(accounts))
	}
	edit(accounts[0].Settings)
	return d.call(ctx, http.MethodPut, "/accounts/"+accounts[0].ID, map[string]Settings{"settings": accounts[0].Settings}, nil)
}

// AccountID returns the id of the server's one account.
func (d *Dashboard) AccountID(ctx context.Context) (string, error) {
	var accounts [1]struct{ ID string }
	err := d.call(ctx, http.MethodGet, "/accounts", nil, &accounts)
	return accounts[0].ID, err
}
