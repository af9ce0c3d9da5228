package plan

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// checkOldForwarder holds back the takeover of the Deployment while a NetworkEgress leads to its pods: ours have no forwarder.
func (r *routerPlanner) checkOldForwarder() error {
	if deployment := r.peers.observed.Deployment; !exists(deployment) || deployment.Annotations[AppliedAnnotation] != "" {
		return nil
	}
	var waiting []string
	for _, egress := range Find[*v1alpha1.NetworkEgress](r.p.in.Cluster, EgressesByRouter, KeyOf(r.router).String()) {
		rule, _ := requestedRule(egress)
		service := &corev1.Service{}
		mayBeOld := r.p.in.Cluster.Lookup(KeyOf(egress), service) == Unknown || isOldServiceOf(service, egress)
		if !IsDeleting(egress) && rule.Host != "" && mayBeOld && !problem.Is(withdrawing(r.p.refusalOf(egress, r.router, rule.Host)), v1alpha1.ReasonNotPermitted) {
			waiting = append(waiting, KeyOf(egress).String())
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonEgressDependsOnRouter,
		"the pods are left as they are while NetworkEgress %s uses the forwarder in them", problem.Summarize(waiting, ", ")).WithFix("Its status says which policy to add")
}

// OldForwarder is what NetBird's own operator made for the forwarder in a router's pods. One that does not exist is blank.
// Its ConfigMap belongs to the Service, and goes with it.
type OldForwarder struct {
	Service *corev1.Service
	Binding *rbacv1.RoleBinding
	Role    *rbacv1.Role
	Account *corev1.ServiceAccount
}

// IsOldForwarderUnused says that the Service is left, and that no pod of NetBird's own operator is.
func IsOldForwarderUnused(router *v1alpha1.NetworkRouter, service *corev1.Service, routing PeerSet) bool {
	isOld := func(pod corev1.Pod) bool { return !isOwnPod(&pod) }
	return isControlledBy(service, router) && !IsDeleting(service) &&
		routing.Deployment.Annotations[AppliedAnnotation] != "" && isRolledOut(routing.Deployment) && !slices.ContainsFunc(routing.Pods, isOld)
}

// observeOldForwarder asks the API server only once the cached Service shows that there is something to remove.
func observeOldForwarder(o *Observer, router *v1alpha1.NetworkRouter, routing PeerSet) (old OldForwarder) {
	name, service := "networkrouter-"+router.Name+"-forwarder", &corev1.Service{}
	if o.Get(name, service); !IsOldForwarderUnused(router, service, routing) || o.Suspended {
		return old
	}
	old = OldForwarder{Service: service, Binding: &rbacv1.RoleBinding{}, Role: &rbacv1.Role{}, Account: &corev1.ServiceAccount{}}
	o.GetLive(name, old.Binding)
	o.GetLive(name, old.Role)
	if o.GetLive(name, old.Account); o.Unknown != nil {
		return OldForwarder{}
	}
	return old
}

// removeOldForwarder deletes the Service last, since it is what shows that something is left.
func removeOldForwarder(p *planner, old OldForwarder, deployment *appsv1.Deployment) {
	if old.Service == nil {
		return
	}
	var err error
	for _, part := range []Object{old.Binding, old.Role, old.Account, old.Service} {
		// An override may still name the account.
		inUse := part == Object(old.Account) && deployment.Spec.Template.Spec.ServiceAccountName == part.GetName()
		if err == nil && isControlledBy(part, p.object) && !inUse {
			err = p.changeChild(part.GetName(), ChildChange{Live: part})
		}
	}
	if err != nil {
		p.warn(v1alpha1.ReasonRetrying, "what NetBird's own operator made for its forwarder is not removed yet: %v", err)
		p.runAgainAt(p.in.Now.Add(egressStalledRetry))
	}
}

func isControlledBy(object, parent Object) bool {
	return metav1.GetControllerOfNoCopy(object) != nil && IsChildOf(object, parent)
}
