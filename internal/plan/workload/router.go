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
	client := clientContainer(set, settings, router.Spec.LogLevel, env("NB_DISABLE_CLIENT_ROUTES", "true")).
		WithEnv(modeEnv(mode)...).
		WithSecurityContext(securityContext(mode, settings.PlatformUID))
	client.ReadinessProbe.WithInitialDelaySeconds(tunnelDelaySeconds)
	template := basePod(set, settings, client)
	if mode == v1alpha1.RouterModeNetAdmin {
		template.Spec.WithInitContainers(forwardingInitContainer())
	}
	built, err := pods{
		set: set, namespace: router.Namespace, template: template, override: router.Spec.WorkloadOverride, overridePath: overridePath,
		legacyContainers: []string{"resolv-conf", "kube-egress-forwarder"},
	}.build(settings, groupsHash)
	if err != nil {
		return Workload{}, err
	}
	if built.Mode = mode; mode == v1alpha1.RouterModeRootless && !ptr.Deref(router.Spec.Masquerade, true) {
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
