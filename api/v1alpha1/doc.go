// Package v1alpha1 holds the kinds of netbird.io/v1alpha1, with their conditions and reasons.
//
// +kubebuilder:object:generate=true
// +kubebuilder:ac:generate=true
// +kubebuilder:ac:output:package=../../pkg/applyconfigurations
// +groupName=netbird.io
package v1alpha1

//go:generate go tool controller-gen object crd applyconfiguration paths=. output:crd:dir=../../config/crd/bases
