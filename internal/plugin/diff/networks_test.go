package diff

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestHostsOfficesAndLookups(t *testing.T) {
	controller := func(fields string) string {
		return router + "apiVersion: v1, kind: Service, metadata: {name: traefik}, spec: {selector: {a: b}, ports: [{port: 443}]}\n" +
			"kind: NetworkResource, metadata: {name: traefik}, spec: {networkRouterRef: {name: prod}, serviceRef: {name: traefik}, " +
			"hostnamesFrom: [{ingressClassName: internal}, {gatewayRef: {name: edge}}], access: [{from: [{name: staff}]}], " + fields + "}\n"
	}
	ingress := func(annotations, class, host string) string {
		return "apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app, annotations: {" + annotations + "}}, spec: {ingressClassName: " + class + ", rules: [{host: " + host + "}]}\n"
	}
	const forFinance, perHost = "netbird.io/access-from: finance", "hostAccess: PerHost"
	shared, app := controller(""), ingress("", "internal", "app.z.test")
	for name, test := range map[string]struct{ text, want, notJudged string }{
		"a new Ingress":                {text: shared + "<|" + app + ">", want: "`staff` gains the host app.z.test (Ingress shop/app) on 443/TCP"},
		"one that gets no record":      {text: shared + "<|" + ingress(forFinance, "internal", "app.z.test") + ">", want: "`staff` gains the host app.z.test (Ingress shop/app) on 443/TCP"},
		"an annotation under Shared":   {text: shared + ingress("<|"+forFinance+">", "internal", "app.z.test"), notJudged: "access-from] changed"},
		"another class":                {text: shared + "<|" + ingress("", "public", "app.z.test") + ">"},
		"a move into the class":        {text: shared + ingress("", "<public|internal>", "app.z.test"), want: "`staff` gains the host app.z.test (Ingress shop/app) on 443/TCP"},
		"no class":                     {text: shared + "<|" + ingress("", "null", "app.z.test") + ">", notJudged: "it names no class"},
		"a chart's Ingress":            {text: shared + "<|apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a}, spec: {values: {ingress: {className: internal}}}>", notJudged: "HelmRelease"},
		"a new HTTPRoute":              {text: shared + "<|apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: edge}], hostnames: [app.z.test]}>", want: "`staff` gains the host app.z.test (HTTPRoute shop/app) on 443/TCP"},
		"a new Ingress under PerHost":  {text: controller(perHost) + "<|" + ingress(forFinance, "internal", "app.apps.test") + ">", want: "`finance` gains shop/traefik at app.apps.test on 443/TCP"},
		"its annotation is taken away": {text: controller(perHost) + ingress("<"+forFinance+"|>", "internal", "app.apps.test"), want: "`staff` gains shop/traefik at app.apps.test on 443/TCP\n`finance` loses shop/traefik at app.apps.test on 443/TCP"},
		"from PerHost to Shared":       {text: controller("<"+perHost+"|>") + ingress(forFinance, "internal", "app.apps.test"), want: "`staff` gains every host behind shop/traefik on 443/TCP\n`staff` gains the host app.apps.test (Ingress shop/app) on 443/TCP\n`finance` loses shop/traefik at app.apps.test on 443/TCP"},
		"other existing peers":         {text: "kind: NetworkRouter, metadata: {name: office}, spec: {existingPeers: {groups: [{name: <a|b>}]}}", want: "EVERY PORT `b` gains the traffic to the network of shop/office on all ports\n`a` loses the traffic to the network of shop/office on all ports"},
		"another DNS server": {
			text: "kind: NameserverGroup, metadata: {name: corp}, spec: {domains: [corp.test], servers: [{address: 9.9.9.<9|10>}], distributionGroups: [{name: staff}]}", want: "`staff` gains the answers for corp.test from 9.9.9.10 on 53/UDP\n`staff` loses the answers for corp.test from 9.9.9.9 on 53/UDP",
		},
		"a proxy that becomes public": {text: "kind: ReverseProxy, metadata: {name: apps}, spec: {domain: apps.test, tlsSecretRef: {name: tls}<|, public: {type: LoadBalancer}>}", want: "PUBLIC EVERYONE anyone on the internet gains the public side of the reverse proxy shop/apps on 443/TCP"},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := rewrite(test.text)
			report := compareFiles(t, from, to)
			if difference := cmp.Diff(test.want, accessOf(report)); difference != "" {
				t.Error(difference)
			}
			if got := notJudgedOf(report); !strings.Contains(got, test.notJudged) || test.notJudged == "" && got != "" {
				t.Errorf("want %q in %q", test.notJudged, got)
			}
		})
	}
}
