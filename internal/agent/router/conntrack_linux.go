package router

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"

	"github.com/mdlayher/netlink"
	"github.com/ti-mo/conntrack"
	"github.com/ti-mo/netfilter"
	"go4.org/netipx"
	"golang.org/x/sys/unix"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// From the kernel's nfnetlink_conntrack.h and nf_conntrack_tcp.h. The library does not export them.
const (
	messageGet                           = 1
	attributeOriginal, attributeZone     = 1, 18
	attributeStatus, attributeStatusMask = 3, 26
	stateTimeWait, stateClose            = 7, 8
)

// tunnel knows the addresses of NetBird's device, and so which connections are peers'.
type tunnel struct {
	device   string
	prefixes atomic.Pointer[[]netip.Prefix]
}

// refresh keeps the last addresses while the client is restarting.
func (t *tunnel) refresh() (exists bool) {
	device, err := net.InterfaceByName(t.device)
	if err != nil {
		return false
	}
	addresses, _ := device.Addrs()
	var prefixes []netip.Prefix
	for _, address := range addresses {
		if prefix, valid := netipx.FromStdIPNet(address.(*net.IPNet)); valid && !prefix.Addr().IsLinkLocalUnicast() {
			prefixes = append(prefixes, prefix)
		}
	}
	if len(prefixes) > 0 {
		t.prefixes.Store(&prefixes)
	}
	return true
}

// connectionOf says whether an entry is one that a peer has opened through this pod.
func (t *tunnel) connectionOf(entry *conntrack.Flow) (c connection, routed bool) {
	prefixes, original, reply := t.prefixes.Load(), entry.TupleOrig, entry.TupleReply
	source, destination := original.IP.SourceAddress, original.IP.DestinationAddress
	if prefixes == nil || !slices.ContainsFunc(*prefixes, func(prefix netip.Prefix) bool { return prefix.Contains(source) }) ||
		slices.ContainsFunc(*prefixes, func(prefix netip.Prefix) bool { return prefix.Addr() == source || prefix.Addr() == destination }) {
		return c, false
	}
	c.protocol, c.sent, c.received = table.Protocol(original.Proto.Protocol), entry.CountersOrig.Bytes, entry.CountersReply.Bytes
	if c.protocol == unix.IPPROTO_ICMP || c.protocol == unix.IPPROTO_ICMPV6 {
		c.protocol, original.Proto.SourcePort, reply.Proto.DestinationPort = table.ICMP, original.Proto.ICMPID, reply.Proto.ICMPID
	}
	c.source, c.destination = netip.AddrPortFrom(source, original.Proto.SourcePort), netip.AddrPortFrom(destination, original.Proto.DestinationPort)
	c.seenAs = netip.AddrPortFrom(reply.IP.DestinationAddress, reply.Proto.DestinationPort)
	tcp := entry.ProtoInfo.TCP
	c.closed = entry.Mark == endedMark || tcp != nil && (tcp.State == stateTimeWait || tcp.State == stateClose)
	return c, true
}

// eachOpen visits the peers' open connections. The library's own dump would hold all of them in memory at once.
func (t *tunnel) eachOpen(onlyUnreplied bool, visit func(connection, *conntrack.Flow)) error {
	var filter []netfilter.Attribute
	if onlyUnreplied {
		// A kernel before 5.15 ignores this.
		filter = []netfilter.Attribute{{Type: attributeStatus, Data: netfilter.Uint32Bytes(0)}, {Type: attributeStatusMask, Data: netfilter.Uint32Bytes(uint32(conntrack.StatusSeenReply))}}
	}
	socket, err := netlink.Dial(unix.NETLINK_NETFILTER, nil)
	if err != nil {
		return fmt.Errorf("listing the connections: %w", err)
	}
	defer socket.Close()
	request, err := netfilter.MarshalNetlink(netfilter.Header{SubsystemID: netfilter.NFSubsysCTNetlink, MessageType: messageGet, Flags: netlink.Request | netlink.Dump}, filter)
	if err == nil {
		_, err = socket.Send(request)
	}
	if err != nil {
		return fmt.Errorf("listing the connections: %w", err)
	}
	t.refresh()
	for message, err := range socket.ReceiveIter() {
		var event conntrack.Event
		if err == nil {
			err = event.Unmarshal(message)
		}
		if err != nil {
			return fmt.Errorf("listing the connections: %w", err)
		}
		if c, routed := t.connectionOf(event.Flow); routed && !c.closed && (!onlyUnreplied || !event.Flow.Status.SeenReply()) {
			visit(c, event.Flow)
		}
	}
	return nil
}

// keyOf returns what finds an entry, and changes nothing of it.
func keyOf(entry *conntrack.Flow) conntrack.Flow {
	return conntrack.Flow{TupleOrig: entry.TupleOrig, TupleReply: entry.TupleReply, Zone: entry.Zone}
}
