package e2e_test

import (
	"fmt"
	"math"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Resilience: a fault at a NetBird write", func() {
	// Without polls, nothing sweeps up after an operator that repeats a create.
	options := testenv.Options{KubeProxy: true, Operator: testenv.WithoutPolls}

	var undisturbed map[testenv.Phase]netbirdserver.Account
	BeforeEach(func() {
		if undisturbed != nil {
			return
		}
		env, outcomes := testenv.NewWithLookalikes(options), map[testenv.Phase]netbirdserver.Account{}
		for _, phase := range testenv.Phases {
			env.RunPhase(phase)
			outcomes[phase] = env.Outcome()
		}
		env.StopOperator()
		undisturbed = outcomes
	})

	// runWithFaults reports whether any write was left to get a fault.
	runWithFaults := func(env *testenv.Env, phase testenv.Phase, injector *testenv.WriteInjector, inject testenv.Injection, limit int) bool {
		GinkgoHelper()
		before := len(injector.Injected())
		injector.During(env, inject, limit, func() { env.RunPhase(phase) })
		AddReportEntry("injected", fmt.Sprint(injector.Injected()[before:]), ReportEntryVisibilityFailureOrVerbose)
		Expect(env.RepeatedCreates()).To(BeEmpty(), "a create of unknown outcome calls for a reread, not a repeat")
		Expect(env.Outcome()).To(BeComparableTo(undisturbed[phase]))
		return len(injector.Injected()) > before
	}

	expectFaultInEveryCollection := func(phase testenv.Phase, injector *testenv.WriteInjector) {
		GinkgoHelper()
		method := map[testenv.Phase]string{testenv.PhaseCreate: http.MethodPost, testenv.PhaseUpdate: http.MethodPut, testenv.PhaseDelete: http.MethodDelete}[phase]
		for _, collection := range testenv.Collections {
			Expect(injector.Injected()).To(ContainElement(And(HaveField("Method", method), HaveField("Collection", collection))))
		}
	}

	faults := []TableEntry{
		Entry("the operator is killed", testenv.KillOperator),
		Entry("the reply is lost", testenv.LoseReply),
		Entry("the status write fails", testenv.FailStatusWrite),
	}

	DescribeTable("at every write of one run ends like an undisturbed run, and repeats no create", func(fault testenv.WriteFault) {
		env := testenv.NewWithLookalikes(options)
		inject, verify := fault(env)
		for _, phase := range testenv.Phases {
			var injector testenv.WriteInjector
			runWithFaults(env, phase, &injector, inject, math.MaxInt16)
			verify()
			expectFaultInEveryCollection(phase, &injector)
		}
	}, faults, Entry("a new key's Secret cannot be written", testenv.FailSecretWrite))

	DescribeTableSubtree("at one write a run, each in turn", Label("soak"), func(fault testenv.WriteFault) {
		for i, phase := range testenv.Phases {
			It("ends like an undisturbed "+string(phase), func() {
				var injector testenv.WriteInjector
				for injected := true; injected; {
					env := testenv.NewWithLookalikes(options)
					for _, earlier := range testenv.Phases[:i] {
						env.RunPhase(earlier)
					}
					inject, verify := fault(env)
					if injected = runWithFaults(env, phase, &injector, inject, 1); injected {
						verify()
					}
					env.StopOperator()
					env.Node.Stop()
				}
				expectFaultInEveryCollection(phase, &injector)
			})
		}
	}, faults)
})

var _ = Describe("Resilience: a create that is committed after its time-out and the retry", func() {
	It("is removed at the next poll, and the object in use stays", func() {
		env := testenv.NewWithLookalikes(testenv.Options{Operator: func(o *operator.Options) { o.Timeout = 2 * time.Second }})
		late := &faultproxy.Hold{}
		for _, collection := range testenv.Collections {
			env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: http.MethodPost, Path: collection}, Once: true, Fault: late})
		}
		env.RunPhase(testenv.PhaseCreate)
		inUse := env.Managed()

		committed := testenv.Must(late.Commit())
		Expect(committed).To(HaveLen(len(testenv.Collections)))
		// NetBird itself refuses the other duplicates.
		for _, collection := range []string{"/api/setup-keys", "/api/networks", "/api/networks/*/routers", "/api/policies"} {
			Expect(committed.Matching(faultproxy.Match{Path: collection})).To(ConsistOf(HaveField("ServerStatus", http.StatusOK)))
		}

		env.WaitConverged()
		Expect(env.Managed()).To(Equal(inUse))
	})
})

var _ = Describe("Resilience: the leader's death in mid-work", func() {
	It("leaves the standby to finish, with no duplicates", func() {
		env := testenv.NewWithLookalikes(testenv.Options{Operator: func(o *operator.Options) {
			testenv.WithoutPolls(o)
			o.LeaderElect, o.LeaseDuration = true, 10*time.Second
		}})
		Eventually(env.Proxy.Requests).ShouldNot(BeEmpty(), "the first replica should lead")
		leader, standby := env.Operator, env.AddReplica()
		Expect(standby.Start(env.Ctx)).To(Succeed())

		// NetBird would accept this create twice, and nothing in Kubernetes records the first.
		env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPost, Path: "/api/networks/*/routers"}, Once: true,
			After: func(faultproxy.Request) { leader.Kill() },
		})
		env.RunPhase(testenv.PhaseCreate)

		Expect(leader.Running()).To(BeFalse())
		Expect(env.RepeatedCreates()).To(BeEmpty())
	})
})
