package reach_test

import (
	"slices"
	"testing"

	nb "github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

// working lets devs reach 10.0.0.7 on TCP port 443, and resolve web.corp.internal.
func working() nb.Account {
	return nb.Account{
		Groups: []nb.Group{
			{ID: "g-all", Name: "All"}, {ID: "g-devs", Name: "devs"}, {ID: "g-ops", Name: "ops"}, {ID: "g-routers", Name: "routers"},
		},
		PostureChecks: []nb.PostureCheck{{ID: "c-managed", Name: "managed"}, {ID: "c-recent", Name: "recent"}},
		Peers:         []nb.Peer{{ID: "peer", Connected: true, Groups: nb.IDs{"g-all", "g-routers"}}},
		Routers:       []nb.Router{{NetworkID: "net", Enabled: true, PeerGroups: nb.IDs{"g-routers"}}},
		Resources:     []nb.Resource{{ID: "web", NetworkID: "net", Enabled: true, Address: "10.0.0.7/32"}},
		Policies: []nb.Policy{{Enabled: true, Rules: []nb.Rule{{
			Enabled: true, Action: "accept", Protocol: "tcp", Ports: []string{"443"},
			Sources: nb.IDs{"g-devs"}, DestinationResource: &nb.ResourceRef{ID: "web"},
		}}}},
		Zones: []nb.Zone{{
			Domain: "corp.internal", Enabled: true, DistributionGroups: nb.IDs{"g-devs"},
			Records: []nb.Record{{Name: "web.corp.internal", Content: "10.0.0.7"}},
		}},
	}
}

func rule(a *nb.Account) *nb.Rule { return &a.Policies[0].Rules[0] }

func TestEveryLinkOfTheChainCounts(t *testing.T) {
	for name, c := range map[string]struct {
		change            func(*nb.Account)
		permitted, routed bool
	}{
		"nothing broken":     {func(*nb.Account) {}, true, true},
		"policy disabled":    {func(a *nb.Account) { a.Policies[0].Enabled = false }, false, false},
		"rule disabled":      {func(a *nb.Account) { rule(a).Enabled = false }, false, false},
		"rule drops":         {func(a *nb.Account) { rule(a).Action = "drop" }, false, false},
		"another source":     {func(a *nb.Account) { rule(a).Sources = nb.IDs{"g-ops"} }, false, false},
		"All as the source":  {func(a *nb.Account) { rule(a).Sources = nb.IDs{"g-all"} }, true, true},
		"another resource":   {func(a *nb.Account) { rule(a).DestinationResource.ID = "db" }, false, false},
		"resource disabled":  {func(a *nb.Account) { a.Resources[0].Enabled = false }, false, false},
		"router disabled":    {func(a *nb.Account) { a.Routers[0].Enabled = false }, true, false},
		"router elsewhere":   {func(a *nb.Account) { a.Routers[0].NetworkID = "other" }, true, false},
		"peer disconnected":  {func(a *nb.Account) { a.Peers[0].Connected = false }, true, false},
		"peer not in group":  {func(a *nb.Account) { a.Peers[0].Groups = nil }, true, false},
		"router names peer":  {func(a *nb.Account) { a.Peers[0].Groups, a.Routers[0].Peer = nil, "peer" }, true, true},
		"All holds no hosts": {func(a *nb.Account) { rule(a).DestinationResource, rule(a).Destinations = nil, nb.IDs{"g-all"} }, false, false},
		"through a group": {func(a *nb.Account) {
			rule(a).DestinationResource, rule(a).Destinations, a.Resources[0].Groups = nil, nb.IDs{"g-ops"}, nb.IDs{"g-ops"}
		}, true, true},
	} {
		account := working()
		c.change(&account)
		devs := reach.LaptopIn(account, "devs")
		permitted, routed := devs.MayReach("10.0.0.7", reach.TCP(443)), devs.Reaches("10.0.0.7", reach.TCP(443))
		if permitted != c.permitted || routed != c.routed {
			t.Errorf("%s: MayReach, Reaches = %t, %t; want %t, %t", name, permitted, routed, c.permitted, c.routed)
		}
		if got := devs.ReachesByName("web.corp.internal", reach.TCP(443)); got != c.routed {
			t.Errorf("%s: ReachesByName = %t", name, got)
		}
	}
}

func TestOpenTo(t *testing.T) {
	for _, c := range []struct {
		protocol string
		ports    []string
		ranges   []nb.PortRange
		want     string
	}{
		{"tcp", []string{"443", "81", "80", "65535"}, nil, "tcp/80-81 tcp/443 tcp/65535"},
		{"tcp", nil, []nb.PortRange{{Start: 80, End: 90}, {Start: 85, End: 95}, {Start: 1, End: 1}}, "tcp/1 tcp/80-95"},
		{"tcp", nil, nil, "tcp/1-65535"},
		{"udp", []string{"53"}, nil, "udp/53"},
		{"icmp", nil, nil, "icmp"},
		{"all", nil, nil, reach.Everything},
	} {
		account := working()
		rule(&account).Protocol, rule(&account).Ports, rule(&account).PortRanges = c.protocol, c.ports, c.ranges
		if got := reach.LaptopIn(account, "devs").OpenTo("10.0.0.7"); got != c.want {
			t.Errorf("%s %v %v opens %q, want %q", c.protocol, c.ports, c.ranges, got, c.want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		resource, address string
		want              bool
	}{
		{"10.0.0.7/32", "10.0.0.8", false},
		{"10.1.2.3/16", "10.1.200.1", true},
		{"10.1.0.0/16", "10.2.0.1", false},
		{"0.0.0.0/0", "db.example.com", false},
		{"fd00::/64", "fd00:0::5", true},
		{"fd00::/64", "10.0.0.7", false},
		{"DB.example.com", "db.example.com", true},
		{"example.com", "db.example.com", false},
		{"*.example.com", "a.b.example.com", true},
		{"*.example.com", "example.com", false},
		{"*.example.com", "badexample.com", false},
	} {
		account := working()
		account.Resources[0].Address = c.resource
		if got := reach.LaptopIn(account, "devs").Reaches(c.address, reach.TCP(443)); got != c.want {
			t.Errorf("%s through %s: got %t", c.address, c.resource, got)
		}
	}
}

func TestEveryPostureCheckMustPass(t *testing.T) {
	account := working()
	account.Policies[0].SourcePostureChecks = nb.IDs{"c-managed", "c-recent"}
	for _, passed := range [][]string{nil, {"managed"}, {"recent"}, {"managed", "recent"}} {
		got := reach.LaptopIn(account, "devs").Passing(passed...).Reaches("10.0.0.7", reach.TCP(443))
		if got != (len(passed) == 2) {
			t.Errorf("passing %v: got %t", passed, got)
		}
	}
}

func TestPeersAreReachedBackOnlyIfBidirectional(t *testing.T) {
	for _, bidirectional := range []bool{false, true} {
		account := working()
		rule(&account).DestinationResource, rule(&account).Destinations = nil, nb.IDs{"g-ops"}
		rule(&account).Bidirectional = bidirectional
		for pair, want := range map[[2]string]bool{
			{"devs", "ops"}: true, {"ops", "devs"}: bidirectional, {"devs", "routers"}: false, {"routers", "devs"}: false,
		} {
			if got := reach.LaptopIn(account, pair[0]).ReachesPeersOf(pair[1], reach.TCP(443)); got != want {
				t.Errorf("bidirectional %t, %s to %s: got %t", bidirectional, pair[0], pair[1], got)
			}
		}
	}
}

func TestResolve(t *testing.T) {
	account := working()
	account.Zones[0].Records = append(account.Zones[0].Records,
		nb.Record{Name: "web.corp.internal", Content: "fd00::7"},
		nb.Record{Name: "*.corp.internal", Content: "10.0.0.1"},
		nb.Record{Name: "*.apps.corp.internal", Content: "10.0.0.2"},
		nb.Record{Name: "x.apps.corp.internal", Content: "10.0.0.3"},
		nb.Record{Name: "db.eu.corp.internal", Content: "10.0.0.4"})
	account.Zones = append(account.Zones,
		nb.Zone{Domain: "eu.corp.internal", Enabled: true, DistributionGroups: nb.IDs{"g-all"},
			Records: []nb.Record{{Name: "web.eu.corp.internal", Content: "web.example.com"}}},
		nb.Zone{Domain: "off.internal", DistributionGroups: nb.IDs{"g-all"},
			Records: []nb.Record{{Name: "off.internal", Content: "10.0.0.5"}}})
	for _, c := range []struct {
		group, name string
		want        []string
	}{
		{"devs", "WEB.corp.internal", []string{"10.0.0.7", "fd00::7"}},
		{"ops", "web.corp.internal", nil},
		{"devs", "other.corp.internal", []string{"10.0.0.1"}},
		{"devs", "y.apps.corp.internal", []string{"10.0.0.2"}},
		{"devs", "x.apps.corp.internal", []string{"10.0.0.3"}},
		{"devs", "corp.internal", nil},
		{"devs", "db.eu.corp.internal", nil},
		{"ops", "web.eu.corp.internal", []string{"web.example.com"}},
		{"devs", "off.internal", nil},
	} {
		if got := reach.LaptopIn(account, c.group).Resolve(c.name); !slices.Equal(got, c.want) {
			t.Errorf("%s for %s = %v, want %v", c.name, c.group, got, c.want)
		}
	}
}
