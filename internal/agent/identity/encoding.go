package identity

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"time"
)

// The keys of the Secret.
const (
	PeersKey = "peers.v1.json.gz"
	// ListedAtKey has the time, in RFC 3339, after which NetBird was seen to be as PeersKey says.
	ListedAtKey = "listed-at"
)

// RequestAnnotation is changed by a proxy, on a second and empty Secret, to have the peers listed again.
const RequestAnnotation = "netbird.io/peers-requested-at"

// maxDecodedSize is far above what peers that fit in a Secret can expand to.
const maxDecodedSize = 32 << 20

// columns keeps values of one sort together, where they compress best. Users, MemberOf and Addresses have an entry for each peer that is let in.
type columns struct {
	Groups    []string                 `json:"groups"`
	Users     []string                 `json:"users"`
	MemberOf  [][]int                  `json:"memberOf"`
	Addresses [][]netip.Addr           `json:"addresses"`
	Refused   map[Refusal][]netip.Addr `json:"refused,omitempty"`
	Hosts     []string                 `json:"hosts,omitempty"`
}

// Encode returns the value of PeersKey. The same peers give the same bytes. Hosts are the proxy's own names.
func Encode(peers []Peer, hosts ...string) []byte {
	table := columns{Refused: map[Refusal][]netip.Addr{}, Hosts: hosts}
	places := map[string]int{}
	for _, peer := range peers {
		if peer.Refusal != "" {
			table.Refused[peer.Refusal] = append(table.Refused[peer.Refusal], peer.Addresses...)
			continue
		}
		memberOf := make([]int, len(peer.Groups))
		for i, group := range peer.Groups {
			place, seen := places[group]
			if !seen {
				place, table.Groups = len(table.Groups), append(table.Groups, group)
				places[group] = place
			}
			memberOf[i] = place
		}
		table.Users, table.MemberOf, table.Addresses = append(table.Users, peer.User), append(table.MemberOf, memberOf), append(table.Addresses, peer.Addresses)
	}
	var encoded bytes.Buffer
	compressor := gzip.NewWriter(&encoded)
	// Neither can fail on these types and a buffer.
	_ = json.NewEncoder(compressor).Encode(table)
	_ = compressor.Close()
	return encoded.Bytes()
}

// Directory is the content of the Secret. The zero value knows nobody.
type Directory struct {
	ListedAt  time.Time
	ByAddress map[netip.Addr]*Identity
	// Refusals say why some of the other addresses are not there.
	Refusals map[netip.Addr]Refusal
	// Hosts are the names by which the proxy may be called, in lower case.
	Hosts []string
}

// Decode reads the Secret's data. It leaves out names that are not safe, whoever wrote them, and addresses that two peers have.
func Decode(data map[string][]byte) (Directory, error) {
	listedAt, err := time.Parse(time.RFC3339, string(data[ListedAtKey]))
	if err != nil {
		return Directory{}, fmt.Errorf("reading %s: %w", ListedAtKey, err)
	}
	table, err := decodeColumns(data[PeersKey])
	if err != nil {
		return Directory{}, fmt.Errorf("reading %s: %w", PeersKey, err)
	}
	safe := make([]bool, len(table.Groups))
	for i, group := range table.Groups {
		safe[i] = IsSafeName(group)
	}
	directory := Directory{ListedAt: listedAt, ByAddress: make(map[netip.Addr]*Identity, 2*len(table.Users))}
	var refused []netip.Addr
	for i, user := range table.Users {
		who := &Identity{User: user}
		for _, place := range table.MemberOf[i] {
			if safe[place] {
				who.Groups = append(who.Groups, table.Groups[place])
			}
		}
		for _, address := range table.Addresses[i] {
			if directory.ByAddress[address] != nil || !IsSafeName(user) {
				refused = append(refused, address)
			}
			directory.ByAddress[address] = who
		}
	}
	directory.Hosts, directory.Refusals = table.Hosts, map[netip.Addr]Refusal{}
	for refusal, addresses := range table.Refused {
		for _, address := range addresses {
			directory.Refusals[address], refused = refusal, append(refused, address)
		}
	}
	for _, address := range refused {
		delete(directory.ByAddress, address)
	}
	return directory, nil
}

func decodeColumns(encoded []byte) (table columns, err error) {
	reader, err := gzip.NewReader(bytes.NewReader(encoded))
	if err != nil {
		return table, err
	}
	// Only the end of the stream has the checksum.
	plain, err := io.ReadAll(io.LimitReader(reader, maxDecodedSize))
	if err != nil {
		return table, err
	}
	if err := json.Unmarshal(plain, &table); err != nil {
		return table, err
	}
	unknownGroup := slices.ContainsFunc(slices.Concat(table.MemberOf...), func(place int) bool { return place < 0 || place >= len(table.Groups) })
	if unknownGroup || len(table.MemberOf) != len(table.Users) || len(table.Addresses) != len(table.Users) {
		return table, errors.New("its columns do not match")
	}
	return table, nil
}
