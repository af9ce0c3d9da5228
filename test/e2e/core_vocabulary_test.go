package e2e_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
	"github.com/netbird-operator/netbird-operator/test/world"
)

// coreManifest is one of the operator's objects. Its spec is YAML in flow style, without the outer braces.
func coreManifest(kind, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: netbird.io/v1alpha1, kind: %s, metadata: {name: %q}, spec: {%s}}\n", kind, name, spec)
}

const coreOnePod = "workloadOverride: {replicas: 1}"

func coreMust[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// coreNoPolls leaves watches and timers as the only causes of what the operator does.
func coreNoPolls(options *operator.Options) { options.SyncInterval = time.Hour }

func coreDashboardGroup(w *world.World, name string) netbirdserver.Group {
	GinkgoHelper()
	return coreMust(w.NetBird.Groups().Create(w.Ctx, netbirdserver.Group{Name: name}))
}

func coreDashboardZone(w *world.World, name, domain string) netbirdserver.Zone {
	GinkgoHelper()
	return coreMust(w.NetBird.Zones().Create(w.Ctx, netbirdserver.Zone{
		Name: name, Domain: domain, Enabled: true, DistributionGroups: netbirdserver.IDs{coreDashboardGroup(w, "users of "+domain).ID},
	}))
}

// coreIDs lists a NetBird collection when it is called, which suits Eventually.
func coreIDs[T any](w *world.World, collection netbirdserver.Collection[T]) func() []string {
	return func() (ids []string) {
		var objects []struct{ ID string }
		Expect(json.Unmarshal(coreMust(json.Marshal(coreMust(collection.List(w.Ctx)))), &objects)).To(Succeed())
		for _, object := range objects {
			ids = append(ids, object.ID)
		}
		return ids
	}
}

// corePods lists a router's pods, without those that are being deleted.
func corePods(w *world.World, router string) []corev1.Pod {
	GinkgoHelper()
	pods := w.Pods(client.MatchingLabels{"app.kubernetes.io/name": "networkrouter", "app.kubernetes.io/instance": router})
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// coreRunRouter applies a router with one pod, and returns that pod's spec once the router is Ready.
func coreRunRouter(w *world.World, name, spec string) corev1.PodSpec {
	GinkgoHelper()
	w.Apply(coreManifest("NetworkRouter", name, spec))
	w.Router(name).WaitReady()
	pods := corePods(w, name)
	Expect(pods).To(HaveLen(1))
	return pods[0].Spec
}

func coreEnv(container corev1.Container) map[string]string {
	values := map[string]string{}
	for _, variable := range container.Env {
		values[variable.Name] = variable.Value
	}
	return values
}

func coreWaitStalled[T client.Object](object world.Handle[T], reason string) (message string) {
	GinkgoHelper()
	message = object.WaitCondition(v1alpha1.StalledCondition, metav1.ConditionTrue, reason).Message
	Expect(object.Status().Condition(v1alpha1.ReadyCondition).Status).To(Equal(metav1.ConditionFalse))
	return message
}

// coreWaitWaiting waits for an object to be not Ready in a way that needs no person.
func coreWaitWaiting[T client.Object](object world.Handle[T], reason string) (message string) {
	GinkgoHelper()
	message = object.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, reason).Message
	Expect(object.Status().Conditions).To(And(
		ContainElement(HaveField("Type", v1alpha1.ReconcilingCondition)),
		Not(ContainElement(HaveField("Type", v1alpha1.StalledCondition))),
	))
	return message
}

func coreHaveEvent(eventType, reason string) types.GomegaMatcher {
	return ContainElement(And(HaveField("Type", eventType), HaveField("Reason", reason)))
}
