package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

func checkOverride(override v1alpha1.WorkloadOverride) error {
	if ptr.Deref(override.Replicas, defaultReplicas) < 1 {
		return fmt.Errorf("%s: must be at least 1", overridePath.Child("replicas"))
	}
	return checkMetadata(overridePath, override.Labels, override.Annotations)
}

// checkMetadata goes key by key, so that the same mistake is reported on every pass.
func checkMetadata(path *field.Path, labels, annotations map[string]string) error {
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

// checkTemplate finds what a well-formed patch can still break. Its paths name entries by key, because the
// positions in the merged lists are not those in the patch.
func checkTemplate(template *corev1ac.PodTemplateSpecApplyConfiguration) error {
	if metadata := template.ObjectMetaApplyConfiguration; metadata != nil {
		if err := checkMetadata(templatePath.Child("metadata"), metadata.Labels, metadata.Annotations); err != nil {
			return err
		}
	}
	spec := template.Spec
	return cmp.Or(
		checkContainers(podSpecPath.Child("initContainers"), spec.InitContainers, spec.Volumes),
		checkContainers(podSpecPath.Child("containers"), spec.Containers, spec.Volumes),
		checkDaemonSocket(&spec.Containers[0]),
	)
}

func checkContainers(path *field.Path, containers []corev1ac.ContainerApplyConfiguration, volumes []corev1ac.VolumeApplyConfiguration) error {
	for _, container := range containers {
		containerPath := path.Key(*container.Name)
		if ptr.Deref(container.Image, "") == "" {
			return fmt.Errorf("%s: required, because an added or replaced container inherits nothing; the client's container is named %q",
				containerPath.Child("image"), ClientContainer)
		}
		for _, mount := range container.VolumeMounts {
			name := ptr.Deref(mount.Name, "")
			if !slices.ContainsFunc(volumes, func(volume corev1ac.VolumeApplyConfiguration) bool { return *volume.Name == name }) {
				return fmt.Errorf("%s: the pod has no volume %q; add the volume or remove the mount",
					containerPath.Child("volumeMounts").Key(*mount.MountPath).Child("name"), name)
			}
		}
	}
	return nil
}

// checkDaemonSocket catches a socket in /var/run/netbird, which was writable in the pods of NetBird's own operator.
func checkDaemonSocket(client *corev1ac.ContainerApplyConfiguration) error {
	at := envIndex(client.Env, daemonAddressEnv)
	if at < 0 || client.SecurityContext == nil || !ptr.Deref(client.SecurityContext.ReadOnlyRootFilesystem, false) {
		return nil
	}
	socket, isUnix := strings.CutPrefix(ptr.Deref(client.Env[at].Value, ""), "unix://")
	mounted := slices.ContainsFunc(client.VolumeMounts, func(mount corev1ac.VolumeMountApplyConfiguration) bool {
		return strings.HasPrefix(socket, strings.TrimSuffix(*mount.MountPath, "/")+"/")
	})
	if !isUnix || mounted || strings.Contains(socket, "$(") {
		return nil
	}
	return fmt.Errorf("%s: %s is on the read-only root file system; mount a volume there, or keep the socket in %s",
		podSpecPath.Child("containers").Key(ClientContainer).Child("env").Key(daemonAddressEnv), socket, stateDir)
}
