package table

import (
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// lossesOf puts the tables in force at noon, one after another.
func lossesOf(first *Table, later ...*Table) (*Rules, Losses) {
	var losses Losses
	rules := NewRules(first, nil)
	for _, each := range later {
		next := NewRules(each, nil)
		rules, losses = next, losses.After(rules, next, noon)
	}
	return rules, losses
}

func TestWhatIsTakenAwayStaysRefusedUntilTheClientHasHeard(t *testing.T) {
	toDB, expired := flow(ada, db, 5432), until(noon.Add(-time.Hour))
	for name, test := range map[string]struct {
		tables  []*Table
		flow    Flow
		refused bool
	}{
		"a removed grant":                     {[]*Table{given(removed)}, toDB, true},
		"also after further tables":           {[]*Table{given(removed), given(removed, exit), given(removed)}, toDB, true},
		"an expired grant that is deleted":    {[]*Table{given(expired), given(removed)}, toDB, true},
		"a withdrawn grant that is deleted":   {[]*Table{given(until(time.Unix(Withdrawn, 0))), given(removed)}, toDB, true},
		"a peer that left its group":          {[]*Table{given(func(t *Table) { t.Groups[0] = nil })}, toDB, true},
		"a port taken away":                   {[]*Table{given(func(t *Table) { t.Grants[0].Ports = tcp(1) })}, toDB, true},
		"a resource's former address":         {[]*Table{given(func(t *Table) { t.Resources[0].Prefix = netip.MustParsePrefix("10.96.0.7/32") })}, toDB, true},
		"all at once":                         {[]*Table{{}}, toDB, true},
		"a grant that is given back":          {[]*Table{given(removed), given()}, toDB, false},
		"what a wider resource still gives":   {[]*Table{given(removed, granting(0, resourceAt("10.96.0.0/16"), []Ports{{}}))}, toDB, false},
		"another's flow":                      {[]*Table{given(removed)}, flow(bob, web, 80), false},
		"a peer that is newer than the table": {[]*Table{given(removed)}, flow(newcomer, db, 5432), false},
	} {
		g := NewWithT(t)
		rules, losses := lossesOf(given(), test.tables...)
		for _, after := range []time.Duration{0, 150 * time.Second} {
			g.Expect(rules.Filter(noon, losses.At(noon.Add(after))).refuses(test.flow)).To(Equal(test.refused), "%s, after %s", name, after)
		}
		g.Expect(losses.At(noon.Add(lossLasts))).To(BeEmpty(), name)
	}
}

func TestATableThatOnlyAddsLosesNothing(t *testing.T) {
	_, losses := lossesOf(given(removed), given(), given(func(t *Table) { t.Groups[0] = []int32{0, 1} }))
	NewWithT(t).Expect(losses).To(BeEmpty())
}

func TestAPeerThatLeavesPutsNoOtherIntoTheFilter(t *testing.T) {
	rules, losses := lossesOf(given(func(t *Table) { t.Groups[0] = []int32{0, 1} }), given())
	NewWithT(t).Expect(rules.Filter(noon, losses).Groups).To(ConsistOf(BeEmpty(), ConsistOf(ip(bob))))
}

func TestAGroupThatLosesOneResourceAfterAnotherIsOneMatch(t *testing.T) {
	second, third := granting(0, resourceAt("10.96.1.1/32"), tcp(5432)), granting(0, resourceAt("10.96.2.1/32"), tcp(5432))
	rules, losses := lossesOf(given(second, third), given(second), given(), given(removed))
	NewWithT(t).Expect(rules.Filter(noon, losses).Lost).To(ConsistOf(HaveField("Destinations", HaveLen(3))))
}

func TestTheFilterRefusesWhatAnyRecentTableGave(t *testing.T) {
	prefixes := []string{db + "/32", web + "/32", "10.96.0.0/24", "fd00:10::1/128"}
	ports := [][]Ports{tcp(80), {{Protocol: TCP, First: 80, Last: 90}}, {{Protocol: UDP, First: 80, Last: 80}}, {{}}}
	members := [][]int32{nil, {0}, {1}, {0, 1}}
	var refused, tried int
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		tables := make([]*Table, 3)
		for i := range tables {
			tables[i] = given()
			tables[i].Groups = [][]int32{members[random.IntN(len(members))], members[random.IntN(len(members))]}
			for range random.IntN(4) {
				granting(random.Int32N(2), resourceAt(prefixes[random.IntN(len(prefixes))]), ports[random.IntN(len(ports))])(tables[i])
				tables[i].Grants[random.IntN(len(tables[i].Grants))].Until = noon.Unix() + random.Int64N(2)
			}
		}
		rules, losses := lossesOf(tables[0], tables[1:]...)
		filter := rules.Filter(noon, losses)
		for _, pair := range [][2]string{{ada, db}, {bob, db}, {bob, web}, {newcomer, web}, {"fd42::1", "fd00:10::1"}} {
			for _, each := range []Flow{{Protocol: TCP, Port: 80}, {Protocol: TCP, Port: 90}, {Protocol: TCP, Port: 5432}, {Protocol: UDP, Port: 80}} {
				each.Source, each.Destination = ip(pair[0]), ip(pair[1])
				want := false
				for _, earlier := range tables {
					_, _, hadIt := NewRules(earlier, nil).Granting(each, noon.Add(-time.Hour))
					want = want || hadIt
				}
				if _, _, granted := rules.Granting(each, noon); filter.refuses(each) != (want && !granted) {
					t.Fatalf("seed %d: %+v was granted: %t, is granted: %t, and is refused: %t", seed, each, want, granted, filter.refuses(each))
				}
				if tried++; filter.refuses(each) {
					refused++
				}
			}
		}
	}
	NewWithT(t).Expect(refused).To(BeNumerically(">", tried/10), "both answers should be common")
}
