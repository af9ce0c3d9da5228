package account

import (
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

const (
	markerOpening = "[netbird-operator/"
	markerVersion = "v1"

	// With these limits a zone's marker fits in its name.
	maxOwnerScope = 63
	maxOwnerName  = 80
)

// Owner identifies a Kubernetes object in a marker. It has no UID, so that a cluster rebuilt from
// Git finds its objects again. Its fields are escaped, and long ones are shortened.
type Owner struct {
	Cluster, Kind, Namespace, Name string
}

func NewOwner(cluster, kind, namespace, name string) Owner {
	return Owner{
		Cluster:   ownerField(cluster, maxOwnerScope),
		Kind:      ownerField(kind, maxOwnerScope),
		Namespace: ownerField(namespace, maxOwnerScope),
		Name:      ownerField(name, maxOwnerName),
	}
}

func ownerField(text string, limit int) string {
	escaped := url.QueryEscape(text)
	if len(escaped) <= limit {
		return escaped
	}
	sum := sha256.Sum256([]byte(text))
	suffix := "~" + hex.EncodeToString(sum[:12])
	return escaped[:limit-len(suffix)] + suffix
}

// IsZero says that there is no owner: the object has no marker.
func (o Owner) IsZero() bool { return o == Owner{} }

func (o Owner) path() string { return o.Cluster + "/" + o.Kind + "/" + o.Namespace + "/" + o.Name }

func (o Owner) String() string {
	if o.Cluster == "" {
		return o.Kind
	}
	return o.Kind + " " + o.Namespace + "/" + o.Name + " of cluster " + o.Cluster
}

// Marker says whose a NetBird object is. It ends the object's description or name:
//
//	[netbird-operator/v1 <cluster>/<kind>/<namespace>/<name>/<part> <attribute>=<value> ...]
//
// Markers are stored data: every later release must read this form.
type Marker struct {
	Owner
	// PreviousCluster is the name that NetBird has in Cluster's place during a rename. It is never written.
	PreviousCluster string
	// Part tells the owner's NetBird objects apart.
	Part string

	// Installation, on a network, tells clusters with the same name apart.
	Installation string
	// GroupID, on a network, is a taken-over peer group, whose name has no marker.
	GroupID string
	// PeerGroups, on a network, are those of its router entry for existing peers.
	PeerGroups []string
	// Ranges, on a network, are its router's addressRanges, so that other clusters can keep clear of them.
	Ranges []string
	// Virtual, on a resource, is the address that it has from such a range, for the Service with the name Service.
	Virtual netip.Addr
	Service string
	// DNSNames, on a resource, are the names whose records are the owner's.
	DNSNames []string
	// TagTTL, on a resource, makes the records with that TTL the owner's, if they point to its address or to one of FormerAddresses.
	TagTTL          int64
	FormerAddresses []string
	// Publishes, on a resource, says that the owner may have reverse-proxy services too.
	Publishes bool
	// SkipsTLSVerify, on a reverse-proxy service, says that its route has turned that check off, and not the dashboard.
	SkipsTLSVerify bool
	// IssuedFor, on a key, is a digest of the fields that NetBird cannot update.
	IssuedFor string
	// IssuedAt, on a key, is when it was made, in Unix seconds. NetBird does not tell.
	IssuedAt int64
	// Renews, on a key, is the id of the key that it replaced by plan. On a reverse-proxy service, it is the id of the one whose settings it keeps.
	Renews string
	// ExpiresAt, on a policy, is when it must be gone, in Unix seconds.
	ExpiresAt int64
	// Paused, on a policy, says that the operator has disabled it while an object that it names is missing.
	Paused bool
}

func (m Marker) String() string {
	fields := []string{markerOpening + markerVersion, m.path() + "/" + url.QueryEscape(m.Part)}
	add := func(name string, values ...string) {
		escaped := make([]string, len(values))
		for i, value := range values {
			escaped[i] = strings.ReplaceAll(url.QueryEscape(value), "%2A", "*")
		}
		if joined := strings.Join(escaped, ","); joined != "" {
			fields = append(fields, name+"="+joined)
		}
	}
	add("installation", m.Installation)
	add("group", m.GroupID)
	add("peers", m.PeerGroups...)
	add("ranges", m.Ranges...)
	if m.Virtual.IsValid() {
		add("virtual", m.Virtual.String())
		add("service", m.Service)
	}
	add("dns", m.DNSNames...)
	if m.TagTTL != 0 {
		add("ttl", strconv.FormatInt(m.TagTTL, 10))
		add("former", m.FormerAddresses...)
	}
	if m.Publishes {
		add("publishes", "true")
	}
	if m.SkipsTLSVerify {
		add("tls", "any")
	}
	add("for", m.IssuedFor)
	if m.IssuedAt != 0 {
		add("at", strconv.FormatInt(m.IssuedAt, 10))
	}
	add("renews", m.Renews)
	if m.ExpiresAt != 0 {
		add("expires", strconv.FormatInt(m.ExpiresAt, 10))
	}
	if m.Paused {
		add("paused", "true")
	}
	return strings.Join(fields, " ") + "]"
}

// After returns text with the marker appended. Only the last marker counts, so text cannot forge one.
func (m Marker) After(text string) string {
	if text == "" {
		return m.String()
	}
	return text + " " + m.String()
}

// SplitMarker returns the marker that ends text and what comes before it. Without one, the
// marker is zero. One in a later format has an owner that matches no object.
func SplitMarker(text string) (before string, marker Marker) {
	start := strings.LastIndex(text, markerOpening)
	if start < 0 {
		return text, Marker{}
	}
	inner, closed := strings.CutSuffix(strings.TrimSpace(text[start+len(markerOpening):]), "]")
	fields := strings.Fields(inner)
	if !closed || len(fields) < 2 || strings.Contains(inner, "]") {
		return text, Marker{}
	}
	before = strings.TrimSuffix(text[:start], " ")
	if fields[0] != markerVersion {
		return before, Marker{Owner: Owner{Kind: "a later release of the operator"}}
	}
	path := strings.Split(fields[1], "/")
	if len(path) != 5 || path[0] == "" || path[1] == "" || path[2] == "" || path[3] == "" {
		return text, Marker{}
	}
	marker = Marker{Owner: Owner{Cluster: path[0], Kind: path[1], Namespace: path[2], Name: path[3]}, Part: unescape(path[4])}
	for _, field := range fields[2:] {
		marker.readAttribute(field)
	}
	return before, marker
}

// readAttribute skips unknown attributes, so that later releases can add some.
func (m *Marker) readAttribute(field string) {
	name, value, _ := strings.Cut(field, "=")
	switch name {
	case "installation":
		m.Installation = unescape(value)
	case "group":
		m.GroupID = unescape(value)
	case "peers":
		m.PeerGroups = append(m.PeerGroups, unescapeList(value)...)
	case "ranges":
		m.Ranges = append(m.Ranges, unescapeList(value)...)
	case "virtual":
		m.Virtual, _ = netip.ParseAddr(unescape(value))
	case "service":
		m.Service = unescape(value)
	case "dns":
		m.DNSNames = append(m.DNSNames, unescapeList(value)...)
	case "ttl":
		m.TagTTL, _ = strconv.ParseInt(value, 10, 64)
	case "former":
		m.FormerAddresses = append(m.FormerAddresses, unescapeList(value)...)
	case "publishes":
		m.Publishes = value == "true"
	case "tls":
		m.SkipsTLSVerify = value == "any"
	case "for":
		m.IssuedFor = unescape(value)
	case "at":
		m.IssuedAt, _ = strconv.ParseInt(value, 10, 64)
	case "renews":
		m.Renews = unescape(value)
	case "expires":
		m.ExpiresAt, _ = strconv.ParseInt(value, 10, 64)
	case "paused":
		m.Paused = value == "true"
	}
}

func unescapeList(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item != "" {
			items = append(items, unescape(item))
		}
	}
	return items
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func markerOf(text string) Marker {
	_, marker := SplitMarker(text)
	return marker
}
