package nameservergroup

import (
	"net/netip"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// Way is how peers get to a DNS server.
type Way struct {
	// InVPN says that a resource or a peer has its address. Rules are those on them.
	InVPN bool
	Rules access.Rules
	Port  access.Ports
}

// WayTo judges by the account.
func WayTo(view *account.Snapshot, server netbird.Nameserver) Way {
	way := Way{Port: access.Ports{{Protocol: v1alpha1.ProtocolUDP, Port: server.Port}}}
	host, _ := address.Parse(server.IP)
	var resources []netbird.Resource
	for _, resource := range view.ResourcesOverlapping(host) {
		// Without an exit node, a public server is reached directly.
		if routed, _ := address.Parse(resource.Address); !routed.IsDefaultRoute() || IsPrivate(server) {
			resources = append(resources, resource.Resource)
		}
	}
	if way.InVPN = len(resources) > 0; way.InVPN {
		way.Rules = access.Of(view).RulesOn(resources...)
	} else if peers := view.PeersAt(host); len(peers) > 0 {
		way.InVPN, way.Rules = true, access.Of(view).RulesOnPeer(peers[0].Peer)
	}
	return way
}

var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

// IsPrivate says that a server cannot be reached over the internet.
func IsPrivate(server netbird.Nameserver) bool {
	ip, _ := netip.ParseAddr(server.IP)
	return ip.IsPrivate() || sharedAddresses.Contains(ip)
}

func warnOfUnreachable(p *plan.Planner, settings netbird.NameserverSettings) {
	for _, server := range settings.Servers {
		way := WayTo(p.View, server)
		shutOut := slices.DeleteFunc(access.GroupsWith(access.View{Snapshot: p.View}, settings.Groups), func(group access.Group) bool { return way.admits(p.View, group) })
		switch {
		case !p.View.IsComplete():
			accountwarning.Keep(p, v1alpha1.ReasonServerUnreachable)
		case !way.InVPN && IsPrivate(server):
			p.Warn(v1alpha1.ReasonServerUnreachable, "no resource or peer in NetBird has the address %s, so its lookups time out away from that network", server.IP).
				WithFix("Add a NetworkResource for it, with access on %s", way.Port).About(server.IP)
		case way.InVPN && len(shutOut) > 0:
			p.Warn(v1alpha1.ReasonServerUnreachable, "no policy lets %s reach %s on %s, so their lookups time out", access.Names(shutOut), server.IP, way.Port).
				WithFix("Give them that access").About(server.IP)
		}
	}
}

// admits is true too for a group whose peers all get in through their other groups.
func (w Way) admits(view *account.Snapshot, group access.Group) bool {
	reaches := func(peer string, groups ...access.Group) bool {
		return w.Rules.Judge(access.Question{Groups: groups, Peer: peer, Ports: w.Port}).Reaches() != access.No
	}
	if reaches("", group) {
		return true
	}
	peers := view.Peers().Find(account.UsingGroup(group.ID))
	return len(peers) > 0 && !slices.ContainsFunc(peers, func(peer account.Peer) bool {
		return !reaches(peer.ID, access.GroupsWith(access.View{Snapshot: view}, peer.Groups)...)
	})
}
