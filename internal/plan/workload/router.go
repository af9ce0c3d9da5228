package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

const (
	forwardingContainer = "enable-forwarding"

	// A drain evicts the next pod as soon as this one is ready, whatever minReadySeconds says. By then
	// laptops need a tunnel to it, and a first handshake that is lost is repeated after 5 s.
	tunnelDelaySeconds = 10

	// Without forwarding nothing is routed while every probe passes, so the client must not start.
	// IPv6 is left alone unless the pod has an address besides loopback and link-local ones.
	enableForwarding = `on() { grep -qx 1 $1 || echo 1 >$1; grep -qx 1 $1; }; on /proc/sys/net/ipv4/ip_forward || exit 1; ` +
		`if grep -Eqsv '^(fe80|0{31}1)' /proc/net/if_inet6; then on /proc/sys/net/ipv6/conf/all/forwarding; fi`
)

// Build derives a router's workload. Any error is a mistake in spec.workloadOverride, and names the field.
func Build(router *v1alpha1.NetworkRouter, settings Settings, groupsHash string) (Workload, error) {
	set, mode := names.Router(router.Name), cmp.Or(router.Spec.Mode, settings.Mode, v1alpha1.RouterModePrivileged)
	settings.Image = cmp.Or(router.Spec.Image, settings.Image)
	forwardsAs := mode
	if settings.UserSpace {
		forwardsAs = v1alpha1.RouterModeRootless
	}
	client := clientContainer(set, settings, router.Spec.LogLevel, env("NB_DISABLE_CLIENT_ROUTES", "true")).
		WithEnv(modeEnv(forwardsAs)...).
		WithSecurityContext(securityContext(mode, settings.PlatformUID))
	client.ReadinessProbe.WithInitialDelaySeconds(tunnelDelaySeconds)
	if forwardsAs != v1alpha1.RouterModeRootless {
		shareStatus(client)
	}
	template := basePod(set, settings, client)
	switch {
	case forwardsAs != v1alpha1.RouterModeRootless:
		addAgent(template, router.Name, settings)
	case mode != forwardsAs:
		template.WithAnnotations(map[string]string{ForwardingAnnotation: userSpace})
	}
	if forwardsAs == v1alpha1.RouterModeNetAdmin {
		template.Spec.WithInitContainers(forwardingInitContainer())
	}
	// An override may be written for any mode.
	absent := []string{"resolv-conf", "kube-egress-forwarder"}
	if forwardsAs == v1alpha1.RouterModeRootless {
		absent = append(absent, AgentContainer)
	}
	if mode == v1alpha1.RouterModeNetAdmin && mode != forwardsAs {
		absent = append(absent, forwardingContainer)
	}
	built, err := pods{
		set: set, namespace: router.Namespace, template: template, override: router.Spec.WorkloadOverride, overridePath: overridePath,
		absentContainers: absent,
	}.build(settings, groupsHash)
	if err != nil {
		return Workload{}, err
	}
	completeAgent(built.Deployment.Spec.Template.Spec)
	if built.Mode = mode; forwardsAs == v1alpha1.RouterModeRootless && !ptr.Deref(router.Spec.Masquerade, true) {
		built.Warnings = append(built.Warnings, "spec.masquerade: false has no effect, because Rootless always masquerades")
	}
	return built, nil
}

// forwardingInitContainer has no image yet: it takes the client's, once overrides have had their say.
func forwardingInitContainer() *corev1ac.ContainerApplyConfiguration {
	return corev1ac.Container().
		WithName(forwardingContainer).
		WithCommand("sh", "-c", enableForwarding).
		WithResources(corev1ac.ResourceRequirements().WithRequests(defaultRequests())).
		WithSecurityContext(corev1ac.SecurityContext().WithPrivileged(true).WithRunAsUser(0).WithReadOnlyRootFilesystem(true)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)
}
