package router

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"net/netip"
	"time"

	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

const maxWaitingResets = 4096

// resetPauses lie between the attempts, since a keep-alive, its answer or the reset can be lost. An end answers at most twice a second,
// and the kernel forgets the connection 10 s after the other end's reset.
var resetPauses = []time.Duration{600 * time.Millisecond, 600 * time.Millisecond, 2 * time.Second, 4 * time.Second}

type pendingReset struct {
	connection
	attempts int
}

type resetQueue chan pendingReset

// add drops what does not fit. That connection is dead all the same, but an idle end is not told.
func (q resetQueue) add(pending pendingReset) {
	select {
	case q <- pending:
	default:
	}
}

func (q resetQueue) send(ctx context.Context, log *slog.Logger) {
	for said := false; ; {
		select {
		case pending := <-q:
			if err := provokeResets(pending.connection); err != nil && !said {
				said = true
				log.Error("A connection was ended, but its ends may not be told while they are idle", "error", err)
			}
			if pending.attempts < len(resetPauses) {
				time.AfterFunc(resetPauses[pending.attempts], func() { q.add(pendingReset{pending.connection, pending.attempts + 1}) })
			}
		case <-ctx.Done():
			return
		}
	}
}

// From the kernel's tcp.h.
const receiveQueue, sendQueue = 1, 2

// A keep-alive's mark has its source port in two bytes, and these in the others. Binding a low port would take another capability.
var keepAliveTag = []byte{0x4e, 0x42}

// keepAliveRule gives a keep-alive its port, and hides it from conntrack.
func keepAliveRule() []expr.Any {
	return append(protocolIs(table.TCP),
		&expr.Meta{Key: expr.MetaKeyMARK, Register: 2},
		&expr.Bitwise{SourceRegister: 2, DestRegister: 1, Len: 4, Mask: []byte{0, 0, 0xff, 0xff}, Xor: native(0)}, equals(append([]byte{0, 0}, keepAliveTag...)...),
		&expr.Payload{OperationType: expr.PayloadWrite, SourceRegister: 2, Base: expr.PayloadBaseTransportHeader, Len: 2, CsumType: expr.CsumTypeInet, CsumOffset: 16},
		&expr.Immediate{Register: 1, Data: native(0)}, &expr.Meta{Key: expr.MetaKeyMARK, SourceRegister: true, Register: 1},
		&expr.Notrack{})
}

// provokeResets has both ends of a marked connection send a packet, which the kernel then answers with a reset. Without it, an idle
// end would keep its session. A reset cannot be sent outright, because it needs a sequence number that only the ends know.
func provokeResets(c connection) (err error) {
	// A firewall on the way passes numbers that are behind the connection's, and of two that are opposite, one is.
	for _, sequence := range []int32{0, -1 << 31} {
		for _, acknowledged := range []int32{0, -1 << 31} {
			err = errors.Join(err, sendKeepAlive(c.destination, c.source, sequence, acknowledged), sendKeepAlive(c.seenAs, c.destination, sequence, acknowledged))
		}
	}
	return err
}

// sendKeepAlive needs no raw socket: one that leaves repair mode sends a window probe.
func sendKeepAlive(from, to netip.AddrPort, sequence, acknowledged int32) error {
	domain, level, transparent := unix.AF_INET, unix.SOL_IP, unix.IP_TRANSPARENT
	if from.Addr().Is6() {
		domain, level, transparent = unix.AF_INET6, unix.SOL_IPV6, unix.IPV6_TRANSPARENT
	}
	socket, err := unix.Socket(domain, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	tcp := func(option int, value int32) error {
		return unix.SetsockoptInt(socket, unix.IPPROTO_TCP, option, int(value))
	}
	mark := int32(binary.NativeEndian.Uint32(append(portBytes(from.Port()), keepAliveTag...)))
	// Outside repair mode, connecting would open a connection.
	if err := errors.Join(unix.SetsockoptInt(socket, level, transparent, 1), unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_MARK, int(mark)),
		tcp(unix.TCP_REPAIR, unix.TCP_REPAIR_ON), tcp(unix.TCP_REPAIR_QUEUE, sendQueue), tcp(unix.TCP_QUEUE_SEQ, sequence+1),
		tcp(unix.TCP_REPAIR_QUEUE, receiveQueue), tcp(unix.TCP_QUEUE_SEQ, acknowledged), unix.Bind(socket, socketAddress(from.Addr(), 0))); err != nil {
		return err
	}
	// Back in repair mode, it closes without a packet.
	return errors.Join(unix.Connect(socket, socketAddress(to.Addr(), to.Port())), tcp(unix.TCP_REPAIR, unix.TCP_REPAIR_OFF), tcp(unix.TCP_REPAIR, unix.TCP_REPAIR_ON))
}

func socketAddress(address netip.Addr, port uint16) unix.Sockaddr {
	if address.Is4() {
		return &unix.SockaddrInet4{Addr: address.As4(), Port: int(port)}
	}
	return &unix.SockaddrInet6{Addr: address.As16(), Port: int(port)}
}
