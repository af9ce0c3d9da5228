package podpatch

import (
	"cmp"
	"slices"
	"strings"

	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// restoreOrder undoes the merge's habit of putting a patch's entries first.
func (p Patch) restoreOrder(merged, base *corev1ac.PodSpecApplyConfiguration) error {
	// The first container is the one that kubectl logs and exec pick.
	name, at := *base.Containers[0].Name, -1
	if merged != nil {
		at = containerIndex(merged.Containers, name)
	}
	if at < 0 {
		return problem.Invalid(p.path.Child("spec", "containers").String(), "the container %q cannot be removed", name)
	}
	first := merged.Containers[at]
	copy(merged.Containers[1:at+1], merged.Containers[:at])
	merged.Containers[0] = first

	p.restoreEnvOrders("initContainers", merged.InitContainers, base.InitContainers)
	p.restoreEnvOrders("containers", merged.Containers, base.Containers)
	return nil
}

func (p Patch) restoreEnvOrders(key string, merged, base []corev1ac.ContainerApplyConfiguration) {
	for _, ours := range base {
		_, ordered := findEntry(child(p.fields, "spec")[key], "name", *ours.Name)[orderDirective+"env"]
		if at := containerIndex(merged, *ours.Name); at >= 0 && !ordered {
			restoreEnvOrder(merged[at].Env, ours.Env)
		}
	}
}

func containerIndex(containers []corev1ac.ContainerApplyConfiguration, name string) int {
	return slices.IndexFunc(containers, func(container corev1ac.ContainerApplyConfiguration) bool { return *container.Name == name })
}

// restoreEnvOrder puts our variables first and in our order, so that the user's can refer to them.
// One of ours that now has a $(REFERENCE) stays where the user put it, since it only sees those before it.
func restoreEnvOrder(merged, ours []corev1ac.EnvVarApplyConfiguration) {
	rank := func(variable corev1ac.EnvVarApplyConfiguration) int {
		at := slices.IndexFunc(ours, func(our corev1ac.EnvVarApplyConfiguration) bool { return *our.Name == *variable.Name })
		if at < 0 || strings.Contains(ptr.Deref(variable.Value, ""), "$(") {
			return len(ours)
		}
		return at
	}
	slices.SortStableFunc(merged, func(a, b corev1ac.EnvVarApplyConfiguration) int { return cmp.Compare(rank(a), rank(b)) })
}
