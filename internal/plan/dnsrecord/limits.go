package dnsrecord

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// CheckNotOthersDNSName keeps a namespace from <name>.<namespace>.<a router's zone> of another namespace that exists, and from its members' names.
func CheckNotOthersDNSName(n plan.Permissions, name string) error {
	if n.MayTakeDefaultNames() {
		return nil
	}
	_, ofMember, _ := strings.Cut(name, ".")
	return cmp.Or(checkNotUnderOthers(n, name, name), checkNotUnderOthers(n, name, ofMember))
}

func checkNotUnderOthers(n plan.Permissions, name, ofService string) error {
	labels := strings.SplitN(strings.ToLower(ofService), ".", 3)
	if len(labels) < 3 || !isOthersDomain(n, labels[1], labels[2]) {
		return nil
	}
	what := fmt.Sprintf("take the DNS name %s, which by default belongs to a Service of namespace %s", name, labels[1])
	if !n.Limits.IsSet() {
		return n.Limit(&tenancy.AbsentError{Namespace: n.Limits.Namespace, What: what, Fix: plan.ChooseAnother})
	}
	return n.Limit(problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s is limited, so it may not %s", n.Limits.Namespace, what).WithFix(plan.ChooseAnother))
}

// isOthersDomain says whether <namespace>.<zone> is where another namespace's Services get their names.
func isOthersDomain(n plan.Permissions, namespace, zone string) bool {
	cluster := n.Planner.Input.Cluster
	return namespace != n.Limits.Namespace && n.Planner.Settings.Watches(namespace) && len(cluster.Find(plan.RoutersByDomain, zone)) > 0 &&
		cluster.Get(types.NamespacedName{Name: namespace}, &corev1.Namespace{})
}

// HasWildcard says that a record answers for each unused one-label name of the zone, or is declared to.
func HasWildcard(p *plan.Planner, zone account.Zone) bool {
	if slices.ContainsFunc(p.View.Records().Find(account.AtDomain("*."+zone.Domain)), func(record account.Record) bool { return !record.IsDisabled() }) {
		return true
	}
	return slices.ContainsFunc(plan.Find[*v1alpha1.DNSZone](p.Input.Cluster, plan.ZonesByDomain, strings.ToLower(zone.Domain)), func(object *v1alpha1.DNSZone) bool {
		return slices.ContainsFunc(object.Spec.Records, func(record v1alpha1.Record) bool {
			name, err := StaticName(record.Name, zone)
			return err == nil && name.Relative == "*"
		})
	})
}

// CheckLabelAlias treats an alias of one label as a full name where it would take that name from a wildcard.
func CheckLabelAlias(n plan.Permissions, field string, name Name, ownRouter bool) error {
	full, err := address.Parse(name.String())
	if err != nil {
		return plan.Invalid(field, err)
	}
	exceeded := n.Limits.CheckAddress(ownRouter, full)
	if exceeded == nil || !HasWildcard(n.Planner, name.Zone) {
		return nil
	}
	return n.LimitUnlessTrusted(fmt.Errorf("the wildcard *.%s answers for %s, so that alias counts as a full name: %w", name.Zone.Domain, name, exceeded))
}
