package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: the operator's flags for tenants", func() {
	It("with --restrict-namespaces, allow only what an annotation names", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		ip := env.Expose("web")
		env.DeclareResource("nodes", "address: 192.0.2.0/24, groups: [{name: guests}]").WaitReady()

		env.Operator.Options.RestrictNamespaces = true
		env.StartOperator()
		env.Declare("Group", "team", "name: team")
		env.Group("team").WaitStalled(v1alpha1.ReasonNotPermitted)
		env.Zone("prod").WaitStalled(v1alpha1.ReasonNotPermitted)
		env.Resource("nodes").WaitStalled(v1alpha1.ReasonNotPermitted)
		Expect(env.RemoteResource("nodes").Enabled).To(BeFalse())
		Expect(env.GroupID("team")).To(BeEmpty())
		Eventually(env.OpenTo("devs", ip)).Should(BeEmpty())
		Expect(env.Router("prod").Status().Ready()).To(BeTrue())

		env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "devs, All")
		env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "team, guests")
		env.Allow(v1alpha1.AllowedAddressesAnnotation, "192.0.2.0/24, "+testenv.ZoneDomain)
		env.WaitAllReady()
		Expect(env.Laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		Expect(env.Laptop("devs").Resolve(env.ServiceName("web"))).To(ConsistOf(ip))
	})

	It("with --watch-namespaces, ignore every other namespace", func() {
		env := testenv.NewWithGroups(testenv.Options{Namespaces: 2, Operator: func(o *operator.Options) { o.WatchNamespaces = o.WatchNamespaces[:1] }})
		before, other := env.Account(), env.In(1)
		other.DeclareRouter("prod", "")
		other.Declare("Group", "team", "name: team")
		other.DeclareService("chart")
		other.Service("chart").Patch("metadata: {annotations: {netbird.io/network-router: prod}}")
		env.Declare("NetworkResource", "across", "networkRouterRef: {name: prod, namespace: '${ns1}'}, address: 192.0.2.1")

		env.Resource("across").WaitNotReady(v1alpha1.ReasonRouterNotFound)
		env.WaitPolls(1)
		Expect(env.Account()).To(Equal(before))
		Expect(other.Group("team").Get()).To(And(HaveField("Finalizers", BeEmpty()), HaveField("Status.Conditions", BeEmpty())))
		Expect(other.Resource("chart").Exists()).To(BeFalse())
	})
})
