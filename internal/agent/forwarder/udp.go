package forwarder

import (
	"container/list"
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	maxDatagram = 1 << 16
	// tunnelDatagram is the most that the client sends at its default MTU. It loses a longer one without a word.
	tunnelDatagram = 1252
	// queuedDatagrams wait for a session's lookup and relay.
	queuedDatagrams = 64
)

// udpSession is one sender's flow. It has a relay of its own, so that answers find their way back.
type udpSession struct {
	sender   netip.AddrPort
	outgoing chan []byte
	end      context.CancelFunc
	idle     *time.Timer
	place    *list.Element
}

// udpPort has the sessions of one local port.
type udpPort struct {
	forwarder *Forwarder
	listener  *listener
	socket    *net.UDPConn

	mu       sync.Mutex
	sessions map[netip.AddrPort]*udpSession
	// byUse has the session that was last used in front.
	byUse list.List
}

func (f *Forwarder) serveUDP(l *listener, socket *net.UDPConn) {
	port := &udpPort{forwarder: f, listener: l, socket: socket, sessions: map[netip.AddrPort]*udpSession{}}
	for buffer := make([]byte, maxDatagram); l.ctx.Err() == nil; {
		size, sender, err := socket.ReadFromUDPAddrPort(buffer)
		if err != nil {
			l.pauseAfter(err)
			continue
		}
		if size > tunnelDatagram {
			l.log.warn("A datagram is probably lost in the tunnel", fmt.Errorf("it has %d bytes, and %d fit", size, tunnelDatagram))
		}
		select {
		case port.sessionOf(sender).outgoing <- slices.Clone(buffer[:size]):
		default:
			// Dropped, so that one slow session does not hold up the others.
		}
	}
}

// sessionOf makes room by ending the session that has been silent longest: senders such as resolvers use a port only once.
func (p *udpPort) sessionOf(sender netip.AddrPort) *udpSession {
	p.mu.Lock()
	defer p.mu.Unlock()
	if session := p.sessions[sender]; session != nil {
		p.markUsed(session)
		return session
	}
	if len(p.sessions) >= p.forwarder.config.UDPSessions {
		p.remove(p.byUse.Back().Value.(*udpSession))
	}
	ctx, end := context.WithCancel(p.listener.ctx)
	session := &udpSession{sender: sender, outgoing: make(chan []byte, queuedDatagrams), end: end, idle: time.AfterFunc(p.forwarder.config.UDPIdle, end)}
	p.sessions[sender], session.place = session, p.byUse.PushFront(session)
	go func() {
		if err := p.relay(ctx, session); err != nil && ctx.Err() == nil {
			p.listener.log.warn("Cannot reach the target", err)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.remove(session)
	}()
	return session
}

// markUsed and remove need the lock.
func (p *udpPort) markUsed(session *udpSession) {
	session.idle.Reset(p.forwarder.config.UDPIdle)
	p.byUse.MoveToFront(session.place)
}

func (p *udpPort) remove(session *udpSession) {
	session.end()
	session.idle.Stop()
	if p.sessions[session.sender] == session {
		delete(p.sessions, session.sender)
		p.byUse.Remove(session.place)
	}
}

// relay carries a session's datagrams until it ends.
func (p *udpPort) relay(ctx context.Context, session *udpSession) error {
	association, target, err := p.forwarder.associate(ctx, p.listener.route)
	if err != nil {
		return err
	}
	defer association.close()
	go func() {
		// It closes when the client stops. The next datagram then starts anew, with a lookup.
		_, _ = io.Copy(io.Discard, association.control)
		session.end()
	}()
	go p.passAnswers(session, association)
	header := slices.Clip(appendAddress(make([]byte, datagramPrefix), target))
	for {
		select {
		case <-ctx.Done():
			return nil
		case payload := <-session.outgoing:
			if _, err := association.socket.WriteToUDPAddrPort(append(header, payload...), association.relay); err != nil {
				return err
			}
		}
	}
}

func (p *udpPort) passAnswers(session *udpSession, association *association) {
	defer session.end()
	for buffer := make([]byte, maxDatagram); ; {
		size, from, err := association.socket.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return
		}
		if from != association.relay || size < datagramPrefix || buffer[datagramPrefix-1] != 0 {
			continue
		}
		if _, payload, err := cutAddress(buffer[datagramPrefix:size]); err == nil {
			p.mu.Lock()
			p.markUsed(session)
			p.mu.Unlock()
			_, _ = p.socket.WriteToUDPAddrPort(payload, session.sender)
		}
	}
}

func (f *Forwarder) associate(ctx context.Context, r route) (*association, netip.AddrPort, error) {
	ctx, cancel := context.WithTimeout(ctx, f.config.DialTimeout)
	defer cancel()
	addresses, err := f.resolver.resolve(ctx, r.host)
	if err != nil {
		return nil, netip.AddrPort{}, err
	}
	association, err := f.proxy.associate(ctx)
	return association, netip.AddrPortFrom(addresses[0], r.port), err
}
