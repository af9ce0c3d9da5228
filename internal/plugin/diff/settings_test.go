package diff

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

// rewrite is a change to one text, with <old|new> where the sides differ.
func rewrite(text string) (from, to string) {
	return differing.ReplaceAllString(text, "$1"), differing.ReplaceAllString(text, "$2")
}

var differing = regexp.MustCompile(`<([^<>|]*)\|([^<>|]*)>`)

func accessOf(report Report) string {
	var lines []string
	for _, change := range report.Access {
		lines = append(lines, strings.Join(append(change.Flags(), change.Text), " "))
	}
	return strings.Join(lines, "\n")
}

func notJudgedOf(report Report) string {
	var lines []string
	for _, entry := range report.NotJudged {
		lines = append(lines, entry.Object+": "+entry.Reason)
	}
	return strings.Join(lines, "\n")
}

func TestSettingsThatChangeAccess(t *testing.T) {
	exposed := func(spec string) string {
		return router + "apiVersion: v1, kind: Service, metadata: {name: s, annotations: {netbird.io/network-router: prod, netbird.io/access-from: devs}}, spec: {" + spec + "}\n"
	}
	namespace := func(metadata string) string {
		return "apiVersion: v1, kind: Namespace, metadata: {name: team, " + metadata + "}\n"
	}
	proxy := func(identity string) string {
		return "kind: ClusterProxy, metadata: {name: api}, spec: {clusterName: c, serviceAccountName: a, access: [{from: [{name: ops}]}], identity: {" + identity + "}}\n"
	}
	binding := func(subject string) string {
		return "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [" + subject + "]\n"
	}
	key := func(spec string) string {
		return "kind: SetupKey, metadata: {name: k}, spec: {name: k, ephemeral: true, autoGroups: [{name: ci}], " + spec + "}\n"
	}
	for name, test := range map[string]struct{ text, want string }{
		"a selector":    {exposed("selector: {app: <web|vault>}, ports: [{port: 80}]"), "shop/s now leads to the pods with app=vault instead of the pods with app=web, for `devs`"},
		"a target port": {exposed("selector: {a: b}, ports: [{port: 80<|, targetPort: admin>}]"), "shop/s now sends 80/TCP to the pods' port admin instead of 80, for `devs`"},
		"an external name": {
			exposed("type: ExternalName, externalName: <a|b>.example.com, ports: [{port: 80}]"),
			"shop/s now leads to b.example.com instead of a.example.com, for `devs`",
		},
		"a port that a rule waited for": {
			exposed("selector: {a: b}, ports: [{name: a, port: 80}<|, {name: b, port: 22}>]") + "kind: AccessPolicy, metadata: {name: p}, spec: {rules: [{from: [{name: ops}], to: [{resourceRef: {name: s}}], ports: [{port: 22}]}]}",
			"`devs` gains shop/s on 22/TCP\nshop/s now answers on 22/TCP, for `ops`",
		},
		"a wider limit":       {namespace("annotations: {netbird.io/allowed-source-groups: 'devs<|,ops>'}"), "namespace team may now grant access to `ops`"},
		"a narrower one":      {namespace("annotations: {netbird.io/allowed-member-groups: '<*|ci>'}"), "namespace team may now enrol machines in, own and open up these, and no others: `ci`"},
		"a limit goes":        {namespace("annotations: {<netbird.io/allowed-source-groups: devs|>}"), "namespace team may now grant access to any group"},
		"addresses":           {namespace("annotations: {<|netbird.io/allowed-addresses: 10.0.0.0/8>}"), "namespace team may now route and name these, and no others: `10.0.0.0/8`"},
		"a limit reordered":   {namespace("annotations: {netbird.io/allowed-source-groups: '<a,b|b, a>'}"), ""},
		"adoption":            {namespace("annotations: {<|netbird.io/allow-adoption: 'true'>}"), "namespace team may now adopt networks, resources and policies that were made in the dashboard"},
		"allowedNamespaces":   {"kind: NetworkRouter, metadata: {name: r}, spec: {<allowedNamespaces: {matchLabels: {a: b}}|>}", "NetworkRouter shop/r now serves every namespace instead of the namespaces with a=b"},
		"a namespace's label": {"kind: NetworkRouter, metadata: {name: r}, spec: {allowedNamespaces: {matchLabels: {a: b}}}\n" + namespace("labels: {<|a: b>}"), "namespace team may now use NetworkRouter shop/r"},
		"no prefix":           {proxy("<|groupPrefix: ''>"), "ClusterProxy shop/api now passes groups on with no prefix, so whoever may create a group in NetBird can match any group in a RoleBinding"},
		"machines":            {proxy("<|machines: [{name: ci}]>"), "ClusterProxy shop/api now lets machines in `ci` call the Kubernetes API"},
		"a binding":           {proxy("") + binding("<|{kind: Group, name: 'netbird:devs'}>"), "`devs` gains the ClusterRole cluster-admin in every namespace, through the API proxy"},
		"one without a proxy": {binding("<|{kind: Group, name: 'netbird:All'}>"), "EVERYONE `All` gains the ClusterRole cluster-admin in every namespace, through the API proxy"},
		"another's binding":   {proxy("") + binding("<|{kind: Group, name: 'oidc:devs'}, {kind: ServiceAccount, name: a}>"), ""},
		"more machines":       {key("usageLimit: <1|50>"), "SetupKey shop/k may enrol 50 machines instead of 1 machine"},
		"a longer key":        {key("renewal: Never, duration: <24h|720h>"), "SetupKey shop/k enrols for 720h instead of for 24h"},
		"more pods": {
			key("") + "kind: SidecarProfile, metadata: {name: p}, spec: {setupKeyRef: {name: k}, podSelector: {matchLabels: {app: web<, tier: a|>}}}",
			"SidecarProfile shop/p puts the pods with app=web of namespace shop in `ci`, `All`, instead of the pods with app=web,tier=a",
		},
		"a range keeps an address": {
			router + "kind: NetworkResource, metadata: {name: lan}, spec: {networkRouterRef: {name: prod}, address: 192.0.2.0/24, access: [{from: [{name: ops}], ports: [{port: 22}]}]}\n" +
				"kind: NetworkResource, metadata: {name: host}, spec: {networkRouterRef: {name: prod}, address: 192.0.2.1, access: [{from: [{name: a}<, {name: ops}|>], ports: [{port: 22}, {port: 80}]}]}",
			"`ops` loses shop/host (192.0.2.1) on 80/TCP",
		},
		"a resource in another folder": {"kind: AccessPolicy, metadata: {name: p}, spec: {rules: [{from: [{name: a}<|, {name: All}>], to: [{resourceRef: {name: db}}], ports: [{port: 1}]}]}", "EVERYONE `All` gains shop/db on 1/TCP"},
		"no login, and no Gateway": {
			strings.Split(fmt.Sprintf(published, "<netbird.io/access-from: devs|netbird.io/authentication: None>"), "\n")[2],
			"PUBLIC EVERYONE anyone on the internet gains shop/web at shop.example.com on 443/TCP",
		},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := rewrite(test.text)
			report := compareFiles(t, from, to)
			if difference := cmp.Diff(test.want, accessOf(report)); difference != "" || len(report.NotJudged) > 0 || report.Changed != (test.want != "") {
				t.Errorf("%s\nnot judged: %s", difference, notJudgedOf(report))
			}
		})
	}
}

func TestTheSafetyNet(t *testing.T) {
	release := func(name, values string) string {
		return "apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: " + name + ", namespace: shop}, spec: {values: {" + values + "}}\n"
	}
	const chartExposed = router + "kind: NetworkResource, metadata: {name: vault}, spec: {networkRouterRef: {name: prod}, serviceRef: {name: vault}, access: [{from: [{name: ops}]}]}\n"
	for name, test := range map[string]struct{ text, want string }{
		"an annotation in values":  {release("a", "service: {annotations: {netbird.io/access-from: <ops|All>}}"), "HelmRelease shop/a: spec.values.service.annotations.netbird.io/access-from changed"},
		"the first annotation":     {release("a", "service: {annotations: {<|netbird.io/expose: 'true'>}}"), "it mentions netbird.io, and is not rendered"},
		"an image beside it":       {release("a", "image: {tag: <v1|v2>}, service: {annotations: {netbird.io/access-from: ops}}"), ""},
		"another app's values":     {chartExposed + release("vault", "") + release("blog", "service: {port: <1|2>}"), ""},
		"an exposed chart's ports": {chartExposed + release("vault", "service: {port: <1|2>}"), "it may make the exposed Service shop/vault"},
		"its image":                {chartExposed + release("vault", "image: {tag: <v1|v2>}"), ""},
		"an Application": {
			"apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {helm: {values: \"annotations:\\n  netbird.io/access-from: <ops|All>\\n\"}}}",
			"Application a: spec.source.helm.values.annotations.netbird.io/access-from changed",
		},
		"a variable":             {base + "kind: NetworkResource, metadata: {name: x}, spec: {networkRouterRef: {name: prod}, address: '${<A|B>}', access: [{from: [{name: All}], ports: [{port: 1}]}]}", "needs a value for ${B}"},
		"routed for nobody here": {router + "<|kind: NetworkResource, metadata: {name: x}, spec: {networkRouterRef: {name: prod}, address: 192.0.2.9}>", "A policy elsewhere may name it"},
		"a Group's name":         {"kind: Group, metadata: {name: g}, spec: {name: <devs|everybody>}", "only NetBird knows whether that renames the group"},
		"a label, and no router": {"apiVersion: v1, kind: Namespace, metadata: {name: t, labels: {tier: <a|b>}, annotations: {netbird.io/allowed-source-groups: a}}", "Namespace t: metadata.labels[tier] changed"},
		"a route's Gateway":      {"apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: r}, spec: {parentRefs: [{name: g}], hostnames: [<a|b>.example.com]}", "its Gateway shop/g is not in the input"},
		"an exposed Service's endpoints": {
			base + "apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: e, labels: {kubernetes.io/service-name: web}}, endpoints: [{addresses: [10.0.0.<1|2>]}]",
			"it says where an exposed Service leads",
		},
		"another app's Service": {base + "apiVersion: v1, kind: Service, metadata: {name: x}, spec: {ports: [{port: <1|2>}]}", ""},
		"a Deployment":          {base + "apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: <1|2>}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := rewrite(test.text)
			report := compareFiles(t, from, to)
			var page terminal.Page
			report.Print(&page)
			if !strings.Contains(notJudgedOf(report), test.want) || report.Changed != (test.want != "") || strings.Contains(page.String(), "Nobody gains") || !strings.Contains(page.String(), "Notes") {
				t.Errorf("want %q in:\n%s", test.want, &page)
			}
		})
	}
}

func TestAssertionsLead(t *testing.T) {
	assertion := func(name, expect string) string {
		return "kind: AccessAssertion, metadata: {name: " + name + "}, spec: {expect: [{to: {resourceRef: {name: web}}, " + expect + "}]}\n"
	}
	for name, test := range map[string]struct{ text, want string }{
		"broken by a grant": {edited("{name: devs}", "{name: <devs|All>}") + assertion("a", "notFrom: [{name: guests}]"), `! BREAKS AccessAssertion shop/a: spec.expect[0]: AccessPolicy shop/networkresource-web lets "All" reach`},
		"broken by a loss":  {edited("{name: devs}", "{name: <devs|ops>}") + assertion("a", "reachableFrom: [{name: devs}]"), `! BREAKS AccessAssertion shop/a: spec.expect[0]: no policy lets "devs" reach`},
		"removed":           {base + "<" + assertion("a", "notFrom: [{name: guests}]") + "|>", `! REMOVES AccessAssertion shop/a: it no longer says that "guests" never reaches NetworkResource web`},
		"one more allowed":  {base + assertion("a", "onlyFrom: [{name: devs}<|, {name: guests}>]"), `! WEAKENS AccessAssertion shop/a: it no longer says that only "devs" may reach`},
		"fewer ports":       {base + assertion("a", "notFrom: [{name: guests}]<|, ports: [{port: 1}]>"), "! WEAKENS"},
		"made optional":     {base + assertion("a", "reachableFrom: [{name: devs<|, optional: true>}]"), "! WEAKENS"},
		"made stricter":     {base + assertion("a", "onlyFrom: [{name: devs}<, {name: guests}|>]"), ""},
		"renamed":           {base + assertion("<a|b>", "onlyFrom: [{name: devs}]"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			var page terminal.Page
			from, to := rewrite(test.text)
			if compareFiles(t, from, to).Print(&page); strings.HasPrefix(page.String(), "Assertions\n  "+test.want) != (test.want != "") {
				t.Errorf("want %q in:\n%s", test.want, &page)
			}
		})
	}
}
