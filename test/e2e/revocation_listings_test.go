package e2e_test

import (
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

var _ = Describe("Revocation: while a listing fails,", func() {
	const (
		port    = "ports: [{port: 443}]"
		checked = port + ", postureChecks: [{name: managed}]"
	)
	// Each way to lose access has an address of its own.
	const (
		expired             = "192.0.2.1"
		deletedPolicy       = "192.0.2.2"
		deletedResource     = "192.0.2.3"
		sourceOfPolicy      = "192.0.2.4"
		sourceOfResource    = "192.0.2.5"
		groupOfResource     = "192.0.2.6"
		destinationOfPolicy = "192.0.2.7"
	)
	var env *testenv.Env
	host := func(address string) string { return "host-" + strings.ReplaceAll(address, ".", "-") }
	declarePolicyFor := func(address, from, rest string) testenv.Handle[*v1alpha1.AccessPolicy] {
		env.DeclareResource(host(address), "address: %s", address)
		return env.DeclarePolicy(host(address), "rules: [{from: [%s], to: [{resourceRef: {name: %s}}], %s}]", from, host(address), rest)
	}
	// declareEditable applies the objects that lose a source or a group by an edit.
	declareEditable := func(from, groups, destinations string) {
		declarePolicyFor(sourceOfPolicy, from, checked)
		env.DeclareResource(host(sourceOfResource), "address: %s, dnsAliases: [wiki], access: [{from: [%s], %s}]", sourceOfResource, from, checked)
		env.DeclareResource(host(groupOfResource), "address: %s, dnsAliases: [docs], groups: [%s]", groupOfResource, groups)
		env.DeclarePolicy("to-groups", "rules: [{from: [{name: devs}], to: [%s], %s}]", destinations, port)
	}

	DescribeTable("expiry, deletion, a lost Service and a removed source or group take effect, and other sources keep their checks",
		func(listing string, restart bool) {
			env = testenv.NewWithRouter(testenv.Options{})
			env.AddGroup("backends")
			env.AddGroup("retired")
			expiring, deleted := declarePolicyFor(expired, "{name: devs}", checked), declarePolicyFor(deletedPolicy, "{name: devs}", checked)
			env.DeclareResource(host(deletedResource), "address: %s, dnsAliases: [gone], groups: [{name: backends}], access: [{from: [{name: devs}], %s}]",
				deletedResource, checked)
			env.DeclareResource(host(destinationOfPolicy), "address: %s, groups: [{name: retired}]", destinationOfPolicy)
			declareEditable("{name: devs}, {name: ops}", "{name: backends}, {name: guests}", "{group: {name: backends}}, {group: {name: retired}}")
			cases := map[string]string{
				expired: "expiry", deletedPolicy: "a deleted policy", deletedResource: "a deleted resource", env.Expose("web"): "a lost Service",
				sourceOfPolicy: "a policy's source", sourceOfResource: "a resource's source",
				groupOfResource: "a resource's group", destinationOfPolicy: "a policy's destination",
			}
			stillOpen := func() (open []string) {
				devs := env.Laptop("devs").Passing("managed")
				for address, name := range cases {
					if devs.MayReach(address, reach.TCP(443)) {
						open = append(open, name)
					}
				}
				return open
			}
			env.WaitAllReady()
			Expect(stillOpen()).To(HaveLen(len(cases)))
			env.Forbid("ops had access without the posture check", func(account netbirdserver.Account) bool {
				ops := reach.LaptopIn(account, "ops")
				return ops.OpenTo(sourceOfPolicy) != "" || ops.OpenTo(sourceOfResource) != ""
			})

			failure := env.Proxy.Add(faultproxy.Rule{
				Match: faultproxy.Match{Reads: true, Path: listing}, Fault: faultproxy.Status(http.StatusInternalServerError),
			})
			if restart {
				env.StopOperator()
			} else {
				// The second request shows that the first one's failure has been dealt with.
				Eventually(failure.Hits).Should(BeNumerically(">=", 2))
			}
			expiring.Patch(expiresIn(2 * time.Second))
			deleted.Delete()
			env.Resource(host(deletedResource)).Delete()
			env.Service("web").Delete()
			declareEditable("{name: ops}", "{name: guests}", "{group: {name: backends}}")
			if restart {
				env.StartOperator()
			}

			Eventually(stillOpen).Should(BeEmpty())
			for _, address := range []string{sourceOfPolicy, sourceOfResource} {
				Eventually(func() string { return env.Laptop("ops").Passing("managed").OpenTo(address) }).Should(Equal("tcp/443"), cases[address])
			}
			Expect(env.RemoteResource(host(groupOfResource))).To(And(HaveField("Enabled", true), HaveField("Groups", ConsistOf(env.GroupID("guests")))))
		},
		Entry("of networks", "/api/networks", false),
		Entry("of networks, and has since the operator started", "/api/networks", true),
		Entry("of zones", "/api/dns/zones", false),
		Entry("of zones, and has since the operator started", "/api/dns/zones", true),
		Entry("of groups", "/api/groups", false),
		Entry("of groups, and has since the operator started", "/api/groups", true),
		Entry("of posture checks", "/api/posture-checks", false),
		Entry("of posture checks, and has since the operator started", "/api/posture-checks", true),
	)
})
