package address_test

import (
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

var accepted = []struct {
	typed, clean, stored string
	host, domain, ipv6   bool
}{
	{typed: "10.0.0.1", clean: "10.0.0.1", stored: "10.0.0.1/32", host: true},
	{typed: " 10.0.0.1/32\r\n", clean: "10.0.0.1", stored: "10.0.0.1/32", host: true},
	{typed: "10.1.2.3/16", clean: "10.1.0.0/16", stored: "10.1.0.0/16"},
	{typed: "0.0.0.0/0", clean: "0.0.0.0/0", stored: "0.0.0.0/0"},
	{typed: "::ffff:10.0.0.1", clean: "10.0.0.1", stored: "10.0.0.1/32", host: true},
	{typed: "::ffff:10.1.2.3/112", clean: "10.1.0.0/16", stored: "10.1.0.0/16"},
	{typed: "2001:0DB8:0000:0000:0000:0000:0000:0001", clean: "2001:db8::1", stored: "2001:db8::1/128", host: true, ipv6: true},
	{typed: "2001:DB8::1/32", clean: "2001:db8::/32", stored: "2001:db8::/32", ipv6: true},
	{typed: "\tDB.Example.COM. ", clean: "db.example.com", stored: "db.example.com", host: true, domain: true},
	{typed: "*.Apps.example.com.", clean: "*.apps.example.com", stored: "*.apps.example.com", domain: true},
	{typed: "intranet", clean: "intranet", stored: "intranet", host: true, domain: true},
	{typed: "_ldap._tcp.example", clean: "_ldap._tcp.example", stored: "_ldap._tcp.example", host: true, domain: true},
	{typed: "_.d_b.example", clean: "_.d_b.example", stored: "_.d_b.example", host: true, domain: true},
	{typed: "10.0.0.1.example", clean: "10.0.0.1.example", stored: "10.0.0.1.example", host: true, domain: true},
	{typed: "BÜCHER.example", clean: "xn--bcher-kva.example", stored: "xn--bcher-kva.example", host: true, domain: true},
}

// refused maps what was typed to the cause that the error must name.
var refused = map[string]string{
	"":                                   "empty",
	" . ":                                "empty",
	"10.0.0.256":                         "IPv4",
	"10.0.0":                             "IPv4",
	"010.0.0.1":                          "leading zeros",
	"10.0.0.1-9":                         "IPv4",
	"10.0.0.0/33":                        "CIDR",
	"example.com/24":                     "CIDR",
	"2001:db8::/129":                     "CIDR",
	"2001:db8:::1":                       "IPv6",
	"fe80::1%eth0":                       "interface zone",
	"10.0.0.1:443":                       "port",
	"[2001:db8::1]:443":                  "port",
	"db.example.com:5432":                "port",
	"https://example.com":                "URL",
	"None":                               "headless",
	"None.":                              "headless",
	"*":                                  "wildcard",
	"a.*.b":                              "wildcard",
	"*.*.example.com":                    "wildcard",
	"10.0.0.*":                           "wildcard",
	"a..b":                               "empty label",
	"a b.example":                        "only letters",
	"a.example,b.example":                "only letters",
	"db_.example.com":                    "ends with _",
	"*.example.com_":                     "ends with _",
	"db._example":                        "last label",
	"_db":                                "last label",
	"xn--0.example":                      "punycode",
	"-a.example":                         "begins or ends",
	strings.Repeat("a", 64) + ".example": "longer than 63",
	strings.Repeat("abc.", 63) + "de":    "longer than 253",
}

func parse(t *testing.T, text string) address.Address {
	t.Helper()
	parsed, err := address.Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return parsed
}

func TestParseCleansWhatPeopleType(t *testing.T) {
	for _, want := range accepted {
		a, got := parse(t, want.typed), want
		got.clean, got.stored, got.host, got.domain, got.ipv6 = a.String(), a.Stored(), a.IsHost(), a.IsDomain(), a.IsIPv6()
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestParseNamesTheCauseOfARefusal(t *testing.T) {
	for typed, cause := range refused {
		if parsed, err := address.Parse(typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %q and %v, want an error about %q", typed, parsed, err, cause)
		}
	}
}

func TestParseAliasAllowsForTheZoneAfterOneLabel(t *testing.T) {
	for typed, want := range map[string]string{"_Wiki": "_wiki", "_a.example": "_a.example", "a._example": "", "wiki_": "", "": ""} {
		if got, err := address.ParseAlias(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"10.0.0.0/8", "10.255.0.1"}:       true,
		{"10.0.0.0/8", "10.0.0.0/8"}:       true,
		{"10.0.0.0/8", "::ffff:10.0.0.1"}:  true,
		{"2001:db8::/32", "2001:db8::/48"}: true,
		{"10.0.0.0/8", "10.0.0.0/7"}:       false,
		{"10.0.0.0/8", "11.0.0.1"}:         false,
		{"::/0", "10.0.0.1"}:               false,
		{"0.0.0.0/0", "2001:db8::1"}:       false,
		{"0.0.0.0/0", "example.com"}:       false,
		{"example.com", "example.com"}:     false,
	} {
		if got := parse(t, pair[0]).Covers(parse(t, pair[1])); got != want {
			t.Errorf("%s covers %s: got %t", pair[0], pair[1], got)
		}
	}
}

func TestInZoneGoesByWholeLabels(t *testing.T) {
	for name, want := range map[string]bool{"example.com": true, "a.b.example.com": true, "*.example.com": true, "myexample.com": false, "com": false} {
		if got := address.InZone(name, "example.com"); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

var cleanDomain = regexp.MustCompile(`^(\*\.)?(_\.|([a-z0-9_][a-z0-9_-]{0,61})?[a-z0-9]\.)*([a-z0-9][a-z0-9_-]{0,61})?[a-z0-9]$`)

func FuzzParse(f *testing.F) {
	for _, seed := range accepted {
		f.Add(seed.typed)
	}
	for seed := range refused {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := address.Parse(text)
		if err != nil {
			return
		}
		for _, form := range []string{parsed.String(), parsed.Stored(), " " + text + "\n"} {
			if again := parse(t, form); again != parsed {
				t.Errorf("%q is %s, but %q is %s", text, parsed, form, again)
			}
		}
		stored := parsed.Stored()
		prefix, err := netip.ParsePrefix(stored)
		if parsed.IsDomain() && (!cleanDomain.MatchString(stored) || len(stored) > 253) || !parsed.IsDomain() && (err != nil || prefix != prefix.Masked()) {
			t.Errorf("%q would be sent as %q", text, stored)
		}
	})
}

func TestServiceSuffix(t *testing.T) {
	for _, test := range []struct {
		text     string
		verbatim bool
		want     string
	}{
		{"svc.cluster.local", false, "svc.cluster.local"},
		{".SVC.Cluster.Local.", false, "svc.cluster.local"},
		{"svc", false, "svc"},
		{"cluster.local", false, "svc.cluster.local"},
		{".eu.example.internal.", false, "svc.eu.example.internal"},
		{"svcs.example.internal", false, "svc.svcs.example.internal"},
		{"eu.svc.example", false, "svc.eu.svc.example"},
		{"eu.example.internal", true, "eu.example.internal"},
		{"*.cluster.local", false, ""},
		{"a b", true, ""},
		{"", false, ""},
	} {
		if got, err := address.ServiceSuffix(test.text, test.verbatim); got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}
