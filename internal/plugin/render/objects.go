package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	strictjson "sigs.k8s.io/json"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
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

// kinds are those that have pods, each with its decoder.
var kinds = map[string]func(encoded []byte) (v1alpha1.Object, error){
	v1alpha1.ClusterProxyKind:   decode[v1alpha1.ClusterProxy],
	v1alpha1.NetworkEgressKind:  decode[v1alpha1.NetworkEgress],
	v1alpha1.NetworkRouterKind:  decode[v1alpha1.NetworkRouter],
	v1alpha1.SidecarProfileKind: decode[v1alpha1.SidecarProfile],
}

// placed is an object with the file and document that it came from.
type placed struct {
	object v1alpha1.Object
	place  string
}

func (f File) objects() (objects []placed, err error) {
	text, err := decodeText(f.Content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	var mistakes []error
	for i, document := range split(text) {
		place := fmt.Sprintf("%s: document %d", f.Name, i+1)
		encoded, repeated, err := document.toJSON()
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %w", place, err))
			continue
		}
		found, err := objectsIn(encoded, place)
		// A repeated kind means that a --- is missing, and the object that was overwritten may be one of ours.
		if repeated != nil && (len(found) > 0 || strings.Contains(repeated.Error(), `"kind"`)) {
			err = fmt.Errorf("%s: %w", place, repeated)
		}
		objects, mistakes = append(objects, found...), append(mistakes, err)
	}
	return objects, errors.Join(mistakes...)
}

// objectsIn looks inside Lists and arrays, and passes over every other kind.
func objectsIn(encoded json.RawMessage, place string) (objects []placed, err error) {
	var items []json.RawMessage
	var fields map[string]json.RawMessage
	if json.Unmarshal(encoded, &items) != nil && json.Unmarshal(encoded, &fields) != nil {
		return nil, fmt.Errorf("%s: it is not a Kubernetes object", place)
	}
	var apiVersion, kind string
	// Files that are no manifests may use these keys for anything.
	_, _ = json.Unmarshal(fields["apiVersion"], &apiVersion), json.Unmarshal(fields["kind"], &kind)
	if meant := meantKind(apiVersion, kind); meant != "" {
		object, err := kinds[meant](encoded)
		if err == nil {
			err = check(object, apiVersion, kind)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		return []placed{{object, place}}, nil
	}
	if strings.HasSuffix(kind, "List") && fields["items"] != nil && json.Unmarshal(fields["items"], &items) != nil {
		return nil, fmt.Errorf("%s: items: must be a list", place)
	}
	var mistakes []error
	for i, item := range items {
		found, err := objectsIn(item, fmt.Sprintf("%s, item %d", place, i+1))
		objects, mistakes = append(objects, found...), append(mistakes, err)
	}
	return objects, errors.Join(mistakes...)
}

// meantKind takes in near misses, so that they are reported and not passed over.
func meantKind(apiVersion, kind string) string {
	for known := range kinds {
		if strings.EqualFold(strings.TrimSpace(kind), known) && (!strings.Contains(apiVersion, "/") || strings.Contains(strings.ToLower(apiVersion), "netbird")) {
			return known
		}
	}
	return ""
}

func decode[T any](encoded []byte) (v1alpha1.Object, error) {
	// Status is dropped, so that an object saved from any operator's cluster can be read.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	delete(fields, "status")
	encoded, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	object := any(new(T)).(v1alpha1.Object)
	unknown, err := strictjson.UnmarshalStrict(encoded, object)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s: must be %s, not %s", strings.ReplaceAll(mistyped.Field, "Lifecycle.", ""), describeType(mistyped.Type), mistyped.Value)
	}
	if len(unknown) > 0 {
		return nil, unknown[0]
	}
	return object, err
}

func describeType(expected reflect.Type) string {
	switch expected.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a whole number"
	}
}

func check(object v1alpha1.Object, apiVersion, kind string) error {
	switch router, isRouter := object.(*v1alpha1.NetworkRouter); {
	case apiVersion != v1alpha1.GroupVersion.String():
		return fmt.Errorf("apiVersion: %q must be %s", apiVersion, v1alpha1.GroupVersion)
	case kind != plan.KindOf(object):
		return fmt.Errorf("kind: %q must be %s", kind, plan.KindOf(object))
	case len(validation.IsDNS1123Subdomain(object.GetName())) > 0:
		return fmt.Errorf("metadata.name: %q must be a name of lower-case letters, digits, dots and dashes", object.GetName())
	case object.GetNamespace() != "" && len(validation.IsDNS1123Label(object.GetNamespace())) > 0:
		return fmt.Errorf("metadata.namespace: %q is not a namespace's name", object.GetNamespace())
	case isRouter:
		return checkRouter(router)
	default:
		return nil
	}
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
