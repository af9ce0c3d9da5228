package plans_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

func corpNameservers(fields string) string {
	return "kind: NameserverGroup, metadata: {name: corp}, spec: {domains: [corp.example], servers: [{address: 9.9.9.9}], distributionGroups: [{name: devs}], " + fields + "}"
}

func TestANameserverGroup(t *testing.T) {
	t.Parallel()
	const wanted = "nameservers-1 (corp.example > 9.9.9.9:53, for devs)"
	start := startFrom(t, goldenCases)
	start.change(corpNameservers(""))
	for name, test := range map[string]struct {
		dashboard, apply string
		writes           []string
		reason           string
	}{
		"is left alone at rest":      {},
		"loses a group from outside": {dashboard: "[{op: add, path: /NameserverGroups/0/groups/-, value: id-guests}]", writes: []string{"revoke: update " + wanted}},
		"gets its server back":       {dashboard: "[{op: replace, path: /NameserverGroups/0/nameservers/0/ip, value: 192.0.2.66}]", writes: []string{"revoke: update " + wanted}},
		"is known by its id":         {dashboard: "[{op: replace, path: /NameserverGroups/0/description, value: edited}]", writes: []string{"update " + wanted}},
		"is made again":              {dashboard: "[{op: remove, path: /NameserverGroups/0}]", writes: []string{"create nameservers (corp.example > 9.9.9.9:53, for devs)"}},
		"loses a twin": {
			dashboard: "[{op: copy, from: /NameserverGroups/0, path: /NameserverGroups/-}, {op: replace, path: /NameserverGroups/1/id, value: twin}, {op: replace, path: /NameserverGroups/1/name, value: twin}]",
			writes:    []string{"revoke: delete twin"},
		},
		"keeps its name if the new one is taken": {
			dashboard: "[{op: add, path: /NameserverGroups/-, value: {id: theirs, name: office}}]", apply: corpNameservers("name: office"), reason: v1alpha1.ReasonNameConflict,
		},
		"goes with its last group": {
			apply: strings.Replace(corpNameservers(""), "devs", "typo", 1), writes: []string{"revoke: delete nameservers-1"}, reason: v1alpha1.ReasonGroupNotFound,
		},
	} {
		s := start.restarted(t)
		s.editAccount(test.dashboard)
		same(t, name, s.change(test.apply), test.writes)
		same(t, name, s.reasons("NameserverGroup shop/corp"), cmp.Or(test.reason, v1alpha1.ReasonReconciled))
	}
	s := start.rebuilt(t, corpNameservers(""))
	same(t, "after a rebuild", s.NetBird.NameserverGroups, start.NetBird.NameserverGroups)
}

func TestANameserverGroupThatHasLostItsTrustCannotChangeItsServers(t *testing.T) {
	t.Parallel()
	s := startFrom(t, goldenCases)
	s.change(corpNameservers(""))
	s = s.restarted(t)
	s.Engine.Settings.TrustedNamespaces = nil
	same(t, "what is in force", s.change(), nil)
	s.change(strings.Replace(corpNameservers(""), "9.9.9.9", "192.0.2.66", 1))
	same(t, "its new server", slices.ContainsFunc(s.facts(), func(fact string) bool { return strings.Contains(fact, "192.0.2.66") }), false)
	same(t, "its reason", s.reasons("NameserverGroup shop/corp"), v1alpha1.ReasonNotPermitted)
}
