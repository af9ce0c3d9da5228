package hostname

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// TakesNamespace takes whether the route is in the same one as the Gateway.
func TakesNamespace(listener gatewayv1.Listener, same bool, namespaceLabels labels.Set) bool {
	rule := ptr.Deref(ptr.Deref(listener.AllowedRoutes, gatewayv1.AllowedRoutes{}).Namespaces, gatewayv1.RouteNamespaces{})
	switch ptr.Deref(rule.From, gatewayv1.NamespacesFromSame) {
	case gatewayv1.NamespacesFromAll:
		return true
	case gatewayv1.NamespacesFromSame:
		return same
	case gatewayv1.NamespacesFromSelector:
		selector, err := metav1.LabelSelectorAsSelector(rule.Selector)
		return err == nil && selector.Matches(namespaceLabels)
	default:
		return false
	}
}

// AtListener returns what an HTTPRoute's hostnames and a listener's have in common. Meet is false if both have some, and that is nothing.
func AtListener(ofRoute []gatewayv1.Hostname, listener gatewayv1.Listener) (hostnames []string, meet bool) {
	limit := string(ptr.Deref(listener.Hostname, ""))
	switch {
	case len(ofRoute) == 0 && limit == "":
		return nil, true
	case len(ofRoute) == 0:
		return []string{limit}, true
	}
	for _, own := range ofRoute {
		if limit == "" || covers(limit, string(own)) {
			hostnames = append(hostnames, string(own))
		} else if covers(string(own), limit) {
			hostnames = append(hostnames, limit)
		}
	}
	return plan.Sorted(hostnames), len(hostnames) > 0
}

func covers(pattern, hostname string) bool {
	suffix, wildcard := strings.CutPrefix(pattern, "*")
	return pattern == hostname || wildcard && strings.HasSuffix(hostname, suffix)
}
