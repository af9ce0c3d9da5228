package netbirdserver

import (
	"context"
	"net/http"
)

// ProxyService maps a domain under a reverse proxy to targets.
type ProxyService struct {
	ID             string        `json:"id,omitempty"`
	Name           string        `json:"name"`
	Domain         string        `json:"domain"`
	Enabled        bool          `json:"enabled"`
	PassHostHeader bool          `json:"pass_host_header"`
	Private        bool          `json:"private"`
	AccessGroups   IDs           `json:"access_groups,omitempty"`
	Auth           ProxyAuth     `json:"auth"`
	Restrictions   Restrictions  `json:"access_restrictions,omitzero"`
	Targets        []ProxyTarget `json:"targets"`
}

// ProxyAuth has the ways into a service. A secret is read as empty.
type ProxyAuth struct {
	SSO      SSO          `json:"bearer_auth,omitzero"`
	Password Password     `json:"password_auth,omitzero"`
	Headers  []HeaderAuth `json:"header_auths,omitempty"`
}

// SSO has visitors sign in.
type SSO struct {
	Enabled bool `json:"enabled"`
	Groups  IDs  `json:"distribution_groups"`
}

// Password lets in those who know it.
type Password struct {
	Enabled bool   `json:"enabled"`
	Secret  string `json:"password"`
}

// HeaderAuth lets in the requests that have a header.
type HeaderAuth struct {
	Enabled bool   `json:"enabled"`
	Header  string `json:"header"`
	Value   string `json:"value"`
}

// Restrictions limit where visitors come from.
type Restrictions struct {
	AllowedCIDRs []string `json:"allowed_cidrs,omitempty"`
}

// ProxyTarget is where the requests under a path go.
type ProxyTarget struct {
	ID       string        `json:"target_id"`
	Type     string        `json:"target_type"`
	Path     string        `json:"path,omitempty"`
	Protocol string        `json:"protocol"`
	Port     int           `json:"port"`
	Enabled  bool          `json:"enabled"`
	Options  TargetOptions `json:"options,omitzero"`
}

// TargetOptions change the requests to a target.
type TargetOptions struct {
	PathRewrite   string            `json:"path_rewrite,omitempty"`
	SkipTLSVerify bool              `json:"skip_tls_verify,omitempty"`
	CustomHeaders map[string]string `json:"custom_headers,omitempty"`
}

// ProxyServices returns the account's reverse-proxy services.
func (d *Dashboard) ProxyServices() Collection[ProxyService] {
	return Collection[ProxyService]{d, "/reverse-proxies/services"}
}

// ProxyToken is what a real reverse proxy signs in with.
type ProxyToken struct {
	ID      string `json:"id,omitempty"`
	Revoked bool   `json:"revoked,omitempty"`
	Name    string `json:"name"`
	Plain   string `json:"plain_token,omitempty"`
}

// ProxyTokens returns the tokens of the account's own reverse proxies. Deleting one revokes it.
func (d *Dashboard) ProxyTokens() Collection[ProxyToken] {
	return Collection[ProxyToken]{d, "/reverse-proxies/proxy-tokens"}
}

// Proxy is a simulated reverse proxy.
type Proxy struct {
	Address   string `json:"address"`
	Connected bool   `json:"connected"`
	// Private has it serve private services.
	Private bool `json:"private,omitempty"`
	// Token, if it is given, must be valid.
	Token string `json:"token,omitempty"`
}

// SetProxy has a simulated reverse proxy connect or stop.
func (d *Dashboard) SetProxy(ctx context.Context, proxy Proxy) error {
	return d.send(ctx, "", http.MethodPost, "/_test/proxy", proxy, nil)
}
