// Package service makes the objects that a Service asks for, and is the load balancer of those of our class.
package service

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/childspec"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkresource"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// planService plans the NetworkResource of an annotated Service. A Service has no status for us,
// so whatever is wrong is in the result's notices.
func planService(p *plan.Planner, service *corev1.Service) {
	if plan.IsDeleting(service) {
		// The garbage collector deletes the resource, which then waits for the Service to come back.
		return
	}
	resource := &v1alpha1.NetworkResource{}
	p.Input.Cluster.Get(plan.KeyOf(service), resource)
	if expose.IsFromService(resource) && expose.IsDeclaredOver(resource) {
		expose.HandOver(p, resource)
		return
	}
	followAnnotations(p, service, resource)
	if expose.HasNodePorts(service) && !expose.IsGeneratedLoadBalancer(service) {
		p.Announce(expose.NodePortsWarning())
	}
}

func followAnnotations(p *plan.Planner, service *corev1.Service, resource *v1alpha1.NetworkResource) {
	asked := expose.Parse(service, p.Settings, resource)
	declared := plan.Exists(resource) && !expose.IsFromService(resource) && !expose.IsFromRoute(resource)
	var groups []string
	if asked.ByExpose && asked.Wanted && !declared {
		groups = asked.MemberOf
	}
	// After the resource, so that a Group which cannot be written holds up no revocation.
	defer keepGroups(p, service, groups)
	if asked.ByExpose && declared {
		p.Notify(v1alpha1.ReasonChildConflict, "%s is declared, so %s and its siblings have no effect", plan.Describe(resource), v1alpha1.ExposeAnnotation).
			WithFix("Remove them, and edit that object")
		return
	}
	if _, annotated := service.Annotations[v1alpha1.NetworkRouterAnnotation]; !annotated && isDeclaredFor(service, resource) && !hasAnyOf(service, expose.DependentAnnotations) {
		// A Service of our class can have a NetworkResource in place of annotations.
		return
	}
	keepResource(p, asked, service, resource)
	p.Announce(asked.Mistakes...)
	if expose.HasOurClass(service) && service.Spec.LoadBalancerIP != "" {
		p.Notify(v1alpha1.ReasonInvalidSpec, "loadBalancerIP has no effect: the address comes from the router's addressRanges").WithFix("Remove it").In("spec.loadBalancerIP")
	}
}

func keepResource(p *plan.Planner, asked expose.Request, service *corev1.Service, resource *v1alpha1.NetworkResource) {
	switch {
	case (!asked.Wanted || networkresource.IsMadeAgain(service, resource)) && expose.IsFromService(resource) && !plan.IsDeleting(resource):
		// A predecessor's resource is not adopted: the garbage collector may be deleting it just now, which would then look like a user's wish.
		p.Report(p.ChangeChild(resource.Name, plan.ChildChange{Live: resource}))
	case !asked.Wanted:
	case plan.Exists(resource) && !expose.IsFromService(resource) && !expose.IsFromRoute(resource):
		p.Notify(v1alpha1.ReasonChildConflict, "%s exists and is someone else's, so the annotations have no effect", plan.Describe(resource)).WithFix("Delete one or the other")
	case asked.Router.Name != "" || plan.Exists(resource):
		// A typo does not take the Service off the network, and does not keep a removed group in either.
		asked.Router = cmp.Or(asked.Router, resource.Spec.NetworkRouterRef)
		if networkresource.CanReplace(p.Settings, service, resource) && networkresource.IsWithdrawn(resource) {
			// Both in one plan: whatever becomes of the Service in between, an object answers for the ids.
			p.SetFinalizers(resource, nil)
			resource = &v1alpha1.NetworkResource{}
		}
		applyResource(p, asked, service, resource)
	}
}

func isDeclaredFor(service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	return resource.Spec.ServiceRef != nil && resource.Spec.ServiceRef.Name == service.Name && !expose.IsFromService(resource) && !expose.IsFromRoute(resource)
}

func hasAnyOf(object plan.Object, annotations []string) bool {
	return slices.ContainsFunc(annotations, func(name string) bool { return object.GetAnnotations()[name] != "" })
}

// exposedSpec leaves out access for which no port could be read: the default would be wider than what was asked for.
func exposedSpec(
	p *plan.Planner, asked expose.Request, service *corev1.Service, resource *v1alpha1.NetworkResource, joined []*acv1alpha1.AccessApplyConfiguration,
) *acv1alpha1.NetworkResourceSpecApplyConfiguration {
	router := types.NamespacedName{Namespace: cmp.Or(asked.Router.Namespace, service.Namespace), Name: asked.Router.Name}
	spec := childspec.ServiceResource(service.Name, router, asked.Name, asked.MemberOf).WithDNSAliases(asked.Aliases...)
	if expose.HasOurClass(service) {
		spec.WithVia(v1alpha1.ViaVirtual)
	}
	if asked.ByExpose {
		// Clients know the Service by its name in the cluster.
		spec.WithVia(v1alpha1.ViaDNS).WithAccess(joined...)
	}
	ports, mistakes := expose.AccessPorts(asked.Ports, service, resource)
	for _, mistake := range mistakes {
		p.Announce(problem.InAnnotation(expose.InvalidAnnotation, v1alpha1.AccessPortsAnnotation, "%w", mistake))
	}
	if len(asked.Groups) > 0 && (len(ports) > 0 || !asked.ListsPorts) {
		spec.WithAccess(childspec.Access(asked.Groups, ports))
	}
	return spec
}

func applyResource(p *plan.Planner, asked expose.Request, service *corev1.Service, resource *v1alpha1.NetworkResource) {
	var joined []*acv1alpha1.AccessApplyConfiguration
	if asked.ByExpose {
		joined = policyAccess(p, service, asked.Router, resource)
	}
	desired := acv1alpha1.NetworkResource(service.Name, service.Namespace).WithSpec(exposedSpec(p, asked, service, resource, joined)).
		WithLabels(p.Settings.ChildLabels()).WithLabels(map[string]string{expose.FromServiceLabel: "true"})
	if len(joined) > 0 {
		desired.WithAnnotations(map[string]string{joinedAnnotation: fmt.Sprint(len(joined), " ", service.Annotations[v1alpha1.PolicyAnnotation])})
	}
	current, err := plan.ApplyChild(p, desired, resource)
	p.Report(err)

	ready := plan.ConditionOf(resource, v1alpha1.ReadyCondition)
	passing := []string{
		v1alpha1.ReasonWaitingForChild, v1alpha1.ReasonWaitingForAddress, v1alpha1.ReasonResourceNotFound, v1alpha1.ReasonQueued,
		v1alpha1.ReasonRateLimited, v1alpha1.ReasonRetrying, v1alpha1.ReasonDeleting,
	}
	// A Group is made side by side with the resource that names it.
	if asked.ByExpose && ready.Reason == v1alpha1.ReasonGroupNotFound && !areGroupsMade(p, service) {
		return
	}
	if current && plan.HasReported(resource) && ready.Status != metav1.ConditionTrue && !slices.Contains(passing, ready.Reason) {
		p.Notify(ready.Reason, "%s: %s", plan.Describe(resource), ready.Message)
	}
	for _, warning := range resource.Status.GetWarnings() {
		if current && warning.Reason != v1alpha1.ReasonNodePortsOpen {
			p.Notify(warning.Reason, "%s: %s", plan.Describe(resource), warning.Message)
		}
	}
}
