package account_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

var (
	someGroups    = []string{"a", "b", "c"}
	someChecks    = []string{"os", "geo"}
	someAddresses = []string{"10.0.0.1/32", "10.0.0.2/32", "10.0.0.0/24"}
	someTraffic   = []reach.Traffic{reach.TCP(1), reach.TCP(2), reach.TCP(3), reach.TCP(4), reach.TCP(5), reach.UDP(1), reach.UDP(3), reach.ICMP()}
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func subset(random *rand.Rand, all ...string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(string) bool { return random.IntN(3) == 0 })
}

// policyParts has an edit for each part of a policy. Two policies that share most of them are alike enough to overlap.
func policyParts(random *rand.Rand) []policyEdit {
	keep := func(*netbird.PolicySettings, *netbird.Rule) {}
	groups, start := to(subset(random, someGroups...)...), 1+random.Int32N(3)
	protocol := pick(random, "tcp", "tcp", "tcp", "udp")
	ranged := func(p *netbird.PolicySettings, r *netbird.Rule) {
		over(protocol)(p, r)
		ranges(start, start+1, 4, 4)(p, r)
	}
	return []policyEdit{
		from(subset(random, someGroups...)...),
		pick(random, groups, groups, groups, toResource("r1", "host"), toResource("r2", "host")),
		pick(random, over("all"), over("icmp"), ranged, ranged, over(protocol, subset(random, "1", "2", "3", "4")...)),
		checking(subset(random, someChecks...)...),
		pick(random, keep, bothWays),
		pick(random, append(slices.Repeat([]policyEdit{keep}, 12), disabled, ruleDisabled, dropping)...),
	}
}

func randomRows(random *rand.Rand) (before, after account.Row) {
	enabled, groups := func() bool { return random.IntN(5) > 0 }, func() []string { return subset(random, someGroups...) }
	switch random.IntN(8) {
	case 0:
		address := pick(random, someAddresses...)
		return resource(address, enabled(), groups()...), resource(pick(random, address, pick(random, someAddresses...)), enabled(), groups()...)
	case 1:
		return zone(enabled(), groups()...), zone(enabled(), groups()...)
	case 2:
		return router("", enabled(), groups()...), router("", enabled(), groups()...)
	}
	parts, others := policyParts(random), policyParts(random)
	before = policy(parts...)
	for range 1 + random.IntN(3) {
		i := random.IntN(len(parts))
		parts[i] = others[i]
	}
	return before, policy(parts...)
}

// onServer converts a row through JSON, as a request would.
func onServer[T any](row account.Row) (stored T) {
	must(0, json.Unmarshal(must(json.Marshal(row)), &stored))
	return stored
}

// accountWith puts the row in an account where it decides some of the access.
func accountWith(row account.Row) (a netbirdserver.Account) {
	for i, group := range someGroups {
		a.Groups = append(a.Groups, netbirdserver.Group{ID: group, Name: group})
		a.Peers = append(a.Peers, netbirdserver.Peer{ID: group, Connected: true, Groups: []string{group}})
		a.Resources = append(a.Resources, netbirdserver.Resource{ID: fmt.Sprint("r", i), Address: fmt.Sprintf("10.0.0.%d/32", i+1), Enabled: true, Groups: []string{group}})
		a.Policies = append(a.Policies, onServer[netbirdserver.Policy](policy(from(group), to(group), over("all"))))
	}
	for _, check := range someChecks {
		a.PostureChecks = append(a.PostureChecks, netbirdserver.PostureCheck{ID: check, Name: check})
	}
	a.Routers = []netbirdserver.Router{{PeerGroups: someGroups, Enabled: true}}
	switch row := row.(type) {
	case account.Policy:
		a.Policies = []netbirdserver.Policy{onServer[netbirdserver.Policy](row)}
		a.Policies[0].SourcePostureChecks = []string(row.PostureChecks)
	case account.Resource:
		a.Resources = []netbirdserver.Resource{onServer[netbirdserver.Resource](row)}
	case account.Router:
		a.Routers, a.Peers = []netbirdserver.Router{onServer[netbirdserver.Router](row)}, a.Peers[:1]
	case account.Zone:
		a.Zones = []netbirdserver.Zone{onServer[netbirdserver.Zone](row)}
		a.Zones[0].Records = []netbirdserver.Record{{Name: "web.example.internal", Content: "10.0.0.1"}}
	}
	return a
}

// opening is one thing that one laptop can do.
type opening struct {
	group, target string
	passed        int
	traffic       reach.Traffic
}

func openings(row account.Row) map[opening]bool {
	a, open := accountWith(row), map[opening]bool{}
	for _, group := range someGroups {
		for passed, checks := range [][]string{nil, someChecks[:1], someChecks[1:], someChecks} {
			laptop := reach.LaptopIn(a, group).Passing(checks...)
			open[opening{group: group, target: "the name"}] = len(laptop.Resolve("web.example.internal")) > 0
			for _, traffic := range someTraffic {
				for i, address := range []string{"10.0.0.1", "10.0.0.2", "10.0.0.3"} {
					open[opening{group, address, passed, traffic}] = laptop.Reaches(address, traffic)
					// A resource does not decide who reaches peers.
					_, isPolicy := row.(account.Policy)
					open[opening{group, someGroups[i], passed, traffic}] = isPolicy && laptop.ReachesPeersOf(someGroups[i], traffic)
				}
			}
		}
	}
	return open
}

// beyond returns an opening that the limit lacks.
func beyond(open, limit map[opening]bool) (extra opening, found bool) {
	for each, isOpen := range open {
		if isOpen && !limit[each] {
			return each, true
		}
	}
	return extra, false
}

func TestRevokesAndNarrowedAgreeWithWhatLaptopsReach(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var losses, gains, narrowings int
	for range 600 {
		var change account.Change
		change.Before, change.After = randomRows(random)
		before, after := openings(change.Before), openings(change.After)
		if random.IntN(20) == 0 {
			// A blank row lets in as few as a deleted one.
			change.After, after = nil, openings(reflect.Zero(reflect.TypeOf(change.Before)).Interface().(account.Row))
		}
		lost, loses := beyond(before, after)
		if loses && !change.Revokes() {
			t.Fatalf("%+v is lost, without a revocation, from\n%+v to\n%+v", lost, change.Before, change.After)
		}
		if _, widens := beyond(after, before); loses {
			losses++
		} else if widens && !change.Revokes() {
			gains++
		}

		narrowed, possible := change.Narrowed()
		if _, isRouter := change.Before.(account.Router); loses && !possible && !isRouter {
			t.Fatalf("%+v cannot be taken away alone, from\n%+v to\n%+v", lost, change.Before, change.After)
		}
		if !possible {
			continue
		}
		narrowings++
		left := openings(narrowed.After)
		for _, limit := range []map[opening]bool{before, after} {
			if extra, found := beyond(left, limit); found {
				t.Fatalf("%+v is let in by\n%+v, narrowed from\n%+v to\n%+v", extra, narrowed.After, change.Before, change.After)
			}
		}
	}
	if min(losses, gains, narrowings) < 60 {
		t.Errorf("too few cases of a sort: %d losses, %d gains, %d narrowings", losses, gains, narrowings)
	}
}
