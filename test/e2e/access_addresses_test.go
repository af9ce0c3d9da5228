package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: a NetworkResource for an address", Ordered, ContinueOnFailure, func() {
	const sshForOps = "access: [{from: [{name: ops}], ports: [{port: 22}]}]"
	var env *testenv.Env

	BeforeAll(func() { env = testenv.NewWithRouter(testenv.Options{}) })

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
			env.DeclareResource(fmt.Sprint("typed-", i), "address: %q, "+sshForOps, form.typed)
		}
		for i, form := range forms {
			name := fmt.Sprint("typed-", i)
			status := env.Resource(name).WaitReady().Status
			Expect(status.Addresses).To(ConsistOf(form.clean))
			Expect(status.DNSNames).To(BeEmpty())
			Expect(env.RemoteResource(name).Address).To(Equal(form.stored))
			Expect(env.Laptop("ops").OpenTo(form.inside)).To(Equal("tcp/22"))
		}

		env.Proxy.ResetRequests()
		for i, form := range forms {
			env.DeclareResource(fmt.Sprint("typed-", i), "address: %q, "+sshForOps, form.clean)
		}
		env.WaitAllReady()
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
	})

	It("refuses a bad address before NetBird sees it, naming the cause", func() {
		env.Proxy.ResetRequests()
		resource := env.DeclareResource("bad", "address: 10.0.0.256")
		Expect(resource.WaitStalled(v1alpha1.ReasonInvalidSpec)).To(And(ContainSubstring("address"), ContainSubstring("IPv4")))
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
	})

	It("stops routing the old address when it is edited, even to a bad one", func() {
		resource := env.DeclareResource("edited", "address: 203.0.113.0/28, "+sshForOps)
		id := resource.WaitReady().Status.ResourceID

		resource.Patch("spec: {address: 203.0.113.1}")
		Expect(resource.WaitReady().Status.ResourceID).To(Equal(id))
		Expect(env.Laptop("ops").OpenTo("203.0.113.1")).To(Equal("tcp/22"))
		Expect(env.Laptop("ops").OpenTo("203.0.113.2")).To(BeEmpty())

		resource.Patch("spec: {address: 203.0.113.256}")
		resource.WaitStalled(v1alpha1.ReasonInvalidSpec)
		Expect(env.Laptop("ops").OpenTo("203.0.113.1")).To(BeEmpty())
	})

	It("withdraws a removed source even when the same edit has a bad alias", func() {
		resource := env.DeclareResource("two-edits", "address: 203.0.113.20, "+sshForOps)
		resource.WaitReady()
		resource.Patch("spec: {dnsAliases: ['not a name'], access: [{from: [{name: devs}], ports: [{port: 22}]}]}")
		Expect(resource.WaitStalled(v1alpha1.ReasonInvalidSpec)).To(ContainSubstring("dnsAliases"))
		Eventually(env.OpenTo("ops", "203.0.113.20")).Should(BeEmpty())
	})

	Context("beside a network made in the dashboard", func() {
		var theirs netbirdserver.Collection[netbirdserver.Resource]

		BeforeAll(func() {
			theirs = env.NetBird.Resources(testenv.Must(env.NetBird.Networks().Create(env.Ctx, netbirdserver.Network{Name: "staging-cluster"})).ID)
		})

		It("warns while that network routes the same address", func() {
			resource := env.DeclareResource("overlapping", "address: 203.0.113.40")
			env.DeclareResource("same-network", "address: 203.0.113.40").WaitReady()
			resource.WaitReady()
			Expect(resource.Status().Condition(v1alpha1.WarningCondition)).To(BeZero())

			clash := testenv.Must(theirs.Create(env.Ctx, netbirdserver.Resource{Name: "theirs", Address: "203.0.113.40", Enabled: true}))
			Expect(resource.WaitWarning(v1alpha1.ReasonAddressOverlap)).To(ContainSubstring("staging-cluster"))
			Expect(resource.Status().Ready()).To(BeTrue())

			Expect(theirs.Delete(env.Ctx, clash.ID)).To(Succeed())
			Eventually(func() metav1.Condition { return resource.Status().Condition(v1alpha1.WarningCondition) }).Should(BeZero())
		})

		It("waits for a name that a resource there has, and does not take that resource", func() {
			holder := testenv.Must(theirs.Create(env.Ctx, netbirdserver.Resource{Name: "Payroll", Address: "203.0.113.50", Enabled: true}))
			resource := env.DeclareResource("payroll", "name: Payroll, address: 203.0.113.51, "+sshForOps)
			Expect(resource.WaitStalled(v1alpha1.ReasonNameConflict)).To(ContainSubstring("Payroll"))
			Expect(theirs.Get(env.Ctx, holder.ID)).To(Equal(holder))
			Expect(env.Laptop("ops").OpenTo("203.0.113.50")).To(BeEmpty())

			Expect(theirs.Delete(env.Ctx, holder.ID)).To(Succeed())
			resource.WaitReady()
			Expect(env.RemoteResource("payroll").Name).To(Equal("Payroll"))
		})

		It("stops routing the old address even when the same edit asks for a name that is taken", func() {
			testenv.Must(theirs.Create(env.Ctx, netbirdserver.Resource{Name: "Ledger", Address: "203.0.113.60", Enabled: true}))
			resource := env.DeclareResource("ledger", "address: 203.0.113.61, "+sshForOps)
			resource.WaitReady()
			resource.Patch("spec: {name: Ledger, address: 203.0.113.62}")
			resource.WaitStalled(v1alpha1.ReasonNameConflict)
			Expect(env.Laptop("ops").OpenTo("203.0.113.61")).To(BeEmpty())
		})
	})
})
