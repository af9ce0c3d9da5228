package account

import (
	"fmt"
	"net/netip"
)

// A record has no switch, so it is disabled by pointing it to what nothing can reach.
var (
	nowhereIPv4 = netip.MustParsePrefix("0.0.0.0/16")
	nowhereIPv6 = netip.MustParsePrefix("100::/64")
)

const nowhereName = "disabled.invalid"

// Disabled returns the record pointing nowhere. NetBird refuses equal records, so each at one name needs its own position.
func (r Record) Disabled(position int) Record {
	// 0.0.0.0 itself would reach the client's own host.
	number := position + 1
	switch r.Type {
	case "A":
		r.Content = fmt.Sprintf("0.0.%d.%d", number>>8, number&0xff)
	case "AAAA":
		r.Content = fmt.Sprintf("100::%x", number)
	default:
		r.Content = nowhereName
	}
	return r
}

func (r Record) IsDisabled() bool {
	ip, _ := netip.ParseAddr(r.Content)
	return r.Content == nowhereName || nowhereIPv4.Contains(ip) || nowhereIPv6.Contains(ip)
}
