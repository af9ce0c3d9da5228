package e2e_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/drill"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("Resilience: while NetBird is down", func() {
	const image = "registry.example/netbird:outage"

	// expectPaced allows each listing once a sync interval, and twice more. Peers are also read when pods change.
	expectPaced := func(d *drill.Drill, since time.Time) {
		GinkgoHelper()
		counts := map[string]int{}
		for _, request := range d.Proxy.Requests() {
			counts[request.Path]++
		}
		allowed := 2 + time.Since(since)/d.Operator.Options.SyncInterval
		delete(counts, "/api/peers")
		Expect(counts).To(HaveEach(BeNumerically("<=", allowed)))
		Expect(d.Proxy.Requests().Writes()).To(BeEmpty())
	}

	DescribeTable("pods are kept and can be changed, Synced says why, and recovery is calm", func(failedPolls int) {
		d := drill.New(world.Options{})
		d.Apply(drill.Initial)
		// Enough objects for a request each to stand out.
		for i := range 15 {
			d.Applyf(`{apiVersion: netbird.io/v1alpha1, kind: NetworkResource, metadata: {name: host-%d},
				spec: {networkRouterRef: {name: prod}, address: 10.1.0.%[1]d/32}}`, i)
		}
		d.Converge()
		pod, deployment := d.Pods()[0], d.Deployment("networkrouter-prod").Get()

		// Go's client repeats a GET on a cut connection by itself, which would blur the count.
		down := d.Proxy.Add(faultproxy.Rule{Fault: faultproxy.Status(503)})
		d.WaitUnsynced("NetBirdUnavailable")
		d.Proxy.ResetRequests()
		since := time.Now()
		d.WaitPolls(failedPolls)
		expectPaced(d, since)
		Expect(d.Statuses()).To(HaveEach(HaveField("Ready()", true)))
		Expect(d.Pods()).To(ConsistOf(HaveField("ResourceVersion", pod.ResourceVersion)))
		Expect(d.Deployment("networkrouter-prod").Get().Generation).To(Equal(deployment.Generation))

		By("scaling, after a restart that finds nothing listening")
		down.Remove()
		down = d.Proxy.Down()
		d.StartOperator()
		d.Kubectl("scale", "networkrouter/prod", "--replicas=2")
		Eventually(d.Pods).Should(And(HaveLen(2), ContainElement(HaveField("UID", pod.UID))))

		By("changing the image")
		d.Router("prod").Patch(`spec: {image: "` + image + `"}`)
		Eventually(d.Pods).Should(And(HaveLen(2), HaveEach(HaveField("Spec.Containers", ConsistOf(HaveField("Image", image))))))
		d.WaitUnsynced("NetBirdUnavailable")

		By("recovering")
		d.Proxy.ResetRequests()
		since = time.Now()
		down.Remove()
		d.Converge()
		expectPaced(d, since)
	},
		Entry("for a few polls", 3),
		Entry("for minutes", Label("soak"), 180),
	)
})
