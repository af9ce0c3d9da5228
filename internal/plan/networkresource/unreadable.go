package networkresource

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// isRouterUnknown says that the router's namespace cannot be read, and that the router was not seen before either.
func isRouterUnknown(p *plan.Planner, key types.NamespacedName) bool {
	return p.IsUnreadable(key.Namespace) &&
		!slices.ContainsFunc(p.Input.Cluster.Find(plan.RoutersByNamespace, key.Namespace), func(router plan.Object) bool { return router.GetName() == key.Name })
}

// mayStayRouted says that all a resource lacks is sight of the router that it is with. Whatever else would take
// something away from it still withdraws it, since nothing can be published without the router.
func (r *resourcePlanner) mayStayRouted(found target, refusal error, groups []string) bool {
	if len(r.p.Input.Unreadable) == 0 || len(r.own) == 0 || !problem.Is(refusal, v1alpha1.ReasonRouterNotFound) || r.currentRouter() != nil {
		return false
	}
	network, _ := r.p.View.Networks().Get(r.networkOf(r.own[0]))
	found.router = &v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Namespace: cmp.Or(network.Marker.Namespace, r.resource.RouterKey().Namespace)}}
	leavesGroup := slices.ContainsFunc(r.own[0].Groups, func(id string) bool { return !slices.Contains(groups, id) })
	return r.p.IsUnreadable(found.router.Namespace) && !r.retargets(found) && !leavesGroup && r.checkAddresses(found) == nil
}
