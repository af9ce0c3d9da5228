package plans_test

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

func accountWith(settings netbird.AccountSettings) func(*fixture) {
	return func(f *fixture) { f.remote.Settings = &settings }
}

func ipv6For(groupIDs ...string) func(*fixture) {
	return accountWith(netbird.AccountSettings{IPv6Groups: new(netbird.IDs(groupIDs))})
}

func serverOf(number string) func(*fixture) {
	return func(f *fixture) { f.remote.Version = &netbird.ServerVersion{Number: number} }
}

func laptopIn(groups ...string) func(*fixture) {
	return func(f *fixture) {
		peer := netbird.Peer{ID: f.nextID("laptop"), Groups: netbird.IDs{idOf("All")}}
		for _, name := range groups {
			peer.Groups = append(peer.Groups, idOf(name))
		}
		f.remote.Peers = append(f.remote.Peers, peer)
	}
}

func warnedBefore(subject ref, warnings ...v1alpha1.Warning) func(*fixture) {
	return func(f *fixture) { f.find(subject).(v1alpha1.Object).GetProgress().Warnings = warnings }
}

func TestWarningsOfIPv6(t *testing.T) {
	const routingGroup = "group-1"
	ipv6Off := v1alpha1.Warning{Reason: v1alpha1.ReasonIPv6Disabled, Message: "IPv6 is off (ipv6_enabled_groups)"}
	runCases(t, dbResource, settled(dbResource, "address: '2001:db8::1', access: [{from: [{name: devs}], ports: [{port: 80}]}]", withRouter, laptopIn("devs", "ops")), []planCase{
		{name: "on for all", when: ipv6For(idOf("All"))},
		{name: "a server without the setting", when: accountWith(netbird.AccountSettings{})},
		{name: "off", when: ipv6For(), warnings: []string{"IPv6Disabled: is off ... ipv6_enabled_groups"}},
		{name: "on for both ends", when: ipv6For(routingGroup, idOf("devs"))},
		{name: "on through another group of the laptop's", when: ipv6For(routingGroup, idOf("ops"))},
		{name: "not on for the router", when: ipv6For(idOf("devs")), warnings: []string{`IPv6Disabled: NetworkRouter shop/prod ... "networkrouter-prod"`}},
		{name: "not on for one who has access", when: all(ipv6For(routingGroup, idOf("ops")), laptopIn("devs")), warnings: []string{`IPv6Disabled: Add "devs"`}},
		{name: "not on for one who has no access", when: all(ipv6For(routingGroup, idOf("devs")), laptopIn("guests"))},
		{
			name: "the peers cannot be read", when: all(ipv6For(idOf("devs")), unread(account.Peers)),
			then: func(f *fixture) {
				expect(f, "Synced", meta.IsStatusConditionTrue(get[*v1alpha1.NetworkResource](f, dbResource.name).Status.Conditions, v1alpha1.SyncedCondition), true)
			},
		},
		{
			name: "not read again yet", when: warnedBefore(dbResource, v1alpha1.Warning{Reason: v1alpha1.ReasonAmbiguousName, Message: "something else"}, ipv6Off),
			warnings: []string{"IPv6Disabled: IPv6 is off"},
		},
		{name: "read again", when: all(warnedBefore(dbResource, ipv6Off), ipv6For(idOf("All")))},
	})
}

func TestWhichResourcesTheAccountConcerns(t *testing.T) {
	const ipv6, dns, old = "IPv6Disabled", "RoutingPeerDNSDisabled: routing_peer_dns_resolution_enabled", "ServerTooOld"
	start := newFixture(t, withRouter, serverOf("0.62.3"), accountWith(netbird.AccountSettings{IPv6Groups: &netbird.IDs{}, RoutingPeerDNSOff: true, PeerApproval: true}))
	for name, c := range map[string]struct {
		spec, service string
		warnings      []string
	}{
		"an IPv4 address":      {spec: "address: 192.0.2.1"},
		"an IPv6 range":        {spec: "address: '2001:db8::/64'", warnings: []string{ipv6}},
		"a domain":             {spec: "address: db.example.com", warnings: []string{dns}},
		"a wildcard":           {spec: "address: '*.example.com'", warnings: []string{dns}},
		"an alias":             {spec: "address: 192.0.2.1, dnsAliases: [db]", warnings: []string{old}},
		"a dual-stack Service": {spec: "serviceRef: {name: web}", service: "clusterIPs: [10.0.0.1, 'fd00::1']", warnings: []string{old, ipv6}},
		"a headless Service":   {spec: "serviceRef: {name: web}", service: "clusterIPs: [None]", warnings: []string{old, dns}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			f.declare(webService, httpsPorts+", "+c.service)
			settled(dbResource, c.spec)(f)
			f.run(dbResource, planCase{warnings: c.warnings})
		})
	}
}

func TestWarningsOfARoutersAccount(t *testing.T) {
	approval := accountWith(netbird.AccountSettings{PeerApproval: true})
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "other settings", when: accountWith(netbird.AccountSettings{IPv6Groups: &netbird.IDs{}, RoutingPeerDNSOff: true})},
		{name: "peer approval", when: approval, warnings: []string{"PeerApprovalRequired: is on ... peer_approval_enabled"}},
		{
			name: "a peer that waits", when: all(approval, func(f *fixture) { f.remote.Peers[0].ApprovalRequired = true }),
			warnings: []string{"PeerApprovalRequired: " + firstPod},
		},
		{name: "an old server", when: serverOf("0.62.3"), warnings: []string{"ServerTooOld: 0.62.3"}},
		{name: "an old server and no zone", when: serverOf("0.62.3"), spec: "workloadOverride: {replicas: 1}"},
	})
}

func TestWarningsOfTheServersVersion(t *testing.T) {
	old := []string{"ServerTooOld: 0.63 ... Upgrade"}
	cases := []planCase{
		{name: "without the zones", when: all(serverOf("0.62.3"), unread(account.Zones)), warnings: old},
		{name: "unreported, with zones", when: func(f *fixture) { f.remote.Version = &netbird.ServerVersion{Unreported: true} }},
	}
	for number, warnings := range map[string][]string{
		"0.62.3": old, "v0.9.0": old, "0.59.1-rc1": old,
		"0.63.0": nil, "0.63.0-rc1": nil, "0.100.0": nil, "1.0.0": nil, "development": nil, "": nil, "0.0.0-SNAPSHOT": nil,
	} {
		cases = append(cases, planCase{name: "version " + number, when: serverOf(number), warnings: warnings})
	}
	runCases(t, corpZone, withCorp, cases)
}

func TestWarningsOfTheTokensEnd(t *testing.T) {
	const day = 24 * time.Hour
	endingIn := func(left time.Duration) func(*fixture) {
		return func(f *fixture) { f.remote.TokenExpiry = f.now.Add(left) }
	}
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "not known"},
		{name: "far off", when: endingIn(31 * day)},
		{name: "within 30 days", when: endingIn(30 * day), warnings: []string{"TokenExpiring: 2030-01-31 ... take no access away"}},
	})
	runCases(t, sshPolicy, all(withDB, settled(sshPolicy, "expiresAt: '2030-03-01T00:00:00Z', "+rules(toDB("ops", port22)))), []planCase{
		{name: "a policy that ends first", when: endingIn(60 * day)},
		{name: "one that would outlast it", when: endingIn(58 * day), warnings: []string{"TokenExpiring: 2030-02-28 ... cannot end this access"}},
	})
}

func TestWarningsOfAPolicyFromAllToAll(t *testing.T) {
	edited := func(edit func(*netbird.Policy)) func(*fixture) {
		return func(f *fixture) { edit(&f.remote.Policies[0]) }
	}
	given := all(settled(ciKey, ciSpec), allowing("All", "All", "22"), edited(func(policy *netbird.Policy) { policy.Name = "Default" }))
	runCases(t, ciKey, given, []planCase{
		{name: "names it", warnings: []string{`AllToAllPolicy: "Default" ... Remove`}},
		{name: "disabled", when: edited(func(policy *netbird.Policy) { policy.Enabled = false })},
		{name: "its rule disabled", when: edited(func(policy *netbird.Policy) { policy.Rules[0].Enabled = false })},
		{name: "one that drops", when: edited(func(policy *netbird.Policy) { policy.Rules[0].Action = "drop" })},
		{name: "from one group", when: edited(func(policy *netbird.Policy) { policy.Rules[0].Sources = netbird.IDs{idOf("ops")} })},
		{name: "not read", when: unread(account.Policies)},
	})
}
