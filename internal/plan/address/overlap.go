package address

import (
	"net/netip"
	"strings"
)

// Holds says whether all that the other address stands for is within this one. Unlike Covers, it knows domains and wildcards.
func (a Address) Holds(other Address) bool {
	suffix, wildcard := strings.CutPrefix(a.domain, "*")
	return a == other || a.Covers(other) || wildcard && strings.HasSuffix(other.domain, suffix)
}

func (a Address) IsDefaultRoute() bool { return a.prefix.Bits() == 0 }

// Blocks returns the keys of the fixed ranges or parent domains that the address lies in, the widest
// first. If a CIDR or a wildcard holds another address, its last block is one of that address's blocks.
// So an index by block finds overlaps in a few lookups.
func (a Address) Blocks() (blocks []string) {
	if a.IsDomain() {
		for i := len(a.domain) - 1; i > 0; i-- {
			if a.domain[i] == '.' {
				blocks = append(blocks, a.domain[i:])
			}
		}
		return blocks
	}
	step, ip := 8, a.prefix.Addr()
	if a.IsIPv6() {
		step = 16
	}
	for bits := 0; bits <= a.prefix.Bits() && bits < ip.BitLen(); bits += step {
		blocks = append(blocks, netip.PrefixFrom(ip, bits).Masked().String())
	}
	return blocks
}
