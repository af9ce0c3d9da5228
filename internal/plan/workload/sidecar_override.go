package workload

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/plan/podpatch"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

var containerOverridePath = field.NewPath("spec", "containerOverride")

// overrideContainer merges a profile's containerOverride into the client, as the only container of a pod template.
func overrideContainer(base *corev1ac.ContainerApplyConfiguration, override *runtime.RawExtension) (merged corev1ac.ContainerApplyConfiguration, err error) {
	if override == nil || len(override.Raw) == 0 {
		return *base, nil
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(override.Raw, &fields) != nil {
		return merged, problem.Invalid(containerOverridePath.String(), "must be an object with the fields of a container")
	}
	if len(fields) == 0 {
		return *base, nil
	}
	fields["name"] = fmt.Appendf(nil, "%q", ClientContainer)
	entry, err := json.Marshal(fields)
	if err != nil {
		return merged, err
	}
	patch, err := podpatch.Parse(containerOverridePath, &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"spec":{"containers":[%s]}}`, entry)})
	if err != nil {
		return merged, withoutTemplatePath(err)
	}
	template, err := patch.Apply(corev1ac.PodTemplateSpec().WithSpec(corev1ac.PodSpec().WithContainers(base)))
	if err != nil {
		return merged, withoutTemplatePath(err)
	}
	if merged = template.Spec.Containers[0]; ptr.Deref(merged.Image, "") == "" {
		merged.Image = base.Image
	}
	return merged, checkSidecarSecurity(merged.SecurityContext)
}

// withoutTemplatePath names a field as the user wrote it.
func withoutTemplatePath(err error) error {
	if mistake, found := errors.AsType[*problem.Problem](err); found {
		field := strings.NewReplacer(".spec.containers[0]", "", ".spec.containers", "").Replace(mistake.Field)
		return problem.Invalid(field, "%w", mistake.Cause)
	}
	return err
}

// checkSidecarSecurity finds the settings that contradict ours, with which no pod could start.
func checkSidecarSecurity(security *corev1ac.SecurityContextApplyConfiguration) error {
	path := containerOverridePath.Child("securityContext")
	switch {
	case security == nil:
		return nil
	case ptr.Deref(security.Privileged, false) && !ptr.Deref(security.AllowPrivilegeEscalation, true):
		return problem.Invalid(path.String(), "a privileged container cannot have allowPrivilegeEscalation: false; remove the setting, and choose the rights with spec.mode")
	case ptr.Deref(security.RunAsNonRoot, false) && ptr.Deref(security.RunAsUser, 1) == 0:
		return problem.Invalid(path.Child("runAsNonRoot").String(), "the client must run as root to make a tunnel; remove the setting")
	default:
		return nil
	}
}
