package podpatch

import (
	"fmt"
	"maps"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// ValidateMetadata goes key by key, so that the same mistake is reported on every pass.
func ValidateMetadata(path *field.Path, labels, annotations map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if errs := metavalidation.ValidateLabels(map[string]string{key: labels[key]}, path.Child("labels").Key(key)); len(errs) > 0 {
			return errs[0]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if errs := apivalidation.ValidateAnnotations(map[string]string{key: annotations[key]}, path.Child("annotations").Key(key)); len(errs) > 0 {
			return errs[0]
		}
	}
	return nil
}

// EnforceMetadata puts back the labels and annotations that the operator depends on, and warns of each that the patch at path had changed.
func EnforceMetadata(path *field.Path, template *corev1ac.PodTemplateSpecApplyConfiguration, labels, annotations map[string]string) []string {
	path = path.Child("metadata")
	var labelWarnings, annotationWarnings []string
	// An override may have removed the metadata altogether; WithLabels recreates it.
	template.WithLabels(nil)
	template.Labels, labelWarnings = Enforce(path.Child("labels"), template.Labels, labels)
	template.Annotations, annotationWarnings = Enforce(path.Child("annotations"), template.Annotations, annotations)
	return append(labelWarnings, annotationWarnings...)
}

// Enforce returns given with the required values in force, and warns of each that differed. An empty required value keeps its key out.
func Enforce(path *field.Path, given, required map[string]string) (result map[string]string, warnings []string) {
	result = map[string]string{}
	maps.Copy(result, given)
	for _, key := range slices.Sorted(maps.Keys(required)) {
		if value, set := given[key]; set && value != required[key] {
			warnings = append(warnings, fmt.Sprintf("%s is ignored: the operator sets it", path.Key(key)))
		}
		if result[key] = required[key]; required[key] == "" {
			delete(result, key)
		}
	}
	return result, warnings
}
