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

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"web": "here/web", "shop/web": "shop/web", "shop/web.v2": "shop/web.v2", "svc/shop/web": "Service shop/web", "clusterproxy/vpn/prod": "ClusterProxy vpn/prod",
		"Web.Shop.": "web.shop", " 10.0.0.1": "10.0.0.1", "10.0.0.0/8": "10.0.0.0/8", "fd00::1": "fd00::1",
		"": "", "/web": "", "a/b/c": "", "svc/a/b/c": "", "*.shop.test": "", "10.0.0.1:443": "", "https://shop.test": "",
	} {
		if got, err := ParseTarget(text, "here"); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("ParseTarget(%q) = %s, %v; want %q", text, got, err, want)
		}
	}
}
