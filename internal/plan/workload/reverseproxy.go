package workload

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

const (
	// DefaultReverseProxyImage is of the same release as the client's.
	DefaultReverseProxyImage = "ghcr.io/netbirdio/reverse-proxy:0.77.1"
	// ReverseProxyTokenKey is the entry of the token's Secret.
	ReverseProxyTokenKey = "token"

	reverseProxyDomainEnv  = "NB_PROXY_DOMAIN"
	reverseProxyPort       = 8443
	reverseProxyHealthPort = 8080
	certificateVolume      = "certificate"
	certificateDir         = "/certs"
	// The proxy's own default lets a peer in for five minutes after it has lost access.
	entryMemory = "5s"
)

// BuildReverseProxy derives a ReverseProxy's workload, whose pods roll when tokenID changes. Any error is a mistake in
// spec.workloadOverride, and names the field.
func BuildReverseProxy(proxy *v1alpha1.ReverseProxy, settings Settings, domain, tokenID string) (Workload, error) {
	set := names.ReverseProxy(proxy.Name)
	template := basePod(set, settings, reverseProxyContainer(proxy, settings, domain))
	template.Spec.WithVolumes(corev1ac.Volume().WithName(certificateVolume).WithSecret(corev1ac.SecretVolumeSource().WithSecretName(proxy.Spec.TLSSecretRef.Name)))
	return pods{set: set, namespace: proxy.Namespace, template: template, override: proxy.Spec.WorkloadOverride, overridePath: overridePath}.build(settings, tokenID)
}

// reverseProxyContainer needs no privilege: peers reach it through a network stack of its own, and not through a port of the pod.
func reverseProxyContainer(proxy *v1alpha1.ReverseProxy, settings Settings, domain string) *corev1ac.ContainerApplyConfiguration {
	get := func(check string) *corev1ac.ProbeApplyConfiguration {
		return corev1ac.Probe().WithHTTPGet(corev1ac.HTTPGetAction().WithPath("/healthz/" + check).WithPort(intstr.FromInt32(reverseProxyHealthPort))).WithTimeoutSeconds(5)
	}
	container, listenOn := corev1ac.Container(), "127.0.0.1"
	if proxy.Spec.Public != nil {
		listenOn = ""
		container.WithPorts(corev1ac.ContainerPort().WithName("https").WithContainerPort(reverseProxyPort).WithProtocol(corev1.ProtocolTCP))
	}
	token := corev1ac.SecretKeySelector().WithName(names.ReverseProxyToken(proxy.Name)).WithKey(ReverseProxyTokenKey)
	return container.WithName(ClientContainer).WithImage(cmp.Or(proxy.Spec.Image, DefaultReverseProxyImage)).
		WithEnv(
			corev1ac.EnvVar().WithName("NB_PROXY_TOKEN").WithValueFrom(corev1ac.EnvVarSource().WithSecretKeyRef(token)),
			env("NB_PROXY_MANAGEMENT_ADDRESS", settings.ManagementURL),
			env("NB_PROXY_ALLOW_INSECURE", strconv.FormatBool(strings.HasPrefix(settings.ManagementURL, "http://"))),
			env(reverseProxyDomainEnv, domain),
			env("NB_PROXY_ADDRESS", fmt.Sprint(listenOn, ":", reverseProxyPort)),
			env("NB_PROXY_HEALTH_ADDRESS", fmt.Sprint(":", reverseProxyHealthPort)),
			env("NB_PROXY_CERTIFICATE_DIRECTORY", certificateDir),
			env("NB_PROXY_PRIVATE", "true"),
			env("NB_PROXY_TUNNEL_CACHE_TTL", entryMemory),
			// Or a TCP or UDP service from the dashboard would open a port on the pod.
			env("NB_PROXY_SUPPORTS_CUSTOM_PORTS", "false"),
			// It would download a database at each start.
			env("NB_PROXY_DISABLE_GEOLOCATION", "true"),
			env("NB_DISABLE_NAT_MAPPER", "true"),
			env("USER", "netbird"), env("HOME", stateDir),
		).
		WithResources(corev1ac.ResourceRequirements().WithRequests(defaultRequests())).
		WithSecurityContext(securityContext(v1alpha1.RouterModeRootless, settings.PlatformUID)).
		WithVolumeMounts(corev1ac.VolumeMount().WithName(stateVolume).WithMountPath(stateDir),
			corev1ac.VolumeMount().WithName(certificateVolume).WithMountPath(certificateDir).WithReadOnly(true)).
		WithStartupProbe(get("startup").WithPeriodSeconds(2).WithFailureThreshold(90)).
		WithReadinessProbe(get("ready").WithPeriodSeconds(5).WithFailureThreshold(2)).
		WithLivenessProbe(get("live").WithPeriodSeconds(20)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)
}

// ReverseProxyService is nil for a proxy that is not public.
func ReverseProxyService(proxy *v1alpha1.ReverseProxy, labels map[string]string) *corev1ac.ServiceApplyConfiguration {
	public := proxy.Spec.Public
	if public == nil {
		return nil
	}
	return corev1ac.Service(names.ReverseProxyService(proxy.Name), proxy.Namespace).WithLabels(labels).WithAnnotations(public.Annotations).
		WithSpec(corev1ac.ServiceSpec().WithType(corev1.ServiceType(public.Type)).WithSelector(names.ReverseProxy(proxy.Name).Selector()).
			WithPorts(corev1ac.ServicePort().WithName("https").WithPort(443).WithProtocol(corev1.ProtocolTCP).WithTargetPort(intstr.FromInt32(reverseProxyPort))))
}

// ReverseProxyDomain is empty for any other pod than a ReverseProxy's.
func ReverseProxyDomain(pod *corev1.PodSpec) string {
	for _, container := range pod.Containers {
		for _, variable := range container.Env {
			if variable.Name == reverseProxyDomainEnv && container.Name == ClientContainer {
				return variable.Value
			}
		}
	}
	return ""
}
