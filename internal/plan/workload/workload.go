// Package workload builds the pods that run the NetBird client, and the objects around them. It does no I/O.
package workload

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	policyv1ac "k8s.io/client-go/applyconfigurations/policy/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/podpatch"
)

const (
	// DefaultImage is the NetBird client that routers run unless told otherwise.
	DefaultImage = "ghcr.io/netbirdio/netbird:0.77.1"
	// DefaultOperatorImage is the chart's default too.
	DefaultOperatorImage = "netbird-operator:0.1.0"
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

type Settings struct {
	ManagementURL, Image string
	// OperatorImage runs the routers' agent, the API proxy and the egress forwarder.
	OperatorImage string
	// ClusterDNS is the suffix of Services' names.
	ClusterDNS string
	// UserSpace has a router forward in user space, whatever its mode.
	UserSpace bool
	// Mode applies to routers that name none.
	Mode v1alpha1.RouterMode
	// PlatformUID leaves the uid of Rootless pods to the platform.
	PlatformUID bool
	// CA holds the PEM certificates of a private CA.
	CA            []byte
	DefaultLabels map[string]string
}

// Workload is what to apply for one peer set. Nothing in it has an owner reference.
type Workload struct {
	// Mode is set for a router.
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

// pods is what a kind asks of its peer set.
type pods struct {
	set       names.PeerSet
	namespace string
	// template has the client as its first container.
	template *corev1ac.PodTemplateSpecApplyConfiguration
	override *v1alpha1.WorkloadOverride
	// overridePath is where the user wrote the override.
	overridePath *field.Path
	// absentContainers are those that an override may tune in vain: NetBird's own operator had them, or another mode does.
	absentContainers []string
}

// build applies the schema's defaults itself, so that it also works offline. Any error is a mistake in the override, and names the field.
func (p pods) build(settings Settings, groupsHash string) (Workload, error) {
	override := ptr.Deref(p.override, v1alpha1.WorkloadOverride{})
	if err := checkOverride(p.overridePath, override); err != nil {
		return Workload{}, err
	}
	strategy, err := deploymentStrategy(p.overridePath.Child("strategy"), override.Strategy)
	if err != nil {
		return Workload{}, err
	}
	templatePath := p.overridePath.Child("podTemplate")
	template, warnings, err := p.overrideTemplate(templatePath, override.PodTemplate)
	if err != nil {
		return Workload{}, err
	}

	name, selector := p.set.Child(), p.set.Selector()
	hashes := map[string]string{GroupsHashAnnotation: groupsHash, caHashAnnotation: digest(settings.CA)}
	labels, labelWarnings := podpatch.Enforce(p.overridePath.Child("labels"), override.Labels, selector)
	built := Workload{
		Replicas: ptr.Deref(override.Replicas, defaultReplicas),
		Warnings: slices.Concat(warnings, labelWarnings, podpatch.EnforceMetadata(templatePath, template, selector, hashes)),
	}
	built.Deployment = appsv1ac.Deployment(name, p.namespace).
		WithLabels(settings.DefaultLabels).WithLabels(labels).WithAnnotations(override.Annotations).
		WithSpec(appsv1ac.DeploymentSpec().
			WithReplicas(built.Replicas).WithSelector(metav1ac.LabelSelector().WithMatchLabels(selector)).
			WithMinReadySeconds(ptr.Deref(override.MinReadySeconds, defaultMinReadySeconds)).WithStrategy(strategy).WithTemplate(template))
	if built.Replicas > 1 {
		built.PDB = policyv1ac.PodDisruptionBudget(name, p.namespace).
			WithLabels(settings.DefaultLabels).WithLabels(labels).WithAnnotations(override.Annotations).
			WithSpec(disruptionBudgetSpec(selector))
	}
	if len(settings.CA) > 0 {
		built.CASecret = corev1ac.Secret(p.set.CASecret(), p.namespace).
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
