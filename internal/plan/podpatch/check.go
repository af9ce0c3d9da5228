package podpatch

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// The directives of a strategic merge patch.
const (
	patchDirective       = "$patch"
	retainKeysDirective  = "$retainKeys"
	orderDirective       = "$setElementOrder/"
	deleteValueDirective = "$deleteFromPrimitiveList/"

	patchDelete  = "delete"
	patchReplace = "replace"
)

// Parsing a quantity such as 1e999999999 takes minutes.
var hugeExponent = regexp.MustCompile(`[eE][+-]?\d{3,}`)

// isDeeperThan counts the value itself as the first level.
func isDeeperThan(value any, levels int) bool {
	inside, _ := value.(list)
	if fields, ok := value.(object); ok {
		inside = slices.Collect(maps.Values(fields))
	}
	return levels == 0 || slices.ContainsFunc(inside, func(member any) bool { return isDeeperThan(member, levels-1) })
}

// checkPatch finds the first mistake in a patch. The merge and the decoder would report it without its path, or not at all.
func checkPatch(path *field.Path, expected schema, value any) error {
	switch {
	case value == nil:
		return nil
	case expected.isObject():
		return checkObject(path, expected, value)
	case expected.isList():
		return checkList(path, expected, value)
	default:
		return checkScalar(path, expected, value)
	}
}

func checkObject(path *field.Path, expected schema, value any) error {
	fields, ok := value.(object)
	if !ok {
		return problem.Invalid(path.String(), "must be an object")
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if strings.HasPrefix(key, "$") {
			continue
		}
		member, known := expected.member(key)
		if !known {
			return problem.Invalid(path.Child(key).String(), "unknown field")
		}
		memberPath := path.Child(key)
		if expected.goType.Kind() == reflect.Map && strings.ContainsAny(key, "./") {
			memberPath = path.Key(key)
		}
		if err := checkPatch(memberPath, member, fields[key]); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if strings.HasPrefix(key, "$") {
			if err := checkDirective(path.Child(key), expected, fields, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkList(path *field.Path, expected schema, value any) error {
	entries, ok := value.(list)
	if !ok {
		return problem.Invalid(path.String(), "must be a list")
	}
	for i, entry := range entries {
		if entry == nil {
			return problem.Invalid(path.Index(i).String(), "must not be null")
		}
		if err := checkPatch(path.Index(i), expected.entry(), entry); err != nil {
			return err
		}
		if fields, ok := entry.(object); ok {
			if err := checkEntry(path.Index(i), expected.mergeKey, fields); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkEntry(path *field.Path, mergeKey string, entry object) error {
	switch {
	case entry[patchDirective] == patchReplace && len(entry) == 1:
		return nil
	case entry[patchDirective] == patchReplace:
		return problem.Invalid(path.Child(patchDirective).String(), "replace acts on the whole list, and must be an entry of its own")
	case mergeKey != "" && (entry[mergeKey] == nil || entry[mergeKey] == ""):
		return problem.Invalid(path.Child(mergeKey).String(), "required, because it identifies the entry")
	default:
		return nil
	}
}

func checkScalar(path *field.Path, expected schema, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return problem.Invalid(path.String(), "%w", err)
	}
	isQuantity := expected.goType == reflect.TypeFor[resource.Quantity]()
	tooLarge := isQuantity && hugeExponent.Match(encoded)
	if !tooLarge && json.Unmarshal(encoded, reflect.New(expected.goType).Interface()) == nil {
		return nil
	}
	switch {
	case isQuantity:
		return problem.Invalid(path.String(), "must be a quantity, such as 100m or 256Mi")
	case expected.hasCustomUnmarshaler():
		return problem.Invalid(path.String(), "must be a valid %s", expected.goType.Name())
	case expected.goType.Kind() == reflect.String:
		return problem.Invalid(path.String(), "must be a string; put numbers and booleans in quotes")
	default:
		return problem.Invalid(path.String(), "must be of type %s", expected.goType.Kind())
	}
}

func checkDirective(path *field.Path, parent schema, fields object, directive string) error {
	switch directive {
	case patchDirective:
		if fields[directive] != patchDelete && fields[directive] != patchReplace {
			return problem.Invalid(path.String(), "must be delete or replace")
		}
		return nil
	case retainKeysDirective:
		return checkRetainKeys(path, fields)
	}
	kind, key, _ := strings.Cut(directive, "/")
	if kind += "/"; kind != orderDirective && kind != deleteValueDirective {
		return problem.Invalid(path.String(), "unknown directive")
	}
	target, known := parent.member(key)
	if !known || !target.isList() {
		return problem.Invalid(path.String(), "there is no list named %q here", key)
	}
	if err := checkList(path, target, fields[directive]); err != nil {
		return err
	}
	if kind == deleteValueDirective {
		if target.entry().isObject() {
			return problem.Invalid(path.String(), "works only on a list of plain values")
		}
		return nil
	}
	return checkOrder(path, target.mergeKey, fields[directive].(list), fields[key])
}

func checkRetainKeys(path *field.Path, fields object) error {
	if err := checkList(path, schemaOf(reflect.TypeFor[[]string](), ""), fields[retainKeysDirective]); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if fields[key] != nil && !strings.HasPrefix(key, "$") && !slices.Contains(fields[retainKeysDirective].(list), any(key)) {
			return problem.Invalid(path.String(), "must include %q, which is set beside it", key)
		}
	}
	return nil
}

func checkOrder(path *field.Path, mergeKey string, order list, patched any) error {
	if mergeKey == "" {
		return problem.Invalid(path.String(), "this list is replaced as a whole, so write it in the order you want")
	}
	entries, _ := patched.(list)
	for _, entry := range entries {
		fields := entry.(object)
		if fields[patchDirective] == patchDelete {
			continue
		}
		at := slices.IndexFunc(order, func(ordered any) bool { return ordered.(object)[mergeKey] == fields[mergeKey] })
		if at < 0 {
			return problem.Invalid(path.String(), "must name every entry of the list beside it, in the same order")
		}
		order = order[at+1:]
	}
	return nil
}
