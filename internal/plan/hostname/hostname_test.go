package hostname

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestOfIngress(t *testing.T) {
	for text, want := range map[string]string{
		"spec: {ingressClassName: a, rules: [{host: b.test}, {}, {host: '*.a.test'}, {host: b.test}]}": "a [*.a.test b.test] false []",
		"metadata: {annotations: {kubernetes.io/ingress.class: old}}":                                  "old [] false []",
		"{metadata: {annotations: {kubernetes.io/ingress.class: old}}, spec: {ingressClassName: new}}": "new [] false []",
		"spec: {tls: [{hosts: [only-in-tls.test]}]}":                                                   " [] false []",
		"metadata: {annotations: {netbird.io/access-from: ' ops,devs, ops'}}":                          " [] true [devs ops]",
		"metadata: {annotations: {netbird.io/access-from: ''}}":                                        " [] true []",
		"metadata: {annotations: {netbird.io/acces-from: ops}}":                                        " [] true []",
		"metadata: {labels: {netbird.io/access-from: ops}}":                                            " [] true []",
	} {
		ingress := decode[networkingv1.Ingress](t, text)
		route := OfIngress(ingress)
		if got := fmt.Sprintf("%s %v %t %v", ClassOf(ingress), route.Hostnames, route.HasAudience, route.AccessFrom); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestOfHTTPRoute(t *testing.T) {
	gateway := decode[gatewayv1.Gateway](t, `{metadata: {namespace: edge, name: g}, spec: {listeners: [
		{name: plain, protocol: HTTP, port: 80, hostname: '*.a.test', allowedRoutes: {namespaces: {from: All}}},
		{name: secure, protocol: HTTPS, port: 443, hostname: b.test, allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {tier: web}}}}},
		{name: own, protocol: HTTP, port: 81},
		{name: tcp, protocol: TCP, port: 82, allowedRoutes: {namespaces: {from: All}}}]}}`)
	const accepted = "{parentRef: {namespace: edge, name: g}, controllerName: c, conditions: [{type: Accepted, status: 'True'}]}"
	for name, test := range map[string]struct{ ref, hostnames, answer, want string }{
		"what each listener has in common": {hostnames: "x.a.test, b.test, c.test", want: "[b.test x.a.test] true"},
		"none of its own":                  {want: "[*.a.test b.test] true"},
		"a wildcard over a listener's":     {hostnames: "'*.test'", want: "[*.a.test b.test] true"},
		"one section":                      {ref: "sectionName: secure", want: "[b.test] false"},
		"one port":                         {ref: "port: 80", want: "[*.a.test] true"},
		"a listener of another namespace":  {ref: "sectionName: own", hostnames: "c.test", want: "[] false"},
		"another kind of parent":           {ref: "kind: Service, group: ''", want: "[] false"},
		"refused":                          {answer: strings.Replace(accepted, "True", "False", 1), want: "[] false"},
		"accepted by another Gateway":      {answer: strings.Replace(accepted, "name: g", "name: h", 1), want: "[] false"},
		"accepted for a section it left":   {ref: "sectionName: secure", answer: strings.Replace(accepted, "name: g", "name: g, sectionName: plain", 1), want: "[] false"},
	} {
		route := OfHTTPRoute(decode[gatewayv1.HTTPRoute](t, fmt.Sprintf("{metadata: {namespace: shop}, spec: {parentRefs: [{namespace: edge, name: g, %s}], hostnames: [%s]}, status: {parents: [%s]}}",
			test.ref, test.hostnames, cmp.Or(test.answer, accepted))), gateway, labels.Set{"tier": "web"})
		if got := fmt.Sprint(route.Hostnames, route.TakesHTTP); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestWhoHoldsAHostname(t *testing.T) {
	route := func(namespace, name string, age time.Duration) Route {
		return Route{RouteReference: v1alpha1.RouteReference{Namespace: namespace, Name: name}, CreatedAt: time.Time{}.Add(-age), Hostnames: []string{"app.test"}}
	}
	routes := []Route{route("a", "new", 0), route("b", "old", 2), route("c", "middle", 1), route("b", "second", 0)}
	for name, test := range map[string]struct{ held, forbidden, want string }{
		"the oldest route's namespace":     {want: "[old second] [middle new]"},
		"the one that has it":              {held: "a", want: "[new] [old middle second]"},
		"the oldest, once that has left":   {held: "gone", want: "[old second] [middle new]"},
		"the oldest that may":              {forbidden: "b", want: "[middle] [new]"},
		"another, once its holder may not": {held: "a", forbidden: "a", want: "[old second] [middle]"},
	} {
		host := Hosts(routes, func(_, namespace string) bool { return namespace == test.held }, func(_ string, route Route) error {
			if route.Namespace == test.forbidden {
				return errors.New("forbidden")
			}
			return nil
		})[0]
		nameOf := func(route Route) string { return route.Name }
		if got := fmt.Sprint(plan.Each(host.Holders, nameOf), plan.Each(host.Rivals, nameOf)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAudience(t *testing.T) {
	// A dash is a route without the annotation.
	for routes, want := range map[string]string{
		"-": "[] false false", "a b": "[a b] true false", "-|a|-": "[a] true false", "a b|a b": "[a b] true false", "a b|b c": "[b] true true", "a|b": "[] true true", "a|": "[] true true",
	} {
		var host Host
		for groups := range strings.SplitSeq(routes, "|") {
			host.Holders = append(host.Holders, Route{HasAudience: groups != "-", AccessFrom: strings.Fields(strings.Trim(groups, "-"))})
		}
		if got := fmt.Sprint(host.Audience()); got != want {
			t.Errorf("%s: got %s, want %s", routes, got, want)
		}
	}
}
