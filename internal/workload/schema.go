package workload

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

// shape is what Kubernetes' Go types say about one place in a pod template.
type shape struct {
	goType reflect.Type
	// mergeKey identifies the entries of a list that is merged and not replaced.
	mergeKey string
}

func shapeOf(goType reflect.Type, mergeKey string) shape {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	return shape{goType, mergeKey}
}

// decodesItself is true of quantities, times and the like, which are structs in Go and scalars in JSON.
func (s shape) decodesItself() bool {
	return reflect.PointerTo(s.goType).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func (s shape) isObject() bool {
	return (s.goType.Kind() == reflect.Struct || s.goType.Kind() == reflect.Map) && !s.decodesItself()
}

func (s shape) isList() bool { return s.goType.Kind() == reflect.Slice }

func (s shape) entry() shape { return shapeOf(s.goType.Elem(), "") }

// member looks up an object's key, by its exact case.
func (s shape) member(key string) (shape, bool) {
	if s.goType.Kind() == reflect.Map {
		return s.entry(), true
	}
	for member := range s.goType.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" && member.Anonymous {
			if inlined, ok := shapeOf(member.Type, "").member(key); ok {
				return inlined, true
			}
		} else if name == key {
			return shapeOf(member.Type, member.Tag.Get("patchMergeKey")), true
		}
	}
	return shape{}, false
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
