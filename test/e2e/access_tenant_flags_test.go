package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Access: the operator's flags for tenants", func() {
	It("with --restrict-namespaces, allow only what an annotation names", func() {
		w := newRoutedAccessWorld(world.Options{Operator: accessWithoutPolls})
		ip := w.expose("web")
		w.declareResource("nodes", "address: 192.0.2.0/24, groups: [{name: guests}]").WaitReady()

		w.Operator.Options.RestrictNamespaces = true
		w.StartOperator()
		w.declare("Group", "team", "name: team")
		accessWaitStalled(w.Group("team"), v1alpha1.ReasonNotPermitted)
		accessWaitStalled(w.Zone("prod"), v1alpha1.ReasonNotPermitted)
		accessWaitStalled(w.Resource("nodes"), v1alpha1.ReasonNotPermitted)
		Expect(w.remoteResource("nodes").Enabled).To(BeFalse())
		Expect(w.groupID("team")).To(BeEmpty())
		Eventually(w.openTo("devs", ip)).Should(BeEmpty())
		Expect(w.Router("prod").Status().Ready()).To(BeTrue())

		w.allow(v1alpha1.AllowedSourceGroupsAnnotation, "devs, All")
		w.allow(v1alpha1.AllowedMemberGroupsAnnotation, "team, guests")
		w.allow(v1alpha1.AllowedAddressesAnnotation, "192.0.2.0/24, "+accessDomain)
		w.WaitAllReady()
		Expect(w.laptop("devs").OpenTo(ip)).To(Equal("tcp/443"))
		Expect(w.laptop("devs").Resolve(w.serviceName("web"))).To(ConsistOf(ip))
	})

	It("with --watch-namespaces, ignore every other namespace", func() {
		w := newAccessWorld(world.Options{Namespaces: 2, Operator: func(o *operator.Options) { o.WatchNamespaces = o.WatchNamespaces[:1] }})
		before, other := w.Account(), w.in(1)
		other.declareRouter("prod", "")
		other.declare("Group", "team", "name: team")
		other.declareService("chart")
		other.Service("chart").Patch("metadata: {annotations: {netbird.io/network-router: prod}}")
		w.declare("NetworkResource", "across", "networkRouterRef: {name: prod, namespace: '${ns1}'}, address: 192.0.2.1")

		accessWaitNotReady(w.Resource("across"), v1alpha1.ReasonRouterNotFound)
		w.WaitPolls(1)
		Expect(w.Account()).To(Equal(before))
		Expect(other.Group("team").Get()).To(And(HaveField("Finalizers", BeEmpty()), HaveField("Status.Conditions", BeEmpty())))
		Expect(other.Resource("chart").Exists()).To(BeFalse())
	})
})
