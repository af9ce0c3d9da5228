//go:build real

package real_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Default settings, under NetBird's Default policy,", Ordered, ContinueOnFailure, func() {
	var (
		s, tenant site
		dev       *testbed.Laptop
	)
	BeforeAll(func() {
		bed.RestoreDefaultPolicy()
		s, dev = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("devs")
		s.Router("prod").Patch("spec: {egress: {workloadOverride: {replicas: 1, podTemplate: {spec: {nodeSelector: {role: worker}}}}}}")
		tenant = site{bed.NewEnv(), s.inside}
		tenant.runApp("web")
	})
	JustAfterEach(s.reportIfFailed)
	JustAfterEach(tenant.reportIfFailed)
	via := func() string { return "networkRouterRef: {name: prod, namespace: " + s.Namespace + "}" }

	It("let a tenant open its own Service, and close it for a near miss of access-ports", func() {
		tenant.declare("Service", "web", "selector: {app: web}, "+webPorts)
		web := tenant.Service("web")
		ip := web.Patch(fmt.Sprintf("metadata: {annotations: {netbird.io/network-router: %s/prod, netbird.io/access-from: devs}}", s.Namespace)).Spec.ClusterIP
		expectPage(dev.Host, at(ip, 81))
		web.Patch("metadata: {annotations: {netbird.io/acess-ports: '80'}}")
		expectShut(fetching(dev.Host, at(ip, 81)))
		Expect(tenant.Resource("web").WaitWarning(v1alpha1.ReasonPortsLeftOut)).To(ContainSubstring("acess-ports"))
		web.Patch("metadata: {annotations: {netbird.io/acess-ports: null, netbird.io/access-ports: '80'}}")
		expectPage(dev.Host, at(ip, 80))
		Expect(fetching(dev.Host, at(ip, 81))()).NotTo(Succeed())
	})

	It("keep a tenant's egress from a laptop until that is allowed, and then keep other pods from the egress", func() {
		laptopIP, _ := dev.ServeEcho()
		own, stranger := testbed.InsidePod("own", tenant.runApp("own")), testbed.InsidePod("stranger", s.runApp("stranger"))
		tenant.declare("NetworkEgress", "laptop", "%s, target: {ip: {address: %s}}, %s", via(), laptopIP, echoPorts)
		egress := tenant.Egress("laptop")
		echoFrom := func(pod *testbed.Host, network string) func() error {
			return func() error { return pod.Echo(network, at("laptop."+tenant.Namespace+".svc.cluster.local", 7000)) }
		}
		Expect(egress.WaitStalled(v1alpha1.ReasonNotPermitted)).To(ContainSubstring(v1alpha1.AllowedAddressesAnnotation + "=" + laptopIP))
		expectShut(echoFrom(own, "tcp"))

		tenant.Allow(v1alpha1.AllowedAddressesAnnotation, laptopIP)
		Expect(egress.WaitWarning(v1alpha1.ReasonAllToAllPolicy)).To(ContainSubstring(`"Default"`))
		Eventually(echoFrom(stranger, "tcp")).Should(Succeed(), "without enforcement, which is the control")
		enforce := func() {
			egress.WaitReady()
			bed.EnforceIngress(testenv.Object[*networkingv1.NetworkPolicy](s.Env, "networkegress-prod").Get())
		}
		enforce()
		for _, network := range []string{"tcp", "udp"} {
			Eventually(echoFrom(own, network)).Should(Succeed())
			expectShut(echoFrom(stranger, network))
		}
		egress.Patch("spec: {allowFrom: [{namespaceSelector: {}, podSelector: {matchLabels: {app: stranger}}}]}")
		enforce()
		Eventually(echoFrom(stranger, "tcp")).Should(Succeed())
		expectShut(echoFrom(own, "tcp"))
	})

	It("keep a wildcard's name from a tenant's alias", func() {
		ingress := s.expose("ingress", webAccess)
		s.Zone("prod").Patch(fmt.Sprintf("spec: {records: [{name: '*', type: A, content: %s}]}", ingress))
		const login = "login." + testenv.ZoneDomain
		Eventually(dev.Lookup).WithArguments(login).Should(ConsistOf(ingress))
		tenant.declare("Service", "fake", "selector: {app: web}, "+webPorts)
		tenant.declare("NetworkResource", "fake", "%s, serviceRef: {name: fake}, dnsAliases: [login], %s", via(), webAccess)
		tenant.Resource("fake").WaitStalled(v1alpha1.ReasonNotPermitted)
		Eventually(dev.Lookup).WithArguments(tenant.ServiceName("fake")).Should(ConsistOf(tenant.Service("fake").Get().Spec.ClusterIP))
		Expect(dev.Lookup(login)).To(ConsistOf(ingress))
	})

	It("end a grant on time though its object is gone", func() {
		address := at(s.expose("db", ""), 80)
		expiresAt := time.Now().Add(45 * time.Second).Truncate(time.Second)
		s.Declare("AccessPolicy", "grant", "deletionPolicy: Orphan, expiresAt: %q, rules: [{from: [{name: devs}], to: [{resourceRef: {name: db}}], ports: [{port: 80}]}]",
			expiresAt.Format(time.RFC3339))
		s.Policy("grant").WaitReady()
		s.Policy("grant").DeleteAndWait()
		expectPage(dev.Host, address)
		Eventually(fetching(dev.Host, address)).ShouldNot(Succeed())
		AddReportEntry("an orphan's first refused request ended this long after its deadline", time.Since(expiresAt))
		Expect(time.Now()).To(BeTemporally(">", expiresAt))
		expectShut(fetching(dev.Host, address))
	})
})
