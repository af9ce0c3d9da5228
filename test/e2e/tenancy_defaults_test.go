package e2e_test

import (
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("A namespace that nobody has annotated", func() {
	const (
		key    = "name: ci, autoGroups: [{name: ops}]"
		policy = "rules: [{from: [%s], to: [{group: {name: ops}}], ports: [{port: 22}]}]"
		egress = testenv.ViaProd + ", target: {ip: {address: 100.64.0.7}}, ports: [{name: ssh, port: 22}]"
	)
	// runCommandIn does what a refusal tells an administrator to.
	runCommandIn := func(env *testenv.Env, message string) {
		GinkgoHelper()
		env.Shell().Run(regexp.MustCompile(`kubectl annotate [^;]*`).FindString(message))
	}
	reachesOps := func(env *testenv.Env, group string) func() string {
		return func() string { return env.Laptop(group).OpenToPeersOf("ops") }
	}

	It("gives away its own, and takes nothing until the commands in its status are run", func() {
		admin := testenv.NewWithRouter(testenv.Options{Namespaces: 2, Untrusted: true, Operator: testenv.WithoutPolls})
		admin.DeleteDefaultPolicy()
		env := admin.In(1)
		ip := env.Expose("web")
		Expect(env.Laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		env.Declare("Group", "team", "name: team")
		env.DeclarePolicy("team", "rules: [{from: [{name: guests}], to: [{group: {localRef: {name: team}}}], ports: [{port: 22}]}]").WaitReady()

		admin.Proxy.ResetRequests()
		env.Declare("SetupKey", "ci", key)
		env.Declare("Group", "theirs", "name: devs, ownership: Own")
		env.Declare("NetworkEgress", "ssh", egress)
		env.DeclarePolicy("ssh", policy, "{name: guests}").WaitStalled(v1alpha1.ReasonNotPermitted)
		env.Group("theirs").WaitStalled(v1alpha1.ReasonNotPermitted)
		refusals := []string{env.SetupKey("ci").WaitStalled(v1alpha1.ReasonNotPermitted), env.Egress("ssh").WaitStalled(v1alpha1.ReasonNotPermitted)}
		env.Group("theirs").DeleteAndWait()
		admin.WaitIdle()
		Expect(admin.Proxy.Requests().Writes()).To(BeEmpty())

		for _, refusal := range refusals {
			runCommandIn(env, refusal)
		}
		env.WaitAllReady()
		Expect(reachesOps(env, "guests")()).To(Equal("tcp/22"))
	})

	It("keeps what is in force when its trust ends and through a rebuild, and can only narrow it", func() {
		env := testenv.NewWithGroups(testenv.Options{})
		env.DeleteDefaultPolicy()
		declare := func(sources string) {
			env.Declare("SetupKey", "ci", key)
			env.DeclarePolicy("ssh", policy, sources)
		}
		expectHeld := func() {
			GinkgoHelper()
			env.SetupKey("ci").WaitStalled(v1alpha1.ReasonNotPermitted)
			env.Policy("ssh").WaitStalled(v1alpha1.ReasonNotPermitted)
			env.WaitIdle()
			Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
		}
		declare("{name: devs}, {name: guests}")
		env.WaitAllReady()

		env.Proxy.ResetRequests()
		env.Operator.Options.TrustedNamespaces = nil
		env.StartOperator()
		expectHeld()
		env.LoseCluster()
		declare("{name: devs}, {name: guests}, {name: All}")
		env.StartOperator()
		expectHeld()

		declare("{name: devs}")
		Eventually(reachesOps(env, "guests")).Should(BeEmpty())
		Expect(reachesOps(env, "devs")()).To(Equal("tcp/22"))

		By("trusting it for its router")
		env.DeclareRouter("prod", "")
		env.WaitAllReady()
	})

	It("is trusted if it is the operator's own", func() {
		env := testenv.NewWithGroups(testenv.Options{Untrusted: true, Operator: func(o *operator.Options) { o.RuntimeNamespace = o.WatchNamespaces[0] }})
		env.Declare("SetupKey", "ci", key)
		env.SetupKey("ci").WaitReady()
	})
})
