package workload

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// These do not begin with NB_, which the client would take for its own.
const (
	podNameEnv = "NETBIRD_POD_NAME"
	podUIDEnv  = "NETBIRD_POD_UID"
)

// peerNameEnv has the client enrol as <hostname>.<pod's UID>.<tag>. NetBird keeps that as the peer's name, and makes
// its DNS name from the first part alone. A pod has no UID at admission, and may have no name, so the kubelet fills them in.
func peerNameEnv(pod *corev1.Pod, tag string) []corev1ac.EnvVarApplyConfiguration {
	fromPod := func(name, path string) corev1ac.EnvVarApplyConfiguration {
		return *corev1ac.EnvVar().WithName(name).WithValueFrom(corev1ac.EnvVarSource().WithFieldRef(corev1ac.ObjectFieldSelector().WithFieldPath(path)))
	}
	return []corev1ac.EnvVarApplyConfiguration{
		fromPod(podNameEnv, "metadata.name"), fromPod(podUIDEnv, "metadata.uid"),
		*env(hostnameEnv, cmp.Or(pod.Spec.Hostname, "$("+podNameEnv+")")+".$("+podUIDEnv+")."+tag),
	}
}

// SidecarPodOf returns the UID of the pod whose client gave a peer its name, or nothing if no client with the tag did.
func SidecarPodOf(peerName, tag string) types.UID {
	const uidLength = 36
	rest, tagged := strings.CutSuffix(peerName, "."+tag)
	at := strings.LastIndexByte(rest, '.')
	if uid := rest[at+1:]; tagged && at > 0 && len(uid) == uidLength {
		return types.UID(uid)
	}
	return ""
}
