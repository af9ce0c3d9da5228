// Package names derives the names and labels of the Kubernetes objects that the operator makes.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// The labels that select a router's pods, and the one that selects the operator's other objects.
const (
	NameLabel      = "app.kubernetes.io/name"
	InstanceLabel  = "app.kubernetes.io/instance"
	ManagedByLabel = "app.kubernetes.io/managed-by"

	RouterApp = "networkrouter"
	Operator  = "netbird-operator"
)

// A ReplicaSet's name is its Deployment's, a dash and up to ten characters.
const maxDeploymentName = validation.DNS1123SubdomainMaxLength - 11

// Finalizer is the operator's finalizer on the objects of a kind.
func Finalizer(kind string) string { return "finalizers.netbird.io/" + strings.ToLower(kind) }

// RouterChild names a router's Group, SetupKey, Deployment and PodDisruptionBudget.
func RouterChild(router string) string { return fit("networkrouter-"+router, maxDeploymentName) }

// RouterInstance is the value of InstanceLabel on a router's pods.
func RouterInstance(router string) string { return fit(router, validation.DNS1123LabelMaxLength) }

// RouterSelector selects a router's pods.
func RouterSelector(router string) map[string]string {
	return map[string]string{NameLabel: RouterApp, InstanceLabel: RouterInstance(router)}
}

// RouterCASecret names the Secret that carries the private CA to a router's pods.
func RouterCASecret(router string) string { return fitObject("networkrouter-" + router + "-ca") }

// SetupKeySecret names the Secret of a SetupKey.
func SetupKeySecret(setupKey string) string { return fitObject("setup-key-" + setupKey) }

// ResourcePolicy names the AccessPolicy behind a NetworkResource's access.
func ResourcePolicy(resource string) string { return fitObject("networkresource-" + resource) }

func fitObject(name string) string { return fit(name, validation.DNS1123SubdomainMaxLength) }

// fit keeps a name that fits, and ends a longer one with a digest so that it stays distinct.
func fit(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	suffix := "-" + hex.EncodeToString(sum[:6])
	return strings.TrimRight(name[:limit-len(suffix)], ".-") + suffix
}
