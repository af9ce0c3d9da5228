package e2e_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Resilience: an odd reply", func() {
	json := func(status int, body string) faultproxy.Fault {
		return faultproxy.Reply(status, "application/json", body)
	}

	DescribeTable("to a listing is never read as an empty account", func(faults ...faultproxy.Fault) {
		env := testenv.NewWithScenario(testenv.Options{Operator: func(o *operator.Options) {
			o.SyncInterval, o.Timeout = 200*time.Millisecond, time.Second
		}})
		before := env.Managed()
		env.Proxy.ResetRequests()

		// One at a time: an operator that cannot read one listing may have no use for the next.
		listings := []string{
			"/api/groups", "/api/networks", "/api/networks/routers", "/api/networks/resources",
			"/api/setup-keys", "/api/dns/zones", "/api/policies", "/api/peers",
		}
		for _, fault := range faults {
			for _, listing := range listings {
				rule := env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Reads: true, Path: listing}, Fault: fault})
				// The second request shows that the first one's reply has been dealt with.
				Eventually(rule.Hits).Should(BeNumerically(">=", 2), "%s should be tried again", listing)
				rule.Remove()
			}
		}
		env.WaitConverged()

		By("starting with no view at all, while only the groups can be read")
		env.StopOperator()
		for _, listing := range listings[1:] {
			env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Reads: true, Path: listing}, Fault: faults[0]})
		}
		env.StartOperator()
		env.WaitUnsynced("NetBirdUnavailable", "SetupKey/ci", "DNSZone/prod", "NetworkRouter/prod", "NetworkResource/web", "AccessPolicy/oncall")
		env.Proxy.RemoveRules()
		env.WaitConverged()

		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(env.Managed()).To(Equal(before))
	},
		Entry("an HTML page, or JSON that is no list",
			faultproxy.HTMLPage(http.StatusOK), faultproxy.HTMLPage(http.StatusNotFound), json(http.StatusOK, "{}"), json(http.StatusOK, "")),
		Entry("a 5xx, a 404 or a truncated body",
			faultproxy.Status(http.StatusServiceUnavailable), faultproxy.Status(http.StatusNotFound), faultproxy.TruncateBody()),
		Entry("a hung connection", faultproxy.Hang()),
	)

	DescribeTable("to the first write of each method and collection is outlasted", func(fault faultproxy.Fault) {
		env := testenv.NewWithLookalikes(testenv.Options{Operator: func(o *operator.Options) { o.Timeout = 2 * time.Second }})
		for i, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
			var rules []*faultproxy.ActiveRule
			for _, path := range testenv.Collections {
				if method != http.MethodPost {
					path += "/*"
				}
				rules = append(rules, env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: method, Path: path}, Once: true, Fault: fault}))
			}
			env.RunPhase(testenv.Phases[i])
			Expect(rules).To(HaveEach(HaveField("Hits()", 1)))
		}
		Expect(env.RepeatedCreates()).To(BeEmpty())
	},
		Entry("an HTML page with status 404", faultproxy.HTMLPage(http.StatusNotFound)),
		Entry("an HTML page with status 200", faultproxy.HTMLPage(http.StatusOK)),
		Entry("a truncated body", faultproxy.TruncateBody()),
		Entry("a 502", Label("soak"), faultproxy.Status(http.StatusBadGateway)),
		Entry("a hung connection", Label("soak"), faultproxy.Hang()),
	)
})

var _ = Describe("Resilience: 429 without Retry-After", func() {
	refused := func(env *testenv.Env) (count int) {
		for _, request := range env.Proxy.Requests() {
			if request.Status == http.StatusTooManyRequests {
				count++
			}
		}
		return count
	}

	// spendBurst uses the operator's token up to the first 429.
	spendBurst := func(env *testenv.Env, burst int) {
		GinkgoHelper()
		for range 2 * burst {
			request := testenv.Must(http.NewRequestWithContext(env.Ctx, http.MethodGet, env.NetBird.URL+"/api/posture-checks", nil))
			request.Header.Set("Authorization", "Token "+env.NetBird.Token)
			response := testenv.Must(http.DefaultClient.Do(request))
			Expect(response.Body.Close()).To(Succeed())
			if response.StatusCode == http.StatusTooManyRequests {
				return
			}
		}
		Fail("the server has no rate limit")
	}

	DescribeTable("makes the operator back off and converge", func(perMinute, burst int, manifest string) {
		env := testenv.NewWithLookalikes(testenv.Options{
			NetBird: netbirdserver.Options{RateRPM: perMinute, RateBurst: burst},
			// The operator's own defaults, which allow far more than the server does.
			Operator: func(o *operator.Options) { o.RateLimit, o.RateBurst, o.SyncInterval = 0, 0, 0 },
		})
		env.ConvergeTimeout = max(env.ConvergeTimeout, time.Duration(200/perMinute)*time.Minute)
		env.WaitFirstPoll()
		spendBurst(env, burst)
		env.Proxy.ResetRequests()
		since := time.Now()

		env.Apply(manifest)
		env.WaitConverged()

		// Finding the server's pace costs a few refusals, and probing for more a share of that pace.
		allowed := 20 + time.Since(since).Minutes()*float64(perMinute)
		Expect(refused(env)).To(And(BeNumerically(">", 0), BeNumerically("<=", allowed)))
		Expect(env.RepeatedCreates()).To(BeEmpty())
	},
		Entry("at 60 a minute with burst 10", 60, 10, testenv.InitialScenario),
		Entry("at 6 a minute with burst 500, for one object", 6, 500,
			`{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: devs}, spec: {name: devs}}`),
		Entry("at 6 a minute with burst 500, for every kind", Label("soak"), 6, 500, testenv.InitialScenario),
	)
})
