//go:build real

package real_test

import (
	"fmt"
	"net"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("The plugin, in an account of declared and hand-made access", Ordered, ContinueOnFailure, func() {
	var (
		s       site
		user    testenv.PluginUser
		laptops = map[string]*testbed.Laptop{}
		// sources are the flags that ask about each laptop, and targets what it dials.
		sources = map[string][]string{}
		targets []string
		webIP   string
	)
	byHand := func(name, group, protocol string, to netbirdserver.Rule) {
		to.Enabled, to.Action, to.Protocol, to.Sources = true, "accept", protocol, netbirdserver.IDs{group}
		policy := testenv.Must(s.NetBird.Policies().Create(s.Ctx, netbirdserver.Policy{Name: name, Enabled: true, Rules: []netbirdserver.Rule{to}}))
		DeferCleanup(func() { Expect(s.NetBird.Policies().Delete(s.Ctx, policy.ID)).To(Succeed()) })
	}
	BeforeAll(func() {
		s = newSite(v1alpha1.RouterModePrivileged, 1)
		user = s.plugin()
		qa := testenv.Must(s.NetBird.Groups().Create(s.Ctx, netbirdserver.Group{Name: "qa"})).ID
		s.Allow(v1alpha1.AllowedAddressesAnnotation, "*")
		s.Zone("prod").Patch("spec: {distributionGroups: [{name: devs}]}")

		webIP = s.expose("web", webAccess)
		closedIP := s.expose("closed", "groups: [{name: qa}]")
		podIP := s.runApp("other")
		s.route("pod", "address: %s, access: [{from: [{name: qa}], ports: [{port: 8080}]}]", podIP)
		s.declare("Service", "empty", "selector: {app: none}, ports: [{port: 80}]")
		s.route("empty", "serviceRef: {name: empty}, access: [{from: [{name: All}]}]")
		s.declare("Service", "headless", "clusterIP: None, selector: {app: web}, ports: [{port: 8080}]")
		s.route("headless", "serviceRef: {name: headless}, %s", podAccess)
		s.declare("AccessPolicy", "over", "expiresAt: '2020-01-01T00:00:00Z', rules: [{from: [{name: devs}], to: [{resourceRef: {name: closed}}], ports: [{port: 80}]}]")
		byHand("by hand", qa, "tcp", netbirdserver.Rule{Ports: []string{"81"}, DestinationResource: &netbirdserver.ResourceRef{ID: s.RemoteResource("web").ID, Type: "host"}})

		person := testenv.Must(s.NetBird.AddPerson(s.Ctx, "bo@example.com", groupIDs["devs"], qa))
		laptops["dev"], sources["dev"] = laptopIn("devs"), []string{"--group", "devs"}
		laptops["tester"], sources["tester"] = bed.StartLaptop(testbed.LaptopOptions{GroupID: qa}), []string{"--group", "qa"}
		laptops["bo"], sources["bo"] = bed.StartLaptopOf(person), []string{"--person", "bo@example.com"}
		targets = []string{
			at(webIP, 80), at(webIP, 81), at(s.ServiceName("web"), 80), at(s.ServiceName("web"), 81), at(closedIP, 80), at(podIP, 8080), at(podIP, 8081),
			at(s.Service("empty").Get().Spec.ClusterIP, 80), at("headless."+s.Namespace+".svc.cluster.local", 8080),
		}
		expectPage(laptops["dev"].Host, at(webIP, 80))
	})
	JustAfterEach(s.reportIfFailed)

	It("why agrees with the packets for every source and target", func() {
		outcomes := map[bool]int{}
		for name, laptop := range laptops {
			for _, target := range targets {
				host, port, _ := net.SplitHostPort(target)
				answer := user.Run(append([]string{"why", host, "--port", port}, sources[name]...)...)
				Expect(answer.Status).To(BeElementOf(0, 1), "%s to %s:\n%s%s", name, target, answer.Stdout, answer.Stderr)
				if outcomes[answer.Status == 0]++; answer.Status == 0 {
					Eventually(fetching(laptop.Host, target)).Should(Succeed(), "%s to %s:\n%s", name, target, answer.Stdout)
				} else {
					Expect(fetching(laptop.Host, target)()).NotTo(Succeed(), "%s to %s:\n%s", name, target, answer.Stdout)
				}
			}
		}
		AddReportEntry("Pairs", fmt.Sprintf("%d reachable, %d not", outcomes[true], outcomes[false]))
		Expect(outcomes).To(Equal(map[bool]int{true: 11, false: 16}))
	})

	It("diff finds nothing to do at rest, and access lists both kinds of policy", func() {
		declared := s.Kubectl("get", "networkrouters,dnszones,services", "-o", "yaml")
		Expect(user.Pipe(declared, "diff", "-f", "-", "--prune=false")).To(HaveField("Stdout", "No changes.\n"))
		Expect(user.Run("access", "-n", s.Namespace, "--target", "web").Stdout).To(MatchRegexp(`(?s)devs .*NetworkResource .*qa .*81/TCP .*by hand`))
	})

	It("a repair's Event names who made the change", func() {
		testenv.Must(s.NetBird.Policies().Edit(s.Ctx, s.RemotePolicies("networkresource-headless")[0].ID, func(p *netbirdserver.Policy) { p.Rules[0].Ports = []string{"22"} }))
		Eventually(s.Policy("networkresource-headless").Events).WithTimeout(7 * time.Minute).Should(ContainElement(HaveField("Message", MatchRegexp(`in NetBird by ".+": put back ports from .*22`))))
	})
})
