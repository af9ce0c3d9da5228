//go:build real

package real_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const (
	// pageAccess keeps a laptop's route to a target whose other port is taken away. NetBird's client then ends nothing by itself.
	pageAccess = "access: [{from: [{name: devs}], ports: [{port: 80}]}]"
	devs       = "{name: devs}"
)

var _ = DescribeTableSubtree("The agent ends access, in", Ordered, ContinueOnFailure, func(router routerSpec, used firewall) {
	var (
		s             site
		dev           *testbed.Laptop
		dbIPs, webIPs []string
	)
	BeforeAll(func() {
		s, dev = newSiteWith(router), laptopIn("devs")
		Expect(s.Kubectl("logs", s.RouterPods("prod")[0].Name)).To(ContainSubstring("creating an " + used.name + " firewall manager"))
		Expect(s.agent().Status("CapEff")).To(Equal("0000000000001000"), "it should have only NET_ADMIN")
		dbIPs, webIPs = s.exposeBoth("db", pageAccess), s.exposeBoth("web", webAccess)
	})
	JustAfterEach(s.reportIfFailed)
	hasGrant := func(policy string) OmegaMatcher {
		return HaveField("Grants", ContainElement(HaveField("Policy", HaveSuffix("/"+policy))))
	}

	It("when a grant is removed, at both ends, and leaves every other connection", func() {
		s.allowEcho("today", devs, "db", "")
		ending, others := openFlows(dev, dbIPs), openFlows(dev, webIPs)
		s.waitForTable(hasGrant("today"))
		Eventually(s.sessionsOnWeb).Should(Equal(4))
		s.Policy("today").Delete()
		ending.expectEnded("a deletion", time.Now())
		Eventually(s.sessionsOnWeb).Should(Equal(2))
		others.expectOpen()
		expectPages(dev.Host, 80, dbIPs...)
	})

	It("of a laptop that misses the first keep-alives", func() {
		s.allowEcho("today", devs, "db", "")
		ending := openFlows(dev, dbIPs)
		s.waitForTable(hasGrant("today"))
		fromEcho := []string{"-p", "tcp", "--sport", "7000"}
		lost := []func() int{dev.Drop(fromEcho...), dev.DropIPv6(fromEcho...)}
		s.Policy("today").Delete()
		for _, count := range lost {
			Eventually(count).Should(BeNumerically(">", 0))
		}
		dev.StopDropping()
		ending.expectEnded("a loss of packets", time.Now())
	})

	It("of a laptop that is newer than the operator's last listing, once that shows it to have no other access", func() {
		s.allowEcho("always", "{name: guests}", "db", "")
		s.allowEcho("today", devs, "db", "")
		s.waitForTable(And(hasGrant("always"), hasGrant("today")))
		ending, others := openFlows(laptopIn("devs"), dbIPs), openFlows(laptopIn("guests"), dbIPs)
		s.Policy("today").DeleteAndWait()
		s.waitForTable(Not(hasGrant("today")))
		Eventually(func() (*table.Table, error) {
			s.poll("NetworkResource", "db")
			s.poll("NetworkRouter", "prod")
			return table.Decode(s.tableSecret().Get().Data[table.Key])
		}).WithPolling(time.Second).Should(HaveField("AwaitsListing()", false))
		ending.expectEnded("the listing that shows a new laptop", time.Now())
		others.expectOpen()
	})

	It("when a rule loses a port, also on a domain that only the pod can resolve", func() {
		s.declare("Service", "wiki", dualStack+"selector: {app: web}, "+webPorts)
		domain := "wiki." + s.Namespace + ".corp.test"
		s.route("wiki", "address: %s, %s", domain, webAccess)
		ips := s.Service("wiki").Get().Spec.ClusterIPs
		s.waitForTable(hasGrant("networkresource-wiki"))
		Eventually(dev.LookupBoth).WithArguments(domain).Should(ConsistOf(ips))
		ending, others := openFlows(dev, ips), openFlows(dev, webIPs)
		s.Resource("wiki").Patch("spec: {" + pageAccess + "}")
		ending.expectEnded("an edit", time.Now())
		others.expectOpen()
		expectPages(dev.Host, 80, ips...)
	})

	It("when a peer leaves its group, and leaves the other members", func() {
		colleague, oncall := laptopIn("devs"), s.AddGroup("oncall-"+s.Namespace)
		DeferCleanup(func() { Eventually(s.NetBird.Groups().Delete).WithArguments(s.Ctx, oncall.ID).Should(Succeed()) })
		s.allowEcho("oncall", "{id: "+oncall.ID+"}", "db", "")
		s.setMembers(oncall.ID, dev, colleague)
		ending, others := openFlows(dev, dbIPs), openFlows(colleague, dbIPs)
		s.waitForTable(Satisfy(func(t *table.Table) bool {
			return slices.ContainsFunc(t.Grants, func(grant table.Grant) bool {
				return strings.HasSuffix(grant.Policy, "/oncall") && len(t.Groups[grant.Groups[0]]) == 2
			})
		}))
		s.setMembers(oncall.ID, colleague)
		ending.expectEnded("the listing that shows a peer gone from its group", time.Now())
		others.expectOpen()
		expectPages(dev.Host, 80, dbIPs...)
	})

	It("to the address of a pod that leaves a headless Service, unless another resource holds it", func() {
		s.runApp("next")
		DeferCleanup(s.pod("next").DeleteAndWait)
		oldIPs, newIPs := s.podIPs("web"), s.podIPs("next")
		s.declare("Service", "pods", dualStack+"clusterIP: None, selector: {app: web}, ports: [{port: 8080}]")
		s.route("pods", "serviceRef: {name: pods}, access: [{from: [{name: devs}], ports: [{port: 8080}, {port: 7000}, {port: 7000, protocol: UDP}]}]")
		name := "pods." + s.Namespace + ".svc.cluster.local"
		Eventually(dev.LookupBoth).WithArguments(name).Should(ConsistOf(oldIPs))
		ending := openFlows(dev, oldIPs)
		s.waitForTable(HaveField("Resources", ContainElement(HaveField("Members", HaveLen(2)))))

		s.Service("pods").Patch("spec: {selector: {app: next}}")
		ending.expectEnded("a pod left its Service", time.Now())
		expectAllShut(dev.Host, 8080, oldIPs...)
		expectPages(s.inside.Host, 8080, oldIPs...)
		Eventually(dev.LookupBoth).WithArguments(name).Should(ConsistOf(newIPs))
		expectPages(dev.Host, 8080, newIPs...)

		for i, ip := range oldIPs {
			s.route(fmt.Sprint("host-", i), "address: %q, access: [{from: [{name: devs}], ports: [{port: 8081}]}]", ip)
		}
		expectPages(dev.Host, 8081, oldIPs...)
		expectAllShut(dev.Host, 8080, oldIPs...)
	})

	It("to the cluster through an exit node, which leads out of it", func() {
		bed.StartOutside()
		guest := laptopIn("guests")
		s.declare("Service", "private", dualStack+"selector: {app: web}, "+webPorts)
		privateIPs, nodeIPs := s.Service("private").Get().Spec.ClusterIPs, []string{s.inside.IPv4, s.inside.IPv6}
		expectAllShut(guest.Host, 8080, testbed.OutsideAddresses...)
		for i, route := range []string{"0.0.0.0/0", "::/0"} {
			s.route(fmt.Sprint("exit-", i), "address: %q, access: [{from: [{name: guests}], ports: [{protocol: All}]}]", route)
		}
		s.poll("NetworkRouter", "prod")
		expectPages(guest.Host, 8080, testbed.OutsideAddresses...)

		expectAllShut(guest.Host, 80, slices.Concat(privateIPs, webIPs)...)
		expectAllShut(guest.Host, 8080, s.podIPs("web")...)
		const kubeletPort = 10250
		expectAllShut(guest.Host, kubeletPort, nodeIPs...)
		expectPages(s.inside.Host, 80, privateIPs...)
		for _, ip := range nodeIPs {
			Expect(testenv.Must(bed.Nodes["worker-a"].Connect("tcp", at(ip, kubeletPort))).Close()).To(Succeed())
		}
		expectPages(dev.Host, 80, webIPs...)
		openFlows(dev, webIPs).expectOpen()
		s.expectWhy(1, "private", "--group=guests")

		// Nothing is sent to these. They are in the set that has just kept the others out.
		agent := s.agent()
		for set, addresses := range map[string][]string{"closed4": {"169.254.0.0", "169.254.255.255", privateIPs[0]}, "closed6": {"fe80::1", privateIPs[1]}} {
			for _, address := range addresses {
				Expect(agent.SetHas("netbird-agent-filter", set, netip.MustParseAddr(address))).To(BeTrue(), address)
			}
		}
		Expect(agent.SetHas("netbird-agent-filter", "closed4", netip.MustParseAddr(testbed.OutsideAddresses[0]))).To(BeFalse())
	})

	It("before the router's client has heard of the revocation", func() {
		s.allowEcho("today", devs, "db", "")
		ending, others := openFlows(dev, dbIPs), openFlows(dev, webIPs)
		s.waitForTable(hasGrant("today"))
		bed.BlockManagement()
		s.Policy("today").DeleteAndWait()
		s.waitForTable(Not(hasGrant("today")))
		ending.expectEnded("a deletion that the client has not heard of", time.Now())
		expectAllShut(dev.Host, 7000, dbIPs...)
		others.expectOpen()
		expectPages(dev.Host, 80, dbIPs...)

		By("giving it back, which works only because the client still has the old rule")
		s.allowEcho("today", devs, "db", "")
		openFlows(dev, dbIPs).expectOpen()
	})

	It("at a deadline while the operator and NetBird's server are down, and leaves what another policy gives", func() {
		expiresAt := time.Now().Add(25 * time.Second).Truncate(time.Second)
		deadline := fmt.Sprintf("expiresAt: %q", expiresAt.Format(time.RFC3339))
		s.allowEcho("today", devs, "db", deadline)
		s.allowEcho("twice", devs, "web", deadline)
		ending, others := openFlows(dev, dbIPs), openFlows(dev, webIPs)
		Eventually(dev.Peers).Should(ContainElement(HaveField("ConnectionType", "P2P")))
		s.waitForTable(And(hasGrant("today"), hasGrant("twice")))
		start := bed.StopOperator()
		bed.StopNetBird()
		ending.expectOpen()

		ending.expectEnded("a deadline, with all else down", expiresAt)
		Expect(time.Now()).To(BeTemporally(">", expiresAt))
		for _, ip := range dbIPs {
			Expect(dev.Echo("tcp", at(ip, 7000))).To(MatchError(syscall.ECONNREFUSED))
			Expect(dev.Echo("udp", at(ip, 7000))).NotTo(Succeed())
		}
		others.expectOpen()
		openFlows(dev, webIPs).expectOpen()
		expectPages(dev.Host, 80, dbIPs...)

		By("having the operator delete the policy before the router's client is connected again")
		bed.BlockManagement()
		bed.StartNetBird()
		start()
		s.waitForTable(Not(hasGrant("today")))
		expectAllShut(dev.Host, 7000, dbIPs...)
		openFlows(dev, webIPs).expectOpen()
	})
}, eachKernelRouter())
