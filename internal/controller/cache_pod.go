package controller

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// trimPod keeps what tells which peer a pod is.
func trimPod(pod *corev1.Pod) {
	pod.Spec = workload.HostnameSpec(pod)
	pod.Annotations = ownAnnotations(pod.Annotations)
}
