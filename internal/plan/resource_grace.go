package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// serviceGracePeriod is how long a deleted Service's resources keep their ids, which the dashboard's
// policies refer to. It runs from the NetworkResource's deletion timestamp, so it survives a restart.
const serviceGracePeriod = 30 * time.Second

// awaitService withdraws, in place of deleting, the resources of an annotated Service that may be made again.
// Once it is, the Service's plan replaces this object, and the new one finds them by their markers.
func (r *resourcePlanner) awaitService() (waiting bool) {
	resource, service, namespace := r.resource, &corev1.Service{}, &corev1.Namespace{}
	if !IsFromService(resource) || len(r.own) == 0 {
		return false
	}
	present := r.p.in.Cluster.Get(KeyOf(resource), service) && !IsDeleting(service)
	r.p.in.Cluster.Get(types.NamespacedName{Name: resource.Namespace}, namespace)
	router, end := r.currentRouter(), resource.DeletionTimestamp.Add(serviceGracePeriod)
	switch {
	case IsDeleting(namespace), router != nil && isLeaving(router), present && !isMadeAgain(service, resource):
		return false
	case present && r.p.settings.canReplace(service, resource):
	case r.p.in.Now.Before(end):
		r.p.runAgainAt(end)
	default:
		return false
	}
	groups, _ := r.p.keepPermitted(r.own[0].Groups, asMember)
	r.withdraw(groups)
	r.p.report(problem.Progressing(v1alpha1.ReasonServiceNotFound, "Service %s was deleted, so the resource is withdrawn. It keeps its id if the Service is back within %s",
		KeyOf(resource), serviceGracePeriod))
	return true
}

// isMadeAgain says that a Service is not the one that the resource was made for.
func isMadeAgain(service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	owner := metav1.GetControllerOfNoCopy(resource)
	return IsFromService(resource) && owner != nil && owner.UID != service.UID
}

// canReplace says that a Service wants what its predecessor's resource holds, and that only our finalizer is in the way.
func (s *Settings) canReplace(service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	return s.asksToBeExposed(service, resource) && isLeaving(resource) && isMadeAgain(service, resource) &&
		slices.Equal(resource.Finalizers, []string{names.Finalizer(v1alpha1.NetworkResourceKind)})
}

// isWithdrawn goes by status. It is asked before a replacement, so that one that fails halfway leaves nothing routed.
func isWithdrawn(resource *v1alpha1.NetworkResource) bool {
	reachable := conditionOf(resource, v1alpha1.ReachableCondition)
	return reachable.Reason == v1alpha1.ReasonWithdrawn && reachable.ObservedGeneration == resource.Generation
}

// release drops the finalizer, and leaves what is in NetBird.
func (p *planner) release(resource *v1alpha1.NetworkResource) error {
	live, released := resource.DeepCopy(), resource.DeepCopy()
	// This puts the version into the patch, which so cannot hit the replacement.
	live.ResourceVersion, released.Finalizers = "", nil
	return p.changeChild(resource.Name, ChildChange{Live: live, Patch: released})
}
