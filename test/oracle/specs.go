// Package oracle says whether a NetBird account is what one namespace's specs ask for. It turns both
// into sorted lines of text, called facts, and shares no code with the operator.
//
// It knows what the resilience tests use: single-stack ClusterIP Services, addresses in NetBird's
// own form, references by name or localRef, and groups and zones that the operator owns.
package oracle

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Specs are the objects that people wrote, by name, with the API server's defaults.
type Specs struct {
	Cluster, Namespace string
	// ForeignDomains are the zones that no DNSZone keeps.
	ForeignDomains []string

	groups    map[string]v1alpha1.GroupSpec
	keys      map[string]v1alpha1.SetupKeySpec
	zones     map[string]v1alpha1.DNSZoneSpec
	routers   map[string]v1alpha1.NetworkRouterSpec
	resources map[string]v1alpha1.NetworkResourceSpec
	policies  map[string]v1alpha1.AccessPolicySpec
	services  map[string]corev1.ServiceSpec
	// keptRouters are the routers that resources say they have stayed with. That depends on history, which specs do not show.
	keptRouters map[string]string
}

// Load takes the specs of the given objects, leaving out the operator's own children, and reads the Services.
func (s *Specs) Load(ctx context.Context, reader client.Reader, objects []unstructured.Unstructured) error {
	var services corev1.ServiceList
	if err := reader.List(ctx, &services, client.InNamespace(s.Namespace)); err != nil {
		return fmt.Errorf("list the Services: %w", err)
	}
	s.services = map[string]corev1.ServiceSpec{}
	for _, service := range services.Items {
		s.services[service.Name] = service.Spec
	}
	s.keptRouters = map[string]string{}
	for _, object := range objects {
		if object.GetKind() == "NetworkResource" {
			s.keptRouters[object.GetName()], _, _ = unstructured.NestedString(object.Object, "status", "keptRouterRef", "name")
		}
	}
	return errors.Join(
		decodeSpecs(objects, "Group", &s.groups),
		decodeSpecs(objects, "SetupKey", &s.keys),
		decodeSpecs(objects, "DNSZone", &s.zones),
		decodeSpecs(objects, "NetworkRouter", &s.routers),
		decodeSpecs(objects, "NetworkResource", &s.resources),
		decodeSpecs(objects, "AccessPolicy", &s.policies),
	)
}

func decodeSpecs[Spec any](objects []unstructured.Unstructured, kind string, into *map[string]Spec) error {
	*into = map[string]Spec{}
	for _, object := range objects {
		if object.GetKind() != kind || metav1.GetControllerOf(&object) != nil {
			continue
		}
		var spec Spec
		content, _ := object.Object["spec"].(map[string]any)
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, &spec); err != nil {
			return fmt.Errorf("decode %s %s: %w", kind, object.GetName(), err)
		}
		(*into)[object.GetName()] = spec
	}
	return nil
}
