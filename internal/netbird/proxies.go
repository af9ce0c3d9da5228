package netbird

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const proxyServicesRoute = "/reverse-proxies/services"

// ProxyServiceActive is the state of a service that a proxy has taken up. It stays after the proxy has gone.
const ProxyServiceActive = "active"

// ProxyServiceSettings is all that can be written of a reverse-proxy service. NetBird removes what an update
// leaves out, authentication too, so each level keeps the members that it does not know.
type ProxyServiceSettings struct {
	Name           string        `json:"name"`
	Domain         string        `json:"domain"`
	Mode           string        `json:"mode,omitempty"`
	Enabled        bool          `json:"enabled"`
	PassHostHeader bool          `json:"pass_host_header"`
	Private        bool          `json:"private"`
	AccessGroups   IDs           `json:"access_groups"`
	Auth           ProxyAuth     `json:"auth"`
	Targets        []ProxyTarget `json:"targets"`
	Other          Members       `json:"-"`
}

// MarshalJSON adds the other members.
func (s ProxyServiceSettings) MarshalJSON() ([]byte, error) {
	type known ProxyServiceSettings
	return joinMembers(known(s), s.Other)
}

// ProxyService maps a domain under a reverse proxy to targets.
type ProxyService struct {
	ID string
	// State is NetBird's meta.status.
	State string
	// Terminated says that NetBird has closed it for breaking its terms, and refuses every update.
	Terminated bool
	Settings   ProxyServiceSettings
}

func (s ProxyService) Identity() string { return s.ID }

// UnmarshalJSON leaves out what only the server writes.
func (s *ProxyService) UnmarshalJSON(data []byte) (err error) {
	var reply struct {
		ID         string `json:"id"`
		Terminated bool   `json:"terminated"`
		Meta       struct {
			Status string `json:"status"`
		} `json:"meta"`
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		return err
	}
	*s = ProxyService{ID: reply.ID, State: reply.Meta.Status, Terminated: reply.Terminated}
	s.Settings.Other, err = splitMembers(data, &s.Settings, "id", "meta", "proxy_cluster", "port_auto_assigned", "terminated",
		"name", "domain", "mode", "enabled", "pass_host_header", "private", "access_groups", "auth", "targets")
	s.Settings.AccessGroups = s.Settings.AccessGroups.Sorted()
	return err
}

func (s ProxyService) MarshalJSON() ([]byte, error) {
	settings, err := json.Marshal(s.Settings)
	if err != nil {
		return nil, err
	}
	rest, err := splitMembers(settings, &struct{}{})
	if err != nil {
		return nil, err
	}
	type meta struct {
		Status string `json:"status"`
	}
	return joinMembers(struct {
		ID         string `json:"id"`
		Meta       meta   `json:"meta"`
		Terminated bool   `json:"terminated,omitempty"`
	}{s.ID, meta{s.State}, s.Terminated}, rest)
}

// ProxyAuth has the ways in, of which a visitor needs one. A secret is read as empty, and an empty one in an update keeps it.
type ProxyAuth struct {
	SSO   SSO     `json:"bearer_auth,omitzero"`
	Other Members `json:"-"`
}

// SSO has visitors sign in to NetBird. Without groups, every user of the account may.
type SSO struct {
	Enabled bool `json:"enabled"`
	Groups  IDs  `json:"distribution_groups"`
}

// MarshalJSON adds the other members.
func (a ProxyAuth) MarshalJSON() ([]byte, error) {
	type known ProxyAuth
	return joinMembers(known(a), a.Other)
}

// UnmarshalJSON drops the groups of an SSO that is off.
func (a *ProxyAuth) UnmarshalJSON(data []byte) (err error) {
	type known ProxyAuth
	a.Other, err = splitMembers(data, (*known)(a), "bearer_auth")
	if a.SSO.Groups = a.SSO.Groups.Sorted(); !a.SSO.Enabled {
		a.SSO = SSO{}
	}
	return err
}

// HasSecret says whether a password, a PIN, a header or the like lets a visitor in.
func (a ProxyAuth) HasSecret() bool {
	type method struct {
		Enabled bool `json:"enabled"`
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(a.Other)), func(member json.RawMessage) bool {
		var one method
		var several []method
		return json.Unmarshal(member, &one) == nil && one.Enabled || json.Unmarshal(member, &several) == nil && slices.Contains(several, method{Enabled: true})
	})
}

// WithoutSecrets leaves SSO alone. A secret cannot be read, so a copy of a service cannot have it.
func (a ProxyAuth) WithoutSecrets() ProxyAuth { return ProxyAuth{SSO: a.SSO} }

// ProxyTarget is where the requests under a path go.
type ProxyTarget struct {
	// ID and Type are those of a resource, or of a peer.
	ID       string `json:"target_id"`
	Type     string `json:"target_type"`
	Path     string `json:"path,omitempty"`
	Protocol string `json:"protocol"`
	Port     int32  `json:"port"`
	Enabled  bool   `json:"enabled"`
	// Host counts only for a subnet. NetBird overwrites it for any other resource.
	Host    string  `json:"host,omitempty"`
	Options Members `json:"options,omitempty"`
}

// KeepingPath returns the target with the option that keeps NetBird from cutting its path off each request.
func (t ProxyTarget) KeepingPath() ProxyTarget {
	options := Members{"path_rewrite": json.RawMessage(`"preserve"`)}
	for name, value := range t.Options {
		if options[name] == nil {
			options[name] = value
		}
	}
	t.Options = options
	return t
}

const skipTLSVerifyOption = "skip_tls_verify"

func (t ProxyTarget) SkipsTLSVerify() bool { return string(t.Options[skipTLSVerifyOption]) == "true" }

// WithSkipTLSVerify returns the target with the option set, or left out as NetBird does when it is off.
func (t ProxyTarget) WithSkipTLSVerify(skip bool) ProxyTarget {
	if skip == t.SkipsTLSVerify() {
		return t
	}
	options := Members{}
	if maps.Copy(options, t.Options); skip {
		options[skipTLSVerifyOption] = json.RawMessage("true")
	} else {
		delete(options, skipTLSVerifyOption)
	}
	if t.Options = options; len(options) == 0 {
		t.Options = nil
	}
	return t
}

// LeadsAs says whether two targets take the same requests to the same place.
func (t ProxyTarget) LeadsAs(other ProxyTarget) bool {
	return t.ID == other.ID && t.PathOrRoot() == other.PathOrRoot() && t.Port == other.Port && t.Protocol == other.Protocol && t.Enabled == other.Enabled
}

// Catches says whether the target gets a path's requests unless one with a longer path does.
func (t ProxyTarget) Catches(path string) bool {
	return t.Enabled && strings.HasPrefix(path, t.PathOrRoot())
}

// PathOrRoot returns / for a target without a path.
func (t ProxyTarget) PathOrRoot() string {
	if t.Path == "" {
		return "/"
	}
	return t.Path
}

// ProxyDomain is a domain that services can be under: the address of a proxy cluster that is online, or a custom one.
type ProxyDomain struct {
	Domain string `json:"domain"`
	// Cluster is set for a custom domain.
	Cluster         string `json:"target_cluster"`
	Validated       bool   `json:"validated"`
	SupportsPrivate bool   `json:"supports_private"`
}

// Identity returns the domain, since a cluster's has no id.
func (d ProxyDomain) Identity() string { return d.Domain }

func (c *Client) ProxyServices(ctx context.Context) ([]ProxyService, error) {
	return list[ProxyService](ctx, c, proxyServicesRoute)
}

func (c *Client) ProxyService(ctx context.Context, id string) (ProxyService, error) {
	return fetch[ProxyService](ctx, c, call{method: http.MethodGet, route: proxyServicesRoute + "/{id}", ids: []string{id}})
}

// SaveProxyService replaces the service with the given id, or creates one if it is empty.
func (c *Client) SaveProxyService(ctx context.Context, id string, settings ProxyServiceSettings) (ProxyService, error) {
	return save[ProxyService](ctx, c, settings, id, proxyServicesRoute)
}

func (c *Client) DeleteProxyService(ctx context.Context, id string) error {
	return c.remove(ctx, proxyServicesRoute, id)
}

// ProxyDomains lists the domains that services can be under.
func (c *Client) ProxyDomains(ctx context.Context) ([]ProxyDomain, error) {
	return list[ProxyDomain](ctx, c, "/reverse-proxies/domains")
}
