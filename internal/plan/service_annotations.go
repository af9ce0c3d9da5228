package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/tenancy"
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

func asksToBeExposed(service *corev1.Service) bool {
	_, annotated := service.Annotations[v1alpha1.NetworkRouterAnnotation]
	return annotated || HasOurClass(service) && !isTwin(service)
}

// exposure is what a Service's annotations ask for.
type exposure struct {
	// wanted says that it has the router annotation or our class. Router is empty if none can be told.
	wanted bool
	router v1alpha1.RouterReference
	// groups get access to the ports, and the resource joins memberOf.
	groups, ports, memberOf, aliases []string
	name                             string
	mistakes                         []string
}

func parseExposure(service *corev1.Service, defaultRouter v1alpha1.RouterReference) exposure {
	annotations, wanted := service.Annotations, asksToBeExposed(service)
	asked := exposure{wanted: wanted}
	mistake := func(annotation string, cause error) {
		asked.mistakes = append(asked.mistakes, fmt.Sprintf("annotation %s: %v", annotation, cause))
	}
	for _, annotation := range dependentAnnotations {
		if !wanted && len(tenancy.SplitList(annotations[annotation])) > 0 {
			mistake(annotation, fmt.Errorf("it has no effect without %s", v1alpha1.NetworkRouterAnnotation))
		}
	}
	entries := func(annotation string) []string {
		list := sorted(tenancy.SplitList(annotations[annotation]))
		if len(list) > maxAnnotationEntries {
			mistake(annotation, fmt.Errorf("only the first %d entries, in alphabetical order, are used", maxAnnotationEntries))
		}
		return list[:min(len(list), maxAnnotationEntries)]
	}

	var err error
	if asked.router, err = routerOf(annotations, defaultRouter); wanted && err != nil {
		mistake(v1alpha1.NetworkRouterAnnotation, err)
	}
	asked.groups, asked.memberOf = entries(v1alpha1.AccessFromAnnotation), entries(v1alpha1.GroupsAnnotation)
	if asked.ports = tenancy.SplitList(annotations[v1alpha1.AccessPortsAnnotation]); wanted && len(asked.ports) > 0 && len(asked.groups) == 0 {
		mistake(v1alpha1.AccessPortsAnnotation, fmt.Errorf("it has no effect without %s", v1alpha1.AccessFromAnnotation))
	}
	if asked.name = strings.TrimSpace(annotations[v1alpha1.ResourceNameAnnotation]); utf8.RuneCountInString(asked.name) > maxResourceName {
		asked.name = ""
		mistake(v1alpha1.ResourceNameAnnotation, fmt.Errorf("it is longer than %d characters, so the default name is used", maxResourceName))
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
