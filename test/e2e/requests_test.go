package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

// exposedService is a Service behind a router, in the group web.
func exposedService(name, router string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Service, metadata: {name: %[1]s}, spec: {selector: {app: %[1]s}, ports: [{port: 80}]}}\n", name) +
		testenv.Manifest("NetworkResource", name, "networkRouterRef: {name: "+router+"}, serviceRef: {name: "+name+"}, groups: [{name: web}]")
}

func zonedRouter(name string) string {
	return testenv.Manifest("NetworkRouter", name, "dnsZoneRef: {name: example.internal}, "+testenv.OnePod)
}

// addWebGroupAndZone makes what exposedService and zonedRouter refer to.
func addWebGroupAndZone(env *testenv.Env) {
	env.AddGroup("web")
	env.AddZone("example", "example.internal")
}

// countByRoute counts requests by method and the last word of the path.
func countByRoute(requests faultproxy.Requests) map[string]int {
	tally := map[string]int{}
	for _, request := range requests {
		tally[request.Method+" "+request.Path[strings.LastIndex(request.Path, "/")+1:]]++
	}
	return tally
}

var _ = Describe("Two routers with six Services", Label("core"), Ordered, ContinueOnFailure, func() {
	const routers, services = 2, 6
	var env *testenv.Env

	BeforeAll(func() {
		env = testenv.New(testenv.Options{KubeProxy: true, OperatorStopped: true, Operator: testenv.WithoutPolls})
		addWebGroupAndZone(env)
		env.StartOperator()
		for i := range services {
			env.Apply(exposedService(fmt.Sprint("web-", i), fmt.Sprint("router-", i%routers)))
		}
		env.Apply(zonedRouter("router-0") + zonedRouter("router-1"))
		env.WaitAllReady()
		env.WaitIdle()
	})
	restart := func(syncInterval time.Duration) {
		env.StopOperator()
		env.Proxy.ResetRequests()
		env.KubeProxy.ResetWrites()
		env.Operator.Options.SyncInterval = syncInterval
		env.StartOperator()
		env.WaitIdle()
	}

	It("cost four writes a router and two a Service", func() {
		Expect(countByRoute(env.Proxy.Requests().Writes())).To(Equal(map[string]int{
			"POST networks": routers, "POST groups": routers, "POST setup-keys": routers, "POST routers": routers,
			"POST resources": services, "POST records": services,
		}))
	})

	It("cost one request a collection after a restart, and no write on either side", func() {
		restart(time.Hour)
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
		requests := countByRoute(env.Proxy.Requests())
		// Three are for the token: its account, its user and its end.
		requests["GET accounts"]--
		Expect(requests).To(HaveEach(1))
		Expect(len(env.Proxy.Requests())).To(BeNumerically("<=", 10+3))
		Expect(env.KubeProxy.Writes()).To(BeEmpty())
	})

	It("take one more Service for two requests", func() {
		env.Proxy.ResetRequests()
		env.Apply(exposedService("one-more", "router-0"))
		env.Resource("one-more").WaitReady()
		env.WaitIdle()
		Expect(countByRoute(env.Proxy.Requests())).To(Equal(map[string]int{"POST resources": 1, "POST records": 1}))
	})

	It("do not reconcile resources when their router's status changes", func() {
		passes := func() float64 {
			return env.Metric("controller_runtime_reconcile_total", model.LabelSet{"controller": "networkresource"})
		}
		before := passes()
		Expect(before).To(BeNumerically(">=", services))
		env.Node.CrashLoop(node.AllPods)
		env.Router("router-0").WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, "")
		env.Node.CrashLoop(nil)
		env.WaitAllReady()
		env.WaitIdle()
		Expect(passes()).To(Equal(before))
	})

	It("cost seven listings a poll at rest, with no write on either side and no pass", func() {
		restart(500 * time.Millisecond)
		passes := env.Metric("controller_runtime_reconcile_total", nil)
		env.Proxy.ResetRequests()
		env.WaitPolls(3)

		all := env.Proxy.Requests()
		requests := slices.DeleteFunc(slices.Clone(all), func(request faultproxy.Request) bool {
			return request.Path == "/api/accounts" || request.Path == "/api/instance/version"
		})
		var pollStarts []int
		for i, request := range requests {
			if request.Path == "/api/groups" {
				pollStarts = append(pollStarts, i)
			}
		}
		Expect(len(pollStarts)).To(BeNumerically(">", 3))
		Expect(len(all)-len(requests)).To(BeNumerically("<", len(pollStarts)), "the settings and the version are not read in every poll")
		for i, end := range pollStarts[1:] {
			Expect(countByRoute(requests[pollStarts[i]:end])).To(Equal(map[string]int{
				"GET groups": 1, "GET networks": 1, "GET routers": 1, "GET resources": 1, "GET setup-keys": 1, "GET zones": 1, "GET peers": 1,
			}))
		}
		Expect(env.KubeProxy.Writes()).To(BeEmpty())
		Expect(env.Metric("controller_runtime_reconcile_total", nil)).To(Equal(passes))
	})
})

var _ = Describe("A revocation", Label("core"), func() {
	It("overtakes Services that queue behind the limiter", func() {
		const queued = 40
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls, OperatorStopped: true})
		addWebGroupAndZone(env)
		env.Apply(zonedRouter("prod") + exposedService("old", "prod") +
			testenv.Manifest("AccessPolicy", "ssh", "rules: [{from: [{name: web}], to: [{group: {name: web}}], ports: [{port: 22}]}]"))
		env.StartOperator()
		env.WaitAllReady()
		policyID, resource := env.Policy("ssh").Get().Status.PolicyIDs[0], env.Resource("old").Get().Status

		env.Operator.Options.RateLimit, env.Operator.Options.RateBurst = 60, 10
		env.StartOperator()
		for i := range queued {
			env.Apply(exposedService(fmt.Sprint("new-", i), "prod"))
		}
		creations := func() faultproxy.Requests {
			return env.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodPost, Path: "/api/networks/*/resources"})
		}
		env.Proxy.ResetRequests()
		Eventually(creations).ShouldNot(BeEmpty())

		env.Proxy.ResetRequests()
		env.Policy("ssh").Delete()
		// This one shares its controller's queue with the new Services.
		env.Service("old").Delete()
		Eventually(env.Proxy.Requests).Should(ContainElements(
			And(HaveField("Method", http.MethodDelete), HaveField("Path", HaveSuffix(policyID))),
			And(HaveField("Method", http.MethodPut), HaveField("Path", HaveSuffix(resource.ResourceID))),
		))
		Expect(len(creations())).To(BeNumerically("<=", queued/8), "new Services went first")
		Expect(len(env.Account().Resources)).To(BeNumerically("<", queued*3/4), "there was no queue to overtake")
	})
})
