package e2e_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("The operator's metrics", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() {
		env = testenv.New(testenv.Options{})
		env.Apply(testenv.Manifest("NetworkRouter", "prod", "workloadOverride: {replicas: 2}") +
			testenv.Manifest("SetupKey", "ci", "name: ci, duration: 720h") +
			testenv.Manifest("Group", "devs", "name: devs"))
		env.WaitAllReady()
	})
	metric := func(name string, labels model.LabelSet) func() float64 {
		return func() float64 { return env.Metric("netbird_operator_"+name, labels) }
	}

	It("count requests by route and status, each with its wait", func() {
		Expect(metric("api_requests_total", model.LabelSet{"method": "POST", "route": "/groups", "status": "200"})()).To(Equal(2.0))
		Expect(metric("api_requests_total", model.LabelSet{"method": "POST", "route": "/networks/{id}/routers"})()).To(Equal(1.0))
		env.Proxy.Add(faultproxy.Rule{Once: true, Fault: faultproxy.Status(http.StatusBadGateway)})
		Eventually(metric("api_requests_total", model.LabelSet{"status": "502"})).Should(Equal(1.0))
		Eventually(func(g Gomega) {
			metrics, sent := testenv.Must(env.Operator.Metrics(env.Ctx)), len(env.Proxy.Requests())
			g.Expect(metrics.Sum("netbird_operator_api_requests_total", nil)).To(BeEquivalentTo(sent))
			g.Expect(metrics.Sum("netbird_operator_limiter_wait_seconds_count", nil)).To(BeEquivalentTo(sent))
		}).Should(Succeed())
	})

	It("count objects by kind and condition", func() {
		env.Declare("Group", "awaited", "name: awaited, ownership: Borrow")
		ready := func(kind, status model.LabelValue) func() float64 {
			return metric("objects", model.LabelSet{"kind": kind, "condition": "Ready", "status": status})
		}
		Eventually(ready("Group", "False")).Should(Equal(1.0))
		Eventually(func() []float64 {
			return []float64{ready("Group", "True")(), ready("SetupKey", "True")(), ready("NetworkRouter", "True")()}
		}).Should(HaveExactElements(2.0, 2.0, 1.0))
		env.Group("awaited").Delete()
		Eventually(ready("Group", "False")).Should(BeZero())
	})

	It("give a router's replicas and connected peers", func() {
		prod := model.LabelSet{"namespace": model.LabelValue(env.Namespace), "name": "prod"}
		Eventually(metric("router_connected_peers", prod)).Should(Equal(2.0))
		Expect(env.Node.Disconnect(env.Ctx, &env.RouterPods("prod")[0])).To(Succeed())
		Eventually(metric("router_connected_peers", prod)).Should(Equal(1.0))
		Expect(metric("router_replicas", prod)()).To(Equal(2.0))
	})

	It("give the expiry of keys that have one", func() {
		expiry := env.SetupKey("ci").Get().Status.ExpiresAt.Unix()
		Expect(metric("setup_key_expiry_timestamp_seconds", model.LabelSet{"name": "ci"})()).To(BeEquivalentTo(expiry))
		Expect(metric("setup_key_expiry_timestamp_seconds", nil)()).To(BeEquivalentTo(expiry))
	})

	It("count repairs, and not first writes", func() {
		Expect(metric("repairs_total", nil)()).To(BeZero())
		Expect(env.NetBird.Groups().Delete(env.Ctx, env.Group("devs").Get().Status.GroupID)).To(Succeed())
		Eventually(metric("repairs_total", model.LabelSet{"kind": "Group"})).Should(Equal(1.0))
	})

	It("count what is left without an object, until it is gone", func() {
		Expect(metric("orphans", nil)()).To(BeZero())
		key := env.SetupKey("ci")
		id := key.Patch("spec: {deletionPolicy: Orphan}").Status.SetupKeyID
		key.Delete()
		Eventually(metric("orphans", model.LabelSet{"kind": "SetupKey"})).Should(Equal(1.0))
		Eventually(metric("setup_key_expiry_timestamp_seconds", nil)).Should(BeZero())
		Expect(env.NetBird.SetupKeys().Delete(env.Ctx, id)).To(Succeed())
		Eventually(metric("orphans", nil)).Should(BeZero())
	})

	It("hold the time of the last good poll through an outage", func() {
		lastSync := metric("last_sync_timestamp_seconds", nil)
		outage := env.Proxy.Down()
		env.Group("devs").WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonNetBirdUnavailable)
		before := lastSync()
		Expect(time.Unix(int64(before), 0)).To(BeTemporally("~", time.Now(), 2*testenv.Timeout))
		env.WaitPolls(1)
		Expect(lastSync()).To(Equal(before))
		outage.Remove()
		Eventually(lastSync).Should(BeNumerically(">", before))
	})
})
