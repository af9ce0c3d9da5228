package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: an annotated Service", Ordered, ContinueOnFailure, func() {
	const viaProd = "netbird.io/network-router: '${ns0}/prod'"
	var w accessWorld

	BeforeAll(func() { w = newRoutedAccessWorld(world.Options{Namespaces: 2, Operator: accessWithoutPolls}).in(1) })

	annotate := func(name, annotations string) {
		w.Service(name).Patch(fmt.Sprintf("metadata: {annotations: {%s}}", annotations))
	}
	expectWarning := func(name, words string) {
		GinkgoHelper()
		Eventually(w.Service(name).Events).Should(ContainElement(And(
			HaveField("Type", corev1.EventTypeWarning), HaveField("Message", ContainSubstring(words)))))
	}

	It("gets an owned NetworkResource that follows the annotations, and never a finalizer", func() {
		ip := w.declareService("chart")
		annotate("chart", viaProd+", netbird.io/access-from: ' devs, ops,', netbird.io/dns-aliases: 'wiki , docs'")
		resource := w.Resource("chart")
		Expect(metav1.IsControlledBy(resource.WaitReady(), w.Service("chart").Get())).To(BeTrue())
		Expect(w.Service("chart").Get().Finalizers).To(BeEmpty())
		for group, open := range map[string]string{"devs": "tcp/443", "ops": "tcp/443", "guests": ""} {
			Expect(w.laptop(group).OpenTo(ip)).To(Equal(open), group)
		}
		for _, name := range []string{w.serviceName("chart"), "wiki." + accessDomain, "docs." + accessDomain} {
			Expect(w.laptop().Resolve(name)).To(ConsistOf(ip), name)
		}

		annotate("chart", "netbird.io/access-from: ops, netbird.io/dns-aliases: null")
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())
		Eventually(w.resolver("wiki." + accessDomain)).Should(BeEmpty())
		Expect(w.laptop("ops").OpenTo(ip)).To(Equal("tcp/443"))

		By("undoing a direct edit that widens the child")
		resource.Patch("spec: {access: [{from: [{name: guests}]}], groups: [{name: guests}]}")
		Eventually(resource.Fetch).Should(HaveField("Spec.Access", ConsistOf(HaveField("From", ConsistOf(HaveField("Name", "ops"))))))

		annotate("chart", "netbird.io/network-router: null")
		resource.WaitGone()
		Expect(w.Account().Resources).NotTo(ContainElement(HaveField("Address", ip+"/32")))
		Expect(w.remotePolicies("networkresource-chart")).To(BeEmpty())
	})

	It("takes its NetworkResource with it", func() {
		ip := w.declareService("brief")
		annotate("brief", viaProd)
		w.Resource("brief").WaitReady()
		w.Service("brief").Delete()
		Expect(w.Service("brief").Exists()).To(BeFalse())
		w.Resource("brief").WaitGone()
		Expect(w.Account().Resources).NotTo(ContainElement(HaveField("Address", ip+"/32")))
		Expect(w.records(w.serviceName("brief"))).To(BeEmpty())
	})

	DescribeTable("shows a mistake as an Event",
		func(name, annotations, words string) {
			w.declareService(name)
			annotate(name, annotations)
			expectWarning(name, words)
		},
		Entry("a malformed router", "malformed", "netbird.io/network-router: a/b/c", "netbird.io/network-router"),
		Entry("an empty router", "empty", "netbird.io/network-router: ''", "netbird.io/network-router"),
		Entry("access without a router", "routerless", "netbird.io/access-from: devs", "netbird.io/network-router"),
		Entry("a router that does not exist", "no-router", "netbird.io/network-router: '${ns0}/absent'", "absent"),
		Entry("a group that does not exist", "no-group", viaProd+", netbird.io/access-from: nobody", "nobody"),
		Entry("a bad alias", "bad-alias", viaProd+", netbird.io/dns-aliases: a..b", "a..b"),
	)

	It("loses a removed group even when the same edit has a mistake", func() {
		ip := w.declareService("typo")
		annotate("typo", viaProd+", netbird.io/access-from: 'devs,ops'")
		Eventually(w.openTo("devs", ip)).Should(Equal("tcp/443"))
		annotate("typo", "netbird.io/network-router: a/b/c, netbird.io/access-from: ops")
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())
	})

	It("leaves alone a NetworkResource of that name that it does not own", func() {
		w.expose("manual")
		before := w.Resource("manual").Get()
		annotate("manual", viaProd+", netbird.io/access-from: guests")
		expectWarning("manual", "NetworkResource")
		Expect(w.Resource("manual").Get()).To(And(
			HaveField("Spec", before.Spec), HaveField("OwnerReferences", BeEmpty()), HaveField("UID", before.UID)))
	})
})
