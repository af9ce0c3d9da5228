package router

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/mdlayher/netlink"
	"github.com/ti-mo/conntrack"
	"github.com/ti-mo/netfilter"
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
	if err := errors.Join(socket.SetReadBuffer(eventBufferSize), socket.SetOption(netlink.NoENOBUFS, true), a.listForLog(true)); err != nil {
		return err
	}
	a.logging.Store(true)
	defer a.logging.Store(false)

	tasks, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, func() { _ = socket.SetReadDeadline(time.Now()) })
	tasks.Go(func() error { return a.readEvents(ctx, socket) })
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

func (a *agent) readEvents(ctx context.Context, socket *netlink.Conn) error {
	for {
		for message, err := range socket.ReceiveIter() {
			switch {
			case ctx.Err() != nil:
				return nil
			case errors.Is(err, unix.ENOENT), errors.Is(err, unix.EAGAIN):
				// An entry that was asked for is gone, or there was no room for it. Its last event ends it.
			case err != nil:
				return fmt.Errorf("reading the connections' events: %w", err)
			case a.logEvent(message, socket) != nil:
				a.connections.lost(1)
			}
		}
	}
}

func (a *agent) logEvent(message netlink.Message, socket *netlink.Conn) error {
	var event conntrack.Event
	if err := event.Unmarshal(message); err != nil {
		return err
	}
	isAnswer := message.Header.Flags&netlink.Multi != 0
	switch c, routed := a.tunnel.connectionOf(event.Flow); {
	case !routed:
	case event.Type == conntrack.EventNew:
		a.connections.opened(c, time.Now())
	case event.Type == conntrack.EventDestroy, c.closed && isAnswer:
		a.connections.ended(c, "", time.Now())
	case c.closed && a.connections.has(c.tuple):
		// Only an entry's last event has the bytes, and that is two minutes away.
		return askForEntry(socket, message)
	}
	return nil
}

// askForEntry has the entry of an event sent in among the events. The library's Get waits for the end of a list, which the kernel never sends.
func askForEntry(socket *netlink.Conn, event netlink.Message) error {
	header, attributes, err := netfilter.UnmarshalNetlink(event)
	if err != nil {
		return err
	}
	header.MessageType, header.Flags = messageGet, netlink.Request
	request, err := netfilter.MarshalNetlink(header, slices.DeleteFunc(attributes, func(each netfilter.Attribute) bool {
		return each.Type != attributeOriginal && each.Type != attributeZone
	}))
	if err == nil {
		_, err = socket.Send(request)
	}
	return err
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
