package e2e_test

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Gateway API:", func() {
	const (
		shopName = "shop." + testenv.ProxyDomain
		toWeb    = "rules: [{backendRefs: [{name: web, port: 443}]}]"
		shopSpec = "parentRefs: [{name: internet}], hostnames: [" + shopName + "], " + toWeb
		forDevs  = "netbird.io/access-from: devs"
		classes  = `{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: netbird-public}, spec: {controllerName: gateway.netbird.io/controller}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: netbird-private}, spec: {controllerName: gateway.netbird.io/controller}}`
	)
	connect := func(env *testenv.Env, proxy netbirdserver.Proxy) {
		GinkgoHelper()
		proxy.Address = testenv.ProxyDomain
		Expect(env.NetBird.SetProxy(env.Ctx, proxy)).To(Succeed())
	}
	start := func(options testenv.Options) *testenv.Env {
		GinkgoHelper()
		more := options.Operator
		options.Operator = func(o *operator.Options) {
			if *o = withArgs(*o, "--gateway-api-enabled"); more != nil {
				more(o)
			}
		}
		env := testenv.NewWithRouter(options)
		env.Apply(classes)
		connect(env, netbirdserver.Proxy{Connected: true})
		env.DeclareService("web")
		env.DeclareGateway("internet", "public")
		return env
	}
	publish := func(env *testenv.Env, annotations string) netbirdserver.ProxyService {
		GinkgoHelper()
		env.DeclareRoute("shop", annotations, shopSpec)
		env.WaitProgrammed("shop")
		Expect(env.ProxyServices()).To(HaveLen(1))
		return env.ProxyServices()[0]
	}
	shop := func(env *testenv.Env) testenv.Handle[*gatewayv1.HTTPRoute] {
		return testenv.Object[*gatewayv1.HTTPRoute](env, "shop")
	}
	isOn := HaveField("Enabled", true)
	signInFor := func(env *testenv.Env, groups ...string) OmegaMatcher {
		var ids []string
		for _, group := range groups {
			ids = append(ids, env.GroupID(group))
		}
		return HaveField("Auth.SSO", And(isOn, HaveField("Groups", ConsistOf(ids))))
	}

	It("waits for a proxy, publishes behind a login, rests, and leaves nothing behind", func() {
		env := start(testenv.Options{KubeProxy: true})
		before := env.Outcome()
		connect(env, netbirdserver.Proxy{})
		env.DeclareRoute("shop", "", shopSpec)
		env.WaitRouteCondition("shop", "Programmed", v1alpha1.ReasonNoProxy)
		env.WaitRouteCondition("shop", "Accepted", "Accepted")

		connect(env, netbirdserver.Proxy{Connected: true})
		Expect(publish(env, "")).To(And(isOn, signInFor(env), HaveField("Domain", shopName), HaveField("Targets", ConsistOf(
			netbirdserver.ProxyTarget{ID: env.RemoteResource("web").ID, Type: "host", Protocol: "http", Port: 443, Enabled: true}))))
		Eventually(env.DeclareGateway("internet", "public").Get).Should(HaveField("Status", And(
			HaveField("Conditions", HaveEach(HaveField("Status", BeEquivalentTo("True")))), HaveField("Listeners", ConsistOf(HaveField("AttachedRoutes", BeEquivalentTo(1)))))))
		env.ExpectRest()

		shop(env).DeleteAndWait()
		Expect(env.ProxyServices()).To(BeEmpty())
		env.Resource("web").WaitGone()
		Eventually(env.Outcome).Should(BeComparableTo(before))
	})

	It("lists the same few collections at rest for many routes as for one, and none of its own without a route", func() {
		env := start(testenv.Options{})
		env.Router("prod").Patch("spec: {addressRanges: [198.18.1.0/24]}")
		pathsAtRest := func() (paths []string) {
			env.WaitAllReady()
			env.ExpectRest()
			env.Proxy.ResetRequests()
			env.WaitPolls(1)
			for _, request := range env.Proxy.Requests() {
				paths = append(paths, request.Path)
			}
			return slices.Compact(slices.Sorted(slices.Values(paths)))
		}
		Expect(pathsAtRest()).NotTo(ContainElement(ContainSubstring("reverse-proxies")))
		publish(env, "")
		// The settings and the version are read in only some polls.
		forOne := append(pathsAtRest(), "/api/accounts", "/api/instance/version")
		for i := range 10 {
			name := fmt.Sprint("more", i)
			env.DeclareService(name)
			env.DeclareRoute(name, "", "%s", strings.NewReplacer("shop.", name+".", "name: web", "name: "+name).Replace(shopSpec))
		}
		Eventually(env.ProxyServices).Should(HaveLen(11))
		Expect(slices.DeleteFunc(pathsAtRest(), func(path string) bool { return slices.Contains(forOne, path) })).To(BeEmpty())
	})

	It("keeps what was set in the dashboard since the last poll", func() {
		env := start(testenv.Options{Operator: testenv.WithoutPolls})
		testenv.Must(env.NetBird.ProxyServices().Edit(env.Ctx, publish(env, forDevs).ID, func(service *netbirdserver.ProxyService) {
			service.Auth.Password = netbirdserver.Password{Enabled: true, Secret: "secret"}
			service.Auth.Headers = []netbirdserver.HeaderAuth{{Enabled: true, Header: "X-Key", Value: "secret"}}
			service.Restrictions.AllowedCIDRs = []string{"192.0.2.0/24"}
			service.Targets[0].Options.CustomHeaders = map[string]string{"X-Env": "prod"}
		}))
		want := env.ProxyServices()[0]
		want.Auth.SSO.Groups = netbirdserver.IDs{env.GroupID("ops")}
		env.DeclareRoute("shop", "netbird.io/access-from: ops", shopSpec)
		Eventually(env.ProxyServices).Should(ConsistOf(want))
	})

	It("puts a login back that was removed in the dashboard", func() {
		env := start(testenv.Options{})
		testenv.Must(env.NetBird.ProxyServices().Edit(env.Ctx, publish(env, forDevs).ID, func(service *netbirdserver.ProxyService) {
			service.Name, service.Auth = "renamed", netbirdserver.ProxyAuth{}
		}))
		Eventually(env.ProxyServices).Should(ConsistOf(signInFor(env, "devs")))
	})

	It("publishes with no login only while both annotations allow it", func() {
		env := start(testenv.Options{Operator: testenv.WithoutPolls})
		const none = "netbird.io/authentication: None"
		env.DeclareRoute("shop", none, shopSpec)
		Expect(env.WaitRouteCondition("shop", "Accepted", "NotAllowedByListeners")).To(ContainSubstring(v1alpha1.AllowUnauthenticatedAnnotation))
		Expect(env.ProxyServices()).To(BeEmpty())

		gateway := env.DeclareGateway("internet", "public")
		gateway.Patch(`metadata: {annotations: {netbird.io/allow-unauthenticated: "true"}}`)
		Expect(publish(env, none)).To(And(isOn, HaveField("Auth", BeZero())))
		gateway.Patch(`metadata: {annotations: null}`)
		Eventually(env.ProxyServices).Should(ConsistOf(Not(isOn)))
	})

	It("makes a private service only on a proxy that has them", func() {
		env := start(testenv.Options{})
		env.DeclareGateway("mesh", "private")
		env.DeclareRoute("shop", forDevs, "%s", strings.Replace(shopSpec, "internet", "mesh", 1))
		env.WaitRouteCondition("shop", "Accepted", v1alpha1.ReasonPrivateNotSupported)
		Expect(env.ProxyServices()).To(BeEmpty())
		connect(env, netbirdserver.Proxy{Connected: true, Private: true})
		env.WaitProgrammed("shop")
		Expect(env.ProxyServices()).To(ConsistOf(And(HaveField("Private", true), HaveField("AccessGroups", ConsistOf(env.GroupID("devs"))))))
	})

	It("follows a ReferenceGrant, and unpublishes without a poll when a hostname, the grant or the Gateway goes", func() {
		env := start(testenv.Options{Namespaces: 2, Operator: testenv.WithoutPolls})
		other := env.In(1)
		other.DeclareService("api")
		const spec = "parentRefs: [{name: internet}], hostnames: [%s], rules: [{backendRefs: [{name: web, port: 443}]}," +
			"{matches: [{path: {value: /api}}], backendRefs: [{name: api, namespace: '${ns1}', port: 443}]}]"
		env.DeclareRoute("shop", "", spec, shopName+", www."+testenv.ProxyDomain)
		env.WaitRouteCondition("shop", "ResolvedRefs", "RefNotPermitted")
		const grant = `{apiVersion: gateway.networking.k8s.io/v1, kind: ReferenceGrant, metadata: {name: shop},
			spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: '${ns0}'}], to: [{group: "", kind: Service}]}}`
		other.Apply(grant)
		env.WaitProgrammed("shop")
		toAPI := And(HaveField("ID", other.RemoteResource("api").ID), HaveField("Path", "/api"), HaveField("Options.PathRewrite", "preserve"))
		Eventually(env.ProxyServices).Should(And(HaveLen(2), HaveEach(HaveField("Targets", And(HaveLen(2), ContainElement(toAPI))))))

		env.DeclareRoute("shop", "", spec, shopName)
		Eventually(env.ProxyServices).Should(ConsistOf(HaveField("Domain", shopName)))
		other.Delete(grant)
		Expect(env.WaitRouteCondition("shop", "ResolvedRefs", "RefNotPermitted")).NotTo(BeEmpty())
		Eventually(env.ProxyServices).Should(BeEmpty(), "the requests for /api must not go to the backend of /")
		other.Resource("api").WaitGone()
		publish(env, "")

		env.DeclareGateway("internet", "public").DeleteAndWait()
		env.WaitRouteCondition("shop", "Accepted", "NoMatchingParent")
		env.Resource("web").WaitGone()
		Expect(env.ProxyServices()).To(BeEmpty())
		shop(env).DeleteAndWait()
	})

	It("ends the sessions when someone loses entry, and keeps what the dashboard set through a crash at each write", func() {
		env := start(testenv.Options{})
		ada := testenv.Must(env.NetBird.AddPerson(env.Ctx, "ada@example.com", env.GroupID("devs")))
		testenv.Must(env.NetBird.ProxyServices().Edit(env.Ctx, publish(env, "netbird.io/access-from: 'devs, ops'").ID, func(service *netbirdserver.ProxyService) {
			service.Restrictions.AllowedCIDRs = []string{"192.0.2.0/24"}
			service.Targets[0].Options.CustomHeaders = map[string]string{"X-Env": "prod"}
		}))
		Eventually(env.Published("shop").Fetch).Should(HaveField("Status.Visitors", ConsistOf(HaveField("People", Not(BeEmpty())))))
		old := env.ProxyServices()[0]

		var injector testenv.WriteInjector
		kill, verify := testenv.KillOperator(env)
		injector.During(env, kill, math.MaxInt32, func() {
			Expect(env.NetBird.BlockUser(env.Ctx, ada.ID)).To(Succeed())
			Eventually(env.ProxyServices, env.ConvergeTimeout).Should(ConsistOf(And(isOn, Not(HaveField("ID", old.ID)))))
		})
		verify()
		env.Published("shop").WaitReady()
		old.ID = env.ProxyServices()[0].ID
		Expect(env.ProxyServices()).To(ConsistOf(old))
		env.ExpectRest()
	})

	It("does not report the end of sessions as a repair", func() {
		env := start(testenv.Options{})
		ada := testenv.Must(env.NetBird.AddPerson(env.Ctx, "ada@example.com", env.GroupID("devs")))
		old := publish(env, forDevs)
		Eventually(env.Published("shop").Fetch).Should(HaveField("Status.Visitors", ConsistOf(HaveField("People", Not(BeEmpty())))))
		Expect(env.NetBird.DeleteUser(env.Ctx, ada.ID)).To(Succeed())
		Eventually(env.ProxyServices).Should(ConsistOf(And(isOn, Not(HaveField("ID", old.ID)))))
		env.WaitIdle()
		Expect(env.Metric("netbird_operator_repairs_total", nil)).To(BeZero())
	})

	It("takes a group out though NetBird refuses every update", func() {
		env := start(testenv.Options{Operator: testenv.WithoutPolls})
		publish(env, "netbird.io/access-from: 'devs, ops'")
		env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPut, Path: "/api/reverse-proxies/services/*"}, Fault: faultproxy.Refuse(http.StatusUnprocessableEntity, "invalid"),
		})
		env.DeclareRoute("shop", forDevs, shopSpec)
		Eventually(env.ProxyServices).Should(ConsistOf(And(isOn, signInFor(env, "devs"))))
	})

	It("does not publish a backend that has a BackendTLSPolicy, or a route with a near miss of access-from", func() {
		env := start(testenv.Options{Operator: testenv.WithoutPolls})
		env.DeclareRoute("shop", "netbird.io/acess-from: devs", shopSpec)
		Expect(env.WaitRouteCondition("shop", "Accepted", "UnsupportedValue")).To(ContainSubstring("netbird.io/acess-from is unknown"))
		Expect(env.ProxyServices()).To(BeEmpty())

		publish(env, forDevs)
		const policy = `{apiVersion: gateway.networking.k8s.io/v1, kind: BackendTLSPolicy, metadata: {name: web},
			spec: {targetRefs: [{group: "", kind: Service, name: web}], validation: {hostname: web.example.com, wellKnownCACertificates: System}}}`
		env.Apply(policy)
		Expect(env.WaitRouteCondition("shop", "ResolvedRefs", "UnsupportedProtocol")).To(ContainSubstring("BackendTLSPolicy"))
		Eventually(env.ProxyServices).ShouldNot(ContainElement(isOn))
		env.Delete(policy)
		Eventually(env.ProxyServices).Should(ConsistOf(isOn))
	})

	It("lets its router be deleted", func() {
		env := start(testenv.Options{Operator: testenv.WithoutPolls})
		publish(env, "")
		env.Router("prod").DeleteAndWait()
		Expect(env.ProxyServices()).To(BeEmpty())
	})

	It("finds its service after a lost reply and after a rebuild", func() {
		env := start(testenv.Options{})
		env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: http.MethodPost, Path: "/api/reverse-proxies/services"}, Once: true, Fault: faultproxy.DropReply()})
		service := publish(env, forDevs)
		env.LoseCluster()
		env.StartOperator()
		env.DeclareRoute("shop", forDevs, shopSpec)
		Eventually(env.ProxyServices).Should(ConsistOf(Not(isOn)))
		env.DeclareService("web")
		env.DeclareRouter("prod", "")
		Expect(publish(env, forDevs)).To(Equal(service))
	})

	It("takes over what NetBird's own operator made, and never changes someone else's service", func() {
		env := start(testenv.Options{})
		env.StopOperator()
		network := env.Router("prod").Get().Status.NetworkID
		resource := testenv.Must(env.NetBird.Resources(network).Create(env.Ctx, netbirdserver.Resource{Name: "old", Address: env.Service("web").Get().Spec.ClusterIP, Enabled: true}))
		addService := func(name, domain string) netbirdserver.ProxyService {
			return testenv.Must(env.NetBird.ProxyServices().Create(env.Ctx, netbirdserver.ProxyService{
				Name: name, Domain: domain, Enabled: true, Targets: []netbirdserver.ProxyTarget{{ID: resource.ID, Type: "host", Protocol: "http", Enabled: true}},
			}))
		}
		old, foreign := addService(shopName, shopName), addService("Blog", "blog."+testenv.ProxyDomain)
		route := env.DeclareRoute("shop", "", "parentRefs: [{name: internet}], hostnames: [%s, %s], %s", shopName, foreign.Domain, toWeb).
			Patch("metadata: {finalizers: [finalizers.netbird.io/httproute]}")
		env.Applyf(`{apiVersion: netbird.io/v1alpha1, kind: NetworkResource, metadata: {name: web, ownerReferences: [
			{apiVersion: v1, kind: Service, name: web, uid: %s, controller: true}, {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop, uid: %s}]},
			spec: {%s, serviceRef: {name: web}}}`, env.Service("web").Get().UID, route.UID, testenv.ViaProd)
		env.Kubectl("patch", "networkresource", "web", "--subresource=status", "--type=merge", `--patch={"status":{"resourceID":"`+resource.ID+`","networkID":"`+network+`"}}`)
		env.StartOperator()

		Expect(env.WaitRouteCondition("shop", "Programmed", v1alpha1.ReasonHostnameConflict)).To(ContainSubstring(foreign.ID))
		env.WaitRouteCondition("shop", "netbird.io/Warning", v1alpha1.ReasonUnauthenticated)
		Eventually(env.ProxyServices).Should(ConsistOf(foreign, And(HaveField("ID", old.ID), isOn, HaveField("Auth", BeZero()),
			HaveField("Targets", ConsistOf(And(HaveField("ID", resource.ID), HaveField("Port", 443)))))))
		shop(env).Patch("metadata: {annotations: {" + forDevs + "}}")
		Eventually(env.ProxyServices).Should(ConsistOf(foreign, And(HaveField("ID", old.ID), signInFor(env, "devs"))))
		shop(env).DeleteAndWait()
		Expect(env.ProxyServices()).To(ConsistOf(foreign))
	})

	It("exposes a TCPRoute's backend to the groups that it names", func() {
		env := start(testenv.Options{})
		const route = `{apiVersion: gateway.networking.k8s.io/v1, kind: TCPRoute, metadata: {name: db, finalizers: [finalizers.netbird.io/tcproute], annotations: {` +
			forDevs + `}}, spec: {parentRefs: [{name: internet}], ` + toWeb + `}}`
		env.Apply(route)
		env.WaitProgrammed("db")
		Expect(env.Laptop("devs").OpenTo(env.Service("web").Get().Spec.ClusterIP)).NotTo(BeEmpty())
		testenv.Object[*gatewayv1.TCPRoute](env, "db").DeleteAndWait()
		env.Resource("web").WaitGone()
	})

	DescribeTable("leaves a NetworkResource to the user who applies one over it", func(serverSide string, expose func(*testenv.Env) (withdraw func())) {
		env := start(testenv.Options{})
		withdraw := expose(env)
		id := env.Resource("web").WaitReady().Status.ResourceID

		path := filepath.Join(GinkgoT().TempDir(), "web.yaml")
		Expect(os.WriteFile(path, []byte(env.Expand(testenv.Manifest("NetworkResource", "web", testenv.ViaProd+", serviceRef: {name: web}, access: [{from: [{name: ops}]}]"))), 0o600)).To(Succeed())
		env.Kubectl(append([]string{"apply", "-f", path}, strings.Fields(serverSide)...)...)
		Eventually(env.Resource("web").Get).Should(HaveField("OwnerReferences", BeEmpty()))

		withdraw()
		env.WaitPolls(1)
		Expect(env.Resource("web").WaitReady()).To(And(HaveField("Status.ResourceID", id), HaveField("DeletionTimestamp", BeNil())))
		Eventually(func() int { return len(env.Laptop("ops").OpenTo(env.Service("web").Get().Spec.ClusterIP)) }).Should(BeNumerically(">", 0))
	}, func() (entries []TableEntry) {
		for _, flags := range []string{"--server-side=false", "--server-side --force-conflicts"} {
			entries = append(entries, Entry("a route's, with "+flags, flags, func(env *testenv.Env) func() {
				publish(env, "")
				return func() { shop(env).DeleteAndWait() }
			}), Entry("an annotated Service's, with "+flags, flags, func(env *testenv.Env) func() {
				env.Kubectl("annotate", "service", "web", "netbird.io/network-router=prod")
				return func() { env.Kubectl("annotate", "service", "web", "netbird.io/network-router-") }
			}))
		}
		return entries
	}())

	It("withdraws what is published when the operator runs without it", func() {
		env := start(testenv.Options{})
		publish(env, "")
		env.Operator.Options = withArgs(env.Operator.Options, "--gateway-api-enabled=false")
		env.StartOperator()
		Expect(env.Published("shop").WaitStalled(v1alpha1.ReasonRouteNotAccepted)).To(ContainSubstring("--gateway-api-enabled"))
		Eventually(env.ProxyServices).Should(ConsistOf(Not(isOn)))
	})
})
