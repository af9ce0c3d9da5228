package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/podpatch"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

var overridePath = field.NewPath("spec", "workloadOverride")

// overrideTemplate merges the user's patch into our template, and returns the finished template with any warnings.
func (p pods) overrideTemplate(templatePath *field.Path, raw *runtime.RawExtension) (*corev1ac.PodTemplateSpecApplyConfiguration, []string, error) {
	patch, err := podpatch.Parse(templatePath, raw)
	if err != nil {
		return nil, nil, err
	}
	patch, ignored := patch.WithoutContainers(p.absentContainers...)
	var warnings []string
	for _, entry := range ignored {
		warnings = append(warnings, fmt.Sprintf("%s is ignored: these pods have no container %q, so remove the entry", entry.Path, entry.Name))
	}
	template, err := patch.Apply(p.template)
	if err != nil {
		return nil, nil, err
	}
	completePod(template.Spec)
	return template, warnings, cmp.Or(podpatch.Validate(templatePath, template), checkDaemonSocket(templatePath, &template.Spec.Containers[0]))
}

func checkOverride(overridePath *field.Path, override v1alpha1.WorkloadOverride) error {
	if ptr.Deref(override.Replicas, defaultReplicas) < 1 {
		return problem.Invalid(overridePath.Child("replicas").String(), "must be at least 1")
	}
	if seconds := ptr.Deref(override.MinReadySeconds, 0); seconds < 0 || seconds > maxMinReadySeconds {
		return problem.Invalid(overridePath.Child("minReadySeconds").String(), "must be from 0 to %d", maxMinReadySeconds)
	}
	return podpatch.ValidateMetadata(overridePath, override.Labels, override.Annotations)
}

// checkDaemonSocket catches a socket in /var/run/netbird, which was writable in the pods of NetBird's own operator.
func checkDaemonSocket(templatePath *field.Path, client *corev1ac.ContainerApplyConfiguration) error {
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
	return problem.Invalid(templatePath.Child("spec", "containers").Key(ClientContainer).Child("env").Key(daemonAddressEnv).String(), "%s is on the read-only root file system; mount a volume there, or keep the socket in %s", socket, stateDir)
}
