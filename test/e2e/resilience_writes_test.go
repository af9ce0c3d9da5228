package e2e_test

import (
	"fmt"
	"math"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/drill"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Resilience: a mishap at a NetBird write", func() {
	// Without polls, nothing sweeps up after an operator that repeats a create.
	options := world.Options{KubeProxy: true, Operator: drill.WithoutPolls}

	var undisturbed map[drill.Phase]netbirdserver.Account
	BeforeEach(func() {
		if undisturbed != nil {
			return
		}
		d, outcomes := drill.New(options), map[drill.Phase]netbirdserver.Account{}
		for _, phase := range drill.Phases {
			d.Play(phase)
			outcomes[phase] = d.Outcome()
		}
		d.StopOperator()
		undisturbed = outcomes
	})

	// playStruck reports whether any write was left to strike.
	playStruck := func(d *drill.Drill, phase drill.Phase, saboteur *drill.Saboteur, strike drill.Strike, limit int) bool {
		GinkgoHelper()
		before := len(saboteur.Struck())
		saboteur.During(d, strike, limit, func() { d.Play(phase) })
		AddReportEntry("struck", fmt.Sprint(saboteur.Struck()[before:]), ReportEntryVisibilityFailureOrVerbose)
		Expect(d.RepeatedCreates()).To(BeEmpty(), "a create of unknown outcome calls for a reread, not a repeat")
		Expect(d.Outcome()).To(BeComparableTo(undisturbed[phase]))
		return len(saboteur.Struck()) > before
	}

	expectEveryCollectionStruck := func(phase drill.Phase, saboteur *drill.Saboteur) {
		GinkgoHelper()
		method := map[drill.Phase]string{drill.Create: http.MethodPost, drill.Update: http.MethodPut, drill.Delete: http.MethodDelete}[phase]
		for _, collection := range drill.Collections {
			Expect(saboteur.Struck()).To(ContainElement(And(HaveField("Method", method), HaveField("Collection", collection))))
		}
	}

	mishaps := []TableEntry{
		Entry("the operator is killed", drill.KillOperator),
		Entry("the reply is lost", drill.LoseReply),
		Entry("the status write fails", drill.FailStatusWrite),
	}

	DescribeTable("at every write of one run ends like an undisturbed run, and repeats no create", func(mishap drill.Mishap) {
		d := drill.New(options)
		strike, settle := mishap(d)
		for _, phase := range drill.Phases {
			var saboteur drill.Saboteur
			playStruck(d, phase, &saboteur, strike, math.MaxInt16)
			settle()
			expectEveryCollectionStruck(phase, &saboteur)
		}
	}, mishaps, Entry("a new key's Secret cannot be written", drill.FailSecretWrite))

	DescribeTableSubtree("at one write a run, each in turn", Label("soak"), func(mishap drill.Mishap) {
		for i, phase := range drill.Phases {
			It("ends like an undisturbed "+string(phase), func() {
				var saboteur drill.Saboteur
				for struck := true; struck; {
					d := drill.New(options)
					for _, earlier := range drill.Phases[:i] {
						d.Play(earlier)
					}
					strike, settle := mishap(d)
					if struck = playStruck(d, phase, &saboteur, strike, 1); struck {
						settle()
					}
					d.StopOperator()
					d.Node.Stop()
				}
				expectEveryCollectionStruck(phase, &saboteur)
			})
		}
	}, mishaps)
})

var _ = Describe("Resilience: a create that is committed after its time-out and the retry", func() {
	It("is removed at the next poll, and the object in use stays", func() {
		d := drill.New(world.Options{Operator: func(o *operator.Options) { o.Timeout = 2 * time.Second }})
		late := &faultproxy.Hold{}
		for _, collection := range drill.Collections {
			d.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: http.MethodPost, Path: collection}, Once: true, Fault: late})
		}
		d.Play(drill.Create)
		inUse := d.Ours()

		committed, err := late.Commit()
		Expect(err).NotTo(HaveOccurred())
		Expect(committed).To(HaveLen(len(drill.Collections)))
		// NetBird itself refuses the other duplicates.
		for _, collection := range []string{"/api/setup-keys", "/api/networks", "/api/networks/*/routers", "/api/policies"} {
			Expect(committed.Matching(faultproxy.Match{Path: collection})).To(ConsistOf(HaveField("ServerStatus", http.StatusOK)))
		}

		d.Converge()
		Expect(d.Ours()).To(Equal(inUse))
	})
})

var _ = Describe("Resilience: the leader's death in mid-work", func() {
	It("leaves the standby to finish, with no duplicates", func() {
		d := drill.New(world.Options{Operator: func(o *operator.Options) {
			drill.WithoutPolls(o)
			o.LeaderElect, o.LeaseDuration = true, 10*time.Second
		}})
		Eventually(d.Proxy.Requests).ShouldNot(BeEmpty(), "the first replica should lead")
		leader, standby := d.Operator, d.AddReplica()
		Expect(standby.Start(d.Ctx)).To(Succeed())

		// NetBird would accept this create twice, and nothing in Kubernetes records the first.
		d.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPost, Path: "/api/networks/*/routers"}, Once: true,
			After: func(faultproxy.Request) { leader.Kill() },
		})
		d.Play(drill.Create)

		Expect(leader.Running()).To(BeFalse())
		Expect(d.RepeatedCreates()).To(BeEmpty())
	})
})
