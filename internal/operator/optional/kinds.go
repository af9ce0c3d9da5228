// Package optional lets the operator run without the CRDs of Gateway API and of its own later kinds, or without the
// rights that only the latter need. Their informers are then synced and empty, and fill once they can.
package optional

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
)

// resourceOf returns the plural of one of our kinds that the operator runs without, or nothing.
func resourceOf(name string) string {
	if kind := kinds.All.Named(name); kind != nil {
		return kind.OptionalResource
	}
	return ""
}

var gatewayResources = map[string]string{
	"GatewayClass": "gatewayclasses", "Gateway": "gateways", "HTTPRoute": "httproutes", "TCPRoute": "tcproutes", "ReferenceGrant": "referencegrants",
	"BackendTLSPolicy": "backendtlspolicies",
}

// mapper knows the optional kinds without asking the API server.
type mapper struct{ meta.RESTMapper }

func NewMapper(config *rest.Config, client *http.Client) (meta.RESTMapper, error) {
	discovered, err := apiutil.NewDynamicRESTMapper(config, client)
	return mapper{discovered}, err
}

func (m mapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	name, mapping := strings.TrimSuffix(kind.Kind, "List"), &meta.RESTMapping{Scope: meta.RESTScopeNamespace}
	switch {
	case kind.Group == v1alpha1.GroupVersion.Group && resourceOf(name) != "":
		mapping.Resource = v1alpha1.GroupVersion.WithResource(resourceOf(name))
	case kind.Group == gatewayv1.GroupName && gatewayResources[name] != "":
		// Without a version, only the scope is asked for.
		mapping.Resource = schema.GroupVersionResource{Group: kind.Group, Version: cmp.Or(cmp.Or(versions...), "v1"), Resource: gatewayResources[name]}
	default:
		return m.RESTMapper.RESTMapping(kind, versions...)
	}
	if mapping.GroupVersionKind = mapping.Resource.GroupVersion().WithKind(kind.Kind); name == "GatewayClass" {
		mapping.Scope = meta.RESTScopeRoot
	}
	return mapping, nil
}

var (
	crdResource = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

	errNoCRD    = errors.New("its CRD is not installed")
	errOtherCRD = errors.New("its CRD is that of NetBird's own operator")
)

// checkCRD refuses the CRD of NetBird's own operator, which would drop the ids and intents that status must keep.
func checkCRD(ctx context.Context, cluster dynamic.Interface, kind string) error {
	crd, err := cluster.Resource(crdResource).Get(ctx, resourceOf(kind)+"."+v1alpha1.GroupVersion.Group, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return errNoCRD
	}
	if err != nil {
		return fmt.Errorf("reading its CRD: %w", err)
	}
	versions, _, _ := unstructured.NestedSlice(crd.Object, "spec", "versions")
	for _, entry := range versions {
		version, _ := entry.(map[string]any)
		_, ours, _ := unstructured.NestedFieldNoCopy(version, "schema", "openAPIV3Schema", "properties", "status", "properties", "lastHandledReconcileAt")
		if ours && version["name"] == v1alpha1.GroupVersion.Version {
			return nil
		}
	}
	return errOtherCRD
}
