package workload

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
)

const (
	memoryLimitEnv = "GOMEMLIMIT"
	// The rest is for the probes' processes and for what Go's soft limit overshoots by.
	memoryLimitPercent = 80
	mebibyte           = 1 << 20
)

func envIndex(variables []corev1ac.EnvVarApplyConfiguration, name string) int {
	return slices.IndexFunc(variables, func(variable corev1ac.EnvVarApplyConfiguration) bool { return *variable.Name == name })
}

// completePod fills in what depends on the outcome of the merge.
func completePod(spec *corev1ac.PodSpecApplyConfiguration) {
	if account := ptr.Deref(spec.ServiceAccountName, ""); account == "" || account == defaultServiceAccount {
		spec.WithServiceAccountName(cmp.Or(ptr.Deref(spec.DeprecatedServiceAccount, ""), defaultServiceAccount))
	}
	if spec.NodeSelector[corev1.LabelOSStable] == "" {
		// The client's image is for Linux only.
		spec.WithNodeSelector(map[string]string{corev1.LabelOSStable: string(corev1.Linux)})
	}
	client := &spec.Containers[0]
	lowerRequestsToLimits(client.Resources)
	setMemoryLimitEnv(client, spec.Resources)
	for i := range spec.InitContainers {
		if container := &spec.InitContainers[i]; *container.Name == forwardingContainer && container.Command != nil {
			container.Image = cmp.Or(container.Image, client.Image)
			lowerRequestsToLimits(container.Resources)
		}
	}
}

// lowerRequestsToLimits keeps a limit below our default request from making the pod invalid.
func lowerRequestsToLimits(resources *corev1ac.ResourceRequirementsApplyConfiguration) {
	if resources == nil || resources.Requests == nil || resources.Limits == nil {
		return
	}
	for name, ours := range defaultRequests() {
		limit, limited := (*resources.Limits)[name]
		if limited && ours.Equal((*resources.Requests)[name]) && limit.Cmp(ours) < 0 {
			(*resources.Requests)[name] = limit
		}
	}
}

// setMemoryLimitEnv tells Go about the memory limit, which the client would otherwise exceed under load.
func setMemoryLimitEnv(client *corev1ac.ContainerApplyConfiguration, pod *corev1ac.ResourceRequirementsApplyConfiguration) {
	limit := cmp.Or(memoryLimit(client.Resources), memoryLimit(pod))
	if mebibytes := limit / mebibyte * memoryLimitPercent / 100; mebibytes > 0 && envIndex(client.Env, memoryLimitEnv) < 0 {
		client.WithEnv(env(memoryLimitEnv, fmt.Sprintf("%dMiB", mebibytes)))
	}
}

func memoryLimit(resources *corev1ac.ResourceRequirementsApplyConfiguration) int64 {
	if resources == nil || resources.Limits == nil {
		return 0
	}
	limit := (*resources.Limits)[corev1.ResourceMemory]
	return limit.Value()
}
