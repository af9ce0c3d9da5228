package plan

import (
	"reflect"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// EgressKind describes NetworkEgress. Its pods are part of the router's plan.
var EgressKind = NewKind(Descriptor[*v1alpha1.NetworkEgress]{
	Info: Info{
		Workers: 2, OptionalResource: "networkegresses",
		Watches: []Watch{{Blank: &networkingv1.NetworkPolicy{}}}, Indexes: []*Index{EgressesByRouter, RoutersWithEgress},
	},
	Observe: planOnly(planEgress),
	HasIDs:  func(egress *v1alpha1.NetworkEgress) bool { return egress.Status.Target != "" },
	Uses: func(u *usage, egress *v1alpha1.NetworkEgress) {
		host, _ := hostOf(egress.Spec.Target)
		u.addAddresses(host)
	},
})

// EgressesByRouter finds a router's NetworkEgresses by its <namespace>/<name>.
var EgressesByRouter = newIndex("egressRouter", &v1alpha1.NetworkEgress{}, changed(func(before, after *v1alpha1.NetworkEgress) bool {
	return specChanged(before, after) || !slices.Equal(before.Status.Ports, after.Status.Ports)
}), func(egress *v1alpha1.NetworkEgress) []string { return []string{egress.RouterKey().String()} })

// RoutersWithEgress finds a router by <namespace>/<name>, for those who must hear of changes to its status.egress.
var RoutersWithEgress = newIndex("egress", &v1alpha1.NetworkRouter{}, changed(func(before, after *v1alpha1.NetworkRouter) bool {
	return !reflect.DeepEqual(before.Status.Egress, after.Status.Egress) || before.Status.GroupID != after.Status.GroupID
}), func(router *v1alpha1.NetworkRouter) []string {
	if router.Status.Egress == nil {
		return nil
	}
	return []string{KeyOf(router).String()}
})
