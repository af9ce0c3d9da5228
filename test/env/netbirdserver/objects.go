package netbirdserver

import (
	"encoding/json"
	"time"
)

// IDs is a list of references. NetBird takes ids and often returns objects; both decode to ids,
// so that one type serves for reading and writing.
type IDs []string

// MarshalJSON writes nil as an empty list, because NetBird refuses null for some lists.
func (ids IDs) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]string{}, ids...))
}

// UnmarshalJSON reads a list of ids, or of objects that have one. An empty list becomes nil.
func (ids *IDs) UnmarshalJSON(data []byte) error {
	*ids = nil
	var objects []struct{ ID string }
	if json.Unmarshal(data, &objects) != nil {
		return json.Unmarshal(data, (*[]string)(ids))
	}
	for _, object := range objects {
		*ids = append(*ids, object.ID)
	}
	return nil
}

// Group is a set of peers and resources.
type Group struct {
	ID        string        `json:"id,omitempty"`
	Name      string        `json:"name"`
	Issued    string        `json:"issued,omitempty"`
	Peers     IDs           `json:"peers"`
	Resources []ResourceRef `json:"resources,omitempty"`
}

// ResourceRef names a resource (type host, subnet or domain) or a peer (type peer).
type ResourceRef struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

// The types of setup key.
const (
	KeyReusable = "reusable"
	KeyOneOff   = "one-off"
)

// SetupKey lets peers enrol. An update changes only Revoked and AutoGroups.
type SetupKey struct {
	ID                  string `json:"id,omitempty"`
	Name                string `json:"name"`
	Type                string `json:"type"`
	AutoGroups          IDs    `json:"auto_groups"`
	Ephemeral           bool   `json:"ephemeral"`
	AllowExtraDNSLabels bool   `json:"allow_extra_dns_labels"`
	UsageLimit          int    `json:"usage_limit"`
	Revoked             bool   `json:"revoked"`
	// ExpiresIn is the lifetime in seconds of a key to create; zero is forever. It is never returned.
	ExpiresIn int `json:"expires_in,omitempty"`

	// Key is whole only in the reply to Create; later it is five characters and "****".
	Key       string    `json:"key,omitempty"`
	Expires   time.Time `json:"expires,omitzero"`
	State     string    `json:"state,omitempty"`
	Valid     bool      `json:"valid,omitempty"`
	UsedTimes int       `json:"used_times,omitempty"`
}

// Network holds routers and resources. Only Name and Description can be written.
type Network struct {
	ID                string `json:"id,omitempty"`
	Name              string `json:"name"`
	Description       string `json:"description"`
	Routers           IDs    `json:"routers,omitempty"`
	Resources         IDs    `json:"resources,omitempty"`
	Policies          IDs    `json:"policies,omitempty"`
	RoutingPeersCount int    `json:"routing_peers_count,omitempty"`
}

// Router names the peers that route a network.
type Router struct {
	ID string `json:"id,omitempty"`
	// NetworkID is filled in by Snapshot only.
	NetworkID  string `json:"-"`
	Peer       string `json:"peer,omitempty"`
	PeerGroups IDs    `json:"peer_groups,omitempty"`
	Metric     int    `json:"metric"`
	Masquerade bool   `json:"masquerade"`
	Enabled    bool   `json:"enabled"`
}

// Resource is an address in a network.
type Resource struct {
	ID string `json:"id,omitempty"`
	// NetworkID is filled in by Snapshot only.
	NetworkID   string `json:"-"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Address     string `json:"address"`
	Type        string `json:"type,omitempty"`
	Enabled     bool   `json:"enabled"`
	Groups      IDs    `json:"groups"`
}

// Zone is a DNS zone. Its Records are written through Dashboard.Records.
type Zone struct {
	ID                 string   `json:"id,omitempty"`
	Name               string   `json:"name"`
	Domain             string   `json:"domain"`
	Enabled            bool     `json:"enabled"`
	EnableSearchDomain bool     `json:"enable_search_domain"`
	DistributionGroups IDs      `json:"distribution_groups"`
	Records            []Record `json:"records,omitempty"`
}

// Record is a DNS record, with its full name.
type Record struct {
	ID      string `json:"id,omitempty"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	Content string `json:"content"`
	TTL     int    `json:"ttl"`
}

// Policy grants access. NetBird keeps only its first rule.
type Policy struct {
	ID                  string `json:"id,omitempty"`
	Name                string `json:"name"`
	Description         string `json:"description"`
	Enabled             bool   `json:"enabled"`
	SourcePostureChecks IDs    `json:"source_posture_checks,omitempty"`
	Rules               []Rule `json:"rules"`
}

// Rule has either Destinations or a DestinationResource, and either Ports or PortRanges.
type Rule struct {
	Name                string       `json:"name"`
	Description         string       `json:"description"`
	Enabled             bool         `json:"enabled"`
	Action              string       `json:"action"`
	Bidirectional       bool         `json:"bidirectional"`
	Protocol            string       `json:"protocol"`
	Sources             IDs          `json:"sources"`
	Destinations        IDs          `json:"destinations,omitzero"`
	DestinationResource *ResourceRef `json:"destinationResource,omitempty"`
	Ports               []string     `json:"ports,omitempty"`
	PortRanges          []PortRange  `json:"port_ranges,omitempty"`
}

// PortRange includes both ends.
type PortRange struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// PostureCheck is a condition on the sources of a policy.
type PostureCheck struct {
	ID          string `json:"id,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Checks      Checks `json:"checks"`
}

// Checks must hold at least one check.
type Checks struct {
	NetBirdVersion VersionCheck `json:"nb_version_check,omitzero"`
}

// VersionCheck requires a client version, such as 0.60.0.
type VersionCheck struct {
	MinVersion string `json:"min_version"`
}

// Peer is an enrolled machine. Only Name can be written.
type Peer struct {
	ID             string    `json:"id,omitempty"`
	Name           string    `json:"name"`
	Hostname       string    `json:"hostname,omitempty"`
	IP             string    `json:"ip,omitempty"`
	DNSLabel       string    `json:"dns_label,omitempty"`
	ExtraDNSLabels []string  `json:"extra_dns_labels,omitempty"`
	Connected      bool      `json:"connected,omitempty"`
	Ephemeral      bool      `json:"ephemeral,omitempty"`
	LastSeen       time.Time `json:"last_seen,omitzero"`
	Groups         IDs       `json:"groups,omitempty"`
}

// NameserverGroup sends the lookups for some domains to DNS servers.
type NameserverGroup struct {
	ID          string       `json:"id,omitempty"`
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Enabled     bool         `json:"enabled"`
	Primary     bool         `json:"primary"`
	Domains     []string     `json:"domains"`
	Groups      IDs          `json:"groups"`
	Servers     []Nameserver `json:"nameservers"`
}

// Nameserver is one of those servers.
type Nameserver struct {
	IP   string `json:"ip"`
	Type string `json:"ns_type"`
	Port int    `json:"port"`
}
