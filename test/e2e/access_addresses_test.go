package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: a NetworkResource for an address", Ordered, ContinueOnFailure, func() {
	const sshForOps = "access: [{from: [{name: ops}], ports: [{port: 22}]}]"
	var w accessWorld

	BeforeAll(func() { w = newRoutedAccessWorld(world.Options{}) })

	It("takes an address as people type it, and treats it as the clean form", func() {
		forms := []struct{ typed, clean, stored, inside string }{
			{" 192.0.2.7 ", "192.0.2.7", "192.0.2.7/32", "192.0.2.7"},
			{"192.0.2.8/32", "192.0.2.8", "192.0.2.8/32", "192.0.2.8"},
			{"198.51.100.77/24", "198.51.100.0/24", "198.51.100.0/24", "198.51.100.1"},
			{"2001:0DB8:0000:0000:0000:0000:0000:0001", "2001:db8::1", "2001:db8::1/128", "2001:db8::1"},
			{"2001:db8:1::5/64", "2001:db8:1::/64", "2001:db8:1::/64", "2001:db8:1::9"},
			{"DB.Example.COM.", "db.example.com", "db.example.com", "db.example.com"},
			{" *.Apps.example.com. ", "*.apps.example.com", "*.apps.example.com", "wiki.apps.example.com"},
		}
		for i, form := range forms {
			w.declareResource(fmt.Sprint("typed-", i), "address: %q, "+sshForOps, form.typed)
		}
		for i, form := range forms {
			name := fmt.Sprint("typed-", i)
			status := w.Resource(name).WaitReady().Status
			Expect(status.Addresses).To(ConsistOf(form.clean))
			Expect(status.DNSNames).To(BeEmpty())
			Expect(w.remoteResource(name).Address).To(Equal(form.stored))
			Expect(w.laptop("ops").OpenTo(form.inside)).To(Equal("tcp/22"))
		}

		w.Proxy.ResetRequests()
		for i, form := range forms {
			w.declareResource(fmt.Sprint("typed-", i), "address: %q, "+sshForOps, form.clean)
		}
		w.WaitAllReady()
		Expect(w.Proxy.Requests().Writes()).To(BeEmpty())
	})

	It("refuses a bad address before NetBird sees it, naming the cause", func() {
		causes := [][2]string{
			{"10.0.0.256", "IPv4"}, {"10.0.0", "IPv4"}, {"10.0.0.0/33", "prefix length"}, {"10.0.0.1:443", "port"},
			{"https://example.com", "URL"}, {"*", "wildcard"}, {"a.*.example.com", "wildcard"}, {"None", "headless"},
			{"  ", "empty"}, {"a..example.com", "empty label"}, {"2001:db8:::1", "IPv6"},
		}
		w.Proxy.ResetRequests()
		for i, cause := range causes {
			w.declareResource(fmt.Sprint("bad-", i), "address: %q", cause[0])
		}
		for i, cause := range causes {
			Expect(accessWaitStalled(w.Resource(fmt.Sprint("bad-", i)), v1alpha1.ReasonInvalidSpec)).
				To(And(ContainSubstring("address"), ContainSubstring(cause[1])), cause[0])
		}
		Expect(w.Proxy.Requests().Writes()).To(BeEmpty())
	})

	It("stops routing the old address when it is edited, even to a bad one", func() {
		resource := w.declareResource("edited", "address: 203.0.113.0/28, "+sshForOps)
		id := resource.WaitReady().Status.ResourceID

		resource.Patch("spec: {address: 203.0.113.1}")
		Expect(resource.WaitReady().Status.ResourceID).To(Equal(id))
		Expect(w.laptop("ops").OpenTo("203.0.113.1")).To(Equal("tcp/22"))
		Expect(w.laptop("ops").OpenTo("203.0.113.2")).To(BeEmpty())

		resource.Patch("spec: {address: 203.0.113.256}")
		accessWaitStalled(resource, v1alpha1.ReasonInvalidSpec)
		Expect(w.laptop("ops").OpenTo("203.0.113.1")).To(BeEmpty())
	})

	It("withdraws a removed source even when the same edit has a bad alias", func() {
		resource := w.declareResource("two-edits", "address: 203.0.113.20, "+sshForOps)
		resource.WaitReady()
		resource.Patch("spec: {dnsAliases: ['not a name'], access: [{from: [{name: devs}], ports: [{port: 22}]}]}")
		Expect(accessWaitStalled(resource, v1alpha1.ReasonInvalidSpec)).To(ContainSubstring("dnsAliases"))
		Eventually(w.openTo("ops", "203.0.113.20")).Should(BeEmpty())
	})

	Context("beside a network made in the dashboard", func() {
		var theirs netbirdserver.Collection[netbirdserver.Resource]

		BeforeAll(func() {
			theirs = w.NetBird.Resources(accessMust(w.NetBird.Networks().Create(w.Ctx, netbirdserver.Network{Name: "staging-cluster"})).ID)
		})

		It("warns while that network routes the same address", func() {
			resource := w.declareResource("overlapping", "address: 203.0.113.40")
			w.declareResource("same-network", "address: 203.0.113.40").WaitReady()
			resource.WaitReady()
			Expect(resource.Status().Condition(v1alpha1.WarningCondition)).To(BeZero())

			clash := accessMust(theirs.Create(w.Ctx, netbirdserver.Resource{Name: "theirs", Address: "203.0.113.40", Enabled: true}))
			Expect(accessWaitWarning(resource, v1alpha1.ReasonAddressOverlap)).To(ContainSubstring("staging-cluster"))
			Expect(resource.Status().Ready()).To(BeTrue())

			Expect(theirs.Delete(w.Ctx, clash.ID)).To(Succeed())
			Eventually(func() metav1.Condition { return resource.Status().Condition(v1alpha1.WarningCondition) }).Should(BeZero())
		})

		It("waits for a name that a resource there has, and does not take that resource", func() {
			holder := accessMust(theirs.Create(w.Ctx, netbirdserver.Resource{Name: "Payroll", Address: "203.0.113.50", Enabled: true}))
			resource := w.declareResource("payroll", "name: Payroll, address: 203.0.113.51, "+sshForOps)
			Expect(accessWaitStalled(resource, v1alpha1.ReasonNameConflict)).To(ContainSubstring("Payroll"))
			Expect(theirs.Get(w.Ctx, holder.ID)).To(Equal(holder))
			Expect(w.laptop("ops").OpenTo("203.0.113.50")).To(BeEmpty())

			Expect(theirs.Delete(w.Ctx, holder.ID)).To(Succeed())
			resource.WaitReady()
			Expect(w.remoteResource("payroll").Name).To(Equal("Payroll"))
		})

		It("stops routing the old address even when the same edit asks for a name that is taken", func() {
			accessMust(theirs.Create(w.Ctx, netbirdserver.Resource{Name: "Ledger", Address: "203.0.113.60", Enabled: true}))
			resource := w.declareResource("ledger", "address: 203.0.113.61, "+sshForOps)
			resource.WaitReady()
			resource.Patch("spec: {name: Ledger, address: 203.0.113.62}")
			accessWaitStalled(resource, v1alpha1.ReasonNameConflict)
			Expect(w.laptop("ops").OpenTo("203.0.113.61")).To(BeEmpty())
		})
	})
})
