package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Resilience: the comparison that these specs rely on", func() {
	It("notices a duplicate, a stray key, a wider policy, a missing record and a touched foreign object", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		env.StopOperator()
		router, web := env.Router("prod").Get().Status, env.Resource("web").Get().Status

		entry := testenv.Must(env.NetBird.Routers(router.NetworkID).Get(env.Ctx, router.RoutingPeerID))
		testenv.Must(env.NetBird.Routers(router.NetworkID).Create(env.Ctx, entry))
		testenv.Must(env.NetBird.SetupKeys().Create(env.Ctx, netbirdserver.SetupKey{Name: "stray", Type: netbirdserver.KeyReusable}))
		testenv.Must(env.NetBird.Policies().Edit(env.Ctx, env.Policy("networkresource-web").Get().Status.PolicyIDs[0], func(p *netbirdserver.Policy) {
			p.Rules[0].Ports, p.Rules[0].PortRanges = []string{"80", "81"}, nil
		}))

		Expect(env.NetBird.Records(web.DNSZoneID).Delete(env.Ctx, web.DNSRecordID)).To(Succeed())
		Expect(env.Divergence()).To(ConsistOf(
			HavePrefix("unexpected routerEntry"), HavePrefix("unexpected key"), MatchRegexp("^unexpected grant.*firstPort:81"), HavePrefix("missing record"),
		))

		env.ExpectForeignUntouched()
		check := env.Account().PostureChecks[0]
		testenv.Must(env.NetBird.PostureChecks().Edit(env.Ctx, check.ID, func(c *netbirdserver.PostureCheck) { c.Description = "touched" }))
		Expect(env.Foreign.Violations(env.Account(), nil)).To(ConsistOf(ContainSubstring("touched")))
	})
})
