package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/drill"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Resilience: a router in a race with the dashboard", func() {
	const manifest = `{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter, metadata: {name: prod}, spec: {workloadOverride: {replicas: 1}}}`

	It("keeps one entry when its group is deleted under the create, and the reply is lost", func() {
		w := world.New(world.Options{})
		deleted := make(chan string, 1)
		w.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPost, Path: "/api/networks/*/routers"}, Once: true, Fault: faultproxy.DropReply(),
			Before: func(faultproxy.Request) {
				defer GinkgoRecover()
				id := w.Group("networkrouter-prod").Get().Status.GroupID
				Eventually(func() error {
					for _, key := range w.Account().SetupKeys {
						_ = w.NetBird.SetupKeys().Delete(w.Ctx, key.ID)
					}
					return w.NetBird.Groups().Delete(w.Ctx, id)
				}).Should(Succeed())
				deleted <- id
			},
		})
		w.Apply(manifest)

		var dead string
		Eventually(deleted).Should(Receive(&dead))
		Eventually(w.Router("prod").Fetch).Should(HaveField("Status.GroupID", Not(BeElementOf("", dead))))
		status := w.Router("prod").WaitReady().Status
		Eventually(func() []nb.Router { return w.Account().Routers }).Should(ConsistOf(HaveField("PeerGroups", ConsistOf(status.GroupID))))
	})

	It("replaces a pod that enrolled while its key had another group", func() {
		w := world.New(world.Options{Operator: drill.WithoutPolls})
		w.Apply(manifest)
		w.Router("prod").WaitReady()
		admins, err := w.NetBird.Groups().Create(w.Ctx, nb.Group{Name: "admins"})
		Expect(err).NotTo(HaveOccurred())
		members := func() (nb.IDs, error) {
			group, err := w.NetBird.Groups().Get(w.Ctx, admins.ID)
			return group.Peers, err
		}
		key := w.SetupKey("networkrouter-prod")
		_, err = w.NetBird.SetupKeys().Edit(w.Ctx, key.Get().Status.SetupKeyID, func(key *nb.SetupKey) { key.AutoGroups = append(key.AutoGroups, admins.ID) })
		Expect(err).NotTo(HaveOccurred())
		Expect(w.Client.Delete(w.Ctx, &w.Pods()[0])).To(Succeed())
		Eventually(members).Should(HaveLen(1))

		key.Patch(`metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}`)

		Eventually(members).Should(BeEmpty())
		Expect(w.Router("prod").WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(1))
	})
})
