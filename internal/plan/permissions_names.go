package plan

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

const chooseAnother = "Choose another name"

// mayTakeDefaultNames is for a name that its namespace does not use yet.
func (n permissions) mayTakeDefaultNames() bool { return !n.limits.IsSet() && n.isTrusted() }

// checkResourceName keeps a namespace from the names that other namespaces' resources have by default.
// A resource keeps its id and its access under another name, so this holds for one that is in force too.
func (n permissions) checkResourceName(name string) error {
	refuse := func(whose string) error {
		return n.limit(problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s may not take the resource name %q, which by default belongs to %s", n.limits.Namespace, name, whose).
			WithFix(chooseAnother))
	}
	if service := n.othersExposedService(name); service != nil && service.Annotations[v1alpha1.ResourceNameAnnotation] == "" {
		return refuse(Describe(service))
	}
	// A cluster's name may hold a slash, and those of a namespace and an object may not.
	parts := strings.Split(name, "/")
	if len(parts) < 3 {
		return nil
	}
	cluster, namespace := strings.Join(parts[:len(parts)-2], "/"), parts[len(parts)-2]
	here := cluster == n.p.settings.ClusterName || cluster != "" && cluster == n.p.settings.PreviousClusterName
	switch {
	case len(validation.IsDNS1123Label(namespace)) > 0, here && namespace == n.limits.Namespace:
		return nil
	case !here && len(n.p.view.Networks().Find(account.MarkedBy(account.NewOwner(cluster, "", "", "")))) == 0:
		return nil
	case n.mayTakeDefaultNames() && (!here || !n.p.usesDefaultName(types.NamespacedName{Namespace: namespace, Name: parts[len(parts)-1]})):
		return nil
	}
	return refuse("namespace " + namespace + " of cluster " + cluster)
}

func (p *planner) usesDefaultName(key types.NamespacedName) bool {
	resource := &v1alpha1.NetworkResource{}
	return p.isReadable(key.Namespace) && p.in.Cluster.Get(key, resource) && resource.Spec.Name == ""
}

// exposedKeys returns each way to read a name as <namespace>-<service>, the longest namespace first.
// Only netbird.io/expose makes such names, and it needs the default router.
func (p *planner) exposedKeys(name string) (keys []types.NamespacedName) {
	if p.settings.DefaultRouter.Name == "" {
		return nil
	}
	for at := strings.LastIndexByte(name, '-'); at > 0; at = strings.LastIndexByte(name[:at], '-') {
		key := types.NamespacedName{Namespace: name[:at], Name: name[at+1:]}
		if at <= validation.DNS1123LabelMaxLength && p.isReadable(key.Namespace) && p.in.Cluster.Get(types.NamespacedName{Name: key.Namespace}, &corev1.Namespace{}) {
			keys = append(keys, key)
		}
	}
	return keys
}

// othersExposedService returns another namespace's Service whose ExposedName this is, unless it is one of this namespace's too.
func (n permissions) othersExposedService(name string) (found *corev1.Service) {
	for _, key := range n.p.exposedKeys(name) {
		if service := (&corev1.Service{}); n.p.in.Cluster.Get(key, service) && usesExpose(service) {
			if key.Namespace == n.limits.Namespace {
				return nil
			}
			found = service
		}
	}
	return found
}

// checkNotOthersGroupName keeps a namespace from creating the group that another's exposed Service would join, which it could then open up.
func (n permissions) checkNotOthersGroupName(name string) error {
	exposed, hasPrefix := strings.CutPrefix(name, n.p.settings.ClusterName+"-")
	if !hasPrefix || !tenancy.IsAbsent(n.limits.CheckOthersGroup(name)) {
		return nil
	}
	keys := n.p.exposedKeys(exposed)
	if len(keys) == 0 || slices.ContainsFunc(keys, func(key types.NamespacedName) bool {
		return key.Namespace == n.limits.Namespace && (key == keys[0] || !n.p.in.Cluster.Get(keys[0], &corev1.Service{}) && n.p.in.Cluster.Get(key, &corev1.Service{}))
	}) {
		return nil
	}
	return n.limitUnlessTrusted(&tenancy.AbsentError{
		Namespace: n.limits.Namespace, What: fmt.Sprintf("take the group name %q, which by default belongs to a Service of namespace %s", name, keys[0].Namespace), Fix: chooseAnother,
	})
}

// checkNotOthersDNSName keeps a namespace from <name>.<namespace>.<a router's zone> of another namespace that exists.
func (n permissions) checkNotOthersDNSName(name string) error {
	labels := strings.SplitN(strings.ToLower(name), ".", 3)
	if len(labels) < 3 || n.mayTakeDefaultNames() || !n.isOthersDomain(labels[1], labels[2]) {
		return nil
	}
	what := fmt.Sprintf("take the DNS name %s, which by default belongs to a Service of namespace %s", name, labels[1])
	if !n.limits.IsSet() {
		return n.limit(&tenancy.AbsentError{Namespace: n.limits.Namespace, What: what, Fix: chooseAnother})
	}
	return n.limit(problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s is limited, so it may not %s", n.limits.Namespace, what).WithFix(chooseAnother))
}

// isOthersDomain says whether <namespace>.<zone> is where another namespace's Services get their names.
func (n permissions) isOthersDomain(namespace, zone string) bool {
	cluster := n.p.in.Cluster
	return namespace != n.limits.Namespace && n.p.settings.Watches(namespace) && len(cluster.Find(RoutersByDomain, zone)) > 0 &&
		cluster.Get(types.NamespacedName{Name: namespace}, &corev1.Namespace{})
}

// hasWildcard says that a record answers for each unused one-label name of the zone, or is declared to.
func (p *planner) hasWildcard(zone account.Zone) bool {
	if slices.ContainsFunc(p.view.Records().Find(account.AtDomain("*."+zone.Domain)), func(record account.Record) bool { return !record.IsDisabled() }) {
		return true
	}
	return slices.ContainsFunc(Find[*v1alpha1.DNSZone](p.in.Cluster, ZonesByDomain, strings.ToLower(zone.Domain)), func(object *v1alpha1.DNSZone) bool {
		return slices.ContainsFunc(object.Spec.Records, func(record v1alpha1.Record) bool {
			name, err := staticName(record.Name, zone)
			return err == nil && name.relative == "*"
		})
	})
}

// checkLabelAlias treats an alias of one label as a full name where it would take that name from a wildcard.
func (n permissions) checkLabelAlias(field string, name dnsName, ownRouter bool) error {
	full, err := address.Parse(name.String())
	if err != nil {
		return invalid(field, err)
	}
	exceeded := n.limits.CheckAddress(ownRouter, full)
	if exceeded == nil || !n.p.hasWildcard(name.zone) {
		return nil
	}
	return n.limitUnlessTrusted(fmt.Errorf("the wildcard *.%s answers for %s, so that alias counts as a full name: %w", name.zone.Domain, name, exceeded))
}
