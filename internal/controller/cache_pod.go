package controller

import corev1 "k8s.io/api/core/v1"

// trimPod keeps what tells which peer a pod is.
func trimPod(pod *corev1.Pod) {
	pod.Annotations = ownAnnotations(pod.Annotations)
	pod.Spec = corev1.PodSpec{Hostname: pod.Spec.Hostname, HostnameOverride: pod.Spec.HostnameOverride, HostNetwork: pod.Spec.HostNetwork, NodeName: pod.Spec.NodeName}
}
