package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/reach"
	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: one short manifest", func() {
	documents := map[string]string{
		"zone":     accessManifest("DNSZone", "prod", "domain: "+accessDomain+", distributionGroups: [{localRef: {name: team}}]"),
		"router":   accessManifest("NetworkRouter", "prod", "dnsZoneRef: {name: "+accessDomain+"}, workloadOverride: {replicas: 1}"),
		"group":    accessManifest("Group", "team", "name: team"),
		"service":  accessManifest("Service", "web", "selector: {app: web}, ports: [{port: 443, targetPort: 8443}]"),
		"resource": accessManifest("NetworkResource", "web", accessViaProd+", serviceRef: {name: web}, access: [{from: [{name: team}]}]"),
	}

	DescribeTable("gives a group one Service by name and nothing more, and its deletion leaves the account as it was",
		func(order string) {
			w := accessWorld{world.New(world.Options{Operator: accessWithoutPolls})}
			neighbour := w.declareService("db")
			before := w.Account()

			for name := range strings.FieldsSeq(order) {
				object := w.Apply(documents[name])[0]
				if name != "service" {
					// Each object is seen before the next exists, or the order would hardly matter.
					Eventually(func() (cluster.Status, error) {
						Expect(w.Client.Get(w.Ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
						return cluster.ReadStatus(object)
					}).Should(Satisfy(cluster.Status.Current))
				}
			}
			w.WaitAllReady()

			ip, account := w.Service("web").Get().Spec.ClusterIP, w.Account()
			member, stranger := reach.LaptopIn(account, "team"), reach.LaptopIn(account)
			Expect(member.Resolve(w.serviceName("web"))).To(ConsistOf(ip))
			Expect(member.OpenTo(ip)).To(Equal("tcp/443"))
			Expect(member.OpenTo(neighbour)).To(BeEmpty())
			Expect(stranger.OpenTo(ip)).To(BeEmpty())
			Expect(stranger.Resolve(w.serviceName("web"))).To(BeEmpty())
			Expect(account.Resources).To(ConsistOf(HaveField("Address", ip+"/32")))
			Expect(account.Policies).To(ConsistOf(before.Policies[0], HaveField("Enabled", true)))

			for name := range strings.FieldsSeq(order) {
				w.Delete(documents[name])
			}
			w.WaitAllGone()
			Expect(w.Account()).To(Equal(before))
		},
		Entry("with what is needed first", "group zone router service resource"),
		Entry("with what is needed last", "resource service router zone group"),
		Entry("with the Service and the zone last", "router group resource zone service"),
	)
})
