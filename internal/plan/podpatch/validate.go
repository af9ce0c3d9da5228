package podpatch

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// Validate finds what the well-formed patch at path can still break in a result of [Patch.Apply].
// Its paths name entries by key, because the positions in the merged lists are not those in the patch.
func Validate(path *field.Path, template *corev1ac.PodTemplateSpecApplyConfiguration) error {
	if metadata := template.ObjectMetaApplyConfiguration; metadata != nil {
		if err := ValidateMetadata(path.Child("metadata"), metadata.Labels, metadata.Annotations); err != nil {
			return err
		}
	}
	spec := template.Spec
	return cmp.Or(
		checkContainers(path.Child("spec", "initContainers"), spec.InitContainers, spec),
		checkContainers(path.Child("spec", "containers"), spec.Containers, spec),
	)
}

func checkContainers(path *field.Path, containers []corev1ac.ContainerApplyConfiguration, spec *corev1ac.PodSpecApplyConfiguration) error {
	for _, container := range containers {
		containerPath := path.Key(*container.Name)
		if ptr.Deref(container.Image, "") == "" {
			return problem.Invalid(containerPath.Child("image").String(), "required, because an added or replaced container inherits nothing; the client's container is named %q", *spec.Containers[0].Name)
		}
		for _, mount := range container.VolumeMounts {
			name := ptr.Deref(mount.Name, "")
			if !slices.ContainsFunc(spec.Volumes, func(volume corev1ac.VolumeApplyConfiguration) bool { return *volume.Name == name }) {
				return problem.Invalid(containerPath.Child("volumeMounts").Key(*mount.MountPath).Child("name").String(), "the pod has no volume %q; add the volume or remove the mount", name)
			}
		}
	}
	return nil
}
