package target

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"web": "here/web", "shop/web": "shop/web", "shop/web.v2": "shop/web.v2", "svc/shop/web": "Service shop/web", "clusterproxy/vpn/prod": "ClusterProxy vpn/prod",
		"Web.Shop.": "web.shop", " 10.0.0.1": "10.0.0.1", "10.0.0.0/8": "10.0.0.0/8", "fd00::1": "fd00::1",
		"": "", "/web": "", "a/b/c": "", "svc/a/b/c": "", "*.shop.test": "", "10.0.0.1:443": "", "https://shop.test": "",
	} {
		if got, err := Parse(text, "here"); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("Parse(%q) = %s, %v; want %q", text, got, err, want)
		}
	}
}
