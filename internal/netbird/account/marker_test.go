package account_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

var prodRouter = account.NewOwner("eu-1", "NetworkRouter", "vpn", "prod")

// These are stored in people's accounts. Add to them, but never change one.
var storedMarkers = map[string]account.Marker{
	"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/]": {Owner: prodRouter},
	"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/network installation=0a1b2c group=d1q2]": {
		Owner: prodRouter, Part: "network", Installation: "0a1b2c", GroupID: "d1q2",
	},
	"[netbird-operator/v1 eu-1/NetworkResource/shop/web.v2/ipv6 dns=web.example.internal,*.apps.example.internal]": {
		Owner: account.NewOwner("eu-1", "NetworkResource", "shop", "web.v2"), Part: "ipv6",
		DNSNames: []string{"web.example.internal", "*.apps.example.internal"},
	},
	"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/network peers=d1,d2]": {Owner: prodRouter, Part: "network", PeerGroups: []string{"d1", "d2"}},
	"[netbird-operator/v1 eu-1/NetworkResource/vpn/nginx/ipv4 ttl=251 former=10.0.0.1 publishes=true]": {
		Owner: account.NewOwner("eu-1", "NetworkResource", "vpn", "nginx"), Part: "ipv4", TagTTL: 251, FormerAddresses: []string{"10.0.0.1"}, Publishes: true,
	},
	"[netbird-operator/v1 eu-1/PublishedRoute/shop/web/http tls=any]": {Owner: account.NewOwner("eu-1", "PublishedRoute", "shop", "web"), Part: "http", SkipsTLSVerify: true},
	"[netbird-operator/v1 eu-1/SetupKey/ci/runners/2 for=9f8e at=1700000000 renews=d3r4]": {
		Owner: account.NewOwner("eu-1", "SetupKey", "ci", "runners"), Part: "2", IssuedFor: "9f8e", IssuedAt: 1700000000, Renews: "d3r4",
	},
	"[netbird-operator/v1 K%C3%B6ln+%5Ba%2Fb%5D/AccessPolicy/shop/ssh/tcp%2F22+x]": {
		Owner: account.NewOwner("Köln [a/b]", "AccessPolicy", "shop", "ssh"), Part: "tcp/22 x",
	},
	"[netbird-operator/v1 eu-1/DNSZone/vpn/" + strings.Repeat("a", 55) + "~2816597888e4a0d3a36b82b8/]": {
		Owner: account.NewOwner("eu-1", "DNSZone", "vpn", strings.Repeat("a", 100)),
	},
}

func wantSplit(t *testing.T, text, wantBefore string, want account.Marker) {
	t.Helper()
	if before, marker := account.SplitMarker(text); before != wantBefore || !reflect.DeepEqual(marker, want) {
		t.Errorf("%q gave %q and %#v, want %q and %#v", text, before, marker, wantBefore, want)
	}
}

func TestStoredMarkersStayReadable(t *testing.T) {
	for text, marker := range storedMarkers {
		wantSplit(t, text, "", marker)
		wantSplit(t, "Some words. "+text+" \n", "Some words.", marker)
		if written := marker.String(); written != text {
			t.Errorf("%s would be rewritten as %s", text, written)
		}
	}
}

func TestTextThatOnlyResemblesAMarkerIsNone(t *testing.T) {
	for _, text := range []string{
		"", "prod", "[netbird-operator/", "[netbird-operator/]", "[netbird-operator/v1]",
		"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/",
		"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod]",
		"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/a/b]",
		"[netbird-operator/v1 /NetworkRouter/vpn/prod/]",
		"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/] (copy)",
		"[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/] [copy]",
	} {
		wantSplit(t, text, text, account.Marker{})
	}
}

func TestMarkersOfLaterReleases(t *testing.T) {
	wantSplit(t, "[netbird-operator/v1 eu-1/NetworkRouter/vpn/prod/ colour=red flag group=g1]", "", account.Marker{Owner: prodRouter, GroupID: "g1"})

	_, marker := account.SplitMarker("[netbird-operator/v2 eu-1/NetworkRouter/vpn/prod/]")
	if marker.IsZero() || account.New(nil, account.Options{ClusterName: "eu-1"}).IsOurs(marker) {
		t.Errorf("a later format must count as someone else's, but gave %#v", marker)
	}
}

func TestLongOwnersStayDistinctAndFitAZonesName(t *testing.T) {
	stem := strings.Repeat("a.", 126)
	owner := func(clusterEnd, nameEnd string) account.Owner {
		return account.NewOwner(strings.Repeat("ü", 100)+clusterEnd, "DNSZone", strings.Repeat("n", 63), stem+nameEnd)
	}
	if owner("1", "1") == owner("1", "2") || owner("1", "1") == owner("2", "1") {
		t.Error("owners that differ only at the end have become one")
	}
	if text := (account.Marker{Owner: owner("1", "1"), Part: "zone"}).String(); len(text) > netbird.MaxZoneName {
		t.Errorf("%s has %d characters", text, len(text))
	}
}

func FuzzAMarkerSurvivesAnyTextAndCannotBeForged(f *testing.F) {
	for forged := range storedMarkers {
		f.Add(forged, "eu-1", "web", "ipv4", "a.example", int64(0))
		f.Add("", forged, forged, forged, forged, int64(-1))
	}
	f.Add("open [netbird-operator/v1 a/b/c/d/e dns= ", "a/b", "%zz", "] ", "a,b=%2A *", int64(1))
	f.Fuzz(func(t *testing.T, text, cluster, name, part, value string, issuedAt int64) {
		if cluster == "" || name == "" || value == "" {
			return
		}
		marker := account.Marker{
			Owner: account.NewOwner(cluster, "SetupKey", "shop", name), Part: part, IssuedAt: issuedAt,
			Installation: value, GroupID: value, DNSNames: []string{value, name}, IssuedFor: value, Renews: value,
		}
		wantSplit(t, marker.After(text), text, marker)
	})
}

func FuzzSplitMarkerReadsBackWhatItFinds(f *testing.F) {
	for text := range storedMarkers {
		f.Add("name " + text)
	}
	f.Add("[netbird-operator/v1 a/b/c/d/%zz dns=,, at=x =]")
	f.Fuzz(func(t *testing.T, text string) {
		before, marker := account.SplitMarker(text)
		if !strings.HasPrefix(text, before) || marker.IsZero() != (before == text) {
			t.Fatalf("%q gave %q and %#v", text, before, marker)
		}
		if marker.Cluster != "" {
			wantSplit(t, marker.After(before), before, marker)
		}
	})
}
