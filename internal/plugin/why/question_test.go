package why

import "testing"

func TestParsePort(t *testing.T) {
	for text, want := range map[string]string{"": "", "443": "443", " 53/udp": "53/UDP", "TCP/22": "22/TCP", "65535": "65535", "HTTPS": "https"} {
		if got, err := ParsePort(text); err != nil || got.String() != want {
			t.Errorf("ParsePort(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"0", "65536", "-1", "80-90", "80/sctp", "80/", "http/tcp", "80,443"} {
		if got, err := ParsePort(text); err == nil {
			t.Errorf("ParsePort(%q) = %q, want an error", text, got)
		}
	}
}
