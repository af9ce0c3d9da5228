package e2e_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Resilience: a router in a race with the dashboard", func() {
	const manifest = `{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter, metadata: {name: prod}, spec: {workloadOverride: {replicas: 1}}}`

	It("keeps one entry when its group is deleted under the create, and the reply is lost", func() {
		env := testenv.New(testenv.Options{})
		deleted := make(chan string, 1)
		env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPost, Path: "/api/networks/*/routers"}, Once: true, Fault: faultproxy.DropReply(),
			Before: func(faultproxy.Request) {
				defer GinkgoRecover()
				id := env.Group("networkrouter-prod").Get().Status.GroupID
				Eventually(func() error {
					for _, key := range env.Account().SetupKeys {
						_ = env.NetBird.SetupKeys().Delete(env.Ctx, key.ID)
					}
					return env.NetBird.Groups().Delete(env.Ctx, id)
				}).Should(Succeed())
				deleted <- id
			},
		})
		env.Apply(manifest)

		var dead string
		Eventually(deleted).Should(Receive(&dead))
		Eventually(env.Router("prod").Fetch).Should(HaveField("Status.GroupID", Not(BeElementOf("", dead))))
		status := env.Router("prod").WaitReady().Status
		Eventually(func() []netbirdserver.Router { return env.Account().Routers }).Should(ConsistOf(HaveField("PeerGroups", ConsistOf(status.GroupID))))
	})

	It("replaces a pod that enrolled while its key had another group", func() {
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
		env.Apply(manifest)
		env.Router("prod").WaitReady()
		admins := env.AddGroup("admins")
		members := func() (netbirdserver.IDs, error) {
			group, err := env.NetBird.Groups().Get(env.Ctx, admins.ID)
			return group.Peers, err
		}
		key := env.SetupKey("networkrouter-prod")
		testenv.Must(env.NetBird.SetupKeys().Edit(env.Ctx, key.Get().Status.SetupKeyID, func(key *netbirdserver.SetupKey) { key.AutoGroups = append(key.AutoGroups, admins.ID) }))
		Expect(env.Client.Delete(env.Ctx, &env.Pods()[0])).To(Succeed())
		Eventually(members).Should(HaveLen(1))

		key.Patch(`metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}`)

		Eventually(members).Should(BeEmpty())
		Eventually(env.Router("prod").WaitReady).Should(HaveField("Status.ConnectedPeers", BeEquivalentTo(1)))
	})
})
