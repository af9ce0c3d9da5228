package netbirdsim

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"slices"
	"time"
)

// proxyService is a reverse-proxy service, as it is sent and as it is stored.
type proxyService struct {
	ID               string             `json:"id"`
	Name             string             `json:"name"`
	Domain           string             `json:"domain"`
	Mode             string             `json:"mode"`
	Enabled          bool               `json:"enabled"`
	ListenPort       int                `json:"listen_port"`
	PortAssigned     bool               `json:"port_auto_assigned"`
	PassHostHeader   bool               `json:"pass_host_header"`
	RewriteRedirects bool               `json:"rewrite_redirects"`
	Private          bool               `json:"private"`
	AccessGroups     []string           `json:"access_groups,omitempty"`
	Restrictions     *proxyRestrictions `json:"access_restrictions,omitempty"`
	Auth             proxyAuth          `json:"auth"`
	Targets          []proxyTarget      `json:"targets"`
	Cluster          string             `json:"proxy_cluster"`
	Terminated       bool               `json:"terminated"`
	Meta             proxyMeta          `json:"meta"`
}

type proxyMeta struct {
	CreatedAt     time.Time `json:"created_at"`
	CertificateAt time.Time `json:"certificate_issued_at,omitzero"`
	Status        string    `json:"status"`
}

type proxyRestrictions struct {
	AllowedCIDRs     []string `json:"allowed_cidrs,omitempty"`
	BlockedCIDRs     []string `json:"blocked_cidrs,omitempty"`
	AllowedCountries []string `json:"allowed_countries,omitempty"`
	BlockedCountries []string `json:"blocked_countries,omitempty"`
}

// proxyAuth keeps no secret, since none is ever shown.
type proxyAuth struct {
	SSO *struct {
		Enabled bool     `json:"enabled"`
		Groups  []string `json:"distribution_groups"`
	} `json:"bearer_auth,omitempty"`
	Password *struct {
		Enabled bool   `json:"enabled"`
		Secret  string `json:"password"`
	} `json:"password_auth,omitempty"`
	PIN *struct {
		Enabled bool   `json:"enabled"`
		Secret  string `json:"pin"`
	} `json:"pin_auth,omitempty"`
	Headers []headerAuth `json:"header_auths,omitempty"`
}

type headerAuth struct {
	Enabled bool   `json:"enabled"`
	Header  string `json:"header"`
	Value   string `json:"value"`
}

type proxyTarget struct {
	ID       string `json:"target_id"`
	Type     string `json:"target_type"`
	Host     string `json:"host"`
	Path     string `json:"path,omitempty"`
	Protocol string `json:"protocol"`
	Port     int    `json:"port"`
	Enabled  bool   `json:"enabled"`
	Options  struct {
		SkipTLSVerify  bool              `json:"skip_tls_verify,omitempty"`
		RequestTimeout string            `json:"request_timeout,omitempty"`
		PathRewrite    string            `json:"path_rewrite,omitempty"`
		CustomHeaders  map[string]string `json:"custom_headers,omitempty"`
	} `json:"options"`
}

func (s *proxyService) namesGroup(id string) bool {
	return slices.Contains(s.AccessGroups, id) || s.Auth.SSO != nil && slices.Contains(s.Auth.SSO.Groups, id)
}

// settleServices does what a connected proxy has done since the last request.
func (a *account) settleServices() {
	for s := range a.proxyServices.all() {
		switch {
		case a.onlineCluster(s.Cluster) == nil:
		case !s.Enabled && s.Meta.Status == "active":
			s.Meta.Status = "tunnel_not_created"
		case s.Enabled:
			if s.Meta.Status = "active"; s.Mode == "http" && isUnder(s.Domain, s.Cluster) {
				s.Meta.CertificateAt = a.now
			}
		}
	}
}

func (a *account) viewService(s *proxyService) proxyService {
	view := *s
	view.Targets = slices.Clone(s.Targets)
	for i := range view.Targets {
		view.Targets[i].Host = a.hostOf(view.Targets[i])
	}
	return view
}

func (a *account) hostOf(target proxyTarget) string {
	if p, found := a.peers.get(target.ID); found {
		return p.ip.String()
	}
	switch r, found := a.resources.get(target.ID); {
	case !found:
		return "unknown"
	case target.Type == "subnet":
		return target.Host
	case target.Type == "domain":
		return r.Address
	default:
		prefix, _ := netip.ParsePrefix(r.Address)
		return prefix.Addr().String()
	}
}

func (a *account) listServices(*call) ([]proxyService, *refusal) {
	a.settleServices()
	return views(&a.proxyServices, a.viewService), nil
}

func (a *account) loadService(id string) (*proxyService, *refusal) {
	a.settleServices()
	s, found := a.proxyServices.get(id)
	if !found {
		return nil, refuse(http.StatusNotFound, "service %s not found", id)
	}
	return s, nil
}

func (a *account) getService(c *call) (proxyService, *refusal) {
	s, refused := a.loadService(c.id())
	if refused != nil {
		return proxyService{}, refused.failedTo("get service")
	}
	return a.viewService(s), nil
}

func (a *account) createService(_ *call, s proxyService) (_ proxyService, refused *refusal) {
	s.ID, s.Mode, s.PortAssigned, s.Meta = newID(), cmp.Or(s.Mode, "http"), false, proxyMeta{CreatedAt: a.now, Status: "pending"}
	if refused = s.validate(); refused == nil {
		s.Cluster, refused = a.clusterFor(s.Domain)
	}
	if refused != nil {
		return s, refused
	}
	if s.Mode != "http" && s.ListenPort == 0 {
		s.ListenPort, s.PortAssigned = 10000+rand.N(39152), true
	}
	return a.storeService(&s, nil)
}

// updateService does not check the domain against the proxies.
func (a *account) updateService(c *call, s proxyService) (proxyService, *refusal) {
	s.Mode = cmp.Or(s.Mode, "http")
	old, missing := a.loadService(c.id())
	if refused := cmp.Or(s.validate(), missing); refused != nil {
		return s, refused
	}
	if s.Mode != old.Mode {
		return s, invalid("cannot change mode from %q to %q", old.Mode, s.Mode)
	}
	s.ID, s.Cluster, s.Meta, s.ListenPort, s.PortAssigned = old.ID, old.Cluster, old.Meta, cmp.Or(s.ListenPort, old.ListenPort), old.PortAssigned
	return a.storeService(&s, old.Auth.Headers)
}

func (a *account) storeService(s *proxyService, knownHeaders []headerAuth) (proxyService, *refusal) {
	for i, header := range s.Auth.Headers {
		if header.Value == "" && !slices.ContainsFunc(knownHeaders, func(known headerAuth) bool { return known.Header == header.Header }) {
			return *s, invalid("header_auths[%d]: value is required", i)
		}
	}
	if refused := cmp.Or(a.checkServiceFree(s), a.checkTargets(s)); refused != nil {
		return *s, refused
	}
	s.normalize()
	a.proxyServices.put(s.ID, s)
	return a.viewService(s), nil
}

func (a *account) checkServiceFree(s *proxyService) *refusal {
	for other := range a.proxyServices.all() {
		switch {
		case other.ID == s.ID:
		case other.Domain == s.Domain:
			return refuse(http.StatusConflict, "domain already taken")
		case s.Mode != "http" && other.Mode == s.Mode && other.ListenPort == s.ListenPort && other.Cluster == s.Cluster:
			return refuse(http.StatusConflict, "%s port %d is already in use by service %q on cluster %s", s.Mode, s.ListenPort, other.Name, s.Cluster)
		}
	}
	return nil
}

func (a *account) checkTargets(s *proxyService) *refusal {
	for _, target := range s.Targets {
		switch r, found := a.resources.get(target.ID); {
		case target.Type == "peer" && a.peers.has(target.ID):
		case !found:
			return invalid("resource target %q not found in account", target.ID)
		case r.Type != target.Type:
			return invalid("target %q has target_type %q but resource is of type %q", target.ID, target.Type, r.Type)
		}
	}
	return nil
}

func (a *account) deleteService(c *call) (deleted, *refusal) {
	_, refused := a.loadService(c.id())
	a.proxyServices.remove(c.id())
	return deleted{}, refused
}

// checkNotTargeted keeps a resource or a peer that a service names, even a disabled one.
func (a *account) checkNotTargeted(noun, id string) *refusal {
	for s := range a.proxyServices.all() {
		if slices.ContainsFunc(s.Targets, func(target proxyTarget) bool { return target.ID == id }) {
			return refuse(http.StatusPreconditionFailed, "%s %s is in use by proxy %s", noun, id, s.ID)
		}
	}
	return nil
}
