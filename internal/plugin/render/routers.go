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

// routerDocument is a router with the file and document that it came from.
type routerDocument struct {
	*v1alpha1.NetworkRouter
	place string
}

func (f File) routers() (routers []routerDocument, err error) {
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
		found, err := routersIn(encoded, place)
		// A repeated kind means that a --- is missing, and the object that was overwritten may be a router.
		if repeated != nil && (len(found) > 0 || strings.Contains(repeated.Error(), `"kind"`)) {
			err = fmt.Errorf("%s: %w", place, repeated)
		}
		routers, mistakes = append(routers, found...), append(mistakes, err)
	}
	return routers, errors.Join(mistakes...)
}

// routersIn looks inside Lists and arrays, and passes over every other kind.
func routersIn(encoded json.RawMessage, place string) (routers []routerDocument, err error) {
	var items []json.RawMessage
	var fields map[string]json.RawMessage
	if json.Unmarshal(encoded, &items) != nil && json.Unmarshal(encoded, &fields) != nil {
		return nil, fmt.Errorf("%s: it is not a Kubernetes object", place)
	}
	var apiVersion, kind string
	// Files that are no manifests may use these keys for anything.
	_, _ = json.Unmarshal(fields["apiVersion"], &apiVersion), json.Unmarshal(fields["kind"], &kind)
	if isMeantAsRouter(apiVersion, kind) {
		router, err := decodeRouter(encoded)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		return []routerDocument{{router, place}}, nil
	}
	if strings.HasSuffix(kind, "List") && fields["items"] != nil && json.Unmarshal(fields["items"], &items) != nil {
		return nil, fmt.Errorf("%s: items: must be a list", place)
	}
	var mistakes []error
	for i, item := range items {
		found, err := routersIn(item, fmt.Sprintf("%s, item %d", place, i+1))
		routers, mistakes = append(routers, found...), append(mistakes, err)
	}
	return routers, errors.Join(mistakes...)
}

// isMeantAsRouter takes in near misses, so that they are reported and not passed over.
func isMeantAsRouter(apiVersion, kind string) bool {
	return strings.EqualFold(strings.TrimSpace(kind), v1alpha1.NetworkRouterKind) && (!strings.Contains(apiVersion, "/") || strings.Contains(strings.ToLower(apiVersion), "netbird"))
}

func decodeRouter(encoded []byte) (*v1alpha1.NetworkRouter, error) {
	// Status is dropped, so that a router saved from any operator's cluster can be read.
	var saved struct {
		v1alpha1.NetworkRouter `json:",inline"`
		Status                 json.RawMessage `json:"status"`
	}
	unknown, err := strictjson.UnmarshalStrict(encoded, &saved)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		path := strings.NewReplacer("NetworkRouter.", "", "Lifecycle.", "").Replace(mistyped.Field)
		return nil, fmt.Errorf("%s: must be %s, not %s", path, describeType(mistyped.Type), mistyped.Value)
	}
	if err != nil {
		return nil, err
	}
	if len(unknown) > 0 {
		return nil, unknown[0]
	}
	return &saved.NetworkRouter, checkRouter(&saved.NetworkRouter)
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

func checkRouter(router *v1alpha1.NetworkRouter) error {
	switch level, modeErr := router.Spec.LogLevel, CheckMode(router.Spec.Mode); {
	case router.APIVersion != v1alpha1.GroupVersion.String():
		return fmt.Errorf("apiVersion: %q must be %s", router.APIVersion, v1alpha1.GroupVersion)
	case router.Kind != v1alpha1.NetworkRouterKind:
		return fmt.Errorf("kind: %q must be %s", router.Kind, v1alpha1.NetworkRouterKind)
	case len(validation.IsDNS1123Subdomain(router.Name)) > 0:
		return fmt.Errorf("metadata.name: %q must be a name of lower-case letters, digits, dots and dashes", router.Name)
	case router.Namespace != "" && len(validation.IsDNS1123Label(router.Namespace)) > 0:
		return fmt.Errorf("metadata.namespace: %q is not a namespace's name", router.Namespace)
	case modeErr != nil:
		return fmt.Errorf("spec.mode: %w", modeErr)
	case level != "" && !slices.Contains(logLevels, strings.ToLower(level)):
		return fmt.Errorf("spec.logLevel: %q must be one of %s", level, strings.Join(logLevels, ", "))
	default:
		return nil
	}
}
