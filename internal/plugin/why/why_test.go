package why

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plugin/kube/kubetest"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

// working lets devs reach shop/web on 443/TCP. Each capitalised word is a place for a case to edit.
const working = `
apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}, ADDRESS, ports: [{name: https, port: 443, TARGET}, {name: dns, port: 53, protocol: UDP}]}
apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web, namespace: shop, labels: {kubernetes.io/service-name: web}}, ports: [{name: https, port: 8443}, {name: dns, port: 53}], endpoints: [{conditions: {ready: true}}]
kind: NetworkRouter, metadata: {name: prod, namespace: vpn, generation: 1}, spec: {dnsZoneRef: {name: z.test}}, status: {READY, networkID: net, routingPeerID: entry, connectedPeers: 2}
kind: DNSZone, metadata: {name: z, namespace: vpn, generation: 1}, spec: {domain: z.test, distributionGroups: [AUDIENCE]}, status: {READY, zoneID: zone, ownership: Owned}
kind: Group, metadata: {name: team, namespace: shop, generation: 1}, spec: {name: devs}, status: {READY, groupID: id-devs}
kind: NetworkResource, metadata: {name: web, namespace: shop, generation: 1}, spec: {networkRouterRef: {name: prod, namespace: vpn}, serviceRef: {name: web}, groups: [{name: sites}]}, status: {RESOURCE, addresses: [10.0.0.1], groupIDs: [id-sites], records: [{id: r, zoneID: zone, name: web.shop.z.test, content: 10.0.0.1}]}
kind: AccessPolicy, metadata: {name: p, namespace: shop, generation: 1}, spec: {rules: [{from: [FROM], to: [TO], ports: [PORTS]}]}, status: {POLICY, enabledPolicies: 1}
`

const (
	ready   = "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]"
	unready = "observedGeneration: 1, conditions: [{type: Ready, status: 'False', reason: GroupNotFound, message: no such group}]"
	second  = "kind: NetworkResource, metadata: {name: a, namespace: shop, generation: 1}, status: {" + ready + ", addresses: [ROUTED]}, spec: {networkRouterRef: {name: prod, namespace: vpn}, "
)

var defaults = strings.NewReplacer("READY", ready, "RESOURCE", ready, "POLICY", ready, "ADDRESS", "clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1]",
	"TARGET", "targetPort: 8443", "AUDIENCE", "{name: All}", "FROM", "{name: devs}", "TO", "{resourceRef: {name: web}}", "PORTS", "{port: 443}", "ROUTED", "10.0.0.1")

type edits = []string

var chains = map[string]struct {
	edits             edits
	more, group, port string
	forbidden         []string
	verdict           Verdict
	says              string
}{
	"a working chain":       {group: "devs", verdict: Reachable, says: "none of these opens 53/UDP"},
	"any group":             {verdict: Reachable, says: "lets in devs on 443/TCP"},
	"a port's name":         {group: "devs", port: "https", verdict: Reachable},
	"a closed port":         {group: "devs", port: "53", verdict: ProbablyUnreachable, says: "no AccessPolicy lets in devs on 53/UDP"},
	"the other protocol":    {port: "443/udp", verdict: Unreachable, says: "link: service"},
	"a range":               {edits: edits{"PORTS", "{protocol: UDP, port: 50, endPort: 53}"}, port: "udp/53", verdict: Reachable},
	"all protocols":         {edits: edits{"PORTS", "{protocol: All}"}, port: "dns", verdict: Reachable},
	"only a foreign port":   {edits: edits{"PORTS", "{port: 8443}"}, verdict: ProbablyUnreachable, says: "there is access for devs on 8443/TCP"},
	"another group":         {group: "ops", verdict: ProbablyUnreachable, says: "dashboard still might"},
	"a group's id":          {group: "id-devs", verdict: Reachable},
	"from All":              {edits: edits{"FROM", "{name: All}"}, group: "ops", verdict: Reachable},
	"from a localRef":       {edits: edits{"FROM", "{localRef: {name: team}}"}, group: "devs", verdict: Reachable},
	"from a known id":       {edits: edits{"FROM", "{id: id-devs}"}, group: "devs", verdict: Reachable},
	"from an unknown id":    {edits: edits{"FROM", "{id: id-x}"}, group: "ops", verdict: Unknown, says: "Not checked: policy"},
	"from the very id":      {edits: edits{"FROM", "{id: id-x}"}, group: "id-x", verdict: Reachable},
	"to a group by name":    {edits: edits{"TO", "{group: {name: sites}}"}, verdict: Reachable},
	"to a group by id":      {edits: edits{"TO", "{group: {id: id-sites}}"}, verdict: Reachable},
	"to another group":      {edits: edits{"TO", "{group: {localRef: {name: team}}}"}, verdict: ProbablyUnreachable},
	"to a group not joined": {edits: edits{"TO", "{group: {name: sites}}", "RESOURCE", unready}, verdict: Unknown},
	"an expired policy":     {edits: edits{"{rules:", "{expiresAt: '2029-12-31T23:59:59Z', rules:"}, verdict: ProbablyUnreachable, says: "it has expired"},
	"a policy to expire":    {edits: edits{"{rules:", "{expiresAt: '2030-01-01T00:00:01Z', rules:"}, verdict: Reachable, says: "until 2030-01-01T00:00:01Z"},
	"a partial policy":      {edits: edits{"POLICY", unready}, verdict: Unknown, says: "only a part"},
	"a disabled policy":     {edits: edits{"POLICY, enabledPolicies: 1", unready}, verdict: ProbablyUnreachable, says: "not in force: GroupNotFound: no such group"},
	"a stale policy":        {edits: edits{"name: p, namespace: shop, generation: 1", "name: p, namespace: shop, generation: 2"}, verdict: Unknown, says: "generation 1"},
	"a posture check":       {edits: edits{"ports: [PORTS]", "ports: [{port: 443}], postureChecks: [{name: managed}]"}, verdict: Unknown, says: "if the peer passes managed"},
	"a kept router": {
		edits:   edits{"{name: prod, namespace: vpn}, serviceRef", "{name: prdo}, serviceRef", "RESOURCE", "keptRouterRef: {name: prod, namespace: vpn}, " + unready},
		verdict: Reachable, says: "NetworkRouter vpn/prod routes",
	},
	"a missing optional group": {
		edits:   edits{"FROM", "{name: devs, optional: true}", "POLICY", "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}, {type: Warning, status: 'True', reason: OptionalGroupMissing}]"},
		verdict: Unknown, says: "OptionalGroupMissing",
	},
	"no policy, by the operator's word": {
		edits:   edits{"TO", "{resourceRef: {name: other}}", "RESOURCE", "observedGeneration: 1, conditions: [{type: Reachable, status: 'False', reason: NoPolicy}]"},
		verdict: Unreachable, says: "link: policy",
	},
	"an unsynced resource": {edits: edits{"RESOURCE", "observedGeneration: 1, conditions: [{type: Synced, status: 'False', reason: TokenInvalid}]"}, verdict: Unknown, says: "TokenInvalid"},
	"a withdrawn resource": {
		edits:   edits{"RESOURCE, addresses: [10.0.0.1]", "observedGeneration: 1, conditions: [{type: Ready, status: 'False', reason: NotPermitted, message: \"a\\e[2J\\nb\"}]"},
		verdict: Unreachable, says: `Fix: NotPermitted: a\x1b[2J\nb`,
	},
	"an unreported resource": {edits: edits{"RESOURCE, addresses: [10.0.0.1]", "observedGeneration: -1"}, verdict: ProbablyUnreachable, says: "has not reported"},
	"a new cluster IP":       {edits: edits{"ADDRESS", "clusterIP: 10.0.0.2, clusterIPs: [10.0.0.2]"}, verdict: Unreachable, says: "but the Service is at 10.0.0.2"},
	"a virtual address": {
		edits: edits{"ADDRESS", "clusterIP: 10.0.0.2, clusterIPs: [10.0.0.2]", "addresses: [10.0.0.1]", "addresses: [10.0.0.1], virtualAddresses: [10.0.0.1]"}, verdict: Reachable, says: "routes 10.0.0.1",
	},
	"no ready endpoint":         {edits: edits{"ready: true", "ready: false"}, verdict: Unreachable, says: "link: endpoints"},
	"no endpoint for the port":  {edits: edits{"{name: https, port: 8443}, ", ""}, port: "443", verdict: Unreachable, says: "link: endpoints"},
	"headless, at its own port": {edits: edits{"ADDRESS", "clusterIP: None"}, port: "443", verdict: ProbablyUnreachable, says: "pods' own ports (8443/TCP, 53/UDP)"},
	"headless, a named target":  {edits: edits{"ADDRESS", "clusterIP: None", "TARGET", "targetPort: tls", "PORTS", "{port: 8443}"}, port: "https", verdict: Reachable},
	"ExternalName, any port":    {edits: edits{"ADDRESS", "type: ExternalName, externalName: db.test", "ready: true", "ready: false", "PORTS", "{port: 5432}"}, port: "5432", verdict: Reachable, says: "db.test"},
	"no connected peer":         {edits: edits{"connectedPeers: 2", "connectedPeers: 0"}, verdict: Unreachable, says: "link: peers"},
	"no zone wanted":            {edits: edits{"dnsZoneRef: {name: z.test}", "", "{id: r, ", "{"}, verdict: Reachable, says: "peers use its address"},
	"no record":                 {edits: edits{"{id: r, ", "{"}, verdict: Unreachable, says: "link: zone"},
	"a zone for others":         {edits: edits{"AUDIENCE", "{name: ops}"}, verdict: Unreachable, says: "goes to ops, not to devs"},
	"a borrowed zone":           {edits: edits{"Owned", "Borrowed"}, verdict: Unknown, says: "Not checked: distribution"},
	"the better of two":         {more: second + "serviceRef: {name: web}}", verdict: Reachable, says: "Another path, through NetworkResource shop/a"},
	"a range that holds it":     {more: second + "address: 10.0.0.0/16}", edits: edits{"ROUTED", "10.0.0.0/16", "TO", "{resourceRef: {name: a}}"}, verdict: Reachable, says: "shop/a routes 10.0.0.0/16"},
	"a range beside it":         {more: second + "address: 10.1.0.0/16}", edits: edits{"TO", "{resourceRef: {name: a}}"}, verdict: ProbablyUnreachable},
	"forbidden resources":       {forbidden: []string{"NetworkResource"}, verdict: Unknown, says: "Not checked: resource"},
	"forbidden policies":        {forbidden: []string{"AccessPolicy"}, verdict: Unknown, says: "Not checked: policy"},
	"a forbidden Service":       {forbidden: []string{"Service", "EndpointSlice"}, verdict: Unknown, says: "Not checked: service, endpoints"},
}

func TestAskWithoutAToken(t *testing.T) {
	for name, test := range chains {
		t.Run(name, func(t *testing.T) {
			manifest := defaults.Replace(strings.NewReplacer(test.edits...).Replace(working + test.more))
			port, err := ParsePort(test.port)
			if err != nil {
				t.Fatal(err)
			}
			question := Question{Service: types.NamespacedName{Namespace: "shop", Name: "web"}, Group: test.group, Port: port}
			report, err := Ask(t.Context(), kubetest.Cluster(t, manifest, test.forbidden...), nil, question, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
			if err != nil {
				t.Fatal(err)
			}
			var page terminal.Page
			report.Print(&page)
			if report.Verdict != test.verdict || !strings.Contains(page.String(), test.says) {
				t.Errorf("want %s, saying %q; got %s:\n%s", test.verdict, test.says, report.Verdict, &page)
			}
			if report.FirstBroken != nil && report.FirstBroken.Fix == "" {
				t.Errorf("no fix for %+v", report.FirstBroken)
			}
		})
	}
}
