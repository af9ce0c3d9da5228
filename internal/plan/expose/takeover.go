package expose

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// policyAnnotations take effect only with netbird.io/expose and netbird.io/policy.
var policyAnnotations = []string{v1alpha1.PolicySourceGroupsAnnotation, v1alpha1.PolicyPortsAnnotation, v1alpha1.PolicyProtocolAnnotation}

// usesExpose says that netbird.io/expose decides. Our own ways win, so a Service that has both keeps its address and its access.
func usesExpose(service *corev1.Service) bool {
	_, exposed := service.Annotations[v1alpha1.ExposeAnnotation]
	_, routed := service.Annotations[v1alpha1.NetworkRouterAnnotation]
	return exposed && !routed && !HasOurClass(service)
}

// IsExposeOff says that netbird.io/expose reads as no. NetBird's own operator exposes the Service all the same.
func IsExposeOff(service *corev1.Service) bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(strings.TrimSpace(service.Annotations[v1alpha1.ExposeAnnotation])))
}

// defaultRouterFor is the default router. If that flag goes, a Service that is exposed already stays where it is.
func defaultRouterFor(s *plan.Settings, resource *v1alpha1.NetworkResource) v1alpha1.RouterReference {
	if s.DefaultRouter.Name == "" && IsFromService(resource) && resource.Spec.Via == v1alpha1.ViaDNS {
		return resource.Spec.NetworkRouterRef
	}
	return s.DefaultRouter
}

// DefaultName is the name that NetBird's own operator gives an exposed Service's resource by default.
func DefaultName(service *corev1.Service) string { return service.Namespace + "-" + service.Name }

// Groups returns the groups that it puts the resource in.
func Groups(service *corev1.Service, clusterName string) []string {
	if list, annotated := service.Annotations[v1alpha1.GroupsAnnotation]; annotated {
		return plan.Sorted(tenancy.SplitList(list))
	}
	return []string{clusterName + "-" + DefaultName(service)}
}

// IsOldBackend says that NetBird's own operator made the resource for a route.
func IsOldBackend(resource plan.Object) bool {
	owner := metav1.GetControllerOfNoCopy(resource)
	return resource.GetLabels()[FromRouteLabel] == TakenOver || owner != nil && owner.Kind == "Service" &&
		slices.ContainsFunc(resource.GetOwnerReferences(), func(other metav1.OwnerReference) bool {
			return other.Kind == "HTTPRoute" || other.Kind == "TCPRoute"
		})
}
