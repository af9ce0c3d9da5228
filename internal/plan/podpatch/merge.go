package podpatch

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	strictjson "sigs.k8s.io/json"
)

var templateSchema = schemaOf(reflect.TypeFor[corev1.PodTemplateSpec](), "")

// unions are the types of which exactly one of several members may be set, with those members.
var unions = map[reflect.Type]func(key string) bool{
	reflect.TypeFor[corev1.EnvVar]():           func(key string) bool { return key != "name" },
	reflect.TypeFor[corev1.Volume]():           func(key string) bool { return key != "name" },
	reflect.TypeFor[corev1.EnvVarSource]():     func(string) bool { return true },
	reflect.TypeFor[corev1.LifecycleHandler](): func(string) bool { return true },
	reflect.TypeFor[corev1.Probe](): func(key string) bool {
		_, isHandler := schemaOf(reflect.TypeFor[corev1.ProbeHandler](), "").member(key)
		return isHandler
	},
}

// merge applies a checked patch, which it consumes, and returns a new template.
func merge(base *corev1ac.PodTemplateSpecApplyConfiguration, patch object) (merged *corev1ac.PodTemplateSpecApplyConfiguration, err error) {
	// strategicpatch panics on some malformed input, and one object's spec must not stop the operator.
	defer func() {
		if cause := recover(); cause != nil {
			merged, err = nil, fmt.Errorf("cannot be merged: %v", cause)
		}
	}()
	encoded, err := json.Marshal(base)
	if err != nil {
		return nil, err
	}
	var original object
	if err := utiljson.Unmarshal(encoded, &original); err != nil {
		return nil, err
	}
	prepareObject(templateSchema, original, patch)
	result, err := strategicpatch.StrategicMergeMapPatch(original, patch, corev1.PodTemplateSpec{})
	if err != nil {
		return nil, err
	}
	if encoded, err = json.Marshal(withoutDirectives(object(result))); err != nil {
		return nil, err
	}
	merged = corev1ac.PodTemplateSpec()
	unknown, err := strictjson.UnmarshalStrict(encoded, merged)
	if err == nil && len(unknown) > 0 {
		err = unknown[0]
	}
	return merged, err
}

// prepareObject steers strategicpatch around the cases in which its result is not what the author meant.
func prepareObject(expected schema, original, patch object) {
	clearOtherUnionMembers(expected, original, patch)
	for key, value := range patch {
		if strings.HasPrefix(key, "$") {
			continue
		}
		member, _ := expected.member(key)
		fields, isObject := value.(object)
		switch {
		case isObject && fields[patchDirective] == patchDelete:
			// It would leave an empty object, and an empty probe is invalid.
			patch[key] = nil
		case original[key] == nil:
			// With nothing to merge into, it would discard an object that says "$patch: replace".
			patch[key] = withoutDirectives(value)
		case isObject && member.isObject():
			prepareObject(member, child(original, key), fields)
		case member.mergeKey != "" && value != nil:
			prepareEntries(member, original[key], value.(list))
		}
	}
}

func prepareEntries(expected schema, original any, patch list) {
	for _, entry := range patch {
		fields := entry.(object)
		if existing := findEntry(original, expected.mergeKey, fields[expected.mergeKey]); existing != nil {
			prepareObject(expected.entry(), existing, fields)
		}
	}
}

// clearOtherUnionMembers lets an env value take the place of our valueFrom, a hostPath that of our emptyDir, and so on.
func clearOtherUnionMembers(expected schema, original, patch object) {
	isUnionMember, ok := unions[expected.goType]
	if !ok {
		return
	}
	for chosen, value := range patch {
		if value == nil || strings.HasPrefix(chosen, "$") || !isUnionMember(chosen) {
			continue
		}
		for key := range original {
			if _, patched := patch[key]; !patched && isUnionMember(key) {
				delete(original, key)
			}
		}
	}
}

// withoutDirectives is what a patch means when there is nothing to merge it into. It returns nil for a deletion.
func withoutDirectives(value any) any {
	switch typed := value.(type) {
	case object:
		if typed[patchDirective] == patchDelete {
			return nil
		}
		plain := object{}
		for key, member := range typed {
			if member = withoutDirectives(member); member != nil && !strings.HasPrefix(key, "$") {
				plain[key] = member
			}
		}
		return plain
	case list:
		plain := list{}
		for _, entry := range typed {
			if fields, _ := entry.(object); fields[patchDirective] == nil {
				plain = append(plain, withoutDirectives(entry))
			}
		}
		return plain
	default:
		return value
	}
}
