package e2e_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/diff"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/legacy"
)

var _ = Describe("Resilience: on a second control plane,", Ordered, ContinueOnFailure, func() {
	var otherPlane *cluster.Cluster
	BeforeAll(func() {
		var err error
		otherPlane, err = cluster.Start(context.Background(), cluster.Options{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(otherPlane.Stop)
	})

	// beside gives a cluster with the first one's namespace and account.
	beside := func(first *testenv.Env, clusterName string) *testenv.Env {
		GinkgoHelper()
		env := testenv.New(testenv.Options{
			Cluster: otherPlane, NamespaceNames: first.Namespaces, SharedNetBird: first.NetBird,
			Operator: func(o *operator.Options) { o.ClusterName = clusterName },
		})
		env.Foreign = first.Foreign
		return env
	}

	It("a cluster with another name and the same manifests changes nothing of the first's, and reports the real clash", func() {
		first := testenv.NewWithScenario(testenv.Options{})
		firsts := testenv.BaselineOf(first.Account())
		first.Proxy.ResetRequests()
		second := beside(first, "other")
		second.Foreign = firsts

		// Both want the same DNS names for different addresses.
		second.Applyf(`{apiVersion: v1, kind: Service, metadata: {name: squatter}, spec: {clusterIP: %s, ports: [{port: 80}]}}`,
			first.Service("web").Get().Spec.ClusterIP)
		second.Apply(testenv.InitialScenario)
		clash := second.Resource("web").WaitCondition("Ready", metav1.ConditionFalse, v1alpha1.ReasonDNSNameConflict)
		Expect(clash.Message).To(ContainSubstring("example.internal"))
		Expect(second.Router("prod").WaitReady().Status.NetworkID).NotTo(Equal(first.Router("prod").Get().Status.NetworkID))
		Expect(second.Group("devs").WaitReady().Status.Ownership).To(Equal(v1alpha1.Borrowed))
		Expect(second.Zone("prod").WaitReady().Status.Ownership).To(Equal(v1alpha1.Borrowed))
		second.SetupKey("ci").WaitReady()
		second.Resource("nodes").WaitReady()
		second.Policy("oncall").WaitReady()
		seconds := second.Managed()
		first.WaitPolls(1)
		Expect(second.Managed()).To(Equal(seconds))

		second.Apply(testenv.UpdatedScenario)
		Eventually(second.Statuses).Should(HaveEach(HaveField("Current()", true)))
		second.RunPhase(testenv.PhaseDelete)
		first.WaitConverged()
		Expect(first.Proxy.Requests().Writes()).To(BeEmpty())
	})

	DescribeTable("a twin writes nothing and says why, and takes over once the first one's peers are gone", func(populate func(first, twin *testenv.Env)) {
		first := testenv.NewWithScenario(testenv.Options{})
		stable := first.StableIDs()
		first.Proxy.ResetRequests()
		twin := beside(first, testenv.ClusterName)
		populate(first, twin)

		everyKind := []string{"Group/devs", "SetupKey/ci", "DNSZone/prod", "NetworkRouter/prod", "NetworkResource/web", "AccessPolicy/oncall"}
		twin.WaitUnsynced(v1alpha1.ReasonTwinCluster, everyKind...)
		Expect(twin.Router("prod").WaitCondition("Stalled", metav1.ConditionTrue, v1alpha1.ReasonTwinCluster).Message).To(ContainSubstring("--take-over"))
		twin.DeleteObject("SetupKey/kiosks")
		twin.WaitPolls(2)
		Expect(twin.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(first.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(first.Statuses()).To(HaveEach(HaveField("Ready()", true)))

		first.LoseCluster()
		twin.SetupKey("kiosks").WaitGone()
		twin.RunPhase(testenv.PhaseCreate)
		Expect(twin.StableIDs()).To(Equal(stable))
	},
		Entry("built from the same Git", func(_, twin *testenv.Env) { twin.Apply(testenv.InitialScenario) }),
		Entry("restored from the first one's backup", func(first, twin *testenv.Env) { twin.Restore(first.Backup()) }),
	)

	It("diff predicts that a twin writes nothing", func() {
		twin := beside(testenv.NewWithScenario(testenv.Options{}), testenv.ClusterName)
		// kube-system tells one cluster from another.
		twin.LetReadInCluster("reviewer", "namespaces")
		reviewer := twin.PluginWithToken(twin.PluginReader("reviewer", twin.Namespace))
		report := testenv.DecodeReport[diff.Report](reviewer.Pipe(twin.Expand(testenv.InitialScenario), "diff", "-f", "-", "-o", "json", "--cluster-name", testenv.ClusterName))
		Expect(report.Writes).To(BeEmpty())
		Expect(report.Problems).To(ContainElement(HaveField("Reason", v1alpha1.ReasonTwinCluster)))
	})

	It("a twin with --take-over does not wait for the first one's peers", func() {
		first := testenv.NewWithScenario(testenv.Options{})
		networkID, address := first.Router("prod").Get().Status.NetworkID, first.Service("web").Get().Spec.ClusterIP
		twin := beside(first, testenv.ClusterName)
		twin.Operator.Options.TakeOver = true
		first.StopOperator()
		twin.StartOperator()
		twin.Applyf(`{apiVersion: v1, kind: Service, metadata: {name: squatter}, spec: {clusterIP: %s, ports: [{port: 80}]}}`, address)
		twin.Apply(testenv.InitialScenario)
		twin.WaitAllReady()
		Expect(twin.Router("prod").Get().Status.NetworkID).To(Equal(networkID))

		By("bringing back the first, which is now the twin")
		first.Proxy.ResetRequests()
		first.StartOperator()
		first.WaitUnsynced(v1alpha1.ReasonTwinCluster)
		Expect(first.Proxy.Requests().Writes()).To(BeEmpty())
	})

	// Its CRD would change what the other specs' operators see.
	It("a takeover warns of kinds that it does not serve", func() {
		env := testenv.New(testenv.Options{Cluster: otherPlane, OperatorStopped: true})
		env.Apply(strings.NewReplacer("NetworkEgress", "NBPolicy", "networkegresses", "nbpolicies", "v1alpha1", "v1").Replace(legacy.EgressCRD))
		Eventually(env.TryApply).WithArguments(`{apiVersion: netbird.io/v1, kind: NBPolicy, metadata: {name: staff}}`).Should(Succeed())
		env.StartOperator()
		Eventually(env.Operator.Logs).Should(MatchRegexp(`does not serve.*NBPolicy`))
	})
})
