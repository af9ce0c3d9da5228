package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/test/drill"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Resilience: a change in the dashboard", Ordered, ContinueOnFailure, func() {
	var (
		d        *drill.Drill
		original nb.Account
	)
	BeforeAll(func() {
		d = drill.Converged(world.Options{KubeProxy: true})
		original = d.Outcome()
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
		d.Unobserved(func() {
			change()
			Expect(d.Outcome()).NotTo(Equal(original))
		})
		d.Converge()
		Eventually(d.Outcome).Should(BeComparableTo(original))
		for i, events := range witnesses {
			Eventually(repairs).WithArguments(events).Should(BeNumerically(">", before[i]), "object %d should have a Repaired Event", i+1)
		}
	}

	It("to every kind is undone in place, markers included", func() {
		d.Proxy.ResetRequests()
		router, web, zone := d.Router("prod").Get().Status, d.Resource("web").Get().Status, d.Zone("prod").Get().Status
		expectRepaired(func() {
			drill.Edit(d, d.NetBird.Groups(), d.Group("devs").Get().Status.GroupID, func(g *nb.Group) { g.Name = "renamed" })
			drill.Edit(d, d.NetBird.SetupKeys(), d.SetupKey("ci").Get().Status.SetupKeyID, func(k *nb.SetupKey) { k.AutoGroups = nil })
			drill.Edit(d, d.NetBird.Networks(), router.NetworkID, func(n *nb.Network) { n.Name, n.Description = "renamed", "" })
			drill.Edit(d, d.NetBird.Routers(router.NetworkID), router.RoutingPeerID, func(r *nb.Router) { r.Enabled, r.Metric = false, 1 })
			drill.Edit(d, d.NetBird.Resources(web.NetworkID), web.ResourceID, func(r *nb.Resource) { r.Address, r.Description, r.Groups = "10.0.0.0/8", "", nil })
			drill.Edit(d, d.NetBird.Records(web.DNSZoneID), web.DNSRecordID, func(r *nb.Record) { r.Content = "203.0.113.1" })
			drill.Edit(d, d.NetBird.Zones(), zone.ZoneID, func(z *nb.Zone) { z.Name, z.Enabled = "renamed", false })
			drill.Edit(d, d.NetBird.Records(zone.ZoneID), zone.Records[0].ID, func(r *nb.Record) { r.TTL = 1 })
			for _, id := range d.Policy("oncall").Get().Status.PolicyIDs {
				drill.Edit(d, d.NetBird.Policies(), id, func(p *nb.Policy) { p.Rules[0].Protocol, p.Rules[0].Ports, p.Rules[0].PortRanges = "all", nil, nil })
			}
		}, d.Group("devs").Events, d.SetupKey("ci").Events, d.Router("prod").Events, d.Resource("web").Events, d.Zone("prod").Events, d.Policy("oncall").Events)
		Expect(d.Proxy.Requests().Writes()).To(HaveEach(HaveField("Method", http.MethodPut)), "%v", d.Proxy.Requests().Writes())
	})

	It("that deletes a key, a router entry, a resource, a record and a policy is undone", func() {
		router, web := d.Router("prod").Get().Status, d.Resource("web").Get().Status
		expectRepaired(func() {
			Expect(d.NetBird.SetupKeys().Delete(d.Ctx, d.SetupKey("ci").Get().Status.SetupKeyID)).To(Succeed())
			Expect(d.NetBird.Routers(router.NetworkID).Delete(d.Ctx, router.RoutingPeerID)).To(Succeed())
			Expect(d.NetBird.Resources(web.NetworkID).Delete(d.Ctx, web.ResourceID)).To(Succeed())
			Expect(d.NetBird.Records(web.DNSZoneID).Delete(d.Ctx, web.DNSRecordID)).To(Succeed())
			Expect(d.NetBird.Policies().Delete(d.Ctx, d.Policy("oncall").Get().Status.PolicyIDs[0])).To(Succeed())
		}, d.SetupKey("ci").Events, d.Router("prod").Events, d.Resource("web").Events, d.Policy("oncall").Events)
	})

	It("that deletes the whole network and the whole zone is undone", func() {
		expectRepaired(func() {
			Expect(d.NetBird.Networks().Delete(d.Ctx, d.Router("prod").Get().Status.NetworkID)).To(Succeed())
			Expect(d.NetBird.Zones().Delete(d.Ctx, d.Zone("prod").Get().Status.ZoneID)).To(Succeed())
		}, d.Router("prod").Events, d.Zone("prod").Events)
	})

	It("that deletes groups brings the new ids to keys, routers, resources, zones, policies and running pods", func() {
		pod := d.Pods()[0]
		expectRepaired(func() {
			for _, name := range []string{"devs", "gateways", "networkrouter-prod"} {
				Expect(d.ForceDeleteGroup(d.Group(name).Get().Status.GroupID)).To(Succeed())
			}
		}, d.Group("devs").Events, d.Group("networkrouter-prod").Events)
		Eventually(d.Pods).Should(ConsistOf(Not(HaveField("UID", pod.UID))))
	})

	It("leaves nothing for the next poll to write", func() { d.ExpectRest() })
})

var _ = Describe("Resilience: a peer that enrols while its group is reconciled", func() {
	It("stays in the group, through a forced pass and through a rename", func() {
		d := drill.Converged(world.Options{Operator: drill.WithoutPolls})
		group, key := d.Group("devs"), string(d.Secret("setup-key-ci").Get().Data["setup-key"])
		id := group.Get().Status.GroupID
		enrolled := make(chan string, 2)
		enrol := func(hostname string) {
			if peer, err := d.NetBird.Enroll(d.Ctx, key, hostname); err == nil {
				enrolled <- peer.ID
			}
		}

		enrol("after-the-last-poll")
		d.Proxy.ResetRequests()
		group.Patch(`metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}`)
		Eventually(group.Fetch).Should(HaveField("Status.LastHandledReconcileAt", "now"))
		Expect(d.Proxy.Requests().Writes()).To(BeEmpty())

		// NetBird has no conditional write, so the read just before the PUT is the last chance.
		d.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodGet, Path: "/api/groups/" + id}, Once: true,
			Before: func(faultproxy.Request) { enrol("during-the-rename") },
		})
		group.Patch(`spec: {name: developers}`)
		group.WaitReady()

		Expect(enrolled).To(HaveLen(2))
		renamed, err := d.NetBird.Groups().Get(d.Ctx, id)
		Expect(err).NotTo(HaveOccurred())
		Expect(renamed.Name).To(Equal("developers"))
		Expect(renamed.Peers).To(ConsistOf(<-enrolled, <-enrolled))
	})
})

var _ = Describe("Resilience: a resource that is deleted while its group is renamed", func() {
	It("does not block the group's deletion, though the rename wrote its id back", func() {
		w := world.New(world.Options{})
		w.Apply(`{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: web}, spec: {name: web}}`)
		group := w.Group("web")
		id := group.WaitReady().Status.GroupID
		network, err := w.NetBird.Networks().Create(w.Ctx, nb.Network{Name: "office"})
		Expect(err).NotTo(HaveOccurred())
		_, err = w.NetBird.Resources(network.ID).Create(w.Ctx, nb.Resource{Name: "printer", Address: "192.0.2.1", Groups: []string{id}})
		Expect(err).NotTo(HaveOccurred())

		w.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPut, Path: "/api/groups/" + id}, Once: true,
			Before: func(faultproxy.Request) { _ = w.NetBird.Networks().Delete(w.Ctx, network.ID) },
		})
		group.Patch(`spec: {name: www}`)
		group.WaitReady()
		Expect(w.NetBird.Networks().List(w.Ctx)).To(BeEmpty())
		Expect(w.NetBird.Groups().Get(w.Ctx, id)).To(HaveField("Resources", HaveLen(1)))

		group.Delete()
		group.WaitGone()
		Expect(w.NetBird.Groups().List(w.Ctx)).NotTo(ContainElement(HaveField("ID", id)))
	})
})
