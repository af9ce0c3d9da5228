package tenancy_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

func limitedBy(annotation, list string) tenancy.Limits {
	return tenancy.Limits{Namespace: "shop", Annotations: map[string]string{annotation: list}}
}

func parse(t *testing.T, text string) address.Address {
	t.Helper()
	parsed, err := address.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestSplitList(t *testing.T) {
	if got, want := tenancy.SplitList(" a, Site Reliability ,,\r\n b\n,"), []string{"a", "Site Reliability", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

var groupCases = []struct {
	list, group string
	allowed     bool
}{
	{"devs, ops", "ops", true},
	{"*", "All", true},
	{"team-*", "team-", true},
	{"team-*", "team-a/b", true},
	{"*-shop-*", "eu-shop-devs", true},
	{"[ab]?", "[ab]?", true},
	{"", "devs", false},
	{" , ", "devs", false},
	{"devs", "Devs", false},
	{"devs", "devs-admins", false},
	{"devs", "*", false},
	{"devs,ops", "devs,ops", false},
	{"team-*", "my-team-a", false},
	{"ab*ba", "aba", false},
	{"a*b*c", "acb", false},
	{"[ab]?", "ax", false},
}

func TestGroupLists(t *testing.T) {
	for _, test := range groupCases {
		source := limitedBy(v1alpha1.AllowedSourceGroupsAnnotation, test.list).CheckSource(test.group)
		member := limitedBy(v1alpha1.AllowedMemberGroupsAnnotation, test.list).CheckMember(test.group)
		if (source == nil) != test.allowed || (member == nil) != test.allowed {
			t.Errorf("%+v: as a source %v, as a member %v", test, source, member)
		}
	}
}

var addressCases = []struct {
	list, target string
	allowed      bool
}{
	{"*", "10.0.0.1", true},
	{"*", "*.example.com", true},
	{"10.0.0.0/8", "10.1.0.0/16", true},
	{"10.1.2.3/8", "10.200.0.1", true},
	{"nonsense/99, 10.0.0.1", "10.0.0.1/32", true},
	{"2001:DB8::/32", "2001:db8::1", true},
	{"DB.Example.com.", "db.example.com", true},
	{"*.example.com", "a.b.example.com", true},
	{"*.example.com", "*.example.com", true},
	{"DB-*.Example.com.", "db-1.example.com", true},
	{"", "10.0.0.1", false},
	{"10.0.0.0/8", "10.0.0.0/7", false},
	{"10.0.0.0/8", "0.0.0.0/0", false},
	{"::/0", "::ffff:10.0.0.1", false},
	{"0.0.0.0/0", "example.com", false},
	{"10.*", "10.0.0.1", false},
	{"10.*", "10.example.com", false},
	{"*.example.com", "example.com", false},
	{"*.example.com", "myexample.com", false},
	{"*.example.com", "a.example.com.example.org", false},
	{"example.com", "*.example.com", false},
	{"db-*.example.com", "*.example.com", false},
}

func TestAddressLists(t *testing.T) {
	for _, test := range addressCases {
		for _, ownRouter := range []bool{true, false} {
			err := limitedBy(v1alpha1.AllowedAddressesAnnotation, test.list).CheckAddress(ownRouter, parse(t, test.target))
			if (err == nil) != test.allowed {
				t.Errorf("%+v, own router %t: %v", test, ownRouter, err)
			}
		}
	}
}

func TestAnyFormOfAnAddressMayBeAllowed(t *testing.T) {
	limits := limitedBy(v1alpha1.AllowedAddressesAnnotation, "*.example.com")
	if err := limits.CheckAddress(false, parse(t, "db.shop.svc.cluster.local"), parse(t, "db.example.com")); err != nil {
		t.Error(err)
	}
}

func TestAnAbsentAnnotation(t *testing.T) {
	for _, restricted := range []bool{false, true} {
		limits, target := tenancy.Limits{Namespace: "shop", Restricted: restricted}, parse(t, "10.0.0.1")
		for _, test := range []struct {
			annotation string
			err        error
			allowed    bool
		}{
			{v1alpha1.AllowedSourceGroupsAnnotation, limits.CheckSource("devs"), !restricted},
			{v1alpha1.AllowedMemberGroupsAnnotation, limits.CheckMember("devs"), !restricted},
			{v1alpha1.AllowedAddressesAnnotation, limits.CheckAddress(true, target), !restricted},
			{v1alpha1.AllowedAddressesAnnotation, limits.CheckAddress(false, target), false},
		} {
			if (test.err == nil) != test.allowed {
				t.Errorf("restricted is %t: %+v", restricted, test)
			}
			// Under restriction an absent annotation is a limit, which withdraws.
			if absent, isAbsent := errors.AsType[*tenancy.AbsentError](test.err); isAbsent {
				if restricted || absent.Annotation != test.annotation {
					t.Errorf("restricted is %t: %+v", restricted, absent)
				}
			} else if test.err != nil && !regexp.MustCompile("shop .* "+test.annotation).MatchString(test.err.Error()) {
				t.Errorf("%q does not say where to allow it", test.err)
			}
		}
	}
}

func FuzzGroupListsAgreeWithRegexp(f *testing.F) {
	for _, seed := range groupCases {
		f.Add(seed.list, seed.group)
	}
	f.Fuzz(func(t *testing.T, list, group string) {
		// Regular expressions read every invalid byte as U+FFFD.
		if !utf8.ValidString(list) || !utf8.ValidString(group) {
			return
		}
		want := slices.ContainsFunc(tenancy.SplitList(list), func(pattern string) bool {
			return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`).MatchString(group)
		})
		if err := limitedBy(v1alpha1.AllowedSourceGroupsAnnotation, list).CheckSource(group); (err == nil) != want {
			t.Errorf("%q and %q: got %v, want allowed to be %t", list, group, err, want)
		}
	})
}

func FuzzAnAllowedAddressHidesNoForbiddenOne(f *testing.F) {
	for _, seed := range addressCases {
		f.Add(seed.list, seed.target)
	}
	f.Fuzz(func(t *testing.T, list, text string) {
		limits := limitedBy(v1alpha1.AllowedAddressesAnnotation, list)
		target, err := address.Parse(text)
		if err != nil || limits.CheckAddress(true, target) != nil {
			return
		}
		// The first IP of a CIDR, or a name under a wildcard.
		first, _, _ := strings.Cut(strings.Replace(target.String(), "*", "a", 1), "/")
		if err := limits.CheckAddress(true, parse(t, first)); err != nil {
			t.Errorf("%q allows %s, but: %v", list, target, err)
		}
	})
}
