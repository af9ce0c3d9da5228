package podpatch

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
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
		return fmt.Errorf("%s: must be an object", path)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if strings.HasPrefix(key, "$") {
			continue
		}
		member, known := expected.member(key)
		if !known {
			return fmt.Errorf("%s: unknown field", path.Child(key))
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
		return fmt.Errorf("%s: must be a list", path)
	}
	for i, entry := range entries {
		if entry == nil {
			return fmt.Errorf("%s: must not be null", path.Index(i))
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
		return fmt.Errorf("%s: replace acts on the whole list, and must be an entry of its own", path.Child(patchDirective))
	case mergeKey != "" && (entry[mergeKey] == nil || entry[mergeKey] == ""):
		return fmt.Errorf("%s: required, because it identifies the entry", path.Child(mergeKey))
	default:
		return nil
	}
}

func checkScalar(path *field.Path, expected schema, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	isQuantity := expected.goType == reflect.TypeFor[resource.Quantity]()
	tooLarge := isQuantity && hugeExponent.Match(encoded)
	if !tooLarge && json.Unmarshal(encoded, reflect.New(expected.goType).Interface()) == nil {
		return nil
	}
	switch {
	case isQuantity:
		return fmt.Errorf("%s: must be a quantity, such as 100m or 256Mi", path)
	case expected.hasCustomUnmarshaler():
		return fmt.Errorf("%s: must be a valid %s", path, expected.goType.Name())
	case expected.goType.Kind() == reflect.String:
		return fmt.Errorf("%s: must be a string; put numbers and booleans in quotes", path)
	default:
		return fmt.Errorf("%s: must be of type %s", path, expected.goType.Kind())
	}
}

func checkDirective(path *field.Path, parent schema, fields object, directive string) error {
	switch directive {
	case patchDirective:
		if fields[directive] != patchDelete && fields[directive] != patchReplace {
			return fmt.Errorf("%s: must be delete or replace", path)
		}
		return nil
	case retainKeysDirective:
		return checkRetainKeys(path, fields)
	}
	kind, key, _ := strings.Cut(directive, "/")
	if kind += "/"; kind != orderDirective && kind != deleteValueDirective {
		return fmt.Errorf("%s: unknown directive", path)
	}
	target, known := parent.member(key)
	if !known || !target.isList() {
		return fmt.Errorf("%s: there is no list named %q here", path, key)
	}
	if err := checkList(path, target, fields[directive]); err != nil {
		return err
	}
	if kind == deleteValueDirective {
		if target.entry().isObject() {
			return fmt.Errorf("%s: works only on a list of plain values", path)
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
			return fmt.Errorf("%s: must include %q, which is set beside it", path, key)
		}
	}
	return nil
}

func checkOrder(path *field.Path, mergeKey string, order list, patched any) error {
	if mergeKey == "" {
		return fmt.Errorf("%s: this list is replaced as a whole, so write it in the order you want", path)
	}
	entries, _ := patched.(list)
	for _, entry := range entries {
		fields := entry.(object)
		if fields[patchDirective] == patchDelete {
			continue
		}
		at := slices.IndexFunc(order, func(ordered any) bool { return ordered.(object)[mergeKey] == fields[mergeKey] })
		if at < 0 {
			return fmt.Errorf("%s: must name every entry of the list beside it, in the same order", path)
		}
		order = order[at+1:]
	}
	return nil
}
