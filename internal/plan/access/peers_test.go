package access

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestRulesOnPeer(t *testing.T) {
	database := netbird.Peer{ID: "db", Groups: netbird.IDs{"id-All", "id-databases"}}
	thatPeer := &netbird.ResourceReference{ID: "db", Type: sourceTypePeer}
	reverse := func(rule *netbird.Rule) { rule.Sources, rule.Destinations = rule.Destinations, rule.Sources }
	for name, c := range map[string]struct {
		change func(*netbird.Policy, *netbird.Rule)
		want   Certainty
	}{
		"to its group": {func(*netbird.Policy, *netbird.Rule) {}, Yes},
		"from All to All": {func(_ *netbird.Policy, r *netbird.Rule) {
			r.Sources, r.Destinations = netbird.IDs{"id-All"}, netbird.IDs{"id-All"}
		}, Yes},
		"to the peer itself":  {func(_ *netbird.Policy, r *netbird.Rule) { r.Destinations, r.DestinationResource = nil, thatPeer }, Yes},
		"to another group":    {func(_ *netbird.Policy, r *netbird.Rule) { r.Destinations = netbird.IDs{"id-ops"} }, No},
		"from another group":  {func(_ *netbird.Policy, r *netbird.Rule) { r.Sources = netbird.IDs{"id-ops"} }, No},
		"on another port":     {func(_ *netbird.Policy, r *netbird.Rule) { r.Ports = []string{"1"} }, No},
		"on another protocol": {func(_ *netbird.Policy, r *netbird.Rule) { r.Protocol = netbird.ProtocolUDP }, No},
		"for NetBird's SSH":   {func(_ *netbird.Policy, r *netbird.Rule) { r.Protocol = netbird.ProtocolSSH }, Yes},
		"the other way":       {func(_ *netbird.Policy, r *netbird.Rule) { reverse(r) }, No},
		"both ways":           {func(_ *netbird.Policy, r *netbird.Rule) { reverse(r); r.Bidirectional = true }, Yes},
		"both ways from itself": {func(_ *netbird.Policy, r *netbird.Rule) {
			reverse(r)
			r.Sources, r.SourceResource, r.Bidirectional = nil, thatPeer, true
		}, Yes},
		"in a disabled policy": {func(p *netbird.Policy, _ *netbird.Rule) { p.Enabled = false }, No},
		"in a disabled rule":   {func(_ *netbird.Policy, r *netbird.Rule) { r.Enabled = false }, No},
		"that drops":           {func(_ *netbird.Policy, r *netbird.Rule) { r.Action = "drop" }, No},
		"with a posture check": {func(p *netbird.Policy, _ *netbird.Rule) { p.PostureChecks = netbird.IDs{"id-managed"} }, Maybe},
	} {
		policy := devsToWeb("1", "5432")
		policy.Rules[0].DestinationResource, policy.Rules[0].Destinations = nil, netbird.IDs{"id-databases"}
		c.change(&policy, &policy.Rules[0])
		account := Account{Policies: &unindexed{policies: []netbird.Policy{policy}}, Names: prefixNamer{}}
		question := Question{Groups: GroupsWith(account.Names, []string{"id-devs"}), Ports: Ports{{Port: 5432}}}
		if got := account.RulesOnPeer(database).Judge(question).Reaches(); got != c.want {
			t.Errorf("a rule %s: got %v, want %v", name, got, c.want)
		}
	}
}
