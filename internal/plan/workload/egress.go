package workload

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const (
	// EgressRulesAnnotation holds a pod's EgressRules. It is not in the template, where a change would replace the pods.
	EgressRulesAnnotation = "netbird.io/egress-rules"

	forwarderContainer = "forwarder"
	forwarderProbePort = 8081
	socksHost          = "127.0.0.1"
	socksPort          = "1080"

	rulesVolume = "egress-rules"
	rulesDir    = "/etc/egress"
	rulesName   = "rules.json"
	// The forwarder and the agent share this with the client, and not the state, which has the peer's private key.
	statusVolume = "netbird-status"
	statusDir    = "/run/netbird-status"
	statusFile   = statusDir + "/status.json"

	// Only the client knows the account's range, in which its resolver lies.
	checkAndWriteStatus = "netbird status --check ready && netbird status --json >" + statusFile + ".new && mv " + statusFile + ".new " + statusFile
	// A stopping pod works on while the nodes learn that it has left the Services.
	drainSeconds = "5"
)

var egressOverridePath = field.NewPath("spec", "egress", "workloadOverride")

// privateProxyEnv keeps the SOCKS5 port, which has no password, from other pods and from peers.
func privateProxyEnv() []*corev1ac.EnvVarApplyConfiguration {
	return []*corev1ac.EnvVarApplyConfiguration{
		env("NB_SOCKS5_LISTENER_ADDRESS", socksHost),
		env("NB_SOCKS5_LISTENER_PORT", socksPort),
		env("NB_ENABLE_NETSTACK_LOCAL_FORWARDING", "false"),
		env("NB_BLOCK_INBOUND", "true"),
	}
}

// BuildEgress derives the pods that a router's egresses share. Any error is a mistake in spec.egress.workloadOverride, and names the field.
func BuildEgress(router *v1alpha1.NetworkRouter, settings Settings, groupsHash string) (Workload, error) {
	set := names.Egress(router.Name)
	settings.Image = cmp.Or(router.Spec.Image, settings.Image)
	template := basePod(set, settings, egressClient(set, settings, router.Spec.LogLevel)).
		WithAnnotations(map[string]string{evictableVolumesAnnotation: stateVolume + "," + statusVolume})
	rules := corev1ac.DownwardAPIVolumeFile().WithPath(rulesName).
		WithFieldRef(corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath("metadata.annotations['" + EgressRulesAnnotation + "']"))
	template.Spec.WithContainers(forwarder(settings)).WithVolumes(
		corev1ac.Volume().WithName(statusVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()),
		corev1ac.Volume().WithName(rulesVolume).WithDownwardAPI(corev1ac.DownwardAPIVolumeSource().WithItems(rules)))

	built, err := pods{
		set: set, namespace: router.Namespace, template: template,
		override: ptr.Deref(router.Spec.Egress, v1alpha1.RouterEgress{}).WorkloadOverride, overridePath: egressOverridePath,
	}.build(settings, groupsHash)
	if err == nil {
		err = checkEgressPod(built.Deployment.Spec.Template.Spec)
	}
	if err != nil {
		return Workload{}, err
	}
	return built, nil
}

func egressClient(set names.PeerSet, settings Settings, logLevel string) *corev1ac.ContainerApplyConfiguration {
	client := clientContainer(set, settings, logLevel).
		WithEnv(env("NB_USE_NETSTACK_MODE", "true"), env("NB_FORCE_USERSPACE_FIREWALL", "true"), env("USER", "netbird"), env("HOME", stateDir)).
		WithEnv(privateProxyEnv()...).
		WithSecurityContext(securityContext(v1alpha1.RouterModeRootless, settings.PlatformUID)).
		WithVolumeMounts(corev1ac.VolumeMount().WithName(statusVolume).WithMountPath(statusDir))
	client.ReadinessProbe.WithExec(shell(checkAndWriteStatus))
	client.Lifecycle.PreStop.WithExec(shell("sleep " + drainSeconds + "; netbird deregister"))
	return client
}

func shell(script string) *corev1ac.ExecActionApplyConfiguration {
	return corev1ac.ExecAction().WithCommand("sh", "-c", script)
}

func forwarder(settings Settings) *corev1ac.ContainerApplyConfiguration {
	podIP := corev1ac.EnvVarSource().WithFieldRef(corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath("status.podIP"))
	ready := corev1ac.HTTPGetAction().WithPath("/readyz").WithPort(intstr.FromInt32(forwarderProbePort))
	return corev1ac.Container().
		WithName(forwarderContainer).
		WithImage(settings.OperatorImage).
		WithArgs("egress-forwarder", "--rules-file="+rulesDir+"/"+rulesName, "--status-file="+statusFile, "--socks5-address="+socksHost+":"+socksPort,
			"--pod-ip=$(POD_IP)", fmt.Sprint("--health-probe-bind-address=:", forwarderProbePort), "--drain="+drainSeconds+"s").
		WithEnv(corev1ac.EnvVar().WithName("POD_IP").WithValueFrom(podIP)).
		WithResources(corev1ac.ResourceRequirements().WithRequests(corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi"),
		})).
		WithVolumeMounts(
			corev1ac.VolumeMount().WithName(rulesVolume).WithMountPath(rulesDir).WithReadOnly(true),
			corev1ac.VolumeMount().WithName(statusVolume).WithMountPath(statusDir).WithReadOnly(true)).
		WithReadinessProbe(corev1ac.Probe().WithHTTPGet(ready).WithPeriodSeconds(2).WithTimeoutSeconds(2).WithFailureThreshold(5)).
		WithSecurityContext(securityContext(v1alpha1.RouterModeRootless, settings.PlatformUID)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)
}

// checkEgressPod refuses an override that would let others use the SOCKS5 port, or leave nothing to forward.
func checkEgressPod(spec *corev1ac.PodSpecApplyConfiguration) error {
	path := egressOverridePath.Child("podTemplate", "spec")
	if ptr.Deref(spec.HostNetwork, false) {
		return problem.Invalid(path.Child("hostNetwork").String(), "remove it, since it would open the client's SOCKS5 port to everything on the node")
	}
	if !slices.ContainsFunc(spec.Containers, func(c corev1ac.ContainerApplyConfiguration) bool { return *c.Name == forwarderContainer }) {
		return problem.Invalid(path.Child("containers").String(), "the container %q cannot be removed", forwarderContainer)
	}
	for _, want := range privateProxyEnv() {
		variables := spec.Containers[0].Env
		if at := envIndex(variables, *want.Name); at < 0 || ptr.Deref(variables[at].Value, "") != *want.Value {
			return problem.Invalid(path.Child("containers").Key(ClientContainer).Child("env").Key(*want.Name).String(), "must stay %s, so that only the forwarder can use the client's SOCKS5 port", *want.Value)
		}
	}
	return nil
}
