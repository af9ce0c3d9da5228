//go:build real

package real_test

import (
	"net/http"
	"slices"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

func helloFrom(app string) OmegaMatcher { return Equal("Hello from " + app + "\n") }

func resolving(from *testbed.Host, name string) func() error {
	return func() error {
		_, err := from.Lookup(name)
		return err
	}
}

var _ = Describe("Traefik's hostnames, under Shared,", Ordered, ContinueOnFailure, func() {
	var (
		s   site
		dev *testbed.Laptop
	)
	host := func(name string) string { return name + "." + testenv.ZoneDomain }
	BeforeAll(func() {
		s, dev = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("devs")
		s.runTraefik()
		s.serve("wiki")
		s.serve("payroll")
		s.Apply("{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: traefik}, spec: {gatewayClassName: traefik, listeners: [{name: web, protocol: HTTP, port: 8000}]}}")
		s.route("traefik", "serviceRef: {name: traefik}, hostnamesFrom: [{ingressClassName: internal}, {gatewayRef: {name: traefik}}], access: [{from: [{name: devs}]}]")
	})
	JustAfterEach(s.reportIfFailed)

	It("come and go with their Ingresses", func() {
		s.DeclareIngress("wiki", "", host("wiki"))
		declaredAt := time.Now()
		Eventually(browse(dev.Browser(), "https://"+host("wiki"))).Should(helloFrom("wiki"))
		AddReportEntry("a new Ingress answered after", time.Since(declaredAt))
		expectShut(fetching(laptopIn("guests").Host, at(host("wiki"), 80)))
		s.expectWhy(0, host("wiki"), "--group=devs")
		s.expectWhy(1, "ingress/wiki", "--group=guests")

		s.Kubectl("delete", "ingress", "wiki")
		expectShut(resolving(dev.Host, host("wiki")))
	})

	It("can be wildcards", func() {
		s.DeclareIngress("wiki", "", host("*.preview"))
		Eventually(browse(dev.Browser(), "https://"+host("pr-1.preview"))).Should(helloFrom("wiki"))
	})

	It("include those of the HTTPRoutes that its Gateway has accepted", func() {
		const spec = "parentRefs: [{name: traefik, sectionName: %s}], hostnames: [%s], rules: [{backendRefs: [{name: wiki, port: 80}]}]"
		s.DeclareRoute("refused", "", spec, "missing", host("refused"))
		s.DeclareRoute("docs", "", spec, "web", host("docs"))
		Eventually(dev.Get).WithArguments(at(host("docs"), 80)).Should(helloFrom("wiki"))
		expectShut(resolving(dev.Host, host("refused")))
	})

	It("leave out one that asks for its own audience, and say that Traefik still serves it", func() {
		s.DeclareIngress("payroll", "netbird.io/access-from: guests", host("payroll"))
		Eventually(s.Kubectl).WithArguments("events", "--for=ingress/payroll").Should(And(ContainSubstring("PerHost"), ContainSubstring("still serves it")))
		expectShut(resolving(dev.Host, host("payroll")))
		Eventually(browse(dev.Browser(), "https://"+host("pr-1.preview"), withHost(host("payroll")))).Should(helloFrom("payroll"))
	})
})

var _ = Describe("Traefik's hostnames, under PerHost and behind a ReverseProxy,", Ordered, ContinueOnFailure, func() {
	const domain = "apps.example.test"
	const wiki, payroll = "wiki." + domain, "payroll." + domain
	var (
		s            site
		ada, guest   *testbed.Laptop
		controllerIP string
	)
	refused := Equal("403 Forbidden")
	proxyPod := func() corev1.Pod {
		pods := slices.DeleteFunc(s.Pods(), func(pod corev1.Pod) bool {
			return !strings.HasPrefix(pod.Name, "reverseproxy-") || pod.DeletionTimestamp != nil
		})
		Expect(pods).To(HaveLen(1))
		return pods[0]
	}
	BeforeAll(func() {
		s, guest = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("guests")
		ada = bed.StartLaptopOf(testenv.Must(bed.NetBird.AddPerson(s.Ctx, "ada.staff@example.com", groupIDs["devs"])))
		controllerIP = s.runTraefik()
		s.serve("wiki")
		s.serve("payroll")
		s.DeclareIngress("wiki", "", wiki)
		s.DeclareIngress("payroll", "netbird.io/access-from: guests", payroll)
		s.declare("NetworkResource", "traefik", testenv.ViaProd+", serviceRef: {name: traefik}, hostnamesFrom: [{ingressClassName: internal}], hostAccess: PerHost, access: [{from: [{name: devs}]}]")
		s.Resource("traefik").WaitNotReady(v1alpha1.ReasonNoProxy)
		s.PutCertificate("apps-tls", "*."+domain)
		s.declare("ReverseProxy", "apps", "domain: %s, tlsSecretRef: {name: apps-tls}, image: %q, workloadOverride: {replicas: 1, minReadySeconds: 0, podTemplate: {spec: {nodeSelector: {role: system}}}}", domain, bed.ReverseProxyImage())
		s.ReverseProxy("apps").WaitReady()
		s.Resource("traefik").WaitReady()
	})
	JustAfterEach(s.reportIfFailed)

	It("let a laptop open the wiki, and refuse it payroll by every way", func() {
		Eventually(browse(ada.Browser(), "https://"+wiki)).Should(helloFrom("wiki"))
		Eventually(browse(guest.Browser(), "https://"+payroll)).Should(helloFrom("payroll"))

		expectShut(resolving(ada.Host, payroll))
		address := testenv.Must(guest.Lookup(payroll))[0]
		Expect(browse(ada.Browser(), "https://"+address, withHost(payroll))()).To(refused)
		Expect(browse(ada.Browser(), "https://"+wiki, withHost(payroll))()).To(refused)
		Expect(browse(ada.Browser(), "http://"+wiki, withHost(payroll))()).To(refused)
		Expect(browse(guest.Browser(), "https://"+payroll, withHost(wiki))()).To(refused)
		Expect(browse(ada.Browser(), "https://"+wiki, func(request *http.Request) { request.Header.Set("X-Forwarded-Host", payroll) })()).To(helloFrom("wiki"))

		Expect(browse(s.inside.Browser(), "https://"+controllerIP, withHost(payroll))()).To(helloFrom("payroll"))
		Expect(browse(ada.Browser(), "https://"+controllerIP, withHost(payroll))()).Error().To(HaveOccurred())
		s.expectWhy(0, "ingress/wiki", "--person=ada.staff@example.com")
		s.expectWhy(1, payroll, "--person=ada.staff@example.com")
		s.expectWhy(0, payroll, "--group=guests")
	})

	It("give the app the person's identity, whatever the visitor claims", func() {
		Eventually(browse(ada.Browser(), "https://"+wiki+"/headers", func(request *http.Request) {
			request.Header.Set("X-NetBird-User", "forged@example.com")
			request.Header.Set("X-NetBird-Groups", "forged")
		})).Should(And(ContainSubstring("X-Netbird-User: ada.staff@example.com\r"), MatchRegexp(`X-Netbird-Groups: .*devs`), Not(ContainSubstring("forged"))))
	})

	It("close a host to a group that its Ingress no longer names", func() {
		s.DeclareIngress("wiki", `netbird.io/access-from: "devs, guests"`, wiki)
		Eventually(browse(guest.Browser(), "https://"+wiki)).Should(helloFrom("wiki"))
		s.DeclareIngress("wiki", "", wiki)
		editedAt := time.Now()
		// The guest still reaches the proxy, for payroll.
		Eventually(browse(guest.Browser(), "https://"+payroll, withHost(wiki))).Should(refused)
		AddReportEntry("a group that was taken out was refused after", time.Since(editedAt))
		Eventually(browse(ada.Browser(), "https://"+wiki)).Should(helloFrom("wiki"))
	})

	It("warn of a policy that opens Traefik itself", func() {
		s.allow("direct", "traefik", 443)
		Expect(s.Resource("traefik").WaitWarning(v1alpha1.ReasonControllerOpen)).To(ContainSubstring("direct"))
		Eventually(browse(ada.Browser(), "https://"+controllerIP, withHost(payroll))).Should(helloFrom("payroll"))
	})

	It("get a renewed certificate without a restart", func() {
		before, renewed := proxyPod(), testenv.Must(cert.ParseCertsPEM(s.PutCertificate("apps-tls", "*."+domain)))[0].Raw
		// That spares the wait for the kubelet's next look at the Secret.
		s.Kubectl("annotate", "pod", before.Name, "example.com/refresh=1")
		Eventually(func(g Gomega) {
			page, err := ada.Browser().Head("https://" + wiki)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(page.Body.Close()).To(Succeed())
			g.Expect(page.TLS.PeerCertificates[0].Raw).To(Equal(renewed))
		}).Should(Succeed())
		Expect(proxyPod()).To(And(HaveField("UID", before.UID), HaveField("Status.ContainerStatuses", ConsistOf(HaveField("RestartCount", BeZero())))))
	})

	It("are served again after the token's Secret is lost", func() {
		before := s.ReverseProxy("apps").Get().Status.TokenID
		s.Kubectl("delete", "secret", "reverseproxy-apps-token")
		Eventually(s.ReverseProxy("apps").WaitReady).ShouldNot(HaveField("Status.TokenID", before))
		s.Kubectl("rollout", "status", "deployment/reverseproxy-apps", "--timeout=2m")
		s.waitForOldPods()
		rolledAt := time.Now()
		Eventually(browse(ada.Browser(), "https://"+wiki)).Should(helloFrom("wiki"))
		AddReportEntry("after the old pod had gone, the wiki answered within", time.Since(rolledAt))
		Expect(bed.NetBird.ProxyTokens().List(s.Ctx)).To(ContainElement(And(HaveField("ID", before), HaveField("Revoked", true))))
	})

	It("are served through a router that is an exit node too, which lets no laptop pass for the proxy", func() {
		s.route("exit", "address: 0.0.0.0/0, access: [{from: [{name: devs}], ports: [{protocol: All}]}]")
		s.waitForTable(HaveField("Cluster", Not(BeEmpty())))
		impostor := bed.StartLaptop(testbed.LaptopOptions{GroupID: groupIDs["devs"], Hostname: "proxy-impostor"})
		s.Kubectl("delete", "pod", proxyPod().Name)
		s.Kubectl("rollout", "status", "deployment/reverseproxy-apps", "--timeout=2m")
		readyAt := time.Now()
		Eventually(browse(impostor.Browser(), "https://"+wiki)).Should(helloFrom("wiki"))
		AddReportEntry("through an exit node, a new proxy pod served after", time.Since(readyAt))
		Consistently(fetching(impostor.Host, at(controllerIP, 80)), 20*time.Second).Should(MatchError(ContainSubstring("imeout")))
	})

	It("have no port outside the VPN until the proxy is public, and are refused there", func() {
		Expect(s.Kubectl("get", "services", "-o", "name")).NotTo(ContainSubstring("reverseproxy"))
		Expect(s.inside.Connect("tcp", at(proxyPod().Status.PodIP, 8443))).Error().To(MatchError(syscall.ECONNREFUSED))

		s.ReverseProxy("apps").Patch("spec: {public: {type: ClusterIP}}")
		s.ReverseProxy("apps").WaitReady()
		public := "https://" + s.Service("reverseproxy-apps").Get().Spec.ClusterIP
		Eventually(browse(s.inside.Browser(), public, withHost(wiki))).Should(refused)

		By("serving a route, whose self-signed backend needs the check turned off")
		s.declare("Service", "secure", "selector: {app: wiki}, ports: [{port: 443, targetPort: 8443, appProtocol: https}]")
		s.DeclareGateway("open", "public").Patch(`metadata: {annotations: {netbird.io/allow-unauthenticated: "true"}}`)
		route := s.DeclareRoute("blog", "netbird.io/authentication: None", "parentRefs: [{name: open}], hostnames: [blog.%s], rules: [{backendRefs: [{name: secure, port: 443}]}]", domain)
		Expect(s.Published("blog").WaitWarning(v1alpha1.ReasonBackendCertificate)).To(ContainSubstring(v1alpha1.SkipTLSVerifyAnnotation))
		blog := browse(s.inside.Browser(), public, withHost("blog."+domain))
		Eventually(blog).Should(Equal("502 Bad Gateway"))
		route.Patch(`metadata: {annotations: {netbird.io/skip-tls-verify: "true"}}`)
		Eventually(blog).Should(helloFrom("wiki"))
		route.Patch(`metadata: {annotations: {netbird.io/skip-tls-verify: null}}`)
		Eventually(blog).Should(Equal("502 Bad Gateway"))
		route.DeleteAndWait()
	})
})
