package convert

import (
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/draft"
)

// noPods is needed because a profile without a selector gives every pod a sidecar. Pods that name the profile get one all the same.
var noPods = metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
	{Key: v1alpha1.PodProfileAnnotation, Operator: metav1.LabelSelectorOpExists},
	{Key: v1alpha1.PodProfileAnnotation, Operator: metav1.LabelSelectorOpDoesNotExist},
}}

func (c *converter) convertSetupKey(old *nbSetupKey) error {
	secret := old.Spec.SecretKeyRef
	if secret.Name == "" || secret.Key == "" {
		return errors.New("spec.secretKeyRef: it needs a name and a key")
	}
	// Pods ask for it by this name.
	if !c.out.Reserve(v1alpha1.SidecarProfileKind, old.Namespace, old.Name) {
		c.out.Notef("%s is left out, because a SidecarProfile has its name. Pods that name it will get that profile's key: rename one of them first", old)
		return nil
	}
	profile := &v1alpha1.SidecarProfile{ObjectMeta: metav1.ObjectMeta{Namespace: old.Namespace, Name: old.Name}, Spec: v1alpha1.SidecarProfileSpec{
		SecretKeyRef: &v1alpha1.SecretKeyReference{Name: secret.Name, Key: secret.Key}, PodSelector: noPods.DeepCopy(),
		InjectionMode: v1alpha1.InjectionModeContainer, Mode: v1alpha1.SidecarModeNetAdmin,
	}}
	if url := old.Spec.ManagementURL; url != "" {
		override, err := json.Marshal(struct {
			Env []corev1.EnvVar `json:"env"`
		}{[]corev1.EnvVar{{Name: "NB_MANAGEMENT_URL", Value: url}}})
		if err != nil {
			return err
		}
		profile.Spec.ContainerOverride = &runtime.RawExtension{Raw: override}
	}
	if len(old.Spec.Volumes)+len(old.Spec.VolumeMounts) > 0 {
		c.out.Notef("%s: its volumes and volumeMounts are not carried over. Put the volumes in the pods, and the mounts in the profile's containerOverride", old)
	}
	draft.Annotate(profile, v1alpha1.ConvertedFromAnnotation, old.String())
	c.out.Add(profile)
	return nil
}
