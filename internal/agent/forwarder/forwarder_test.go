package forwarder

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

const tcp, udp = v1alpha1.EgressTCP, v1alpha1.EgressUDP

func TestForwardsByAddressAndByName(t *testing.T) {
	for _, host := range []string{databaseIP, databaseIPv6, "db.vpn.test", "six.vpn.test"} {
		t.Run(host, func(t *testing.T) {
			p := startPod(t)
			stream, datagrams := ruleTo(host, tcp, echoPort), ruleTo(host, udp, echoPort)
			p.setRules(stream, datagrams)
			p.Expect(echo(p.connect(stream))).To(Succeed())
			p.Expect(echo(p.connect(datagrams))).To(Succeed())
			p.Expect(echo(p.connect(datagrams))).To(Succeed())
		})
	}
}

func TestHalfClosePasses(t *testing.T) {
	p := startPod(t)
	rule := ruleTo(databaseIP, tcp, countPort)
	p.setRules(rule)
	connection := p.connect(rule).(*net.TCPConn)
	must(connection.Write(make([]byte, 1<<20)))
	p.Expect(connection.CloseWrite()).To(Succeed())
	p.Expect(io.ReadAll(connection)).To(BeEquivalentTo("1048576"))
}

func TestFailedDialResetsTheCaller(t *testing.T) {
	p := startPod(t, func(c *Config) { c.DialTimeout = 200 * time.Millisecond })
	silent, closed, unknown := ruleTo(forbiddenIP, tcp, echoPort), ruleTo(databaseIP, tcp, 1), ruleTo("nobody.vpn.test", tcp, echoPort)
	p.setRules(silent, closed, unknown)
	for _, rule := range []v1alpha1.EgressRule{silent, closed, unknown} {
		p.Expect(awaitEnd(rule)).To(MatchError(syscall.ECONNRESET), rule.Host)
	}
}

func TestSilentAddressLeavesTimeForTheNext(t *testing.T) {
	p := startPod(t, func(c *Config) { c.DialTimeout = 4 * time.Second })
	rule := ruleTo("twice.vpn.test", tcp, echoPort)
	p.setRules(rule)
	p.Expect(echo(p.connect(rule))).To(Succeed())
}

func TestLookupOutlastsServerFailures(t *testing.T) {
	p := startPod(t)
	p.client.serverFailures.Store(8)
	rule := ruleTo("db.vpn.test", tcp, echoPort)
	p.setRules(rule)
	p.Expect(echo(p.connect(rule))).To(Succeed())
}

func TestNameIsResolvedAgainAfterTheClientRestarts(t *testing.T) {
	for _, protocol := range []v1alpha1.EgressProtocol{tcp, udp} {
		p := startPod(t)
		rule := ruleTo("db.vpn.test", protocol, echoPort)
		p.setRules(rule)
		p.Expect(echo(p.connect(rule))).To(Succeed())
		p.client.restart()
		p.Eventually(func(g Gomega) {
			g.Expect(echo(p.connect(rule))).To(Succeed())
			g.Expect(p.client.lookups.Load()).To(BeNumerically(">", 1))
		}).WithPolling(100 * time.Millisecond).Should(Succeed())
	}
}

func TestUDPSenderGoesOnAfterTheClientRestarts(t *testing.T) {
	p := startPod(t)
	rule := ruleTo(databaseIP, udp, echoPort)
	p.setRules(rule)
	sender := p.connect(rule)
	p.Expect(echo(sender)).To(Succeed())
	p.client.restart()
	p.Eventually(p.client.associations.Load).Should(BeZero())
	p.Eventually(func() error {
		_ = sender.SetDeadline(time.Now().Add(200 * time.Millisecond))
		return echo(sender)
	}).Should(Succeed())
}

func TestOnlyAChangedRuleEndsConnections(t *testing.T) {
	p := startPod(t)
	kept, removed, moved, datagrams := ruleTo(databaseIP, tcp, echoPort), ruleTo(databaseIP, tcp, echoPort), ruleTo(databaseIP, tcp, echoPort), ruleTo(databaseIP, udp, echoPort)
	p.setRules(kept, removed, moved, datagrams)
	staying, going, moving := p.connect(kept), p.connect(removed), p.connect(moved)
	for _, connection := range []net.Conn{staying, going, moving, p.connect(datagrams)} {
		p.Expect(echo(connection)).To(Succeed())
	}

	added := ruleTo("db.vpn.test", tcp, echoPort)
	moved.Host, kept.Ports[0].Name = databaseIPv6, "renamed"
	p.setRules(added, kept, moved)
	for _, connection := range []net.Conn{going, moving} {
		_, err := io.ReadAll(connection)
		p.Expect(err).To(MatchError(syscall.ECONNRESET))
	}
	p.Eventually(p.client.associations.Load).Should(BeZero())
	for _, connection := range []net.Conn{staying, p.connect(added), p.connect(moved)} {
		p.Expect(echo(connection)).To(Succeed())
	}
}

func TestTakenPortAndBadRuleHarmNoOther(t *testing.T) {
	p := startPod(t)
	clashing := ruleTo(databaseIP, tcp, echoPort)
	squatter := must(net.Listen("tcp", localAddress(clashing)))
	good := ruleTo(databaseIP, tcp, echoPort)
	p.write(must(json.Marshal([]any{"nonsense", ruleTo("", tcp, 1), ruleTo(databaseIP, "SCTP", 1), ruleTo(databaseIP, tcp, 70000), clashing, good})))
	p.Eventually(p.openRoutes).Should(HaveLen(1))
	p.Expect(echo(p.connect(good))).To(Succeed())

	p.Expect(squatter.Close()).To(Succeed())
	p.Eventually(p.openRoutes).Should(HaveLen(2))
	p.Expect(echo(p.connect(clashing))).To(Succeed())
}

func TestUnreadableRulesKeepTheLastAndEmptyOnesDoNot(t *testing.T) {
	f, current := startPod(t).forwarder, []route{{host: databaseIP}}
	for text, want := range map[string]int{`[{"egress"`: 1, `{}`: 1, ``: 0, `[]`: 0, `null`: 0} {
		if got := f.reread([]byte(text), current); len(got) != want {
			t.Errorf("%q leaves %d routes, want %d", text, len(got), want)
		}
	}
}

func TestUDPSessionsAreBounded(t *testing.T) {
	p := startPod(t, func(c *Config) { c.UDPSessions = 3 })
	rule := ruleTo(databaseIP, udp, echoPort)
	p.setRules(rule)
	busy := p.connect(rule)
	for range 10 {
		p.Expect(echo(busy)).To(Succeed())
		p.Expect(echo(p.connect(rule))).To(Succeed())
	}
	p.Eventually(p.client.associations.Load).Should(BeEquivalentTo(3))
	p.client.mu.Lock()
	defer p.client.mu.Unlock()
	p.Expect(p.client.connections).To(HaveLen(11), "the busy sender keeps its session")
}

func TestSilentUDPSessionEnds(t *testing.T) {
	p := startPod(t, func(c *Config) { c.UDPIdle = time.Second })
	rule := ruleTo(databaseIP, udp, echoPort)
	p.setRules(rule)
	p.Expect(echo(p.connect(rule))).To(Succeed())
	p.Eventually(p.client.associations.Load).Should(BeZero())
}

func TestCheckReady(t *testing.T) {
	p := startPod(t)
	elsewhere := netip.MustParseAddr("127.0.0.2")
	p.Expect(p.forwarder.checkReady(t.Context(), elsewhere)).To(Succeed())
	p.Expect(p.forwarder.checkReady(t.Context(), p.client.address.Addr())).To(MatchError(ContainSubstring("open to every pod")))
	p.Expect(os.Remove(p.forwarder.config.StatusFile)).To(Succeed())
	p.Expect(p.forwarder.checkReady(t.Context(), elsewhere)).To(MatchError(ContainSubstring("readiness probe")))
}

func TestResolverAddress(t *testing.T) {
	for own, want := range map[string]string{"100.95.3.4/16": "100.95.255.254", "10.9.8.7/22": "10.9.11.254", "": "invalid IP", "100.95.3.4": "invalid IP"} {
		file := filepath.Join(t.TempDir(), "status.json")
		must(0, os.WriteFile(file, fmt.Appendf(nil, `{"netbirdIp": %q}`, own), 0o600))
		if got, err := resolverAddress(file); got.String() != want || got.IsValid() != (err == nil) {
			t.Errorf("for %q got %s, %v, want %s", own, got, err, want)
		}
	}
}
