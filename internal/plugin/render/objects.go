package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// The values that the CRD allows, of the fields that shape pods.
var (
	modes     = []v1alpha1.RouterMode{v1alpha1.RouterModePrivileged, v1alpha1.RouterModeNetAdmin, v1alpha1.RouterModeRootless}
	logLevels = []string{"panic", "fatal", "error", "warn", "warning", "info", "debug", "trace"}
)

var withPods = []v1alpha1.Object{&v1alpha1.ClusterProxy{}, &v1alpha1.NetworkEgress{}, &v1alpha1.NetworkRouter{}, &v1alpha1.ReverseProxy{}, &v1alpha1.SidecarProfile{}}

type placed struct {
	object v1alpha1.Object
	source manifests.Object
}

// objectsIn passes over every other kind.
func objectsIn(set manifests.Set) (objects []placed, err error) {
	for _, document := range set.Objects {
		i := slices.IndexFunc(withPods, func(blank v1alpha1.Object) bool { return document.Means(plan.KindOf(blank)) })
		if i < 0 {
			continue
		}
		object := withPods[i].DeepCopyObject().(v1alpha1.Object)
		if mistake := cmp.Or(document.Decode(object), document.CheckType(v1alpha1.GroupVersion.String(), plan.KindOf(object)), manifests.CheckName(object), check(object)); mistake != nil {
			err = errors.Join(err, document.Mistake(mistake))
			continue
		}
		object.SetNamespace(document.Namespace)
		objects = append(objects, placed{object, document})
	}
	return objects, err
}

func check(object v1alpha1.Object) error {
	switch router, isRouter := object.(*v1alpha1.NetworkRouter); {
	case !isRouter:
	case router.Spec.Mode != "" && !slices.Contains(modes, router.Spec.Mode):
		return fmt.Errorf("spec.mode: %q must be Privileged, NetAdmin or Rootless", router.Spec.Mode)
	case router.Spec.LogLevel != "" && !slices.Contains(logLevels, strings.ToLower(router.Spec.LogLevel)):
		return fmt.Errorf("spec.logLevel: %q must be one of %s", router.Spec.LogLevel, strings.Join(logLevels, ", "))
	}
	return nil
}
