// Package podpatch applies a user's strategic merge patch to a pod template, and names the field of any mistake.
// It knows nothing of the kind that the pods belong to, and does no I/O.
package podpatch

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// MaxDepth is how many levels a patch may have. No field of a pod needs half as many. config/crd/admission.yaml has the same limit.
const MaxDepth = 32

// Patch is a well-formed strategic merge patch for a pod template. No method changes it.
type Patch struct {
	path   *field.Path
	fields object
}

// Parse checks the patch that an object holds at path. Nil and null are the empty patch.
func Parse(path *field.Path, raw *runtime.RawExtension) (Patch, error) {
	var decoded any
	if raw != nil && len(raw.Raw) > 0 {
		if err := utiljson.Unmarshal(raw.Raw, &decoded); err != nil {
			return Patch{}, problem.Invalid(path.String(), "%w", err)
		}
	}
	if decoded == nil {
		return Patch{path, object{}}, nil
	}
	if isDeeperThan(decoded, MaxDepth) {
		return Patch{}, problem.Invalid(path.String(), "is nested deeper than the limit of %d levels", MaxDepth)
	}
	if err := checkPatch(path, templateSchema, decoded); err != nil {
		return Patch{}, err
	}
	return Patch{path, decoded.(object)}, nil
}

// Apply returns a new template. The base must have a container: its first cannot be removed, and stays first.
// Call [Validate] once the result is complete.
func (p Patch) Apply(base *corev1ac.PodTemplateSpecApplyConfiguration) (*corev1ac.PodTemplateSpecApplyConfiguration, error) {
	merged, err := merge(base, runtime.DeepCopyJSON(p.fields))
	if err != nil {
		return nil, problem.Invalid(p.path.String(), "%w", err)
	}
	if err := p.restoreOrder(merged.Spec, base.Spec); err != nil {
		return nil, err
	}
	return merged, nil
}

// ContainerEntry is an entry of a patch's containers or initContainers.
type ContainerEntry struct {
	Name string
	Path *field.Path
}

// WithoutContainers leaves out the entries for containers that the base does not have, and returns them.
// An entry with an image stays, since it adds a container of its own.
func (p Patch) WithoutContainers(names ...string) (rest Patch, removed []ContainerEntry) {
	rest = Patch{p.path, runtime.DeepCopyJSON(p.fields)}
	podSpec := child(rest.fields, "spec")
	for _, key := range []string{"initContainers", "containers"} {
		containers, ok := podSpec[key].(list)
		if !ok {
			continue
		}
		kept := list{}
		for i, entry := range containers {
			container := entry.(object)
			name, _ := container["name"].(string)
			if image, _ := container["image"].(string); image != "" || !slices.Contains(names, name) {
				kept = append(kept, entry)
				continue
			}
			removed = append(removed, ContainerEntry{name, p.path.Child("spec", key).Index(i)})
		}
		podSpec[key] = kept
	}
	return rest, removed
}
