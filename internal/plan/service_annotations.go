package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/tenancy"
)

const (
	// maxAnnotationEntries is the schema's limit on both aliases and sources.
	maxAnnotationEntries = 64
	invalidAnnotation    = "InvalidAnnotation"
)

// exposure is what a Service's annotations ask for.
type exposure struct {
	// wanted says that the router annotation is there. Router is empty if it cannot be read.
	wanted          bool
	router          v1alpha1.RouterReference
	groups, aliases []string
	mistakes        []string
}

func parseExposure(annotations map[string]string) exposure {
	text, wanted := annotations[v1alpha1.NetworkRouterAnnotation]
	asked := exposure{wanted: wanted}
	mistake := func(annotation string, cause error) {
		asked.mistakes = append(asked.mistakes, fmt.Sprintf("annotation %s: %v", annotation, cause))
	}
	entries := func(annotation string) []string {
		list := sorted(tenancy.SplitList(annotations[annotation]))
		if len(list) > 0 && !wanted {
			mistake(annotation, fmt.Errorf("it has no effect without %s", v1alpha1.NetworkRouterAnnotation))
		}
		if len(list) > maxAnnotationEntries {
			mistake(annotation, fmt.Errorf("only the first %d entries, in alphabetical order, are used", maxAnnotationEntries))
		}
		return list[:min(len(list), maxAnnotationEntries)]
	}

	var err error
	if asked.router, err = parseRouterReference(text); wanted && err != nil {
		mistake(v1alpha1.NetworkRouterAnnotation, err)
	}
	asked.groups = entries(v1alpha1.AccessFromAnnotation)
	for _, text := range entries(v1alpha1.DNSAliasesAnnotation) {
		if alias, err := address.ParseDomain(text); err != nil {
			mistake(v1alpha1.DNSAliasesAnnotation, err)
		} else if !slices.Contains(asked.aliases, alias) {
			asked.aliases = append(asked.aliases, alias)
		}
	}
	return asked
}

func parseRouterReference(text string) (v1alpha1.RouterReference, error) {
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
