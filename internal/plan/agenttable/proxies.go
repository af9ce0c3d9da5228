package agenttable

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

const (
	proxiesPolicy = "NetBird's reverse proxy"
	// proxyMemory outlasts a restart of the routing pods. NetBird keeps a proxy's address for as long.
	proxyMemory = 10 * time.Minute
)

// Sighting is when the agents first and last reported a peer that is named like a reverse proxy.
type Sighting struct{ First, Last time.Time }

// Sightings are by address. NetBird lists neither a proxy's peer nor its access, so without them an exit node would keep it out of the cluster.
type Sightings map[netip.Addr]Sighting

// SightingsIn returns the proxies of an earlier table.
func SightingsIn(t *table.Table, now time.Time) Sightings {
	found := Sightings{}
	for _, grant := range t.Grants {
		if grant.Policy == proxiesPolicy && len(grant.SourceIDs) == 0 && len(grant.Groups) == 1 {
			for _, place := range t.Groups[grant.Groups[0]] {
				if peer := t.Peers[place]; peer.Device == proxiesPolicy {
					found[cmp.Or(peer.IPv4, peer.IPv6)] = Sighting{Last: now}
				}
			}
		}
	}
	return found
}

// After returns the sightings after a round in which some agent has answered.
func (s Sightings) After(reported []netip.Addr, now time.Time) Sightings {
	next := Sightings{}
	for ip, seen := range s {
		if now.Sub(seen.Last) < proxyMemory {
			next[ip] = seen
		}
	}
	for _, ip := range reported {
		if seen, known := next[ip]; known {
			next[ip] = Sighting{seen.First, now}
		} else if ip.IsValid() && len(next) < table.MaxReported {
			next[ip] = Sighting{now, now}
		}
	}
	return next
}

// AddProxies leaves it to NetBird what they reach, but for an exit node. Any laptop can have such a name, so an address counts only once a
// listing from after its first sighting lacks it. Awaited is the latest sighting that has had no listing yet.
func AddProxies(t *table.Table, view *account.Snapshot, sightings Sightings) (awaited time.Time) {
	var peers []int32
	for _, ip := range slices.SortedFunc(maps.Keys(sightings), netip.Addr.Compare) {
		host, _ := address.Parse(ip.String())
		peer := table.Peer{IPv4: ip, Device: proxiesPolicy}
		if ip.Is6() {
			peer.IPv4, peer.IPv6 = netip.Addr{}, ip
		}
		switch first := sightings[ip].First; {
		case len(view.PeersAt(host)) > 0:
		case view.ReadAt(account.Peers).After(first):
			peers, t.Peers = append(peers, int32(len(t.Peers))), append(t.Peers, peer)
		case first.After(awaited):
			awaited = first
		}
	}
	grant := table.Grant{Policy: proxiesPolicy, Groups: []int32{int32(len(t.Groups))}, Ports: []table.Ports{{}}}
	for i, resource := range t.Resources {
		if !table.IsExit(resource.Prefix) {
			grant.Resources = append(grant.Resources, int32(i))
		}
	}
	if len(peers) > 0 {
		t.Groups, t.Grants = append(t.Groups, peers), append(t.Grants, grant)
	}
	return awaited
}
