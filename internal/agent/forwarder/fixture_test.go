package forwarder

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/net/dns/dnsmessage"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// The addresses of the VPN. They are only ever written into SOCKS5 messages.
const (
	databaseIP   = "100.95.0.7"
	databaseIPv6 = "fd00::7"
	forbiddenIP  = "100.95.0.8"
	resolverIP   = "100.95.255.254"
	echoPort     = 7000
	// countPort answers with the number of bytes that it got, once they have ended.
	countPort = 7001
	patience  = 20 * time.Second
)

var records = map[string][]string{
	"db.vpn.test.":    {databaseIP},
	"six.vpn.test.":   {databaseIPv6},
	"twice.vpn.test.": {forbiddenIP, databaseIP},
}

// fakeClient is the SOCKS5 side of NetBird's client, with the VPN behind it.
type fakeClient struct {
	address netip.AddrPort
	// serverFailures is the number of lookups that get SERVFAIL, and lookups counts those that are answered.
	serverFailures, lookups atomic.Int32
	associations            atomic.Int32

	mu          sync.Mutex
	connections []net.Conn
}

func startFakeClient(t *testing.T) *fakeClient {
	socket := must(net.Listen("tcp", "127.0.0.1:0"))
	c := &fakeClient{address: socket.Addr().(*net.TCPAddr).AddrPort()}
	t.Cleanup(func() { _ = socket.Close(); c.restart() })
	go func() {
		for {
			connection, err := socket.Accept()
			if err != nil {
				return
			}
			c.mu.Lock()
			c.connections = append(c.connections, connection)
			c.mu.Unlock()
			go c.serve(connection)
		}
	}()
	return c
}

func (c *fakeClient) restart() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, connection := range c.connections {
		_ = connection.Close()
	}
}

func (c *fakeClient) serve(connection net.Conn) {
	defer connection.Close()
	in, head := bufio.NewReader(connection), make([]byte, 7)
	if _, err := io.ReadFull(in, head); err != nil {
		return
	}
	rest := make([]byte, map[byte]int{1: 4, 4: 16}[head[6]]+2)
	_, _ = io.ReadFull(in, rest)
	ip, _ := netip.AddrFromSlice(rest[:len(rest)-2])
	port := binary.BigEndian.Uint16(rest[len(rest)-2:])
	reply := func(code byte) { _, _ = connection.Write([]byte{5, 0, 5, code, 0, 1, 0, 0, 0, 0, 0, 0}) }
	switch {
	case head[4] == 3:
		c.associate(connection, netip.AddrPortFrom(ip, port))
	case ip.String() == resolverIP && port == 53:
		reply(0)
		c.answerLookup(in, connection)
	case ip.String() != databaseIP && ip.String() != databaseIPv6:
		_, _ = io.Copy(io.Discard, in)
	case port == echoPort:
		reply(0)
		_, _ = io.Copy(connection, in)
	case port == countPort:
		reply(0)
		count, _ := io.Copy(io.Discard, in)
		_, _ = fmt.Fprint(connection, count)
	default:
		reply(5)
	}
}

// associate echoes datagrams, header and all, but only to the sender that the request named.
func (c *fakeClient) associate(control net.Conn, sender netip.AddrPort) {
	relay := must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer relay.Close()
	c.associations.Add(1)
	defer c.associations.Add(-1)
	reply := append([]byte{5, 0, 5, 0, 0, 4}, net.IPv6unspecified...)
	_, _ = control.Write(binary.BigEndian.AppendUint16(reply, relay.LocalAddr().(*net.UDPAddr).AddrPort().Port()))
	go func() {
		for buffer := make([]byte, 2000); ; {
			size, from, err := relay.ReadFromUDPAddrPort(buffer)
			if err != nil {
				return
			}
			if target, _, _ := cutAddress(buffer[3:size]); from == sender && target.Port() == echoPort && target.Addr().String() != forbiddenIP {
				_, _ = relay.WriteToUDPAddrPort(buffer[:size], from)
			}
		}
	}()
	_, _ = io.Copy(io.Discard, control)
}

func (c *fakeClient) answerLookup(in io.Reader, out io.Writer) {
	var size uint16
	_ = binary.Read(in, binary.BigEndian, &size)
	packed := make([]byte, size)
	_, _ = io.ReadFull(in, packed)
	var message dnsmessage.Message
	if message.Unpack(packed) != nil {
		return
	}
	question := message.Questions[0]
	addresses, known := records[question.Name.String()]
	message.Response, message.RecursionAvailable, message.Additionals = true, true, nil
	switch {
	case c.serverFailures.Add(-1) >= 0:
		message.RCode, addresses = dnsmessage.RCodeServerFailure, nil
	case !known:
		message.RCode = dnsmessage.RCodeRefused
	default:
		c.lookups.Add(1)
	}
	for _, text := range addresses {
		header := dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET, TTL: 300}
		if ip := netip.MustParseAddr(text); ip.Is4() && question.Type == dnsmessage.TypeA {
			message.Answers = append(message.Answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AResource{A: ip.As4()}})
		} else if ip.Is6() && question.Type == dnsmessage.TypeAAAA {
			message.Answers = append(message.Answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AAAAResource{AAAA: ip.As16()}})
		}
	}
	packed = must(message.Pack())
	_, _ = out.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...))
}

// pod is a running forwarder beside a fake client.
type pod struct {
	*WithT
	t         *testing.T
	client    *fakeClient
	forwarder *Forwarder
	rulesFile string
}

func startPod(t *testing.T, adjust ...func(*Config)) *pod {
	dir := t.TempDir()
	p := &pod{WithT: NewWithT(t), t: t, client: startFakeClient(t), rulesFile: filepath.Join(dir, "rules.json")}
	p.SetDefaultEventuallyTimeout(patience)
	config := Config{
		Proxy: p.client.address, StatusFile: filepath.Join(dir, "status.json"), ListenHost: "127.0.0.1",
		DialTimeout: patience, UDPIdle: time.Hour, UDPSessions: DefaultUDPSessions, Log: slog.New(slog.DiscardHandler),
	}
	for _, change := range adjust {
		change(&config)
	}
	p.Expect(os.WriteFile(config.StatusFile, []byte(`{"peers": {}, "netbirdIp": "100.95.3.4/16"}`), 0o600)).To(Succeed())
	p.forwarder = New(config)
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { p.forwarder.Follow(ctx, p.rulesFile) })
	t.Cleanup(func() { stop(); running.Wait() })
	return p
}

func (p *pod) write(text []byte) {
	p.Expect(os.WriteFile(p.rulesFile+".new", text, 0o600)).To(Succeed())
	p.Expect(os.Rename(p.rulesFile+".new", p.rulesFile)).To(Succeed())
}

// setRules waits until just these are in force.
func (p *pod) setRules(rules ...v1alpha1.EgressRule) {
	text := must(json.Marshal(rules))
	p.write(text)
	p.Eventually(p.openRoutes).Should(ConsistOf(must(parseRules(text))))
}

func (p *pod) openRoutes() (routes []route) {
	p.forwarder.mu.Lock()
	defer p.forwarder.mu.Unlock()
	for r := range p.forwarder.listeners {
		routes = append(routes, r)
	}
	return routes
}

func ruleTo(host string, protocol v1alpha1.EgressProtocol, port int32) v1alpha1.EgressRule {
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	defer probe.Close()
	return v1alpha1.EgressRule{Egress: "shop/db", Host: host, Ports: []v1alpha1.ForwardedPort{{
		Name: "p", Port: port, Protocol: protocol, LocalPort: int32(probe.Addr().(*net.TCPAddr).Port),
	}}}
}

func localAddress(rule v1alpha1.EgressRule) string {
	return "127.0.0.1:" + strconv.Itoa(int(rule.Ports[0].LocalPort))
}

func (p *pod) connect(rule v1alpha1.EgressRule) net.Conn {
	network := map[v1alpha1.EgressProtocol]string{v1alpha1.EgressTCP: "tcp", v1alpha1.EgressUDP: "udp"}[rule.Ports[0].Protocol]
	connection := must(net.Dial(network, localAddress(rule)))
	p.t.Cleanup(func() { _ = connection.Close() })
	p.Expect(connection.SetDeadline(time.Now().Add(patience))).To(Succeed())
	return connection
}

// echo sends a word that is the connection's own, and expects it back.
func echo(connection net.Conn) error {
	sent := connection.LocalAddr().String()
	if _, err := io.WriteString(connection, sent); err != nil {
		return err
	}
	received := make([]byte, len(sent))
	if _, err := io.ReadFull(connection, received); err != nil {
		return err
	}
	if string(received) != sent {
		return fmt.Errorf("sent %q and got %q", sent, received)
	}
	return nil
}

// awaitEnd returns what ends a new TCP connection. A reset can come before the dial has returned.
func awaitEnd(rule v1alpha1.EgressRule) error {
	connection, err := net.Dial("tcp", localAddress(rule))
	if err != nil {
		return err
	}
	defer connection.Close()
	_ = connection.SetDeadline(time.Now().Add(patience))
	_, err = connection.Read(make([]byte, 1))
	return err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
