package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/drill"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Resilience: a lost cluster", func() {
	It("that is rebuilt from Git keeps its ids, and replaces the keys whose Secrets are gone", func() {
		d := drill.Converged(world.Options{})
		lasting, keys, address := d.LastingIDs(), d.KeyIDs(), d.Service("web").Get().Spec.ClusterIP
		d.LoseCluster()
		d.Applyf(`{apiVersion: v1, kind: Service, metadata: {name: squatter}, spec: {clusterIP: %s, ports: [{port: 80}]}}`, address)

		By("leaving the account alone while the manifests have not arrived")
		d.Proxy.ResetRequests()
		d.StartOperator()
		d.WaitPolls(1)
		Expect(d.Proxy.Requests().Writes()).To(BeEmpty())

		d.Play(drill.Create)
		Expect(d.LastingIDs()).To(Equal(lasting))
		Expect(d.KeyIDs()).To(And(HaveLen(len(keys)), HaveEach(Not(BeElementOf(keys)))))
	})

	It("that is restored from a backup keeps its ids and its keys, and can still be changed and deleted", func() {
		d := drill.Converged(world.Options{})
		lasting, keys, backup := d.LastingIDs(), d.KeyIDs(), d.Backup()
		d.LoseCluster()
		d.Restore(backup)
		d.StartOperator()

		d.Converge()
		Expect(d.LastingIDs()).To(Equal(lasting))
		Expect(d.KeyIDs()).To(ConsistOf(keys))

		By("deleting it all, which leaves only the plain groups: without status, they are borrowed")
		d.Delete(drill.Initial)
		d.WaitAllGone()
		Eventually(d.Divergence).Should(ConsistOf("unexpected group{name:devs}", "unexpected group{name:gateways}"))
		Eventually(d.Pods).Should(BeEmpty())
		Eventually(d.Secret("setup-key-ci").Exists).Should(BeFalse())
		d.ExpectBystandersUntouched()
	})
})

var _ = Describe("Resilience: a router whose Group object goes missing", func() {
	It("gets it back with no write to NetBird, so its key never lacks the group", func() {
		w := world.New(world.Options{})
		w.Apply(`{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter, metadata: {name: prod}, spec: {workloadOverride: {replicas: 1}}}`)
		w.Router("prod").WaitReady()
		group := w.Group("networkrouter-prod")
		before := group.Get()

		w.Proxy.ResetRequests()
		group.Delete()
		Eventually(group.Fetch).Should(And(HaveField("UID", Not(Equal(before.UID))), HaveField("Status.GroupID", before.Status.GroupID)))
		w.WaitAllReady()
		Expect(w.Proxy.Requests().Writes()).To(BeEmpty())
	})
})
