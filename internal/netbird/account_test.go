package netbird_test

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

func TestAccountSettings(t *testing.T) {
	server, _ := startNetBird(t, netbirdserver.Options{})
	proxy := startProxy(t, server.URL, faultproxy.Options{})
	c, ctx := newClient(proxy.URL, server.Token, netbird.Options{}), t.Context()
	first := must(c.AccountSettings(ctx))
	wantEqual(t, first.IPv6Groups, &netbird.IDs{must(c.Groups(ctx))[0].ID})
	if ranges := first.PeerRanges; len(ranges) != 2 || !netip.MustParsePrefix("100.64.0.0/10").Overlaps(ranges[0]) || !ranges[1].Addr().Is6() {
		t.Errorf("the peers' ranges are %v", ranges)
	}
	wantEqual(t, [2]bool{first.RoutingPeerDNSOff, first.PeerApproval}, [2]bool{})

	must(0, server.EditSettings(ctx, func(s netbirdserver.Settings) {
		delete(s, "ipv6_enabled_groups")
		s.SetRoutingPeerDNS(false)
		s.SetPeerApproval(true)
	}))
	edited := must(c.AccountSettings(ctx))
	edited.PeerRanges = nil
	wantEqual(t, edited, netbird.AccountSettings{IPv6Groups: new(netbird.IDs), RoutingPeerDNSOff: true, PeerApproval: true})

	proxy.Add(faultproxy.Rule{Once: true, Fault: faultproxy.Reply(http.StatusOK, "application/json", `[{"id":"older","settings":{"extra":null}}]`)})
	wantEqual(t, must(c.AccountSettings(ctx)), netbird.AccountSettings{})

	proxy.Add(faultproxy.Rule{Once: true, Fault: faultproxy.Reply(http.StatusOK, "application/json", `[]`)})
	wantEqual(t, netbird.ClassOf(errorOf(c.AccountSettings(ctx))), netbird.Unavailable)
}
