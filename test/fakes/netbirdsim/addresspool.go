package netbirdsim

import (
	"math/rand/v2"
	"net/netip"
)

// addressPool hands out peers' addresses at random from an account's ranges.
type addressPool struct {
	v4, v6 netip.Prefix
	taken  map[netip.Addr]bool
}

const usableAddresses = 1<<16 - 2

func newAddressPool() *addressPool {
	v6 := [16]byte(randomBytes(16))
	v6[0] = 0xfd
	return &addressPool{
		v4:    netip.PrefixFrom(netip.AddrFrom4([4]byte{100, byte(64 + rand.IntN(64))}), 16),
		v6:    netip.PrefixFrom(netip.AddrFrom16(v6), 64).Masked(),
		taken: map[netip.Addr]bool{},
	}
}

func (p *addressPool) exhausted() bool { return len(p.taken) == usableAddresses }

// take must not be called on an exhausted pool.
func (p *addressPool) take() (v4, v6 netip.Addr) {
	for !v4.IsValid() || p.taken[v4] {
		octets, host := p.v4.Addr().As4(), 1+rand.IntN(usableAddresses)
		octets[2], octets[3] = byte(host>>8), byte(host)
		v4 = netip.AddrFrom4(octets)
	}
	p.taken[v4] = true
	octets := p.v6.Addr().As16()
	copy(octets[8:], randomBytes(8))
	return v4, netip.AddrFrom16(octets)
}

func (p *addressPool) release(v4 netip.Addr) { delete(p.taken, v4) }
