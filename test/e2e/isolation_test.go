package e2e_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

// declareHosts makes 32 resources, and returns them as a rule's destinations once they are in NetBird.
func declareHosts(env *testenv.Env) string {
	GinkgoHelper()
	var destinations []string
	for i := range 32 {
		env.DeclareResource(fmt.Sprint("host-", i), "address: 192.0.2.%d", i)
		destinations = append(destinations, fmt.Sprintf("{resourceRef: {name: host-%d}}", i))
	}
	env.WaitAllReady()
	return strings.Join(destinations, ", ")
}

// oversizedRules need 4,096 NetBird policies: 64 rules, with two protocols to each of the 32 hosts.
func oversizedRules(destinations string) string {
	var rules []string
	for i := range 64 {
		rules = append(rules, fmt.Sprintf("{from: [{name: devs}], to: [%s], ports: [{port: %d}, {protocol: UDP, port: %[2]d}]}", destinations, 1000+i))
	}
	return strings.Join(rules, ", ")
}

// expectRefusedWithoutCreates fails at the first create, and so does not sit through thousands.
func expectRefusedWithoutCreates(env *testenv.Env, policy testenv.Handle[*v1alpha1.AccessPolicy]) {
	GinkgoHelper()
	Eventually(func() cluster.Status {
		status := policy.Status()
		creates := env.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodPost, Path: "/api/policies"})
		if len(creates) > 0 {
			StopTrying(fmt.Sprintf("%d NetBird policies were made", len(creates))).Now()
		}
		return status
	}).Should(Satisfy(cluster.Status.Current))
	Expect(policy.WaitNotReady(v1alpha1.ReasonInvalidSpec)).To(And(ContainSubstring("4096"), ContainSubstring("2000")))
}

var _ = Describe("Isolation: one object cannot harm the others:", func() {
	creates := func(env *testenv.Env, collection string) faultproxy.Requests {
		return env.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodPost, Path: collection})
	}

	It("an AccessPolicy that fans out to 4,096 NetBird policies is refused before the first", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		expectRefusedWithoutCreates(env, env.DeclarePolicy("huge", "rules: [%s]", oversizedRules(declareHosts(env))))

		ip := env.Expose("web")
		Expect(env.Laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		Expect(creates(env, "/api/policies")).To(HaveLen(1))
	})

	DescribeTable("a Group is refused, with its size and the limit, for a name",
		func(name string) {
			env := testenv.NewWithGroups(testenv.Options{})
			env.Declare("Group", "long", "name: %s", name)
			Eventually(env.Group("long").Status).Should(Satisfy(cluster.Status.Current))
			Expect(creates(env, "/api/groups")).To(BeEmpty(), "the name was sent to NetBird")
			message := env.Group("long").WaitNotReady(v1alpha1.ReasonInvalidSpec)
			Expect(len(message)).To(BeNumerically("<", 1024), "the message should not repeat the name")
			Expect(message).To(And(ContainSubstring(strconv.Itoa(len(name))), ContainSubstring("1024")))

			By("going on with a name at the limit, and with a policy that names both")
			env.Declare("Group", "longest", "name: %s", strings.Repeat("a", 1024))
			id := env.Group("longest").WaitReady().Status.GroupID
			env.DeclarePolicy("both", `rules: [{from: [{localRef: {name: long}}, {localRef: {name: longest}}],
				to: [{group: {name: guests}}], ports: [{port: 22}]}]`)
			Eventually(env.RemotePolicies).WithArguments("both").Should(ConsistOf(HaveField("Rules", ConsistOf(HaveField("Sources", ConsistOf(id))))))
			Expect(creates(env, "/api/groups")).To(HaveLen(1))
		},
		Entry("of 600 kB", strings.Repeat("a", 600_000)),
		Entry("one byte over the limit, in fewer letters", strings.Repeat("é", 512)+"a"),
	)

	It("a SetupKey with a duration of 1s gets at most two keys in 10 s", func() {
		env := testenv.New(testenv.Options{})
		env.Declare("SetupKey", "brief", "name: brief, duration: 1s")
		Eventually(func() int { return len(creates(env, "/api/setup-keys")) }).Should(BeNumerically(">=", 3), "it should still be renewed")
		keys := creates(env, "/api/setup-keys")
		// Load can only delay a renewal, so this is a lower bound.
		Expect(keys[2].Time.Sub(keys[0].Time)).To(BeNumerically(">", 10*time.Second))
	})

	It("a Group that NetBird refuses backs off, and its status has NetBird's reason", func() {
		const words = "this name is reserved"
		env := testenv.New(testenv.Options{})
		refused := faultproxy.Match{Method: http.MethodPost, Path: "/api/groups", Body: "reserved"}
		refusal := env.Proxy.Add(faultproxy.Rule{Match: refused, Fault: faultproxy.Refuse(http.StatusUnprocessableEntity, words)})
		env.Declare("Group", "refused", "name: reserved")

		Eventually(refusal.Hits).Should(BeNumerically(">=", 4), "it should be tried again")
		attempts := env.Proxy.Requests().Matching(refused)
		for i, pause := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
			// A quarter is left for jitter.
			Expect(attempts[i+1].Time.Sub(attempts[i].Time)).To(BeNumerically(">=", pause*3/4), "pause %d", i+1)
		}
		Expect(env.Group("refused").WaitNotReady(v1alpha1.ReasonRejectedByNetBird)).To(ContainSubstring(words))

		By("going on with another Group, and with this one once it is edited")
		env.Declare("Group", "other", "name: other")
		env.Group("other").WaitReady()
		env.Declare("Group", "refused", "name: accepted")
		env.Group("refused").WaitReady()
	})

	It("a pod whose readiness flaps stops causing listings of peers", func() {
		// This is longer than the slowest pace at which peers are read between polls.
		const quiet = 12 * time.Second
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
		env.RunRouter("prod", testenv.OnePod)
		flap := func() {
			GinkgoHelper()
			env.Node.CrashLoop(node.AllPods)
			Eventually(env.Router("prod").Fetch).Should(HaveField("Status.ReadyReplicas", BeZero()))
			env.Node.CrashLoop(nil)
			Eventually(env.Router("prod").Fetch).Should(HaveField("Status.ReadyReplicas", int32(1)))
		}
		// Without polls, the poll's rate is no listing at all.
		Eventually(func() time.Duration {
			flap()
			listings := env.Proxy.Requests().Matching(faultproxy.Match{Reads: true, Path: "/api/peers"})
			return time.Since(listings[len(listings)-1].Time)
		}).WithPolling(time.Second).Should(BeNumerically(">", quiet), "peers are still listed while the pod flaps")
	})
})
