package networkegress

import (
	"reflect"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Kind describes NetworkEgress. Its pods are part of the router's plan.
var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.NetworkEgress]{
	Info: plan.Info{
		Workers: 2, OptionalResource: "networkegresses",
		Watches: []plan.Watch{{Blank: &networkingv1.NetworkPolicy{}}}, Indexes: []*plan.Index{ByRouter, routersWithEgress},
	},
	Observe: plan.OneStep(planEgress),
	HasIDs:  func(egress *v1alpha1.NetworkEgress) bool { return egress.Status.Target != "" },
	Uses: func(u *plan.Usage, egress *v1alpha1.NetworkEgress) {
		host, _ := hostOf(egress.Spec.Target)
		u.AddAddresses(host)
	},
})

// ByRouter finds a router's NetworkEgresses by its <namespace>/<name>.
var ByRouter = plan.NewIndex("egressRouter", &v1alpha1.NetworkEgress{}, plan.Comparing(func(before, after *v1alpha1.NetworkEgress) bool {
	return plan.SpecChanged(before, after) || !slices.Equal(before.Status.Ports, after.Status.Ports)
}), func(egress *v1alpha1.NetworkEgress) []string { return []string{egress.RouterKey().String()} })

// routersWithEgress finds a router by <namespace>/<name>, for those who must hear of changes to its status.egress.
var routersWithEgress = plan.NewIndex("egress", &v1alpha1.NetworkRouter{}, plan.Comparing(func(before, after *v1alpha1.NetworkRouter) bool {
	return !reflect.DeepEqual(before.Status.Egress, after.Status.Egress) || before.Status.GroupID != after.Status.GroupID
}), func(router *v1alpha1.NetworkRouter) []string {
	if router.Status.Egress == nil {
		return nil
	}
	return []string{plan.KeyOf(router).String()}
})
