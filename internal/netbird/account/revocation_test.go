package account_test

import (
	"net/netip"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

type (
	ids        = netbird.IDs
	policyEdit func(*netbird.PolicySettings, *netbird.Rule)
)

// policy lets devs and ops reach TCP 80 and 443 of web and db, before the edits.
func policy(edits ...policyEdit) account.Policy {
	settings := netbird.PolicySettings{Name: "policy", Enabled: true, Rules: []netbird.Rule{{
		Name: "rule", Enabled: true, Action: netbird.ActionAccept, Protocol: netbird.ProtocolTCP, Ports: []string{"80", "443"},
		Sources: ids{"devs", "ops"}, Destinations: ids{"web", "db"},
	}}}
	for _, edit := range edits {
		edit(&settings, &settings.Rules[0])
	}
	return account.Policy{Policy: netbird.Policy{ID: "p1"}}.With(settings)
}

func from(groups ...string) policyEdit {
	return func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Sources = groups }
}

func fromPeer(id string) policyEdit {
	return func(_ *netbird.PolicySettings, r *netbird.Rule) {
		r.Sources, r.SourceResource = nil, &netbird.ResourceReference{ID: id, Type: "peer"}
	}
}

func to(groups ...string) policyEdit {
	return func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Destinations = groups }
}

func toResource(id, resourceType string) policyEdit {
	return func(_ *netbird.PolicySettings, r *netbird.Rule) {
		r.Destinations, r.DestinationResource = nil, &netbird.ResourceReference{ID: id, Type: resourceType}
	}
}

func over(protocol string, ports ...string) policyEdit {
	return func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Protocol, r.Ports = protocol, ports }
}

// ranges takes the start and the end of each.
func ranges(ends ...int32) policyEdit {
	return func(_ *netbird.PolicySettings, r *netbird.Rule) {
		r.Ports = nil
		for i := 0; i < len(ends); i += 2 {
			r.PortRanges = append(r.PortRanges, netbird.PortRange{Start: ends[i], End: ends[i+1]})
		}
	}
}

func checking(checks ...string) policyEdit {
	return func(p *netbird.PolicySettings, _ *netbird.Rule) { p.PostureChecks = checks }
}

func disabled(p *netbird.PolicySettings, _ *netbird.Rule)     { p.Enabled = false }
func renamed(p *netbird.PolicySettings, r *netbird.Rule)      { p.Name, r.Name = "new", "new" }
func ruleless(p *netbird.PolicySettings, _ *netbird.Rule)     { p.Rules = nil }
func ruleDisabled(_ *netbird.PolicySettings, r *netbird.Rule) { r.Enabled = false }
func bothWays(_ *netbird.PolicySettings, r *netbird.Rule)     { r.Bidirectional = true }
func dropping(_ *netbird.PolicySettings, r *netbird.Rule)     { r.Action = "drop" }

func resource(address string, enabled bool, groups ...string) account.Resource {
	return account.Resource{Resource: netbird.Resource{ID: "r1"}}.With(netbird.ResourceSettings{Name: "web", Address: address, Enabled: enabled, Groups: groups})
}

func zone(enabled bool, groups ...string) account.Zone {
	return account.Zone{ID: "z1"}.With(netbird.ZoneSettings{Name: "zone", Domain: "example.internal", Enabled: enabled, DistributionGroups: groups})
}

func router(peer string, enabled bool, groups ...string) account.Router {
	return account.Router{Router: netbird.Router{ID: "e1", RouterSettings: netbird.RouterSettings{Peer: peer, Enabled: enabled, PeerGroups: groups}}}
}

func setupKey(revoked bool, groups ...string) account.SetupKey {
	return account.SetupKey{SetupKey: netbird.SetupKey{ID: "k1", Revoked: revoked, AutoGroups: groups}}
}

type revocationCase struct {
	name          string
	before, after account.Row
	revokes       bool
	// narrowed is nil if the change cannot be narrowed.
	narrowed account.Row
}

func wantRevocations(t *testing.T, cases []revocationCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			change := account.Change{Before: test.before, After: test.after, NetworkID: "n1", MoveTo: "n2", Confirm: account.Zones}
			if got := change.Revokes(); got != test.revokes {
				t.Errorf("Revokes is %t", got)
			}
			got, possible := change.Narrowed()
			if possible != (test.narrowed != nil) {
				t.Fatalf("Narrowed gave %+v, %t", got.After, possible)
			}
			// It neither moves the row nor waits for a listing.
			want := account.Change{Before: test.before, After: test.narrowed, NetworkID: "n1"}
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(netip.Addr{})); possible && diff != "" {
				t.Errorf("Narrowed: -want +got:\n%s", diff)
			}
		})
	}
}

func TestRevokingWhoAPolicyConnects(t *testing.T) {
	wantRevocations(t, []revocationCase{
		{"a source added", policy(), policy(from("ops", "sre", "devs")), false, nil},
		{"a source removed", policy(), policy(from("ops")), true, policy(from("ops"))},
		{"a source replaced", policy(), policy(from("ops", "sre"), renamed), true, policy(from("ops"))},
		{"all sources replaced", policy(), policy(from("sre")), true, policy(disabled)},
		{"all sources removed", policy(), policy(from()), true, policy(disabled)},
		{"the same source peer", policy(fromPeer("a")), policy(fromPeer("a"), renamed), false, nil},
		{"another source peer", policy(fromPeer("a")), policy(fromPeer("b")), true, policy(fromPeer("a"), disabled)},
		{"a destination added", policy(), policy(to("web", "db", "mail")), false, nil},
		{"a destination replaced", policy(), policy(to("db", "mail")), true, policy(to("db"))},
		{"a resource for the groups", policy(), policy(toResource("r1", "host")), true, policy(disabled)},
		{"another resource", policy(toResource("r1", "host")), policy(toResource("r2", "host")), true, policy(toResource("r1", "host"), disabled)},
		{"the resource's new type", policy(toResource("r1", "host")), policy(toResource("r1", "subnet")), false, nil},
		{"made bidirectional", policy(), policy(bothWays), false, nil},
		{"made one-way", policy(bothWays), policy(), true, policy()},
		{"a check removed", policy(checking("os", "geo")), policy(checking("os")), false, nil},
		{"a check added", policy(), policy(checking("os")), true, policy(checking("os"))},
		{"a check replaced", policy(checking("os")), policy(checking("geo")), true, policy(checking("geo", "os"))},
		{"a check and a source removed", policy(checking("os")), policy(from("ops")), true, policy(from("ops"), checking("os"))},
	})
}

func TestRevokingAPolicysTraffic(t *testing.T) {
	wantRevocations(t, []revocationCase{
		{"a port added", policy(), policy(over("tcp", "443", "22", "80")), false, nil},
		{"a port replaced", policy(), policy(over("tcp", "22", "443")), true, policy(over("tcp", "443"))},
		{"all ports replaced", policy(), policy(over("tcp", "22")), true, policy(disabled)},
		{"every port", policy(), policy(over("tcp")), false, nil},
		{"no longer every port", policy(over("tcp")), policy(), true, policy()},
		{"a range around the ports", policy(), policy(ranges(80, 443)), false, nil},
		{"a range that misses a port by one", policy(), policy(ranges(81, 443)), true, policy(over("tcp", "443"))},
		{"a range moved", policy(ranges(10, 20)), policy(ranges(15, 30)), true, policy(ranges(15, 20))},
		{"a range split", policy(ranges(10, 20)), policy(ranges(16, 20, 10, 15)), false, nil},
		{"a range with a hole", policy(ranges(10, 20)), policy(ranges(10, 14, 16, 20)), true, policy(ranges(10, 14, 16, 20))},
		{"a range within another", policy(ranges(10, 20)), policy(ranges(5, 30, 6, 7)), false, nil},
		{"another protocol", policy(), policy(over("udp", "80", "443")), true, policy(disabled)},
		{"every protocol", policy(), policy(over("all")), false, nil},
		{"from every protocol to ports", policy(over("all")), policy(), true, policy()},
		{"from every protocol to ping", policy(over("all")), policy(over("icmp")), true, policy(over("icmp"))},
	})
}

func TestRevokingAWholePolicy(t *testing.T) {
	wantRevocations(t, []revocationCase{
		{"created", nil, policy(), false, nil},
		{"renamed", policy(), policy(renamed), false, nil},
		{"deleted", policy(), nil, true, policy(disabled)},
		{"deleted when disabled", policy(disabled), nil, true, nil},
		{"disabled", policy(), policy(disabled, from("sre")), true, policy(disabled)},
		{"its rule disabled", policy(), policy(ruleDisabled), true, policy(disabled)},
		{"its rule removed", policy(), policy(ruleless), true, policy(disabled)},
		{"made to drop", policy(), policy(dropping), true, policy(disabled)},
		{"enabled with fewer sources", policy(disabled), policy(from("ops")), false, nil},
		{"a disabled rule replaced", policy(ruleDisabled), policy(from("ops")), false, nil},
		{"given a rule", policy(ruleless), policy(), false, nil},
		{"given its first source", policy(from()), policy(over("udp")), false, nil},
	})
}

func TestRevokingAResource(t *testing.T) {
	const here, there = "10.0.0.1/32", "10.0.0.2/32"
	wantRevocations(t, []revocationCase{
		{"created", nil, resource(here, true), false, nil},
		{"a group added", resource(here, true, "a"), resource(here, true, "b", "a"), false, nil},
		{"a group replaced", resource(here, true, "a", "b"), resource(here, true, "b", "c"), true, resource(here, true, "b")},
		{"another address", resource(here, true, "a"), resource(there, true, "a"), true, resource(here, false, "a")},
		{"disabled", resource(here, true, "a"), resource(here, false, "a", "b"), true, resource(here, false, "a")},
		{"enabled elsewhere", resource(here, false, "a"), resource(there, true), false, nil},
		{"deleted", resource(here, true, "a"), nil, true, resource(here, false)},
		{"deleted when disabled", resource(here, false, "a"), nil, true, nil},
	})
}

func TestRevokingAZone(t *testing.T) {
	record := account.Record{Record: netbird.Record{ID: "d1"}}
	wantRevocations(t, []revocationCase{
		{"a group added", zone(true, "a"), zone(true, "b", "a"), false, nil},
		{"a group replaced", zone(true, "a", "b"), zone(true, "b", "c"), true, zone(true, "b")},
		{"all groups replaced", zone(true, "a"), zone(true, "c"), true, zone(false, "a")},
		{"disabled", zone(true, "a"), zone(false, "a"), true, zone(false, "a")},
		{"enabled for others", zone(false, "a"), zone(true, "c"), false, nil},
		{"deleted", zone(true, "a"), nil, true, zone(false, "a")},
		{"deleted when disabled", zone(false, "a"), nil, false, nil},
		{"a record updated", record, record, false, nil},
		{"a record deleted", record, nil, true, nil},
	})
}

func TestRevokingASetupKey(t *testing.T) {
	wantRevocations(t, []revocationCase{
		{"issued", nil, account.NewSetupKey{}, false, nil},
		{"a group added", setupKey(false, "a"), setupKey(false, "b", "a"), false, nil},
		{"a group replaced", setupKey(false, "a", "b"), setupKey(false, "b", "c"), true, setupKey(false, "b")},
		{"revoked", setupKey(false, "a"), setupKey(true, "a"), true, setupKey(true, "a")},
		{"revoked with fewer groups", setupKey(false, "a", "b"), setupKey(true, "a"), true, setupKey(true, "a")},
		{"deleted", setupKey(false, "a"), nil, true, setupKey(true)},
		{"deleted when revoked", setupKey(true), nil, true, nil},
	})
}

func TestRevokingOtherRows(t *testing.T) {
	wantRevocations(t, []revocationCase{
		{"a router's group added", router("", true, "a"), router("", true, "a", "b"), false, nil},
		{"a router's group taken away, and another added", router("", true, "a", "b"), router("", true, "a", "c"), true, router("", true, "a")},
		{"a router's group replaced", router("", true, "a"), router("", true, "b"), true, nil},
		{"a router's peer replaced", router("a", true), router("b", true), true, nil},
		{"a router disabled", router("", true, "a"), router("", false, "a"), true, nil},
		{"a router deleted", router("", true, "a"), nil, true, nil},
		{"a disabled router deleted", router("", false, "a"), nil, false, nil},
		{"a group renamed", account.GroupNamed("a"), account.GroupNamed("b"), false, nil},
		// These are deleted only once nothing uses them.
		{"a group deleted", account.GroupNamed("a"), nil, false, nil},
		{"a network deleted", account.Network{ID: "n1"}, nil, false, nil},
		{"a peer deleted", account.Peer{}, nil, false, nil},
		{"a connected peer deleted", account.Peer{Peer: netbird.Peer{Connected: true}}, nil, true, nil},
	})
}
