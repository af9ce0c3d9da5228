package status

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
	"github.com/netbird-operator/netbird-operator/test/fakes/kubetest"
)

var workloads = strings.ReplaceAll(`
kind: NetworkRouter, metadata: {name: prod, namespace: vpn, generation: 1}, status: {READY, egress: {peers: [{pod: a, connected: true}]}}
kind: NetworkEgress, metadata: {name: db, namespace: shop, generation: 1}, spec: {networkRouterRef: {name: prod, namespace: vpn}, target: {fqdn: {hostname: db.test}}, ports: [{port: 5432}, {port: 53, protocol: UDP}]}, status: {READY, groupName: out}
kind: ClusterProxy, metadata: {name: api, namespace: vpn, generation: 1}, spec: {clusterName: eu}, status: {READY, peers: [{pod: b}]}
kind: SidecarProfile, metadata: {name: web, namespace: apps, generation: 1}, status: {READY, secretName: key, connectedPeers: 2}
`, "READY", "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]")

func TestWorkloadsAsPeers(t *testing.T) {
	const (
		egress = `NetworkRouter vpn/prod: Ready
├─ egress peer a: connected
└─ NetworkEgress shop/db: Ready, to db.test on 5432/TCP, 53/UDP, from group out
`
		proxy   = "ClusterProxy vpn/api: Ready, cluster eu\n└─ ! peer b: not connected\n"
		profile = "SidecarProfile apps/web: Ready, key in Secret key, 2 connected\n"
	)
	for namespace, want := range map[string]string{"": egress + "\n" + proxy + "\n" + profile, "vpn": egress + "\n" + proxy, "shop": egress, "apps": profile} {
		report, err := Read(t.Context(), kubetest.Cluster(t, workloads), namespace, time.Now())
		var page terminal.Page
		report.Print(&page)
		if diff := cmp.Diff(want, page.String()); diff != "" || err != nil {
			t.Errorf("in %q: %v\n%s", namespace, err, diff)
		}
	}
}

func TestARouteThatIsNotPublished(t *testing.T) {
	const route = "kind: PublishedRoute, metadata: {name: web, namespace: shop, generation: 1}, " +
		"status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False', reason: NoProxy, message: none}]}"
	report, err := Read(t.Context(), kubetest.Cluster(t, route), "shop", time.Now())
	want := []Object{{Kind: "PublishedRoute", Namespace: "shop", Name: "web", Problems: []string{"NoProxy: none"}}}
	if diff := cmp.Diff(want, report.Others); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestOfficesAndHosts(t *testing.T) {
	objects := strings.ReplaceAll(`
kind: NetworkRouter, metadata: {name: office, namespace: vpn, generation: 1}, spec: {existingPeers: {}}, status: {READY, connectedPeers: 2, existingPeerGroups: [{id: a, name: gateways}]}
kind: NetworkResource, metadata: {name: edge, namespace: vpn, generation: 1}, spec: {networkRouterRef: {name: office}}, status: {READY, addresses: [10.0.0.1], hostnames: [HOSTS]}
kind: ReverseProxy, metadata: {name: apps, namespace: vpn, generation: 1}, spec: {domain: apps.test}, status: {READY, readyReplicas: 3}
`, "READY", "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]")
	const host = "{name: a.apps.test, route: {kind: Ingress, namespace: shop, name: a}, accessFrom: [devs], serviceID: s},"
	report, err := Read(t.Context(), kubetest.Cluster(t, strings.Replace(objects, "HOSTS", "{name: unserved.test}, "+strings.Repeat(host, maxNames+2), 1)), "", time.Now())
	var page terminal.Page
	report.Print(&page)
	want := `NetworkRouter vpn/office: Ready
├─ existing peers of gateways: 2 connected
└─ NetworkResource vpn/edge: Ready, 10.0.0.1
` + strings.Repeat("   ├─ host a.apps.test for devs (Ingress shop/a)\n", maxNames) + `   └─ and 2 more, which -o json lists

ReverseProxy vpn/apps: Ready, apps.test, for peers only, 3 connected
`
	if diff := cmp.Diff(want, page.String()); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}
