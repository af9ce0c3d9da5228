package plan

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// fromServiceLabel marks what was made from annotations. Unlike the owner reference, it survives a restore.
const fromServiceLabel = "netbird.io/from-service"

// IsFromService says whether a NetworkResource or a Group was made from a Service's annotations.
func IsFromService(resource Object) bool { return resource.GetLabels()[fromServiceLabel] == "true" }

// IsAnnotated says whether a Service asks for anything, rightly or not.
func IsAnnotated(service Object) bool {
	asked := parseExposure(service.(*corev1.Service), &Settings{}, &v1alpha1.NetworkResource{})
	return asked.wanted || len(asked.mistakes) > 0
}

// planService plans the NetworkResource of an annotated Service. A Service has no status for us,
// so whatever is wrong is in the result's notices.
func planService(p *planner, service *corev1.Service) {
	if IsDeleting(service) {
		// The garbage collector deletes the resource, which then waits for the Service to come back.
		return
	}
	resource := &v1alpha1.NetworkResource{}
	p.in.Cluster.Get(KeyOf(service), resource)
	if IsFromService(resource) && IsDeclaredOver(resource) {
		p.handOver(resource)
		return
	}
	p.followAnnotations(service, resource)
	if HasNodePorts(service) && !isTwin(service) {
		p.announce(nodePortsWarning())
	}
}

func (p *planner) followAnnotations(service *corev1.Service, resource *v1alpha1.NetworkResource) {
	asked := parseExposure(service, p.settings, resource)
	declared := exists(resource) && !IsFromService(resource) && !IsFromRoute(resource)
	var groups []string
	if asked.byExpose && asked.wanted && !declared {
		groups = asked.memberOf
	}
	// After the resource, so that a Group which cannot be written holds up no revocation.
	defer p.keepGroups(service, groups)
	if asked.byExpose && declared {
		p.notify(v1alpha1.ReasonChildConflict, "%s is declared, so %s and its siblings have no effect", Describe(resource), v1alpha1.ExposeAnnotation).
			WithFix("Remove them, and edit that object")
		return
	}
	if _, annotated := service.Annotations[v1alpha1.NetworkRouterAnnotation]; !annotated && isDeclaredFor(service, resource) && !hasAnyOf(service, dependentAnnotations) {
		// A Service of our class can have a NetworkResource in place of annotations.
		return
	}
	p.keepResource(asked, service, resource)
	p.announce(asked.mistakes...)
	if HasOurClass(service) && service.Spec.LoadBalancerIP != "" {
		p.notify(v1alpha1.ReasonInvalidSpec, "loadBalancerIP has no effect: the address comes from the router's addressRanges").WithFix("Remove it").In("spec.loadBalancerIP")
	}
}

func (p *planner) keepResource(asked exposure, service *corev1.Service, resource *v1alpha1.NetworkResource) {
	switch {
	case (!asked.wanted || isMadeAgain(service, resource)) && IsFromService(resource) && !IsDeleting(resource):
		// A predecessor's resource is not adopted: the garbage collector may be deleting it just now, which would then look like a user's wish.
		p.report(p.changeChild(resource.Name, ChildChange{Live: resource}))
	case !asked.wanted:
	case exists(resource) && !IsFromService(resource) && !IsFromRoute(resource):
		p.notify(v1alpha1.ReasonChildConflict, "%s exists and is someone else's, so the annotations have no effect", Describe(resource)).WithFix("Delete one or the other")
	case asked.router.Name != "" || exists(resource):
		// A typo does not take the Service off the network, and does not keep a removed group in either.
		asked.router = cmp.Or(asked.router, resource.Spec.NetworkRouterRef)
		if p.settings.canReplace(service, resource) && isWithdrawn(resource) {
			// Both in one plan: whatever becomes of the Service in between, an object answers for the ids.
			p.report(p.release(resource))
			resource = &v1alpha1.NetworkResource{}
		}
		p.expose(asked, service, resource)
	}
}

func isDeclaredFor(service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	return resource.Spec.ServiceRef != nil && resource.Spec.ServiceRef.Name == service.Name && !IsFromService(resource) && !IsFromRoute(resource)
}

func hasAnyOf(object Object, annotations []string) bool {
	return slices.ContainsFunc(annotations, func(name string) bool { return object.GetAnnotations()[name] != "" })
}

// exposedSpec leaves out access for which no port could be read: the default would be wider than what was asked for.
func (p *planner) exposedSpec(
	asked exposure, service *corev1.Service, resource *v1alpha1.NetworkResource, joined []*acv1alpha1.AccessApplyConfiguration,
) *acv1alpha1.NetworkResourceSpecApplyConfiguration {
	spec := acv1alpha1.NetworkResourceSpec().WithServiceRef(acv1alpha1.LocalReference().WithName(service.Name)).WithDNSAliases(asked.aliases...).
		WithNetworkRouterRef(acv1alpha1.RouterReference().WithName(asked.router.Name).WithNamespace(cmp.Or(asked.router.Namespace, service.Namespace)))
	if HasOurClass(service) {
		spec.WithVia(v1alpha1.ViaVirtual)
	}
	if asked.byExpose {
		// Clients know the Service by its name in the cluster.
		spec.WithVia(v1alpha1.ViaDNS).WithAccess(joined...)
	}
	if asked.name != "" {
		spec.WithName(asked.name)
	}
	for _, group := range asked.memberOf {
		spec.WithGroups(acv1alpha1.GroupReference().WithName(group))
	}
	ports, mistakes := accessPorts(asked.ports, service, resource)
	for _, mistake := range mistakes {
		p.announce(problem.InAnnotation(invalidAnnotation, v1alpha1.AccessPortsAnnotation, "%w", mistake))
	}
	if len(asked.groups) > 0 && (len(ports) > 0 || !asked.listsPorts) {
		access := acv1alpha1.Access().WithPorts(portConfigurations(ports)...)
		for _, group := range asked.groups {
			access.WithFrom(acv1alpha1.Source().WithName(group))
		}
		spec.WithAccess(access)
	}
	return spec
}

func (p *planner) expose(asked exposure, service *corev1.Service, resource *v1alpha1.NetworkResource) {
	var joined []*acv1alpha1.AccessApplyConfiguration
	if asked.byExpose {
		joined = p.policyAccess(service, asked.router, resource)
	}
	desired := acv1alpha1.NetworkResource(service.Name, service.Namespace).WithSpec(p.exposedSpec(asked, service, resource, joined)).
		WithLabels(p.settings.childLabels()).WithLabels(map[string]string{fromServiceLabel: "true"})
	if len(joined) > 0 {
		desired.WithAnnotations(map[string]string{joinedAnnotation: fmt.Sprint(len(joined), " ", service.Annotations[v1alpha1.PolicyAnnotation])})
	}
	current, err := applyChild(p, desired, resource)
	p.report(err)
	// A replacement answers for its predecessor's ids from the start. This is added after the digest, which stays as released.
	desired.WithFinalizers(names.Finalizer(v1alpha1.NetworkResourceKind))

	ready := conditionOf(resource, v1alpha1.ReadyCondition)
	passing := []string{
		v1alpha1.ReasonWaitingForChild, v1alpha1.ReasonWaitingForAddress, v1alpha1.ReasonResourceNotFound, v1alpha1.ReasonRateLimited, v1alpha1.ReasonRetrying, v1alpha1.ReasonDeleting,
	}
	// A Group is made side by side with the resource that names it.
	if asked.byExpose && ready.Reason == v1alpha1.ReasonGroupNotFound && !p.areGroupsMade(service) {
		return
	}
	if current && hasReported(resource) && ready.Status != metav1.ConditionTrue && !slices.Contains(passing, ready.Reason) {
		p.notify(ready.Reason, "%s: %s", Describe(resource), ready.Message)
	}
	for _, warning := range resource.Status.GetWarnings() {
		if current && warning.Reason != v1alpha1.ReasonNodePortsOpen {
			p.notify(warning.Reason, "%s: %s", Describe(resource), warning.Message)
		}
	}
}
