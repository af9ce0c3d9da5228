package netbird_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestIDsAreComparedAsSets(t *testing.T) {
	type ids = netbird.IDs
	for _, test := range []struct {
		a, b, common  ids
		equal, within bool
	}{
		{a: nil, b: ids{}, equal: true, within: true},
		{a: nil, b: ids{"a"}, within: true},
		{a: ids{"a"}, b: nil},
		{a: ids{"b", "a"}, b: ids{"a", "b"}, common: ids{"b", "a"}, equal: true, within: true},
		{a: ids{"a", "a"}, b: ids{"a"}, common: ids{"a", "a"}, equal: true, within: true},
		{a: ids{"a"}, b: ids{"b", "a"}, common: ids{"a"}, within: true},
		{a: ids{"c", "a"}, b: ids{"b", "a"}, common: ids{"a"}},
	} {
		// Rows share their slices with the view, so none of these may sort or cut in place.
		a, b := slices.Clone(test.a), slices.Clone(test.b)
		if a.Equal(b) != test.equal || a.Within(b) != test.within || !slices.Equal(a.Common(b), test.common) {
			t.Errorf("%+v: equal %t, within %t, common %v", test, a.Equal(b), a.Within(b), a.Common(b))
		}
		wantEqual(t, []ids{a, b}, []ids{test.a, test.b})
	}
	wantEqual(t, ids{"b", "a", "b"}.Sorted(), ids{"a", "b"})
}

func TestPortsAndRangesAreTheSameSpans(t *testing.T) {
	http, https, high := netbird.PortRange{Start: 80, End: 80}, netbird.PortRange{Start: 443, End: 443}, netbird.PortRange{Start: 80, End: 9000}
	type spans = []netbird.PortRange
	ports, ranges := netbird.Rule{Ports: []string{"443", "80", "443"}}, netbird.Rule{PortRanges: spans{https, high, http}}
	wantEqual(t, ports.Spans(), spans{http, https})
	wantEqual(t, ranges.Spans(), spans{http, high, https})
	wantEqual(t, ranges.PortRanges, spans{https, high, http})

	wantEqual(t, ranges.WithSpans(spans{https, http, https}), netbird.Rule{Ports: []string{"80", "443"}})
	wantEqual(t, ports.WithSpans(spans{https, high}), netbird.Rule{PortRanges: spans{high, https}})
	wantEqual(t, ports.WithSpans(nil), netbird.Rule{})
	if !ports.Equal(netbird.Rule{PortRanges: spans{https, http}}) {
		t.Error("ports differ from the same ports as ranges")
	}
}

// wantEveryFieldCompared clears each field in turn, so that a field that is added later must be compared too.
func wantEveryFieldCompared[T interface{ Equal(T) bool }](t *testing.T, full T) {
	t.Helper()
	if same := full; !full.Equal(same) {
		t.Errorf("%+v differs from itself", full)
	}
	for field := range reflect.TypeFor[T]().Fields() {
		cleared := full
		reflect.ValueOf(&cleared).Elem().FieldByIndex(field.Index).SetZero()
		if full.Equal(cleared) || cleared.Equal(full) {
			t.Errorf("%T: %s is not compared, or is not set in this test", full, field.Name)
		}
	}
}

func TestEqualComparesEveryField(t *testing.T) {
	groups := netbird.IDs{"g1", "g2"}
	rule := toResource("g1", "r1")
	rule.Description, rule.Bidirectional, rule.Destinations = "d", true, groups
	rule.PortRanges, rule.SourceResource = []netbird.PortRange{{Start: 1, End: 2}}, &netbird.ResourceReference{ID: "p1", Type: "peer"}
	wantEveryFieldCompared(t, rule)
	wantEveryFieldCompared(t, netbird.PolicySettings{Name: "p", Description: "d", Enabled: true, PostureChecks: groups, Rules: []netbird.Rule{rule}})
	wantEveryFieldCompared(t, netbird.ResourceSettings{Name: "r", Description: "d", Address: "10.0.0.1/32", Enabled: true, Groups: groups})
	wantEveryFieldCompared(t, netbird.RouterSettings{Peer: "p1", PeerGroups: groups, Metric: 1, Masquerade: true, Enabled: true})
}

func TestResourceReferencesAreComparedByValue(t *testing.T) {
	a, b := toResource("g1", "r1"), toResource("g1", "r1")
	if !policyWith(a).Equal(policyWith(b)) {
		t.Error("two references to one resource differ")
	}
	if b.DestinationResource.Type = "subnet"; policyWith(a).Equal(policyWith(b)) || a.Equal(toResource("g1", "r2")) {
		t.Error("another type or id is not noticed")
	}
}
