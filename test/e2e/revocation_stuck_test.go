package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Revocation: an object that is stuck in deletion", func() {
	const foreignFinalizer = "example.com/backup"
	hold := func(env *testenv.Env, object client.Object) {
		GinkgoHelper()
		patch := `[{"op": "add", "path": "/metadata/finalizers/-", "value": "` + foreignFinalizer + `"}]`
		Expect(env.Client.Patch(env.Ctx, object, client.RawPatch(types.JSONPatchType, []byte(patch)))).To(Succeed())
	}

	Context("as a NetworkResource", func() {
		var (
			env      *testenv.Env
			resource testenv.Handle[*v1alpha1.NetworkResource]
			ip       string
		)
		BeforeEach(func() {
			env = testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
			ip = env.DeclareService("web")
			resource = env.DeclareResource("web", "serviceRef: {name: web}, groups: [{name: guests}], access: [{from: [{name: devs}]}]")
			// This one outlives the resource's own policies, so only a withdrawal ends its access.
			env.DeclarePolicy("by-group", "rules: [{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: 22}]}]")
			env.WaitAllReady()
			Expect(env.Laptop("devs", "ops").OpenTo(ip)).To(Equal("tcp/22 tcp/443"))
		})
		deleteAndExpectWithdrawn := func() {
			GinkgoHelper()
			resource.Delete()
			Eventually(func() string { return env.Laptop("devs", "ops").OpenTo(ip) }).Should(BeEmpty())
			Eventually(func() []netbirdserver.Resource { return env.Account().Resources }).ShouldNot(ContainElement(HaveField("Enabled", true)))
		}
		expectToLeaveForbiddenGroup := func() {
			GinkgoHelper()
			env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "ops")
			Eventually(env.NetBird.Groups().Get).WithArguments(env.Ctx, env.GroupID("guests")).Should(HaveField("Resources", BeEmpty()))
		}

		It("under someone else's finalizer is withdrawn, and obeys its namespace's limits", func() {
			hold(env, resource.Get())
			deleteAndExpectWithdrawn()
			Eventually(env.Resolver(env.ServiceName("web"))).Should(BeEmpty())
			expectToLeaveForbiddenGroup()
			Expect(resource.Get().Finalizers).To(ContainElement(foreignFinalizer))
		})

		It("whose AccessPolicy is under someone else's finalizer is withdrawn, and obeys its namespace's limits", func() {
			child := env.Policy("networkresource-web")
			hold(env, child.Get())
			deleteAndExpectWithdrawn()
			Eventually(env.Resolver(env.ServiceName("web"))).Should(BeEmpty())
			expectToLeaveForbiddenGroup()
			Expect(child.Get().Finalizers).To(ContainElement(foreignFinalizer))
		})

		It("with a record that cannot be deleted is withdrawn, and obeys its namespace's limits", func() {
			failure := env.Proxy.Add(faultproxy.Rule{
				Match: faultproxy.Match{Method: http.MethodDelete, Path: "/api/dns/zones/*/records/*"},
				Fault: faultproxy.Status(http.StatusInternalServerError),
			})
			deleteAndExpectWithdrawn()
			Eventually(failure.Fired()).Should(BeClosed())
			expectToLeaveForbiddenGroup()
			Expect(resource.Exists()).To(BeTrue())

			failure.Remove()
			resource.WaitGone()
			Expect(env.RemoteRecords(env.ServiceName("web"))).To(BeEmpty())
			Expect(env.Account().Resources).To(BeEmpty())
		})
	})

	It("as an AccessPolicy under someone else's finalizer grants nothing", func() {
		env := testenv.NewWithGroups(testenv.Options{Operator: testenv.WithoutPolls})
		policy := env.DeclarePolicy("ssh", "rules: [{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: 22}]}]")
		hold(env, policy.WaitReady())
		Expect(env.RemotePolicies("ssh")).To(HaveLen(1))
		policy.Delete()
		Eventually(env.RemotePolicies).WithArguments("ssh").Should(BeEmpty())
		Eventually(policy.Fetch).Should(HaveField("Finalizers", ConsistOf(foreignFinalizer)))
	})

	Context("as a DNSZone that holds a foreign record", func() {
		var (
			env    *testenv.Env
			zone   testenv.Handle[*v1alpha1.DNSZone]
			theirs netbirdserver.Record
		)
		BeforeEach(func() {
			env = testenv.NewWithGroups(testenv.Options{Operator: testenv.WithoutPolls})
			env.Allow(v1alpha1.AllowedAddressesAnnotation, "shop.internal")
			env.Declare("DNSZone", "shop", "domain: shop.internal, distributionGroups: [{name: All}], records: [{name: db, type: A, content: 192.0.2.1}]")
			zone = env.Zone("shop")
			theirs = env.AddRecord(zone.WaitReady().Status.ZoneID, "theirs.shop.internal", "192.0.2.2")
			Expect(env.Laptop().Resolve("db.shop.internal")).To(ConsistOf("192.0.2.1"))
			Expect(env.Laptop().Resolve(theirs.Name)).To(ConsistOf("192.0.2.2"))
			zone.Delete()
			Expect(zone.WaitNotReady(v1alpha1.ReasonDeletionBlocked)).To(ContainSubstring(theirs.Name))
		})

		It("withdraws its own records", func() {
			Eventually(env.Resolver("db.shop.internal")).Should(BeEmpty())
			Expect(env.RemoteRecords(theirs.Name)).To(ConsistOf(theirs))
			Expect(zone.Exists()).To(BeTrue())
		})

		It("is no longer served once its namespace loses the domain", func() {
			env.Allow(v1alpha1.AllowedAddressesAnnotation, "")
			Eventually(env.Resolver(theirs.Name)).Should(BeEmpty())
			Expect(env.RemoteRecords(theirs.Name)).To(ConsistOf(theirs))
			Expect(zone.Exists()).To(BeTrue())
		})
	})
})
