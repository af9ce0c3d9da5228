package expose

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// IsDeclaredOver says that someone has applied a whole NetworkResource of their own over one that was made for a Service or a
// route. One that has the operator's label is only a copy of the child, as from a backup, and an edit of some fields is drift.
func IsDeclaredOver(resource *v1alpha1.NetworkResource) bool {
	var manifest v1alpha1.NetworkResource
	if text := resource.Annotations[corev1.LastAppliedConfigAnnotation]; text != "" && json.Unmarshal([]byte(text), &manifest) == nil {
		return manifest.Labels[names.ManagedByLabel] != names.Operator && resource.Annotations[plan.AppliedAnnotation] != ""
	}
	return slices.ContainsFunc(resource.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		if !plan.IsApply(entry) || entry.Manager == names.Operator {
			return false
		}
		fields := plan.FieldsOf(entry)
		return fields.Has(fieldpath.MakePathOrDie("spec", "networkRouterRef", "name")) && !fields.Has(fieldpath.MakePathOrDie("metadata", "annotations", plan.AppliedAnnotation))
	})
}

// HandOver gives up the labels, the owner and all else that only the operator has applied, but for what a resource cannot do without.
func HandOver(p *plan.Planner, resource *v1alpha1.NetworkResource) {
	spec, router := acv1alpha1.NetworkResourceSpec(), acv1alpha1.RouterReference().WithName(resource.Spec.NetworkRouterRef.Name)
	if namespace := resource.Spec.NetworkRouterRef.Namespace; namespace != "" {
		router.WithNamespace(namespace)
	}
	if ref := resource.Spec.ServiceRef; ref != nil {
		spec.WithServiceRef(acv1alpha1.LocalReference().WithName(ref.Name))
	}
	if !plan.IsDeleting(resource) {
		rest := acv1alpha1.NetworkResource(resource.Name, resource.Namespace).WithUID(resource.UID).WithSpec(spec.WithNetworkRouterRef(router))
		p.Report(p.ChangeChild(resource.Name, plan.ChildChange{Live: resource, Apply: rest.WithFinalizers(names.Finalizer(v1alpha1.NetworkResourceKind))}))
	}
}

func HasOurClass(service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeLoadBalancer && ptr.Deref(service.Spec.LoadBalancerClass, "") == v1alpha1.LoadBalancerClass
}

// IsGeneratedLoadBalancer tells the operator's Services of our class from the users'.
func IsGeneratedLoadBalancer(service *corev1.Service) bool {
	owner := metav1.GetControllerOfNoCopy(service)
	return owner != nil && owner.Kind == v1alpha1.NetworkResourceKind || owner == nil && service.Labels[names.ManagedByLabel] == names.Operator
}

const (
	// FromRouteLabel marks a NetworkResource that was made for the routes that have its Service as a backend.
	FromRouteLabel = "netbird.io/from-route"
	// TakenOver is that label's value on one that NetBird's own operator made.
	TakenOver = "taken-over"
)

// IsFromRoute says whether a NetworkResource is there for routes, be it this operator's or NetBird's own.
func IsFromRoute(resource plan.Object) bool {
	return resource.GetLabels()[FromRouteLabel] != "" || IsOldBackend(resource)
}

// FromServiceLabel marks what was made from annotations. Unlike the owner reference, it survives a restore.
const FromServiceLabel = "netbird.io/from-service"

// IsFromService says whether a NetworkResource or a Group was made from a Service's annotations.
func IsFromService(resource plan.Object) bool {
	return resource.GetLabels()[FromServiceLabel] == "true"
}

// IsAnnotated says whether a Service asks for anything, rightly or not.
func IsAnnotated(service plan.Object) bool {
	asked := Parse(service.(*corev1.Service), &plan.Settings{}, &v1alpha1.NetworkResource{})
	return asked.Wanted || len(asked.Mistakes) > 0
}
