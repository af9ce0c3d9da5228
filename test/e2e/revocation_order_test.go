package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

// Serial, because the grants that pass while other specs hold up the news of a revocation would count against the operator.
var _ = Describe("Revocation: at four requests a second, only grants in flight pass", Serial, func() {
	const ssh = "rules: [{from: [%s], to: [{group: {name: guests}}], ports: [{port: 22}]}]"
	var (
		env    *testenv.Env
		policy testenv.Handle[*v1alpha1.AccessPolicy]
	)
	opsReach := func(port int) func(netbirdserver.Account) bool {
		return func(account netbirdserver.Account) bool {
			return reach.LaptopIn(account, "ops").ReachesPeersOf("guests", reach.TCP(port))
		}
	}
	BeforeEach(func() {
		env = testenv.NewWithGroups(testenv.Options{Operator: testenv.WithoutPolls})
		env.DeleteDefaultPolicy()
		policy = env.DeclarePolicy("ssh", ssh, "{name: devs}, {name: ops}")
		policy.WaitReady()
	})
	deletion := func() time.Time {
		policy.Delete()
		return time.Now()
	}
	expiry := func() time.Time { return policy.Patch(expiresIn(3 * time.Second)).Spec.ExpiresAt.Time }
	removedSource := func() time.Time {
		env.DeclarePolicy("ssh", ssh, "{name: devs}")
		return time.Now()
	}

	DescribeTable("with a backlog of 100,",
		func(start func(*testenv.Env), revoke func() (dueAt time.Time)) {
			start(env)
			revocation := watchForRevocation(env, opsReach(22))
			revocation.expectFirst(revoke())
		},
		Entry("an expiry behind a few large policies", startBacklogOfLargePolicies, expiry),
		Entry("a deletion behind a few large policies", startBacklogOfLargePolicies, deletion),
		Entry("a removed source behind a few large policies", startBacklogOfLargePolicies, removedSource),
		Entry("an expiry behind many edits", startBacklogOfEdits, expiry),
		Entry("a removed source behind many edits", startBacklogOfEdits, removedSource),
		Entry("a removed source behind many new policies", startBacklogOfNewPolicies, removedSource),
	)

	DescribeTable("the retry after a 500, beside those of its first pause,",
		func(revoke func() time.Time) {
			startBacklogOfNewPolicies(env)
			path := "/api/policies/" + policy.Get().Status.PolicyIDs[0]
			// Both fail, since an operator may try to disable what it cannot delete.
			for _, method := range []string{http.MethodDelete, http.MethodPut} {
				env.Proxy.Add(faultproxy.Rule{
					Match: faultproxy.Match{Method: method, Path: path}, Once: true, Fault: faultproxy.Status(http.StatusInternalServerError),
				})
			}
			revocation := watchForRevocation(env, opsReach(22))
			revoke()
			sentAt := revocation.wait()
			failed := slices.DeleteFunc(env.Proxy.Requests(), func(r faultproxy.Request) bool { return r.Status != http.StatusInternalServerError })
			Expect(failed).NotTo(BeEmpty())
			// Grants rightly go on during the second that the retry waits.
			expectPassedByAtMost(env, requestsPerSecond+inFlight, failed[0].Time, sentAt)
		},
		Entry("of a deletion", deletion),
		Entry("of a removed source", removedSource),
	)

	It("an expiry that was missed during a restart", func() {
		policy.Patch(expiresIn(time.Hour))
		policy.WaitReady()
		startBacklogOfNewPolicies(env)
		revocation := watchForRevocation(env, opsReach(22))
		env.StopOperator()
		// An edit would tell the next operator where to look first, so status is made to match it.
		expired := policy.Patch(expiresIn(-time.Minute))
		expired.Status.ObservedGeneration = expired.Generation
		for i := range expired.Status.Conditions {
			expired.Status.Conditions[i].ObservedGeneration = expired.Generation
		}
		Expect(env.Client.Status().Update(env.Ctx, expired)).To(Succeed())

		dueAt := time.Now()
		env.StartOperator()
		revocation.expectFirst(dueAt)
	})

	It("the repair of a policy that a poll finds widened in the dashboard", func() {
		env.Operator.Options.SyncInterval = 2 * time.Second
		startBacklogOfNewPolicies(env)
		var revocation revocation
		var widenedAt time.Time
		env.WithRequestsPaused(func() {
			testenv.Must(env.NetBird.Policies().Edit(env.Ctx, policy.Get().Status.PolicyIDs[0], func(p *netbirdserver.Policy) {
				p.Rules[0].Ports, p.Rules[0].PortRanges = []string{"22", "23"}, nil
			}))
			revocation, widenedAt = watchForRevocation(env, opsReach(23)), time.Now()
		})
		sentAt := revocation.wait()
		// Without a later listing, one that was paused has found it.
		foundAt := widenedAt
		if listings := env.Proxy.Requests().Matching(faultproxy.Match{Reads: true, Path: "/api/policies"}).Between(widenedAt, sentAt); len(listings) > 0 {
			foundAt = listings[0].Time
		}
		expectPassedByAtMost(env, inFlight, foundAt, sentAt)
	})
})

var _ = Describe("Revocation: at four requests a second,", Serial, func() {
	DescribeTable("only grants in flight pass the deletion of a NetworkResource that has access",
		func(start func(*testenv.Env)) {
			env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
			ip := env.Expose("web")
			start(env)
			revocation := watchForRevocation(env, func(account netbirdserver.Account) bool {
				return reach.LaptopIn(account, "devs").MayReach(ip, reach.TCP(443))
			})
			env.Resource("web").Delete()
			revocation.expectFirst(time.Now())
		},
		Entry("behind a few large policies", startBacklogOfLargePolicies),
		Entry("behind many edits", startBacklogOfEdits),
		Entry("behind many new resources", startBacklogOfNewResources),
	)

	DescribeTable("a policy that is still being created makes no more grants",
		func(end func(testenv.Handle[*v1alpha1.AccessPolicy]) (endedAt time.Time)) {
			const name = backlogPrefix + "large"
			env := testenv.NewWithGroups(testenv.Options{Operator: testenv.WithoutPolls})
			var rules []string
			for i := range backlogSize / 2 {
				rules = append(rules, fmt.Sprintf("{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: %d}, {protocol: UDP, port: %[1]d}]}", 1000+i))
			}
			startBacklog(env, testenv.Manifest("AccessPolicy", name, "rules: ["+strings.Join(rules, ", ")+"]"))
			endedAt := end(env.Policy(name))
			creates := func() faultproxy.Requests {
				return backlogGrants(env).Matching(faultproxy.Match{Method: http.MethodPost})
			}
			Eventually(func(g Gomega) {
				Expect(len(creates().Since(endedAt))).To(BeNumerically("<=", inFlight), "it went on granting")
				g.Expect(env.RemotePolicies(name)).To(BeEmpty())
			}).Should(Succeed())
			env.WaitIdle()
			Expect(len(creates().Since(endedAt))).To(BeNumerically("<=", inFlight), "it went on granting")
			Expect(env.RemotePolicies(name)).To(BeEmpty())
			Expect(len(creates())).To(BeNumerically("<", backlogSize), "it should have had grants left to make")
		},
		Entry("once it is deleted", func(policy testenv.Handle[*v1alpha1.AccessPolicy]) time.Time {
			policy.Delete()
			return time.Now()
		}),
		Entry("once it expires", func(policy testenv.Handle[*v1alpha1.AccessPolicy]) time.Time {
			return policy.Patch(expiresIn(2 * time.Second)).Spec.ExpiresAt.Time
		}),
	)

	It("polls go on during a backlog of edits", func() {
		env := testenv.NewWithGroups(testenv.Options{})
		startBacklogOfEdits(env)
		since := time.Now()
		for _, listing := range []string{"/api/groups", "/api/policies"} {
			Eventually(func() int {
				return len(env.Proxy.Requests().Matching(faultproxy.Match{Reads: true, Path: listing}).Since(since))
			}).Should(BeNumerically(">=", 2), "%s should be polled", listing)
		}
		Expect(len(backlogGrants(env))).To(BeNumerically("<", backlogSize-2*inFlight), "the polls waited for the backlog to end")
		waitForGrants(env, inFlight)
	})
})
