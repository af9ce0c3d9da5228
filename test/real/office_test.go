//go:build real

package real_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("An office behind a peer of its own", Ordered, ContinueOnFailure, func() {
	const viaOffice = "networkRouterRef: {name: office}"
	var (
		s            site
		gateway, dev *testbed.Laptop
		gateways     netbirdserver.Group
	)
	server, page := at(testbed.OfficeServer, 8080), HavePrefix("Hello from files")
	BeforeAll(func() {
		s = site{Env: bed.NewEnv()}
		gateways = testenv.Must(bed.NetBird.Groups().Create(s.Ctx, netbirdserver.Group{Name: "office-gateways"}))
		DeferCleanup(bed.NetBird.Groups().Delete, s.Ctx, gateways.ID)
		gateway, dev = bed.StartOffice(gateways.ID), laptopIn("devs")
		s.declare("NetworkRouter", "office", "existingPeers: {groups: [{name: office-gateways}]}")
		s.declare("NetworkResource", "lan", viaOffice+", address: %s, "+podAccess, testbed.OfficeSubnet)
	})
	JustAfterEach(s.reportIfFailed)

	It("is routed with no pod and no key", func() {
		Expect(s.Router("office").WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(1))
		Eventually(dev.Get).WithArguments(server).Should(page)
		expectShut(fetching(dev.Host, at(testbed.OfficeServer, 8081)))
		expectShut(fetching(laptopIn("guests").Host, server))
		Expect(s.Kubectl("get", "pods,deployments,secrets,setupkeys,groups.netbird.io", "-o", "name")).To(BeEmpty())
		s.expectWhy(0, "lan", "--group=devs", "--port=8080")
		s.expectWhy(1, "lan", "--group=guests")
	})

	It("has its names looked up at its DNS server, once a policy opens that", func() {
		const name = "files." + testbed.OfficeDomain
		lookup := func() error {
			_, err := dev.Lookup(name)
			return err
		}
		s.declare("NameserverGroup", "corp", "domains: [%s], servers: [{address: %s}], distributionGroups: [{name: devs}]", testbed.OfficeDomain, testbed.OfficeServer)
		group := s.Nameservers("corp")
		Expect(group.WaitWarning(v1alpha1.ReasonServerUnreachable)).To(ContainSubstring("no policy lets devs reach"))
		expectShut(lookup)
		s.expectWhy(1, "nameservergroup/corp", "--group=devs")

		s.declare("AccessPolicy", "dns", "rules: [{from: [{name: devs}], to: [{resourceRef: {name: lan}}], ports: [{port: 53, protocol: UDP}]}]")
		Eventually(dev.Get).WithArguments(at(name, 8080)).Should(page)
		Eventually(group.Get).Should(HaveField("Status.Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition)))))
		s.expectWhy(0, "nameservergroup/corp", "--group=devs")

		group.DeleteAndWait()
		expectShut(lookup)
	})

	It("is not Ready while its peer is away", func() {
		testenv.Must(gateway.NetBird("down"))
		Eventually(func() []metav1.Condition {
			s.poll("NetworkRouter", "office")
			return s.Router("office").Get().Status.Conditions
		}).Should(ContainElement(HaveField("Reason", v1alpha1.ReasonNoConnectedPeers)))
		testenv.Must(gateway.NetBird("up"))
		Eventually(dev.Get).WithArguments(server).Should(page)
		s.poll("NetworkRouter", "office")
		s.Router("office").WaitReady()
	})

	It("keeps its peer and its group when the router is deleted", func() {
		s.Router("office").DeleteAndWait()
		expectShut(fetching(dev.Host, server))
		Expect(testenv.Must(bed.NetBird.Groups().Get(s.Ctx, gateways.ID))).To(And(HaveField("Name", "office-gateways"), HaveField("Peers", HaveLen(1))))
	})
})

var _ = Describe("A Service of one cluster", func() {
	It("is used by another's pods through an egress", func() {
		east := newSite(v1alpha1.RouterModePrivileged, 1)
		defer east.reportIfFailed()
		north := site{Env: bed.StartSecondCluster("north").NewEnv()}
		defer north.reportIfFailed()
		north.declare("Group", "north-pods", "name: north-pods")
		north.declare("NetworkRouter", "prod", "networkName: north, workloadOverride: {replicas: 1}, egress: {groups: [{localRef: {name: north-pods}}], workloadOverride: {replicas: 1}}")
		north.declare("NetworkEgress", "web", "%s, target: {fqdn: {hostname: %s}}, ports: [{name: http, port: 80}]", testenv.ViaProd, east.ServiceName("web"))
		north.Egress("web").WaitReady()
		app, local := testbed.InsidePod("app", north.runApp("app")), at(north.Service("web").Get().Spec.ClusterIP, 80)
		expectShut(fetching(app, local))

		east.expose("web", "access: [{from: [{name: north-pods}], ports: [{port: 80}]}]")
		expectPage(app, local)
	})
})
