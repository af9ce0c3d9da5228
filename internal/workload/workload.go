// Package workload turns a NetworkRouter into the Kubernetes objects that run its routing peers. It does no I/O.
package workload

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	policyv1ac "k8s.io/client-go/applyconfigurations/policy/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/podpatch"
)

const (
	// DefaultImage is the NetBird client that routers run unless told otherwise.
	DefaultImage = "ghcr.io/netbirdio/netbird:0.77.1"
	// ClientContainer names the container that runs it.
	ClientContainer = "netbird"
	// GroupsHashAnnotation rolls the pods when their groups change, since a key's groups reach only new peers.
	GroupsHashAnnotation = "netbird.io/groups-hash"

	// The client reads its trusted roots once, so a new CA needs new pods.
	caHashAnnotation = "netbird.io/ca-hash"
	caSecretKey      = "ca.crt"

	defaultReplicas = 3
	// A new peer can show as connected seconds before its tunnel works.
	defaultMinReadySeconds = 15
	// A Deployment's progress deadline must be longer.
	maxMinReadySeconds = 599
)

// Settings are the operator's own contributions to every router.
type Settings struct {
	ManagementURL, Image string
	// Mode applies to routers that name none.
	Mode v1alpha1.RouterMode
	// PlatformUID leaves the uid of Rootless pods to the platform.
	PlatformUID bool
	// CA holds the PEM certificates of a private CA.
	CA            []byte
	DefaultLabels map[string]string
}

// Workload is what to apply for one router. Nothing in it has an owner reference.
type Workload struct {
	Mode       v1alpha1.RouterMode
	Replicas   int32
	Deployment *appsv1ac.DeploymentApplyConfiguration
	// PDB is nil at one replica.
	PDB *policyv1ac.PodDisruptionBudgetApplyConfiguration
	// CASecret is nil without a private CA.
	CASecret *corev1ac.SecretApplyConfiguration
	// Warnings name the parts of the spec that have no effect.
	Warnings []string
}

// Build derives a router's workload, applying the schema's defaults itself so that it also works offline.
// Any error is a mistake in spec.workloadOverride, and names the field.
func Build(router *v1alpha1.NetworkRouter, settings Settings, groupsHash string) (Workload, error) {
	override := ptr.Deref(router.Spec.WorkloadOverride, v1alpha1.WorkloadOverride{})
	if err := checkOverride(override); err != nil {
		return Workload{}, err
	}
	strategy, err := deploymentStrategy(override.Strategy)
	if err != nil {
		return Workload{}, err
	}
	built := Workload{
		Mode:     cmp.Or(router.Spec.Mode, settings.Mode, v1alpha1.RouterModePrivileged),
		Replicas: ptr.Deref(override.Replicas, defaultReplicas),
	}
	template, warnings, err := overrideTemplate(podTemplate(router, settings, built.Mode), override.PodTemplate)
	if err != nil {
		return Workload{}, err
	}

	selector := names.RouterSelector(router.Name)
	hashes := map[string]string{GroupsHashAnnotation: groupsHash, caHashAnnotation: digest(settings.CA)}
	labels, labelWarnings := podpatch.Enforce(overridePath.Child("labels"), override.Labels, selector)
	built.Warnings = append(warnings, labelWarnings...)
	built.Warnings = append(built.Warnings, podpatch.EnforceMetadata(templatePath, template, selector, hashes)...)
	if built.Mode == v1alpha1.RouterModeRootless && !ptr.Deref(router.Spec.Masquerade, true) {
		built.Warnings = append(built.Warnings, "spec.masquerade: false has no effect, because Rootless always masquerades")
	}

	name := names.RouterChild(router.Name)
	built.Deployment = appsv1ac.Deployment(name, router.Namespace).
		WithLabels(settings.DefaultLabels).WithLabels(labels).WithAnnotations(override.Annotations).
		WithSpec(appsv1ac.DeploymentSpec().
			WithReplicas(built.Replicas).WithSelector(metav1ac.LabelSelector().WithMatchLabels(selector)).
			WithMinReadySeconds(ptr.Deref(override.MinReadySeconds, defaultMinReadySeconds)).WithStrategy(strategy).WithTemplate(template))
	if built.Replicas > 1 {
		built.PDB = policyv1ac.PodDisruptionBudget(name, router.Namespace).
			WithLabels(settings.DefaultLabels).WithLabels(labels).WithAnnotations(override.Annotations).
			WithSpec(disruptionBudgetSpec(selector))
	}
	if len(settings.CA) > 0 {
		built.CASecret = corev1ac.Secret(names.RouterCASecret(router.Name), router.Namespace).
			WithLabels(settings.DefaultLabels).WithLabels(map[string]string{names.ManagedByLabel: names.Operator}).
			WithData(map[string][]byte{caSecretKey: settings.CA})
	}
	return built, nil
}

func disruptionBudgetSpec(selector map[string]string) *policyv1ac.PodDisruptionBudgetSpecApplyConfiguration {
	return policyv1ac.PodDisruptionBudgetSpec().
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(selector)).
		WithMaxUnavailable(intstr.FromInt32(1)).
		WithUnhealthyPodEvictionPolicy(policyv1.AlwaysAllow)
}

func digest(content []byte) string {
	if len(content) == 0 {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}
