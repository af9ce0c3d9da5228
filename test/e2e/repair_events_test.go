package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("A repair", func() {
	repaired := func(pattern string) OmegaMatcher {
		return ContainElement(And(HaveField("Reason", "Repaired"), HaveField("Message", MatchRegexp(pattern))))
	}

	It("says what was put back and who had changed it, and reads the audit log only then", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		env.DeclareService("web")
		env.DeclareResource("web", "serviceRef: {name: web}, access: [{from: [{name: devs}]}]").WaitReady()
		auditReads := func() faultproxy.Requests {
			return env.Proxy.Requests().Matching(faultproxy.Match{Path: "/api/events/audit"})
		}
		revoking := func() float64 { return env.Metric("netbird_operator_revoking_repairs_total", nil) }
		events := env.Policy("networkresource-web").Events
		env.WaitPolls(2)
		Expect(auditReads()).To(BeEmpty())

		edit := func(change func(*netbirdserver.Policy)) {
			testenv.Must(env.NetBird.Policies().Edit(env.Ctx, env.RemotePolicies("networkresource-web")[0].ID, change))
		}
		const withAuthor = `after a change in NetBird by "[^"]+": put back `
		edit(func(p *netbirdserver.Policy) { p.Enabled = false })
		Eventually(events).Should(repaired(withAuthor + "enabled from false to true"))
		Expect(revoking()).To(BeZero())
		Expect(auditReads()).To(HaveLen(1))

		edit(func(p *netbirdserver.Policy) { p.Rules[0].Sources = append(p.Rules[0].Sources, env.GroupID("guests")) })
		Eventually(events).Should(repaired(withAuthor + `sources from \[devs, guests\] to \[devs\]`))
		Eventually(revoking).Should(Equal(1.0))
		env.WaitPolls(7)
		Expect(auditReads()).To(HaveLen(2))
	})

	widen := func(env *testenv.Env, policy string) {
		testenv.Must(env.NetBird.Policies().Edit(env.Ctx, env.RemotePolicies(policy)[0].ID, func(p *netbirdserver.Policy) {
			p.Rules[0].Sources = append(p.Rules[0].Sources, env.GroupID("guests"))
		}))
	}

	It("is reported when the pass that makes it is the first to see the change", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		env.DeclareService("web")
		env.DeclareResource("web", "serviceRef: {name: web}, access: [{from: [{name: devs}]}]").WaitReady()
		policy := env.Policy("networkresource-web")

		widen(env, "networkresource-web")
		policy.Patch("metadata: {annotations: {reconcile.fluxcd.io/requestedAt: first}}")
		Eventually(policy.Events).Should(repaired(`put back sources from \[devs, guests\] to \[devs\]`))
		Expect(env.Metric("netbird_operator_revoking_repairs_total", nil)).To(Equal(1.0))

		Expect(env.NetBird.Policies().Delete(env.Ctx, env.RemotePolicies("networkresource-web")[0].ID)).To(Succeed())
		policy.Patch("metadata: {annotations: {reconcile.fluxcd.io/requestedAt: second}}")
		Eventually(policy.Events).Should(repaired("Created policy"))
	})

	It("is not what the operator's own edits and deletions are taken for", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		env.RunPhase(testenv.PhaseUpdate)
		env.RunPhase(testenv.PhaseDelete)
		Expect(env.Metric("netbird_operator_repairs_total", nil)).To(BeZero())
	})

	It("is reported for an object that is not Ready", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		env.DeclareService("web")
		env.DeclareResource("web", "serviceRef: {name: web}").WaitReady()
		env.Apply(`
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: oncall}
spec:
  rules:
    - {from: [{name: devs}], to: [{resourceRef: {name: web}}], ports: [{port: 80}]}
    - {from: [{name: devs}], to: [{resourceRef: {name: absent}}], ports: [{port: 80}]}
`)
		policy := env.Policy("oncall")
		Eventually(env.RemotePolicies).WithArguments("oncall").ShouldNot(BeEmpty())
		Eventually(func() []metav1.Condition { return policy.Get().Status.Conditions }).Should(ContainElement(
			And(HaveField("Type", "Ready"), HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring("absent")))))

		widen(env, "oncall")
		Eventually(policy.Events).Should(repaired(`put back sources from \[devs, guests\] to \[devs\]`))
		Expect(env.Metric("netbird_operator_revoking_repairs_total", nil)).To(Equal(1.0))
	})
})
