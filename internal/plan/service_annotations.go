package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

const (
	// maxAnnotationEntries is the schema's limit on both aliases and sources.
	maxAnnotationEntries = 64
	// maxResourceName is the schema's limit, in characters.
	maxResourceName   = 255
	invalidAnnotation = "InvalidAnnotation"
)

// dependentAnnotations take effect only on a Service that asks to be exposed.
var dependentAnnotations = []string{
	v1alpha1.AccessFromAnnotation, v1alpha1.AccessPortsAnnotation, v1alpha1.DNSAliasesAnnotation, v1alpha1.GroupsAnnotation, v1alpha1.ResourceNameAnnotation,
}

// asksToBeExposed takes the Service's NetworkResource, or a blank one.
func (s *Settings) asksToBeExposed(service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	if usesExpose(service) {
		return !IsExposeOff(service) && s.exposeRouter(resource).Name != ""
	}
	_, annotated := service.Annotations[v1alpha1.NetworkRouterAnnotation]
	return annotated || HasOurClass(service) && !isTwin(service)
}

// exposure is what a Service's annotations ask for.
type exposure struct {
	// wanted says that it has the router annotation or our class, or netbird.io/expose and a router. Router is empty if none can be told.
	wanted bool
	// byExpose says that netbird.io/expose decides.
	byExpose bool
	router   v1alpha1.RouterReference
	// groups get access to the ports, and the resource joins memberOf.
	groups, ports, memberOf, aliases []string
	// listsPorts says that only ports is opened, even if it is empty.
	listsPorts bool
	name       string
	mistakes   []*problem.Problem
}

func (e *exposure) mistake(annotation string, cause error) {
	e.mistakes = append(e.mistakes, problem.InAnnotation(invalidAnnotation, annotation, "%w", cause))
}

// needs reports those of the annotations that the Service has, since it lacks the one that they depend on.
func (e *exposure) needs(service *corev1.Service, needed string, annotations ...string) {
	for _, annotation := range annotations {
		if len(tenancy.SplitList(service.Annotations[annotation])) > 0 {
			e.mistake(annotation, fmt.Errorf("it has no effect without %s", needed))
		}
	}
}

// checkExpose reports what keeps netbird.io/expose and its siblings from taking effect.
func (e *exposure) checkExpose(service *corev1.Service, settings *Settings) {
	_, annotated := service.Annotations[v1alpha1.ExposeAnnotation]
	switch {
	case !annotated:
		e.needs(service, v1alpha1.ExposeAnnotation, append([]string{v1alpha1.PolicyAnnotation}, policyAnnotations...)...)
	case !e.byExpose:
		e.mistake(v1alpha1.ExposeAnnotation, problem.Waiting("", "it and the %s annotations have no effect beside %s or our loadBalancerClass", v1alpha1.PolicyAnnotation, v1alpha1.NetworkRouterAnnotation).
			WithFix("Remove them"))
	case IsExposeOff(service):
		e.mistake(v1alpha1.ExposeAnnotation, problem.Waiting("", "with this value the Service is not exposed, though NetBird's own operator exposes it").
			WithFix("Remove the annotation, or set it to true"))
	case settings.DefaultRouter.Name == "":
		e.mistake(v1alpha1.ExposeAnnotation, problem.Waiting("", "it needs the operator's --default-router, which is the chart's defaultRouter").
			WithFix("Set that, or name a router in %s", v1alpha1.NetworkRouterAnnotation))
	case service.Annotations[v1alpha1.PolicyAnnotation] == "":
		e.needs(service, v1alpha1.PolicyAnnotation, policyAnnotations...)
	}
}

func parseExposure(service *corev1.Service, settings *Settings, resource *v1alpha1.NetworkResource) exposure {
	annotations, wanted := annotationsOf(service), settings.asksToBeExposed(service, resource)
	asked := exposure{wanted: wanted, byExpose: usesExpose(service)}
	mistake := asked.mistake
	if asked.checkExpose(service, settings); !wanted && !asked.byExpose {
		asked.needs(service, v1alpha1.NetworkRouterAnnotation, dependentAnnotations...)
	}
	entries := func(annotation string) []string {
		list := sorted(tenancy.SplitList(annotations[annotation]))
		if len(list) > maxAnnotationEntries {
			mistake(annotation, fmt.Errorf("only the first %d entries, in alphabetical order, are used", maxAnnotationEntries))
		}
		return list[:min(len(list), maxAnnotationEntries)]
	}

	var err error
	if asked.byExpose {
		asked.router = settings.exposeRouter(resource)
	} else if asked.router, err = routerOf(annotations, settings.DefaultRouter); wanted && err != nil {
		mistake(v1alpha1.NetworkRouterAnnotation, err)
	}
	asked.groups, asked.memberOf = entries(v1alpha1.AccessFromAnnotation), entries(v1alpha1.GroupsAnnotation)
	_, asked.listsPorts = annotations[v1alpha1.AccessPortsAnnotation]
	if asked.ports = tenancy.SplitList(annotations[v1alpha1.AccessPortsAnnotation]); wanted && len(asked.ports) > 0 && len(asked.groups) == 0 {
		mistake(v1alpha1.AccessPortsAnnotation, fmt.Errorf("it has no effect without %s", v1alpha1.AccessFromAnnotation))
	}
	if asked.name = strings.TrimSpace(annotations[v1alpha1.ResourceNameAnnotation]); utf8.RuneCountInString(asked.name) > maxResourceName {
		asked.name = ""
		mistake(v1alpha1.ResourceNameAnnotation, fmt.Errorf("it is longer than %d characters, so the default name is used", maxResourceName))
	}
	if asked.byExpose {
		asked.name, asked.memberOf = cmp.Or(asked.name, ExposedName(service)), ExposedGroups(service, settings.ClusterName)
		asked.memberOf = asked.memberOf[:min(len(asked.memberOf), maxAnnotationEntries)]
	}
	for _, text := range entries(v1alpha1.DNSAliasesAnnotation) {
		if alias, err := address.ParseAlias(text); err != nil {
			mistake(v1alpha1.DNSAliasesAnnotation, err)
		} else if !slices.Contains(asked.aliases, alias) {
			asked.aliases = append(asked.aliases, alias)
		}
	}
	return asked
}

func routerOf(annotations map[string]string, defaultRouter v1alpha1.RouterReference) (v1alpha1.RouterReference, error) {
	switch text, annotated := annotations[v1alpha1.NetworkRouterAnnotation]; {
	case strings.TrimSpace(text) == "" && defaultRouter.Name != "":
		return defaultRouter, nil
	case !annotated:
		return v1alpha1.RouterReference{}, fmt.Errorf("a Service of class %s needs it, as <namespace>/<name> of a NetworkRouter, unless the operator has --default-router", v1alpha1.LoadBalancerClass)
	default:
		return ParseRouterReference(text)
	}
}

// ParseRouterReference reads <namespace>/<name>, or a name alone.
func ParseRouterReference(text string) (v1alpha1.RouterReference, error) {
	namespace, name, qualified := strings.Cut(text, "/")
	if !qualified {
		namespace, name = "", text
	}
	ref := v1alpha1.RouterReference{Namespace: strings.TrimSpace(namespace), Name: strings.TrimSpace(name)}
	if len(validation.IsDNS1123Subdomain(ref.Name)) > 0 || (qualified && len(validation.IsDNS1123Label(ref.Namespace)) > 0) {
		return v1alpha1.RouterReference{}, fmt.Errorf("%q is not <namespace>/<name> of a NetworkRouter", text)
	}
	return ref, nil
}

// nearMissesOf returns the slips for annotations that would narrow what the object gives.
func nearMissesOf(object Object) []annotation.NearMiss {
	return annotation.NearMisses(KindOf(object), object.GetAnnotations(), object.GetLabels())
}

// annotationsOf has an empty annotation for each near miss.
func annotationsOf(object Object) map[string]string {
	return annotation.WithEmpty(object.GetAnnotations(), nearMissesOf(object))
}

// warnOfClosedPorts puts in status why a Service's annotations open no port, since the Service has only Events.
func (r *resourcePlanner) warnOfClosedPorts(service *corev1.Service) {
	if !IsFromService(r.resource) {
		return
	}
	for _, miss := range nearMissesOf(service) {
		r.p.warn(v1alpha1.ReasonPortsLeftOut, "on the Service, %w", miss.Problem())
	}
	if list, annotated := service.Annotations[v1alpha1.AccessPortsAnnotation]; annotated && len(tenancy.SplitList(list)) == 0 {
		r.p.warn(v1alpha1.ReasonPortsLeftOut, "the Service's annotation %s is empty, which opens no port", v1alpha1.AccessPortsAnnotation).
			WithFix("List the ports, or remove it to open the Service's own")
	}
}

// HasNodePorts says that a Service of our class is also open on every node, where no NetBird policy applies.
func HasNodePorts(service *corev1.Service) bool {
	return HasOurClass(service) && (ptr.Deref(service.Spec.AllocateLoadBalancerNodePorts, true) ||
		slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.NodePort != 0 }))
}

func nodePortsWarning() *problem.Problem {
	return problem.Waiting(v1alpha1.ReasonNodePortsOpen, "the Service has node ports, so whoever reaches a node reaches it without NetBird").
		WithFix("Set spec.allocateLoadBalancerNodePorts to false, and remove each nodePort that it has been given")
}
