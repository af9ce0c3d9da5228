package access

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

// The pools are small, so that rules, resources and questions often meet.
var (
	groupNames  = []string{"All", "devs", "ops", "sites"}
	checkNames  = []string{"managed", "recent"}
	resourceIDs = []string{"web", "db", "range"}
	routed      = []string{"10.0.0.7/32", "10.0.3.4/16", "0.0.0.0/0", "fd00::/64", "DB.example.com", "*.example.com"}
	targets     = []string{"10.0.0.7", "10.0.9.9", "10.1.0.1", "fd00::5", "db.example.com", "a.b.example.com", "example.com"}
	traffic     = []reach.Traffic{reach.TCP(1), reach.TCP(2), reach.TCP(3), reach.TCP(4), reach.UDP(1), reach.UDP(2), reach.UDP(3), reach.UDP(4), reach.ICMP()}
)

func oneOf[T any](random *rand.Rand, pool ...T) T { return pool[random.IntN(len(pool))] }

func someOf(random *rand.Rand, pool []string) []string {
	return slices.DeleteFunc(slices.Clone(pool), func(string) bool { return random.IntN(3) > 0 })
}

func idsOf(names []string) (ids netbirdserver.IDs) {
	for _, name := range names {
		ids = append(ids, "id-"+name)
	}
	return ids
}

func randomRule(random *rand.Rand) netbirdserver.Rule {
	rule := netbirdserver.Rule{
		Enabled: random.IntN(8) > 0, Action: oneOf(random, "accept", "accept", "accept", "drop"), Bidirectional: random.IntN(2) > 0,
		Protocol: oneOf(random, "tcp", "tcp", "udp", "icmp", "all"), Sources: idsOf(someOf(random, groupNames)),
	}
	if random.IntN(2) > 0 {
		rule.Destinations = idsOf(someOf(random, groupNames))
	} else {
		rule.DestinationResource = &netbirdserver.ResourceRef{ID: oneOf(random, resourceIDs...)}
	}
	switch {
	case rule.Protocol == "icmp" || rule.Protocol == "all":
	case random.IntN(2) > 0:
		rule.Ports = someOf(random, []string{"1", "2", "3"})
	default:
		rule.PortRanges = []netbirdserver.PortRange{{Start: 1 + random.IntN(3), End: 1 + random.IntN(3)}}
	}
	return rule
}

func randomAccount(random *rand.Rand) (snapshot netbirdserver.Account) {
	for i, id := range idsOf(groupNames) {
		snapshot.Groups = append(snapshot.Groups, netbirdserver.Group{ID: id, Name: groupNames[i]})
	}
	for i, id := range idsOf(checkNames) {
		snapshot.PostureChecks = append(snapshot.PostureChecks, netbirdserver.PostureCheck{ID: id, Name: checkNames[i]})
	}
	for _, id := range resourceIDs {
		snapshot.Resources = append(snapshot.Resources, netbirdserver.Resource{
			ID: id, Address: oneOf(random, routed...), Enabled: random.IntN(8) > 0, Groups: idsOf(someOf(random, groupNames)),
		})
	}
	for range random.IntN(8) {
		snapshot.Policies = append(snapshot.Policies, netbirdserver.Policy{
			Enabled: random.IntN(8) > 0, SourcePostureChecks: idsOf(someOf(random, checkNames)), Rules: []netbirdserver.Rule{randomRule(random)},
		})
	}
	return snapshot
}

// overTheWire keeps the two judges from sharing even a type.
func overTheWire[To, From any](t *testing.T, from From) (to To) {
	t.Helper()
	encoded, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(encoded, &to)
	}
	if err != nil {
		t.Fatal(err)
	}
	return to
}

// letsIn counts contested grants too, because reach ignores the rules that drop.
func letsIn(answer Answer, passed []string) bool {
	return slices.ContainsFunc(slices.Concat(answer.Granting, answer.Contested), func(grant Grant) bool {
		return !slices.ContainsFunc(grant.PostureChecks, func(check string) bool { return !slices.Contains(passed, check) })
	})
}

func TestAgreesWithTheIndependentJudge(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		snapshot := randomAccount(random)
		resources := overTheWire[[]netbird.Resource](t, snapshot.Resources)
		judged := Account{Policies: &unindexed{policies: overTheWire[[]netbird.Policy](t, snapshot.Policies)}, Names: prefixNamer{}}
		groups, passed := append(someOf(random, groupNames), oneOf(random, groupNames...)), someOf(random, checkNames)
		laptop := reach.LaptopIn(snapshot, groups...).Passing(passed...)
		for _, target := range targets {
			rules := judged.RulesOn(slices.DeleteFunc(slices.Clone(resources), func(resource netbird.Resource) bool {
				return !mustParse(t, resource.Address).Holds(mustParse(t, target))
			})...)
			for _, sent := range traffic {
				port := v1alpha1.Port{Protocol: v1alpha1.Protocol(strings.ToUpper(sent.Protocol)), Port: int32(sent.Port)}
				answer := rules.Judge(Question{Groups: GroupsWith(prefixNamer{}, idsOf(groups)), Ports: Ports{port}})
				want := laptop.MayReach(target, sent)
				if letsIn(answer, passed) != want || answer.Reaches() == certainly(!want) {
					t.Fatalf("seed %d: %v, passing %v, to %s on %s: want %t, got %+v", seed, groups, passed, target, sent, want, answer)
				}
				outcomes[want]++
			}
		}
	}
	if min(outcomes[true], outcomes[false]) < 5000 {
		t.Errorf("the questions are too one-sided to show agreement: %v", outcomes)
	}
}

func TestPoliciesReachingAgreesWithTheIndependentJudge(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(2000) {
		snapshot := randomAccount(rand.New(rand.NewPCG(seed, 0)))
		snapshot.Resources = snapshot.Resources[:1]
		snapshot.Resources[0].Address = "10.0.0.7/32"
		policies := &unindexed{policies: overTheWire[[]netbird.Policy](t, snapshot.Policies)}
		got := PoliciesReaching(policies, overTheWire[netbird.Resource](t, snapshot.Resources[0]))
		open := reach.LaptopIn(snapshot, groupNames...).Passing(checkNames...)
		want := slices.ContainsFunc(traffic, func(sent reach.Traffic) bool { return open.MayReach("10.0.0.7", sent) })
		if len(got) > 0 != want {
			t.Fatalf("seed %d: want %t, got %+v", seed, want, got)
		}
		outcomes[want]++
	}
	if min(outcomes[true], outcomes[false]) < 200 {
		t.Errorf("the accounts are too one-sided to show agreement: %v", outcomes)
	}
}
