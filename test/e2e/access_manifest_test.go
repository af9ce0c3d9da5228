package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

var _ = Describe("Access: one short manifest", func() {
	documents := map[string]string{
		"zone":     testenv.Manifest("DNSZone", "prod", "domain: "+testenv.ZoneDomain+", distributionGroups: [{localRef: {name: team}}]"),
		"router":   testenv.Manifest("NetworkRouter", "prod", "dnsZoneRef: {name: "+testenv.ZoneDomain+"}, workloadOverride: {replicas: 1}"),
		"group":    testenv.Manifest("Group", "team", "name: team"),
		"service":  testenv.Manifest("Service", "web", "selector: {app: web}, ports: [{port: 443, targetPort: 8443}]"),
		"resource": testenv.Manifest("NetworkResource", "web", testenv.ViaProd+", serviceRef: {name: web}, access: [{from: [{name: team}]}]"),
	}

	DescribeTable("gives a group one Service by name and nothing more, and its deletion leaves the account as it was",
		func(order string) {
			env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
			neighbour := env.DeclareService("db")
			before := env.Account()

			for name := range strings.FieldsSeq(order) {
				object := env.Apply(documents[name])[0]
				if name != "service" {
					// Each object is seen before the next exists, or the order would hardly matter.
					Eventually(func() (cluster.Status, error) {
						Expect(env.Client.Get(env.Ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
						return cluster.ReadStatus(object)
					}).Should(Satisfy(cluster.Status.Current))
				}
			}
			env.WaitAllReady()

			ip, account := env.Service("web").Get().Spec.ClusterIP, env.Account()
			member, stranger := reach.LaptopIn(account, "team"), reach.LaptopIn(account)
			Expect(member.Resolve(env.ServiceName("web"))).To(ConsistOf(ip))
			Expect(member.OpenTo(ip)).To(Equal("tcp/443"))
			Expect(member.OpenTo(neighbour)).To(BeEmpty())
			Expect(stranger.OpenTo(ip)).To(BeEmpty())
			Expect(stranger.Resolve(env.ServiceName("web"))).To(BeEmpty())
			Expect(account.Resources).To(ConsistOf(HaveField("Address", ip+"/32")))
			Expect(account.Policies).To(ConsistOf(before.Policies[0], HaveField("Enabled", true)))

			for name := range strings.FieldsSeq(order) {
				env.Delete(documents[name])
			}
			env.WaitAllGone()
			Expect(env.Account()).To(Equal(before))
		},
		Entry("with what is needed first", "group zone router service resource"),
		Entry("with what is needed last", "resource service router zone group"),
		Entry("with the Service and the zone last", "router group resource zone service"),
	)
})
