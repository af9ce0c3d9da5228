package status

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
	"github.com/netbird-operator/netbird-operator/test/fakes/kubetest"
)

var manifest = strings.ReplaceAll(`
kind: NetworkRouter, metadata: {name: prod, namespace: vpn, generation: 1}, status: {READY], mode: Rootless, dnsDomain: z.test, peers: [{pod: a, connected: true}, {pod: b}]}
kind: NetworkResource, metadata: {name: web, namespace: shop, generation: 1}, spec: {networkRouterRef: {name: prod, namespace: vpn}, serviceRef: {name: web}}, status: {READY, {type: Reachable, reason: PolicyFound}], addresses: [10.0.0.1], dnsNames: [web.shop.z.test]}
kind: AccessPolicy, metadata: {name: old, namespace: shop, generation: 1}, spec: {expiresAt: '2020-01-01T00:00:00Z', rules: [{from: [{name: "a\eb"}], to: [{resourceRef: {name: web}}], ports: [{port: 22}]}]}, status: {READY]}
kind: NetworkResource, metadata: {name: db, namespace: data, generation: 1}, spec: {networkRouterRef: {name: gone}}, status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False', reason: RouterNotFound}]}
kind: SetupKey, metadata: {name: ci, namespace: data, generation: 2}, status: {READY]}
`, "READY", "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}")

const (
	prod = `NetworkRouter vpn/prod: Ready, Rootless, zone z.test
├─ peer a: connected
├─ ! peer b: not connected
`
	web = `└─ NetworkResource shop/web: Ready, Service web, 10.0.0.1
   ├─ name web.shop.z.test
   ├─ ! access for a\x1bb on 22/TCP, until 2020-01-01T00:00:00Z (AccessPolicy shop/old): it has expired; move spec.expiresAt to grant it again
   └─ access by a policy that is not shown here, such as one made in the dashboard
`
	gone = `NetworkRouter data/gone
├─ ! it does not exist
└─ NetworkResource data/db: not Ready, not routed
   └─ ! RouterNotFound
`
	key = `SetupKey data/ci: not Ready
└─ ! its status describes generation 1, and the spec is at 2; check that the operator runs
`
)

func TestTree(t *testing.T) {
	for name, test := range map[string]struct {
		namespace, want string
		forbidden       []string
	}{
		"every namespace":        {want: gone + "\n" + prod + web + "\n" + key},
		"a router's namespace":   {namespace: "vpn", want: prod + web},
		"a resource's namespace": {namespace: "shop", want: prod + web},
		"an empty namespace":     {namespace: "empty", want: "No NetworkRouter or NetworkResource found. -A shows every namespace.\n"},
		"a tenant": {
			namespace: "shop", forbidden: []string{"NetworkRouter/vpn", "SetupKey"},
			want: "NetworkRouter vpn/prod\n├─ ! you may not read it\n" + web + "\nNot shown, because you may not list them: SetupKey\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := Read(t.Context(), kubetest.Cluster(t, manifest, test.forbidden...), test.namespace, time.Now())
			if err != nil {
				t.Fatal(err)
			}
			var page terminal.Page
			report.Print(&page)
			if diff := cmp.Diff(test.want, page.String()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestNothingReadableIsAnError(t *testing.T) {
	if report, err := Read(t.Context(), kubetest.Cluster(t, manifest, "NetworkRouter/vpn", "NetworkResource/vpn"), "", time.Now()); err == nil {
		t.Errorf("got %+v, want an error", report)
	}
}
