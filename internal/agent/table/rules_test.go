package table

import (
	"bytes"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

var (
	noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	ip   = netip.MustParseAddr
)

const (
	ada, bob, newcomer = "100.64.0.1", "100.64.0.2", "100.64.0.9"
	db, web            = "10.96.0.1", "10.96.0.2"
)

func resourceAt(prefix string) Resource {
	return Resource{ID: prefix, Prefix: netip.MustParsePrefix(prefix)}
}

func tcp(port uint16) []Ports { return []Ports{{Protocol: TCP, First: port, Last: port}} }

// given has ada in group 0 and bob in group 1. Ada has port 5432 of db, and bob port 80 of web.
func given(edits ...func(*Table)) *Table {
	t := &Table{
		Peers: []Peer{{IPv4: ip(ada), IPv6: ip("fd42::1")}, {IPv4: ip(bob)}}, Groups: [][]int32{{0}, {1}},
		Resources: []Resource{resourceAt(db + "/32"), resourceAt(web + "/32")},
		Grants:    []Grant{{Groups: []int32{0}, Resources: []int32{0}, Ports: tcp(5432)}, {Groups: []int32{1}, Resources: []int32{1}, Ports: tcp(80)}},
	}
	for _, edit := range edits {
		edit(t)
	}
	return t
}

func granting(group int32, resource Resource, ports []Ports) func(*Table) {
	return func(t *Table) {
		t.Grants = append(t.Grants, Grant{Groups: []int32{group}, Resources: []int32{int32(len(t.Resources))}, Ports: ports})
		t.Resources = append(t.Resources, resource)
	}
}

func until(at time.Time) func(*Table) { return func(t *Table) { t.Grants[0].Until = at.Unix() } }

func removed(t *Table) { t.Grants = t.Grants[1:] }

func exit(t *Table) {
	granting(1, resourceAt("0.0.0.0/0"), []Ports{{}})(t)
	t.Cluster = []netip.Prefix{netip.MustParsePrefix("10.96.0.0/16"), netip.MustParsePrefix("fd00:10::/32")}
}

func headless(members ...string) func(*Table) {
	resource := Resource{ID: "pods", Domain: "pods.shop.svc.cluster.local", Tracked: true}
	for _, member := range members {
		resource.Members = append(resource.Members, ip(member))
	}
	return granting(0, resource, tcp(6379))
}

func flow(source, destination string, port uint16) Flow {
	return Flow{Source: ip(source), Destination: ip(destination), Protocol: TCP, Port: port}
}

func TestWhatEnds(t *testing.T) {
	toDB, bobOnDB := flow(ada, db, 5432), granting(1, resourceAt(db+"/32"), tcp(5432))
	for name, test := range map[string]struct {
		before, after *Table
		flow          Flow
		want          Cause
	}{
		"a flow that is granted":            {given(), given(), toDB, ""},
		"a removed grant":                   {given(), given(removed), toDB, Revoked},
		"another's flow meanwhile":          {given(), given(removed), flow(bob, web, 80), ""},
		"a peer that left its group":        {given(bobOnDB), given(bobOnDB, func(t *Table) { t.Groups[0] = nil }), toDB, Revoked},
		"a port taken away":                 {given(), given(func(t *Table) { t.Grants[0].Ports = tcp(1) }), toDB, Revoked},
		"a resource that moved":             {given(), given(func(t *Table) { t.Resources[0] = resourceAt("10.96.0.7/32") }), toDB, Revoked},
		"given by a range too":              {given(), given(removed, granting(0, resourceAt("10.0.0.0/8"), []Ports{{}})), toDB, ""},
		"a range on another protocol":       {given(), given(removed, granting(0, resourceAt("10.0.0.0/8"), []Ports{{Protocol: UDP, First: 1, Last: 65535}})), toDB, Revoked},
		"a second before the deadline":      {given(), given(until(noon.Add(time.Second))), toDB, ""},
		"at the deadline":                   {given(until(noon)), given(until(noon)), toDB, Expired},
		"a policy deleted at its deadline":  {given(until(noon)), given(removed), toDB, Expired},
		"past it, with another policy":      {given(), given(until(noon), granting(0, resourceAt(db+"/32"), tcp(5432))), toDB, ""},
		"a policy that is being deleted":    {given(), given(func(t *Table) { t.Grants[0].Until = Withdrawn }), toDB, Revoked},
		"an unknown resource":               {given(), given(removed), flow(ada, "10.96.0.9", 5432), ""},
		"an unknown port":                   {given(), given(removed), flow(ada, db, 22), ""},
		"an unknown peer":                   {given(), given(), flow(newcomer, db, 5432), ""},
		"one on a port that nobody has now": {given(), given(removed), flow(newcomer, db, 5432), Revoked},
		"one on a port that has expired":    {given(until(noon)), given(until(noon)), flow(newcomer, db, 5432), Expired},
		"one on a port that others keep":    {given(bobOnDB), given(bobOnDB, removed), flow(newcomer, db, 5432), ""},
		"a pod that stays":                  {given(headless("10.244.0.1", "10.244.0.2")), given(headless("10.244.0.2")), flow(ada, "10.244.0.2", 6379), ""},
		"a pod that has left":               {given(headless("10.244.0.1")), given(headless()), flow(newcomer, "10.244.0.1", 6379), FormerAddress},
		"one that another resource holds":   {given(headless("10.244.0.1")), given(headless(), granting(1, resourceAt("10.244.0.0/16"), tcp(6379))), flow(bob, "10.244.0.1", 6379), ""},
		"which is not for the old audience": {given(headless("10.244.0.1")), given(headless(), granting(1, resourceAt("10.244.0.0/16"), tcp(6379))), flow(ada, "10.244.0.1", 6379), FormerAddress},
		"an exit node, outwards":            {given(), given(exit), flow(bob, "192.0.2.1", 443), ""},
		"an exit node, to a Service":        {given(), given(exit), flow(bob, "10.96.0.9", 443), InsideCluster},
		"to another's resource":             {given(), given(exit), flow(bob, db, 5432), InsideCluster},
		"that resource's own audience":      {given(), given(exit), toDB, ""},
		"IPv6, which comes with 0.0.0.0/0":  {given(exit, func(t *Table) { t.Groups[1] = []int32{0} }), given(exit), flow("fd42::1", "2001:db8::1", 443), Revoked},
		"half of a default route":           {given(), given(exit, granting(1, resourceAt("0.0.0.0/1"), []Ports{{}})), flow(bob, db, 22), InsideCluster},
	} {
		domains := Domains{}.After(test.before)
		earlier := NewRules(test.before, domains)
		NewWithT(t).Expect(NewRules(test.after, domains.After(test.after)).Ends(test.flow, noon, earlier)).To(Equal(test.want), name)
	}
}

func TestDomains(t *testing.T) {
	g := NewWithT(t)
	const name = "pods.shop.svc.cluster.local"
	wildcard := granting(0, Resource{ID: "corp", Domain: "*.corp.test"}, tcp(443))
	first := given(headless("10.244.0.1"), wildcard)
	domains := Domains{}.After(first)

	g.Expect(domains.Learn("Wiki.EU.corp.test.", []netip.Addr{ip("192.0.2.1")})).To(BeTrue())
	g.Expect(domains.Learn("corp.test.", []netip.Addr{ip("192.0.2.1")})).To(BeFalse(), "it is known")
	g.Expect(domains.Learn("notcorp.test.", []netip.Addr{ip("192.0.2.2")})).To(BeFalse())
	g.Expect(NewRules(first, domains).ResourceAt(ip("192.0.2.1")).ID).To(Equal("corp"))

	domains = domains.After(given(headless("10.244.0.2"), wildcard))
	g.Expect(domains.Learn(name, []netip.Addr{ip("10.244.0.1")})).To(BeFalse(), "a stale answer should not open a former address")
	g.Expect(domains[name].Former).To(ConsistOf(ip("10.244.0.1")))
	unknown := domains.After(given(granting(0, Resource{Domain: name}, nil)))
	g.Expect(unknown[name]).To(Equal(domains[name]), "a Service that cannot be read should change nothing")
	g.Expect(domains.After(first)[name].Former).To(ConsistOf(ip("10.244.0.2")), "a pod can get its address back")
	g.Expect(domains.After(given())).To(BeEmpty())

	flood := make([]netip.Addr, 2*maxRemembered)
	for i := range flood {
		flood[i] = netip.AddrFrom4([4]byte{11, 0, byte(i >> 8), byte(i)})
	}
	domains.Learn(name, []netip.Addr{ip("10.244.0.3")})
	domains.Learn("a.corp.test", flood)
	g.Expect(domains["*.corp.test"].Resolved).To(HaveLen(maxRemembered - 1))
	g.Expect(domains[name].Resolved).To(HaveLen(1), "one domain should not push out another")
}

func TestATableThatOnlyAddsCanWait(t *testing.T) {
	for name, test := range map[string]struct {
		next           *Table
		adds, narrowed bool
	}{
		"the same":       {next: given(), adds: true},
		"a resource":     {next: given(granting(0, resourceAt("10.96.0.3/32"), tcp(1))), adds: true},
		"a member":       {next: given(func(t *Table) { t.Groups[0] = []int32{0, 1} }), adds: true},
		"a grant fewer":  {next: given(removed), narrowed: true},
		"a member fewer": {next: given(func(t *Table) { t.Groups[0] = nil }), narrowed: true},
		"a new address":  {next: given(func(t *Table) { t.Peers[0].IPv6 = ip("fd42::7") }), narrowed: true},
		"a deadline":     {next: given(until(noon)), narrowed: true},
		"the log":        {next: given(func(t *Table) { t.Log = true })},
		"an exit node":   {next: given(exit)},
		"a Service":      {next: given(headless("10.244.0.1"))},
	} {
		g := NewWithT(t)
		g.Expect(given().OnlyAdds(test.next)).To(Equal(test.adds), name)
		test.next.Follow(given(), noon.Add(-time.Minute), noon)
		g.Expect(test.next.AwaitsListing()).To(Equal(test.narrowed), name)
	}
}

func TestAGroupWithNoKnownPeerIsNotCoveredByAnother(t *testing.T) {
	from := func(ids ...string) *Table {
		return given(func(t *Table) { t.Groups[0], t.Grants[0].SourceIDs = nil, ids })
	}
	g := NewWithT(t)
	g.Expect(from("devs").OnlyAdds(from("devs", "guests"))).To(BeTrue())
	g.Expect(from("devs").OnlyAdds(from("guests"))).To(BeFalse())
}

func TestTheTimesRestOnceAListingHasFollowedALoss(t *testing.T) {
	g, last := NewWithT(t), given(removed)
	last.Follow(given(), noon.Add(-time.Minute), noon)
	follow := func(listedAfter time.Duration) (changed bool) {
		next := given(removed)
		next.Follow(last, noon.Add(listedAfter), noon.Add(time.Hour))
		changed, last = !bytes.Equal(next.Encode(), last.Encode()), next
		return changed
	}
	g.Expect(follow(-time.Minute)).To(BeFalse())
	follow(time.Second)
	g.Expect(last.AwaitsListing()).To(BeTrue(), "the agents may not have had the table by then")
	g.Expect(follow(time.Minute)).To(BeTrue())
	g.Expect(last.AwaitsListing()).To(BeFalse())
	g.Expect(follow(2 * time.Minute)).To(BeFalse())
}

func TestDecode(t *testing.T) {
	g, whole := NewWithT(t), given(exit, headless("10.244.0.1"), until(noon))
	encoded := whole.Encode()
	g.Expect(Decode(encoded)).To(Equal(whole))
	for _, broken := range [][]byte{
		nil, encoded[:len(encoded)-1], given(func(t *Table) { t.Groups[0] = []int32{2} }).Encode(), given(func(t *Table) { t.Groups[0] = []int32{1, 0} }).Encode(),
		given(func(t *Table) { t.Grants[0].Resources = []int32{-1} }).Encode(),
	} {
		g.Expect(Decode(broken)).Error().To(HaveOccurred())
	}
}
