package e2e_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: an AccessPolicy", Ordered, ContinueOnFailure, func() {
	var env *testenv.Env

	BeforeAll(func() {
		env = testenv.NewWithRouter(testenv.Options{})
		env.DeleteDefaultPolicy()
	})

	It("becomes a policy for each rule, protocol and resource, whose ids survive reordering and edits", func() {
		env.DeclareResource("nodes", "address: 192.0.2.0/28")
		env.DeclareResource("db", "address: db.example.com")
		policy := env.DeclarePolicy("fan", `rules: [
			{from: [{name: ops}, {name: devs}], to: [{resourceRef: {name: nodes}}, {resourceRef: {name: db}}],
			 ports: [{port: 22}, {port: 8000, endPort: 8010}, {protocol: UDP, port: 6000, endPort: 6100}, {protocol: ICMP}]},
			{from: [{name: guests}], to: [{resourceRef: {name: db}}], ports: [{port: 5432}, {port: 80}]}]`)
		status := policy.WaitReady().Status
		Expect(status.PolicyIDs).To(HaveLen(7))
		Expect(status.EnabledPolicies).To(BeEquivalentTo(7))
		for _, address := range []string{"192.0.2.1", "db.example.com"} {
			Expect(env.Laptop("ops").OpenTo(address)).To(Equal("tcp/22 tcp/8000-8010 udp/6000-6100 icmp"))
		}
		Expect(env.Laptop("guests").OpenTo("db.example.com")).To(Equal("tcp/80 tcp/5432"))
		Expect(env.Laptop("guests").OpenTo("192.0.2.1")).To(BeEmpty())
		env.Resource("nodes").WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionTrue, v1alpha1.ReasonPolicyFound)

		By("writing nothing when every list is reversed")
		env.Proxy.ResetRequests()
		policy.Edit(func(p *v1alpha1.AccessPolicy) {
			slices.Reverse(p.Spec.Rules)
			for _, rule := range p.Spec.Rules {
				slices.Reverse(rule.From)
				slices.Reverse(rule.To)
				slices.Reverse(rule.Ports)
			}
		})
		Expect(policy.WaitReady().Status.PolicyIDs).To(ConsistOf(status.PolicyIDs))
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())

		By("writing once when a port is removed")
		policy.Edit(func(p *v1alpha1.AccessPolicy) { p.Spec.Rules[0].Ports = p.Spec.Rules[0].Ports[:1] })
		Expect(policy.WaitReady().Status.PolicyIDs).To(ConsistOf(status.PolicyIDs))
		Expect(env.Proxy.Requests().Writes()).To(HaveLen(1))
		Expect(env.Laptop("guests").OpenTo("db.example.com")).To(Equal("tcp/80"))

		By("leaving no policy that names a deleted resource")
		env.Resource("db").DeleteAndWait()
		Expect(policy.WaitNotReady(v1alpha1.ReasonResourceNotFound)).To(ContainSubstring("db"))
		Expect(env.RemotePolicies("fan")).To(HaveLen(3))

		policy.DeleteAndWait()
		Expect(env.RemotePolicies("fan")).To(BeEmpty())
		env.Resource("nodes").WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionFalse, v1alpha1.ReasonNoPolicy)
	})

	It("opens a group's peers and resources, one way unless it is bidirectional", func() {
		env.Declare("Group", "servers", "name: servers")
		resource := env.DeclareResource("member", "address: 192.0.2.30, groups: [{localRef: {name: servers}}]")
		const rule = "rules: [{from: [{id: '%s'}], to: [{group: {localRef: {name: servers}}}], ports: [{port: 22}], %s}]"
		env.DeclarePolicy("peers", rule, env.GroupID("ops"), "").WaitReady()
		resource.WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionTrue, v1alpha1.ReasonPolicyFound)
		Eventually(env.OpenTo("ops", "192.0.2.30")).Should(Equal("tcp/22"))
		Expect(env.Laptop("ops").OpenToPeersOf("servers")).To(Equal("tcp/22"))
		Expect(env.Laptop("servers").OpenToPeersOf("ops")).To(BeEmpty())

		env.DeclarePolicy("peers", rule, env.GroupID("ops"), "bidirectional: true").WaitReady()
		Expect(env.Laptop("servers").OpenToPeersOf("ops")).To(Equal("tcp/22"))
	})

	It("is Ready without an optional source, and adds it once it exists", func() {
		env.DeclareResource("wiki", "address: 192.0.2.40")
		policy := env.DeclarePolicy("optional", `rules: [
			{from: [{name: devs}, {name: new-team, optional: true}], to: [{resourceRef: {name: wiki}}], ports: [{port: 443}]},
			{from: [{name: new-team, optional: true}], to: [{resourceRef: {name: wiki}}], ports: [{port: 22}]}]`)
		policy.WaitReady()
		Expect(policy.WaitWarning(v1alpha1.ReasonOptionalGroupMissing)).To(ContainSubstring("new-team"))
		Expect(env.Laptop("devs").OpenTo("192.0.2.40")).To(Equal("tcp/443"))
		Expect(env.GroupID("new-team")).To(BeEmpty())

		env.AddGroup("new-team")
		Eventually(env.OpenTo("new-team", "192.0.2.40")).Should(Equal("tcp/22 tcp/443"))
		Eventually(func() metav1.Condition { return policy.Status().Condition(v1alpha1.WarningCondition) }).Should(BeZero())
	})

	It("undoes each way of widening a policy in the dashboard", func() {
		env.DeclareResource("guarded", "address: 192.0.2.60")
		id := env.DeclarePolicy("guarded", `rules: [{from: [{name: ops}], to: [{resourceRef: {name: guarded}}],
			ports: [{port: 22}], postureChecks: [{name: managed}]}]`).WaitReady().Status.PolicyIDs[0]
		wanted := testenv.Must(env.NetBird.Policies().Get(env.Ctx, id))
		for _, widen := range []func(*netbirdserver.Policy){
			func(p *netbirdserver.Policy) { p.SourcePostureChecks = nil },
			func(p *netbirdserver.Policy) { p.Rules[0].Ports, p.Rules[0].PortRanges = nil, nil },
			func(p *netbirdserver.Policy) { p.Rules[0].Sources = append(p.Rules[0].Sources, env.GroupID("All")) },
			func(p *netbirdserver.Policy) { p.Rules[0].Bidirectional = true },
		} {
			Expect(env.NetBird.Policies().Edit(env.Ctx, id, widen)).NotTo(Equal(wanted))
			Eventually(env.NetBird.Policies().Get).WithArguments(env.Ctx, id).Should(Equal(wanted))
		}
	})
})
