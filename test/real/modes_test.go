//go:build real

package real_test

import (
	"net/netip"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
)

var _ = DescribeTableSubtree("A router in mode", Ordered, ContinueOnFailure, func(mode v1alpha1.RouterMode) {
	var (
		s     site
		dev   *testbed.Laptop
		webIP string
	)
	BeforeAll(func() {
		s, dev = newSite(mode, 1), laptopIn("devs")
		webIP = s.expose("web", webAccess)
	})
	JustAfterEach(s.reportIfFailed)

	It("serves a page by the Service's name", func() {
		Eventually(dev.Try).WithArguments("busybox", "timeout", "3", "busybox", "wget", "-qO-", "http://"+s.ServiceName("web")).Should(servePage)
	})

	It("carries TCP and UDP, by name and by address", func() {
		for _, host := range []string{s.ServiceName("web"), webIP} {
			Eventually(dev.Echo).WithArguments("tcp", at(host, 7000)).Should(Succeed())
			Eventually(dev.Echo).WithArguments("udp", at(host, 7000)).Should(Succeed())
		}
	})

	It("carries IPv6", func() {
		s.declare("Service", "six", "ipFamilies: [IPv6], selector: {app: web}, "+webPorts)
		s.route("six", "serviceRef: {name: six}, "+webAccess)
		ip := s.Service("six").Get().Spec.ClusterIP
		expectPage(s.inside.Host, at(ip, 80))
		expectPage(dev.Host, at(ip, 80))
		Eventually(dev.Echo).WithArguments("udp", at(ip, 7000)).Should(Succeed())
		Eventually(dev.Try).WithArguments("busybox", "timeout", "3", "busybox", "wget", "-qO-", "http://"+s.ServiceName("six")).Should(servePage)
	})

	It("carries TCP and UDP to virtual addresses of both families", func() {
		s.Resource("web").Patch("spec: {via: ClusterIP}")
		s.useRanges(`198.18.1.0/24, "fd00:18:1::/112"`)
		s.declare("Service", "both", "ipFamilyPolicy: RequireDualStack, selector: {app: web}, "+webPorts)
		s.route("both", "serviceRef: {name: both}, via: Virtual, "+webAccess)
		addresses := s.Resource("both").Get().Status.Addresses
		Expect(addresses).To(ConsistOf(HavePrefix("198.18.1."), HavePrefix("fd00:18:1::")))
		for _, host := range append(addresses, s.ServiceName("both")) {
			expectPage(dev.Host, at(host, 80))
			Eventually(dev.Echo).WithArguments("udp", at(host, 7000)).Should(Succeed())
		}
	})

	It("reaches a headless Service's pod by the Service's name", func() {
		s.declare("Service", "pods", "clusterIP: None, selector: {app: web}, ports: [{port: 80, targetPort: 8080}]")
		s.route("pods", "serviceRef: {name: pods}, access: [{from: [{name: devs}]}]")
		expectPage(dev.Host, at(s.ServiceName("pods"), 8080))
	})

	It("reaches a CIDR", func() {
		podIP := s.runApp("web")
		expectShut(fetching(dev.Host, at(podIP, 8080)))
		s.route("range", "address: %s, %s", netip.PrefixFrom(netip.MustParseAddr(podIP), 24).Masked(), podAccess)
		expectPage(dev.Host, at(podIP, 8080))
	})

	It("reaches a domain that only the cluster can resolve", func() {
		s.declare("Service", "wiki", "selector: {app: web}, "+webPorts)
		domain := "wiki." + s.Namespace + ".corp.test"
		expectShut(fetching(dev.Host, at(domain, 80)))
		s.route("wiki", "address: %s, %s", domain, webAccess)
		expectPage(dev.Host, at(domain, 80))
	})

	It("gives nothing on a port outside the policy", func() {
		expectPage(dev.Host, at(webIP, 80))
		Consistently(fetching(dev.Host, at(webIP, 81)), staysShut).ShouldNot(Succeed())
		Consistently(dev.Echo, staysShut).WithArguments("udp", at(webIP, 7001)).ShouldNot(Succeed())

		s.declare("AccessPolicy", "more", "rules: [{from: [{name: devs}], to: [{resourceRef: {name: web}}], ports: [{port: 81}, {port: 7001, protocol: UDP}]}]")
		expectPage(dev.Host, at(webIP, 81))
		Eventually(dev.Echo).WithArguments("udp", at(webIP, 7001)).Should(Succeed())
	})

	It("gives nothing to a group outside the policy", func() {
		guest := laptopIn("guests")
		lobbyIP := s.expose("lobby", "access: [{from: [{name: guests}]}]")
		expectPage(guest.Host, at(lobbyIP, 80))
		expectPage(dev.Host, at(webIP, 80))
		Consistently(fetching(guest.Host, at(webIP, 80)), staysShut).ShouldNot(Succeed())
	})

	It("ends access at expiresAt", func() {
		ip := s.expose("audit", "")
		s.allow("today", "audit", 80)
		expectPage(dev.Host, at(ip, 80))
		s.expireSoon("today")
		s.Policy("today").WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionTrue, v1alpha1.ReasonExpired)
		expectShut(fetching(dev.Host, at(ip, 80)))
		expectPage(dev.Host, at(webIP, 80))
	})

	It("ends access with the Service, so that the next one at its address is not open", func() {
		ip := s.expose("old", webAccess)
		expectPage(dev.Host, at(s.ServiceName("old"), 80))
		s.Service("old").DeleteAndWait()
		s.Resource("old").WaitNotReady(v1alpha1.ReasonServiceNotFound)

		s.declare("Service", "private", "clusterIP: %s, selector: {app: web}, %s", ip, webPorts)
		expectPage(s.inside.Host, at(ip, 80))
		expectShut(fetching(dev.Host, at(ip, 80)))
		expectPage(dev.Host, at(webIP, 80))
	})
},
	Entry("Privileged", v1alpha1.RouterModePrivileged),
	Entry("NetAdmin", v1alpha1.RouterModeNetAdmin),
	Entry("Rootless", v1alpha1.RouterModeRootless),
)
