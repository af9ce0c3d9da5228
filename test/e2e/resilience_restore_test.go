package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Resilience: a lost cluster", func() {
	It("that is rebuilt from Git keeps its ids, and replaces the keys whose Secrets are gone", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		stable, keys, address := env.StableIDs(), env.KeyIDs(), env.Service("web").Get().Spec.ClusterIP
		env.LoseCluster()
		env.Applyf(`{apiVersion: v1, kind: Service, metadata: {name: squatter}, spec: {clusterIP: %s, ports: [{port: 80}]}}`, address)

		By("leaving the account alone while the manifests have not arrived")
		env.Proxy.ResetRequests()
		env.StartOperator()
		env.WaitPolls(1)
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())

		env.RunPhase(testenv.PhaseCreate)
		Expect(env.StableIDs()).To(Equal(stable))
		Expect(env.KeyIDs()).To(And(HaveLen(len(keys)), HaveEach(Not(BeElementOf(keys)))))
	})

	It("that is restored from a backup keeps its ids and its keys, and can still be changed and deleted", func() {
		env := testenv.NewWithScenario(testenv.Options{})
		stable, keys, backup := env.StableIDs(), env.KeyIDs(), env.Backup()
		env.LoseCluster()
		env.Restore(backup)
		env.StartOperator()

		env.WaitConverged()
		Expect(env.StableIDs()).To(Equal(stable))
		Expect(env.KeyIDs()).To(ConsistOf(keys))

		By("deleting it all, which leaves only the plain groups: without status, they are borrowed")
		env.Delete(testenv.InitialScenario)
		env.WaitAllGone()
		Eventually(env.Divergence).Should(ConsistOf("unexpected group{name:devs}", "unexpected group{name:gateways}"))
		Eventually(env.Pods).Should(BeEmpty())
		Eventually(env.Secret("setup-key-ci").Exists).Should(BeFalse())
		env.ExpectForeignUntouched()
	})
})

var _ = Describe("Resilience: a router whose Group object goes missing", func() {
	It("gets it back with no write to NetBird, so its key never lacks the group", func() {
		env := testenv.New(testenv.Options{})
		env.DeclareRouter("prod", "")
		env.Router("prod").WaitReady()
		group := env.Group("networkrouter-prod")
		before := group.Get()

		env.Proxy.ResetRequests()
		group.Delete()
		Eventually(group.Fetch).Should(And(HaveField("UID", Not(Equal(before.UID))), HaveField("Status.GroupID", before.Status.GroupID)))
		env.WaitAllReady()
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
	})
})
