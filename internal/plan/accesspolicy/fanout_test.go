package accesspolicy

import (
	"reflect"
	"slices"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

func TestOpenings(t *testing.T) {
	for name, c := range map[string]struct {
		ports []v1alpha1.Port
		want  []netbird.Rule
	}{
		"no port opens nothing": {},
		"single ports, sorted and once each": {
			[]v1alpha1.Port{{Port: 443}, {Protocol: "TCP", Port: 80}, {Port: 443, EndPort: 443}},
			[]netbird.Rule{{Protocol: "tcp", Ports: []string{"80", "443"}}},
		},
		"one range makes ranges of all": {
			[]v1alpha1.Port{{Port: 8000, EndPort: 8010}, {Port: 22}},
			[]netbird.Rule{{Protocol: "tcp", PortRanges: []netbird.PortRange{{Start: 22, End: 22}, {Start: 8000, End: 8010}}}},
		},
		"a rule for each protocol": {
			[]v1alpha1.Port{{Protocol: "ICMP"}, {Protocol: "UDP", Port: 53}, {Port: 22}, {Protocol: "All"}},
			[]netbird.Rule{{Protocol: "all"}, {Protocol: "tcp", Ports: []string{"22"}}, {Protocol: "udp", Ports: []string{"53"}}, {Protocol: "icmp"}},
		},
	} {
		if got := openings(c.ports); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func sshToNodes() resolvedRule {
	return resolvedRule{
		spec: v1alpha1.AccessRule{
			From:  []v1alpha1.Source{{GroupReference: v1alpha1.GroupReference{Name: "ops"}}, {GroupReference: v1alpha1.GroupReference{ID: "devs"}}},
			Ports: []v1alpha1.Port{{Port: 22}, {Port: 2222}},
		},
		sources:      []string{"id-devs", "id-ops"},
		destinations: []destination{{key: "resource nodes ipv4", resource: &netbird.ResourceReference{ID: "id-nodes", Type: "subnet"}}},
	}
}

func planOf(rules ...resolvedRule) []plannedPolicy {
	return fanOut(account.Marker{Owner: account.NewOwner("prod", v1alpha1.AccessPolicyKind, "shop", "ssh")}, "ssh", rules)
}

func TestFanOut(t *testing.T) {
	base := planOf(sshToNodes())[0]
	for name, c := range map[string]struct {
		change                         func(*resolvedRule)
		samePart, sameTarget, disabled bool
	}{
		"lists reversed":     {func(r *resolvedRule) { slices.Reverse(r.spec.From); slices.Reverse(r.spec.Ports) }, true, true, false},
		"new ids":            {func(r *resolvedRule) { r.sources, r.destinations[0].resource.ID = []string{"new"}, "new" }, true, true, false},
		"no source resolves": {func(r *resolvedRule) { r.sources = nil }, true, true, true},
		"a check is missing": {func(r *resolvedRule) { r.lacksCheck = true }, true, true, true},
		"resource pending":   {func(r *resolvedRule) { r.destinations[0].pending = true }, true, true, true},
		"a port less":        {func(r *resolvedRule) { r.spec.Ports = r.spec.Ports[:1] }, false, true, false},
		"a name for an id":   {func(r *resolvedRule) { r.spec.From[1].GroupReference = v1alpha1.GroupReference{Name: "devs"} }, false, true, false},
		"a check":            {func(r *resolvedRule) { r.spec.PostureChecks = []v1alpha1.PostureCheckReference{{Name: "a"}} }, false, true, false},
		"both ways":          {func(r *resolvedRule) { r.spec.Bidirectional = true }, false, true, false},
		"another protocol":   {func(r *resolvedRule) { r.spec.Ports = []v1alpha1.Port{{Protocol: "UDP", Port: 22}} }, false, false, false},
		"another resource":   {func(r *resolvedRule) { r.destinations[0].key = "resource db ipv4" }, false, false, false},
	} {
		rule := sshToNodes()
		c.change(&rule)
		got := planOf(rule)[0]
		if (got.part == base.part) != c.samePart || (sameTarget(got.part) == sameTarget(base.part)) != c.sameTarget {
			t.Errorf("%s: part %s became %s", name, base.part, got.part)
		}
		if got.settings.Enabled == c.disabled {
			t.Errorf("%s: enabled is %t", name, got.settings.Enabled)
		}
		if both := planOf(sshToNodes(), rule); (len(both) == 1) != c.samePart {
			t.Errorf("%s: beside the first rule, there are %d policies", name, len(both))
		}
	}
}

// Parts are stored in NetBird, so a release that computes other ones rewrites every policy.
func TestPartsStayTheSameBetweenReleases(t *testing.T) {
	const stored = "2b6e01c0b6561ed7-tcp-167a2b86f162c61a"
	if got := planOf(sshToNodes())[0].part; got != stored {
		t.Errorf("got %s, want %s", got, stored)
	}
}

func TestSamePolicy(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*netbird.PolicySettings, *netbird.Rule)
		same   bool
	}{
		"reordered": {func(_ *netbird.PolicySettings, r *netbird.Rule) { slices.Reverse(r.Ports); slices.Reverse(r.Sources) }, true},
		"ports as ranges": {func(_ *netbird.PolicySettings, r *netbird.Rule) {
			r.Ports, r.PortRanges = nil, []netbird.PortRange{{Start: 22, End: 22}, {Start: 2222, End: 2222}}
		}, true},
		"disabled":      {func(p *netbird.PolicySettings, _ *netbird.Rule) { p.Enabled = false }, false},
		"a check":       {func(p *netbird.PolicySettings, _ *netbird.Rule) { p.PostureChecks = netbird.IDs{"a"} }, false},
		"a second rule": {func(p *netbird.PolicySettings, r *netbird.Rule) { p.Rules = append(p.Rules, *r) }, false},
		"every port":    {func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Ports = nil }, false},
		"a source more": {func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Sources = append(r.Sources, "all") }, false},
		"a source peer": {func(_ *netbird.PolicySettings, r *netbird.Rule) {
			r.SourceResource = &netbird.ResourceReference{ID: "a"}
		}, false},
		"another resource": {func(_ *netbird.PolicySettings, r *netbird.Rule) { r.DestinationResource.ID = "db" }, false},
		"a group":          {func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Destinations = netbird.IDs{"all"} }, false},
		"both ways":        {func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Bidirectional = true }, false},
		"another protocol": {func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Protocol = "udp" }, false},
		"dropping":         {func(_ *netbird.PolicySettings, r *netbird.Rule) { r.Action = "drop" }, false},
	} {
		changed := planOf(sshToNodes())[0].settings
		c.change(&changed, &changed.Rules[0])
		if got := planOf(sshToNodes())[0].settings.Equal(changed); got != c.same {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
