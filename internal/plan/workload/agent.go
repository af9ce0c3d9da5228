package workload

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

const (
	// AgentContainer names the container of a router's agent. An override can delete it.
	AgentContainer = "router-agent"
	// TableAnnotation, on a routing pod, has the digest of its table. A change to a pod has the kubelet
	// refresh its volumes at once, so the agent needs no rights in the API and no way to it.
	TableAnnotation = "netbird.io/table"
	// ForwardingAnnotation is on the pods of a router that forwards in user space although its mode would not.
	ForwardingAnnotation = "netbird.io/forwarding"
	userSpace            = "user-space"

	tableVolume, tableDir           = "agent-table", "/etc/netbird-agent"
	agentStateVolume, agentStateDir = "agent-state", "/var/lib/netbird-agent"

	// Only the client knows which peers are relayed. That is no part of being ready.
	checkAndTryStatus = "netbird status --check ready || exit 1; timeout 3 netbird status --json --filter-by-status connected >" +
		statusFile + ".new && mv " + statusFile + ".new " + statusFile + "; true"
)

// agentLimits are given where the client has a limit, which a ResourceQuota may then ask of every container.
var agentLimits = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("500m"), corev1.ResourceMemory: resource.MustParse("128Mi")}

func HasAgent(deployment *appsv1.Deployment) bool {
	return slices.ContainsFunc(deployment.Spec.Template.Spec.Containers, func(container corev1.Container) bool { return container.Name == AgentContainer })
}

func ForwardsInUserSpace(deployment *appsv1.Deployment) bool {
	return deployment.Spec.Template.Annotations[ForwardingAnnotation] == userSpace
}

func shareStatus(client *corev1ac.ContainerApplyConfiguration) {
	client.WithVolumeMounts(corev1ac.VolumeMount().WithName(statusVolume).WithMountPath(statusDir)).ReadinessProbe.WithExec(shell(checkAndTryStatus))
}

// addAgent adds a plain container. As a native sidecar, one that cannot start would hold the client back.
func addAgent(template *corev1ac.PodTemplateSpecApplyConfiguration, router string, settings Settings) {
	security := securityContext(v1alpha1.RouterModeNetAdmin, false)
	security.Capabilities.Add = []corev1.Capability{"NET_ADMIN"}
	// The kubelet's probe gets through when nothing else does, which is how the operator learns that the pod is cut off.
	reach := corev1ac.HTTPGetAction().WithPath(table.ReachPath).WithPort(intstr.FromInt32(table.Port))
	agent := corev1ac.Container().WithName(AgentContainer).WithImage(cmp.Or(settings.OperatorImage, DefaultOperatorImage)).
		WithArgs("router-agent", "--table-file="+tableDir+"/"+table.Key, "--state-dir="+agentStateDir, "--status-file="+statusFile,
			"--probe-name=kubernetes.default."+cmp.Or(settings.ClusterDNS, "svc.cluster.local")).
		WithPorts(corev1ac.ContainerPort().WithName("agent").WithContainerPort(table.Port).WithProtocol(corev1.ProtocolTCP)).
		WithResources(corev1ac.ResourceRequirements().WithRequests(corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi"),
		})).
		WithVolumeMounts(
			corev1ac.VolumeMount().WithName(tableVolume).WithMountPath(tableDir).WithReadOnly(true),
			corev1ac.VolumeMount().WithName(agentStateVolume).WithMountPath(agentStateDir),
			corev1ac.VolumeMount().WithName(statusVolume).WithMountPath(statusDir).WithReadOnly(true)).
		WithReadinessProbe(corev1ac.Probe().WithHTTPGet(reach).WithPeriodSeconds(1).WithTimeoutSeconds(3).WithFailureThreshold(1)).
		WithSecurityContext(security).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)
	template.WithAnnotations(map[string]string{evictableVolumesAnnotation: strings.Join([]string{stateVolume, statusVolume, agentStateVolume}, ",")})
	template.Spec.WithContainers(agent).WithVolumes(
		corev1ac.Volume().WithName(statusVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()),
		corev1ac.Volume().WithName(agentStateVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()),
		corev1ac.Volume().WithName(tableVolume).WithSecret(corev1ac.SecretVolumeSource().WithSecretName(names.RouterTable(router)).WithOptional(true)))
}

// completeAgent has the agent follow what an override has made of the pod and the client.
func completeAgent(spec *corev1ac.PodSpecApplyConfiguration) {
	at := slices.IndexFunc(spec.Containers, func(container corev1ac.ContainerApplyConfiguration) bool { return *container.Name == AgentContainer })
	if at < 0 {
		return
	}
	agent, client := &spec.Containers[at], spec.Containers[0]
	if i := envIndex(client.Env, "NB_INTERFACE_NAME"); i >= 0 && ptr.Deref(client.Env[i].Value, "") != "" {
		agent.WithArgs("--device=" + *client.Env[i].Value)
	}
	if ptr.Deref(spec.HostNetwork, false) {
		// It would become a hostPort, and keep a new pod off every node that has an old one.
		agent.Ports = slices.DeleteFunc(agent.Ports, func(port corev1ac.ContainerPortApplyConfiguration) bool {
			return ptr.Deref(port.ContainerPort, 0) == table.Port
		})
	}
	if client.Resources == nil || client.Resources.Limits == nil || agent.Resources == nil || agent.Resources.Limits != nil || spec.Resources != nil {
		return
	}
	limits := corev1.ResourceList{}
	for name, limit := range agentLimits {
		if _, limited := (*client.Resources.Limits)[name]; limited && limit.Cmp(ptr.Deref(agent.Resources.Requests, nil)[name]) >= 0 {
			limits[name] = limit
		}
	}
	if len(limits) > 0 {
		agent.Resources.WithLimits(limits)
	}
}
