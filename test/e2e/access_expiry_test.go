package e2e_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Access: an AccessPolicy with expiresAt", Ordered, ContinueOnFailure, func() {
	const node = "192.0.2.5"
	var env *testenv.Env
	var defaultPolicy netbirdserver.Policy

	BeforeAll(func() {
		env = testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		defaultPolicy = env.Account().Policies[0]
		env.DeclareResource("nodes", "address: 192.0.2.0/24").WaitReady()
	})

	declare := func(name string, lifetime time.Duration) testenv.Handle[*v1alpha1.AccessPolicy] {
		return env.DeclarePolicy(name, `expiresAt: '%s',
			rules: [{from: [{name: ops}], to: [{resourceRef: {name: nodes}}], ports: [{port: 22}, {protocol: ICMP}]}]`,
			time.Now().Add(lifetime).Format(time.RFC3339))
	}
	// The access is seen with a distant end first, so that a slow machine cannot miss it.
	granted := func(name string) testenv.Handle[*v1alpha1.AccessPolicy] {
		GinkgoHelper()
		policy := declare(name, 2*time.Hour)
		policy.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionTrue, v1alpha1.ReasonReconciled)
		Expect(env.Laptop("ops").OpenTo(node)).To(Equal("tcp/22 icmp"))
		return policy
	}
	endSoon := func(policy testenv.Handle[*v1alpha1.AccessPolicy]) time.Time {
		return policy.Patch("spec: {expiresAt: '" + time.Now().Add(2*time.Second).Format(time.RFC3339) + "'}").Spec.ExpiresAt.Time
	}
	expectExpired := func(policy testenv.Handle[*v1alpha1.AccessPolicy]) {
		GinkgoHelper()
		policy.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionTrue, v1alpha1.ReasonExpired)
		Expect(env.Account().Policies).To(ConsistOf(defaultPolicy))
		Expect(policy.Get().Status).To(And(HaveField("PolicyIDs", BeEmpty()), HaveField("EnabledPolicies", BeZero())))
		Expect(policy.Status().Condition(v1alpha1.StalledCondition)).To(BeZero())
		Expect(policy.Status().Condition(v1alpha1.ReconcilingCondition)).To(BeZero())
	}

	It("ends by its own clock, reads that the policies are gone, and does not recreate them", func() {
		policy := granted("oncall")
		env.Proxy.ResetRequests()
		end := endSoon(policy)
		expectExpired(policy)
		requests := env.Proxy.Requests()
		deletes := requests.Matching(faultproxy.Match{Method: http.MethodDelete})
		Expect(deletes).To(HaveExactElements(HaveField("Time", BeTemporally(">=", end)), HaveField("Time", BeTemporally(">=", end))))
		Expect(requests.Reads()).To(ContainElement(And(
			HaveField("Path", "/api/policies"), HaveField("Time", BeTemporally(">", deletes[1].Time)))))

		env.Proxy.ResetRequests()
		env.StartOperator()
		policy.Patch("metadata: {annotations: {reconcile.fluxcd.io/requestedAt: again}}")
		Eventually(policy.Fetch).Should(HaveField("Status.LastHandledReconcileAt", "again"))
		expectExpired(policy)
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())

		By("granting again only when the time is moved")
		granted("oncall").Delete()
		policy.WaitGone()
	})

	It("writes nothing if it has expired already", func() {
		env.Proxy.ResetRequests()
		expectExpired(declare("late", -time.Hour))
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
	})

	It("ends while it is suspended", func() {
		policy := granted("paused")
		policy.Suspend()
		endSoon(policy)
		expectExpired(policy)
	})

	It("does not say Expired while NetBird is down", func() {
		policy := granted("outage")
		outage := env.Proxy.Down()
		DeferCleanup(outage.Remove)
		endSoon(policy)
		policy.WaitNotReady(v1alpha1.ReasonExpiring)
		Expect(env.Laptop("ops").OpenTo(node)).NotTo(BeEmpty())
		outage.Remove()
		expectExpired(policy)
	})

	It("ends as an orphan, at its time and across a restart", func() {
		policy := granted("left")
		policy.Patch("spec: {deletionPolicy: Orphan, expiresAt: '" + time.Now().Add(20*time.Second).Format(time.RFC3339) + "'}")
		end := policy.WaitReady().Spec.ExpiresAt.Time
		policy.DeleteAndWait()
		env.Proxy.ResetRequests()
		env.StartOperator()

		Eventually(env.Account).Should(HaveField("Policies", ConsistOf(defaultPolicy)))
		Expect(env.Proxy.Requests().Writes()).To(And(HaveLen(2), HaveEach(HaveField("Time", BeTemporally(">=", end)))))
		Eventually(warningsIn(env, "OrphanExpired")).ShouldNot(BeEmpty())
	})

	It("ends in a namespace that is no longer watched", func() {
		policy := granted("unwatched")
		policy.Patch(expiresIn(15 * time.Second))
		policy.WaitReady()
		env.Operator.Options.WatchNamespaces = []string{env.RuntimeNamespace}
		env.StartOperator()
		Eventually(env.Account).Should(HaveField("Policies", ConsistOf(defaultPolicy)))
		env.Operator.Options.WatchNamespaces = env.Namespaces
		env.StartOperator()
		expectExpired(policy)
	})

	It("does not take a delete's reply for proof", func() {
		policy := granted("swallowed")
		swallow := env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodDelete}, Once: true, Fault: faultproxy.Reply(http.StatusOK, "application/json", "{}"),
		})
		endSoon(policy)
		expectExpired(policy)
		Expect(swallow.Hits()).To(Equal(1))
	})
})
