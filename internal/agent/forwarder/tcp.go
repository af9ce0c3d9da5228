package forwarder

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"
)

func (f *Forwarder) serveTCP(l *listener, socket *net.TCPListener) {
	for l.ctx.Err() == nil {
		if client, err := socket.AcceptTCP(); err == nil {
			go f.forwardTCP(l, client)
		} else {
			l.pauseAfter(err)
		}
	}
}

func (f *Forwarder) forwardTCP(l *listener, client *net.TCPConn) {
	target, err := f.dial(l.ctx, l.route)
	if err != nil {
		if l.ctx.Err() == nil {
			l.log.warn("Cannot reach the target", err)
		}
		reset(client)
		return
	}
	abort := func() { reset(client); reset(target) }
	defer context.AfterFunc(l.ctx, abort)()
	pass := func(to, from *net.TCPConn) {
		if _, err := io.Copy(to, from); err != nil {
			abort()
		} else {
			// The other direction goes on.
			_ = to.CloseWrite()
		}
	}
	var upload sync.WaitGroup
	upload.Go(func() { pass(target, client) })
	pass(client, target)
	upload.Wait()
	_, _ = client.Close(), target.Close()
}

// reset ends a connection so that the other side cannot take what it has got for the whole.
func reset(connection *net.TCPConn) {
	_ = connection.SetLinger(0)
	_ = connection.Close()
}

// dial gives each of the target's addresses a share of the time.
func (f *Forwarder) dial(ctx context.Context, r route) (*net.TCPConn, error) {
	deadline := time.Now().Add(f.config.DialTimeout)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	addresses, failures := f.resolver.resolve(ctx, r.host)
	for i, address := range addresses {
		share, cancel := context.WithTimeout(ctx, time.Until(deadline)/time.Duration(len(addresses)-i))
		connection, err := f.proxy.connect(share, netip.AddrPortFrom(address, r.port))
		cancel()
		if err == nil {
			return connection, nil
		}
		failures = errors.Join(failures, err)
	}
	if !errors.Is(failures, errRefused) {
		f.resolver.forget(r.host)
	}
	return nil, failures
}
