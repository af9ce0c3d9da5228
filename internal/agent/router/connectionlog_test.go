package router

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

func logWith(t *table.Table) *connectionLog {
	return newConnectionLog(func() *table.Rules { return table.NewRules(t, nil) })
}

func written(l *connectionLog) []string {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	var text strings.Builder
	l.write(ctx, &text)
	return slices.Collect(strings.Lines(text.String()))
}

var adasConnection = connection{tuple: adaToDB, seenAs: netip.MustParseAddrPort("10.244.0.5:4001")}

func TestTheLogHasALineAsAConnectionOpensAndOneAsItEnds(t *testing.T) {
	known := tableOf(adaToDB)
	known.Peers[0].Device = "ada's \"laptop\"\n{\"event\":\"end\"}"
	l, last := logWith(known), adasConnection
	l.opened(adasConnection, noon)
	// The names go from the table with the access.
	*known, last.sent, last.received = table.Table{}, 10, 20
	l.ended(last, table.Revoked, noon.Add(time.Minute))
	l.ended(last, "", noon.Add(3*time.Minute))
	const who = `"person":"ada@example.com","peer":"peer","device":"ada's \"laptop\"\n{\"event\":\"end\"}","source":"100.64.0.1","sourcePort":4000,` +
		`"resource":"east/shop/db","policy":"AccessPolicy shop/dba","destination":"10.96.0.1","port":5432,"protocol":"TCP","seenAs":"10.244.0.5:4001"`
	NewWithT(t).Expect(written(l)).To(HaveExactElements(
		`{"time":"2030-01-01T12:00:00Z","event":"open",`+who+"}\n",
		`{"time":"2030-01-01T12:01:00Z","event":"end",`+who+`,"opened":"2030-01-01T12:00:00Z","bytesSent":10,"bytesReceived":20,"endedBy":"revoked"}`+"\n"))
}

func TestAPeerThatIsNewerThanTheTableIsNamedInTheLastLine(t *testing.T) {
	known := tableOf()
	l := logWith(known)
	l.opened(adasConnection, noon)
	*known = *tableOf(adaToDB)
	l.ended(adasConnection, "", noon)
	NewWithT(t).Expect(written(l)).To(HaveExactElements(And(ContainSubstring("east/shop/db"), Not(ContainSubstring("ada@"))), ContainSubstring("ada@")))
}

func TestAConnectionThatIsOlderThanTheLogGetsItsLastLine(t *testing.T) {
	g, l, seen := NewWithT(t), logWith(tableOf(adaToDB)), adasConnection
	seen.sent = 7
	l.listed(seen, true, noon)
	l.listed(connection{tuple: newcomerToDB}, false, noon)
	l.endUnlisted(noon, noon)
	g.Expect(written(l)).To(BeEmpty())
	l.endUnlisted(noon.Add(time.Second), noon)
	g.Expect(written(l)).To(HaveExactElements(And(ContainSubstring(`"person":"ada@example.com"`), ContainSubstring(`"bytesSent":7`), Not(ContainSubstring("opened")))))
}

func TestAFloodIsCountedAndHidesNobodyElse(t *testing.T) {
	g, l := NewWithT(t), logWith(tableOf(adaToDB))
	for port := range uint16(loggedBurst + 25) {
		next := adasConnection
		next.source = netip.AddrPortFrom(next.source.Addr(), port)
		l.opened(next, noon)
	}
	l.opened(connection{tuple: newcomerToDB}, noon)
	l.lost(3)
	l.sayDropped(noon)
	l.sayDropped(noon)
	g.Expect(written(l)[loggedBurst:]).To(HaveExactElements(ContainSubstring(`"event":"open","source":"100.64.0.9"`),
		MatchRegexp(`"event":"dropped","person":"ada@example.com".*"connections":25}`), HaveSuffix(`"event":"dropped","events":3}`+"\n")))
}

func TestAReaderThatStallsHoldsNothingUp(t *testing.T) {
	l := logWith(tableOf())
	for i := range maxWaitingLines + 10 {
		l.opened(connection{tuple: tuple{source: netip.AddrPortFrom(netip.AddrFrom4([4]byte{100, 64, byte(i >> 8), byte(i)}), 1)}}, noon)
	}
	dropped, _ := l.dropped()
	NewWithT(t).Expect(dropped).To(BeEquivalentTo(10))
}
