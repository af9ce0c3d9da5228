package e2e_test

import (
	"fmt"
	"math"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/legacy"
)

var _ = Describe("NetworkEgress", func() {
	const (
		child      = "networkegress-prod"
		oneEgress  = "egress: {workloadOverride: {replicas: 1}}"
		toDatabase = "target: {ip: {address: 192.0.2.7}}, ports: [{name: sql, port: 5432}]"
		allowSQL   = "rules: [{from: [{localRef: {name: %s}}], to: [{group: {name: ops}}], ports: [{port: 5432}]}]"
	)
	start := func(options testenv.Options) *testenv.Env {
		GinkgoHelper()
		env := testenv.NewWithGroups(options)
		env.DeleteDefaultPolicy()
		env.DeclareRouter("prod", oneEgress)
		env.Router("prod").WaitReady()
		if options.Namespaces > 1 {
			env.In(1).Allow(v1alpha1.AllowedAddressesAnnotation, "192.0.2.7, *.netbird.cloud")
		}
		return env
	}
	declare := func(env *testenv.Env, name string) testenv.Handle[*v1alpha1.NetworkEgress] {
		GinkgoHelper()
		env.Declare("NetworkEgress", name, testenv.ViaProd+", "+toDatabase)
		return env.Egress(name)
	}
	addressesOf := func(pods []corev1.Pod) (addresses []string) {
		for _, pod := range pods {
			addresses = append(addresses, pod.Status.PodIP)
		}
		return addresses
	}
	rulesOf := func(env *testenv.Env) func() string {
		return func() string { return env.EgressPods("prod")[0].Annotations["netbird.io/egress-rules"] }
	}
	haveNoWarning := HaveField("Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition))))

	It("leads its Service to pods of their own, which a new egress does not restart and the last takes with it", func() {
		env := start(testenv.Options{Namespaces: 2, KubeProxy: true})
		shop, before := env.In(1), env.Outcome()
		Expect(env.Deployment(child).Exists()).To(BeFalse())

		status := declare(shop, "db").WaitReady().Status
		pods := env.EgressPods("prod")
		Expect(shop.Service("db").Get().Spec).To(And(HaveField("Selector", BeEmpty()), HaveField("Ports", ConsistOf(HaveField("Port", BeEquivalentTo(5432))))))
		Expect(shop.Endpoints("db")).To(Equal(addressesOf(pods)))
		Expect(shop.EndpointSlices("db")).To(HaveEach(HaveField("Ports", ConsistOf(HaveField("Port", HaveValue(Equal(status.Ports[0].LocalPort)))))))
		Expect(shop.Egress("db").WaitWarning(v1alpha1.ReasonNoPolicy)).To(ContainSubstring(env.Group(child).Get().Spec.Name))
		Expect(status.GroupID).NotTo(Or(BeEmpty(), Equal(env.Router("prod").Get().Status.GroupID)))
		Expect(declare(env, "db").WaitReady().Status.Ports[0].LocalPort).NotTo(Equal(status.Ports[0].LocalPort))
		Expect(env.EgressPods("prod")).To(ConsistOf(HaveField("UID", pods[0].UID)))
		env.ExpectRest()

		By("following a replaced pod, and repairing what is deleted")
		env.Kubectl("delete", "pod", pods[0].Name)
		shop.Kubectl("delete", "endpointslices,services", "--selector=netbird.io/egress-router-name=prod")
		Eventually(func(g Gomega) {
			g.Expect(shop.Endpoints("db")).To(And(HaveLen(1), Equal(addressesOf(env.EgressPods("prod")))))
		}).Should(Succeed())

		By("leaving nothing behind")
		shop.Egress("db").DeleteAndWait()
		Eventually(rulesOf(env)).ShouldNot(ContainSubstring(shop.Namespace + "/db"))
		Expect(shop.Service("db").Exists()).To(BeFalse())
		Expect(shop.EndpointSlices("db")).To(BeEmpty())
		env.Egress("db").DeleteAndWait()
		env.Group(child).WaitGone()
		Eventually(env.Outcome).Should(BeComparableTo(before))
		Eventually(env.Pods).Should(HaveLen(1))
		testenv.Object[*networkingv1.NetworkPolicy](env, child).WaitGone()
		Eventually(env.Router("prod").Status).Should(haveNoWarning)
	})

	It("lets in only the callers that it names, also after an edit of the NetworkPolicy", func() {
		env := start(testenv.Options{Namespaces: 2, Operator: testenv.WithoutPolls})
		shop, policy := env.In(1), testenv.Object[*networkingv1.NetworkPolicy](env, child)
		port := declare(shop, "db").WaitReady().Status.Ports[0].LocalPort
		admits := func(pods OmegaMatcher) OmegaMatcher {
			return HaveField("Spec.Ingress", ConsistOf(And(HaveField("Ports", ConsistOf(HaveField("Port.IntVal", port))), HaveField("From", ConsistOf(And(
				HaveField("NamespaceSelector.MatchLabels", HaveKeyWithValue(corev1.LabelMetadataName, shop.Namespace)), HaveField("PodSelector", pods)))))))
		}
		Expect(policy.Get()).To(admits(BeNil()))
		Expect(env.Kubectl("get", "pods", "--output=name", "--selector="+metav1.FormatLabelSelector(&policy.Get().Spec.PodSelector))).
			To(Equal("pod/" + env.EgressPods("prod")[0].Name + "\n"))

		shop.Egress("db").Patch("spec: {allowFrom: [{podSelector: {matchLabels: {app: api}}}]}")
		shop.Egress("db").WaitReady()
		onlyAPI := admits(HaveField("MatchLabels", HaveKeyWithValue("app", "api")))
		Expect(policy.Get()).To(onlyAPI)
		policy.Patch("spec: {ingress: [{}]}")
		Eventually(policy.Fetch).Should(onlyAPI)
		policy.Delete()
		Eventually(policy.Fetch).Should(onlyAPI)
	})

	It("keeps the group for as long as a policy names it", func() {
		env := start(testenv.Options{})
		groupID := declare(env, "db").WaitReady().Status.GroupID
		env.DeclarePolicy("sql", allowSQL, child).WaitReady()
		Eventually(env.Egress("db").Status).Should(haveNoWarning)

		env.Egress("db").DeleteAndWait()
		env.SetupKey(child).WaitGone()
		env.WaitPolls(2)
		Expect(env.Deployment(child).Exists()).To(BeFalse())
		env.WaitAllReady()
		Expect(declare(env, "db").WaitReady().Status.GroupID).To(Equal(groupID))

		env.Egress("db").DeleteAndWait()
		env.Policy("sql").DeleteAndWait()
		Eventually(testenv.ListIDs(env, env.NetBird.Groups())).ShouldNot(ContainElement(groupID))
	})

	It("is withdrawn when a permission goes, suspended or not and without NetBird", func() {
		env := start(testenv.Options{Namespaces: 2})
		shop := env.In(1)
		declare(env, "own").WaitReady()
		egress := declare(shop, "db")
		port := egress.WaitReady().Status.Ports[0].LocalPort
		expectWithdrawn := func() {
			GinkgoHelper()
			egress.WaitStalled(v1alpha1.ReasonNotPermitted)
			Expect(shop.EndpointSlices("db")).To(BeEmpty())
			Eventually(rulesOf(env)).Should(And(ContainSubstring("/own"), Not(ContainSubstring("/db"))))
		}

		env.Router("prod").Patch("spec: {allowedNamespaces: {matchLabels: {vpn: granted}}}")
		expectWithdrawn()
		shop.NamespaceObject().Patch("metadata: {labels: {vpn: granted}}")
		Expect(egress.WaitReady().Status.Ports[0].LocalPort).To(Equal(port))

		egress.Suspend("target: {ip: {address: 198.51.100.1}}")
		env.Router("prod").Suspend()
		Expect(rulesOf(env)()).NotTo(ContainSubstring("198.51.100.1"))
		env.Proxy.Down()
		shop.Allow(v1alpha1.AllowedAddressesAnnotation, "198.51.100.0/24")
		expectWithdrawn()
	})

	It("leaves someone else's Service alone", func() {
		env := start(testenv.Options{})
		env.Declare("Service", "db", "ports: [{name: sql, port: 1}]")
		theirs := env.Service("db").Get()
		declare(env, "db").WaitStalled(v1alpha1.ReasonChildConflict)
		Expect(env.EndpointSlices("db")).To(BeEmpty())
		env.Egress("db").DeleteAndWait()
		Expect(env.Service("db").Get()).To(Equal(theirs))

		declare(env, "db").WaitStalled(v1alpha1.ReasonChildConflict)
		env.Service("db").Delete()
		env.Egress("db").WaitReady()
	})

	It("keeps routers of one name apart, and tells of its pods' trouble without making the router unready", func() {
		env := start(testenv.Options{Namespaces: 2})
		lab := env.In(1)
		lab.DeclareRouter("prod", "egress: {workloadOverride: {replicas: 1, podTemplate: {spec: {hostNetwork: true}}}}")
		lab.Declare("NetworkEgress", "db", "networkRouterRef: {name: prod}, "+toDatabase)
		declare(env, "db").WaitReady()
		Expect(lab.Egress("db").WaitStalled(v1alpha1.ReasonInvalidOverride)).To(ContainSubstring("spec.egress.workloadOverride.podTemplate.spec.hostNetwork"))
		lab.Router("prod").WaitWarning(v1alpha1.ReasonInvalidOverride)
		lab.Router("prod").WaitReady()
		Expect(lab.Endpoints("db")).To(BeEmpty())

		lab.DeclareRouter("prod", oneEgress)
		lab.Egress("db").WaitReady()
		for _, each := range []*testenv.Env{env, lab} {
			Expect(each.Endpoints("db")).To(Equal(addressesOf(each.EgressPods("prod"))))
		}
	})

	It("keeps its port and its group through a rebuild", func() {
		env := start(testenv.Options{})
		before := declare(env, "db").WaitReady().Status
		env.DeclarePolicy("sql", allowSQL, child).WaitReady()
		backup := env.Backup()
		env.LoseCluster()
		env.Restore(backup)
		env.StartOperator()
		env.WaitAllReady()
		Expect(env.Egress("db").Get().Status).To(And(HaveField("Ports", before.Ports), HaveField("GroupID", before.GroupID)))
		Expect(env.Endpoints("db")).To(Equal(addressesOf(env.EgressPods("prod"))))
		Eventually(func() any { return env.Account().Peers }).Should(HaveLen(2))
	})

	It("survives a crash at each write to NetBird, and goes with its router", func() {
		env := testenv.NewWithGroups(testenv.Options{Operator: testenv.WithoutPolls})
		before := env.Outcome()
		env.DeclareRouter("prod", oneEgress)
		env.Router("prod").WaitReady()
		var injector testenv.WriteInjector
		kill, verify := testenv.KillOperator(env)
		injector.During(env, kill, math.MaxInt32, func() {
			declare(env, "db").WaitReady()
			Expect(env.Account().SetupKeys).To(HaveLen(2))
			env.Router("prod").DeleteAndWait()
			env.Egress("db").WaitNotReady(v1alpha1.ReasonRouterNotFound)
		})
		verify()
		Expect(env.RepeatedCreates()).To(BeEmpty())
		Expect(env.EndpointSlices("db")).To(BeEmpty())
		Expect(env.Pods()).To(BeEmpty())
		Expect(env.Outcome()).To(BeComparableTo(before))
	})

	It("takes over from the old forwarder once a policy names the new group", func() {
		env := testenv.NewWithGroups(testenv.Options{OperatorStopped: true})
		env.DeleteDefaultPolicy()
		legacy.WithEgress(legacy.Example()).Load(env)
		deployment, service, egress := env.Deployment("networkrouter-edge").Get(), env.Service("ledger").Get(), env.Egress("ledger")
		expectOldPods := func(g Gomega) {
			g.Expect(env.Endpoints("ledger")).To(And(HaveLen(2), ConsistOf(addressesOf(env.RouterPods("edge")))))
			g.Expect(env.EndpointSlices("ledger")).To(ConsistOf(HaveField("Ports", ConsistOf(HaveField("Port", HaveValue(BeEquivalentTo(41234)))))))
		}

		env.StartOperator()
		Expect(egress.WaitStalled(v1alpha1.ReasonOldForwarderInUse)).To(And(ContainSubstring("networkegress-edge"), ContainSubstring("5432/TCP")))
		env.Router("edge").WaitStalled(v1alpha1.ReasonEgressDependsOnRouter)
		Eventually(expectOldPods).Should(Succeed())
		env.Kubectl("delete", "pod", env.RouterPods("edge")[0].Name)
		Eventually(expectOldPods).Should(Succeed())
		Expect(env.Deployment("networkrouter-edge").Get().Spec).To(Equal(deployment.Spec))

		env.DeclarePolicy("sql", allowSQL, "networkegress-edge")
		egress.WaitReady()
		Eventually(func(g Gomega) {
			g.Expect(env.Endpoints("ledger")).To(ConsistOf(addressesOf(env.EgressPods("edge"))))
		}).Should(Succeed())
		Expect(env.Service("ledger").Get().Spec.ClusterIP).To(Equal(service.Spec.ClusterIP))
		env.Router("edge").WaitReady()
		const forwarder = "networkrouter-edge-forwarder"
		env.Service(forwarder).WaitGone()
		testenv.Object[*corev1.ConfigMap](env, forwarder).WaitGone()
		Expect(testenv.Object[*corev1.ServiceAccount](env, forwarder).Exists()).To(BeFalse())
		Expect(testenv.Object[*rbacv1.Role](env, forwarder).Exists()).To(BeFalse())
		Expect(testenv.Object[*rbacv1.RoleBinding](env, forwarder).Exists()).To(BeFalse())
		Expect(testenv.Object[*discoveryv1.EndpointSlice](env, "ledger-x7k2p").Exists()).To(BeFalse())
	})

	It("refuses what cannot work, and says what to write", func() {
		env := testenv.New(testenv.Options{OperatorStopped: true})
		apply := func(router, target string) error {
			return env.TryApply(testenv.Manifest("NetworkEgress", "db", fmt.Sprintf("networkRouterRef: {name: %s}, target: {%s}, ports: [{name: a, port: 1}]", router, target)))
		}
		for _, target := range []string{"ip: {address: 100.64.0.7}", "ip: {address: 'fd00::7'}", "ip: {address: '2001:db8:0:1:2:3:4:5'}", "fqdn: {hostname: DB.netbird.cloud}"} {
			Expect(apply("prod", target)).To(Succeed())
		}
		for target, advice := range map[string]string{
			"ip: {address: 100.64.0.7}, fqdn: {hostname: a.example}": "exactly one of ip and fqdn",
			"ip: {address: 100.64.0.0/24}":                           "one IP address", "ip: {address: '100.64.0.7:80'}": "one IP address", "ip: {address: db.example}": "use fqdn",
			"fqdn: {hostname: db}": "full name", "fqdn: {hostname: 100.64.0.17}": "use ip",
		} {
			Expect(apply("prod", target)).To(MatchError(ContainSubstring(advice)), target)
		}
		Expect(env.TryApply(testenv.Manifest("NetworkEgress", "empty", "networkRouterRef: {name: prod}, target: {}, ports: [{name: a, port: 1}]"))).
			To(MatchError(ContainSubstring("exactly one of ip and fqdn")))
		Expect(apply("other", "ip: {address: 100.64.0.7}")).To(MatchError(ContainSubstring("create it again")))
	})
})
