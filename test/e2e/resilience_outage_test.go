package e2e_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Resilience: while NetBird is down", func() {
	const image = "registry.example/netbird:outage"

	// expectPaced allows each listing once a sync interval, and twice more. Peers are also read when pods change.
	expectPaced := func(env *testenv.Env, since time.Time) {
		GinkgoHelper()
		counts := map[string]int{}
		for _, request := range env.Proxy.Requests() {
			counts[request.Path]++
		}
		allowed := 2 + time.Since(since)/env.Operator.Options.SyncInterval
		delete(counts, "/api/peers")
		Expect(counts).To(HaveEach(BeNumerically("<=", allowed)))
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
	}

	DescribeTable("pods are kept and can be changed, Synced says why, and recovery is calm", func(failedPolls int) {
		env := testenv.NewWithLookalikes(testenv.Options{})
		env.Apply(testenv.InitialScenario)
		// Enough objects for a request each to stand out.
		for i := range 15 {
			env.Applyf(`{apiVersion: netbird.io/v1alpha1, kind: NetworkResource, metadata: {name: host-%d},
				spec: {networkRouterRef: {name: prod}, address: 10.1.0.%[1]d/32}}`, i)
		}
		env.WaitConverged()
		pod, deployment := env.Pods()[0], env.Deployment("networkrouter-prod").Get()

		// Go's client repeats a GET on a cut connection by itself, which would blur the count.
		down := env.Proxy.Add(faultproxy.Rule{Fault: faultproxy.Status(503)})
		env.WaitUnsynced("NetBirdUnavailable")
		env.Proxy.ResetRequests()
		since := time.Now()
		env.WaitPolls(failedPolls)
		expectPaced(env, since)
		Expect(env.Statuses()).To(HaveEach(HaveField("Ready()", true)))
		Expect(env.Pods()).To(ConsistOf(HaveField("ResourceVersion", pod.ResourceVersion)))
		Expect(env.Deployment("networkrouter-prod").Get().Generation).To(Equal(deployment.Generation))

		By("scaling, after a restart that finds nothing listening")
		down.Remove()
		down = env.Proxy.Down()
		env.StartOperator()
		env.Kubectl("scale", "networkrouter/prod", "--replicas=2")
		Eventually(env.Pods).Should(And(HaveLen(2), ContainElement(HaveField("UID", pod.UID))))

		By("changing the image")
		env.Router("prod").Patch(`spec: {image: "` + image + `"}`)
		Eventually(env.Pods).Should(And(HaveLen(2), HaveEach(HaveField("Spec.Containers", ConsistOf(HaveField("Image", image), HaveField("Name", "router-agent"))))))
		env.WaitUnsynced("NetBirdUnavailable")

		By("recovering")
		env.Proxy.ResetRequests()
		since = time.Now()
		down.Remove()
		env.WaitConverged()
		expectPaced(env, since)
	},
		Entry("for a few polls", 3),
		Entry("for minutes", Label("soak"), 180),
	)
})
