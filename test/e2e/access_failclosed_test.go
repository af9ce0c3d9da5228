package e2e_test

import (
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

var _ = Describe("Access: failing closed, an AccessPolicy", Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	var name, ip string
	var hosts int

	BeforeAll(func() { env = testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls}) })

	BeforeEach(func() {
		hosts++
		name, ip = fmt.Sprint("host-", hosts), fmt.Sprint("192.0.2.", hosts)
		env.DeclareResource(name, "address: %s", ip).WaitReady()
	})

	grant := func(from, ports, checks string) testenv.Handle[*v1alpha1.AccessPolicy] {
		return env.DeclarePolicy(name, "rules: [{from: [%s], to: [{resourceRef: {name: %s}}], ports: [%s], postureChecks: [%s]}]",
			from, name, ports, checks)
	}
	forbidUnchecked := func(group string) {
		env.Forbid(group+" had access without the posture check", func(account netbirdserver.Account) bool {
			return reach.LaptopIn(account, group).OpenTo(ip) != ""
		})
	}
	// This is later than any reread could notice: the operator has resolved the id and sent its request.
	deleteBeforeNextWrite := func(remove func() error) <-chan error {
		outcome := make(chan error, 1)
		DeferCleanup(env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Writes: true}, Once: true, Before: func(faultproxy.Request) { outcome <- remove() },
		}).Remove)
		return outcome
	}
	deleteCheckBeforeNextWrite := func() <-chan error {
		id := env.AddPostureCheck(name).ID
		return deleteBeforeNextWrite(func() error { return env.NetBird.PostureChecks().Delete(env.Ctx, id) })
	}

	It("creates nothing while a posture check is missing", func() {
		policy := grant("{name: ops}", "{port: 22}", "{name: managed}, {name: absent}")
		Expect(policy.WaitNotReady(v1alpha1.ReasonPostureCheckNotFound)).To(ContainSubstring("absent"))
		Expect(env.RemotePolicies(name)).To(BeEmpty())
	})

	It("disables a policy that gains a missing check, and keeps its id", func() {
		ids := grant("{name: ops}", "{port: 22}", "").WaitReady().Status.PolicyIDs
		policy := grant("{name: ops}", "{port: 22}", "{name: absent}")
		policy.WaitNotReady(v1alpha1.ReasonPostureCheckNotFound)
		Expect(env.RemotePolicies(name)).To(ConsistOf(And(HaveField("ID", ids[0]), HaveField("Enabled", false))))
		Expect(policy.Get().Status.EnabledPolicies).To(BeZero())

		Expect(grant("{name: ops}", "{port: 22}", "{name: managed}").WaitReady().Status.PolicyIDs).To(Equal(ids))
		Expect(env.Laptop("ops").OpenTo(ip)).To(BeEmpty())
		Expect(env.Laptop("ops").Passing("managed").OpenTo(ip)).To(Equal("tcp/22"))
	})

	It("never enables a new policy whose check NetBird drops", func() {
		forbidUnchecked("ops")
		deleted := deleteCheckBeforeNextWrite()
		policy := grant("{name: ops}", "{port: 22}", "{name: "+name+"}")
		Eventually(deleted).Should(Receive(Succeed()))
		policy.WaitNotReady(v1alpha1.ReasonPostureCheckNotFound)
	})

	It("never widens an enabled policy whose new check NetBird drops", func() {
		grant("{name: ops}", "{port: 22}", "{name: managed}").WaitReady()
		forbidUnchecked("ops")
		deleted := deleteCheckBeforeNextWrite()
		policy := grant("{name: ops}", "{port: 22}", "{name: "+name+"}")
		Eventually(deleted).Should(Receive(Succeed()))
		policy.WaitNotReady(v1alpha1.ReasonPostureCheckNotFound)
		Expect(env.Laptop("ops").Passing("managed").OpenTo(ip)).To(BeEmpty())
	})

	It("never enables a policy whose check was taken off and deleted in the dashboard", func() {
		check := env.AddPostureCheck(name).ID
		id := grant("{name: ops}", "{port: 22}", "{name: "+name+"}").WaitReady().Status.PolicyIDs[0]
		testenv.Must(env.NetBird.Policies().Edit(env.Ctx, id, func(p *netbirdserver.Policy) { p.Enabled, p.SourcePostureChecks = false, nil }))
		Expect(env.NetBird.PostureChecks().Delete(env.Ctx, check)).To(Succeed())

		forbidUnchecked("ops")
		grant("{name: ops}", "{port: 22}, {port: 23}", "{name: "+name+"}").WaitNotReady(v1alpha1.ReasonPostureCheckNotFound)
	})

	It("is not Ready when NetBird drops a source", func() {
		id := env.AddGroup(name).ID
		deleted := deleteBeforeNextWrite(func() error { return env.NetBird.Groups().Delete(env.Ctx, id) })
		policy := grant("{name: ops}, {name: "+name+"}", "{port: 22}", "")
		Eventually(deleted).Should(Receive(Succeed()))
		Expect(policy.WaitNotReady(v1alpha1.ReasonGroupNotFound)).To(ContainSubstring(name))
		Expect(env.Laptop("ops").OpenTo(ip)).To(Equal("tcp/22"))
	})

	It("withdraws a removed source and port while another reference is unresolved", func() {
		const unresolved = "{name: absent}, {id: doesnotexist00000000}, {localRef: {name: absent}}"
		grant("{name: ops}, {name: devs}", "{port: 22}, {port: 80}, {protocol: UDP, port: 53}", "").WaitReady()
		policy := grant("{name: ops}, "+unresolved, "{port: 22}", "")
		policy.WaitNotReady(v1alpha1.ReasonGroupNotFound)
		Expect(policy.Status().Condition(v1alpha1.StalledCondition)).To(BeZero())
		Expect(env.Laptop("devs").OpenTo(ip)).To(BeEmpty())
		Expect(env.Laptop("ops").OpenTo(ip)).To(Equal("tcp/22"))
	})

	It("disables a policy that has no source left", func() {
		ids := grant("{name: ops}", "{port: 22}", "").WaitReady().Status.PolicyIDs
		grant("{name: Ops}", "{port: 22}", "").WaitNotReady(v1alpha1.ReasonGroupNotFound)
		Expect(env.RemotePolicies(name)).To(ConsistOf(And(HaveField("ID", ids[0]), HaveField("Enabled", false))))
	})

	It("lets go of a destination group that it no longer names", func() {
		const spec = "rules: [{from: [{name: ops}], to: [{group: {name: %s}}], ports: [{port: 22}]}]"
		env.Declare("Group", name, "name: %s", name)
		env.DeclarePolicy(name, spec, name).WaitReady()
		env.DeclarePolicy(name, spec, "absent").WaitNotReady(v1alpha1.ReasonGroupNotFound)
		env.Group(name).DeleteAndWait()
		Expect(env.GroupID(name)).To(BeEmpty())
	})

	It("withdraws what was removed while NetBird refuses what was added", func() {
		grant("{name: ops}, {name: devs}", "{protocol: UDP, port: 53}", "").WaitReady()
		DeferCleanup(env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPost}, Fault: faultproxy.Status(http.StatusUnprocessableEntity),
		}).Remove)
		policy := grant("{name: ops}", "{protocol: ICMP}, {port: 22}, {protocol: UDP, port: 53}", "")
		policy.WaitNotReady(v1alpha1.ReasonRejectedByNetBird)
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())

		policy.DeleteAndWait()
	})

	It("never lets the old sources at a new address, when one edit of a resource changes both", func() {
		const spec = "address: %s, access: [{from: [{name: %s}], ports: [{port: 22}]}]"
		env.DeclareResource(name, spec, ip, "devs").WaitReady()
		env.Forbid("a group had access that neither version of the spec gives", func(account netbirdserver.Account) bool {
			return reach.LaptopIn(account, "devs").OpenTo("198.51.100.1") != "" || reach.LaptopIn(account, "ops").OpenTo(ip) != ""
		})
		env.DeclareResource(name, spec, "198.51.100.1", "ops").WaitReady()
		Expect(env.Laptop("ops").OpenTo("198.51.100.1")).To(Equal("tcp/22"))
	})
})
