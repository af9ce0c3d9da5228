// Package target reads what why and access are asked about.
package target

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

type Target struct {
	// Kind is empty for whatever has the name, a Service first.
	Kind string
	Key  types.NamespacedName
	// Host is an address or a DNS name.
	Host address.Address
	// Otherwise reads a namespace/name that nothing has as kubectl's kind/name.
	Otherwise *Target
}

func (t Target) IsHost() bool { return t.Host != address.Address{} }

func (t Target) String() string {
	if t.IsHost() {
		return t.Host.String()
	}
	return strings.TrimSpace(t.Kind + " " + t.Key.String())
}

const (
	ServiceKind = "Service"
	RouteKind   = "HTTPRoute"
	IngressKind = "Ingress"
)

var kinds = []string{ServiceKind, v1alpha1.NetworkResourceKind, v1alpha1.ClusterProxyKind, v1alpha1.NetworkEgressKind, RouteKind, IngressKind, v1alpha1.NameserverGroupKind, v1alpha1.ReverseProxyKind}

// Kinds returns those that the target may be of, in the order in which to try them.
func (t Target) Kinds() []string {
	if t.Kind != "" {
		return []string{t.Kind}
	}
	return kinds
}

// Parse takes [KIND/][NAMESPACE/]NAME, an address or a DNS name. Namespaces have no dot, and Services neither.
func Parse(text, defaultNamespace string) (Target, error) {
	text = strings.TrimSpace(text)
	parts := strings.Split(text, "/")
	if strings.ContainsAny(parts[0], ".:") {
		host, err := address.Parse(text)
		if err != nil || strings.HasPrefix(text, "*") {
			return Target{}, fmt.Errorf("%q is not an address or a DNS name. Give a port with --port", text)
		}
		return Target{Host: host}, nil
	}
	target := Target{Key: types.NamespacedName{Namespace: defaultNamespace, Name: parts[len(parts)-1]}}
	if len(parts) > 1 {
		target.Key.Namespace = parts[len(parts)-2]
	}
	if kind := kindCalled(parts[0]); len(parts) == 2 && kind != "" {
		target.Otherwise = &Target{Kind: kind, Key: types.NamespacedName{Namespace: defaultNamespace, Name: parts[1]}}
		target.Key.Namespace = strings.ToLower(parts[0])
	}
	if len(parts) == 3 {
		target.Kind = kindCalled(parts[0])
	}
	if len(parts) > 2 && target.Kind == "" || len(validation.IsDNS1123Label(target.Key.Namespace))+len(validation.IsDNS1123Subdomain(target.Key.Name)) > 0 {
		return target, fmt.Errorf("%q is not a name, <namespace>/<name> or <kind>/<namespace>/<name> of a %s", text, strings.Join(kinds, ", "))
	}
	return target, nil
}

func kindCalled(text string) string {
	if i := slices.IndexFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, text) }); i >= 0 {
		return kinds[i]
	}
	return map[string]string{"svc": ServiceKind}[text]
}

// ServiceOf is zero for a resource with an address.
func ServiceOf(resource *v1alpha1.NetworkResource) (key types.NamespacedName) {
	if ref := resource.Spec.ServiceRef; ref != nil {
		key = types.NamespacedName{Namespace: resource.Namespace, Name: ref.Name}
	}
	return key
}
