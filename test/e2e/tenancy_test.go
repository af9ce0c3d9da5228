package e2e_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// warningsIn lists the namespace's Warning Events with a reason, as "<kind>: <message>", each as often as it was given.
func warningsIn(env *testenv.Env, reason string) func() []string {
	return func() (lines []string) {
		events := &corev1.EventList{}
		Expect(env.Client.List(env.Ctx, events, client.InNamespace(env.Namespace))).To(Succeed())
		for _, event := range events.Items {
			for range event.Count {
				if event.Reason == reason && event.Type == corev1.EventTypeWarning {
					lines = append(lines, event.InvolvedObject.Kind+": "+event.Message)
				}
			}
		}
		return lines
	}
}

var _ = Describe("Tenancy", func() {
	It("names each mistaken annotation once, and lets a near miss of a limit allow nothing", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		ip := env.Expose("web")
		env.Allow("netbird.io/allowed-source-group", "devs")
		Expect(env.Resource("web").WaitStalled(v1alpha1.ReasonNotPermitted)).To(ContainSubstring("allowed-source-group counts as an empty"))
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		env.Allow("netbird.com/allowed-addresses", "")
		env.Service("web").Patch("metadata: {annotations: {netbird.io/acess-from: devs}}")
		env.Resource("web").Patch("metadata: {annotations: {netbird.io/groups: devs}}")
		expected := ConsistOf(
			MatchRegexp("^Namespace: .*allowed-source-group .*an empty netbird.io/allowed-source-groups,"), MatchRegexp("^Namespace: .*netbird.com/.*an empty netbird.io/allowed-addresses,"),
			MatchRegexp("^Service: .*acess-from .*access-from$"), MatchRegexp("^NetworkResource: .*groups .*only on a Service, HTTPRoute or TCPRoute$"))
		Eventually(warningsIn(env, "UnknownAnnotation")).Should(expected)

		env.Service("web").Patch("metadata: {annotations: {example.com/edited: 'yes'}}")
		env.ExpectRest()
		Expect(warningsIn(env, "UnknownAnnotation")()).To(expected)
	})

	It("with --tenancy=warn, reports what the limits would refuse", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: func(o *operator.Options) { o.ExtraArgs = []string{"--tenancy=warn"} }})
		ip := env.Expose("web")
		env.DeclarePolicy("paused", "rules: [{from: [{name: ops}], to: [{resourceRef: {name: web}}], ports: [{port: 22}]}]").WaitReady()
		env.Policy("paused").Suspend()
		env.Router("prod").Patch("spec: {groups: [{name: guests}]}")
		env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "")
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "")

		Expect(env.Resource("web").WaitWarning(v1alpha1.ReasonWouldBeRefused)).To(ContainSubstring(`"devs"`))
		Expect(env.Policy("paused").WaitWarning(v1alpha1.ReasonWouldBeRefused)).To(ContainSubstring(`"ops"`))
		Expect(env.Router("prod").WaitWarning(v1alpha1.ReasonWouldBeRefused)).To(ContainSubstring(`"guests"`))
		Eventually(env.Resource("web").Events).Should(testenv.HaveEvent(corev1.EventTypeWarning, v1alpha1.ReasonWouldBeRefused))

		env.Policy("paused").Patch("spec: {deletionPolicy: Orphan}")
		env.Policy("paused").DeleteAndWait()
		Eventually(warningsIn(env, v1alpha1.ReasonWouldBeRefused)).Should(ContainElement(MatchRegexp(`^Namespace: .*paused.* left behind.*"ops"`)))
		env.Resource("web").WaitReady()
		Expect(env.Laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		Expect(env.Laptop("ops").OpenTo(ip)).To(Equal("tcp/22"))
	})

	It("holds what a namespace left behind to its limits, until the objects come back", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		const ip, name = "192.0.2.1", "db." + testenv.ZoneDomain
		declare := func() string {
			return env.DeclareResource("db", "deletionPolicy: Orphan, address: %s, dnsAliases: [db], access: [{from: [{name: devs}, {name: ops}], ports: [{port: 22}]}]", ip).
				WaitReady().Status.ResourceID
		}
		id := declare()
		env.Declare("SetupKey", "ci", "deletionPolicy: Orphan, name: ci, autoGroups: [{name: guests}]")
		keyID := env.SetupKey("ci").WaitReady().Status.SetupKeyID
		env.Resource("db").DeleteAndWait()
		env.Policy("networkresource-db").WaitGone()
		env.SetupKey("ci").DeleteAndWait()

		By("taking a source back")
		env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "devs")
		Eventually(env.OpenTo("ops", ip)).Should(BeEmpty())
		Expect(env.Laptop("devs").OpenTo(ip)).To(Equal("tcp/22"))
		Eventually(warningsIn(env, "OrphanLimited")).Should(ConsistOf(MatchRegexp(`^Namespace: .*networkresource-db.*"ops"`)))

		By("taking the rest back while the operator is down")
		env.StopOperator()
		env.Allow(v1alpha1.AllowedAddressesAnnotation, testenv.ZoneDomain)
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "")
		env.StartOperator()
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		Eventually(env.Resolver(name)).Should(ConsistOf("0.0.0.1"))
		Eventually(func() (netbirdserver.SetupKey, error) { return env.NetBird.SetupKeys().Get(env.Ctx, keyID) }).Should(HaveField("Revoked", true))

		By("bringing the resource back")
		env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "*")
		env.Allow(v1alpha1.AllowedAddressesAnnotation, "*")
		Expect(declare()).To(Equal(id))
		Expect(env.Laptop("ops").OpenTo(ip)).To(Equal("tcp/22"))
		Expect(env.Resolver(name)()).To(ConsistOf(ip))
	})

	It("leaves a live twin's objects alone, and disables those of a namespace that is gone", func() {
		first := testenv.NewWithRouter(testenv.Options{})
		first.Expose("web")
		otherPlane := testenv.Must(cluster.Start(context.Background(), cluster.Options{}))
		DeferCleanup(otherPlane.Stop)
		second := testenv.New(testenv.Options{Cluster: otherPlane, SharedNetBird: first.NetBird, Operator: func(o *operator.Options) {
			o.RestrictNamespaces, o.WatchNamespaces = true, nil
		}})
		Eventually(second.Operator.Logs).Should(ContainSubstring("another live cluster is also named"))
		Expect(second.Proxy.Requests().Writes()).To(BeEmpty())

		first.LoseCluster()
		Eventually(second.Account).Should(And(
			HaveField("Resources", HaveExactElements(HaveField("Enabled", false))), HaveField("Routers", HaveExactElements(HaveField("Enabled", false))),
			HaveField("Zones", HaveExactElements(HaveField("Enabled", false))), HaveField("SetupKeys", HaveExactElements(HaveField("Revoked", true))),
			HaveField("Policies", ContainElement(HaveField("Enabled", false)))))
		second.ExpectRest()
	})

	It("keeps the group in use when a second gets its name, also after a restart", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		env.Expose("web")
		policies := env.Account().Policies
		testenv.Must(env.NetBird.Groups().Update(env.Ctx, env.GroupID("guests"), netbirdserver.Group{Name: "devs"}))
		Expect(env.Resource("web").WaitWarning(v1alpha1.ReasonAmbiguousName)).To(ContainSubstring(`2 groups named "devs"`))

		env.StartOperator()
		env.ExpectRest()
		env.Resource("web").WaitReady()
		Expect(env.Account().Policies).To(Equal(policies))
	})
})
