package e2e_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("The plugin's access", Ordered, ContinueOnFailure, func() {
	var (
		env           *testenv.Env
		reader, admin testenv.PluginUser
		web           string
	)
	run := func(user testenv.PluginUser, args ...string) testenv.PluginResult {
		return user.Run(append([]string{"access", "--cluster-name", testenv.ClusterName}, args...)...)
	}
	list := func(user testenv.PluginUser, args ...string) audit.Report {
		return testenv.DecodeReport[audit.Report](run(user, append(args, "-o", "json")...))
	}
	from := func(groups ...string) OmegaMatcher {
		return WithTransform(func(report audit.Report) []string {
			return plan.Sorted(plan.Each(report.Entries, func(entry audit.Entry) string { return entry.Source }))
		}, ConsistOf(groups))
	}

	BeforeAll(func() {
		env = testenv.NewWithRouter(testenv.Options{})
		env.Allow(v1alpha1.AllowedAddressesAnnotation, "*")
		env.AddGroup("finance")
		env.AddGroup("staff")
		web = env.DeclareService("web")
		env.DeclareResource("web", "serviceRef: {name: web}, access: [{from: [{name: devs}]}]").WaitReady()
		env.DeclareResource("twin", "serviceRef: {name: web}, via: DNS, access: [{from: [{name: ops}]}]").WaitStalled(v1alpha1.ReasonDNSNameConflict)
		Eventually(env.RemotePolicies).WithArguments("networkresource-twin").ShouldNot(BeEmpty())
		env.DeclareResource("ledger", "address: 192.0.2.7, access: [{from: [{name: finance}], ports: [{port: 443}]}]").WaitReady()
		env.DeclareResource("office", "address: 192.0.2.0/24, access: [{from: [{name: staff}], ports: [{port: 443}]}]").WaitReady()
		env.DeclareResource("exit", "address: 0.0.0.0/0, access: [{from: [{name: guests}], ports: [{port: 443}]}]").WaitReady()
		reader = env.PluginReader("reader", env.Namespace)
		admin = env.PluginWithToken(reader)
	})

	It("lists every way to a target, however that is written", func() {
		for _, user := range []testenv.PluginUser{reader, admin} {
			for _, target := range []string{"ledger", "networkresource/ledger", env.Namespace + "/ledger", "192.0.2.7"} {
				Expect(list(user, "--target", target)).To(from("finance", "staff", "guests"), target)
			}
			for _, target := range []string{"web", "twin", web, env.ServiceName("web")} {
				Expect(list(user, "--target", target)).To(from("devs", "ops"), "%s, to which the exit node does not lead", target)
			}
			Expect(list(user, "--target", "192.0.2.8")).To(from("staff", "guests"))
			Expect(run(user, "--target", "legder")).To(exitsSaying(2, "--target: no object", "legder"))
		}
	})

	It("has Default in a namespace with peers, and counts what -A has more", func() {
		testenv.Must(env.NetBird.Policies().Create(env.Ctx, netbirdserver.Policy{Name: "Shell", Enabled: true, Rules: []netbirdserver.Rule{{
			Enabled: true, Action: "accept", Protocol: "netbird-ssh", Ports: []string{"22"}, Sources: netbirdserver.IDs{env.GroupID("ops")}, Destinations: netbirdserver.IDs{env.GroupID("staff")},
		}}}))
		Expect(list(admin)).To(And(HaveField("Entries", ContainElement(HaveField("Policy", ContainSubstring("Default")))), HaveField("More", 1)))
		Expect(list(admin, "-A").Entries).To(ContainElement(And(HaveField("Source", "ops"), HaveField("Target", "staff"), HaveField("Ports", ConsistOf("22/TCP")))))
		Expect(run(admin, "-n", "default")).To(And(exitsSaying(0, "-A lists"), HaveField("Stdout", Not(ContainSubstring("No access was found")))))
	})

	It("agrees with status and why on a grant that is overdue while the operator is down", func() {
		const rules = "rules: [{from: [{name: finance}], to: [{resourceRef: {name: web}}], ports: [{port: 443}]}]"
		policy := env.DeclarePolicy("oncall", "expiresAt: '%s', "+rules, time.Now().Add(time.Hour).Format(time.RFC3339))
		policy.WaitReady()
		env.Apply(webBackend)
		env.StopOperator()
		policy.Patch("spec: {expiresAt: '2020-01-01T00:00:00Z'}")
		for _, user := range []testenv.PluginUser{reader, admin} {
			Expect(list(user, "--group", "finance", "--target", "web").Entries).To(ConsistOf(HaveField("Overdue", true)))
			Expect(run(user)).To(exitsSaying(0, "overdue"))
			Expect(user.Run("why", "web", "--group", "finance").Stdout).To(ContainSubstring("overdue"))
		}
		Expect(reader.Run("status").Stdout).To(ContainSubstring("overdue"))

		env.StartOperator()
		policy.WaitCondition(v1alpha1.ReadyCondition, "True", v1alpha1.ReasonExpired)
		for _, user := range []testenv.PluginUser{reader, admin} {
			Expect(run(user).Stdout + user.Run("status").Stdout + user.Run("why", "web", "--group", "finance").Stdout).NotTo(ContainSubstring("overdue"))
		}
	})
})
