// Package table is what the operator tells a router's agent, and what the agent decides from it. It does no I/O.
//
// A table never lets anybody in: NetBird does. It only shows what is over. What it does not know is left to NetBird.
package table

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/netip"
	"slices"
	"time"
)

// Key is the table's in its Secret, and so the name of its file.
const Key = "table.v1.json.gz"

// maxDecodedSize is far above what a table that fits in a Secret can expand to.
const maxDecodedSize = 32 << 20

// Table has a router's resources, and who may reach them. Its parts refer to each other by their places.
type Table struct {
	// Log turns the connection log on.
	Log   bool   `json:"log,omitempty"`
	Peers []Peer `json:"peers,omitempty"`
	// Groups are lists of peers, each in ascending order.
	Groups    [][]int32  `json:"groups,omitempty"`
	Resources []Resource `json:"resources,omitempty"`
	Grants    []Grant    `json:"grants,omitempty"`
	// Cluster is what an exit node does not lead to. It is empty without one.
	Cluster []netip.Prefix `json:"cluster,omitempty"`
	// NarrowedAt is when a table last took something away. ListedAt follows NetBird's listings until it has passed that, and so says when
	// the peers that were connected then are all known. Both are the operator's Unix milliseconds.
	NarrowedAt int64 `json:"narrowedAt,omitempty"`
	ListedAt   int64 `json:"listedAt,omitempty"`
}

// Peer has names only for the connection log.
type Peer struct {
	IPv4   netip.Addr `json:"4,omitzero"`
	IPv6   netip.Addr `json:"6,omitzero"`
	ID     string     `json:"id,omitempty"`
	Device string     `json:"device,omitempty"`
	Person string     `json:"person,omitempty"`
}

// Resource has a prefix or a domain, which may be a wildcard.
type Resource struct {
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Prefix netip.Prefix `json:"prefix,omitzero"`
	Domain string       `json:"domain,omitempty"`
	// Tracked says that the domain is a Service's, and that Members are all the addresses that it has now.
	Tracked bool         `json:"tracked,omitempty"`
	Members []netip.Addr `json:"members,omitempty"`
}

// IsExit says whether a prefix is a default route, or one of the two halves in which some people write it.
func IsExit(prefix netip.Prefix) bool { return prefix.IsValid() && prefix.Bits() <= 1 }

type Grant struct {
	Policy string `json:"policy"`
	// SourceIDs are NetBird's. Groups with the same known peers can differ in those that are newer than the last listing.
	SourceIDs []string `json:"sourceIDs,omitempty"`
	Groups    []int32  `json:"groups"`
	Resources []int32  `json:"resources"`
	Ports     []Ports  `json:"ports"`
	// Until is in Unix seconds, or zero.
	Until int64 `json:"until,omitempty"`
}

// Withdrawn is the Until of a grant that is being deleted, and is still in NetBird.
const Withdrawn = 1

func (g Grant) hasExpired(now time.Time) bool { return g.Until != 0 && now.Unix() >= g.Until }

// Protocol has IANA's number. ICMP stands for that of IPv6 too.
type Protocol uint8

const (
	AnyProtocol Protocol = 0
	ICMP        Protocol = 1
	TCP         Protocol = 6
	UDP         Protocol = 17
)

// Ports has a range only for TCP and UDP.
type Ports struct {
	Protocol Protocol `json:"protocol,omitempty"`
	First    uint16   `json:"first,omitempty"`
	Last     uint16   `json:"last,omitempty"`
}

func (g Grant) hasPort(flow Flow) bool {
	return slices.ContainsFunc(g.Ports, func(p Ports) bool {
		return p.Protocol == AnyProtocol || p.Protocol == flow.Protocol && p.First <= flow.Port && flow.Port <= p.Last
	})
}

// Encode gives the same bytes for the same table.
func (t *Table) Encode() []byte {
	var encoded bytes.Buffer
	compressor := gzip.NewWriter(&encoded)
	// Neither can fail on these types and a buffer.
	_ = json.NewEncoder(compressor).Encode(t)
	_ = compressor.Close()
	return encoded.Bytes()
}

// Digest names an encoded table.
func Digest(encoded []byte) string {
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}

func Decode(encoded []byte) (*Table, error) {
	reader, err := gzip.NewReader(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	// Only the end of the stream has the checksum.
	plain, err := io.ReadAll(io.LimitReader(reader, maxDecodedSize))
	if err != nil {
		return nil, err
	}
	t := &Table{}
	if err := json.Unmarshal(plain, t); err != nil {
		return nil, err
	}
	badGroup := slices.ContainsFunc(t.Groups, func(peers []int32) bool { return !arePlaces(peers, t.Peers) || !slices.IsSorted(peers) })
	if badGroup || slices.ContainsFunc(t.Grants, func(g Grant) bool { return !arePlaces(g.Groups, t.Groups) || !arePlaces(g.Resources, t.Resources) }) {
		return nil, errors.New("its parts do not match")
	}
	return t, nil
}

func arePlaces[T any](places []int32, in []T) bool {
	return !slices.ContainsFunc(places, func(place int32) bool { return place < 0 || int(place) >= len(in) })
}
