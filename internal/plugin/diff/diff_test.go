package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

const (
	router = `
kind: DNSZone, metadata: {name: z}, spec: {domain: z.test, distributionGroups: [{name: All}]}
kind: NetworkRouter, metadata: {name: prod}, spec: {dnsZoneRef: {name: z.test}}
`
	base = router + `
apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: https, port: 443}]}
kind: NetworkResource, metadata: {name: web}, spec: {networkRouterRef: {name: prod}, serviceRef: {name: web}, access: [{from: [{name: devs}]}]}
kind: NetworkResource, metadata: {name: db}, spec: {networkRouterRef: {name: prod}, address: 192.0.2.1, groups: [{name: data}]}
kind: AccessPolicy, metadata: {name: dba}, spec: {rules: [{from: [{name: ops}], to: [{group: {name: data}}], ports: [{port: 5432}]}]}
`
	published = `
apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g}, spec: {gatewayClassName: netbird-public, listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1}]}
apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: site, annotations: {%s}}, spec: {parentRefs: [{name: g}], hostnames: [shop.example.com], rules: [{backendRefs: [{name: web, port: 443}]}]}
`
)

func policy(terms, from, ports string) string {
	return base + "kind: AccessPolicy, metadata: {name: p}, spec: {" + terms + "rules: [{from: [{name: " + from + "}], to: [{resourceRef: {name: web}}], ports: [" + ports + "]}]}"
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(base) }

func compareFiles(t testing.TB, from, to string) Report {
	t.Helper()
	report, err := Files(previewtest.New, previewtest.Lines(from), previewtest.Lines(to))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAccess(t *testing.T) {
	const until = "expiresAt: '2027-01-08T18:00:00Z', "
	const limited = "apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {netbird.io/allowed-source-groups: 'devs,ops'}}"
	forPerson := func(name string) string {
		return strings.Replace(policy("", "x", "{port: 443}"), "{name: x}", "{person: "+name+"@example.com}", 1)
	}
	for name, test := range map[string]struct{ from, to, want string }{
		"temporary access":              {base, policy(until, "contractors", "{port: 443}"), "`contractors` gains shop/web on 443/TCP until 2027-01-08 18:00 UTC"},
		"a person":                      {base, forPerson("ada"), "the person `ada@example.com` gains shop/web on 443/TCP"},
		"another person":                {forPerson("ada"), forPerson("bob"), "the person `bob@example.com` gains shop/web on 443/TCP\nthe person `ada@example.com` loses shop/web on 443/TCP"},
		"the same in capitals":          {forPerson("ada"), forPerson("ADA"), ""},
		"a person under a limit":        {base + limited, forPerson("ada") + "\n" + limited, "the person `ada@example.com` gains shop/web on 443/TCP"},
		"made lasting":                  {policy(until, "x", "{port: 443}"), policy("", "x", "{port: 443}"), "`x` gains shop/web on 443/TCP"},
		"made temporary":                {policy("", "x", "{port: 443}"), policy(until, "x", "{port: 443}"), "`x` keeps shop/web on 443/TCP only until 2027-01-08 18:00 UTC"},
		"already expired":               {base, policy("expiresAt: '2026-01-01T00:00:00Z', ", "x", "{port: 443}"), ""},
		"what it had already":           {base, policy("", "devs", "{port: 443}"), ""},
		"a wider range":                 {policy("", "x", "{port: 80, endPort: 90}"), policy("", "x", "{port: 85, endPort: 95}"), "`x` gains shop/web on 91-95/TCP\n`x` loses shop/web on 80-84/TCP"},
		"every port":                    {base, policy("", "x", "{protocol: All}"), "EVERY PORT `x` gains shop/web on all ports"},
		"everyone":                      {base, policy("", "All", "{port: 443}"), "EVERYONE `All` gains shop/web on 443/TCP"},
		"a Service's new port":          {base, edited("port: 443}]", "port: 443}, {name: admin, port: 9000}]"), "`devs` gains shop/web on 9000/TCP"},
		"a wider address":               {base, edited("192.0.2.1", "192.0.2.0/24"), "`ops` gains shop/db (192.0.2.0/24) on 5432/TCP\nshop/db (192.0.2.0/24) joins the group `data`\nshop/db (192.0.2.1) leaves the group `data`"},
		"an address in 240.0.0.0/4":     {base, edited("192.0.2.1", "240.0.0.1"), "`ops` gains shop/db (240.0.0.1) on 5432/TCP\nshop/db (240.0.0.1) joins the group `data`\n`ops` loses shop/db (192.0.2.1) on 5432/TCP\nshop/db (192.0.2.1) leaves the group `data`"},
		"joining a group":               {base, edited("serviceRef:", "groups: [{name: data}], serviceRef:"), "`ops` gains shop/web on 5432/TCP\nshop/web joins the group `data`"},
		"a renamed policy":              {base, edited("name: dba", "name: admins"), ""},
		"a deleted Service":             {base, edited("kind: Service, metadata: {name: web}", "kind: Service, metadata: {name: other}"), "`devs` loses shop/web on 443/TCP"},
		"without the router's manifest": {"", strings.TrimPrefix(policy("", "devs", "{port: 443}"), router), "`devs` gains shop/web on 443/TCP\n`ops` gains shop/db (192.0.2.1) on 5432/TCP\n`ops` gains the peers of `data` on 5432/TCP\nshop/db (192.0.2.1) joins the group `data`"},
		"an annotation":                 {base, base + "apiVersion: v1, kind: Service, metadata: {name: api, annotations: {netbird.io/network-router: prod, netbird.io/access-from: qa}}, spec: {ports: [{port: 80}]}", "`qa` gains shop/api on 80/TCP"},
		"a route":                       {base, base + fmt.Sprintf(published, "netbird.io/access-from: devs"), "PUBLIC whoever signs in as a member of `devs` gains shop/web at shop.example.com on 443/TCP"},
	} {
		t.Run(name, func(t *testing.T) {
			if difference := cmp.Diff(test.want, accessOf(compareFiles(t, test.from, test.to))); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func TestTheRest(t *testing.T) {
	for to, want := range map[string]string{
		base: "No changes.",
		edited("{dnsZoneRef", "{image: 'other:1', dnsZoneRef"):                            "Deployment shop/networkrouter-prod: 3 pods will roll",
		edited("{dnsZoneRef", "{workloadOverride: {replicas: 5}, dnsZoneRef"):             "scales to 5",
		edited("{dnsZoneRef", "{metric: 5, dnsZoneRef"):                                   "update router entry of NetworkRouter shop/prod: metric from 9999 to 5",
		edited("resourceRef", "", "{group: {name: data}}", "{resourceRef: {name: typo}}"): "NetworkResource shop/typo is not in the input, and is taken to exist",
		router: "NetworkResource shop/web",
	} {
		var page terminal.Page
		if compareFiles(t, base, to).Print(&page); !strings.Contains(page.String(), want) {
			t.Errorf("want %q in:\n%s", want, &page)
		}
	}
}

func TestASuspendedObjectThatLosesAccessHasAProblem(t *testing.T) {
	suspended := edited("serviceRef:", "suspend: true, serviceRef:")
	report := compareFiles(t, base, suspended+"apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {netbird.io/allowed-source-groups: ops}}")
	if len(report.Access) == 0 || !slices.ContainsFunc(report.Problems, func(found Problem) bool {
		return strings.Contains(found.Object, "shop/web") && found.Reason == v1alpha1.ReasonNotPermitted
	}) {
		t.Errorf("got %+v and %+v", report.Access, report.Problems)
	}
}

func TestAMistakeBlocksOnlyTheNewSide(t *testing.T) {
	broken := edited("port: 5432", "port: 99999")
	if _, err := Files(previewtest.New, previewtest.Lines(base), previewtest.Lines(broken)); err == nil || !strings.Contains(err.Error(), "in.yaml:12") {
		t.Errorf("got %v", err)
	}
	if report := compareFiles(t, broken, base); len(report.Access) == 0 || !strings.Contains(report.Notes[0], "in.yaml:12 is left out") {
		t.Errorf("got %+v", report)
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	var out strings.Builder
	if err := compareFiles(t, base, policy("", `"a`+"`"+`](x) @all <b>\n# h"`, "{port: 443}")).WriteMarkdown(&out); err != nil {
		t.Fatal(err)
	}
	if want := "- `` a`](x) @all <b>\\n# h `` gains shop/web on 443/TCP\n"; !strings.Contains(out.String(), want) {
		t.Errorf("want %q in:\n%s", want, &out)
	}
}

func services(count int, group string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "apiVersion: v1, kind: Service, metadata: {name: s%d, annotations: {netbird.io/network-router: prod, netbird.io/access-from: %s}}, spec: {ports: [{port: 80}]}\n", i, group)
	}
	return router + text.String()
}

func TestMarkdownFitsAComment(t *testing.T) {
	var out strings.Builder
	if err := compareFiles(t, router, services(300, strings.Repeat("g", 200))).WriteMarkdown(&out); err != nil || out.Len() > 65_536 || !strings.Contains(out.String(), "more**") {
		t.Errorf("%d bytes, %v", out.Len(), err)
	}
}

func BenchmarkThreeThousandServices(b *testing.B) {
	from, to := services(3000, "devs"), services(3000, "ops")
	for b.Loop() {
		if changes := len(compareFiles(b, from, to).Access); changes != 6000 {
			b.Fatalf("%d changes", changes)
		}
	}
}
