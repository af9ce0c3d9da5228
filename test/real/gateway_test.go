//go:build real

package real_test

import (
	"crypto/sha256"
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("An HTTPRoute, under NetBird's Default policy,", Ordered, ContinueOnFailure, func() {
	const spec = "parentRefs: [{name: %s}], hostnames: [%s." + testenv.ProxyDomain + "], rules: [{backendRefs: [{name: web, port: 80}]}%s]"
	var (
		s     site
		proxy testbed.ReverseProxy
	)
	urlOf := func(name, path string) string { return "https://" + name + "." + testenv.ProxyDomain + path }
	visit := func(browser *http.Client, name, path string) func() (string, error) {
		return browse(browser, urlOf(name, path))
	}
	loginPage := ContainSubstring(`name="password"`)
	addPerson := func(email, group string) netbirdserver.Person {
		return testenv.Must(bed.NetBird.AddPerson(s.Ctx, email, groupIDs[group]))
	}
	signIn := func(name string, person netbirdserver.Person) (*http.Client, string) {
		GinkgoHelper()
		browser := proxy.Browser()
		Eventually(visit(browser, name, "/")).Should(loginPage)
		return browser, testenv.Must(readPage(testbed.SignIn(browser, testenv.Must(browser.Get(urlOf(name, "/"))), person)))
	}
	notFound := Equal("404 Not Found")

	BeforeAll(func() {
		bed.RestoreDefaultPolicy()
		s, proxy = newSite(v1alpha1.RouterModePrivileged, 1), bed.StartReverseProxy()
		s.declare("Service", "web", "selector: {app: web}, "+webPorts)
		s.DeclareGateway("internet", "public")
	})
	JustAfterEach(s.reportIfFailed)

	It("is published behind a login, and withdrawn again", func() {
		route := s.DeclareRoute("shop", "netbird.io/access-from: devs", spec, "internet", "shop", "")
		s.WaitProgrammed("shop")
		member, _ := signIn("shop", addPerson("carol@example.com", "devs"))
		Eventually(visit(member, "shop", "/")).Should(servePage)
		_, refusal := signIn("shop", addPerson("dan@example.com", "guests"))
		Expect(refusal).To(Equal("403 Forbidden"))
		s.expectWhy(0, "httproute/shop", "--person", "carol@example.com")
		s.expectWhy(1, "httproute/shop", "--person", "dan@example.com")

		route.DeleteAndWait()
		Eventually(visit(member, "shop", "/")).Should(notFound)
	})

	It("ends the session of a person who is blocked, is deleted or whose group is taken out, and keeps the dashboard's settings", func() {
		route := s.DeclareRoute("crm", "netbird.io/access-from: 'devs, guests'", spec, "internet", "crm", "")
		s.WaitProgrammed("crm")
		testenv.Must(bed.NetBird.ProxyServices().Edit(s.Ctx, s.Published("crm").Get().Status.Services[0].ID, func(service *netbirdserver.ProxyService) {
			service.Targets[0].Options.CustomHeaders = map[string]string{"X-Env": "prod"}
		}))
		stays, blocked, deleted, guest := addPerson("fay@example.com", "devs"), addPerson("gus@example.com", "devs"), addPerson("hal@example.com", "devs"), addPerson("ida@example.com", "guests")
		// Other specs leave people in these groups, so a count would not show that a poll has seen these.
		seen := func() [][]byte {
			return slices.Collect(slices.Chunk(s.Published("crm").Get().Status.Visitors[0].People, 4))
		}
		for _, person := range []netbirdserver.Person{stays, blocked, deleted, guest} {
			digest := sha256.Sum256([]byte(person.ID))
			Eventually(seen).Should(ContainElement(digest[:4]))
		}

		for _, loss := range []struct {
			name   string
			person netbirdserver.Person
			cause  func()
		}{
			{"blocked", blocked, func() { Expect(bed.NetBird.BlockUser(s.Ctx, blocked.ID)).To(Succeed()) }},
			{"deleted", deleted, func() { Expect(bed.NetBird.DeleteUser(s.Ctx, deleted.ID)).To(Succeed()) }},
			{"left out", guest, func() { route.Patch("metadata: {annotations: {netbird.io/access-from: devs}}") }},
		} {
			browser, _ := signIn("crm", loss.person)
			Eventually(visit(browser, "crm", "/")).Should(servePage)
			// Without a session, the proxy sends the visitor to sign in.
			browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
			signedOut := Equal("302 Found")
			loss.cause()
			lostAt := time.Now()
			Eventually(visit(browser, "crm", "/")).Should(signedOut)
			AddReportEntry("the session of one who is "+loss.name+" ended after", time.Since(lostAt))
			s.Published("crm").WaitReady()
			Expect(visit(browser, "crm", "/")()).To(signedOut)
		}
		browser, _ := signIn("crm", stays)
		Eventually(visit(browser, "crm", "/")).Should(servePage)
		Expect(s.ProxyServices()).To(ConsistOf(HaveField("Targets", ConsistOf(HaveField("Options.CustomHeaders", HaveKeyWithValue("X-Env", "prod"))))))
	})

	It("sends each path to its backend, with no login while the Gateway allows that", func() {
		s.runApp("api")
		s.declare("Service", "api", "selector: {app: api}, "+webPorts)
		gateway := s.DeclareGateway("open", "public")
		gateway.Patch(`metadata: {annotations: {netbird.io/allow-unauthenticated: "true"}}`)
		s.DeclareRoute("blog", "netbird.io/authentication: None", spec, "open", "blog", ", {matches: [{path: {value: /api}}], backendRefs: [{name: api, port: 81}]}")
		s.WaitProgrammed("blog")
		Eventually(visit(proxy.Browser(), "blog", "/")).Should(servePage)
		Eventually(visit(proxy.Browser(), "blog", "/api/x")).Should(Equal("Hello from api\n"))
		Expect(visit(proxy.Browser(), "blog", "/api")()).To(Equal("Hello from api\n"))

		By("sending no request to the backend of / while that of its path is missing or asks for TLS")
		const policy = `{apiVersion: gateway.networking.k8s.io/v1, kind: BackendTLSPolicy, metadata: {name: api},
			spec: {targetRefs: [{group: "", kind: Service, name: api}], validation: {hostname: api.example.com, wellKnownCACertificates: System}}}`
		for _, cause := range []struct{ begin, end func() }{
			{func() { s.Apply(policy) }, func() { s.Delete(policy) }},
			{func() { s.Service("api").Delete() }, func() { s.Declare("Service", "api", "selector: {app: api}, "+webPorts) }},
		} {
			cause.begin()
			Eventually(func() string {
				page, _ := visit(proxy.Browser(), "blog", "/api/x")()
				Expect(page).NotTo(servePage)
				return page
			}).Should(notFound)
			cause.end()
			Eventually(visit(proxy.Browser(), "blog", "/api/x")).Should(Equal("Hello from api\n"))
		}

		gateway.Patch("metadata: {annotations: null}")
		Eventually(visit(proxy.Browser(), "blog", "/")).Should(notFound)
	})

	It("keeps a header from the dashboard working through an edit", func() {
		route := s.DeclareRoute("hook", "netbird.io/access-from: devs", spec, "internet", "hook", "")
		s.WaitProgrammed("hook")
		id := s.Published("hook").Get().Status.Services[0].ID
		testenv.Must(bed.NetBird.ProxyServices().Edit(s.Ctx, id, func(service *netbirdserver.ProxyService) {
			service.Auth.Headers = []netbirdserver.HeaderAuth{{Enabled: true, Header: "X-Key", Value: "right"}}
		}))
		route.Patch("metadata: {annotations: {netbird.io/access-from: guests}}")
		Eventually(s.Published("hook").Get).Should(HaveField("Status.Services", ConsistOf(HaveField("GroupIDs", ConsistOf(groupIDs["guests"])))))
		withKey := func(key string) (string, error) {
			return browse(proxy.Browser(), urlOf("hook", "/"), func(request *http.Request) { request.Header.Set("X-Key", key) })()
		}
		Eventually(withKey).WithArguments("right").Should(servePage)
		Expect(withKey("wrong")).NotTo(servePage)
	})

	It("of the private class is for the peers of its groups alone", func() {
		s.DeclareGateway("mesh", "private")
		s.DeclareRoute("wiki", "netbird.io/access-from: devs", spec, "mesh", "wiki", "")
		s.WaitProgrammed("wiki")
		dev, guest := laptopIn("devs"), laptopIn("guests")
		Eventually(visit(dev.Browser(), "wiki", "/")).Should(servePage)
		Expect(guest.Lookup("wiki." + testenv.ProxyDomain)).Error().To(HaveOccurred())
		Expect(visit(proxy.Browser(), "wiki", "/")()).To(Equal("403 Forbidden"))
	})
})
