package forwarder

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"
)

// The values of RFC 1928. The client in golang.org/x/net has neither UDP nor half-closes.
const (
	socksVersion     = 5
	noAuthentication = 0

	commandConnect   = 1
	commandAssociate = 3

	addressIPv4 = 1
	addressIPv6 = 4

	replySucceeded = 0
	replyRefused   = 5

	// datagramPrefix is the reserved bytes and the fragment number, which come before the address.
	datagramPrefix = 3
)

var errRefused = errors.New("the target refused the connection")

// socksProxy takes addresses only: the client would resolve a name through the cluster's DNS.
type socksProxy struct{ address netip.AddrPort }

// connect returns a connection that carries the target's bytes and nothing else.
func (p socksProxy) connect(ctx context.Context, target netip.AddrPort) (*net.TCPConn, error) {
	connection, _, err := p.request(ctx, commandConnect, target)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", target, err)
	}
	return connection, nil
}

// association is a UDP relay, which lasts as long as its control connection.
type association struct {
	control *net.TCPConn
	socket  *net.UDPConn
	relay   netip.AddrPort
}

// associate names its own socket in the request. The relay listens on every interface, and would otherwise serve any pod.
func (p socksProxy) associate(ctx context.Context) (*association, error) {
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(p.address.Addr(), 0)))
	if err != nil {
		return nil, err
	}
	control, bound, err := p.request(ctx, commandAssociate, socket.LocalAddr().(*net.UDPAddr).AddrPort())
	if err != nil {
		_ = socket.Close()
		return nil, fmt.Errorf("asking for a UDP relay: %w", err)
	}
	return &association{control: control, socket: socket, relay: netip.AddrPortFrom(p.address.Addr(), bound.Port())}, nil
}

func (a *association) close() {
	_ = a.control.Close()
	_ = a.socket.Close()
}

func (p socksProxy) request(ctx context.Context, command byte, address netip.AddrPort) (*net.TCPConn, netip.AddrPort, error) {
	// Loopback needs no keep-alive.
	dialed, err := (&net.Dialer{KeepAlive: -1}).DialContext(ctx, "tcp", p.address.String())
	if err != nil {
		return nil, netip.AddrPort{}, fmt.Errorf("the NetBird client is not running: %w", err)
	}
	connection := dialed.(*net.TCPConn)
	stop := context.AfterFunc(ctx, func() { _ = connection.SetDeadline(time.Now()) })
	bound, err := handshake(connection, command, address)
	if !stop() {
		err = fmt.Errorf("no answer, as when no policy allows it or no route leads there: %w", ctx.Err())
	}
	if err != nil {
		_ = connection.Close()
		return nil, netip.AddrPort{}, err
	}
	return connection, bound, nil
}

// handshake sends the request with the greeting, which saves a round trip. It reads no byte beyond the reply.
func handshake(connection io.ReadWriter, command byte, address netip.AddrPort) (bound netip.AddrPort, err error) {
	if _, err := connection.Write(appendAddress([]byte{socksVersion, 1, noAuthentication, socksVersion, command, 0}, address)); err != nil {
		return bound, err
	}
	// Two bytes choose the method, three begin the reply, and the address follows.
	const head, shortest = 5, 5 + 1 + 4 + 2
	reply := make([]byte, head+1+16+2)
	if _, err := io.ReadFull(connection, reply[:shortest]); err != nil {
		return bound, fmt.Errorf("reading the SOCKS5 reply: %w", err)
	}
	switch code := reply[3]; {
	case reply[0] != socksVersion, reply[1] != noAuthentication, reply[2] != socksVersion:
		return bound, errors.New("the reply is not that of an open SOCKS5 proxy")
	case code == replyRefused:
		return bound, errRefused
	case code != replySucceeded:
		return bound, fmt.Errorf("the NetBird client answered with SOCKS5 code %d", code)
	}
	if reply[head] == addressIPv6 {
		if _, err := io.ReadFull(connection, reply[shortest:]); err != nil {
			return bound, fmt.Errorf("reading the SOCKS5 reply: %w", err)
		}
	}
	bound, _, err = cutAddress(reply[head:])
	return bound, err
}

func appendAddress(message []byte, address netip.AddrPort) []byte {
	ip, kind := address.Addr().Unmap(), byte(addressIPv6)
	if ip.Is4() {
		kind = addressIPv4
	}
	return binary.BigEndian.AppendUint16(append(append(message, kind), ip.AsSlice()...), address.Port())
}

func cutAddress(message []byte) (address netip.AddrPort, rest []byte, err error) {
	var end int
	switch {
	case len(message) >= 1+4+2 && message[0] == addressIPv4:
		end = 1 + 4
	case len(message) >= 1+16+2 && message[0] == addressIPv6:
		end = 1 + 16
	default:
		return address, nil, errors.New("the SOCKS5 message has no IP address")
	}
	ip, _ := netip.AddrFromSlice(message[1:end])
	return netip.AddrPortFrom(ip.Unmap(), binary.BigEndian.Uint16(message[end:])), message[end+2:], nil
}
