package workload

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// hostnameEnv replaces the host's name in what the client tells NetBird.
const hostnameEnv = "NB_HOSTNAME"

var (
	envReference = regexp.MustCompile(`\$\([^)]*\)`)
	mapField     = regexp.MustCompile(`^metadata\.(labels|annotations)\['(.*)'\]$`)
)

// hostnameFromEnv returns the client's NB_HOSTNAME as the kubelet would set it. It is hidden if it may come from a Secret or a ConfigMap.
func hostnameFromEnv(pod *corev1.Pod) (value string, hidden bool) {
	at := slices.IndexFunc(pod.Spec.Containers, func(container corev1.Container) bool { return container.Name == ClientContainer })
	if at < 0 {
		return "", false
	}
	client, values := &pod.Spec.Containers[at], map[string]string{}
	hidden = len(client.EnvFrom) > 0
	for _, variable := range client.Env {
		value, known := resolveEnv(pod, variable, values)
		if values[variable.Name] = value; !known {
			delete(values, variable.Name)
		}
		if variable.Name == hostnameEnv {
			hidden = !known
		}
	}
	return values[hostnameEnv], hidden
}

func resolveEnv(pod *corev1.Pod, variable corev1.EnvVar, earlier map[string]string) (value string, known bool) {
	switch source := variable.ValueFrom; {
	case source == nil:
		value = envReference.ReplaceAllStringFunc(variable.Value, func(reference string) string {
			if value, known := earlier[reference[2:len(reference)-1]]; known {
				return value
			}
			return reference
		})
		return value, !strings.Contains(value, "$")
	case source.FieldRef != nil:
		return podField(pod, source.FieldRef.FieldPath)
	default:
		return "", false
	}
}

// podField is the downward API.
func podField(pod *corev1.Pod, path string) (value string, known bool) {
	if parts := mapField.FindStringSubmatch(path); parts != nil && parts[1] == "labels" {
		return pod.Labels[parts[2]], true
	} else if parts != nil {
		return pod.Annotations[parts[2]], true
	}
	value, known = map[string]string{
		"metadata.name": pod.Name, "metadata.namespace": pod.Namespace, "metadata.uid": string(pod.UID),
		"spec.nodeName": pod.Spec.NodeName, "spec.serviceAccountName": pod.Spec.ServiceAccountName,
		"status.podIP": pod.Status.PodIP, "status.hostIP": pod.Status.HostIP,
	}[path]
	return value, known
}

// HostnameSpec returns the least of a pod's spec from which PeerNameOf gives the same answer.
func HostnameSpec(pod *corev1.Pod) corev1.PodSpec {
	spec := corev1.PodSpec{
		Hostname: pod.Spec.Hostname, HostnameOverride: pod.Spec.HostnameOverride, SetHostnameAsFQDN: pod.Spec.SetHostnameAsFQDN,
		HostNetwork: pod.Spec.HostNetwork, NodeName: pod.Spec.NodeName,
	}
	if value, hidden := hostnameFromEnv(pod); hidden || value != "" {
		variable := corev1.EnvVar{Name: hostnameEnv, Value: value}
		if hidden {
			variable.ValueFrom = &corev1.EnvVarSource{}
		}
		spec.Containers = []corev1.Container{{Name: ClientContainer, Env: []corev1.EnvVar{variable}}}
	}
	return spec
}
