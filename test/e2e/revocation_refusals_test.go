package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Revocation: one NetBird policy that cannot be deleted", func() {
	const (
		forDevs = "{from: [{name: devs}], to: [{group: {name: devs}}], ports: [{port: 443}]}"
		forOps  = "{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: 22}, {protocol: UDP, port: 53}, {protocol: ICMP}]}"
	)
	var (
		env    *testenv.Env
		policy testenv.Handle[*v1alpha1.AccessPolicy]
	)
	policiesOfOps := func() []netbirdserver.Policy {
		devs := env.GroupID("devs")
		return slices.DeleteFunc(env.RemotePolicies("fan"), func(p netbirdserver.Policy) bool { return slices.Contains(p.Rules[0].Sources, devs) })
	}
	// failFirstDeleted fails requests for the policy that the operator tries to delete first, whichever that is.
	failFirstDeleted := func(match faultproxy.Match) {
		fault := faultproxy.Status(http.StatusInternalServerError)
		env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: http.MethodDelete}, Once: true, Fault: fault, Before: func(first faultproxy.Request) {
			match.Path = first.Path
			env.Proxy.Add(faultproxy.Rule{Match: match, Fault: fault})
		}})
	}
	declare := func(rules string) {
		env = testenv.NewWithGroups(testenv.Options{Operator: testenv.WithoutPolls})
		policy = env.DeclarePolicy("fan", "rules: [%s]", rules)
		policy.WaitReady()
		Expect(policiesOfOps()).To(HaveLen(3))
	}

	DescribeTable("is disabled, its siblings go, and it is deleted when it can be, after",
		func(rules string, revoke func()) {
			declare(rules)
			failFirstDeleted(faultproxy.Match{Method: http.MethodDelete})
			revoke()
			Eventually(policiesOfOps).Should(ConsistOf(HaveField("Enabled", false)))
			policy.WaitNotReady("")

			env.Proxy.RemoveRules()
			Eventually(policiesOfOps).Should(BeEmpty())
		},
		Entry("a deletion", forOps, func() { policy.Delete() }),
		Entry("an expiry", forOps, func() { policy.Patch(expiresIn(time.Second)) }),
		Entry("the removal of a rule", forOps+", "+forDevs, func() { policy.Patch("spec: {rules: [" + forDevs + "]}") }),
	)

	It("does not hold up the grants of others, however often it is tried", func() {
		env = testenv.NewWithGroups(testenv.Options{Operator: func(options *operator.Options) { options.SyncInterval = time.Second }})
		policy = env.DeclarePolicy("fan", "rules: [%s]", forOps)
		policy.WaitReady()
		failFirstDeleted(faultproxy.Match{Writes: true})
		policy.Delete()
		policy.WaitNotReady(v1alpha1.ReasonNetBirdUnavailable)
		env.DeclarePolicy("other", "rules: [%s]", forDevs).WaitReady()
	})

	It("nor disabled does not keep its siblings in force, and holds the finalizer", func() {
		declare(forOps)
		failFirstDeleted(faultproxy.Match{Writes: true})
		policy.Delete()
		Eventually(policiesOfOps).Should(HaveLen(1))
		policy.WaitNotReady("")

		env.Proxy.RemoveRules()
		policy.WaitGone()
		Expect(policiesOfOps()).To(BeEmpty())
	})
})

var _ = Describe("Revocation: a removed source goes though the rest of the edit is refused,", func() {
	var env *testenv.Env
	BeforeEach(func() { env = testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls}) })

	It("because its Service now has 257 ports", func() {
		const spec = "serviceRef: {name: web}, access: [{from: [%s]}]"
		ip := env.DeclareService("web")
		resource := env.DeclareResource("web", spec, "{name: devs}, {name: ops}")
		resource.WaitReady()
		Expect(env.Laptop("ops").OpenTo(ip)).To(Equal("tcp/443"))

		var ports []string
		for i := range 257 {
			// With gaps, so that no range can stand for them.
			ports = append(ports, fmt.Sprintf("{name: p%d, port: %[1]d}", 443+2*i))
		}
		env.Service("web").Patch("spec: {ports: [" + strings.Join(ports, ", ") + "]}")
		env.DeclareResource("web", spec, "{name: devs}")
		Eventually(env.OpenTo("ops", ip)).Should(BeEmpty())
		resource.WaitNotReady(v1alpha1.ReasonInvalidSpec)
	})

	It("because it needs too many NetBird policies", func() {
		destinations := declareHosts(env)
		policy := env.DeclarePolicy("grown", "rules: [{from: [{name: devs}, {name: ops}], to: [{resourceRef: {name: host-0}}], ports: [{port: 1000}]}]")
		policy.WaitReady()
		Expect(env.Laptop("ops").OpenTo("192.0.2.0")).To(Equal("tcp/1000"))

		env.Proxy.ResetRequests()
		env.DeclarePolicy("grown", "rules: [%s]", oversizedRules(destinations))
		expectRefusedWithoutCreates(env, policy)
		Eventually(env.OpenTo("ops", "192.0.2.0")).Should(BeEmpty())
	})

	It("because NetBird rejects the port that it adds", func() {
		const spec = "rules: [{from: [%s], to: [{resourceRef: {name: db}}], ports: [%s]}]"
		env.DeclareResource("db", "address: 192.0.2.1")
		policy := env.DeclarePolicy("db", spec, "{name: devs}, {name: ops}", "{port: 22}")
		policy.WaitReady()
		Expect(env.Laptop("ops").OpenTo("192.0.2.1")).To(Equal("tcp/22"))

		env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Body: "54321"}, Fault: faultproxy.Status(http.StatusUnprocessableEntity)})
		env.DeclarePolicy("db", spec, "{name: devs}", "{port: 22}, {port: 54321}")
		policy.WaitNotReady(v1alpha1.ReasonRejectedByNetBird)
		Eventually(env.OpenTo("ops", "192.0.2.1")).Should(BeEmpty())
	})
})

var _ = Describe("Revocation: a resource that NetBird will not delete is disabled, and deleted when it can be,", func() {
	const inUse = "is in use by proxy"
	var (
		env      *testenv.Env
		resource testenv.Handle[*v1alpha1.NetworkResource]
		ips      []string
		refusal  *faultproxy.ActiveRule
	)
	resources := func() []netbirdserver.Resource { return env.Account().Resources }
	BeforeEach(func() {
		env = testenv.NewWithRouter(testenv.Options{})
		env.Declare("Service", "web", "selector: {app: web}, ports: [{port: 443}], ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4, IPv6]")
		ips = env.Service("web").Get().Spec.ClusterIPs
		resource = env.DeclareResource("web", "serviceRef: {name: web}, access: [{from: [{name: devs}]}]")
		resource.WaitReady()
		Expect(resources()).To(And(HaveLen(2), HaveEach(HaveField("Enabled", true))))
		refusal = env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodDelete, Path: "/api/networks/*/resources/*"},
			Fault: faultproxy.Refuse(http.StatusPreconditionFailed, "resource r1 "+inUse+" s1"),
		})
	})

	It("when its object is deleted", func() {
		resource.Delete()
		Eventually(refusal.Fired()).Should(BeClosed())
		Eventually(resources).Should(And(HaveLen(2), HaveEach(HaveField("Enabled", false))))
		Eventually(resource.Status).Should(HaveField("Conditions", ContainElement(HaveField("Message", ContainSubstring(inUse)))))

		refusal.Remove()
		resource.WaitGone()
		Expect(resources()).To(BeEmpty())
	})

	It("when its Service loses an address", func() {
		kept := And(HaveField("Address", ips[0]+"/32"), HaveField("Enabled", true))
		env.Service("web").Patch("spec: {ipFamilyPolicy: SingleStack, ipFamilies: [IPv4], clusterIPs: [" + ips[0] + "]}")
		Eventually(refusal.Fired()).Should(BeClosed())
		Eventually(resources).Should(ConsistOf(kept, And(HaveField("Address", ips[1]+"/128"), HaveField("Enabled", false))))

		refusal.Remove()
		Eventually(resources).Should(ConsistOf(kept))
		resource.WaitReady()
	})
})
