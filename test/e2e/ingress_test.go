package e2e_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("An Ingress", func() {
	host := func(name string) string { return name + "." + testenv.ZoneDomain }
	saying := func(reason, words string) OmegaMatcher {
		return ContainElement(And(HaveField("Type", corev1.EventTypeWarning), HaveField("Reason", reason), HaveField("Message", ContainSubstring(words))))
	}

	It("gets its record at once, with one request, and an Event if it gets none", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		ip := env.DeclareService("traefik")
		env.Declare("NetworkResource", "traefik", forIngresses)
		env.WaitAllReady()
		env.WaitIdle()
		env.Proxy.ResetRequests()
		wiki := env.DeclareIngress("wiki", "", host("wiki"))
		Eventually(env.Resolver(host("wiki"))).Should(ConsistOf(ip))
		env.WaitIdle()
		Expect(env.Proxy.Requests()).To(HaveLen(1))

		Eventually(env.DeclareIngress("payroll", "netbird.io/access-from: ops", host("payroll")).Events).Should(saying(v1alpha1.ReasonNeedsPerHost, "still serves it to that audience"))
		Eventually(env.DeclareIngress("far", "", "far.example.com").Events).Should(saying(v1alpha1.ReasonZoneNotFound, "Declare a DNSZone with the domain example.com"))
		Eventually(env.DeclareIngress("odd", "netbird.io/network-router: prod", host("odd")).Events).Should(saying("UnknownAnnotation", "no effect on this Ingress"))
		Expect(env.RemoteRecords(host("payroll"))).To(BeEmpty())
		env.Resource("traefik").WaitReady()

		wiki.Patch("{metadata: {annotations: {netbird.io/access-from: ops}}, spec: {ingressClassName: public}}")
		Eventually(wiki.Events).Should(saying("NotSelected", "no NetworkResource selects the class public"))
		Eventually(env.Resolver(host("wiki"))).Should(BeEmpty())
	})

	It("with our annotation gets an Event where nothing selects any class", func() {
		env := testenv.New(testenv.Options{})
		env.StopOperator()
		wiki := env.DeclareIngress("wiki", "netbird.io/access-from: ops", host("wiki"))
		env.StartOperator()
		Eventually(wiki.Events).Should(saying("NotSelected", "hostnamesFrom: [{ingressClassName: internal}]"))
	})

	It("costs nothing in a cluster that selects none", func() {
		env := testenv.NewWithRouter(testenv.Options{KubeProxy: true})
		env.DeclareIngress("wiki", "", host("wiki"))
		env.Expose("web")
		env.ExpectRest()
		for _, path := range []string{"/api/dns/nameservers", "/api/reverse-proxies/*"} {
			Expect(env.Proxy.Requests().Matching(faultproxy.Match{Path: path})).To(BeEmpty())
		}
		Expect(env.KubeProxy.Watched()).To(And(ContainElement("services"), Not(ContainElement("ingresses"))))

		env.DeclareService("traefik")
		env.Declare("NetworkResource", "traefik", forIngresses)
		Eventually(env.Resolver(host("wiki"))).ShouldNot(BeEmpty())
		Expect(env.KubeProxy.Watched()).To(ContainElement("ingresses"))
	})
})

var _ = Describe("The plugin, for hostnames, members, offices and reverse proxies,", func() {
	It("says who reaches what, and why not", func() {
		n := newNetworks(testenv.Options{})
		n.AddLaptop("laptop", n.GroupID("devs"), n.GroupID("ops"))
		n.run(testenv.PhaseCreate)
		n.LetReadInCluster("reader", "nodes", "servicecidrs")
		reader := n.PluginWithToken(n.PluginReader("reader", n.Namespace))
		for _, target := range []string{"ingress/crm", "docs.prod.test", "nameservergroup/corp", "192.168.10.53"} {
			Expect(n.PluginReader("reader", n.Namespace).Run("why", target, "--group=spares")).To(exitsSaying(1, "First "), "without a token")
		}
		for question, answer := range map[string]OmegaMatcher{
			"access --group devs --cluster-name " + testenv.ClusterName:              exitsSaying(0, "every host behind", "docs.prod.test (Ingress", "wiki.apps.example", "corp.example from 192.168.10.53"),
			"access --group gateways --cluster-name " + testenv.ClusterName:          exitsSaying(0, "the traffic to the network of"),
			"access --target crm.apps.example --cluster-name " + testenv.ClusterName: And(exitsSaying(0, "guests"), Not(exitsSaying(0, "devs"))),
			"why docs.prod.test --group guests":                                      exitsSaying(1, "BROKEN     policy"),
			"why ingress/crm --group devs":                                           exitsSaying(1, "lets in the peers of guests, and not devs"),
			"why files.corp.example --group devs":                                    exitsSaying(3, "sends files.corp.example to 192.168.10.53", "Not checked: answer\n"),
			"why nameservergroup/corp --group ops":                                   exitsSaying(1, "it goes to devs, not to ops"),
			"why reverseproxy/apps":                                                  exitsSaying(0, "1 connected"),
			"why 192.168.10.53 --group devs --port 53/udp":                           exitsSaying(0, "1 connected"),
			"why db-0.db." + n.Namespace + ".prod.test --group ops":                  exitsSaying(3, "lets in ops on 5432/TCP", "Not checked: resolver\n"),
			"status": exitsSaying(0, "existing peers of gateways: 1 connected", "host crm.apps.example for guests"),
		} {
			Eventually(func() testenv.PluginResult { return reader.Run(strings.Fields(question)...) }).Should(answer, question)
		}
	})

	It("exports an office, whose takeover changes no id and runs no pod", func() {
		n := newNetworks(testenv.Options{})
		office := testenv.Must(n.NetBird.Networks().Create(n.Ctx, netbirdserver.Network{Name: "Head Office"}))
		testenv.Must(n.NetBird.Routers(office.ID).Create(n.Ctx, netbirdserver.Router{PeerGroups: netbirdserver.IDs{n.GroupID("gateways")}, Metric: 10, Enabled: true}))
		testenv.Must(n.NetBird.Resources(office.ID).Create(n.Ctx, netbirdserver.Resource{Name: "lan", Address: "192.168.10.0/24", Enabled: true}))
		before, stable, entries := n.describe(), n.StableIDs(), n.Account().Routers

		exported := n.PluginWithToken(testenv.PluginUser{}).Run("export", "-n", n.Namespace)
		Expect(exported).To(exitsSaying(0, "existingPeers", "kind: NameserverGroup"))
		n.Allow(v1alpha1.AllowAdoptionAnnotation, "true")
		n.Apply(exported.Stdout)
		n.WaitAllReady()
		Expect(n.describe()).To(ConsistOf(before))
		Expect(n.StableIDs()).To(Equal(stable))
		Expect(n.Account().Routers).To(Equal(entries))
		Expect(n.Kubectl("get", "deployments,setupkeys", "-o", "name")).To(BeEmpty())

		n.Delete(exported.Stdout)
		n.WaitAllGone()
		Expect(n.describe()).To(ConsistOf("token theirs"))
		n.ExpectForeignUntouched()
	})
})

var _ = DescribeTable("A thousand Ingresses", Label("soak"), func(access, domain string) {
	const count = 1000
	env := testenv.NewWithRouter(testenv.Options{KubeProxy: true, Operator: testenv.WithoutPolls})
	Expect(env.NetBird.SetProxy(env.Ctx, netbirdserver.Proxy{Address: testenv.ProxyDomain, Connected: true, Private: true})).To(Succeed())
	env.DeclareService("traefik")
	env.Declare("NetworkResource", "traefik", forIngresses+", hostAccess: %s", access)
	env.WaitAllReady()
	env.WaitIdle()
	env.Proxy.ResetRequests()
	env.KubeProxy.ResetWrites()
	began := time.Now()
	for i := range count {
		env.DeclareIngress(fmt.Sprint("app-", i), "", fmt.Sprintf("app-%d.%s", i, domain))
	}
	Eventually(func() faultproxy.Requests { return env.Proxy.Requests().Writes() }, 10*time.Minute).Should(HaveLen(count))
	Eventually(env.Resource("traefik").WaitReady).Should(HaveField("Status.Hostnames", HaveLen(count)))
	env.WaitIdle()
	Expect(env.Proxy.Requests().Writes()).To(HaveLen(count))
	Expect(len(env.Proxy.Requests().Reads())).To(BeNumerically("<", count/10))
	AddReportEntry(access, fmt.Sprintf("%d listings and %d writes to Kubernetes in %s", len(env.Proxy.Requests().Reads()), len(env.KubeProxy.Writes()), time.Since(began)))
},
	Entry("cost one write each under Shared", "Shared", testenv.ZoneDomain), Entry("cost one write each under PerHost", "PerHost", testenv.ProxyDomain),
)
