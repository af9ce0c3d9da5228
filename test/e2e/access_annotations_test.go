package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: an annotated Service", Ordered, ContinueOnFailure, func() {
	const viaProd = "netbird.io/network-router: '${ns0}/prod'"
	var env *testenv.Env

	BeforeAll(func() {
		env = testenv.NewWithRouter(testenv.Options{Namespaces: 2, Operator: testenv.WithoutPolls}).In(1)
	})

	annotate := func(name, annotations string) {
		env.Service(name).Patch(fmt.Sprintf("metadata: {annotations: {%s}}", annotations))
	}
	expectWarning := func(name, words string) {
		GinkgoHelper()
		Eventually(env.Service(name).Events).Should(ContainElement(And(
			HaveField("Type", corev1.EventTypeWarning), HaveField("Message", ContainSubstring(words)))))
	}

	It("gets an owned NetworkResource that follows the annotations, and never a finalizer", func() {
		ip := env.DeclareService("chart")
		annotate("chart", viaProd+", netbird.io/access-from: ' devs, ops,', netbird.io/dns-aliases: 'wiki , docs'")
		resource := env.Resource("chart")
		Expect(metav1.IsControlledBy(resource.WaitReady(), env.Service("chart").Get())).To(BeTrue())
		Expect(env.Service("chart").Get().Finalizers).To(BeEmpty())
		for group, open := range map[string]string{"devs": "tcp/443", "ops": "tcp/443", "guests": ""} {
			Expect(env.Laptop(group).OpenTo(ip)).To(Equal(open), group)
		}
		for _, name := range []string{env.ServiceName("chart"), "wiki." + testenv.ZoneDomain, "docs." + testenv.ZoneDomain} {
			Expect(env.Laptop().Resolve(name)).To(ConsistOf(ip), name)
		}

		annotate("chart", "netbird.io/access-from: ops, netbird.io/dns-aliases: null")
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		Eventually(env.Resolver("wiki." + testenv.ZoneDomain)).Should(BeEmpty())
		Eventually(env.OpenTo("ops", ip)).Should(Equal("tcp/443"))

		By("undoing a direct edit that widens the child")
		resource.Patch("spec: {access: [{from: [{name: guests}]}], groups: [{name: guests}]}")
		Eventually(resource.Fetch).Should(HaveField("Spec.Access", ConsistOf(HaveField("From", ConsistOf(HaveField("Name", "ops"))))))

		annotate("chart", "netbird.io/network-router: null")
		resource.WaitGone()
		Expect(env.Account().Resources).NotTo(ContainElement(HaveField("Address", ip+"/32")))
		Expect(env.RemotePolicies("networkresource-chart")).To(BeEmpty())
	})

	It("keeps its resource's id when it is deleted and made again, also across a restart", func() {
		declare := func(group string) string {
			env.Apply(`{apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: [{name: https, port: 443}, {name: admin, port: 9000}]},
				metadata: {name: forced, annotations: {` + viaProd + `, netbird.io/access-ports: https, netbird.io/groups: guests, netbird.io/access-from: ` + group + `}}}`)
			return env.Service("forced").Get().Spec.ClusterIP
		}
		ip := declare("devs")
		id := env.Resource("forced").WaitReady().Status.ResourceID
		expectBack := func(group string) {
			GinkgoHelper()
			Eventually(env.Resource("forced").Fetch).Should(HaveField("OwnerReferences", ConsistOf(HaveField("UID", env.Service("forced").Get().UID))))
			Eventually(env.OpenTo(group, ip)).Should(Equal("tcp/443"))
			env.Resource("forced").WaitReady()
			Expect(env.RemoteResource("forced")).To(And(HaveField("ID", id), HaveField("Groups", ConsistOf(env.GroupID("guests")))))
		}

		By("at once, in each way that there is to delete")
		for _, cascade := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground} {
			env.Service("forced").Delete(client.PropagationPolicy(cascade))
			env.Service("forced").WaitGone()
			ip = declare("devs")
			expectBack("devs")
		}

		By("after its withdrawal and a restart")
		env.Service("forced").Delete()
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		Eventually(env.Resolver(env.ServiceName("forced"))).Should(BeEmpty())
		env.StopOperator()
		ip = declare("ops")
		env.StartOperator()
		expectBack("ops")
		Expect(env.Laptop("devs").OpenTo(ip)).To(BeEmpty())
	})

	It("takes its NetworkResource with it after the grace period", func() {
		ip := env.DeclareService("brief")
		annotate("brief", viaProd)
		env.Resource("brief").WaitReady()
		env.Service("brief").Delete()
		Expect(env.Service("brief").Exists()).To(BeFalse())
		env.Resource("brief").WaitGone()
		Expect(env.Account().Resources).NotTo(ContainElement(HaveField("Address", ip+"/32")))
		Expect(env.RemoteRecords(env.ServiceName("brief"))).To(BeEmpty())
	})

	DescribeTable("shows a mistake as an Event",
		func(name, annotations, words string) {
			env.DeclareService(name)
			annotate(name, annotations)
			expectWarning(name, words)
		},
		Entry("a malformed router", "malformed", "netbird.io/network-router: a/b/c", "netbird.io/network-router"),
		Entry("a group that does not exist", "no-group", viaProd+", netbird.io/access-from: nobody", "nobody"),
	)

	It("loses a removed group even when the same edit has a mistake", func() {
		ip := env.DeclareService("typo")
		annotate("typo", viaProd+", netbird.io/access-from: 'devs,ops'")
		Eventually(env.OpenTo("devs", ip)).Should(Equal("tcp/443"))
		annotate("typo", "netbird.io/network-router: a/b/c, netbird.io/access-from: ops")
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
	})

	It("leaves alone a NetworkResource of that name that it does not own", func() {
		env.Expose("manual")
		before := env.Resource("manual").Get()
		annotate("manual", viaProd+", netbird.io/access-from: guests")
		expectWarning("manual", "NetworkResource")
		Expect(env.Resource("manual").Get()).To(And(
			HaveField("Spec", before.Spec), HaveField("OwnerReferences", BeEmpty()), HaveField("UID", before.UID)))
	})
})
