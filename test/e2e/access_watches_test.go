package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: without a poll, a NetworkResource", Ordered, ContinueOnFailure, func() {
	var w accessWorld

	BeforeAll(func() { w = newRoutedAccessWorld(world.Options{Operator: accessWithoutPolls}) })

	It("is withdrawn when its Service goes, and returns with the same ids", func() {
		oldIP := w.expose("web")
		resource := w.Resource("web")
		id, policies := resource.Get().Status.ResourceID, w.Policy("networkresource-web").Get().Status.PolicyIDs

		w.Service("web").Delete()
		accessWaitNotReady(resource, v1alpha1.ReasonServiceNotFound)
		resource.WaitCondition(v1alpha1.ReachableCondition, metav1.ConditionFalse, v1alpha1.ReasonWithdrawn)
		Expect(resource.Status().Condition(v1alpha1.StalledCondition)).To(BeZero())
		Expect(resource.Get().Status).To(And(HaveField("Addresses", BeEmpty()), HaveField("DNSNames", BeEmpty())))
		Expect(w.remoteResource("web")).To(And(HaveField("ID", id), HaveField("Enabled", false)))
		Expect(w.laptop("devs").OpenTo(oldIP)).To(BeEmpty())
		Expect(w.records(w.serviceName("web"))).To(BeEmpty())

		newIP := w.declareService("web")
		Expect(resource.WaitReady().Status.ResourceID).To(Equal(id))
		Expect(w.Policy("networkresource-web").Get().Status.PolicyIDs).To(Equal(policies))
		Expect(w.laptop("devs").OpenTo(newIP)).To(Equal("tcp/443"))
		Expect(w.laptop("devs").Resolve(w.serviceName("web"))).To(ConsistOf(newIP))
	})

	It("is withdrawn even while its records cannot be deleted", func() {
		ip := w.expose("stuck")
		fault := w.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Path: "/api/dns/zones/*/records/*"}, Fault: faultproxy.Status(http.StatusInternalServerError),
		})
		DeferCleanup(fault.Remove)
		w.Service("stuck").Delete()
		Eventually(fault.Fired()).Should(BeClosed())
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())

		fault.Remove()
		Eventually(w.resolver(w.serviceName("stuck"))).Should(BeEmpty())
	})

	It("undoes an edit that widens its child", func() {
		ip := w.expose("stretched")
		child := w.Policy("networkresource-stretched")
		child.Edit(func(policy *v1alpha1.AccessPolicy) { policy.Spec.Rules[0].Ports[0].EndPort = 65535 })
		Eventually(func() int32 { return child.Get().Spec.Rules[0].Ports[0].EndPort }).Should(BeZero())
		child.WaitReady()
		Expect(w.laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
	})

	It("ignores edits while it is suspended, but is still withdrawn", func() {
		ip := w.expose("paused")
		resource := w.Resource("paused")
		accessSuspend(resource, "access: [{from: [{name: ops}]}]")
		Expect(w.laptop("ops").OpenTo(ip)).To(BeEmpty())
		Expect(w.laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))

		w.Service("paused").Delete()
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())
		Eventually(w.resolver(w.serviceName("paused"))).Should(BeEmpty())
	})

	It("gives up the old IP, though suspended, of a Service that was replaced while the operator was down", func() {
		oldIP := w.expose("replaced")
		accessSuspend(w.Resource("replaced"))
		w.StopOperator()
		w.Service("replaced").Delete()
		w.declare("Service", "replaced", "selector: {app: web}, ports: [{port: 443}], ipFamilies: [IPv6]")
		w.StartOperator()
		Eventually(w.openTo("devs", oldIP)).Should(BeEmpty())
		Eventually(w.resolver(w.serviceName("replaced"))).ShouldNot(ContainElement(oldIP))
	})

	It("joins a group when its Group appears, and leaves it when that is deleted", func() {
		resource := w.declareResource("member", "address: 192.0.2.1, groups: [{name: guests}, {localRef: {name: backends}}]")
		Expect(accessWaitNotReady(resource, v1alpha1.ReasonGroupNotFound)).To(ContainSubstring("backends"))
		Expect(w.remoteResource("member").Groups).To(ConsistOf(w.groupID("guests")))

		w.declare("Group", "backends", "name: backends")
		resource.WaitReady()
		Expect(w.remoteResource("member").Groups).To(ConsistOf(w.groupID("guests"), w.groupID("backends")))

		w.Group("backends").Delete()
		w.Group("backends").WaitGone()
		Expect(w.remoteResource("member").Groups).To(ConsistOf(w.groupID("guests")))
	})

	It("follows its router from missing to deleted, and the router's zone", func() {
		ip := w.declareService("roaming")
		w.declare("NetworkResource", "roaming", "networkRouterRef: {name: edge}, serviceRef: {name: roaming}, access: [{from: [{name: devs}]}]")
		resource, edgeName := w.Resource("roaming"), "roaming."+w.Namespace+".edge.internal"
		Expect(accessWaitNotReady(resource, v1alpha1.ReasonRouterNotFound)).To(ContainSubstring("edge"))

		By("a router without a zone")
		w.declareRouter("edge", "")
		id := resource.WaitReady().Status.ResourceID
		Eventually(w.openTo("devs", ip)).Should(Equal("tcp/443"))
		Expect(resource.Get().Status.DNSNames).To(BeEmpty())

		By("a zone that comes later")
		w.Router("edge").Patch("spec: {dnsZoneRef: {name: edge.internal}}")
		accessWaitNotReady(resource, v1alpha1.ReasonZoneNotFound)
		Expect(w.laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		w.declare("DNSZone", "edge", "domain: edge.internal, distributionGroups: [{name: All}]")
		resource.WaitReady()
		Expect(w.laptop().Resolve(edgeName)).To(ConsistOf(ip))

		By("a move to another router and back")
		resource.Patch("spec: {networkRouterRef: {name: prod}}")
		Expect(resource.WaitReady().Status).To(And(
			HaveField("ResourceID", id), HaveField("NetworkID", w.Router("prod").Get().Status.NetworkID)))
		Expect(w.remoteResource("roaming").Enabled).To(BeTrue())
		Expect(w.records(edgeName)).To(BeEmpty())
		Expect(w.laptop().Resolve(w.serviceName("roaming"))).To(ConsistOf(ip))
		resource.Patch("spec: {networkRouterRef: {name: edge}}")
		resource.WaitReady()

		By("the router's deletion")
		w.Router("edge").Delete()
		w.Router("edge").WaitGone()
		accessWaitNotReady(resource, v1alpha1.ReasonRouterNotFound)
		Expect(w.Account().Resources).NotTo(ContainElement(HaveField("ID", id)))
		Expect(w.records(edgeName)).To(BeEmpty())
		Expect(w.remotePolicies("networkresource-roaming")).To(BeEmpty())
	})

	It("is withdrawn when it is pointed at a router that does not exist", func() {
		ip := w.expose("lost")
		w.Resource("lost").Patch("spec: {networkRouterRef: {name: misspelt}}")
		accessWaitNotReady(w.Resource("lost"), v1alpha1.ReasonRouterNotFound)
		Expect(w.remoteResource("lost").Enabled).To(BeFalse())
		Expect(w.laptop("devs").OpenTo(ip)).To(BeEmpty())
		Expect(w.records(w.serviceName("lost"))).To(BeEmpty())
	})
})
