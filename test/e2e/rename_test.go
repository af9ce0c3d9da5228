package e2e_test

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Renaming the cluster", func() {
	const newName, complete = "renamed", "The rename is complete"
	rename := func(o *operator.Options) {
		o.ClusterName, o.ExtraArgs = newName, []string{"--previous-cluster-name=" + testenv.ClusterName}
	}
	// nameless is the account with its ids, but without the cluster's name in markers and default names.
	nameless := func(account netbirdserver.Account) string {
		var pairs []string
		for _, name := range []string{testenv.ClusterName, newName} {
			pairs = append(pairs, "v1 "+name+"/", "v1 /", `"`+name+"/", `"/`)
		}
		return strings.NewReplacer(pairs...).Replace(string(testenv.Must(json.Marshal(account))))
	}

	DescribeTable("changes only names at any time, and leaves nothing that needs the flag, when after each write", func(fault testenv.WriteFault) {
		// The usual lookalikes include orphans of another installation, for which a rename would wait.
		env := testenv.New(testenv.Options{KubeProxy: true, OperatorStopped: true})
		env.AddGroup(testenv.ForeignGroup)
		env.AddZone("company", testenv.ForeignDomain)
		env.Foreign = testenv.BaselineOf(env.Account())
		env.StartOperator()
		env.RunPhase(testenv.PhaseCreate)
		env.StopOperator()
		before, generation := nameless(env.Account()), env.Deployment("networkrouter-prod").Get().Generation
		env.Proxy.ResetRequests()
		rename(&env.Operator.Options)
		changed := make(chan string, math.MaxInt8)
		inject, verify := fault(env)
		var injector testenv.WriteInjector
		injector.During(env, func(write testenv.Write, request faultproxy.Request) {
			if account, err := env.NetBird.Snapshot(env.Ctx); err != nil || nameless(account) != before {
				changed <- request.Body
			}
			inject(write, request)
		}, math.MaxInt8, func() {
			env.StartOperator()
			Eventually(env.Operator.Logs).Should(ContainSubstring(complete))
		})
		verify()
		env.WaitAllReady()
		Expect(changed).NotTo(Receive())
		Expect(env.Proxy.Requests().Writes()).To(HaveEach(HaveField("Method", http.MethodPut)))
		Expect(nameless(env.Account())).To(Equal(before))

		By("removing the flag")
		env.StopOperator()
		env.Proxy.ResetRequests()
		env.Operator.Options.ExtraArgs = nil
		env.StartOperator()
		env.WaitIdle()
		env.WaitAllReady()
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(env.Deployment("networkrouter-prod").Get().Generation).To(Equal(generation))
		env.RunPhase(testenv.PhaseDelete)
	},
		Entry("the operator is killed", testenv.KillOperator),
		Entry("the reply is lost", testenv.LoseReply),
		Entry("the status write fails", testenv.FailStatusWrite),
	)

	It("marks orphans anew, and says that it waits for a suspended object", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		env.Declare("NetworkResource", "left", "%s, address: 192.0.2.1, deletionPolicy: Orphan", testenv.ViaProd)
		left := env.Resource("left").WaitReady().Status
		env.Resource("left").DeleteAndWait()
		env.Zone("prod").Suspend()

		rename(&env.Operator.Options)
		env.StartOperator()
		waiting := func() float64 { return env.Metric("netbird_operator_previous_name_objects", nil) }
		Eventually(waiting).Should(BeEquivalentTo(1))
		Eventually(env.Operator.Logs).Should(ContainSubstring("/prod is suspended"))
		Expect(env.NetBird.Resources(left.NetworkID).Get(env.Ctx, left.ResourceID)).To(HaveField("Description", ContainSubstring("v1 "+newName+"/")))
		Expect(env.Operator.Logs()).NotTo(ContainSubstring(complete))

		env.Zone("prod").Patch("spec: {suspend: false}")
		Eventually(env.Operator.Logs).Should(ContainSubstring(complete))
		Eventually(waiting).Should(BeZero())
	})

	It("takes nothing from a live cluster that has the previous name", func() {
		first := testenv.NewWithScenario(testenv.Options{})
		plane := testenv.Must(cluster.Start(context.Background(), cluster.Options{}))
		DeferCleanup(plane.Stop)
		second := testenv.New(testenv.Options{Cluster: plane, NamespaceNames: first.Namespaces, SharedNetBird: first.NetBird, Operator: rename})
		second.Declare("SetupKey", "ci", "name: ci")
		Expect(second.SetupKey("ci").WaitStalled(v1alpha1.ReasonTwinCluster)).To(ContainSubstring("--previous-cluster-name"))
		Eventually(second.Operator.Logs).Should(MatchRegexp("Not all orphans.*another live cluster"))
		Expect(second.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(second.SetupKey("ci").Get().Status.InheritedKeyIDs).To(BeEmpty())
	})
})
