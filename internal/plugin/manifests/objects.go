package manifests

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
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
	JSON             json.RawMessage
	// File and Place say where it is, Place with the number of its document.
	File, Place string
	// Repeated is set if its document has a key twice, which matters only to those who read its kind.
	Repeated error

	document document
	// path leads from the document to an item.
	path []string
}

type Mistake struct {
	File string
	Line int
	// Place is the file with the number of the document.
	Place string
	Cause error
}

func (m Mistake) Error() string { return m.Place + ": " + m.Cause.Error() }
func (m Mistake) Unwrap() error { return m.Cause }

func (o Object) Mistake(cause error) error {
	line := o.Line("")
	if named := lineInError.FindStringSubmatch(cause.Error()); named != nil {
		line, _ = strconv.Atoi(named[1])
	}
	return Mistake{File: o.File, Line: line, Place: o.Place, Cause: cause}
}

var lineInError = regexp.MustCompile(`\bline (\d+)\b`)

// Objects returns all that can be read, and joins a Mistake for each of the rest.
func Objects(files ...File) (objects []Object, err error) {
	var mistakes []error
	for _, file := range files {
		text, err := decodeText(file.Content)
		if err != nil {
			mistakes = append(mistakes, Object{File: file.Name, Place: file.Name}.Mistake(err))
			continue
		}
		for i, document := range split(text) {
			whole := Object{File: file.Name, Place: fmt.Sprintf("%s: document %d", file.Name, i+1), document: document}
			whole.JSON, whole.Repeated, err = document.toJSON()
			// A repeated kind means that a --- is missing, and the object that was overwritten may be one of ours.
			if err == nil && whole.Repeated != nil && strings.Contains(whole.Repeated.Error(), `"kind"`) {
				err = whole.Repeated
			}
			if err != nil {
				mistakes = append(mistakes, whole.Mistake(err))
				continue
			}
			found, err := whole.unpack()
			objects, mistakes = append(objects, found...), append(mistakes, err)
		}
	}
	return objects, errors.Join(mistakes...)
}

// unpack looks inside Lists and arrays.
func (o Object) unpack() (objects []Object, err error) {
	var items []json.RawMessage
	var fields map[string]json.RawMessage
	path := o.path
	if json.Unmarshal(o.JSON, &items) != nil {
		if json.Unmarshal(o.JSON, &fields) != nil {
			return nil, o.Mistake(errors.New("it is not a Kubernetes object"))
		}
		// Files that are no manifests may use these keys for anything.
		_, _ = json.Unmarshal(fields["apiVersion"], &o.APIVersion), json.Unmarshal(fields["kind"], &o.Kind)
		if !strings.HasSuffix(o.Kind, "List") || fields["items"] == nil {
			return []Object{o}, nil
		}
		if path = append(slices.Clip(path), "items"); json.Unmarshal(fields["items"], &items) != nil {
			return nil, o.Mistake(errors.New("items: must be a list"))
		}
	}
	var mistakes []error
	for i, encoded := range items {
		item := Object{
			JSON: encoded, File: o.File, Place: fmt.Sprintf("%s, item %d", o.Place, i+1), Repeated: o.Repeated,
			document: o.document, path: append(slices.Clip(path), strconv.Itoa(i)),
		}
		found, err := item.unpack()
		objects, mistakes = append(objects, found...), append(mistakes, err)
	}
	return objects, errors.Join(mistakes...)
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
