package router

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"github.com/mdlayher/netlink"
	"golang.org/x/sys/unix"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// refusalPriority is after conntrack and before NetBird's marks. The forward hook is of no use: the client puts its own accepts at the top of every chain there.
const refusalPriority = -160

// batchBuffer has room for a large filter, and for the kernel's answer to each of its parts.
const batchBuffer = 64 << 20

type family struct {
	suffix                    string
	protocol, icmp            byte
	size, source, destination uint32
	keyType                   nftables.SetDatatype
}

var families = []family{
	{suffix: "4", protocol: unix.NFPROTO_IPV4, icmp: unix.IPPROTO_ICMP, size: 4, source: 12, destination: 16, keyType: nftables.TypeIPAddr},
	{suffix: "6", protocol: unix.NFPROTO_IPV6, icmp: unix.IPPROTO_ICMPV6, size: 16, source: 8, destination: 24, keyType: nftables.TypeIP6Addr},
}

func (f family) has(address netip.Addr) bool { return address.BitLen() == int(f.size)*8 }

// load puts the address at an offset in the first register, if the packet is of this family.
func (f family) load(offset uint32) []expr.Any {
	return append(metaIs(expr.MetaKeyNFPROTO, f.protocol), &expr.Payload{DestRegister: 1, Base: expr.PayloadBaseNetworkHeader, Offset: offset, Len: f.size})
}

// batch replaces one table at once, so that no packet sees half of it.
type batch struct {
	*nftables.Conn
	table *nftables.Table
	err   error
}

func connect() *nftables.Conn {
	// Only a lasting connection can fail here.
	connection, _ := nftables.New(nftables.WithSockOptions(func(socket *netlink.Conn) error {
		return errors.Join(socket.SetReadBuffer(batchBuffer), socket.SetWriteBuffer(batchBuffer), socket.SetOption(netlink.CapAcknowledge, true))
	}))
	return connection
}

// removing begins a batch. Adding the table first makes its deletion succeed if there is none.
func removing(t *nftables.Table) *batch {
	b := &batch{Conn: connect(), table: t}
	b.DelTable(b.AddTable(t))
	return b
}

func replacing(t *nftables.Table) *batch {
	b := removing(t)
	b.AddTable(t)
	return b
}

func (b *batch) commit() error {
	if b.err != nil {
		return b.err
	}
	return b.Flush()
}

func (b *batch) chain(name string) *nftables.Chain {
	return b.AddChain(&nftables.Chain{Table: b.table, Name: name})
}

func (b *batch) hook(name string, hook *nftables.ChainHook, priority nftables.ChainPriority) *nftables.Chain {
	return b.AddChain(&nftables.Chain{Table: b.table, Name: name, Type: nftables.ChainTypeFilter, Hooknum: hook, Priority: &priority})
}

func (b *batch) rule(chain *nftables.Chain, parts ...[]expr.Any) {
	b.AddRule(&nftables.Rule{Table: b.table, Chain: chain, Exprs: slices.Concat(parts...)})
}

// set adds the elements a few at a time, since a netlink attribute holds 64 KiB.
func (b *batch) set(set *nftables.Set, elements []nftables.SetElement) *nftables.Set {
	set.Table = b.table
	b.err = errors.Join(b.err, b.AddSet(set, nil))
	for some := range slices.Chunk(elements, 1024) {
		b.err = errors.Join(b.err, b.SetAddElements(set, some))
	}
	return set
}

func do(statements ...expr.Any) []expr.Any { return statements }

func jump(chain *nftables.Chain) []expr.Any {
	return do(&expr.Verdict{Kind: expr.VerdictJump, Chain: chain.Name})
}

func in(set *nftables.Set) []expr.Any {
	return do(&expr.Lookup{SourceRegister: 1, SetName: set.Name, SetID: set.ID})
}

func equals(value ...byte) expr.Any { return &expr.Cmp{Op: expr.CmpOpEq, Register: 1, Data: value} }

func metaIs(key expr.MetaKey, value ...byte) []expr.Any {
	return do(&expr.Meta{Key: key, Register: 1}, equals(value...))
}

func deviceIs(key expr.MetaKey, name string) []expr.Any {
	padded := make([]byte, unix.IFNAMSIZ)
	copy(padded, name)
	return metaIs(key, padded...)
}

func protocolIs(protocol table.Protocol) []expr.Any {
	return metaIs(expr.MetaKeyL4PROTO, byte(protocol))
}

// ctLacks matches if a conntrack field has none of the bits.
func ctLacks(key expr.CtKey, bits uint32) []expr.Any {
	return do(&expr.Ct{Key: key, Register: 1}, &expr.Bitwise{SourceRegister: 1, DestRegister: 1, Len: 4, Mask: native(bits), Xor: native(0)}, equals(native(0)...))
}

func reset() []expr.Any {
	return append(protocolIs(table.TCP), &expr.Reject{Type: unix.NFT_REJECT_TCP_RST})
}

func native(value uint32) []byte { return binary.NativeEndian.AppendUint32(nil, value) }

func portBytes(port uint16) []byte { return binary.BigEndian.AppendUint16(nil, port) }
