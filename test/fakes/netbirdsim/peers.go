package netbirdsim

import (
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"strings"
	"time"
)

type peer struct {
	id           string
	name         string
	hostname     string
	wireGuardKey string
	label        string
	extraLabels  []string
	ip, ipv6     netip.Addr
	userID       string
	loginExpired bool
	ephemeral    bool
	connected    bool
	sshEnabled   bool
	createdAt    time.Time
	lastLogin    time.Time
	lastSeen     time.Time
}

type peerView struct {
	ID             string         `json:"id"`
	Name           string         `json:"name"`
	Hostname       string         `json:"hostname"`
	IP             netip.Addr     `json:"ip"`
	IPv6           netip.Addr     `json:"ipv6"`
	DNSLabel       string         `json:"dns_label"`
	ExtraDNSLabels []string       `json:"extra_dns_labels"`
	Groups         []groupSummary `json:"groups"`
	Connected      bool           `json:"connected"`
	Ephemeral      bool           `json:"ephemeral"`
	SSHEnabled     bool           `json:"ssh_enabled"`
	CreatedAt      time.Time      `json:"created_at"`
	LastLogin      time.Time      `json:"last_login"`
	LastSeen       time.Time      `json:"last_seen"`
	machine
}

// machine is the part of a peer that is much the same for all, yet makes up most of a listing's size.
type machine struct {
	ApprovalRequired            bool   `json:"approval_required"`
	CityName                    string `json:"city_name"`
	ConnectionIP                string `json:"connection_ip"`
	CountryCode                 string `json:"country_code"`
	GeonameID                   int    `json:"geoname_id"`
	InactivityExpirationEnabled bool   `json:"inactivity_expiration_enabled"`
	KernelVersion               string `json:"kernel_version"`
	LoginExpirationEnabled      bool   `json:"login_expiration_enabled"`
	LoginExpired                bool   `json:"login_expired"`
	OS                          string `json:"os"`
	SerialNumber                string `json:"serial_number"`
	UIVersion                   string `json:"ui_version"`
	UserID                      string `json:"user_id"`
	Version                     string `json:"version"`
	LocalFlags                  struct {
		BlockInbound          bool `json:"block_inbound"`
		BlockLANAccess        bool `json:"block_lan_access"`
		DisableClientRoutes   bool `json:"disable_client_routes"`
		DisableDNS            bool `json:"disable_dns"`
		DisableFirewall       bool `json:"disable_firewall"`
		DisableServerRoutes   bool `json:"disable_server_routes"`
		LazyConnectionEnabled bool `json:"lazy_connection_enabled"`
		RosenpassEnabled      bool `json:"rosenpass_enabled"`
		RosenpassPermissive   bool `json:"rosenpass_permissive"`
		ServerSSHAllowed      bool `json:"server_ssh_allowed"`
	} `json:"local_flags"`
}

var clientContainer = machine{ConnectionIP: "127.0.0.1", KernelVersion: "6.1.0", OS: "Alpine Linux 3.22", Version: "0.77.1"}

type listedPeer struct {
	*peerView
	AccessiblePeersCount int `json:"accessible_peers_count"`
}

func (a *account) viewPeer(p *peer) *peerView {
	extraLabels := make([]string, len(p.extraLabels))
	for i, label := range p.extraLabels {
		extraLabels[i] = label + "." + peerDNSDomain
	}
	details := clientContainer
	details.UserID, details.LoginExpired, details.LoginExpirationEnabled = p.userID, p.loginExpired, p.userID != ""
	return &peerView{
		ID: p.id, Name: p.name, Hostname: p.hostname, IP: p.ip, IPv6: p.ipv6,
		DNSLabel: p.label + "." + peerDNSDomain, ExtraDNSLabels: extraLabels,
		Groups:    a.groupSummaries(a.groupsByPeer.ids(p.id)),
		Connected: p.connected, Ephemeral: p.ephemeral, SSHEnabled: p.sshEnabled,
		CreatedAt: p.createdAt, LastLogin: p.lastLogin, LastSeen: p.lastSeen, machine: details,
	}
}

func (a *account) findPeer(id string) (*peer, *refusal) {
	p, found := a.peers.get(id)
	if !found {
		return nil, refuse(http.StatusNotFound, "peer not found: %s", id)
	}
	return p, nil
}

func (a *account) listPeers(c *call) ([]listedPeer, *refusal) {
	query := c.URL.Query()
	name, ip := query.Get("name"), query.Get("ip")
	listed := []listedPeer{}
	for p := range a.peers.all() {
		if strings.Contains(p.name, name) && strings.Contains(p.ip.String(), ip) {
			listed = append(listed, listedPeer{peerView: a.viewPeer(p)})
		}
	}
	return listed, nil
}

func (a *account) getPeer(c *call) (*peerView, *refusal) {
	p, refused := a.findPeer(c.id())
	if refused != nil {
		return nil, refused
	}
	return a.viewPeer(p), nil
}

type peerRequest struct {
	Name                        string `json:"name"`
	SSHEnabled                  bool   `json:"ssh_enabled"`
	LoginExpirationEnabled      bool   `json:"login_expiration_enabled"`
	InactivityExpirationEnabled bool   `json:"inactivity_expiration_enabled"`
}

func (a *account) updatePeer(c *call, request peerRequest) (*peerView, *refusal) {
	p, refused := a.findPeer(c.id())
	if refused != nil {
		return nil, refused
	}
	if request.LoginExpirationEnabled || request.InactivityExpirationEnabled {
		return nil, refuse(http.StatusPreconditionFailed,
			"this peer hasn't been added with the SSO login, therefore the login expiration can't be updated")
	}
	if request.Name != p.name {
		a.namePeer(p, request.Name, false)
	}
	p.sshEnabled = request.SSHEnabled
	return a.viewPeer(p), nil
}

func (a *account) deletePeer(c *call) (deleted, *refusal) {
	p, found := a.peers.get(c.id())
	if !found {
		return deleted{}, refuse(http.StatusNotFound, "peer %s account not found", c.id())
	}
	if routers := a.routersByMember.ids(p.id); len(routers) > 0 {
		return deleted{}, refuse(http.StatusPreconditionFailed, "peer is linked to a network router: %s", routers[0])
	}
	if refused := a.checkNotTargeted("peer", p.id); refused != nil {
		return deleted{}, refused
	}
	a.removePeer(p)
	return deleted{}, nil
}

// removePeer also removes the policies that name the peer, but leaves its id in routers.
func (a *account) removePeer(p *peer) {
	for _, groupID := range a.groupsByPeer.ids(p.id) {
		a.removePeerFromGroup(groupID, p.id)
	}
	for _, naming := range a.policiesNaming(p.id) {
		a.removePolicy(naming)
	}
	a.peers.remove(p.id)
	a.offlineEphemerals.remove(p.id)
	a.peersByLabel.remove(p.id, p.label)
	a.addresses.release(p.ip)
	delete(a.peersByWireGuardKey, p.wireGuardKey)
}

const maxPeerLabelLength = 59

var notInPeerLabel = regexp.MustCompile(`[^a-z0-9-]+`)

// namePeer derives the DNS label from the name, adding the end of the address if it is taken.
func (a *account) namePeer(p *peer, name string, alwaysSuffix bool) {
	a.peersByLabel.remove(p.id, p.label)
	label, _, _ := strings.Cut(strings.ToLower(name), ".")
	label = notInPeerLabel.ReplaceAllString(label, "-")
	label = label[:min(len(label), maxPeerLabelLength)]
	if alwaysSuffix || a.peersByLabel.has(label) {
		octets := p.ip.As4()
		label = fmt.Sprintf("%s-%d-%d", label, octets[2], octets[3])
	}
	p.name, p.label = name, label
	a.peersByLabel.add(p.id, label)
}
