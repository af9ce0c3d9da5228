package identity_test

import (
	"bytes"
	"compress/gzip"
	"net/netip"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

func TestIsSafeName(t *testing.T) {
	for name, want := range map[string]bool{
		"sre": true, "Équipe réseau": true, "a, b": true, "netbird:peer:1": true, "systems": true, "system": true,
		"": false, "system:masters": false, "SYSTEM:masters": false, " system:masters": false, "\tsystem:masters": false,
		"\u00a0system:masters": false, "\ufeffsystem:masters": false, "sys\u200btem:masters": false, "system :masters": false,
		" admins": false, "admins ": false, "a\r\nImpersonate-Group: system:masters": false, "a\x00": false, "a\x7fb": false, "\xff": false,
	} {
		if got := identity.IsSafeName(name); got != want {
			t.Errorf("IsSafeName(%q) = %t", name, got)
		}
	}
}

func dataOf(peers []byte) map[string][]byte {
	return map[string][]byte{identity.PeersKey: peers, identity.ListedAtKey: []byte("2030-01-01T00:00:00Z")}
}

func TestDecodeKeepsOnlyWhatIsSafeAndCertain(t *testing.T) {
	at := netip.MustParseAddr
	ada := identity.Identity{User: "ada", Groups: []string{"All", "sre"}}
	got, err := identity.Decode(dataOf(identity.Encode([]identity.Peer{
		{Addresses: []netip.Addr{at("100.64.0.1"), at("fd00::1"), at("100.64.0.9")}, Identity: ada},
		{Addresses: []netip.Addr{at("100.64.0.2"), at("100.64.0.9")}, Identity: identity.Identity{User: "bob", Groups: []string{"system:masters", "All"}}},
		{Addresses: []netip.Addr{at("100.64.0.3")}, Identity: identity.Identity{User: "system:admin"}},
	})))
	want := map[netip.Addr]*identity.Identity{at("100.64.0.1"): &ada, at("fd00::1"): &ada, at("100.64.0.2"): {User: "bob", Groups: []string{"All"}}}
	if diff := cmp.Diff(want, got.ByAddress); diff != "" || err != nil || got.ListedAt.Year() != 2030 {
		t.Errorf("error %v, time %v, -want +got:\n%s", err, got.ListedAt, diff)
	}
}

func TestDecodeRefusesDamage(t *testing.T) {
	compressed := func(text string) []byte {
		var buffer bytes.Buffer
		writer := gzip.NewWriter(&buffer)
		_, _ = writer.Write([]byte(text))
		_ = writer.Close()
		return buffer.Bytes()
	}
	whole := identity.Encode(nil)
	for name, data := range map[string]map[string][]byte{
		"no time":          {identity.PeersKey: whole},
		"no peers":         dataOf(nil),
		"cut short":        dataOf(whole[:len(whole)-2]),
		"a short column":   dataOf(compressed(`{"users":["a"],"memberOf":[[]]}`)),
		"an unknown group": dataOf(compressed(`{"users":["a"],"memberOf":[[0]],"addresses":[[]]}`)),
	} {
		if _, err := identity.Decode(data); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
