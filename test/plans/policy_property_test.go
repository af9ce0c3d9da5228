package plans_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

func someOf(random *rand.Rand, choices ...string) string {
	random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return strings.Join(choices[:1+random.IntN(min(len(choices), 3))], ", ")
}

func randomRules(random *rand.Rand) string {
	var each []string
	for range 1 + random.IntN(3) {
		to, rest := someOf(random, "{resourceRef: {name: db}}", "{resourceRef: {name: web}}", "{group: {name: guests}}", "{group: {name: team}}", "{group: {name: absent}}"), ""
		if random.IntN(2) == 0 {
			rest = ", postureChecks: [" + someOf(random, "{name: managed}", "{name: patched}") + "]"
		}
		if !strings.Contains(to, "resourceRef") && random.IntN(2) == 0 {
			rest += ", bidirectional: true"
		}
		each = append(each, fmt.Sprintf("{from: [%s], to: [%s], ports: [%s]%s}",
			someOf(random, "{name: devs}", "{name: ops}", "{id: id-guests}", "{name: absent}"), to,
			someOf(random, "{port: 22}", "{port: 80}", "{port: 20, endPort: 30}", "{protocol: UDP, port: 53}", "{protocol: ICMP}", "{protocol: All}"), rest))
	}
	return rules(each...)
}

// editInTheDashboard changes some of the policies at random.
func (f *fixture) editInTheDashboard(random *rand.Rand) {
	for i := range f.remote.Policies {
		switch policy := &f.remote.Policies[i]; random.IntN(12) {
		case 0:
			policy.Enabled = !policy.Enabled
		case 1:
			policy.PostureChecks = nil
		case 2:
			policy.Description = ""
		case 3:
			policy.Rules[0].Sources = []string{idOf("All")}
		case 4:
			policy.Rules[0].Ports, policy.Rules[0].PortRanges = nil, nil
		}
	}
}

// openings lists who gets in where, for a sample of traffic that tells the random ports apart.
func (f *fixture) openings() (open []string) {
	whole := f.reachAccount()
	for _, group := range []string{"devs", "guests", "ops", "team"} {
		for _, checks := range [][]string{nil, {"managed"}, {"patched"}, {"managed", "patched"}} {
			laptop := reach.LaptopIn(whole, group).Passing(checks...)
			for _, traffic := range []reach.Traffic{reach.TCP(22), reach.TCP(25), reach.TCP(80), reach.TCP(81), reach.UDP(53), reach.UDP(54), reach.ICMP()} {
				for _, to := range []string{dbAddress, webIP, "devs", "guests", "team"} {
					if laptop.Reaches(to, traffic) || laptop.ReachesPeersOf(to, traffic) {
						open = append(open, fmt.Sprint(group, checks, " > ", to, " ", traffic))
					}
				}
			}
		}
	}
	return open
}

func TestRandomEditsOfAnAccessPolicy(t *testing.T) {
	start := newFixture(t, withDB, settled(teamGroup, "name: team"), settled(webResource, "address: "+webIP+", groups: [{name: guests}]"))
	for seed := range uint64(100) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			f, afresh := start.copyFor(t), start.copyFor(t)
			first, second := randomRules(random), randomRules(random)
			t.Logf("from %s\nto %s", first, second)
			all(declaring(sshPolicy, first), passOf(sshPolicy), declaring(sshPolicy, second))(f)
			f.editInTheDashboard(random)

			// A collection that the plan does not read would not hold up its grants.
			read := []account.Collection{account.Groups, account.Policies}
			if strings.Contains(second, "resourceRef") {
				read = append(read, account.Resources)
			}
			if strings.Contains(second, "postureChecks") {
				read = append(read, account.PostureChecks)
			}
			before := f.openings()
			[]func(account.Collection) func(*fixture){stale, stale, unread}[random.IntN(3)](read[random.IntN(len(read))])(f)
			f.pass(sshPolicy)
			expect(f, "let in during the outage", without(f.openings(), before), nil)

			f.remote.Stale, f.remote.Unread = nil, nil
			f.pass(sshPolicy)
			expect(f, "changes at rest", f.passOnce(sshPolicy).writes, nil)
			all(declaring(sshPolicy, second), passOf(sshPolicy))(afresh)
			expect(f, "open after the edit, against a new policy", f.openings(), afresh.openings())
		})
	}
}
