package manifests

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	strictjson "sigs.k8s.io/json"
)

// Object is a document, or an item of a List. It has no kind if it is something else, such as Helm values.
type Object struct {
	APIVersion, Kind string
	// Namespace may come from what deploys the object, where JSON has none.
	Namespace, Name string
	JSON            json.RawMessage
	// File and Place say where it is, Place with the number of its document.
	File, Place string
	// Path is the file within the folder that was given, and so the same in two checkouts.
	Path string
	// DeployedBy has the path of each thing that yields it: a kustomization, a GitOps object, or its own file.
	DeployedBy []string
	// Roots are the folders whose reading led to it: an overlay, or the one with a cluster's GitOps objects.
	Roots []string
	// Chart is the name of the Helm chart whose values it is.
	Chart string
	// Shapes says that manifests which mention netbird.io depend on it, and Followed that those have been read.
	Shapes, Followed bool
	// Repeated is set if its document has a key twice, which matters only to those who read its kind.
	Repeated error

	document *document
	// path leads from the document to an item.
	path []string
}

// ChartKind is made up, for a chart that a kustomization names.
const ChartKind = "chart"

// Group is empty for the core group.
func (o Object) Group() string {
	group, _, _ := strings.Cut(o.APIVersion, "/")
	if group == o.APIVersion {
		return ""
	}
	return group
}

func (o Object) String() string {
	if o.Kind == "" {
		return o.Path
	}
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

// WrittenAt gives a built object the place of the one that it was made from.
func (o Object) WrittenAt(source Object) Object {
	o.File, o.Place, o.Path, o.Repeated, o.document, o.path = source.File, source.Place, source.Path, source.Repeated, source.document, source.path
	return o
}

// BothWays tells two builds of one file apart. It is empty for any other two objects.
func (o Object) BothWays(earlier Object) string {
	if o.File != earlier.File || slices.Equal(o.DeployedBy, earlier.DeployedBy) {
		return ""
	}
	return fmt.Sprintf(", as %s and %s build it", strings.Join(earlier.DeployedBy, ", "), strings.Join(o.DeployedBy, ", "))
}

func (o Object) Mistake(cause error) error { return fmt.Errorf("%s: %w", o.Place, cause) }

// LineOf returns the line that a parser's error names, or else the object's first.
func (o Object) LineOf(cause error) int {
	if named := lineInError.FindStringSubmatch(cause.Error()); named != nil {
		line, _ := strconv.Atoi(named[1])
		return line
	}
	return o.Line("")
}

// Means says that the object is of one of NetBird's kinds. It takes in near misses, so that they are reported and not passed over.
func (o Object) Means(kind string) bool {
	return strings.EqualFold(strings.TrimSpace(o.Kind), kind) && (!strings.Contains(o.APIVersion, "/") || strings.Contains(strings.ToLower(o.APIVersion), "netbird"))
}

func (o Object) CheckType(apiVersion, kind string) error {
	switch {
	case o.APIVersion != apiVersion:
		return fmt.Errorf("apiVersion: %q must be %s", o.APIVersion, apiVersion)
	case o.Kind != kind:
		return fmt.Errorf("kind: %q must be %s", o.Kind, kind)
	default:
		return nil
	}
}

func CheckName(object metav1.Object) error {
	switch {
	case len(validation.IsDNS1123Subdomain(object.GetName())) > 0:
		return fmt.Errorf("metadata.name: %q must be a name of lower-case letters, digits, dots and dashes", object.GetName())
	case object.GetNamespace() != "" && len(validation.IsDNS1123Label(object.GetNamespace())) > 0:
		return fmt.Errorf("metadata.namespace: %q is not a namespace's name", object.GetNamespace())
	default:
		return nil
	}
}

// Decode refuses unknown fields. It drops status, so that an object saved from any operator's cluster can be read.
func (o Object) Decode(into any) error {
	var fields map[string]json.RawMessage
	if err := errors.Join(o.Repeated, json.Unmarshal(o.JSON, &fields)); err != nil {
		return err
	}
	delete(fields, "status")
	encoded, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return DecodeStrictly(encoded, into)
}

// DecodeStrictly names the first unknown or mistyped field.
func DecodeStrictly(encoded []byte, into any) error {
	unknown, err := strictjson.UnmarshalStrict(encoded, into)
	if len(unknown) > 0 {
		return unknown[0]
	}
	return DescribeMistype(err)
}

// DescribeMistype words a decoder's error about a value's type without Go's names, and returns any other as it is.
func DescribeMistype(err error) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: must be %s, not %s", strings.ReplaceAll(mistyped.Field, "Lifecycle.", ""), describeType(mistyped.Type), mistyped.Value)
	}
	return err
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
