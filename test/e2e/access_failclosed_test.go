package e2e_test

import (
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/reach"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: failing closed, an AccessPolicy", Ordered, ContinueOnFailure, func() {
	var w accessWorld
	var name, ip string
	var hosts int

	BeforeAll(func() { w = newRoutedAccessWorld(world.Options{Operator: accessWithoutPolls}) })

	BeforeEach(func() {
		hosts++
		name, ip = fmt.Sprint("host-", hosts), fmt.Sprint("192.0.2.", hosts)
		w.declareResource(name, "address: %s", ip).WaitReady()
	})

	grant := func(from, ports, checks string) world.Handle[*v1alpha1.AccessPolicy] {
		return w.declarePolicy(name, "rules: [{from: [%s], to: [{resourceRef: {name: %s}}], ports: [%s], postureChecks: [%s]}]",
			from, name, ports, checks)
	}
	forbidUnchecked := func(group string) {
		w.forbid(group+" had access without the posture check", func(account netbirdserver.Account) bool {
			return reach.LaptopIn(account, group).OpenTo(ip) != ""
		})
	}
	// This is later than any reread could notice: the operator has resolved the id and sent its request.
	deleteBeforeNextWrite := func(remove func() error) <-chan error {
		outcome := make(chan error, 1)
		DeferCleanup(w.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Writes: true}, Once: true, Before: func(faultproxy.Request) { outcome <- remove() },
		}).Remove)
		return outcome
	}
	deleteCheckBeforeNextWrite := func() <-chan error {
		id := w.addPostureCheck(name)
		return deleteBeforeNextWrite(func() error { return w.NetBird.PostureChecks().Delete(w.Ctx, id) })
	}

	It("creates nothing while a posture check is missing", func() {
		policy := grant("{name: ops}", "{port: 22}", "{name: managed}, {name: absent}")
		Expect(accessWaitNotReady(policy, v1alpha1.ReasonPostureCheckNotFound)).To(ContainSubstring("absent"))
		Expect(w.remotePolicies(name)).To(BeEmpty())
	})

	It("disables a policy that gains a missing check, and keeps its id", func() {
		ids := grant("{name: ops}", "{port: 22}", "").WaitReady().Status.PolicyIDs
		policy := grant("{name: ops}", "{port: 22}", "{name: absent}")
		accessWaitNotReady(policy, v1alpha1.ReasonPostureCheckNotFound)
		Expect(w.remotePolicies(name)).To(ConsistOf(And(HaveField("ID", ids[0]), HaveField("Enabled", false))))
		Expect(policy.Get().Status.EnabledPolicies).To(BeZero())

		Expect(grant("{name: ops}", "{port: 22}", "{name: managed}").WaitReady().Status.PolicyIDs).To(Equal(ids))
		Expect(w.laptop("ops").OpenTo(ip)).To(BeEmpty())
		Expect(w.laptop("ops").Passing("managed").OpenTo(ip)).To(Equal("tcp/22"))
	})

	It("never enables a new policy whose check NetBird drops", func() {
		forbidUnchecked("ops")
		deleted := deleteCheckBeforeNextWrite()
		policy := grant("{name: ops}", "{port: 22}", "{name: "+name+"}")
		Eventually(deleted).Should(Receive(Succeed()))
		accessWaitNotReady(policy, v1alpha1.ReasonPostureCheckNotFound)
	})

	It("never widens an enabled policy whose new check NetBird drops", func() {
		grant("{name: ops}", "{port: 22}", "{name: managed}").WaitReady()
		forbidUnchecked("ops")
		deleted := deleteCheckBeforeNextWrite()
		policy := grant("{name: ops}", "{port: 22}", "{name: "+name+"}")
		Eventually(deleted).Should(Receive(Succeed()))
		accessWaitNotReady(policy, v1alpha1.ReasonPostureCheckNotFound)
		Expect(w.laptop("ops").Passing("managed").OpenTo(ip)).To(BeEmpty())
	})

	It("never enables a policy whose check was taken off and deleted in the dashboard", func() {
		check := w.addPostureCheck(name)
		id := grant("{name: ops}", "{port: 22}", "{name: "+name+"}").WaitReady().Status.PolicyIDs[0]
		accessMust(w.NetBird.Policies().Edit(w.Ctx, id, func(p *netbirdserver.Policy) { p.Enabled, p.SourcePostureChecks = false, nil }))
		Expect(w.NetBird.PostureChecks().Delete(w.Ctx, check)).To(Succeed())

		forbidUnchecked("ops")
		accessWaitNotReady(grant("{name: ops}", "{port: 22}, {port: 23}", "{name: "+name+"}"), v1alpha1.ReasonPostureCheckNotFound)
	})

	It("is not Ready when NetBird drops a source", func() {
		id := w.addGroup(name)
		deleted := deleteBeforeNextWrite(func() error { return w.NetBird.Groups().Delete(w.Ctx, id) })
		policy := grant("{name: ops}, {name: "+name+"}", "{port: 22}", "")
		Eventually(deleted).Should(Receive(Succeed()))
		Expect(accessWaitNotReady(policy, v1alpha1.ReasonGroupNotFound)).To(ContainSubstring(name))
		Expect(w.laptop("ops").OpenTo(ip)).To(Equal("tcp/22"))
	})

	DescribeTable("withdraws a removed source and port while another reference is unresolved",
		func(from, to, reason string) {
			grant("{name: ops}, {name: devs}", "{port: 22}, {port: 80}, {protocol: UDP, port: 53}", "").WaitReady()
			policy := w.declarePolicy(name, "rules: [{from: [{name: ops}, %s], to: [{resourceRef: {name: %s}}, %s], ports: [{port: 22}]}]",
				from, name, to)
			accessWaitNotReady(policy, reason)
			Expect(policy.Status().Condition(v1alpha1.StalledCondition)).To(BeZero())
			Expect(w.laptop("devs").OpenTo(ip)).To(BeEmpty())
			Expect(w.laptop("ops").OpenTo(ip)).To(Equal("tcp/22"))
		},
		Entry("a source", "{name: absent}, {id: doesnotexist00000000}, {localRef: {name: absent}}", "", v1alpha1.ReasonGroupNotFound),
		Entry("a destination group", "", "{group: {name: absent}}", v1alpha1.ReasonGroupNotFound),
		Entry("a destination resource", "", "{resourceRef: {name: absent}}", v1alpha1.ReasonResourceNotFound),
	)

	It("disables a policy that has no source left", func() {
		ids := grant("{name: ops}", "{port: 22}", "").WaitReady().Status.PolicyIDs
		accessWaitNotReady(grant("{name: Ops}", "{port: 22}", ""), v1alpha1.ReasonGroupNotFound)
		Expect(w.remotePolicies(name)).To(ConsistOf(And(HaveField("ID", ids[0]), HaveField("Enabled", false))))
	})

	It("lets go of a destination group that it no longer names", func() {
		const spec = "rules: [{from: [{name: ops}], to: [{group: {name: %s}}], ports: [{port: 22}]}]"
		w.declare("Group", name, "name: %s", name)
		w.declarePolicy(name, spec, name).WaitReady()
		accessWaitNotReady(w.declarePolicy(name, spec, "absent"), v1alpha1.ReasonGroupNotFound)
		w.Group(name).Delete()
		w.Group(name).WaitGone()
		Expect(w.groupID(name)).To(BeEmpty())
	})

	It("withdraws what was removed while NetBird refuses what was added", func() {
		grant("{name: ops}, {name: devs}", "{protocol: UDP, port: 53}", "").WaitReady()
		DeferCleanup(w.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPost}, Fault: faultproxy.Status(http.StatusUnprocessableEntity),
		}).Remove)
		policy := grant("{name: ops}", "{protocol: ICMP}, {port: 22}, {protocol: UDP, port: 53}", "")
		accessWaitNotReady(policy, v1alpha1.ReasonRejectedByNetBird)
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())

		policy.Delete()
		policy.WaitGone()
	})

	It("never lets the old sources at a new address, when one edit of a resource changes both", func() {
		const spec = "address: %s, access: [{from: [{name: %s}], ports: [{port: 22}]}]"
		w.declareResource(name, spec, ip, "devs").WaitReady()
		w.forbid("a group had access that neither version of the spec gives", func(account netbirdserver.Account) bool {
			return reach.LaptopIn(account, "devs").OpenTo("198.51.100.1") != "" || reach.LaptopIn(account, "ops").OpenTo(ip) != ""
		})
		w.declareResource(name, spec, "198.51.100.1", "ops").WaitReady()
		Expect(w.laptop("ops").OpenTo("198.51.100.1")).To(Equal("tcp/22"))
	})
})
