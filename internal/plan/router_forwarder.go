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
		r.p.in.Cluster.Get(KeyOf(egress), service)
		if !IsDeleting(egress) && rule.Host != "" && isOldServiceOf(service, egress) && !problem.Is(withdrawing(r.p.refusalOf(egress, r.router, rule.Host)), v1alpha1.ReasonNotPermitted) {
			waiting = append(waiting, KeyOf(egress).String())
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonEgressDependsOnRouter,
		"the pods are left as they are while NetworkEgress %s uses the forwarder in them. Its status says which policy to add", problem.Summarize(waiting, ", "))
}

// OldForwarder is what NetBird's own operator made for the forwarder in a router's pods. One that does not exist is blank.
// Its ConfigMap belongs to the Service, and goes with it.
type OldForwarder struct {
	Service *corev1.Service
	Binding *rbacv1.RoleBinding
	Role    *rbacv1.Role
	Account *corev1.ServiceAccount
}

// OldForwarderName is the name of each.
func OldForwarderName(router string) string { return "networkrouter-" + router + "-forwarder" }

// IsOldForwarderUnused says that the Service is left, and that no pod of NetBird's own operator is.
func IsOldForwarderUnused(router *v1alpha1.NetworkRouter, service *corev1.Service, routing PeerSet) bool {
	isOld := func(pod corev1.Pod) bool { return !isOwnPod(&pod) }
	return isControlledBy(service, router) && !IsDeleting(service) &&
		routing.Deployment.Annotations[AppliedAnnotation] != "" && isRolledOut(routing.Deployment) && !slices.ContainsFunc(routing.Pods, isOld)
}

// WithoutOldForwarder adds its removal to a router's plan. The Service goes last, since it is what shows that something is left.
func WithoutOldForwarder(in Input, router v1alpha1.NetworkRouter, old OldForwarder, deployment *appsv1.Deployment, result Result) Result {
	if old.Service == nil || in.Suspended {
		return result
	}
	p := newPlanner(in, &router)
	p.result = result
	var err error
	for _, part := range []Object{old.Binding, old.Role, old.Account, old.Service} {
		// An override may still name the account.
		inUse := part == Object(old.Account) && deployment.Spec.Template.Spec.ServiceAccountName == part.GetName()
		if err == nil && isControlledBy(part, &router) && !inUse {
			err = p.changeChild(part.GetName(), ChildChange{Live: part})
		}
	}
	if err != nil {
		p.warn(v1alpha1.ReasonRetrying, "what NetBird's own operator made for its forwarder is not removed yet: %v", err)
		p.runAgainAt(in.Now.Add(egressStalledRetry))
	}
	return p.result
}

func isControlledBy(object, parent Object) bool {
	return metav1.GetControllerOfNoCopy(object) != nil && IsChildOf(object, parent)
}
