package e2e_test

import (
	"fmt"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const (
	requestsPerSecond = 4
	backlogSize       = 100
	// inFlight is how many grants may start while news of a revocation is on its way to the operator.
	inFlight = 4
	// backlogPrefix starts the name of each object of a backlog, and so is in the body of each of its writes.
	backlogPrefix = "backlog-"
)

// backlogPolicies is a manifest of that many AccessPolicies, which together need backlogSize NetBird policies.
func backlogPolicies(objects int, from string) string {
	var manifest strings.Builder
	rulesEach := backlogSize / objects
	for object := range objects {
		var rules []string
		for rule := range rulesEach {
			rules = append(rules, fmt.Sprintf("{from: [%s], to: [{group: {name: guests}}], ports: [{port: %d}]}", from, 1000+object*rulesEach+rule))
		}
		manifest.WriteString(testenv.Manifest("AccessPolicy", fmt.Sprint(backlogPrefix, object), "rules: ["+strings.Join(rules, ", ")+"]"))
	}
	return manifest.String()
}

func backlogResources() string {
	var manifest strings.Builder
	for i := range backlogSize {
		spec := fmt.Sprintf("%s, address: 198.51.100.%d, groups: [{name: guests}]", testenv.ViaProd, i)
		manifest.WriteString(testenv.Manifest("NetworkResource", fmt.Sprint(backlogPrefix, i), spec))
	}
	return manifest.String()
}

func backlogGrants(env *testenv.Env) faultproxy.Requests {
	return env.Proxy.Requests().Matching(faultproxy.Match{Writes: true, Body: backlogPrefix})
}

// waitForGrants waits until the backlog has made that many further writes.
func waitForGrants(env *testenv.Env, count int) {
	GinkgoHelper()
	now := time.Now()
	Eventually(func() int { return len(backlogGrants(env).Since(now)) }).Should(BeNumerically(">=", count), "the backlog should go on")
}

// startBacklog throttles the operator, applies a manifest, and returns once its grants wait for the limiter.
func startBacklog(env *testenv.Env, manifest string) {
	GinkgoHelper()
	env.Operator.Options.RateLimit, env.Operator.Options.RateBurst = 60*requestsPerSecond, requestsPerSecond
	env.StartOperator()
	env.WaitFirstPoll()
	env.Proxy.ResetRequests()
	env.Apply(manifest)
	waitForGrants(env, 2*requestsPerSecond)
}

func startBacklogOfNewPolicies(env *testenv.Env) {
	GinkgoHelper()
	startBacklog(env, backlogPolicies(backlogSize, "{name: guests}"))
}

func startBacklogOfNewResources(env *testenv.Env) {
	GinkgoHelper()
	startBacklog(env, backlogResources())
}

// startBacklogOfLargePolicies has them begin together, with a burst that lets each get under way, so that
// an operator whose workers wait for the limiter has none left.
func startBacklogOfLargePolicies(env *testenv.Env) {
	GinkgoHelper()
	const burst, latency = 20, 200 * time.Millisecond
	env.StopOperator()
	// The simulator answers so fast that the first policy would use up the burst alone.
	env.Proxy.Add(faultproxy.Rule{
		Match: faultproxy.Match{Body: backlogPrefix}, Before: func(faultproxy.Request) { time.Sleep(latency) },
	})
	env.Apply(backlogPolicies(5, "{name: guests}"))
	env.Operator.Options.RateLimit, env.Operator.Options.RateBurst = 60*requestsPerSecond, burst
	env.StartOperator()
	waitForGrants(env, burst+requestsPerSecond)
}

// startBacklogOfEdits gives each of backlogSize policies one more source.
func startBacklogOfEdits(env *testenv.Env) {
	GinkgoHelper()
	env.Apply(backlogPolicies(backlogSize, "{name: guests}"))
	env.WaitAllReady()
	startBacklog(env, backlogPolicies(backlogSize, "{name: guests}, {name: devs}"))
}

// revocation finds the write that ends an access by its effect, so that the operator is free to delete, disable or narrow.
type revocation struct {
	env    *testenv.Env
	sentAt chan time.Time
}

func watchForRevocation(env *testenv.Env, isOpen func(netbirdserver.Account) bool) revocation {
	GinkgoHelper()
	Expect(isOpen(env.Account())).To(BeTrue(), "there should be access to take away")
	r := revocation{env, make(chan time.Time, 1)}
	var once sync.Once
	env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true}, After: func(write faultproxy.Request) {
		if strings.Contains(write.Body, backlogPrefix) {
			return
		}
		if account, err := env.NetBird.Snapshot(env.Ctx); err == nil && !isOpen(account) {
			once.Do(func() { r.sentAt <- write.Time })
		}
	}})
	return r
}

func (r revocation) wait() (sentAt time.Time) {
	GinkgoHelper()
	Eventually(r.sentAt).Should(Receive(&sentAt), "the access should be taken away")
	return sentAt
}

// expectFirst counts the grants between the time that a revocation was due and its request.
func (r revocation) expectFirst(dueAt time.Time) {
	GinkgoHelper()
	expectPassedByAtMost(r.env, inFlight, dueAt, r.wait())
}

func expectPassedByAtMost(env *testenv.Env, allowed int, dueAt, sentAt time.Time) {
	GinkgoHelper()
	passed := len(backlogGrants(env).Between(dueAt, sentAt))
	AddReportEntry("grants that passed the revocation", passed, ReportEntryVisibilityFailureOrVerbose)
	Expect(passed).To(BeNumerically("<=", allowed), "too many grants passed the revocation")
	// This also shows that there was a queue to overtake.
	waitForGrants(env, allowed+1)
}

func expiresIn(lifetime time.Duration) string {
	return "spec: {expiresAt: '" + time.Now().Add(lifetime).Format(time.RFC3339) + "'}"
}
