package plans_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// withResources adds resources that are in NetBird already, and returns them as a rule's destinations.
func withResources(f *fixture, count int) string {
	var destinations []string
	for i := range count {
		object := ref{v1alpha1.NetworkResourceKind, fmt.Sprint("host-", i)}
		f.declare(object, "")
		f.remote.Resources = append(f.remote.Resources, netbird.Resource{
			ID: object.name, ResourceSettings: netbird.ResourceSettings{Description: markerOf(clusterName, object, "ipv4").String()},
		})
		destinations = append(destinations, "{resourceRef: {name: "+object.name+"}}")
	}
	return strings.Join(destinations, ", ")
}

// onePerPort returns rules that differ in their port.
func onePerPort(count int, from, to string) (each []string) {
	for port := range count {
		each = append(each, fmt.Sprintf("{from: [%s], to: [%s], ports: [{port: %d}]}", from, to, 1000+port))
	}
	return each
}

func (f *fixture) expectPlanned(changes int, problems ...string) {
	f.t.Helper()
	writes, found := f.copyFor(f.t).pass(sshPolicy)
	expect(f, "changes", len(writes), changes)
	f.expectMessages("problems", describeProblems(found), problems)
}

func TestTheLimitOnTheNumberOfPolicies(t *testing.T) {
	f := newFixture(t)
	atLimit := onePerPort(40, named("ops"), withResources(f, 50))
	f.declare(sshPolicy, rules(atLimit...))
	f.expectPlanned(2000)

	// A resource that is not there yet counts too.
	f.declare(sshPolicy, rules(append(atLimit, toDB("ops", port22))...))
	f.expectPlanned(0, "stalled InvalidSpec: 2001 ... 2000", "ResourceNotFound")
}

func TestTheLimitOnTheSizeOfPolicies(t *testing.T) {
	// 1,024 policies of 8 KiB: 708 bytes each, and for each of seven groups 100 bytes and its name.
	for nameBytes, want := range map[int]struct {
		changes  int
		problems []string
	}{784: {changes: 1024}, 785: {problems: []string{"stalled InvalidSpec: 8193 KiB ... 8192 KiB"}}} {
		f := newFixture(t)
		groups := []string{strings.Repeat("z", nameBytes)}
		for _, letter := range "abcdef" {
			groups = append(groups, strings.Repeat(string(letter), 1000))
		}
		f.addGroups(groups...)
		f.declare(sshPolicy, rules(onePerPort(32, named(strings.Join(groups, " ")), withResources(f, 32))...))
		f.expectPlanned(want.changes, want.problems...)
	}
}

func TestAnEditOverTheLimitOnlyRevokes(t *testing.T) {
	f := newFixture(t, settled(sshPolicy, rules(toDB("devs ops", port22)), withDB))
	f.run(sshPolicy, planCase{
		spec:   rules(append(onePerPort(40, named("ops"), withResources(f, 50)), toDB("guests ops", port22))...),
		writes: []string{"revoke: update policy-1 (ops > resource-1, tcp/22)"}, problems: []string{"stalled InvalidSpec: 2001"},
	})
}

func TestTheLimitOnNames(t *testing.T) {
	// Bytes count, not characters.
	longest := strings.Repeat("é", 512)
	atLimit, over, refusal := "name: "+longest, "name: x"+longest, []string{"stalled InvalidSpec: 1025 ... 1024"}
	runCases(t, teamGroup, nothing, []planCase{
		{name: "a group at the limit", spec: atLimit, writes: []string{"create group (" + longest + ")"}},
		{name: "a group over it", spec: over, problems: refusal},
		{name: "a group renamed over it", when: all(settled(teamGroup, "name: team"), declaring(teamGroup, over)), problems: refusal},
	})
	runCases(t, ciKey, settled(ciKey, "name: ci"), []planCase{
		{name: "a key at the limit", spec: atLimit, writes: []string{"create key (" + longest + ")", "revoke: delete key-1"}},
		{name: "a key over it keeps the old key", spec: over, problems: refusal, then: expectOnlyKey("key-1")},
	})
}

func TestTheLimitOnDefaultPorts(t *testing.T) {
	ports := func(count int) func(*fixture) {
		list := make([]string, count)
		for i := range list {
			list[i] = fmt.Sprintf("{port: %d}", 443+i)
		}
		return all(declaring(webService, "selector: {app: web}, clusterIPs: ["+webIP+"], ports: ["+strings.Join(list, ", ")+"]"), settling)
	}
	refusal := []string{"stalled InvalidSpec: 257 ... 256"}
	runCases(t, webResource, withWeb, []planCase{
		{name: "at the limit", when: ports(256), then: expectOpen("ops", webIP, "tcp/443-698")},
		{name: "over it, the open ports stay", when: ports(257), problems: refusal, then: expectOpen("ops", webIP, "tcp/443")},
		{
			name: "over it, a removed source still goes", spec: strings.Replace(webSpec, "{name: devs}, ", "", 1), when: ports(257), problems: refusal,
			then: all(expectOpen("devs", webIP, ""), expectOpen("ops", webIP, "tcp/443")),
		},
	})
}
