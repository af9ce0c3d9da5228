// Package forwarder is the program in the egress pods. It passes what arrives on a local port to that
// port's target, through the SOCKS5 proxy of the NetBird client beside it.
package forwarder

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

const (
	// DefaultDialTimeout allows for a lazy tunnel to come up. NetBird refuses by two minutes of silence.
	DefaultDialTimeout = 10 * time.Second
	DefaultUDPIdle     = time.Minute
	DefaultUDPSessions = 512
)

type Config struct {
	// Proxy is the client's SOCKS5 port.
	Proxy netip.AddrPort
	// StatusFile holds the output of `netbird status --json`, which tells where NetBird's resolver is.
	StatusFile string
	// ListenHost is empty for every address.
	ListenHost string
	// DialTimeout covers the lookup and the connection.
	DialTimeout time.Duration
	// UDPIdle ends a silent UDP session. UDPSessions bounds those of each port.
	UDPIdle     time.Duration
	UDPSessions int
	Log         *slog.Logger
}

type Forwarder struct {
	config   Config
	proxy    socksProxy
	resolver *resolver

	mu        sync.Mutex
	listeners map[route]*listener
	// failing has the routes whose port could not be opened, so that each is logged once.
	failing map[route]bool
}

// listener is an open local port. Its context ends every connection that came in on it.
type listener struct {
	route  route
	socket io.Closer
	ctx    context.Context
	cancel context.CancelFunc
	log    *throttledLog
}

func New(config Config) *Forwarder {
	proxy := socksProxy{address: config.Proxy}
	return &Forwarder{config: config, proxy: proxy, resolver: newResolver(proxy, config.StatusFile, config.DialTimeout), listeners: map[route]*listener{}}
}

// apply leaves unchanged routes alone, and ends the connections of those that are gone. A port
// that cannot be opened is tried again by the next call.
func (f *Forwarder) apply(routes []route) {
	f.mu.Lock()
	defer f.mu.Unlock()
	wanted := make(map[route]bool, len(routes))
	for _, r := range routes {
		wanted[r] = true
	}
	for r, open := range f.listeners {
		if !wanted[r] {
			open.cancel()
			_ = open.socket.Close()
			delete(f.listeners, r)
			f.config.Log.Info("Stopped forwarding", r.attributes()...)
		}
	}
	failing := map[route]bool{}
	for _, r := range routes {
		if f.listeners[r] != nil {
			continue
		}
		open, err := f.listen(r)
		if err == nil {
			f.listeners[r] = open
			f.config.Log.Info("Forwarding", r.attributes()...)
		} else if failing[r] = true; !f.failing[r] {
			f.config.Log.Error("Cannot open the local port, and will keep trying", append(r.attributes(), "cause", err)...)
		}
	}
	f.failing = failing
}

func (f *Forwarder) listen(r route) (*listener, error) {
	address := net.JoinHostPort(f.config.ListenHost, strconv.Itoa(int(r.localPort)))
	l := &listener{route: r, log: newThrottledLog(f.config.Log.With(r.attributes()...))}
	if r.protocol == v1alpha1.EgressUDP {
		socket, err := net.ListenPacket("udp", address)
		if err != nil {
			return nil, err
		}
		l.start(socket, func() { f.serveUDP(l, socket.(*net.UDPConn)) })
		return l, nil
	}
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	l.start(socket, func() { f.serveTCP(l, socket.(*net.TCPListener)) })
	return l, nil
}

func (l *listener) start(socket io.Closer, serve func()) {
	l.socket = socket
	l.ctx, l.cancel = context.WithCancel(context.Background())
	go serve()
}

// pauseAfter keeps a lasting failure, such as a lack of file descriptors, from taking a whole CPU.
func (l *listener) pauseAfter(err error) {
	if l.ctx.Err() == nil {
		l.log.warn("Cannot read from the local port", err)
		time.Sleep(50 * time.Millisecond)
	}
}
