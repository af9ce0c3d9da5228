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

// CheckMode accepts a router mode, or none.
func CheckMode(mode v1alpha1.RouterMode) error {
	if mode != "" && !slices.Contains(modes, mode) {
		return fmt.Errorf("%q must be Privileged, NetAdmin or Rootless", mode)
	}
	return nil
}

// withPods are the kinds that have pods.
var withPods = []v1alpha1.Object{&v1alpha1.ClusterProxy{}, &v1alpha1.NetworkEgress{}, &v1alpha1.NetworkRouter{}, &v1alpha1.SidecarProfile{}}

// placed is an object with the file and document that it came from.
type placed struct {
	object v1alpha1.Object
	place  string
}

// objectsIn passes over every other kind.
func objectsIn(files []manifests.File) (objects []placed, err error) {
	documents, err := manifests.Objects(files...)
	for _, document := range documents {
		i := slices.IndexFunc(withPods, func(blank v1alpha1.Object) bool { return document.Means(plan.KindOf(blank)) })
		if i < 0 {
			continue
		}
		object := withPods[i].DeepCopyObject().(v1alpha1.Object)
		if mistake := cmp.Or(document.Decode(object), document.CheckType(v1alpha1.GroupVersion.String(), plan.KindOf(object)), check(object)); mistake != nil {
			err = errors.Join(err, document.Mistake(mistake))
			continue
		}
		objects = append(objects, placed{object, document.Place})
	}
	return objects, err
}

func check(object v1alpha1.Object) error {
	if err := manifests.CheckName(object); err != nil {
		return err
	}
	if router, isRouter := object.(*v1alpha1.NetworkRouter); isRouter {
		return checkRouter(router)
	}
	return nil
}

func checkRouter(router *v1alpha1.NetworkRouter) error {
	switch level, modeErr := router.Spec.LogLevel, CheckMode(router.Spec.Mode); {
	case modeErr != nil:
		return fmt.Errorf("spec.mode: %w", modeErr)
	case level != "" && !slices.Contains(logLevels, strings.ToLower(level)):
		return fmt.Errorf("spec.logLevel: %q must be one of %s", level, strings.Join(logLevels, ", "))
	default:
		return nil
	}
}
