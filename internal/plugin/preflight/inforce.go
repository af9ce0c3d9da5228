package preflight

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
)

// withoutRefused leaves out the addresses and names that an earlier release refuses too, so that no command gives more than is in force.
func withoutRefused(objects []plan.Object) (kept []plan.Object) {
	refused := map[string]*v1alpha1.NetworkResource{}
	for _, object := range objects {
		resource, isResource := object.(*v1alpha1.NetworkResource)
		if !isResource || resource.Status.AccountID != "" || plan.ConditionOf(resource, v1alpha1.StalledCondition).Reason != v1alpha1.ReasonNotPermitted {
			continue
		}
		if refused[plan.Describe(resource)] = resource; expose.IsFromService(resource) {
			refused[plan.Describe(&corev1.Service{ObjectMeta: resource.ObjectMeta})] = resource
		}
	}
	for _, object := range objects {
		switch resource := refused[plan.Describe(object)]; {
		case resource == nil:
			kept = append(kept, object)
		case len(resource.Status.Addresses) > 0:
			kept = append(kept, withAliasesInForce(object, resource))
		}
	}
	return kept
}

// withAliasesInForce takes a resource, or the Service whose annotations made it.
func withAliasesInForce(object plan.Object, resource *v1alpha1.NetworkResource) plan.Object {
	aliases := slices.DeleteFunc(slices.Clone(resource.Spec.DNSAliases), func(text string) bool {
		alias, _ := address.ParseAlias(text)
		return !slices.ContainsFunc(resource.Status.DNSNames, func(name string) bool { return name == alias || strings.HasPrefix(name, alias+".") })
	})
	object = object.DeepCopyObject().(plan.Object)
	switch object := object.(type) {
	case *v1alpha1.NetworkResource:
		object.Spec.DNSAliases = aliases
	case *corev1.Service:
		metav1.SetMetaDataAnnotation(&object.ObjectMeta, v1alpha1.DNSAliasesAnnotation, strings.Join(aliases, ","))
	}
	return object
}
