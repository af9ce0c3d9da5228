package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("spec.suspend", Label("core"), func() {
	It("holds a router and its children as they are, until it is lifted, and lets deletion go on", func() {
		const child = "networkrouter-prod"
		env := testenv.New(testenv.Options{})
		router := env.Router("prod")
		env.RunRouter("prod", testenv.OnePod)
		env.Declare("Group", "never", "name: never, suspend: true")

		router.Patch(`spec: {suspend: true, metric: 5, logLevel: debug}`)
		router.WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonSuspended)
		Expect(router.Status().Condition(v1alpha1.ReadyCondition).Status).To(Equal(metav1.ConditionTrue))
		env.SetupKey(child).WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonSuspended)
		env.Group(child).WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonSuspended)
		env.Group("never").WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonSuspended)

		Expect(env.NetBird.SetupKeys().Delete(env.Ctx, env.SetupKey(child).Get().Status.SetupKeyID)).To(Succeed())
		env.WaitPolls(1)
		Expect(env.Proxy.Requests().Writes()).To(HaveLen(4), "only those that made the router")
		Expect(env.Deployment(child).Get().Generation).To(BeEquivalentTo(1))

		router.Patch(`spec: {suspend: false}`)
		router.WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionTrue, "")
		router.WaitReady()
		Expect(env.Account()).To(And(HaveField("Routers", ConsistOf(HaveField("Metric", 5))), HaveField("SetupKeys", HaveLen(1))))
		Expect(testenv.EnvVars(env.RouterPods("prod")[0].Spec.Containers[0])).To(HaveKeyWithValue("NB_LOG_LEVEL", "debug"))

		router.Patch(`spec: {suspend: true}`)
		router.Delete()
		env.Group("never").Delete()
		env.WaitAllGone()
		Expect(env.Account()).To(And(HaveField("Networks", BeEmpty()), HaveField("Groups", ConsistOf(HaveField("Name", "All")))))
	})
})

var _ = Describe("reconcile.fluxcd.io/requestedAt", Label("core"), func() {
	It("compares with NetBird afresh, and is acknowledged with the result", func() {
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
		env.Declare("Group", "devs", "name: devs")
		group := env.Group("devs")
		// A watch sees every version, as a tool that waits for the acknowledgement may.
		versions := testenv.Must(env.Client.Watch(env.Ctx, &v1alpha1.GroupList{}, client.InNamespace(env.Namespace)))
		DeferCleanup(versions.Stop)
		for _, request := range []string{"2030-01-01T00:00:00Z", "any text"} {
			Expect(env.NetBird.Groups().Delete(env.Ctx, group.WaitReady().Status.GroupID)).To(Succeed())
			env.Kubectl("annotate", "--overwrite", "nbgroup/devs", "reconcile.fluxcd.io/requestedAt="+request)
			var acknowledged watch.Event
			Eventually(versions.ResultChan()).Should(Receive(&acknowledged, HaveField("Object.Status.LastHandledReconcileAt", request)))
			Expect(testenv.ListIDs(env, env.NetBird.Groups())()).To(ContainElement(acknowledged.Object.(*v1alpha1.Group).Status.GroupID))
		}
	})
})
