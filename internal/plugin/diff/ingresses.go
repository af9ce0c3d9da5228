package diff

import (
	"bytes"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// listClassless has the Ingresses that the cluster's default class decides on, which no manifest need say.
func (c comparison) listClassless() {
	classes := c.SelectedClasses()
	pairs(c, func(key simulate.Key, was, now *networkingv1.Ingress) {
		declared := c.after.declared[key]
		if len(classes) > 0 && declared.Object != nil && now != nil && hostname.ClassOf(now) == "" && (was == nil || !simulate.HasSameSpec(was, now)) {
			c.notJudged(declared.Source, input.Describe(now), "it names no class, and a resource serves it if the cluster's default is %s", strings.Join(classes, " or "))
		}
	})
}

// mayMakeSelectedRoute goes by the words in a release's values.
func (c comparison) mayMakeSelectedRoute(release manifests.Object) bool {
	text := bytes.ToLower(release.JSON)
	return bytes.Contains(text, []byte("ingress")) && slices.ContainsFunc(c.SelectedClasses(), func(class string) bool { return bytes.Contains(text, []byte(`"`+class+`"`)) }) ||
		bytes.Contains(release.JSON, []byte("parentRefs")) && slices.ContainsFunc(preview.Objects[*gatewayv1.Gateway](c.Preview), func(gateway *gatewayv1.Gateway) bool {
			return c.Selects(plan.KeyOf(gateway).String()) && bytes.Contains(release.JSON, []byte(gateway.Name))
		})
}

// routingOfIngress keeps what decides which requests go where.
func routingOfIngress(ingress *networkingv1.Ingress) networkingv1.IngressSpec {
	return networkingv1.IngressSpec{IngressClassName: new(hostname.ClassOf(ingress)), DefaultBackend: ingress.Spec.DefaultBackend, Rules: ingress.Spec.Rules}
}
