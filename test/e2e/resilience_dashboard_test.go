package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Resilience: a change in the dashboard", Ordered, ContinueOnFailure, func() {
	var (
		env      *testenv.Env
		original netbirdserver.Account
	)
	BeforeAll(func() {
		env = testenv.NewWithScenario(testenv.Options{KubeProxy: true})
		original = env.Outcome()
	})

	repairs := func(events func() []corev1.Event) (count int32) {
		for _, event := range events() {
			if event.Reason == "Repaired" {
				count += max(1, event.Count)
				if event.Series != nil {
					count += event.Series.Count - 1
				}
			}
		}
		return count
	}

	// expectRepaired makes a change, which must be undone with an Event on each of the given objects.
	expectRepaired := func(change func(), witnesses ...func() []corev1.Event) {
		GinkgoHelper()
		var before []int32
		for _, events := range witnesses {
			before = append(before, repairs(events))
		}
		env.WithRequestsPaused(func() {
			change()
			Expect(env.Outcome()).NotTo(Equal(original))
		})
		env.WaitConverged()
		Eventually(env.Outcome).Should(BeComparableTo(original))
		for i, events := range witnesses {
			Eventually(repairs).WithArguments(events).Should(BeNumerically(">", before[i]), "object %d should have a Repaired Event", i+1)
		}
	}

	It("to every kind is undone in place, markers included", func() {
		env.Proxy.ResetRequests()
		router, web, zone := env.Router("prod").Get().Status, env.Resource("web").Get().Status, env.Zone("prod").Get().Status
		expectRepaired(func() {
			testenv.Must(env.NetBird.Groups().Edit(env.Ctx, env.Group("devs").Get().Status.GroupID, func(g *netbirdserver.Group) { g.Name = "renamed" }))
			testenv.Must(env.NetBird.SetupKeys().Edit(env.Ctx, env.SetupKey("ci").Get().Status.SetupKeyID, func(k *netbirdserver.SetupKey) { k.AutoGroups = nil }))
			testenv.Must(env.NetBird.Networks().Edit(env.Ctx, router.NetworkID, func(n *netbirdserver.Network) { n.Name, n.Description = "renamed", "" }))
			testenv.Must(env.NetBird.Routers(router.NetworkID).Edit(env.Ctx, router.RoutingPeerID, func(r *netbirdserver.Router) { r.Enabled, r.Metric = false, 1 }))
			testenv.Must(env.NetBird.Resources(web.NetworkID).Edit(env.Ctx, web.ResourceID, func(r *netbirdserver.Resource) { r.Address, r.Description, r.Groups = "10.0.0.0/8", "", nil }))
			testenv.Must(env.NetBird.Records(web.DNSZoneID).Edit(env.Ctx, web.DNSRecordID, func(r *netbirdserver.Record) { r.Content = "203.0.113.1" }))
			testenv.Must(env.NetBird.Zones().Edit(env.Ctx, zone.ZoneID, func(z *netbirdserver.Zone) { z.Name, z.Enabled = "renamed", false }))
			testenv.Must(env.NetBird.Records(zone.ZoneID).Edit(env.Ctx, zone.Records[0].ID, func(r *netbirdserver.Record) { r.TTL = 1 }))
			for _, id := range env.Policy("oncall").Get().Status.PolicyIDs {
				testenv.Must(env.NetBird.Policies().Edit(env.Ctx, id, func(p *netbirdserver.Policy) {
					p.Rules[0].Protocol, p.Rules[0].Ports, p.Rules[0].PortRanges = "all", nil, nil
				}))
			}
		}, env.Group("devs").Events, env.SetupKey("ci").Events, env.Router("prod").Events, env.Resource("web").Events, env.Zone("prod").Events, env.Policy("oncall").Events)
		Expect(env.Proxy.Requests().Writes()).To(HaveEach(HaveField("Method", http.MethodPut)), "%v", env.Proxy.Requests().Writes())
	})

	It("that deletes a key, a router entry, a resource, a record and a policy is undone", func() {
		router, web := env.Router("prod").Get().Status, env.Resource("web").Get().Status
		expectRepaired(func() {
			Expect(env.NetBird.SetupKeys().Delete(env.Ctx, env.SetupKey("ci").Get().Status.SetupKeyID)).To(Succeed())
			Expect(env.NetBird.Routers(router.NetworkID).Delete(env.Ctx, router.RoutingPeerID)).To(Succeed())
			Expect(env.NetBird.Resources(web.NetworkID).Delete(env.Ctx, web.ResourceID)).To(Succeed())
			Expect(env.NetBird.Records(web.DNSZoneID).Delete(env.Ctx, web.DNSRecordID)).To(Succeed())
			Expect(env.NetBird.Policies().Delete(env.Ctx, env.Policy("oncall").Get().Status.PolicyIDs[0])).To(Succeed())
		}, env.SetupKey("ci").Events, env.Router("prod").Events, env.Resource("web").Events, env.Policy("oncall").Events)
	})

	It("that deletes the whole network and the whole zone is undone", func() {
		expectRepaired(func() {
			Expect(env.NetBird.Networks().Delete(env.Ctx, env.Router("prod").Get().Status.NetworkID)).To(Succeed())
			Expect(env.NetBird.Zones().Delete(env.Ctx, env.Zone("prod").Get().Status.ZoneID)).To(Succeed())
		}, env.Router("prod").Events, env.Zone("prod").Events)
	})

	It("that deletes groups brings the new ids to keys, routers, resources, zones, policies and running pods", func() {
		pod := env.Pods()[0]
		expectRepaired(func() {
			for _, name := range []string{"devs", "gateways", "networkrouter-prod"} {
				Expect(env.ForceDeleteGroup(env.Group(name).Get().Status.GroupID)).To(Succeed())
			}
		}, env.Group("devs").Events, env.Group("networkrouter-prod").Events)
		Eventually(env.Pods).Should(ConsistOf(Not(HaveField("UID", pod.UID))))
	})

	It("leaves nothing for the next poll to write", func() { env.ExpectRest() })
})

var _ = Describe("Resilience: a peer that enrols while its group is reconciled", func() {
	It("stays in the group, through a forced pass and through a rename", func() {
		env := testenv.NewWithScenario(testenv.Options{Operator: testenv.WithoutPolls})
		group, key := env.Group("devs"), string(env.Secret("setup-key-ci").Get().Data["setup-key"])
		id := group.Get().Status.GroupID
		enrolled := make(chan string, 2)
		enrol := func(hostname string) {
			if peer, err := env.NetBird.Enroll(env.Ctx, key, hostname); err == nil {
				enrolled <- peer.ID
			}
		}

		enrol("after-the-last-poll")
		env.Proxy.ResetRequests()
		group.Patch(`metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}`)
		Eventually(group.Fetch).Should(HaveField("Status.LastHandledReconcileAt", "now"))
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())

		// NetBird has no conditional write, so the read just before the PUT is the last chance.
		env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodGet, Path: "/api/groups/" + id}, Once: true,
			Before: func(faultproxy.Request) { enrol("during-the-rename") },
		})
		group.Patch(`spec: {name: developers}`)
		group.WaitReady()

		Expect(enrolled).To(HaveLen(2))
		renamed := testenv.Must(env.NetBird.Groups().Get(env.Ctx, id))
		Expect(renamed.Name).To(Equal("developers"))
		Expect(renamed.Peers).To(ConsistOf(<-enrolled, <-enrolled))
	})
})

var _ = Describe("Resilience: a resource that is deleted while its group is renamed", func() {
	It("does not block the group's deletion, though the rename wrote its id back", func() {
		env := testenv.New(testenv.Options{})
		env.Declare("Group", "web", "name: web")
		group := env.Group("web")
		id := group.WaitReady().Status.GroupID
		network := testenv.Must(env.NetBird.Networks().Create(env.Ctx, netbirdserver.Network{Name: "office"}))
		testenv.Must(env.NetBird.Resources(network.ID).Create(env.Ctx, netbirdserver.Resource{Name: "printer", Address: "192.0.2.1", Groups: []string{id}}))

		env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPut, Path: "/api/groups/" + id}, Once: true,
			Before: func(faultproxy.Request) { _ = env.NetBird.Networks().Delete(env.Ctx, network.ID) },
		})
		group.Patch(`spec: {name: www}`)
		group.WaitReady()
		Expect(env.NetBird.Networks().List(env.Ctx)).To(BeEmpty())
		Expect(env.NetBird.Groups().Get(env.Ctx, id)).To(HaveField("Resources", HaveLen(1)))

		group.DeleteAndWait()
		Expect(env.NetBird.Groups().List(env.Ctx)).NotTo(ContainElement(HaveField("ID", id)))
	})
})
