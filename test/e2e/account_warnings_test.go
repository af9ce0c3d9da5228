package e2e_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("The account's settings", Label("core"), func() {
	settingsCall, versionCall := faultproxy.Match{Path: "/api/accounts"}, faultproxy.Match{Path: "/api/instance/version"}
	objects := testenv.Manifest("DNSZone", "example", "domain: example.internal, distributionGroups: [{name: All}]") + zonedRouter("prod") +
		testenv.Manifest("NetworkResource", "ipv6", "networkRouterRef: {name: prod}, address: '2001:db8::1'") +
		testenv.Manifest("NetworkResource", "domain", "networkRouterRef: {name: prod}, address: db.example.com, dnsAliases: [db]")
	noWarning := HaveField("Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition))))

	It("give warnings that outlast a restart, and end with their cause", func() {
		env := testenv.New(testenv.Options{KubeProxy: true})
		env.Apply(objects)
		env.WaitAllReady()
		Expect(env.NetBird.EditSettings(env.Ctx, func(s netbirdserver.Settings) {
			s.SetIPv6Groups()
			s.SetRoutingPeerDNS(false)
			s.SetPeerApproval(true)
		})).To(Succeed())
		env.Resource("ipv6").WaitWarning(v1alpha1.ReasonIPv6Disabled)
		env.Resource("domain").WaitWarning(v1alpha1.ReasonRoutingPeerDNSDisabled)
		env.Router("prod").WaitWarning(v1alpha1.ReasonPeerApprovalRequired)
		env.WaitAllReady()

		By("restarting while the settings are slow to come")
		env.StopOperator()
		env.KubeProxy.ResetWrites()
		answer := make(chan struct{})
		env.Proxy.Add(faultproxy.Rule{Match: settingsCall, Before: func(faultproxy.Request) { <-answer }})
		env.Operator.Options.SyncInterval = time.Hour
		env.StartOperator()
		env.WaitIdle()
		close(answer)
		env.WaitIdle()
		Expect(env.KubeProxy.Writes()).To(BeEmpty())

		By("putting the settings right, and asking one object to reconcile")
		Expect(env.NetBird.EditSettings(env.Ctx, func(s netbirdserver.Settings) {
			s.SetIPv6Groups(env.GroupID("All"))
			s.SetRoutingPeerDNS(true)
			s.SetPeerApproval(false)
		})).To(Succeed())
		env.Router("prod").Patch("metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}")
		Eventually(env.Resource("ipv6").Status).Should(noWarning)
		Eventually(env.Resource("domain").Status).Should(noWarning)
		Eventually(env.Router("prod").Status).Should(noWarning)
		Expect(env.Proxy.Requests().Writes()).NotTo(ContainElement(HaveField("Path", HavePrefix("/api/accounts"))))
	})

	It("hold up nothing when they and the version cannot be read", func() {
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls, OperatorStopped: true})
		refused := env.Proxy.Add(faultproxy.Rule{Match: settingsCall, Fault: faultproxy.Status(http.StatusForbidden)})
		hanging := env.Proxy.Add(faultproxy.Rule{Match: versionCall, Fault: faultproxy.Hang()})
		env.StartOperator()
		env.Apply(objects)
		env.WaitAllReady()
		env.Resource("ipv6").WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionTrue, "")
		env.Resource("domain").DeleteAndWait()
		Expect(env.Router("prod").Status()).To(noWarning)
		Expect([]int{refused.Hits(), hanging.Hits()}).To(HaveEach(1))
	})

	It("include a server that is too old for zones", func() {
		env := testenv.New(testenv.Options{OperatorStopped: true})
		for _, match := range []faultproxy.Match{versionCall, {Path: "/api/dns/zones"}} {
			env.Proxy.Add(faultproxy.Rule{Match: match, Fault: faultproxy.Reply(http.StatusNotFound, "text/plain", "404 page not found\n")})
		}
		env.StartOperator()
		env.Apply(objects)
		Expect(env.Zone("example").WaitWarning(v1alpha1.ReasonServerTooOld)).To(ContainSubstring("0.63"))
		env.Router("prod").WaitWarning(v1alpha1.ReasonServerTooOld)
		env.Resource("domain").WaitWarning(v1alpha1.ReasonServerTooOld)
		env.Resource("ipv6").WaitReady()

		By("upgrading it")
		env.Proxy.RemoveRules()
		env.WaitAllReady()
		Eventually(env.Zone("example").Status).Should(noWarning)
	})
})
