package router

import (
	"context"
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/mdlayher/netlink"
	"github.com/ti-mo/conntrack"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// logListPeriod is how often the log's connections are compared with the kernel's.
const logListPeriod = 30 * time.Second

// logConnections feeds the log until the context ends. Nothing listens to the kernel otherwise, which spares it the events.
func (a *agent) logConnections(ctx context.Context) error {
	defer a.connections.forget()
	const groups = 1<<(unix.NFNLGRP_CONNTRACK_NEW-1) | 1<<(unix.NFNLGRP_CONNTRACK_UPDATE-1) | 1<<(unix.NFNLGRP_CONNTRACK_DESTROY-1)
	socket, err := netlink.Dial(unix.NETLINK_NETFILTER, &netlink.Config{Groups: groups, MessageBufferSize: 8192})
	if err != nil {
		return fmt.Errorf("listening for connections: %w", err)
	}
	defer socket.Close()
	entries, err := conntrack.Dial(nil)
	if err != nil {
		return fmt.Errorf("listening for connections: %w", err)
	}
	defer entries.Close()
	if err := errors.Join(socket.SetReadBuffer(eventBufferSize), socket.SetOption(netlink.NoENOBUFS, true), a.listForLog(true)); err != nil {
		return err
	}

	tasks, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, func() { _ = socket.SetReadDeadline(time.Now()) })
	tasks.Go(func() error { return a.readEvents(ctx, socket, entries) })
	tasks.Go(func() error {
		var counted uint32
		listedAt := time.Now()
		return every(ctx, time.Second, func(now time.Time) error {
			drops := dropsOf(socket)
			a.connections.lost(uint64(drops - counted))
			counted = drops
			if a.connections.sayDropped(now); now.Sub(listedAt) < logListPeriod {
				return nil
			}
			listedAt = now
			return a.listForLog(false)
		})
	})
	return tasks.Wait()
}

func (a *agent) readEvents(ctx context.Context, socket *netlink.Conn, entries *conntrack.Conn) error {
	for {
		messages, err := socket.Receive()
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading the connections' events: %w", err)
		}
		for _, message := range messages {
			var event conntrack.Event
			if err := event.Unmarshal(message); err != nil {
				return fmt.Errorf("reading a connection's event: %w", err)
			}
			a.logEvent(event, entries)
		}
	}
}

func (a *agent) logEvent(event conntrack.Event, entries *conntrack.Conn) {
	switch c, routed := a.tunnel.connectionOf(event.Flow); {
	case !routed:
	case event.Type == conntrack.EventNew:
		a.connections.opened(c, time.Now())
	case event.Type == conntrack.EventDestroy:
		a.connections.ended(c, "", time.Now())
	case c.closed && a.connections.has(c.tuple):
		// The entry stays for two more minutes, and only its last event has the bytes. If it is gone already, that is on its way.
		if entry, err := entries.Get(keyOf(event.Flow)); err == nil && entry.ID == event.Flow.ID {
			c.sent, c.received = entry.CountersOrig.Bytes, entry.CountersReply.Bytes
			a.connections.ended(c, "", time.Now())
		}
	}
}

func (a *agent) listForLog(adopt bool) error {
	listedAt := time.Now()
	if err := a.tunnel.eachOpen(false, func(c connection, _ *conntrack.Flow) { a.connections.listed(c, adopt, time.Now()) }); err != nil {
		return err
	}
	// The event of one that has only just ended has its bytes, so that gets until the next listing.
	a.connections.endUnlisted(listedAt.Add(-logListPeriod*3/2), time.Now())
	return nil
}

// dropsOf counts the messages that a socket had no room for.
func dropsOf(socket *netlink.Conn) uint32 {
	var info [unix.SK_MEMINFO_VARS]uint32
	size := uint32(unsafe.Sizeof(info))
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) {
			_, _, _ = unix.Syscall6(unix.SYS_GETSOCKOPT, descriptor, unix.SOL_SOCKET, unix.SO_MEMINFO, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)), 0)
		})
	}
	return info[unix.SK_MEMINFO_DROPS]
}
