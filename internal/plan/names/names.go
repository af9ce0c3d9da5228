// Package names derives the names and labels of the Kubernetes objects that the operator makes.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// The labels that select a peer set's pods, and the one that selects the operator's other objects.
const (
	NameLabel      = "app.kubernetes.io/name"
	InstanceLabel  = "app.kubernetes.io/instance"
	ManagedByLabel = "app.kubernetes.io/managed-by"

	Operator = "netbird-operator"
)

func Finalizer(kind string) string { return "finalizers.netbird.io/" + strings.ToLower(kind) }

func SetupKeySecret(setupKey string) string { return fitObject("setup-key-" + setupKey) }

func ResourcePolicy(resource string) string { return fitObject("networkresource-" + resource) }

// ServiceGroup names the Group that an exposed Service has for a NetBird group, whose name can be any text.
func ServiceGroup(service, group string) string { return "service-" + service + suffixOf(group) }

// LoadBalancerService names the Service through which kube-proxy translates a NetworkResource's virtual addresses.
func LoadBalancerService(resource string) string { return fitLabel("networkresource-" + resource) }

// fitLabel also takes out dots, which a Service's name cannot have.
func fitLabel(name string) string {
	if strings.Contains(name, ".") {
		name = strings.ReplaceAll(name, ".", "-") + suffixOf(name)
	}
	return fit(name, validation.DNS1035LabelMaxLength)
}

func suffixOf(name string) string {
	sum := sha256.Sum256([]byte(name))
	return "-" + hex.EncodeToString(sum[:6])
}

func fitObject(name string) string { return fit(name, validation.DNS1123SubdomainMaxLength) }

// fit keeps a name that fits, and ends a longer one with a digest so that it stays distinct.
func fit(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	suffix := suffixOf(name)
	return strings.TrimRight(name[:limit-len(suffix)], ".-") + suffix
}

// Lease is the leader's. NetBird's own operator uses the name too, so the two never run at once in a namespace.
const Lease = "operator.netbird.io"

// ProxyIdentities names the Secret that says who each peer is. NetBird's own operator kept its token under this name.
func ProxyIdentities(proxy string) string { return fitObject("clusterproxy-" + proxy) }

// ProxyRequests names the Secret through which a proxy's pods ask for a new listing.
func ProxyRequests(proxy string) string { return fitObject("clusterproxy-" + proxy + "-requests") }

// SidecarCASecret names the Secret that carries the private CA to a profile's pods.
func SidecarCASecret(profile string) string { return fitObject("sidecarprofile-" + profile + "-ca") }

// SidecarWebhook names one of a profile's entries in the webhook configuration. The API server quotes it when it refuses a pod.
func SidecarWebhook(namespace, profile, entry string) string {
	suffix := "." + namespace + "." + entry + ".sidecarprofile.netbird.io"
	return fit(profile, validation.DNS1123SubdomainMaxLength-len(suffix)) + suffix
}

// RouterTable names the Secret from which a router's agents get their table.
func RouterTable(router string) string { return fitObject("networkrouter-" + router + "-table") }

func ReverseProxyToken(proxy string) string { return fitObject("reverseproxy-" + proxy + "-token") }

func ReverseProxyService(proxy string) string { return fitLabel("reverseproxy-" + proxy) }
