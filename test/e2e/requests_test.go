package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/node"
	"github.com/netbird-operator/netbird-operator/test/world"
)

// coreExposed is a Service behind a router, in the group web.
func coreExposed(name, router string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Service, metadata: {name: %[1]s}, spec: {selector: {app: %[1]s}, ports: [{port: 80}]}}\n", name) +
		coreManifest("NetworkResource", name, "networkRouterRef: {name: "+router+"}, serviceRef: {name: "+name+"}, groups: [{name: web}]")
}

func coreZonedRouter(name string) string {
	return coreManifest("NetworkRouter", name, "dnsZoneRef: {name: example.internal}, "+coreOnePod)
}

// corePrepareAccount makes what coreExposed and coreZonedRouter refer to.
func corePrepareAccount(w *world.World) {
	coreDashboardGroup(w, "web")
	coreDashboardZone(w, "example", "example.internal")
}

// coreTally counts requests by method and the last word of the path.
func coreTally(requests faultproxy.Requests) map[string]int {
	tally := map[string]int{}
	for _, request := range requests {
		tally[request.Method+" "+request.Path[strings.LastIndex(request.Path, "/")+1:]]++
	}
	return tally
}

func coreMetric(w *world.World, name string, labels model.LabelSet) float64 {
	GinkgoHelper()
	return coreMust(w.Operator.Metrics(w.Ctx)).Sum(name, labels)
}

// coreWaitIdle waits until the operator has made a pass for each of its objects, and then none for a second.
func coreWaitIdle(w *world.World) {
	GinkgoHelper()
	objects, last := len(coreMust(w.Cluster.OperatorObjects(w.Ctx, w.Namespace))), -1.0
	Eventually(func(g Gomega) {
		metrics, previous := coreMust(w.Operator.Metrics(w.Ctx)), last
		last = metrics.Sum("controller_runtime_reconcile_total", nil)
		g.Expect(last).To(And(Equal(previous), BeNumerically(">=", objects)))
		g.Expect(metrics.Sum("controller_runtime_active_workers", nil) + metrics.Sum("workqueue_depth", nil)).To(BeZero())
	}).WithPolling(time.Second).Should(Succeed())
}

var _ = Describe("Two routers with six Services", Label("core"), Ordered, ContinueOnFailure, func() {
	const routers, services = 2, 6
	var w *world.World

	BeforeAll(func() {
		w = world.New(world.Options{KubeProxy: true, OperatorStopped: true, Operator: coreNoPolls})
		corePrepareAccount(w)
		w.StartOperator()
		for i := range services {
			w.Apply(coreExposed(fmt.Sprint("web-", i), fmt.Sprint("router-", i%routers)))
		}
		w.Apply(coreZonedRouter("router-0") + coreZonedRouter("router-1"))
		w.WaitAllReady()
		coreWaitIdle(w)
	})
	restart := func(syncInterval time.Duration) {
		w.StopOperator()
		w.Proxy.ResetRequests()
		w.KubeProxy.ResetWrites()
		w.Operator.Options.SyncInterval = syncInterval
		w.StartOperator()
		coreWaitIdle(w)
	}

	It("cost four writes a router and two a Service", func() {
		Expect(coreTally(w.Proxy.Requests().Writes())).To(Equal(map[string]int{
			"POST networks": routers, "POST groups": routers, "POST setup-keys": routers, "POST routers": routers,
			"POST resources": services, "POST records": services,
		}))
	})

	It("cost one request a collection after a restart, and no write on either side", func() {
		restart(time.Hour)
		Expect(w.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(coreTally(w.Proxy.Requests())).To(HaveEach(1))
		Expect(len(w.Proxy.Requests())).To(BeNumerically("<=", 10))
		Expect(w.KubeProxy.Writes()).To(BeEmpty())
	})

	It("take one more Service for two requests", func() {
		w.Proxy.ResetRequests()
		w.Apply(coreExposed("one-more", "router-0"))
		w.Resource("one-more").WaitReady()
		coreWaitIdle(w)
		Expect(coreTally(w.Proxy.Requests())).To(Equal(map[string]int{"POST resources": 1, "POST records": 1}))
	})

	It("do not reconcile resources when their router's status changes", func() {
		passes := func() float64 {
			return coreMetric(w, "controller_runtime_reconcile_total", model.LabelSet{"controller": "networkresource"})
		}
		before := passes()
		Expect(before).To(BeNumerically(">=", services))
		w.Node.CrashLoop(node.AllPods)
		w.Router("router-0").WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, "")
		w.Node.CrashLoop(nil)
		w.WaitAllReady()
		coreWaitIdle(w)
		Expect(passes()).To(Equal(before))
	})

	It("cost seven listings a poll at rest, with no write on either side and no pass", func() {
		restart(500 * time.Millisecond)
		passes := coreMetric(w, "controller_runtime_reconcile_total", nil)
		w.Proxy.ResetRequests()
		w.WaitPolls(3)

		requests := w.Proxy.Requests()
		var pollStarts []int
		for i, request := range requests {
			if request.Path == "/api/groups" {
				pollStarts = append(pollStarts, i)
			}
		}
		Expect(len(pollStarts)).To(BeNumerically(">", 3))
		for i, end := range pollStarts[1:] {
			Expect(coreTally(requests[pollStarts[i]:end])).To(Equal(map[string]int{
				"GET groups": 1, "GET networks": 1, "GET routers": 1, "GET resources": 1, "GET setup-keys": 1, "GET zones": 1, "GET peers": 1,
			}))
		}
		Expect(w.KubeProxy.Writes()).To(BeEmpty())
		Expect(coreMetric(w, "controller_runtime_reconcile_total", nil)).To(Equal(passes))
	})
})

var _ = Describe("A revocation", Label("core"), func() {
	It("overtakes Services that queue behind the limiter", func() {
		const queued = 40
		w := world.New(world.Options{Operator: coreNoPolls, OperatorStopped: true})
		corePrepareAccount(w)
		w.Apply(coreZonedRouter("prod") + coreExposed("old", "prod") +
			coreManifest("AccessPolicy", "ssh", "rules: [{from: [{name: web}], to: [{group: {name: web}}], ports: [{port: 22}]}]"))
		w.StartOperator()
		w.WaitAllReady()
		policyID, resource := w.Policy("ssh").Get().Status.PolicyIDs[0], w.Resource("old").Get().Status

		w.Operator.Options.RateLimit, w.Operator.Options.RateBurst = 60, 10
		w.StartOperator()
		for i := range queued {
			w.Apply(coreExposed(fmt.Sprint("new-", i), "prod"))
		}
		creations := func() faultproxy.Requests {
			return w.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodPost, Path: "/api/networks/*/resources"})
		}
		w.Proxy.ResetRequests()
		Eventually(creations).ShouldNot(BeEmpty())

		w.Proxy.ResetRequests()
		w.Policy("ssh").Delete()
		// This one shares its controller's queue with the new Services.
		w.Service("old").Delete()
		Eventually(w.Proxy.Requests).Should(ContainElements(
			And(HaveField("Method", http.MethodDelete), HaveField("Path", HaveSuffix(policyID))),
			And(HaveField("Method", http.MethodPut), HaveField("Path", HaveSuffix(resource.ResourceID))),
		))
		Expect(len(creations())).To(BeNumerically("<=", queued/8), "new Services went first")
		Expect(len(w.Account().Resources)).To(BeNumerically("<", queued*3/4), "there was no queue to overtake")
	})
})
