// Package expose reads what a Service's annotations, class and ports ask for.
package expose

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
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

const (
	// MaxAnnotationEntries is the schema's limit on both aliases and sources.
	MaxAnnotationEntries = 64
	// MaxResourceName is the schema's limit, in characters.
	MaxResourceName   = 255
	InvalidAnnotation = "InvalidAnnotation"
)

// DependentAnnotations take effect only on a Service that asks to be exposed.
var DependentAnnotations = []string{
	v1alpha1.AccessFromAnnotation, v1alpha1.AccessPortsAnnotation, v1alpha1.DNSAliasesAnnotation, v1alpha1.GroupsAnnotation, v1alpha1.ResourceNameAnnotation,
}

// AsksToBeExposed takes the Service's NetworkResource, or a blank one.
func AsksToBeExposed(s *plan.Settings, service *corev1.Service, resource *v1alpha1.NetworkResource) bool {
	if usesExpose(service) {
		return !IsExposeOff(service) && defaultRouterFor(s, resource).Name != ""
	}
	_, annotated := service.Annotations[v1alpha1.NetworkRouterAnnotation]
	return annotated || HasOurClass(service) && !IsGeneratedLoadBalancer(service)
}

// Request is what a Service's annotations ask for.
type Request struct {
	// Wanted says that it has the router annotation or our class, or netbird.io/expose and a router. Router is empty if none can be told.
	Wanted bool
	// ByExpose says that netbird.io/expose decides.
	ByExpose bool
	Router   v1alpha1.RouterReference
	// Groups get access to the ports, and the resource joins MemberOf.
	Groups, Ports, MemberOf, Aliases []string
	// ListsPorts says that only Ports is opened, even if it is empty.
	ListsPorts bool
	Name       string
	Mistakes   []*problem.Problem
}

func (e *Request) mistake(annotation string, cause error) {
	e.Mistakes = append(e.Mistakes, problem.InAnnotation(InvalidAnnotation, annotation, "%w", cause))
}

// needs reports those of the annotations that the Service has, since it lacks the one that they depend on.
func (e *Request) needs(service *corev1.Service, needed string, annotations ...string) {
	for _, annotation := range annotations {
		if len(tenancy.SplitList(service.Annotations[annotation])) > 0 {
			e.mistake(annotation, fmt.Errorf("it has no effect without %s", needed))
		}
	}
}

// checkExpose reports what keeps netbird.io/expose and its siblings from taking effect.
func (e *Request) checkExpose(service *corev1.Service, settings *plan.Settings) {
	_, annotated := service.Annotations[v1alpha1.ExposeAnnotation]
	switch {
	case !annotated:
		e.needs(service, v1alpha1.ExposeAnnotation, append([]string{v1alpha1.PolicyAnnotation}, policyAnnotations...)...)
	case !e.ByExpose:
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

func Parse(service *corev1.Service, settings *plan.Settings, resource *v1alpha1.NetworkResource) Request {
	annotations, wanted := AnnotationsOf(service), AsksToBeExposed(settings, service, resource)
	asked := Request{Wanted: wanted, ByExpose: usesExpose(service)}
	mistake := asked.mistake
	if asked.checkExpose(service, settings); !wanted && !asked.ByExpose {
		asked.needs(service, v1alpha1.NetworkRouterAnnotation, DependentAnnotations...)
	}
	entries := func(annotation string) []string {
		list := plan.Sorted(tenancy.SplitList(annotations[annotation]))
		if len(list) > MaxAnnotationEntries {
			mistake(annotation, fmt.Errorf("only the first %d entries, in alphabetical order, are used", MaxAnnotationEntries))
		}
		return list[:min(len(list), MaxAnnotationEntries)]
	}

	var err error
	if asked.ByExpose {
		asked.Router = defaultRouterFor(settings, resource)
	} else if asked.Router, err = routerOf(annotations, settings.DefaultRouter); wanted && err != nil {
		mistake(v1alpha1.NetworkRouterAnnotation, err)
	}
	asked.Groups, asked.MemberOf = entries(v1alpha1.AccessFromAnnotation), entries(v1alpha1.GroupsAnnotation)
	_, asked.ListsPorts = annotations[v1alpha1.AccessPortsAnnotation]
	if asked.Ports = tenancy.SplitList(annotations[v1alpha1.AccessPortsAnnotation]); wanted && len(asked.Ports) > 0 && len(asked.Groups) == 0 {
		mistake(v1alpha1.AccessPortsAnnotation, fmt.Errorf("it has no effect without %s", v1alpha1.AccessFromAnnotation))
	}
	if asked.Name = strings.TrimSpace(annotations[v1alpha1.ResourceNameAnnotation]); utf8.RuneCountInString(asked.Name) > MaxResourceName {
		asked.Name = ""
		mistake(v1alpha1.ResourceNameAnnotation, fmt.Errorf("it is longer than %d characters, so the default name is used", MaxResourceName))
	}
	if asked.ByExpose {
		asked.Name, asked.MemberOf = cmp.Or(asked.Name, DefaultName(service)), Groups(service, settings.ClusterName)
		asked.MemberOf = asked.MemberOf[:min(len(asked.MemberOf), MaxAnnotationEntries)]
	}
	for _, text := range entries(v1alpha1.DNSAliasesAnnotation) {
		if alias, err := address.ParseAlias(text); err != nil {
			mistake(v1alpha1.DNSAliasesAnnotation, err)
		} else if !slices.Contains(asked.Aliases, alias) {
			asked.Aliases = append(asked.Aliases, alias)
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

// NearMissesOf returns the slips for annotations that would narrow what the object gives.
func NearMissesOf(object plan.Object) []annotation.NearMiss {
	return annotation.NearMisses(plan.KindOf(object), object.GetAnnotations(), object.GetLabels())
}

// AnnotationsOf has an empty annotation for each near miss.
func AnnotationsOf(object plan.Object) map[string]string {
	return annotation.WithEmpty(object.GetAnnotations(), NearMissesOf(object))
}

// HasNodePorts says that a Service of our class is also open on every node, where no NetBird policy applies.
func HasNodePorts(service *corev1.Service) bool {
	return HasOurClass(service) && (ptr.Deref(service.Spec.AllocateLoadBalancerNodePorts, true) ||
		slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.NodePort != 0 }))
}

func NodePortsWarning() *problem.Problem {
	return problem.Waiting(v1alpha1.ReasonNodePortsOpen, "the Service has node ports, so whoever reaches a node reaches it without NetBird").
		WithFix("Set spec.allocateLoadBalancerNodePorts to false, and remove each nodePort that it has been given")
}
