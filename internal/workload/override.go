package workload

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

var (
	overridePath = field.NewPath("spec", "workloadOverride")
	templatePath = overridePath.Child("podTemplate")
	podSpecPath  = templatePath.Child("spec")
)

// retiredContainers were in the pods of NetBird's own operator, so overrides written for it may tune them.
var retiredContainers = []string{"resolv-conf", "kube-egress-forwarder"}

// overrideTemplate merges the user's patch into our template, and returns the finished template with any warnings.
func overrideTemplate(base *corev1ac.PodTemplateSpecApplyConfiguration, raw *runtime.RawExtension) (*corev1ac.PodTemplateSpecApplyConfiguration, []string, error) {
	patch, err := parsePatch(raw)
	if err != nil {
		return nil, nil, err
	}
	warnings := dropRetiredContainers(child(patch, "spec"))
	_, ordersEnv := findEntry(child(patch, "spec")["containers"], "name", ClientContainer)[orderDirective+"env"]

	template, err := merge(base, patch)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", templatePath, err)
	}
	if template.Spec == nil || !moveClientFirst(template.Spec.Containers) {
		return nil, nil, fmt.Errorf("%s: the container %q cannot be removed", podSpecPath.Child("containers"), ClientContainer)
	}
	if !ordersEnv {
		restoreEnvOrder(template.Spec.Containers[0].Env, base.Spec.Containers[0].Env)
	}
	completePod(template.Spec)
	return template, warnings, checkTemplate(template)
}

func parsePatch(raw *runtime.RawExtension) (object, error) {
	var patch any
	if raw != nil && len(raw.Raw) > 0 {
		if err := utiljson.Unmarshal(raw.Raw, &patch); err != nil {
			return nil, fmt.Errorf("%s: %w", templatePath, err)
		}
	}
	if patch == nil {
		return object{}, nil
	}
	if err := checkPatch(templatePath, templateShape, patch); err != nil {
		return nil, err
	}
	return patch.(object), nil
}

func dropRetiredContainers(podSpec object) (warnings []string) {
	for _, key := range []string{"initContainers", "containers"} {
		containers, ok := podSpec[key].(list)
		if !ok {
			continue
		}
		kept := list{}
		for i, entry := range containers {
			container := entry.(object)
			name, _ := container["name"].(string)
			if image, _ := container["image"].(string); image != "" || !slices.Contains(retiredContainers, name) {
				kept = append(kept, entry)
				continue
			}
			warnings = append(warnings, fmt.Sprintf("%s is ignored: routers have no container %q, so remove the entry", podSpecPath.Child(key).Index(i), name))
		}
		podSpec[key] = kept
	}
	return warnings
}

// pinTemplate puts back the labels and annotations that the operator depends on.
func pinTemplate(template *corev1ac.PodTemplateSpecApplyConfiguration, labels, annotations map[string]string) []string {
	path := templatePath.Child("metadata")
	var labelWarnings, annotationWarnings []string
	// An override may have removed the metadata altogether; WithLabels recreates it.
	template.WithLabels(nil)
	template.Labels, labelWarnings = pin(path.Child("labels"), template.Labels, labels)
	template.Annotations, annotationWarnings = pin(path.Child("annotations"), template.Annotations, annotations)
	return append(labelWarnings, annotationWarnings...)
}

// pin returns given with the pinned values in force. An empty pinned value keeps its key out.
func pin(path *field.Path, given, pinned map[string]string) (result map[string]string, warnings []string) {
	result = map[string]string{}
	maps.Copy(result, given)
	for _, key := range slices.Sorted(maps.Keys(pinned)) {
		if value, set := given[key]; set && value != pinned[key] {
			warnings = append(warnings, fmt.Sprintf("%s is ignored: the operator sets it", path.Key(key)))
		}
		if result[key] = pinned[key]; pinned[key] == "" {
			delete(result, key)
		}
	}
	return result, warnings
}
