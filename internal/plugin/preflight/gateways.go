package preflight

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

const (
	gatewayGroup = "gateway.networking.k8s.io"
	noGatewayAPI = "it depends on NetBird's Gateway API controller, which this operator does not have"
)

var (
	gatewayVersions = []string{"v1", "v1beta1", "v1alpha3", "v1alpha2"}
	routeKinds      = []string{"HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"}
)

func (c *checker) checkGateways(ctx context.Context) error {
	classes, err := c.netBirdClasses(ctx)
	if err != nil || len(classes) == 0 {
		return err
	}
	all, err := c.listGatewayKind(ctx, "Gateway")
	if err != nil {
		return err
	}
	var gateways []string
	for _, gateway := range all {
		if !slices.Contains(classes, text(gateway.Object, "spec", "gatewayClassName")) {
			continue
		}
		gateways = append(gateways, kube.Key(gateway))
		if c.scope == "" || string(c.scope) == gateway.GetNamespace() {
			c.add(Stops, "Gateway", gateway, noGatewayAPI, deleteFirst)
		}
	}
	for _, kind := range routeKinds {
		routes, err := c.listGatewayKind(ctx, kind, c.scope)
		if err := c.reportForbidden(kind+" objects", err); err != nil {
			return err
		}
		for _, route := range routes {
			if attachesTo(route, gateways) {
				c.add(Stops, kind, route, noGatewayAPI, "expose its Services with NetworkResources, and delete it while NetBird's operator still runs")
			}
		}
	}
	return nil
}

func (c *checker) netBirdClasses(ctx context.Context) (names []string, err error) {
	classes, err := c.listGatewayKind(ctx, "GatewayClass")
	for _, class := range classes {
		if belongsToNetBird(text(class.Object, "spec", "controllerName")) {
			names = append(names, class.GetName())
			c.add(Stops, "GatewayClass", class, noGatewayAPI, deleteFirst)
		}
	}
	return names, err
}

// listGatewayKind tries each version, because clusters differ in which they serve.
func (c *checker) listGatewayKind(ctx context.Context, kind string, options ...client.ListOption) ([]*unstructured.Unstructured, error) {
	for _, version := range gatewayVersions {
		objects, err := kube.ListKind(ctx, c.cluster, schema.GroupVersionKind{Group: gatewayGroup, Version: version, Kind: kind}, options...)
		if err != nil || len(objects) > 0 {
			return objects, err
		}
	}
	return nil, nil
}

func attachesTo(route *unstructured.Unstructured, gateways []string) bool {
	parents, _, _ := unstructured.NestedSlice(route.Object, "spec", "parentRefs")
	return slices.ContainsFunc(parents, func(entry any) bool {
		parent, _ := entry.(map[string]any)
		key := cmp.Or(text(parent, "namespace"), route.GetNamespace()) + "/" + text(parent, "name")
		return cmp.Or(text(parent, "kind"), "Gateway") == "Gateway" && slices.Contains(gateways, key)
	})
}

func text(object map[string]any, path ...string) string {
	value, _, _ := unstructured.NestedString(object, path...)
	return value
}
