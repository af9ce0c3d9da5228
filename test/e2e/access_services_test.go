package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: a NetworkResource for a Service", Ordered, ContinueOnFailure, func() {
	const https = "selector: {app: web}, ports: [{port: 443, targetPort: 8443}]"
	var env *testenv.Env

	BeforeAll(func() {
		env = testenv.NewWithRouter(testenv.Options{Operator: func(options *operator.Options) {
			testenv.WithoutPolls(options)
			options.ClusterDNS = "svc.east.local"
		}})
	})

	expose := func(name, serviceSpec, via string) testenv.Handle[*v1alpha1.NetworkResource] {
		env.Declare("Service", name, "%s", serviceSpec)
		return env.DeclareResource(name, "serviceRef: {name: %s}, access: [{from: [{name: devs}]}], %s", name, via)
	}
	expectRouted := func(name, open string, addresses ...string) {
		GinkgoHelper()
		Eventually(func(g Gomega) {
			status, devs := env.Resource(name).Get().Status, env.Laptop("devs")
			g.Expect(status.Addresses).To(ConsistOf(addresses))
			g.Expect(status.ResourceIDs).To(HaveLen(len(addresses)))
			g.Expect(status.DNSNames).To(ConsistOf(env.ServiceName(name)))
			g.Expect(devs.Resolve(env.ServiceName(name))).To(ConsistOf(addresses))
			for _, address := range addresses {
				g.Expect(devs.OpenTo(address)).To(Equal(open), address)
			}
		}).Should(Succeed())
		env.Resource(name).WaitReady()
	}
	assign := func(name string, ingress ...corev1.LoadBalancerIngress) {
		service := env.Service(name).Get()
		service.Status.LoadBalancer.Ingress = ingress
		Expect(env.Client.Status().Update(env.Ctx, service)).To(Succeed())
	}
	inCluster := func(name string) string { return name + "." + env.Namespace + ".svc.east.local" }

	It("is reached at its cluster IPs, with a record for each", func() {
		const name = "dual"
		types := []string{"AAAA", "A"}
		resource := expose(name, https+", ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv6, IPv4]", "")
		ips := env.Service(name).Get().Spec.ClusterIPs
		expectRouted(name, "tcp/443", ips...)

		status, records := resource.Get().Status, env.RemoteRecords(env.ServiceName(name))
		Expect(records).To(HaveLen(len(types)))
		for i, recordType := range types {
			Expect(records).To(ContainElement(And(HaveField("Type", recordType), HaveField("Content", ips[i]), HaveField("TTL", 300))))
		}
		Expect(records).To(ContainElement(And(HaveField("ID", status.DNSRecordID), HaveField("Content", ips[0]))))
		Expect(status.DNSZoneID).To(Equal(env.Zone("prod").Get().Status.ZoneID))
		Expect(env.RemoteResource(name).Address).To(HavePrefix(ips[0] + "/"))
		Expect(env.Account().Resources).To(ContainElement(And(
			HaveField("ID", BeElementOf(status.ResourceIDs)), HaveField("Name", testenv.ClusterName+"/"+env.Namespace+"/"+name))))
	})

	It("keeps its first ids as a family comes and goes", func() {
		first := env.Expose("growing")
		before := env.Resource("growing").Get().Status

		ips := env.Service("growing").Patch("spec: {ipFamilyPolicy: RequireDualStack}").Spec.ClusterIPs
		Expect(ips).To(HaveLen(2))
		expectRouted("growing", "tcp/443", ips...)

		env.Service("growing").Patch("spec: {ipFamilyPolicy: SingleStack, ipFamilies: [IPv4], clusterIPs: [" + first + "]}")
		expectRouted("growing", "tcp/443", first)
		Expect(env.Account().Resources).NotTo(ContainElement(HaveField("Address", ips[1]+"/128")))
		Expect(env.Resource("growing").Get().Status).To(And(
			HaveField("ResourceID", before.ResourceID), HaveField("DNSRecordID", before.DNSRecordID)))
		Eventually(env.RemotePolicies).WithArguments("networkresource-growing").Should(HaveLen(1))
	})

	It("follows a load balancer from nothing to IPs, to a hostname and back", func() {
		resource := expose("edge", https+", type: LoadBalancer", "via: LoadBalancer")
		resource.WaitNotReady(v1alpha1.ReasonServiceHasNoAddress)

		assign("edge", corev1.LoadBalancerIngress{IP: "192.0.2.1"}, corev1.LoadBalancerIngress{IP: "192.0.2.2"},
			corev1.LoadBalancerIngress{IP: "2001:db8::1"})
		expectRouted("edge", "tcp/443", "192.0.2.1", "192.0.2.2", "2001:db8::1")
		Expect(env.Laptop("devs").OpenTo(env.Service("edge").Get().Spec.ClusterIP)).To(BeEmpty())

		assign("edge", corev1.LoadBalancerIngress{Hostname: "lb.example.com"})
		expectRouted("edge", "tcp/443", "lb.example.com")
		Expect(env.RemoteRecords(env.ServiceName("edge"))).To(ConsistOf(HaveField("Type", "CNAME")))
		for _, old := range []string{"192.0.2.1", "192.0.2.2", "2001:db8::1"} {
			Expect(env.Laptop("devs").OpenTo(old)).To(BeEmpty())
		}
		// The routing peer tells domains from hosts by the type that the policy gives.
		Eventually(env.RemotePolicies).WithArguments("networkresource-edge").Should(ConsistOf(HaveField("Rules",
			ConsistOf(HaveField("DestinationResource", &netbirdserver.ResourceRef{ID: resource.Get().Status.ResourceID, Type: "domain"})))))

		assign("edge")
		resource.WaitNotReady(v1alpha1.ReasonServiceHasNoAddress)
		Expect(env.Laptop("devs").OpenTo("lb.example.com")).To(BeEmpty())
		Expect(env.RemoteRecords(env.ServiceName("edge"))).To(BeEmpty())
	})

	It("is reached by its name in the cluster, at its target ports if it is headless", func() {
		expose("headless", https+", clusterIP: None", "")
		expectRouted("headless", "tcp/8443", inCluster("headless"))
		Expect(env.RemoteResource("headless").Type).To(Equal("domain"))
	})

	It("leaves SCTP out of the default ports, and follows the Service's ports", func() {
		resource := expose("mixed", `selector: {app: web}, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP},
			{name: c, port: 3868, protocol: SCTP}]`, "")
		ip := env.Service("mixed").Get().Spec.ClusterIP
		expectRouted("mixed", "tcp/53 udp/53", ip)
		Expect(resource.WaitWarning(v1alpha1.ReasonPortsLeftOut)).To(ContainSubstring("SCTP"))

		env.Service("mixed").Patch("spec: {ports: [{name: a, port: 853}]}")
		expectRouted("mixed", "tcp/853", ip)

		By("opening nothing, rather than everything, when no port is left")
		env.Service("mixed").Patch("spec: {ports: [{name: c, port: 3868, protocol: SCTP}]}")
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		resource.WaitNotReady("")
	})

	It("gives each entry of access its own ports and checks, through a child AccessPolicy", func() {
		ip := env.DeclareService("shared")
		resource := env.DeclareResource("shared", `serviceRef: {name: shared}, access: [{from: [{name: devs}]},
			{from: [{name: ops}], ports: [{port: 9090}], postureChecks: [{name: managed}]}]`)
		owner := resource.WaitReady()
		child := env.Policy("networkresource-shared")
		Expect(child.Status().Ready()).To(BeTrue())
		Expect(metav1.IsControlledBy(child.Get(), owner)).To(BeTrue())
		Expect(env.Laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		Expect(env.Laptop("ops").OpenTo(ip)).To(BeEmpty())
		Expect(env.Laptop("ops").Passing("managed").OpenTo(ip)).To(Equal("tcp/9090"))
		resource.WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionTrue, v1alpha1.ReasonPolicyFound)

		By("not being Ready while the child is not")
		resource.Patch("spec: {access: [{from: [{name: nobody}]}]}")
		Expect(resource.WaitNotReady(v1alpha1.ReasonGroupNotFound)).To(ContainSubstring("nobody"))
		Expect(env.Laptop("devs", "ops").Passing("managed").OpenTo(ip)).To(BeEmpty())

		By("saying that no policy reaches it, though it is Ready")
		resource.Patch("spec: {access: null}")
		child.WaitGone()
		resource.WaitReady()
		resource.WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionFalse, v1alpha1.ReasonNoPolicy)
		Expect(env.RemotePolicies("networkresource-shared")).To(BeEmpty())
	})

	It("leaves alone someone else's AccessPolicy that has the child's name", func() {
		theirs := env.DeclarePolicy("networkresource-taken", "rules: [{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: 22}]}]")
		before := theirs.WaitReady()
		resource := expose("taken", https, "")
		resource.WaitStalled(v1alpha1.ReasonChildConflict)
		resource.DeleteAndWait()
		Expect(theirs.Get()).To(Equal(before))
	})

	It("shows its addresses and names in kubectl get -o wide", func() {
		ip := env.Expose("listed")
		_, row, _ := strings.Cut(env.Kubectl("get", "nbresource", "listed", "-o", "wide"), "\n")
		Expect(row).To(And(ContainSubstring(ip), ContainSubstring(env.ServiceName("listed"))))
	})
})
