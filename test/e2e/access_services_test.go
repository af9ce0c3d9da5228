package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: a NetworkResource for a Service", Ordered, ContinueOnFailure, func() {
	const https = "selector: {app: web}, ports: [{port: 443, targetPort: 8443}]"
	var w accessWorld

	BeforeAll(func() {
		w = newRoutedAccessWorld(world.Options{Operator: func(options *operator.Options) {
			accessWithoutPolls(options)
			options.ClusterDNS = "svc.east.local"
		}})
	})

	expose := func(name, serviceSpec, via string) world.Handle[*v1alpha1.NetworkResource] {
		w.declare("Service", name, "%s", serviceSpec)
		return w.declareResource(name, "serviceRef: {name: %s}, access: [{from: [{name: devs}]}], %s", name, via)
	}
	expectRouted := func(name, open string, addresses ...string) {
		GinkgoHelper()
		Eventually(func(g Gomega) {
			status, devs := w.Resource(name).Get().Status, w.laptop("devs")
			g.Expect(status.Addresses).To(ConsistOf(addresses))
			g.Expect(status.ResourceIDs).To(HaveLen(len(addresses)))
			g.Expect(status.DNSNames).To(ConsistOf(w.serviceName(name)))
			g.Expect(devs.Resolve(w.serviceName(name))).To(ConsistOf(addresses))
			for _, address := range addresses {
				g.Expect(devs.OpenTo(address)).To(Equal(open), address)
			}
		}).Should(Succeed())
		w.Resource(name).WaitReady()
	}
	assign := func(name string, ingress ...corev1.LoadBalancerIngress) {
		service := w.Service(name).Get()
		service.Status.LoadBalancer.Ingress = ingress
		Expect(w.Client.Status().Update(w.Ctx, service)).To(Succeed())
	}
	inCluster := func(name string) string { return name + "." + w.Namespace + ".svc.east.local" }

	DescribeTable("is reached at its cluster IPs, with a record for each",
		func(name, spec string, types ...string) {
			resource := expose(name, https+", "+spec, "")
			ips := w.Service(name).Get().Spec.ClusterIPs
			expectRouted(name, "tcp/443", ips...)

			status, records := resource.Get().Status, w.records(w.serviceName(name))
			Expect(records).To(HaveLen(len(types)))
			for i, recordType := range types {
				Expect(records).To(ContainElement(And(HaveField("Type", recordType), HaveField("Content", ips[i]), HaveField("TTL", 300))))
			}
			Expect(records).To(ContainElement(And(HaveField("ID", status.DNSRecordID), HaveField("Content", ips[0]))))
			Expect(status.DNSZoneID).To(Equal(w.Zone("prod").Get().Status.ZoneID))
			Expect(w.remoteResource(name).Address).To(HavePrefix(ips[0] + "/"))
			Expect(w.Account().Resources).To(ContainElement(And(
				HaveField("ID", BeElementOf(status.ResourceIDs)), HaveField("Name", world.ClusterName+"/"+w.Namespace+"/"+name))))
		},
		Entry("ClusterIP", "plain", "", "A"),
		Entry("NodePort", "node-port", "type: NodePort", "A"),
		Entry("LoadBalancer", "balanced", "type: LoadBalancer", "A"),
		Entry("IPv6", "six", "ipFamilies: [IPv6]", "AAAA"),
		Entry("dual stack", "dual", "ipFamilyPolicy: RequireDualStack", "A", "AAAA"),
		Entry("dual stack, IPv6 first", "dual-six", "ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv6, IPv4]", "AAAA", "A"),
	)

	It("keeps its first ids as a family comes and goes", func() {
		first := w.expose("growing")
		before := w.Resource("growing").Get().Status

		ips := w.Service("growing").Patch("spec: {ipFamilyPolicy: RequireDualStack}").Spec.ClusterIPs
		Expect(ips).To(HaveLen(2))
		expectRouted("growing", "tcp/443", ips...)

		w.Service("growing").Patch("spec: {ipFamilyPolicy: SingleStack, ipFamilies: [IPv4], clusterIPs: [" + first + "]}")
		expectRouted("growing", "tcp/443", first)
		Expect(w.Account().Resources).NotTo(ContainElement(HaveField("Address", ips[1]+"/128")))
		Expect(w.Resource("growing").Get().Status).To(And(
			HaveField("ResourceID", before.ResourceID), HaveField("DNSRecordID", before.DNSRecordID)))
		Eventually(w.remotePolicies).WithArguments("networkresource-growing").Should(HaveLen(1))
	})

	It("follows a load balancer from nothing to IPs, to a hostname and back", func() {
		resource := expose("edge", https+", type: LoadBalancer", "via: LoadBalancer")
		accessWaitNotReady(resource, v1alpha1.ReasonServiceHasNoAddress)

		assign("edge", corev1.LoadBalancerIngress{IP: "192.0.2.1"}, corev1.LoadBalancerIngress{IP: "192.0.2.2"},
			corev1.LoadBalancerIngress{IP: "2001:db8::1"})
		expectRouted("edge", "tcp/443", "192.0.2.1", "192.0.2.2", "2001:db8::1")
		Expect(w.laptop("devs").OpenTo(w.Service("edge").Get().Spec.ClusterIP)).To(BeEmpty())

		assign("edge", corev1.LoadBalancerIngress{Hostname: "lb.example.com"})
		expectRouted("edge", "tcp/443", "lb.example.com")
		Expect(w.records(w.serviceName("edge"))).To(ConsistOf(HaveField("Type", "CNAME")))
		for _, old := range []string{"192.0.2.1", "192.0.2.2", "2001:db8::1"} {
			Expect(w.laptop("devs").OpenTo(old)).To(BeEmpty())
		}
		// The routing peer tells domains from hosts by the type that the policy gives.
		Eventually(w.remotePolicies).WithArguments("networkresource-edge").Should(ConsistOf(HaveField("Rules",
			ConsistOf(HaveField("DestinationResource", &netbirdserver.ResourceRef{ID: resource.Get().Status.ResourceID, Type: "domain"})))))

		assign("edge")
		accessWaitNotReady(resource, v1alpha1.ReasonServiceHasNoAddress)
		Expect(w.laptop("devs").OpenTo("lb.example.com")).To(BeEmpty())
		Expect(w.records(w.serviceName("edge"))).To(BeEmpty())
	})

	DescribeTable("is reached by its name in the cluster",
		func(name, spec, via, open string) {
			expose(name, spec, via)
			expectRouted(name, open, inCluster(name))
			Expect(w.remoteResource(name).Type).To(Equal("domain"))
		},
		Entry("headless, at its target ports", "headless", https+", clusterIP: None", "", "tcp/8443"),
		Entry("ExternalName", "external", "type: ExternalName, externalName: db.example.com, ports: [{port: 5432}]", "", "tcp/5432"),
		Entry("via DNS, at its own ports", "by-name", https, "via: DNS", "tcp/443"),
	)

	It("never routes a headless Service's None", func() {
		accessWaitNotReady(expose("none", https+", clusterIP: None", "via: ClusterIP"), v1alpha1.ReasonServiceHasNoAddress)
		Expect(w.Account().Resources).NotTo(ContainElement(HaveField("Name", HaveSuffix("/none"))))
	})

	It("leaves SCTP out of the default ports, and follows the Service's ports", func() {
		resource := expose("mixed", `selector: {app: web}, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP},
			{name: c, port: 3868, protocol: SCTP}]`, "")
		ip := w.Service("mixed").Get().Spec.ClusterIP
		expectRouted("mixed", "tcp/53 udp/53", ip)
		Expect(accessWaitWarning(resource, v1alpha1.ReasonPortsLeftOut)).To(ContainSubstring("SCTP"))

		w.Service("mixed").Patch("spec: {ports: [{name: a, port: 853}]}")
		expectRouted("mixed", "tcp/853", ip)

		By("opening nothing, rather than everything, when no port is left")
		w.Service("mixed").Patch("spec: {ports: [{name: c, port: 3868, protocol: SCTP}]}")
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())
		accessWaitNotReady(resource, "")
	})

	It("leaves a headless Service's named target port out of the default", func() {
		resource := expose("named", `clusterIP: None, selector: {app: web},
			ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 9090}]`, "")
		expectRouted("named", "tcp/9090", inCluster("named"))
		Expect(accessWaitWarning(resource, v1alpha1.ReasonPortsLeftOut)).To(ContainSubstring("http"))
	})

	It("gives each entry of access its own ports and checks, through a child AccessPolicy", func() {
		ip := w.declareService("shared")
		resource := w.declareResource("shared", `serviceRef: {name: shared}, access: [{from: [{name: devs}]},
			{from: [{name: ops}], ports: [{port: 9090}], postureChecks: [{name: managed}]}]`)
		owner := resource.WaitReady()
		child := w.Policy("networkresource-shared")
		Expect(child.Status().Ready()).To(BeTrue())
		Expect(metav1.IsControlledBy(child.Get(), owner)).To(BeTrue())
		Expect(w.laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		Expect(w.laptop("ops").OpenTo(ip)).To(BeEmpty())
		Expect(w.laptop("ops").Passing("managed").OpenTo(ip)).To(Equal("tcp/9090"))
		resource.WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionTrue, v1alpha1.ReasonPolicyFound)

		By("not being Ready while the child is not")
		resource.Patch("spec: {access: [{from: [{name: nobody}]}]}")
		Expect(accessWaitNotReady(resource, v1alpha1.ReasonGroupNotFound)).To(ContainSubstring("nobody"))
		Expect(w.laptop("devs", "ops").Passing("managed").OpenTo(ip)).To(BeEmpty())

		By("saying that no policy reaches it, though it is Ready")
		resource.Patch("spec: {access: null}")
		child.WaitGone()
		resource.WaitReady()
		resource.WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionFalse, v1alpha1.ReasonNoPolicy)
		Expect(w.remotePolicies("networkresource-shared")).To(BeEmpty())
	})

	It("leaves alone someone else's AccessPolicy that has the child's name", func() {
		theirs := w.declarePolicy("networkresource-taken", "rules: [{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: 22}]}]")
		before := theirs.WaitReady()
		resource := expose("taken", https, "")
		accessWaitStalled(resource, v1alpha1.ReasonChildConflict)
		resource.Delete()
		resource.WaitGone()
		Expect(theirs.Get()).To(Equal(before))
	})

	It("shows its addresses and names in kubectl get", func() {
		ip := w.expose("listed")
		_, row, _ := strings.Cut(w.Kubectl("get", "nbresource", "listed"), "\n")
		Expect(row).To(And(ContainSubstring(ip), ContainSubstring(w.serviceName("listed"))))
	})
})
