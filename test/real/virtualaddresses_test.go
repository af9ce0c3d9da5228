//go:build real

package real_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// useRanges gives the site's router virtual addresses, until the spec ends.
func (s site) useRanges(ranges string) {
	GinkgoHelper()
	s.Router("prod").Patch("spec: {addressRanges: [" + ranges + "]}")
	DeferCleanup(func() { s.Router("prod").Patch("spec: {addressRanges: null}") })
}

var _ = Describe("Virtual addresses:", Ordered, ContinueOnFailure, func() {
	const sharedIP = "10.96.200.200"
	var (
		s   site
		dev *testbed.Laptop
	)
	BeforeAll(func() { s, dev = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("devs") })
	JustAfterEach(s.reportIfFailed)

	It("let one laptop reach, by name, two Services with the same cluster IP in two clusters", func() {
		const westZone = "west.example.internal"
		west := site{Env: bed.StartSecondCluster("west").NewEnv()}
		defer west.reportIfFailed()
		west.Declare("DNSZone", "prod", "domain: %s, distributionGroups: [{name: All}]", westZone)
		west.Declare("NetworkRouter", "prod", "dnsZoneRef: {name: %s}, workloadOverride: {replicas: 1}", westZone)
		west.runApp("west")
		west.waitForPeers(1)
		for app, each := range map[string]site{"web": s, "west": west} {
			each.declare("Service", "web", "clusterIP: %s, selector: {app: %s}, %s", sharedIP, app, webPorts)
			each.route("web", "serviceRef: {name: web}, "+webAccess)
		}
		eastName, westName := at(s.ServiceName("web"), 80), at("web."+west.Namespace+"."+westZone, 80)

		By("going to one cluster under both names, without ranges")
		Eventually(func(g Gomega) {
			page, err := dev.Get(eastName)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(dev.Get(westName)).To(Equal(page))
		}).Should(Succeed())
		Expect(west.Resource("web").WaitWarning(v1alpha1.ReasonAddressOverlap)).To(ContainSubstring("addressRanges"))

		s.useRanges("198.18.1.0/24")
		west.useRanges("198.18.2.0/24")
		expectPage(dev.Host, eastName)
		Eventually(dev.Get).WithArguments(westName).Should(Equal("Hello from west\n"))
		expectPage(dev.Host, eastName)
		expectShut(fetching(dev.Host, at(sharedIP, 80)))
	})

	It("give a Service of our class an address that answers", func() {
		s.useRanges("198.18.1.0/24")
		s.Applyf(`{apiVersion: v1, kind: Service, metadata: {name: lb, annotations: {netbird.io/network-router: prod, netbird.io/access-from: devs, netbird.io/access-ports: http}},
			spec: {type: LoadBalancer, loadBalancerClass: netbird.io/router, allocateLoadBalancerNodePorts: false, selector: {app: web}, %s}}`, webPorts)
		Eventually(s.Service("lb").Get).Should(HaveField("Status.LoadBalancer.Ingress", HaveLen(1)))
		ip := s.Service("lb").Get().Status.LoadBalancer.Ingress[0].IP
		expectPage(dev.Host, at(ip, 80))
		expectPage(s.inside.Host, at(ip, 81))
		expectShut(fetching(dev.Host, at(ip, 81)))
		s.Service("lb").Delete()
		expectShut(fetching(dev.Host, at(ip, 80)))
	})

	It("lead to default/kubernetes, which has no selector", func() {
		s.useRanges("198.18.1.0/24")
		s.Applyf(`{apiVersion: netbird.io/v1alpha1, kind: NetworkResource, metadata: {name: kubernetes, namespace: default},
			spec: {networkRouterRef: {name: prod, namespace: %s}, serviceRef: {name: kubernetes}, via: Virtual, access: [{from: [{name: devs}]}]}}`, s.Namespace)
		api := s.Resource("kubernetes").In("default")
		DeferCleanup(api.DeleteAndWait)
		Expect(api.WaitReady().Status.Addresses).To(ConsistOf(HavePrefix("198.18.1.")))
		Eventually(dev.Kubectl).WithArguments("--server=https://kubernetes.default."+testenv.ZoneDomain, "--insecure-skip-tls-verify",
			"--token="+strings.TrimSpace(s.Kubectl("create", "token", "default")), "version").Should(ContainSubstring("Server Version"))
	})
})
