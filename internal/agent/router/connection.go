package router

import (
	"net/netip"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// tuple tells a connection from the others that are open. For ICMP, the source's port is the echo's id.
type tuple struct {
	source, destination netip.AddrPort
	protocol            table.Protocol
}

func (t tuple) flow() table.Flow {
	return table.Flow{Source: t.source.Addr(), Destination: t.destination.Addr(), Protocol: t.protocol, Port: t.destination.Port()}
}

// connection is what the kernel knows of one that a peer has opened through this pod.
type connection struct {
	tuple
	// seenAs is the source as it leaves the pod.
	seenAs netip.AddrPort
	// sent and received are the peer's, with headers.
	sent, received uint64
	// closed is true for TCP after a reset, or a FIN from each end.
	closed bool
}
