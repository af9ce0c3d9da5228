package address_test

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

func TestParseRange(t *testing.T) {
	for text, mistake := range map[string]string{
		"198.18.1.0/24": "", " fd00:18::/112 ": "", "198.18.1.7/32": "",
		"": "is not a CIDR", "198.18.1.0": "is not a CIDR", "198.18.1.0-198.18.1.9": "is not a CIDR", "198.18.1.5/24": "write 198.18.1.0/24",
		"127.0.0.0/24": "cannot be routed", "169.254.169.0/24": "cannot be routed", "0.0.0.0/0": "cannot be routed",
		"fe80::/64": "cannot be routed", "::ffff:198.18.1.0/120": "cannot be routed",
	} {
		if _, err := address.ParseRange(text); (err == nil) != (mistake == "") || err != nil && !strings.Contains(err.Error(), mistake) {
			t.Errorf("%q: got %v, want %q", text, err, mistake)
		}
	}
}

func TestCandidates(t *testing.T) {
	for _, c := range []struct {
		name, prefix string
		// history has the last digits of the addresses in use, at one time after another.
		history []string
		want    string
	}{
		{"a new range", "198.18.0.0/29", nil, "123456"},
		{"IPv6 has no broadcast address", "fd00::/126", nil, "123"},
		{"one address", "198.18.0.1/32", nil, "1"},
		{"gaps wait until the top is used", "198.18.0.0/29", []string{"24"}, "5613"},
		{"freed ones come last, the oldest first", "198.18.0.0/29", []string{"1234", "124", "24"}, "5631"},
		{"one that is in use again is not freed", "198.18.0.0/29", []string{"12", "2", "12"}, "3456"},
		{"one that was freed outside the range", "198.18.0.0/30", []string{"15", "1"}, "2"},
		{"full", "198.18.0.0/30", []string{"12"}, ""},
	} {
		pool := address.ParsePool(nil, nil)
		for _, digits := range c.history {
			var inUse []netip.Addr
			for _, digit := range digits {
				inUse = append(inUse, netip.MustParseAddr("198.18.0."+string(digit)))
			}
			pool = pool.With(inUse)
			pool = address.ParsePool(pool.Assigned(), pool.Freed())
		}
		var got string
		for _, ip := range slices.Collect(pool.Candidates(netip.MustParsePrefix(c.prefix))) {
			got += ip.String()[len(ip.String())-1:]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
