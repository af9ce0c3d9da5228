package access

import (
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// prefixNamer names id-devs devs.
type prefixNamer struct{}

func (prefixNamer) GroupName(id string) string        { return strings.TrimPrefix(id, "id-") }
func (prefixNamer) PostureCheckName(id string) string { return strings.TrimPrefix(id, "id-") }

// unindexed answers every query with all its policies, as a too generous index would.
type unindexed struct {
	policies []netbird.Policy
	asked    []account.Query
}

func (u *unindexed) Find(query account.Query) []netbird.Policy {
	u.asked = append(u.asked, query)
	return u.policies
}

func web() netbird.Resource {
	return netbird.Resource{ID: "web", ResourceSettings: netbird.ResourceSettings{Address: "10.0.0.7/32", Enabled: true, Groups: netbird.IDs{"id-sites", "id-shop"}}}
}

func devsToWeb(id, port string) netbird.Policy {
	return netbird.Policy{ID: id, PolicySettings: netbird.PolicySettings{Name: "p", Enabled: true, Rules: []netbird.Rule{{
		Enabled: true, Action: netbird.ActionAccept, Protocol: netbird.ProtocolTCP, Ports: []string{port},
		Sources: netbird.IDs{"id-devs"}, DestinationResource: &netbird.ResourceReference{ID: "web"},
	}}}}
}

func TestPoliciesReaching(t *testing.T) {
	type chain struct {
		resource *netbird.Resource
		policy   *netbird.Policy
		rule     *netbird.Rule
	}
	toGroups := func(c chain, ids ...string) { c.rule.DestinationResource, c.rule.Destinations = nil, ids }
	from := func(c chain, kind string) {
		c.rule.Sources, c.rule.SourceResource = nil, &netbird.ResourceReference{ID: "x", Type: kind}
	}
	for name, test := range map[string]struct {
		edit func(chain)
		want int
	}{
		"by its id":             {func(chain) {}, 1},
		"through a group":       {func(c chain) { toGroups(c, "id-shop") }, 1},
		"through two groups":    {func(c chain) { toGroups(c, "id-shop", "id-sites") }, 1},
		"with a posture check":  {func(c chain) { c.policy.PostureChecks = netbird.IDs{"id-managed"} }, 1},
		"from one peer":         {func(c chain) { from(c, "peer") }, 1},
		"from a resource":       {func(c chain) { from(c, "host") }, 0},
		"from nobody":           {func(c chain) { c.rule.Sources = nil }, 0},
		"to another resource":   {func(c chain) { c.rule.DestinationResource.ID = "db" }, 0},
		"to All":                {func(c chain) { toGroups(c, "id-All") }, 0},
		"a disabled resource":   {func(c chain) { c.resource.Enabled = false }, 0},
		"a disabled policy":     {func(c chain) { c.policy.Enabled = false }, 0},
		"a disabled rule":       {func(c chain) { c.rule.Enabled = false }, 0},
		"a rule that drops":     {func(c chain) { c.rule.Action = "drop" }, 0},
		"only a reversed range": {func(c chain) { c.rule.Ports, c.rule.PortRanges = nil, []netbird.PortRange{{Start: 9, End: 1}} }, 0},
		"the way back": {func(c chain) {
			toGroups(c, "id-devs")
			c.rule.Sources, c.rule.Bidirectional = netbird.IDs{"id-sites"}, true
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			resource, policy := web(), devsToWeb("p", "443")
			test.edit(chain{&resource, &policy, &policy.Rules[0]})
			policies := &unindexed{policies: []netbird.Policy{policy}}
			if got := PoliciesReaching(policies, resource); len(got) != test.want {
				t.Errorf("got %d policies, want %d", len(got), test.want)
			}
			answer := Account{policies, prefixNamer{}}.RulesOn(resource).Judge(Question{})
			if len(answer.Granting) != test.want {
				t.Errorf("the judge finds %v, want %d", answer.Granting, test.want)
			}
		})
	}
}

func TestPoliciesReachingAsksOnlyForTheResourceAndItsGroups(t *testing.T) {
	var policies unindexed
	PoliciesReaching(&policies, web())
	if want := []account.Query{account.Reaching("web"), account.Reaching("id-sites"), account.Reaching("id-shop")}; !slices.Equal(policies.asked, want) {
		t.Errorf("asked %v, want %v", policies.asked, want)
	}
}

func TestCovers(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"10.1.2.3/16", "10.1.200.1"}:         true,
		{"10.1.0.0/16", "10.1.2.0/24"}:        true,
		{"10.1.0.0/24", "10.1.0.0/16"}:        false,
		{"::/0", "10.0.0.1"}:                  false,
		{"0.0.0.0/0", "db.example.com"}:       false,
		{"*.example.com", "10.0.0.1"}:         false,
		{"DB.example.com", "db.example.com."}: true,
		{"example.com", "db.example.com"}:     false,
		{"*.example.com", "a.b.example.com"}:  true,
		{"*.example.com", "*.b.example.com"}:  true,
		{"*.example.com", "example.com"}:      false,
		{"*.example.com", "badexample.com"}:   false,
	} {
		if got := mustParse(t, pair[0]).Holds(mustParse(t, pair[1])); got != want {
			t.Errorf("%s.Holds(%s) = %t", pair[0], pair[1], got)
		}
	}
}

func mustParse(t *testing.T, text string) address.Address {
	t.Helper()
	parsed, err := address.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}
