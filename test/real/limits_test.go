//go:build real

package real_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
)

// These hold the docs to what NetBird's client does by itself, and are the controls of the agent's specs. If one fails on a newer client, a limit may have gone.
var _ = DescribeTableSubtree("What outlasts a revocation without the agent, in mode", Ordered, ContinueOnFailure, func(mode v1alpha1.RouterMode) {
	var (
		s   site
		dev *testbed.Laptop
	)
	BeforeAll(func() {
		s, dev = newSiteWith(routerSpec{mode: mode, replicas: 1, agent: withoutAgent}), laptopIn("devs")
	})
	JustAfterEach(s.reportIfFailed)

	It("an open connection ends with the last access to its target", func() {
		otherIP, ip := s.expose("other", webAccess), s.expose("db", "")
		s.allow("today", "db", 7000)
		connection := openConnection(dev, at(ip, 7000))
		expiresAt := s.expireSoon("today")
		var lastEcho time.Time
		Eventually(func() error {
			err := connection.Echo()
			if err == nil {
				lastEcho = time.Now()
			}
			return err
		}).WithPolling(10 * time.Millisecond).ShouldNot(Succeed())
		AddReportEntry(fmt.Sprint("An open connection's last answer after expiresAt, ", mode), lastEcho.Sub(expiresAt).Round(10*time.Millisecond))
		expectShut(connection.Echo)
		expectPage(dev.Host, at(otherIP, 80))
	})

	// openConnectionPastExpiry leaves the laptop its access to another port of the target.
	openConnectionPastExpiry := func() (connection testbed.Connection, ip string) {
		ip = s.expose("db", "access: [{from: [{name: devs}], ports: [{port: 80}]}]")
		s.allow("today", "db", 7000)
		connection = openConnection(dev, at(ip, 7000))
		s.expireSoon("today")
		expectShut(func() error { return dev.Echo("tcp", at(ip, 7000)) })
		return connection, ip
	}
	if mode == v1alpha1.RouterModeRootless {
		It("an open connection ends though another port of its target is open", func() {
			connection, ip := openConnectionPastExpiry()
			expectShut(connection.Echo)
			expectPage(dev.Host, at(ip, 80))
		})
	} else {
		It("an open connection lasts while another port of its target is open, until the router is restarted", func() {
			connection, ip := openConnectionPastExpiry()
			Consistently(connection.Echo, staysShut).Should(Succeed())
			s.restartRouter(1)
			expectPage(dev.Host, at(ip, 80))
			expectShut(connection.Echo)
		})
	}

	It("a domain's old address stays open, until the router is restarted", func() {
		oldIP, newIP := s.runApp("web"), s.runApp("next")
		s.declare("Service", "pods", "clusterIP: None, selector: {app: web}, ports: [{port: 8080}]")
		s.route("pods", "serviceRef: {name: pods}, "+podAccess)
		Expect(s.Resource("pods").WaitWarning(v1alpha1.ReasonNoAgent)).To(ContainSubstring("stays open"))
		name := s.ServiceName("pods")
		expectPage(dev.Host, at(name, 8080))

		s.Service("pods").Patch("spec: {selector: {app: next}}")
		Eventually(dev.Lookup).WithArguments(name).Should(ConsistOf(newIP))
		Eventually(dev.Get).WithArguments(at(name, 8080)).Should(Equal("Hello from next\n"))
		Eventually(dev.Get).WithArguments(at(oldIP, 8080)).MustPassRepeatedly(25).Should(servePage)

		s.restartRouter(1)
		Eventually(dev.Get).WithArguments(at(name, 8080)).Should(Equal("Hello from next\n"))
		expectShut(fetching(dev.Host, at(oldIP, 8080)))
		expectPage(s.inside.Host, at(oldIP, 8080))
	})
},
	Entry("Privileged", v1alpha1.RouterModePrivileged),
	Entry("NetAdmin", v1alpha1.RouterModeNetAdmin),
	Entry("Rootless", v1alpha1.RouterModeRootless),
)
