package expose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// CheckResourceName keeps a namespace from the names that other namespaces' resources have by default.
// A resource keeps its id and its access under another name, so this holds for one that is in force too.
func CheckResourceName(n plan.Permissions, name string) error {
	refuse := func(whose string) error {
		return n.Limit(problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s may not take the resource name %q, which by default belongs to %s", n.Limits.Namespace, name, whose).
			WithFix(plan.ChooseAnother))
	}
	if service := othersExposedService(n, name); service != nil && service.Annotations[v1alpha1.ResourceNameAnnotation] == "" {
		return refuse(plan.Describe(service))
	}
	// A cluster's name may hold a slash, and those of a namespace and an object may not.
	parts := strings.Split(name, "/")
	if len(parts) < 3 {
		return nil
	}
	cluster, namespace := strings.Join(parts[:len(parts)-2], "/"), parts[len(parts)-2]
	here := cluster == n.Planner.Settings.ClusterName || cluster != "" && cluster == n.Planner.Settings.PreviousClusterName
	switch {
	case len(validation.IsDNS1123Label(namespace)) > 0, here && namespace == n.Limits.Namespace:
		return nil
	case !here && len(n.Planner.View.Networks().Find(account.MarkedBy(account.NewOwner(cluster, "", "", "")))) == 0:
		return nil
	case n.MayTakeDefaultNames() && (!here || !usesDefaultName(n.Planner, types.NamespacedName{Namespace: namespace, Name: parts[len(parts)-1]})):
		return nil
	}
	return refuse("namespace " + namespace + " of cluster " + cluster)
}

func usesDefaultName(p *plan.Planner, key types.NamespacedName) bool {
	resource := &v1alpha1.NetworkResource{}
	return p.IsReadable(key.Namespace) && p.Input.Cluster.Get(key, resource) && resource.Spec.Name == ""
}

// exposedKeys returns each way to read a name as <namespace>-<service>, the longest namespace first.
// Only netbird.io/expose makes such names, and it needs the default router.
func exposedKeys(p *plan.Planner, name string) (keys []types.NamespacedName) {
	if p.Settings.DefaultRouter.Name == "" {
		return nil
	}
	for at := strings.LastIndexByte(name, '-'); at > 0; at = strings.LastIndexByte(name[:at], '-') {
		key := types.NamespacedName{Namespace: name[:at], Name: name[at+1:]}
		if at <= validation.DNS1123LabelMaxLength && p.IsReadable(key.Namespace) && p.Input.Cluster.Get(types.NamespacedName{Name: key.Namespace}, &corev1.Namespace{}) {
			keys = append(keys, key)
		}
	}
	return keys
}

// othersExposedService returns another namespace's Service whose DefaultName this is, unless it is one of this namespace's too.
func othersExposedService(n plan.Permissions, name string) (found *corev1.Service) {
	for _, key := range exposedKeys(n.Planner, name) {
		if service := (&corev1.Service{}); n.Planner.Input.Cluster.Get(key, service) && usesExpose(service) {
			if key.Namespace == n.Limits.Namespace {
				return nil
			}
			found = service
		}
	}
	return found
}

// CheckNotOthersGroupName keeps a namespace from creating the group that another's exposed Service would join, which it could then open up.
func CheckNotOthersGroupName(n plan.Permissions, name string) error {
	exposed, hasPrefix := strings.CutPrefix(name, n.Planner.Settings.ClusterName+"-")
	if !hasPrefix || !tenancy.IsAbsent(n.Limits.CheckOthersGroup(name)) {
		return nil
	}
	keys := exposedKeys(n.Planner, exposed)
	if len(keys) == 0 || slices.ContainsFunc(keys, func(key types.NamespacedName) bool {
		return key.Namespace == n.Limits.Namespace && (key == keys[0] || !n.Planner.Input.Cluster.Get(keys[0], &corev1.Service{}) && n.Planner.Input.Cluster.Get(key, &corev1.Service{}))
	}) {
		return nil
	}
	return n.LimitUnlessTrusted(&tenancy.AbsentError{
		Namespace: n.Limits.Namespace, What: fmt.Sprintf("take the group name %q, which by default belongs to a Service of namespace %s", name, keys[0].Namespace), Fix: plan.ChooseAnother,
	})
}
