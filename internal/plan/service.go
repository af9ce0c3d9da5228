package plan

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// fromServiceLabel marks a NetworkResource that was made from annotations. Unlike the owner reference, it survives a restore.
const fromServiceLabel = "netbird.io/from-service"

// IsFromService says whether a NetworkResource was made from a Service's annotations.
func IsFromService(resource Object) bool { return resource.GetLabels()[fromServiceLabel] == "true" }

// IsAnnotated says whether a Service asks for anything, rightly or not.
func IsAnnotated(service Object) bool {
	asked := parseExposure(service.GetAnnotations())
	return asked.wanted || len(asked.mistakes) > 0
}

// Service plans the NetworkResource of an annotated Service. Resource is the one with its name, or
// blank. A Service has no status for us, so whatever is wrong is in the result's notices.
func Service(settings *Settings, service *corev1.Service, resource *v1alpha1.NetworkResource) Result {
	p := newPlanner(Input{Settings: settings}, service)
	asked := parseExposure(service.Annotations)
	switch {
	case !asked.wanted && IsFromService(resource) && !IsDeleting(resource):
		p.report(p.changeChild(resource.Name, ChildChange{Live: resource}))
	case !asked.wanted:
	case exists(resource) && !IsFromService(resource):
		p.notify(v1alpha1.ReasonChildConflict, Describe(resource)+" exists and is someone else's, so the annotations have no effect. Delete one or the other")
	case asked.router.Name != "":
		p.expose(asked, resource)
	case exists(resource):
		// A typo does not take the Service off the network, and does not keep a removed group in either.
		asked.router = resource.Spec.NetworkRouterRef
		p.expose(asked, resource)
	}
	for _, mistake := range asked.mistakes {
		p.notify(invalidAnnotation, mistake)
	}
	return p.result
}

func (p *planner) expose(asked exposure, resource *v1alpha1.NetworkResource) {
	name, namespace := p.object.GetName(), p.object.GetNamespace()
	spec := acv1alpha1.NetworkResourceSpec().WithServiceRef(acv1alpha1.LocalReference().WithName(name)).WithDNSAliases(asked.aliases...).
		WithNetworkRouterRef(acv1alpha1.RouterReference().WithName(asked.router.Name).WithNamespace(cmp.Or(asked.router.Namespace, namespace)))
	if len(asked.groups) > 0 {
		from := acv1alpha1.Access()
		for _, group := range asked.groups {
			from.WithFrom(acv1alpha1.Source().WithName(group))
		}
		spec.WithAccess(from)
	}
	desired := acv1alpha1.NetworkResource(name, namespace).WithSpec(spec).
		WithLabels(p.settings.childLabels()).WithLabels(map[string]string{fromServiceLabel: "true"})
	current, err := applyChild(p, desired, resource)
	p.report(err)

	ready := conditionOf(resource, v1alpha1.ReadyCondition)
	passing := []string{v1alpha1.ReasonWaitingForChild, v1alpha1.ReasonResourceNotFound, v1alpha1.ReasonRateLimited, v1alpha1.ReasonRetrying, v1alpha1.ReasonDeleting}
	if current && hasReported(resource) && ready.Status != metav1.ConditionTrue && !slices.Contains(passing, ready.Reason) {
		p.notify(ready.Reason, Describe(resource)+": "+ready.Message)
	}
}
