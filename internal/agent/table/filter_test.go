package table

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go4.org/netipx"
)

// refuses reads a filter as the kernel does.
func (f Filter) refuses(flow Flow) bool {
	holds := func(ranges []netipx.IPRange) bool {
		return slices.ContainsFunc(ranges, func(each netipx.IPRange) bool { return each.Contains(flow.Destination) })
	}
	matches := func(match Match) bool {
		return holds(match.Destinations) && Grant{Ports: []Ports{match.Ports}}.hasPort(flow) && slices.Contains(f.Groups[match.Group], flow.Source)
	}
	return !slices.ContainsFunc(f.Granted, matches) && (holds(f.Closed) || slices.ContainsFunc(slices.Concat(f.Expired, f.Lost), matches))
}

func TestTheFilterIsEmptyUnlessSomethingIsOver(t *testing.T) {
	NewWithT(t).Expect(NewRules(given(until(noon.Add(time.Second)), headless("10.244.0.1")), nil).Filter(noon, nil)).To(BeZero())
}

func TestTheFilterRefusesWhatIsKnownToBeOver(t *testing.T) {
	prefixes := []string{db + "/32", web + "/32", "10.96.0.0/24", "10.244.0.0/16", "0.0.0.0/0", "128.0.0.0/1", "fd00:10::1/128", "::/0"}
	ports := [][]Ports{tcp(80), {{Protocol: TCP, First: 80, Last: 90}}, {{Protocol: UDP, First: 80, Last: 80}}, {{}}, {{Protocol: ICMP}}}
	var refused, passed int
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		before, after := given(headless("10.244.0.1", "10.244.0.2")), given(headless("10.244.0.2"))
		if random.IntN(2) == 0 {
			exit(after)
		}
		for range random.IntN(6) {
			granting(random.Int32N(2), resourceAt(prefixes[random.IntN(len(prefixes))]), ports[random.IntN(len(ports))])(after)
			after.Grants[random.IntN(len(after.Grants))].Until = noon.Unix() + random.Int64N(2)
		}
		rules := NewRules(after, Domains{}.After(before).After(after))
		filter := rules.Filter(noon, nil)
		for _, pair := range [][2]string{{ada, db}, {bob, db}, {bob, web}, {newcomer, web}, {ada, "10.244.0.1"}, {bob, "10.244.0.1"}, {ada, "10.244.0.2"}, {bob, "192.0.2.1"}, {"fd42::1", "fd00:10::1"}, {"fd42::1", "2001:db8::1"}} {
			for _, each := range []Flow{{Protocol: TCP, Port: 80}, {Protocol: TCP, Port: 5432}, {Protocol: TCP, Port: 6379}, {Protocol: UDP, Port: 80}, {Protocol: ICMP}} {
				each.Source, each.Destination = ip(pair[0]), ip(pair[1])
				_, _, granted := rules.Granting(each, noon)
				_, _, hadIt := rules.Granting(each, noon.Add(-time.Hour))
				want := !granted && (hadIt || rules.former.Contains(each.Destination) || rules.cluster.Contains(each.Destination))
				if filter.refuses(each) != want || want && rules.Ends(each, noon) == "" {
					t.Fatalf("seed %d: %+v should be refused: %t. It ends as %q", seed, each, want, rules.Ends(each, noon))
				}
				if passed++; want {
					refused++
				}
			}
		}
	}
	NewWithT(t).Expect(refused).To(BeNumerically("~", passed/2, passed/3), "both answers should be common")
}
