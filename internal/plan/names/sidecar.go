package names

import "k8s.io/apimachinery/pkg/util/validation"

// SidecarCASecret names the Secret that carries the private CA to a profile's pods.
func SidecarCASecret(profile string) string { return fitObject("sidecarprofile-" + profile + "-ca") }

// SidecarWebhook names one of a profile's entries in the webhook configuration. The API server quotes it when it refuses a pod.
func SidecarWebhook(namespace, profile, entry string) string {
	suffix := "." + namespace + "." + entry + ".sidecarprofile.netbird.io"
	return fit(profile, validation.DNS1123SubdomainMaxLength-len(suffix)) + suffix
}
