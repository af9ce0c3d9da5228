package networkrouter

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// checkOldForwarder holds back the takeover of the Deployment while a NetworkEgress leads to its pods: ours have no forwarder.
func (r *routerPlanner) checkOldForwarder() error {
	if deployment := r.peers.Observed.Deployment; !plan.Exists(deployment) || deployment.Annotations[plan.AppliedAnnotation] != "" {
		return nil
	}
	var waiting []string
	for _, egress := range plan.Find[*v1alpha1.NetworkEgress](r.p.Input.Cluster, networkegress.ByRouter, plan.KeyOf(r.router).String()) {
		rule, _ := networkegress.RequestedRule(egress)
		service := &corev1.Service{}
		mayBeOld := r.p.Input.Cluster.Lookup(plan.KeyOf(egress), service) == plan.Unknown || networkegress.IsOldServiceOf(service, egress)
		if !plan.IsDeleting(egress) && rule.Host != "" && mayBeOld && !problem.Is(plan.WithdrawingRefusal(networkegress.RefusalOf(r.p, egress, r.router, rule.Host)), v1alpha1.ReasonNotPermitted) {
			waiting = append(waiting, plan.KeyOf(egress).String())
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonEgressDependsOnRouter,
		"the pods are left as they are while NetworkEgress %s uses the forwarder in them", problem.Summarize(waiting, ", ")).WithFix("Its status says which policy to add")
}

// oldForwarder is what NetBird's own operator made for the forwarder in a router's pods. One that does not exist is blank.
// Its ConfigMap belongs to the Service, and goes with it.
type oldForwarder struct {
	Service *corev1.Service
	Binding *rbacv1.RoleBinding
	Role    *rbacv1.Role
	Account *corev1.ServiceAccount
}

// isOldForwarderUnused says that the Service is left, and that no pod of NetBird's own operator is.
func isOldForwarderUnused(router *v1alpha1.NetworkRouter, service *corev1.Service, routing peerset.Observed) bool {
	isOld := func(pod corev1.Pod) bool { return !networkegress.IsOwnPod(&pod) }
	return isControlledBy(service, router) && !plan.IsDeleting(service) &&
		routing.Deployment.Annotations[plan.AppliedAnnotation] != "" && peerset.IsRolledOut(routing.Deployment) && !slices.ContainsFunc(routing.Pods, isOld)
}

// observeOldForwarder asks the API server only once the cached Service shows that there is something to remove.
func observeOldForwarder(o *plan.Observer, router *v1alpha1.NetworkRouter, routing peerset.Observed) (old oldForwarder) {
	name, service := "networkrouter-"+router.Name+"-forwarder", &corev1.Service{}
	if o.Get(name, service); !isOldForwarderUnused(router, service, routing) || o.Suspended {
		return old
	}
	old = oldForwarder{Service: service, Binding: &rbacv1.RoleBinding{}, Role: &rbacv1.Role{}, Account: &corev1.ServiceAccount{}}
	o.GetLive(name, old.Binding)
	o.GetLive(name, old.Role)
	if o.GetLive(name, old.Account); o.Unknown != nil {
		return oldForwarder{}
	}
	return old
}

// removeOldForwarder deletes the Service last, since it is what shows that something is left.
func removeOldForwarder(p *plan.Planner, old oldForwarder, deployment *appsv1.Deployment) {
	if old.Service == nil {
		return
	}
	var err error
	for _, part := range []plan.Object{old.Binding, old.Role, old.Account, old.Service} {
		// An override may still name the account.
		inUse := part == plan.Object(old.Account) && deployment.Spec.Template.Spec.ServiceAccountName == part.GetName()
		if err == nil && isControlledBy(part, p.Object) && !inUse {
			err = p.ChangeChild(part.GetName(), plan.ChildChange{Live: part})
		}
	}
	if err != nil {
		p.Warn(v1alpha1.ReasonRetrying, "what NetBird's own operator made for its forwarder is not removed yet: %v", err)
		p.RunAgainAt(p.Input.Now.Add(networkegress.StalledRetry))
	}
}

func isControlledBy(object, parent plan.Object) bool {
	return metav1.GetControllerOfNoCopy(object) != nil && plan.IsChildOf(object, parent)
}

// takenOverGroup returns the peer group that NetBird's own operator made, under the name that it
// should keep, or none. It trusts status and NetBird, and not the child's spec, which users can write.
func (r *routerPlanner) takenOverGroup(network account.Network, child *v1alpha1.Group) account.Group {
	id := cmp.Or(network.Marker.GroupID, r.router.Status.GroupID)
	if id == "" && network.Marker.IsZero() && r.router.Status.RoutingPeerID != "" && r.router.Spec.ExistingPeers == nil {
		entry, _ := r.p.View.Routers().Get(r.router.Status.RoutingPeerID)
		if slices.Contains(entry.PeerGroups, child.Status.GroupID) || len(entry.PeerGroups) == 0 {
			id = child.Status.GroupID
		} else {
			id = entry.PeerGroups[0]
		}
	}
	group, found := r.p.View.Groups().Get(id)
	if found && child.Status.GroupID == id {
		// The child undoes a rename in the dashboard.
		group.Name = child.Spec.Name
	}
	if !strings.HasPrefix(group.Name, plan.RouterGroupPrefix) || !account.GroupNamed(group.Name).Marker.IsZero() {
		return account.Group{}
	}
	return group
}
