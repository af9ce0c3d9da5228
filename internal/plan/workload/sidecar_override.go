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
)

var containerOverridePath = field.NewPath("spec", "containerOverride")

// overrideContainer merges a profile's containerOverride into the client, as the only container of a pod template.
func overrideContainer(base *corev1ac.ContainerApplyConfiguration, override *runtime.RawExtension) (merged corev1ac.ContainerApplyConfiguration, err error) {
	if override == nil || len(override.Raw) == 0 {
		return *base, nil
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(override.Raw, &fields) != nil {
		return merged, fmt.Errorf("%s: must be an object with the fields of a container", containerOverridePath)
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
	return errors.New(strings.NewReplacer(".spec.containers[0]", "", ".spec.containers", "").Replace(err.Error()))
}

// checkSidecarSecurity finds the settings that contradict ours, with which no pod could start.
func checkSidecarSecurity(security *corev1ac.SecurityContextApplyConfiguration) error {
	path := containerOverridePath.Child("securityContext")
	switch {
	case security == nil:
		return nil
	case ptr.Deref(security.Privileged, false) && !ptr.Deref(security.AllowPrivilegeEscalation, true):
		return fmt.Errorf("%s: a privileged container cannot have allowPrivilegeEscalation: false; remove the setting, and choose the rights with spec.mode", path)
	case ptr.Deref(security.RunAsNonRoot, false) && ptr.Deref(security.RunAsUser, 1) == 0:
		return fmt.Errorf("%s: the client must run as root to make a tunnel; remove the setting", path.Child("runAsNonRoot"))
	default:
		return nil
	}
}
