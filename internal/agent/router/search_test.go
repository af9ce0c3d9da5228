package router

import (
	"cmp"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func tupleOf(source, destination string) tuple {
	return tuple{source: netip.MustParseAddrPort(source), destination: netip.MustParseAddrPort(destination), protocol: table.TCP}
}

var (
	adaToDB      = tupleOf("100.64.0.1:4000", "10.96.0.1:5432")
	newcomerToDB = tupleOf("100.64.0.9:4000", "10.96.0.1:5432")
)

// tableOf gives port 5432 of db to a group with these peers. It has a range too.
func tableOf(members ...tuple) *table.Table {
	t := &table.Table{
		Groups: make([][]int32, 1),
		Resources: []table.Resource{
			{ID: "db", Name: "east/shop/db", Prefix: netip.MustParsePrefix("10.96.0.1/32")}, {ID: "office", Name: "office", Prefix: netip.MustParsePrefix("192.0.2.0/24")},
		},
		Grants: []table.Grant{{Policy: "AccessPolicy shop/dba", Groups: []int32{0}, Resources: []int32{0}, Ports: []table.Ports{{Protocol: table.TCP, First: 5432, Last: 5432}}}},
	}
	for i, member := range members {
		t.Groups[0], t.Peers = append(t.Groups[0], int32(i)), append(t.Peers, table.Peer{IPv4: member.source.Addr(), ID: "peer", Device: "laptop", Person: "ada@example.com"})
	}
	return t
}

// searching has tables follow each other as the operator's do.
type searching struct {
	search
	rules *table.Rules
	now   time.Time
}

func (s *searching) give(next *table.Table, listedAgo time.Duration) {
	next.Follow(s.rules.Table, s.now.Add(-listedAgo), s.now)
	s.tableChanged(s.rules, next, s.now)
	s.rules = table.NewRules(next, nil)
}

// runFor returns the cause for which a connection, which is open throughout, is ended.
func (s *searching) runFor(length time.Duration, c tuple) (cause table.Cause) {
	for end := s.now.Add(length); s.now.Before(end); s.now = s.now.Add(enforceTick) {
		if s.isDue(s.now) {
			judge, done := s.round(s.rules, s.now)
			cause = cmp.Or(cause, judge(c))
			done()
		}
	}
	return cause
}

const enforceTick = 100 * time.Millisecond

func TestAConnectionThatTheClientLetsInLateIsEndedToo(t *testing.T) {
	g, s := NewWithT(t), &searching{rules: table.NewRules(tableOf(adaToDB), nil), now: noon}
	s.give(tableOf(), time.Minute)
	g.Expect(s.runFor(3*time.Second, tuple{})).To(BeEmpty())
	g.Expect(s.runFor(2*time.Second, adaToDB)).To(Equal(table.Revoked))
	s.runFor(searchFor, tuple{})
	g.Expect(s.runFor(time.Minute, adaToDB)).To(BeEmpty(), "by then it is a grant that the operator has not seen yet")
	g.Expect(s.earlier).To(BeEmpty())
}

func TestAConnectionInDoubtWaitsForTheNextListing(t *testing.T) {
	for name, test := range map[string]struct {
		listed *table.Table
		want   table.Cause
	}{"it shows no access": {tableOf(), table.Revoked}, "it shows the peer in the group": {tableOf(newcomerToDB), ""}} {
		g, s := NewWithT(t), &searching{rules: table.NewRules(tableOf(adaToDB), nil), now: noon}
		s.give(tableOf(), time.Minute)
		g.Expect(s.runFor(30*time.Second, newcomerToDB)).To(BeEmpty(), name)
		s.give(test.listed, time.Second)
		g.Expect(s.runFor(time.Minute, newcomerToDB)).To(Equal(test.want), name)
	}
}
