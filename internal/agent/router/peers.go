package router

import (
	"encoding/json"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// peerLinks is how the client is connected to its peers.
type peerLinks struct {
	direct  int
	relayed []netip.Addr
	// proxies are the addresses of those that are named as NetBird names a reverse proxy's peer.
	proxies []netip.Addr
}

// readLinks reads the output of netbird status --json. A direct peer has a relay's address too, so only the type tells.
func readLinks(path string) (links peerLinks, err error) {
	file, err := os.Open(path)
	if err != nil {
		return links, err
	}
	defer file.Close()
	// A peer takes a kilobyte, so they are read one at a time. The first "details" are those of the peers.
	decoder := json.NewDecoder(file)
	for token := json.Token(nil); token != "details"; {
		if token, err = decoder.Token(); err != nil {
			return links, err
		}
	}
	if token, err := decoder.Token(); token != json.Delim('[') {
		return links, err
	}
	for decoder.More() {
		var peer struct {
			Address        netip.Addr `json:"netbirdIp"`
			IPv6           netip.Addr `json:"netbirdIpv6"`
			FQDN           string     `json:"fqdn"`
			Status         string     `json:"status"`
			ConnectionType string     `json:"connectionType"`
		}
		switch err := decoder.Decode(&peer); {
		case err != nil:
			return peerLinks{}, err
		case peer.Status != "Connected":
		case peer.ConnectionType == "Relayed":
			links.relayed = append(links.relayed, peer.Address)
		default:
			links.direct++
		}
		if strings.HasPrefix(peer.FQDN, "proxy-") {
			links.proxies = append(links.proxies, table.Peer{IPv4: peer.Address, IPv6: peer.IPv6}.Addresses()...)
		}
	}
	slices.SortFunc(links.relayed, netip.Addr.Compare)
	return links, nil
}
