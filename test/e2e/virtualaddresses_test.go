package e2e_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Virtual addresses:", func() {
	const ourClass = "type: LoadBalancer, loadBalancerClass: netbird.io/router, allocateLoadBalancerNodePorts: false, selector: {app: web}, ports: [{port: 443}]"
	setRanges := func(env *testenv.Env, ranges string) {
		GinkgoHelper()
		env.Router("prod").Patch(fmt.Sprintf("spec: {addressRanges: [%s]}", ranges))
	}
	start := func(options testenv.Options, ranges string) *testenv.Env {
		GinkgoHelper()
		env := testenv.NewWithRouter(options)
		setRanges(env, ranges)
		env.Router("prod").WaitReady()
		return env
	}
	ingressOf := func(env *testenv.Env, service string) (ips []string) {
		for _, ingress := range env.Service(service).Get().Status.LoadBalancer.Ingress {
			Expect(ingress.IPMode).To(HaveValue(Equal(corev1.LoadBalancerIPModeVIP)))
			ips = append(ips, ingress.IP)
		}
		return ips
	}
	// addressOf expects NetBird, DNS and kube-proxy's Service to agree.
	addressOf := func(env *testenv.Env, name string) string {
		GinkgoHelper()
		status := env.Resource(name).WaitReady().Status
		Expect(status.Addresses).To(And(HaveLen(1), Equal(status.VirtualAddresses), Equal(ingressOf(env, status.LoadBalancerName))))
		Expect(env.RemoteResource(name).Address).To(Equal(status.Addresses[0] + "/32"))
		Expect(env.RemoteRecords(env.ServiceName(name))).To(ConsistOf(HaveField("Content", status.Addresses[0])))
		return status.Addresses[0]
	}
	expose := func(env *testenv.Env, name string) string {
		GinkgoHelper()
		env.Expose(name)
		return addressOf(env, name)
	}
	forbidSharing := func(env *testenv.Env) {
		env.Forbid("two resources with one address", func(account netbirdserver.Account) bool {
			var addresses []string
			for _, resource := range account.Resources {
				addresses = append(addresses, resource.Address)
			}
			slices.Sort(addresses)
			return len(slices.Compact(addresses)) < len(account.Resources)
		})
	}

	It("gives a Service an address and a twin, follows the Service, and leaves nothing behind", func() {
		env := start(testenv.Options{KubeProxy: true}, "198.18.1.0/24")
		before := env.Outcome()
		Expect(expose(env, "web")).To(Equal("198.18.1.1"))
		Expect(env.Laptop("devs").OpenTo("198.18.1.1")).NotTo(BeEmpty())
		twin := env.Service("networkresource-web")
		Expect(twin.Get().Spec).To(And(HaveField("Selector", env.Service("web").Get().Spec.Selector),
			HaveField("Ports", ConsistOf(And(HaveField("TargetPort.IntVal", BeEquivalentTo(8443)), HaveField("NodePort", BeZero()))))))
		Eventually(env.Router("prod").Get).Should(HaveField("Status.VirtualAddresses.Ranges", ConsistOf(HaveField("Used", BeEquivalentTo(1)))))
		env.ExpectRest()

		env.Service("web").Patch("spec: {selector: {app: next}}")
		Eventually(twin.Get).Should(HaveField("Spec.Selector", HaveKeyWithValue("app", "next")))
		twin.Delete()
		Eventually(twin.Fetch).Should(HaveField("Status.LoadBalancer.Ingress", HaveLen(1)))

		env.Service("web").Delete()
		twin.WaitGone()
		env.DeclareService("web")
		Eventually(env.Resource("web").Get).Should(HaveField("Status.Addresses", Not(BeEmpty())))
		Expect(addressOf(env, "web")).To(Equal("198.18.1.1"))

		env.Resource("web").DeleteAndWait()
		twin.WaitGone()
		Eventually(env.Outcome).Should(BeComparableTo(before))
	})

	It("serves both families", func() {
		env := start(testenv.Options{}, `198.18.1.0/24, "fd00:18::/112"`)
		env.Declare("Service", "web", "ipFamilyPolicy: RequireDualStack, selector: {app: web}, ports: [{port: 443}]")
		status := env.DeclareResource("web", "serviceRef: {name: web}").WaitReady().Status
		Expect(status.Addresses).To(And(ConsistOf("198.18.1.1", "fd00:18::1"), ConsistOf(ingressOf(env, "networkresource-web"))))
		Expect(env.RemoteRecords(env.ServiceName("web"))).To(ConsistOf(HaveField("Content", "198.18.1.1"), HaveField("Content", "fd00:18::1")))
	})

	It("gives the twin of a Service without a selector that Service's endpoints", func() {
		env := start(testenv.Options{}, "198.18.1.0/24")
		const slice = `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: db, labels: {kubernetes.io/service-name: db}},
			addressType: IPv4, ports: [{name: "", port: 5432}], endpoints: [{addresses: [%s], conditions: {ready: true}}]}`
		env.Declare("Service", "db", "ports: [{port: 5432}]")
		env.Applyf(slice, "192.0.2.1")
		env.DeclareResource("db", "serviceRef: {name: db}").WaitReady()
		Eventually(env.Endpoints).WithArguments("networkresource-db").Should(ConsistOf("192.0.2.1"))
		env.Applyf(slice, "192.0.2.2")
		Eventually(env.Endpoints).WithArguments("networkresource-db").Should(ConsistOf("192.0.2.2"))
	})

	It("moves live Services only once kube-proxy has their addresses, each with its name at once", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		names := []string{"a", "b", "c", "d", "e", "f"}
		ids := map[string]string{}
		for _, name := range names {
			env.Expose(name)
			ids[name] = env.RemoteResource(name).ID
		}
		forbidSharing(env)
		env.Forbid("a resource that is off, or at an address that no Service has", func(account netbirdserver.Account) bool {
			return slices.ContainsFunc(account.Resources, func(resource netbirdserver.Resource) bool {
				name, ip := resource.Name[strings.LastIndex(resource.Name, "/")+1:], strings.TrimSuffix(resource.Address, "/32")
				return !resource.Enabled || strings.HasPrefix(ip, "198.18.") && !slices.Contains(ingressOf(env, "networkresource-"+name), ip)
			})
		})
		setRanges(env, "198.18.1.0/24")
		for _, name := range names {
			Eventually(env.Resource(name).Get).Should(HaveField("Status.Addresses", ConsistOf(HavePrefix("198.18.1."))))
			addressOf(env, name)
			Expect(env.RemoteResource(name).ID).To(Equal(ids[name]))
		}

		By("going back without ranges")
		setRanges(env, "")
		for _, name := range names {
			env.Service("networkresource-" + name).WaitGone()
			Expect(env.RemoteResource(name).Address).To(Equal(env.Service(name).Get().Spec.ClusterIP + "/32"))
		}
		Eventually(env.Router("prod").Get).Should(HaveField("Status.VirtualAddresses", BeNil()))
	})

	It("reuses a freed address last, across a restart, and explains a full and a shrunk range", func() {
		env := start(testenv.Options{}, "198.18.1.0/29")
		expose(env, "a")
		freed := expose(env, "b")
		Eventually(env.Router("prod").Get).Should(HaveField("Status.VirtualAddresses.Assigned", ConsistOf("198.18.1.1-198.18.1.2")))
		env.Resource("b").DeleteAndWait()
		env.Operator.Kill()
		env.StartOperator()
		for _, name := range []string{"c", "d", "e", "f"} {
			Expect(expose(env, name)).NotTo(Equal(freed))
		}
		Expect(expose(env, "g")).To(Equal(freed))

		env.DeclareService("late")
		Expect(env.DeclareResource("late", "serviceRef: {name: late}").WaitStalled(v1alpha1.ReasonAddressRangeFull)).To(ContainSubstring("198.18.1.0/29"))
		env.Router("prod").WaitWarning(v1alpha1.ReasonAddressRangeFull)
		last := addressOf(env, "f")
		env.Resource("a").DeleteAndWait()
		Expect(addressOf(env, "late")).To(Equal("198.18.1.1"))

		setRanges(env, "198.18.1.0/30")
		env.Resource("f").WaitWarning(v1alpha1.ReasonAddressOutsideRange)
		Expect(addressOf(env, "f")).To(Equal(last))
	})

	It("keeps addresses through a rebuild in another order, and never gives one out twice", func() {
		env := start(testenv.Options{}, "198.18.1.0/24")
		forbidSharing(env)
		names := []string{"a", "b", "c", "d", "e", "f", "g", "h"}
		declareAll := func() {
			for _, name := range names {
				env.DeclareService(name)
				env.DeclareResource(name, "serviceRef: {name: %s}", name)
			}
		}
		declareAll()
		addresses := map[string]string{}
		for _, name := range names {
			addresses[name] = addressOf(env, name)
		}

		env.LoseCluster()
		names = append(names, "new")
		slices.Reverse(names)
		declareAll()
		env.StartOperator()
		env.DeclareRouter("prod", "addressRanges: [198.18.1.0/24], dnsZoneRef: {name: "+testenv.ZoneDomain+"}")
		addresses["new"] = addressOf(env, "new")
		for _, name := range names {
			Expect(addressOf(env, name)).To(Equal(addresses[name]))
		}
	})

	DescribeTable("gives each Service one address after a fault at every write", func(inject func(*testenv.Env) (testenv.Injection, func())) {
		env := start(testenv.Options{KubeProxy: true}, "198.18.1.0/24")
		forbidSharing(env)
		var injector testenv.WriteInjector
		names := []string{"a", "b"}
		injection, stop := inject(env)
		injector.During(env, injection, 100, func() {
			for _, name := range names {
				env.DeclareService(name)
				env.DeclareResource(name, "serviceRef: {name: %s}", name)
			}
			env.WaitAllReady()
		})
		stop()
		Expect(injector.Injected()).NotTo(BeEmpty())
		Expect(addressOf(env, "a")).NotTo(Equal(addressOf(env, "b")))
		Expect(env.Account().Resources).To(HaveLen(len(names)))
	}, Entry("a kill", testenv.KillOperator), Entry("a lost reply", testenv.LoseReply))

	It("gives out nothing from a range that the cluster or the VPN uses, and takes nothing away", func() {
		env := start(testenv.Options{}, "198.18.1.0/24")
		address := expose(env, "web")
		for overlapping, owner := range map[string]string{cluster.ServiceRangeIPv4: "the cluster's Services", "100.64.0.0/10": "the VPN's peers"} {
			setRanges(env, overlapping)
			Expect(env.Router("prod").WaitStalled(v1alpha1.ReasonAddressRangeUnusable)).To(ContainSubstring(owner))
		}
		env.DeclareService("late")
		env.DeclareResource("late", "serviceRef: {name: late}").WaitStalled(v1alpha1.ReasonAddressRangeUnusable)
		Expect(addressOf(env, "web")).To(Equal(address))
	})

	It("is the load balancer of its class and of no other, and lets no Service claim an address", func() {
		env := start(testenv.Options{Namespaces: 2}, "198.18.1.0/24")
		shop := env.In(1)
		victim := expose(env, "web")
		shop.Declare("Service", "theirs", "%s", strings.Replace(ourClass, "netbird.io/router", "example.com/other", 1))
		shop.Declare("Service", "api", "%s, loadBalancerIP: %s", ourClass, victim)
		Eventually(shop.Service("api").Events).Should(ContainElements(HaveField("Message", ContainSubstring("--default-router")), HaveField("Message", ContainSubstring("loadBalancerIP"))))

		env.Operator.Options = withArgs(env.Operator.Options, "--default-router="+env.Namespace+"/prod")
		env.StartOperator()
		shop.Service("api").Patch("metadata: {annotations: {netbird.io/access-from: devs}}")
		Eventually(shop.Resource("api").Fetch).Should(HaveField("Spec.Access", HaveLen(1)))
		address := addressOf(shop, "api")
		Expect(address).NotTo(Equal(victim))
		Expect(ingressOf(shop, "api")).To(ConsistOf(address))
		Expect(shop.Service("networkresource-api").Exists()).To(BeFalse())
		Expect(env.Laptop("devs").OpenTo(address)).NotTo(BeEmpty())

		for _, name := range []string{"api", "theirs"} {
			shop.Kubectl("patch", "service", name, "--subresource=status", "--type=merge", fmt.Sprintf(`--patch={"status":{"loadBalancer":{"ingress":[{"ip":%q}]}}}`, victim))
		}
		Eventually(ingressOf).WithArguments(shop, "api").Should(ConsistOf(address))
		Expect(ingressOf(shop, "theirs")).To(ConsistOf(victim))
		Expect(shop.Resource("theirs").Exists()).To(BeFalse())
		Expect(addressOf(env, "web")).To(Equal(victim))

		shop.Service("api").Patch("spec: {type: ClusterIP, loadBalancerClass: null, loadBalancerIP: null, allocateLoadBalancerNodePorts: null}")
		shop.Resource("api").WaitGone()
	})
})

func withArgs(options operator.Options, args ...string) operator.Options {
	options.ExtraArgs = append(slices.Clone(options.ExtraArgs), args...)
	return options
}
