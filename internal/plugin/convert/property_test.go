package convert

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

type oldResource struct {
	address          string
	groups, policies []string
	ports            map[string][]string
}

type oldPolicy struct{ sources, destinations, protocols, ports []string }

// oldCluster is objects of NetBird's operator, and the access that it makes of them.
type oldCluster struct {
	resources []oldResource
	policies  map[string]oldPolicy
}

func randomCluster(random *rand.Rand) oldCluster {
	some := func(choices ...string) []string {
		return slices.DeleteFunc(choices, func(string) bool { return random.IntN(2) == 0 })
	}
	c := oldCluster{policies: map[string]oldPolicy{}}
	for i := range 3 {
		c.policies[fmt.Sprint("p", i)] = oldPolicy{some("devs", "ops"), some("g0", "g3"), some("tcp", "udp"), some("22", "8080")}
		c.resources = append(c.resources, oldResource{
			address: fmt.Sprintf("r%d.example.com", i), groups: append(some("g0", "g1"), fmt.Sprint("own", i)), policies: some("p0", "p1", "p2", "absent"),
			ports: map[string][]string{"tcp": some("80", "443"), "udp": some("53")},
		})
	}
	return c
}

func (c oldCluster) manifest() string {
	text := "{apiVersion: netbird.io/v1, kind: NBRoutingPeer, metadata: {name: router, namespace: netbird}, spec: {}}\n"
	list := func(items []string) string { return "[" + strings.Join(items, ", ") + "]" }
	for i, r := range c.resources {
		text += fmt.Sprintf("---\n{apiVersion: netbird.io/v1, kind: NBResource, metadata: {name: r%[1]d, namespace: n%[1]d}, spec: {name: r%[1]d, networkID: x, address: %s, groups: %s, policyName: %q, tcpPorts: %s, udpPorts: %s}}\n",
			i, r.address, list(r.groups), strings.Join(r.policies, ","), list(r.ports["tcp"]), list(r.ports["udp"]))
	}
	for _, name := range slices.Sorted(maps.Keys(c.policies)) {
		p := c.policies[name]
		text += fmt.Sprintf("---\n{apiVersion: netbird.io/v1, kind: NBPolicy, metadata: {name: %[1]s}, spec: {name: %[1]s, sourceGroups: %s, destinationGroups: %s, protocols: %s, ports: %s}}\n",
			name, list(p.sources), list(p.destinations), list(p.protocols), list(p.ports))
	}
	return text
}

// access pools the ports and the groups of all the resources that name a policy, for each protocol that one of them has.
func (c oldCluster) access() map[string]bool {
	granted := map[string]bool{}
	for name, policy := range c.policies {
		for _, protocol := range []string{"tcp", "udp"} {
			ports, destinations := []string(nil), slices.Clone(policy.destinations)
			for _, member := range c.resources {
				if slices.Contains(member.policies, name) {
					ports, destinations = append(ports, member.ports[protocol]...), append(destinations, member.groups...)
				}
			}
			if len(ports) == 0 || len(policy.protocols) > 0 && !slices.Contains(policy.protocols, protocol) {
				continue
			}
			for _, target := range c.resources {
				if slices.ContainsFunc(target.groups, func(group string) bool { return slices.Contains(destinations, group) }) {
					grant(granted, policy.sources, target.address, append(ports, policy.ports...), "/"+strings.ToUpper(protocol))
				}
			}
		}
	}
	return granted
}

func grant(granted map[string]bool, sources []string, address string, ports []string, suffix string) {
	for _, source := range sources {
		for _, port := range ports {
			granted[source+" to "+address+" on "+port+suffix] = true
		}
	}
}

func TestConvertingKeepsTheAccess(t *testing.T) {
	grants := 0
	for seed := range uint64(100) {
		old := randomCluster(rand.New(rand.NewPCG(seed, 0)))
		set, err := manifests.Parse(manifests.File{Name: "old.yaml", Content: []byte(old.manifest())})
		if err != nil {
			t.Fatal(err)
		}
		converted, err := Files(set, Settings{ClusterName: "test"})
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		err = converted.List().WriteYAML(&text)
		p, in := previewtest.New(), previewtest.Read(text.String())
		if err := errors.Join(err, in.Err(), p.Declare(in.Objects), p.Settle()); err != nil {
			t.Fatal(err)
		}
		after := map[string]bool{}
		for _, entry := range audit.List(p).Entries {
			if entry.TargetKind == audit.ToResource {
				grant(after, []string{entry.Source}, entry.Addresses[0], entry.Ports, "")
			}
		}
		if difference := cmp.Diff(old.access(), after); difference != "" {
			t.Fatalf("seed %d: -before +after:\n%s\n%s\n%s\n%v", seed, difference, old.manifest(), &text, p.Findings())
		}
		grants += len(after)
	}
	if grants == 0 {
		t.Error("no cluster granted anything")
	}
}
