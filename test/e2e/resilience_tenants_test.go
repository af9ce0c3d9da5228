package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Resilience: nothing of another's changes when a tenant", Ordered, ContinueOnFailure, func() {
	var (
		env    *testenv.Env
		tenant string
		victim testenv.Baseline
	)
	BeforeAll(func() {
		env = testenv.NewWithScenario(testenv.Options{Namespaces: 2})
		env.In(1).Allow(v1alpha1.AllowedMemberGroupsAnnotation, "*")
		tenant, victim = env.Namespaces[1], testenv.BaselineOf(env.Account())
	})
	BeforeEach(func() { env.Proxy.ResetRequests() })
	AfterEach(func() {
		Expect(victim.Violations(env.Account(), env.Proxy.Requests())).To(BeEmpty())
		Eventually(env.Statuses).Should(HaveEach(HaveField("Ready()", true)))
	})

	It("puts the other's key, with its id, in their own Secret", func() {
		env.Apply(`{apiVersion: netbird.io/v1alpha1, kind: SetupKey, metadata: {name: ci, namespace: "${ns1}"}, spec: {name: ci}}`)
		key, theirs := env.SetupKey("ci").In(tenant), env.Secret("setup-key-ci").Get()
		key.WaitReady()

		secret := env.Secret("setup-key-ci").In(tenant)
		secret.Edit(func(s *corev1.Secret) { s.Annotations, s.Data = theirs.Annotations, theirs.Data })
		Eventually(secret.Fetch).Should(HaveField("Data", Not(Equal(theirs.Data))))
		Expect(key.WaitReady().Status.SetupKeyID).NotTo(Equal(theirs.Annotations[v1alpha1.SetupKeyIDAnnotation]))

		By("doing so again just before the SetupKey is deleted")
		env.StopOperator()
		secret.Edit(func(s *corev1.Secret) { s.Annotations, s.Data = theirs.Annotations, theirs.Data })
		key.Delete()
		env.StartOperator()
		key.WaitGone()
	})

	It("restores an object whose status has the other's ids", func() {
		env.StopOperator()
		env.Apply(`{apiVersion: netbird.io/v1alpha1, kind: NetworkResource, metadata: {name: nodes, namespace: "${ns1}"},
			spec: {networkRouterRef: {name: nowhere}, address: 10.9.0.0/24}}`)
		copied, theirs := env.Resource("nodes").In(tenant), env.Resource("web").Get().Status
		status := fmt.Sprintf(`{"status":{"networkID":%q,"resourceID":%q,"dnsZoneID":%q,"dnsRecordID":%q}}`,
			theirs.NetworkID, theirs.ResourceID, theirs.DNSZoneID, theirs.DNSRecordID)
		Expect(env.Client.Status().Patch(env.Ctx, copied.Get(), client.RawPatch(types.MergePatchType, []byte(status)))).To(Succeed())
		env.StartOperator()
		copied.WaitCondition("Ready", metav1.ConditionFalse, "")
		copied.DeleteAndWait()
	})

	It("claims the other's DNS names", func() {
		const claim = `---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: "${ns1}"}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: web, namespace: "${ns1}"}
spec:
  networkRouterRef: {name: prod, namespace: "${ns}"}
  serviceRef: {name: web}
  dnsAliases: [wiki, cache, portal.example.internal, portal2.example.internal]
`
		// Even a tenant who may use full names cannot have those that are taken.
		env.Kubectl("annotate", "namespace", tenant, v1alpha1.AllowedAddressesAnnotation+"=*."+testenv.ForeignDomain)
		env.Apply(claim)
		env.Resource("web").In(tenant).WaitCondition("Ready", metav1.ConditionFalse, v1alpha1.ReasonDNSNameConflict)
		env.Resource("web").In(tenant).Patch(`spec: {dnsAliases: [wiki, web.` + env.Namespace + `.prod.example.internal]}`)
		Expect(env.Resource("web").In(tenant).WaitStalled(v1alpha1.ReasonNotPermitted)).To(ContainSubstring("belongs to a Service of namespace " + env.Namespace))
		env.WaitPolls(1)
		Expect(victim.Violations(env.Account(), env.Proxy.Requests())).To(BeEmpty())
		Expect(env.Resource("web").In(tenant).Get().Status.DNSNames).To(ConsistOf("web." + tenant + ".prod.example.internal"))
		env.Delete(claim)
		env.Resource("web").In(tenant).WaitGone()
	})

	DescribeTable("claims the other's group, renames the claim and deletes it", func(target string, ownership v1alpha1.Ownership) {
		env.Applyf(`{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: claim, namespace: "${ns1}"}, spec: {name: %q, ownership: %s}}`,
			env.Group(target).Get().Spec.Name, ownership)
		claim := env.Group("claim").In(tenant)
		Eventually(claim.Status).Should(HaveField("Current()", true))
		claim.Patch(`spec: {name: mine}`)
		claim.WaitReady()
		claim.DeleteAndWait()
	},
		Entry("a plain group, with Auto", "devs", v1alpha1.OwnershipAuto),
		Entry("a plain group, with Own", "devs", v1alpha1.OwnershipOwn),
		Entry("a router's group, with Own", "networkrouter-prod", v1alpha1.OwnershipOwn),
	)
})
