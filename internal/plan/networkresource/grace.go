package networkresource

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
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
	if !expose.IsFromService(resource) || len(r.own) == 0 {
		return false
	}
	present := r.p.Input.Cluster.Get(plan.KeyOf(resource), service) && !plan.IsDeleting(service)
	r.p.Input.Cluster.Get(types.NamespacedName{Name: resource.Namespace}, namespace)
	router, end := r.currentRouter(), resource.DeletionTimestamp.Add(serviceGracePeriod)
	switch {
	case plan.IsDeleting(namespace), router != nil && plan.IsLeaving(router), present && !IsMadeAgain(service, resource):
		return false
	case present && CanReplace(r.p.Settings, service, resource):
	case r.p.Input.Now.Before(end):
		r.p.RunAgainAt(end)
	default:
		return false
	}
	groups, _ := groupref.KeepPermitted(r.p, r.own[0].Groups, plan.AsMember)
	r.withdraw(groups)
	r.p.Report(problem.Progressing(v1alpha1.ReasonServiceNotFound, "Service %s was deleted, so the resource is withdrawn. It keeps its id if the Service is back within %s",
		plan.KeyOf(resource), serviceGracePeriod))
	return true
}

// IsMadeAgain says that a Service is not the one that the resource was made for.
func IsMadeAgain(service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	owner := metav1.GetControllerOfNoCopy(resource)
	return expose.IsFromService(resource) && owner != nil && owner.UID != service.UID
}

// CanReplace says that a Service wants what its predecessor's resource holds, and that only our finalizer is in the way.
func CanReplace(s *plan.Settings, service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	return expose.AsksToBeExposed(s, service, resource) && plan.IsLeaving(resource) && IsMadeAgain(service, resource) &&
		slices.Equal(resource.Finalizers, []string{names.Finalizer(v1alpha1.NetworkResourceKind)})
}

// IsWithdrawn goes by status. It is asked before a replacement, so that one that fails halfway leaves nothing routed.
func IsWithdrawn(resource *v1alpha1.NetworkResource) bool {
	reachable := plan.ConditionOf(resource, v1alpha1.ReachableCondition)
	return reachable.Reason == v1alpha1.ReasonWithdrawn && reachable.ObservedGeneration == resource.Generation
}
