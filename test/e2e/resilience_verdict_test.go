package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/drill"
	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Resilience: the verdict that these specs rely on", func() {
	It("notices a duplicate, a stray key, a wider policy, a missing record and a touched decoy", func() {
		d := drill.Converged(world.Options{})
		d.StopOperator()
		router, web := d.Router("prod").Get().Status, d.Resource("web").Get().Status

		entry, err := d.NetBird.Routers(router.NetworkID).Get(d.Ctx, router.RoutingPeerID)
		Expect(err).NotTo(HaveOccurred())
		drill.Add(d, d.NetBird.Routers(router.NetworkID), entry)
		drill.Add(d, d.NetBird.SetupKeys(), nb.SetupKey{Name: "stray", Type: nb.KeyReusable})
		drill.Edit(d, d.NetBird.Policies(), d.Policy("networkresource-web").Get().Status.PolicyIDs[0], func(p *nb.Policy) {
			p.Rules[0].Ports, p.Rules[0].PortRanges = []string{"80", "81"}, nil
		})
		Expect(d.NetBird.Records(web.DNSZoneID).Delete(d.Ctx, web.DNSRecordID)).To(Succeed())
		Expect(d.Divergence()).To(ConsistOf(
			HavePrefix("unexpected routerEntry"), HavePrefix("unexpected key"), MatchRegexp("^unexpected grant.*firstPort:81"), HavePrefix("missing record"),
		))

		d.ExpectBystandersUntouched()
		check := d.Account().PostureChecks[0]
		drill.Edit(d, d.NetBird.PostureChecks(), check.ID, func(c *nb.PostureCheck) { c.Description = "touched" })
		Expect(d.Bystanders.Harm(d.Account(), nil)).To(ConsistOf(ContainSubstring("touched")))
	})
})
