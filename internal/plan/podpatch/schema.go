package podpatch

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// A patch holds directives that no Go type has room for, so it is handled as decoded JSON.
type (
	object = map[string]any
	list   = []any
)

// schema is what Kubernetes' Go types say about one place in a pod template.
type schema struct {
	goType reflect.Type
	// mergeKey identifies the entries of a list that is merged and not replaced.
	mergeKey string
}

func schemaOf(goType reflect.Type, mergeKey string) schema {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	return schema{goType, mergeKey}
}

// hasCustomUnmarshaler is true of quantities, times and the like, which are structs in Go and scalars in JSON.
func (s schema) hasCustomUnmarshaler() bool {
	return reflect.PointerTo(s.goType).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func (s schema) isObject() bool {
	return (s.goType.Kind() == reflect.Struct || s.goType.Kind() == reflect.Map) && !s.hasCustomUnmarshaler()
}

func (s schema) isList() bool { return s.goType.Kind() == reflect.Slice }

func (s schema) entry() schema { return schemaOf(s.goType.Elem(), "") }

// member looks up an object's key, by its exact case.
func (s schema) member(key string) (schema, bool) {
	if s.goType.Kind() == reflect.Map {
		return s.entry(), true
	}
	for member := range s.goType.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" && member.Anonymous {
			if inlined, ok := schemaOf(member.Type, "").member(key); ok {
				return inlined, true
			}
		} else if name == key {
			return schemaOf(member.Type, member.Tag.Get("patchMergeKey")), true
		}
	}
	return schema{}, false
}

// child returns the object under key, or nil.
func child(parent object, key string) object {
	found, _ := parent[key].(object)
	return found
}

// findEntry returns the first entry of a list whose key has the scalar value, or nil.
func findEntry(entries any, key string, value any) object {
	all, _ := entries.(list)
	index := slices.IndexFunc(all, func(entry any) bool {
		fields, ok := entry.(object)
		return ok && fields[key] == value
	})
	if index < 0 {
		return nil
	}
	return all[index].(object)
}
