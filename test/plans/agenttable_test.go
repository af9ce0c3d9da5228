package plans_test

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/agenttable"
	"github.com/netbird-operator/netbird-operator/internal/plan/clusterrange"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

func (s *simulation) input() plan.Input {
	in := s.Engine.Input(s.t.Context(), nil)
	in.Account = s.Engine.Account.Snapshot()
	return in
}

func (s *simulation) table() *table.Table {
	built, _ := agenttable.Build(s.input(), objectsOf[*v1alpha1.NetworkRouter](s)[0])
	return built
}

// grantsIn words each as "<policy>: <peers> on <resources> <ports> <deadline>".
func grantsIn(t *table.Table) (lines []string) {
	for _, grant := range t.Grants {
		var peers []string
		for _, group := range grant.Groups {
			peers = append(peers, plan.Each(t.Groups[group], func(peer int32) string {
				return strings.TrimSpace(t.Peers[peer].IPv4.String() + " " + t.Peers[peer].Person)
			})...)
		}
		resources := plan.Each(grant.Resources, func(resource int32) string { return t.Resources[resource].Name })
		lines = append(lines, fmt.Sprint(grant.Policy, ": ", peers, " on ", resources, " ", grant.Ports, " ", grant.Until))
	}
	return lines
}

// Each case starts with the Service db, which ada reaches on 5432 as one of ops.
func TestTheAgentsTable(t *testing.T) {
	t.Parallel()
	const (
		ops  = "AccessPolicy shop/networkresource-db: [100.64.0.1] on [east/shop/db] [{6 5432 5432}] 0"
		toDB = "destinationResource: {id: resource-1, type: host}"
		ssh  = "rules: [{from: [{name: devs}], to: [{resourceRef: {name: db}}], ports: [{port: 22}]}]"
		devs = "AccessPolicy shop/p: [100.64.0.1 100.64.0.2] on [east/shop/db] [{6 22 22}] "
	)
	start := startFrom(t, goldenCases, assertionCases)
	for name, test := range map[string]struct {
		manifests, dashboard string
		// unsettled is done to the cluster, and NetBird is not told.
		unsettled func(*simulation)
		want      []string
	}{
		"a resource's access":  {want: []string{ops}},
		"a deadline":           {manifests: ours("AccessPolicy", "name: p", "expiresAt: '2030-01-02T00:00:00Z', "+ssh), want: []string{ops, devs + "1893542400"}},
		"the dashboard's":      {dashboard: dashboardRule("true", "action: accept, protocol: icmp, sourceResource: {id: laptop-bo, type: peer}, "+toDB), want: []string{ops, "Theirs: [100.64.0.2] on [east/shop/db] [{1 0 0}] 0"}},
		"one that is disabled": {dashboard: dashboardRule("false", "action: accept, protocol: all, sources: [id-devs], "+toDB), want: []string{ops}},
		"one that drops":       {dashboard: dashboardRule("true", "action: drop, protocol: all, sources: [id-ops], "+toDB), want: []string{ops}},
		"a deletion that NetBird has not heard of": {
			manifests: ours("AccessPolicy", "name: p", ssh), unsettled: func(s *simulation) { s.delete("AccessPolicy shop/p") }, want: []string{ops, devs + "1"},
		},
		"one that leaves the policy": {
			manifests: ours("AccessPolicy", "name: p", "deletionPolicy: Orphan, "+ssh), unsettled: func(s *simulation) { s.delete("AccessPolicy shop/p") }, want: []string{ops, devs + "0"},
		},
		"an earlier deadline that it has not heard of": {
			manifests: ours("AccessPolicy", "name: p", "expiresAt: '2030-01-03T00:00:00Z', "+ssh), want: []string{ops, devs + "1893542400"},
			unsettled: func(s *simulation) {
				s.apply(ours("AccessPolicy", "name: p", "expiresAt: '2030-01-02T00:00:00Z', "+ssh))
			},
		},
		"people only for the log": {
			manifests: ours("NetworkRouter", "name: prod, namespace: vpn", "connectionLog: true"), want: []string{strings.Replace(ops, "0.1]", "0.1 ada@example.com]", 1)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start.restarted(t)
			s.apply(test.manifests)
			s.editAccount(test.dashboard)
			if s.settle(); test.unsettled != nil {
				test.unsettled(s)
			}
			NewWithT(t).Expect(grantsIn(s.table())).To(ConsistOf(test.want))
		})
	}
	for _, collection := range []account.Collection{account.Networks, account.Routers, account.Resources, account.Policies, account.Peers} {
		NewWithT(t).Expect(start.restarted(t, collection).table()).To(BeNil(), "without the %s, a table would end every connection", collection)
	}
	NewWithT(t).Expect(grantsIn(start.restarted(t, account.Users, account.Groups).table())).To(ConsistOf(ops))
}

func TestWhichAddressesAServicesNameHas(t *testing.T) {
	t.Parallel()
	start := startFrom(t, goldenCases, assertionCases)
	start.apply(previewtest.File(`apiVersion: v1, kind: Service, metadata: {name: redis}, spec: {clusterIP: None, ports: [{port: 1}]}
		apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: Redis.shop.svc.cluster.local.}
		apiVersion: v1, kind: Service, metadata: {name: rds}, spec: {type: ExternalName, externalName: db.example.com}`))
	start.Cluster.Put(&discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "redis", Labels: map[string]string{discoveryv1.LabelServiceName: "redis"}},
		Endpoints:  []discoveryv1.Endpoint{{Addresses: []string{"10.244.0.1"}, Hostname: new("redis-0")}, {Addresses: []string{"10.244.0.2"}}},
	})
	for name, want := range map[string]string{
		"redis.shop": "[10.244.0.1 10.244.0.2] true", "*.redis.shop": "[10.244.0.1 10.244.0.2] true", "alias.shop": "[10.244.0.1 10.244.0.2] true",
		"redis-0.redis.shop": "[10.244.0.1] true", "10-244-0-2.redis.shop": "[10.244.0.2] true", "*.shop": "[10.96.0.1 10.244.0.1 10.244.0.2] true",
		"db.shop": "[10.96.0.1] true", "gone.shop": "[] true", "rds.shop": "[] false", "*": "[] false",
	} {
		s := start.restarted(t)
		s.apply(ours("NetworkResource", "name: by-name, namespace: vpn", "networkRouterRef: {name: prod}, address: '"+name+".svc.cluster.local'"))
		s.settle()
		resource := s.table().Resources[1]
		NewWithT(t).Expect(fmt.Sprint(resource.Members, resource.Tracked)).To(Equal(want), name)
	}
}

func TestWhatAnExitNodeDoesNotLeadTo(t *testing.T) {
	t.Parallel()
	s := startFrom(t, goldenCases)
	s.apply(previewtest.File("apiVersion: v1, kind: Service, metadata: {name: outer}, spec: {externalIPs: [203.0.113.7], ports: [{port: 1}]}"))
	read := clusterrange.Append(clusterrange.Append(nil, clusterrange.Services, "", "10.96.0.0/16"), clusterrange.Node, "", "172.16.0.11")
	withPodCIDRs := clusterrange.Append(slices.Clone(read), clusterrange.Pods, "", "10.244.1.0/24", "fd00:244:0:1::/64")
	for name, test := range map[string]struct {
		read                     []clusterrange.Range
		unread                   error
		pod, closed, open, guess string
	}{
		"the Nodes tell all": {
			read: withPodCIDRs, pod: "10.244.1.5", open: "10.0.0.1 172.16.0.12 192.0.2.1 2001:db8::1",
			closed: "10.96.3.4 10.244.1.9 10.244.200.1 fd00:244:0:7::1 172.16.0.11 203.0.113.7 169.254.0.1 169.254.255.254 fe80::1 fd00:ec2::1",
		},
		"a pod network of its own":    {read: withPodCIDRs, pod: "192.168.7.5", closed: "192.168.200.1", open: "10.0.0.1", guess: "192.168.0.0/16"},
		"hostNetwork, and no podCIDR": {read: read, pod: "172.16.0.11", closed: "172.16.9.9", open: "192.0.2.1", guess: "172.16.0.0/12"},
		"nothing can be read":         {unread: errUnreadable, pod: "10.244.1.5", closed: "10.0.0.1 172.16.0.1 192.168.0.1 fd00::1", open: "192.0.2.1", guess: "cannot be read"},
	} {
		g := NewWithT(t)
		closed, guess := agenttable.ClusterOf(s.input().Cluster, test.read, test.unread, []corev1.Pod{{Status: corev1.PodStatus{PodIPs: []corev1.PodIP{{IP: test.pod}}}}})
		g.Expect(guess).To(And(ContainSubstring(test.guess), WithTransform(func(text string) bool { return text == "" }, Equal(test.guess == ""))), name)
		for _, text := range strings.Fields(test.closed + " " + test.open) {
			isClosed := slices.ContainsFunc(closed, func(prefix netip.Prefix) bool { return prefix.Contains(netip.MustParseAddr(text)) })
			g.Expect(isClosed).To(Equal(slices.Contains(strings.Fields(test.closed), text)), "%s: %s", name, text)
		}
	}
}

func TestATableThatIsTooLargeLosesItsNamesFirst(t *testing.T) {
	g, large := NewWithT(t), &table.Table{Log: true}
	for i := range 200 {
		large.Peers = append(large.Peers, table.Peer{IPv4: netip.AddrFrom4([4]byte{100, 64, 0, byte(i)}), Person: digest.Of(i)})
	}
	encoded, err := agenttable.Encode(large, len(large.Encode())-1)
	g.Expect(err).To(MatchError(ContainSubstring("names do not fit")))
	g.Expect(table.Decode(encoded)).To(HaveField("Peers", And(HaveLen(200), HaveEach(HaveField("Person", "")))))
	g.Expect(agenttable.Encode(large, 10)).Error().To(MatchError(ContainSubstring("the table does not fit")))
}

func TestObjectsSayWhatTheyLackWithoutAnAgent(t *testing.T) {
	t.Parallel()
	start := startFrom(t, goldenCases, assertionCases)
	start.apply(previewtest.File(`apiVersion: v1, kind: Service, metadata: {name: redis}, spec: {clusterIP: None, selector: {app: redis}, ports: [{port: 1}]}
		kind: NetworkResource, metadata: {name: redis}, spec: {networkRouterRef: {namespace: vpn, name: prod}, serviceRef: {name: redis}}
		kind: NetworkResource, metadata: {name: exit, namespace: vpn}, spec: {networkRouterRef: {name: prod}, address: "::/0"}
		kind: AccessPolicy, metadata: {name: today}, spec: {expiresAt: '2030-01-02T00:00:00Z', rules: [{from: [{name: devs}], to: [{resourceRef: {name: db}}], ports: [{port: 22}]}]}`))
	affected := []string{"NetworkRouter vpn/prod", "NetworkResource shop/redis", "NetworkResource vpn/exit", "AccessPolicy shop/today"}
	for spec, want := range map[string][]string{
		"mode: Privileged": nil, "mode: Rootless": affected,
		"workloadOverride: {podTemplate: {spec: {containers: [{name: router-agent, $patch: delete}]}}}": affected,
	} {
		s := start.restarted(t)
		s.KeepPods = false
		s.apply(ours("NetworkRouter", "name: prod, namespace: vpn", "connectionLog: true, "+spec))
		s.settle()
		var warned []string
		s.Outcomes(func(object plan.Object, last reconcile.Outcome) {
			if slices.ContainsFunc(last.Warnings, func(warning *problem.Problem) bool { return warning.Reason == v1alpha1.ReasonNoAgent }) {
				warned = append(warned, plan.Describe(object))
			}
		})
		NewWithT(t).Expect(warned).To(ConsistOf(want), spec)
	}
}

func TestAnExitNodeLetsOnlyAReverseProxyThroughUnlisted(t *testing.T) {
	t.Parallel()
	s := withController(t, perHost, "kind: NetworkResource, metadata: {namespace: vpn, name: exit}, spec: {networkRouterRef: {name: prod}, address: 0.0.0.0/0}")
	listed, proxy, proxy6, newer := netip.MustParseAddr("100.64.0.1"), netip.MustParseAddr("100.64.9.1"), netip.MustParseAddr("fd42::9"), netip.MustParseAddr("100.64.9.2")
	listedAt := s.input().Account.ReadAt(account.Peers)
	sightings := agenttable.Sightings{}.After([]netip.Addr{listed, proxy, proxy6}, listedAt.Add(-time.Second)).After([]netip.Addr{proxy, newer}, listedAt)

	built := s.table()
	same(t, "the listing that is awaited", agenttable.AddProxies(built, s.input().Account, sightings), listedAt)
	built.Cluster = []netip.Prefix{netip.MustParsePrefix("10.96.0.0/16")}
	for flow, want := range map[[2]netip.Addr]table.Cause{
		{proxy, netip.MustParseAddr("10.96.0.1")}: "", {proxy, netip.MustParseAddr("10.96.0.2")}: table.InsideCluster,
		{listed, netip.MustParseAddr("10.96.0.1")}: table.InsideCluster, {newer, netip.MustParseAddr("10.96.0.1")}: table.InsideCluster,
	} {
		same(t, fmt.Sprint(flow), table.NewRules(built, nil).Ends(table.Flow{Source: flow[0], Destination: flow[1], Protocol: table.TCP, Port: 443}, s.Now), want)
	}

	remembered := agenttable.SightingsIn(built, s.Now)
	same(t, "after a restart", plan.Sorted(plan.TextsOf(slices.Collect(maps.Keys(remembered.After(nil, s.Now.Add(time.Minute)))))), []string{"100.64.9.1", "fd42::9"})
	same(t, "unreported for long", len(remembered.After(nil, s.Now.Add(10*time.Minute))), 0)
}
