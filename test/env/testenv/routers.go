package testenv

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// OnePod is the part of a router's spec that keeps a test small.
const OnePod = "workloadOverride: {replicas: 1}"

// RouterPods lists a router's pods, without those that are being deleted.
func (e *Env) RouterPods(router string) []corev1.Pod {
	GinkgoHelper()
	pods := e.Pods(client.MatchingLabels{"app.kubernetes.io/name": "networkrouter", "app.kubernetes.io/instance": router})
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// RunRouter applies a router with one pod, and returns that pod's spec once the router is Ready.
func (e *Env) RunRouter(name, spec string) corev1.PodSpec {
	GinkgoHelper()
	e.Apply(Manifest("NetworkRouter", name, spec))
	e.Router(name).WaitReady()
	pods := e.RouterPods(name)
	Expect(pods).To(HaveLen(1))
	return pods[0].Spec
}

// EnvVars are a container's variables, by name.
func EnvVars(container corev1.Container) map[string]string {
	values := map[string]string{}
	for _, variable := range container.Env {
		values[variable.Name] = variable.Value
	}
	return values
}
