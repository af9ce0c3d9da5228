package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/diff"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("diff, over random edits of every kind, predicts the operator's writes", func() {
	It("with seed 1", func() { runPredictions(1, 6) })
	for _, seed := range soakSeeds() {
		It(fmt.Sprint("at length, with SOAK_SEED=", seed), Label("soak"), func() { runPredictions(seed, 20) })
	}
})

var _ = Describe("diff predicts the operator's writes", func() {
	const (
		web    = testenv.ViaProd + ", serviceRef: {name: web}"
		forOps = "rules: [{from: [{name: ops}]" + toDatabase + "[{port: 5432}]}]"
	)

	It("with address ranges, and none for a range over the cluster's own", func() {
		p := startPredictions()
		p.expectPredicted(firstVariants())
		Expect(p.edit("NetworkRouter", "prod", inProdZone+", addressRanges: [10.96.0.0/16]").Problems).To(ContainElement(HaveField("Reason", v1alpha1.ReasonAddressRangeUnusable)))
		Expect(p.edit("NetworkRouter", "prod", inProdZone+", addressRanges: [198.18.77.0/24]").Writes).To(ContainElement(HaveField("Kind", "resource")))
	})

	It("under suspension, under narrower limits, and for an orphan", func() {
		p := startPredictions()
		p.expectPredicted(firstVariants())

		By("a suspended object gains nothing")
		Expect(p.edit("NetworkResource", "web", web+", suspend: true, dnsAliases: [www], access: [{from: [{name: devs}]}]").Writes).To(BeEmpty())

		By("an object that is deleted with the Orphan policy takes nothing with it")
		p.edit("AccessPolicy", "oncall", "deletionPolicy: Orphan, "+forOps)
		Expect(p.edit("AccessPolicy", "oncall", "").Writes).To(BeEmpty())

		By("the namespace's limits hold for them both")
		p.whileStopped = func() { p.env.Allow(v1alpha1.AllowedSourceGroupsAnnotation, "guests") }
		Expect(p.expectPredicted(p.current).Access).To(ContainElements(
			HaveField("Text", MatchRegexp("`devs` loses .*/web")), HaveField("Text", MatchRegexp("`ops` loses .*/db")),
		))
	})
})

var _ = Describe("diff against a cluster", func() {
	It("compares bindings and releases with the cluster's own", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		env.Declare("ClusterProxy", "api", "clusterName: prod, serviceAccountName: default, workloadOverride: {replicas: 1}, access: [{from: [{name: devs}]}]")
		binding := func(groups string) string {
			return "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: vpn}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}, subjects: [" + groups + "]}"
		}
		const devs, ops = "{kind: Group, name: 'netbird:devs'}", "{kind: Group, name: 'netbird:ops'}"
		env.Apply(binding(devs))
		env.ClusterProxy("api").WaitReady()
		reviewer := env.PluginWithToken(env.PluginReader("reviewer", env.Namespace))
		review := func(manifest string) testenv.PluginResult {
			return reviewer.Pipe(manifest, "diff", "-f", "-", "--prune=false", "--cluster-name", testenv.ClusterName)
		}
		Expect(review(binding(devs))).To(exitsSaying(1, "Changed, effect not judged", "no version of it that you may read"))

		env.Kubectl("create", "role", "bindings", "--resource=rolebindings", "--verb=get")
		env.Kubectl("create", "rolebinding", "bindings", "--role=bindings", "--serviceaccount="+env.Namespace+":reviewer")
		Eventually(review).WithArguments(binding(devs)).Should(exitsSaying(0, "No changes."))
		Expect(review(binding(devs + ", " + ops))).To(exitsSaying(1, "Access\n  `ops` gains the ClusterRole edit in namespace "+env.Namespace+", through the API proxy\n"))
		Expect(review("{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a}, spec: {values: {annotations: {netbird.io/access-from: All}}}}")).To(
			exitsSaying(1, "HelmRelease a: it is new, and it mentions netbird.io"))
	})
})

// variantsOf returns the forms that an object takes. An empty spec stands for its absence.
func variantsOf(kind, name string, specs ...string) (variants []string) {
	for _, spec := range specs {
		if variants = append(variants, ""); spec != "" {
			variants[len(variants)-1] = testenv.Manifest(kind, name, spec)
		}
	}
	return variants
}

func annotatedService(annotations string) string {
	return "---\n{apiVersion: v1, kind: Service, metadata: {name: shop, annotations: {" + annotations + "}}, spec: {ports: [{port: 80, name: http}, {port: 53, name: dns, protocol: UDP}]}}\n"
}

func publishedRoute(annotations, host string) string {
	return "---\n{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: site, annotations: {" + annotations + "}}, spec: {parentRefs: [{name: internet}], " +
		"hostnames: [" + host + "." + testenv.ProxyDomain + "], rules: [{backendRefs: [{name: site, port: 80}]}]}}\n"
}

func tcpRouteFor(group string) string {
	return "---\n{apiVersion: gateway.networking.k8s.io/v1, kind: TCPRoute, metadata: {name: cache, annotations: {netbird.io/access-from: " + group + "}}, " +
		"spec: {parentRefs: [{name: vpn}], rules: [{backendRefs: [{name: cache, port: 6379}]}]}}\n"
}

const (
	inProdZone = "dnsZoneRef: {name: " + testenv.ZoneDomain + "}, workloadOverride: {replicas: 1}"
	toDatabase = ", to: [{resourceRef: {name: db}}], ports: "

	corpLookups  = "domains: [corp.example], servers: [{address: 192.168.10.53}], distributionGroups: "
	appsProxy    = "domain: apps.example, tlsSecretRef: {name: tls}, workloadOverride: {replicas: 1}"
	forIngresses = testenv.ViaProd + ", serviceRef: {name: traefik}, hostnamesFrom: [{ingressClassName: internal}], access: [{from: [{name: devs}]}]"
)

var predictedObjects = [][]string{
	variantsOf("NetworkRouter", "prod", inProdZone, inProdZone+", metric: 5", inProdZone+", image: registry.example/netbird:2"),
	variantsOf("DNSZone", "prod", "domain: "+testenv.ZoneDomain+", distributionGroups: [{name: All}]", "domain: "+testenv.ZoneDomain+", distributionGroups: [{name: devs}, {name: ops}]"),
	variantsOf("Group", "team", "name: team"),
	variantsOf("Group", "spare", "name: spare", "name: renamed", ""),
	variantsOf("Service", "web", "ports: [{name: https, port: 443}]", "ports: [{name: https, port: 443}, {name: dns, port: 53, protocol: UDP}]"),
	variantsOf("NetworkResource", "web", testenv.ViaProd+", serviceRef: {name: web}, access: [{from: [{name: devs}]}]", testenv.ViaProd+", serviceRef: {name: web}, dnsAliases: [www]",
		testenv.ViaProd+", serviceRef: {name: web}, groups: [{localRef: {name: team}}], access: [{from: [{name: ops}], ports: [{port: 443}]}]", ""),
	variantsOf("Service", "site", "ports: [{port: 80}]"),
	variantsOf("NetworkResource", "db", testenv.ViaProd+", address: 192.0.2.1", testenv.ViaProd+", address: 192.0.2.0/24", testenv.ViaProd+", address: db.example.com", ""),
	variantsOf("AccessPolicy", "oncall", "rules: [{from: [{name: ops}]"+toDatabase+"[{port: 5432}]}]", "rules: [{from: [{name: ops}, {name: guests}]"+toDatabase+"[{port: 22}, {protocol: ICMP}]}]",
		"expiresAt: '2020-01-01T00:00:00Z', rules: [{from: [{name: ops}]"+toDatabase+"[{port: 5432}]}]", "rules: [{from: [{name: absent}]"+toDatabase+"[{port: 5432}]}]", ""),
	variantsOf("AccessAssertion", "db", "expect: [{to: {resourceRef: {name: db}}, onlyFrom: [{name: ops}]}]", "expect: [{to: {resourceRef: {name: db}}, notFrom: [{name: devs}]}]", ""),
	variantsOf("SetupKey", "ci", "name: ci, ephemeral: true", "name: ci, ephemeral: true, autoGroups: [{localRef: {name: team}}]", ""),
	variantsOf("SidecarProfile", "app", "setupKeyRef: {name: ci}, podSelector: {matchLabels: {app: none}}", ""),
	variantsOf("ClusterProxy", "api", "clusterName: prod, serviceAccountName: default, workloadOverride: {replicas: 1}, access: [{from: [{name: devs}]}]",
		"clusterName: prod, serviceAccountName: default, workloadOverride: {replicas: 1}, access: [{from: [{name: ops}]}]", ""),
	variantsOf("NetworkEgress", "out", testenv.ViaProd+", target: {fqdn: {hostname: db.netbird.cloud}}, ports: [{name: sql, port: 5432}]", ""),
	{annotatedService("netbird.io/network-router: prod, netbird.io/access-from: devs"), annotatedService("netbird.io/network-router: prod, netbird.io/access-from: ops, netbird.io/access-ports: dns"), annotatedService("")},
	{"---\n{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: internet}, spec: {gatewayClassName: netbird-public, listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1}]}}\n"},
	{"---\n{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: vpn}, spec: {gatewayClassName: netbird-private, listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1}]}}\n"},
	variantsOf("Service", "cache", "ports: [{port: 6379}]"),
	variantsOf("NetworkRouter", "office", "existingPeers: {groups: [{name: ops}]}", "existingPeers: {groups: [{name: devs}, {name: ops}]}", ""),
	variantsOf("NameserverGroup", "corp", corpLookups+"[{name: devs}]", corpLookups+"[{name: ops}], searchDomains: true", ""),
	variantsOf("ReverseProxy", "apps", appsProxy, appsProxy+", public: {type: ClusterIP}", ""),
	variantsOf("Service", "traefik", "selector: {app: traefik}, ports: [{port: 443}]"),
	variantsOf("NetworkResource", "traefik", forIngresses, forIngresses+", hostAccess: PerHost", ""),
	{testenv.IngressManifest("docs", "", "docs."+testenv.ZoneDomain), testenv.IngressManifest("docs", "", "help."+testenv.ZoneDomain), ""},
	{testenv.IngressManifest("crm", "", "crm."+testenv.ProxyDomain), testenv.IngressManifest("crm", "netbird.io/access-from: ops", "crm."+testenv.ProxyDomain), ""},
	{tcpRouteFor("devs"), tcpRouteFor("ops"), ""},
	{publishedRoute("", "shop"), publishedRoute("netbird.io/access-from: devs", "shop"), publishedRoute("netbird.io/access-from: devs", "store"), ""},
}

func firstVariants() []string {
	return plan.Each(predictedObjects, func(variants []string) string { return variants[0] })
}

func runPredictions(seed uint64, rounds int) {
	p, random := startPredictions(), rand.New(rand.NewPCG(seed, 0))
	p.expectPredicted(firstVariants())
	for _, blank := range kinds.All.Blanks() {
		groupKind := testenv.Must(p.env.Client.GroupVersionKindFor(blank)).GroupKind()
		Expect(p.env.Kubectl("get", strings.ToLower(groupKind.String()), "-o", "name")).NotTo(BeEmpty(), "predictedObjects should lead to a %s", groupKind)
	}
	for round := 1; round < rounds; round++ {
		By(fmt.Sprint("round ", round))
		next := slices.Clone(p.current)
		for i, variants := range predictedObjects {
			if random.IntN(3) == 0 {
				next[i] = variants[random.IntN(len(variants))]
			}
		}
		p.expectPredicted(next)
	}
}

const gatewayFlag = "--gateway-api-enabled"

// predictions has one manifest for each of predictedObjects.
type predictions struct {
	env          *testenv.Env
	reviewer     testenv.PluginUser
	current      []string
	whileStopped func()
}

func startPredictions() *predictions {
	env := testenv.NewWithGroups(testenv.Options{Operator: func(o *operator.Options) { *o = withArgs(*o, gatewayFlag, "--webhook-bind-address=0") }})
	env.Allow(v1alpha1.AllowedAddressesAnnotation, "*")
	for _, class := range []string{"netbird-public", "netbird-private"} {
		env.Applyf("{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: %s}, spec: {controllerName: gateway.netbird.io/controller}}", class)
	}
	Expect(env.NetBird.SetProxy(env.Ctx, netbirdserver.Proxy{Address: testenv.ProxyDomain, Connected: true, Private: true})).To(Succeed())
	env.PutCertificate("tls", "*.apps.example")
	// Beyond its namespace, the reviewer sees only the cluster's addresses: the other namespaces are those of other specs.
	env.LetReadInCluster("reviewer", "nodes", "servicecidrs")
	return &predictions{env: env, reviewer: env.PluginWithToken(env.PluginReader("reviewer", env.Namespace)), current: make([]string, len(predictedObjects)), whileStopped: func() {}}
}

func (p *predictions) review(manifests []string) testenv.PluginResult {
	return p.reviewer.Pipe(p.env.Expand(strings.Join(manifests, "")), "diff", "-f", "-", "-o", "json", "--cluster-name", testenv.ClusterName, gatewayFlag)
}

// edit gives one object another spec, or deletes it.
func (p *predictions) edit(kind, name, spec string) diff.Report {
	GinkgoHelper()
	next := slices.Clone(p.current)
	i := slices.IndexFunc(next, func(manifest string) bool {
		return manifest != "" && slices.ContainsFunc(testenv.Must(cluster.Decode(p.env.Expand(manifest))), func(object *unstructured.Unstructured) bool {
			return object.GetKind() == kind && object.GetName() == name
		})
	})
	next[i] = variantsOf(kind, name, spec)[0]
	return p.expectPredicted(next)
}

// expectPredicted applies the manifests, and returns what diff said of them beforehand.
func (p *predictions) expectPredicted(next []string) diff.Report {
	GinkgoHelper()
	// The operator must not see a half of the edit.
	p.env.StopOperator()
	p.whileStopped()
	report, predicted := testenv.DecodeReport[diff.Report](p.review(next)), []string{}
	for _, write := range report.Writes {
		predicted = append(predicted, strings.TrimSpace(fmt.Sprint(write.Verb, " ", regexp.MustCompile(`^\w+ record`).ReplaceAllString(write.Kind, "record"), " ", write.ID)))
	}

	before := idsIn(p.env)
	p.env.Proxy.ResetRequests()
	for i := range next {
		if next[i] == "" && p.current[i] != "" {
			p.env.Delete(p.current[i])
		}
	}
	p.current = next
	p.env.Apply(strings.Join(next, ""))
	p.env.StartOperator()
	Eventually(p.review).WithArguments(next).Should(HaveField("Status", 0), "diff should be empty at rest")
	p.env.WaitIdle()
	Expect(netWrites(p.env, before)).To(ConsistOf(predicted))
	return report
}

// idsIn returns the kind of each object in NetBird, but for peers.
func idsIn(env *testenv.Env) map[string]string {
	kindOf := map[string]string{}
	for route, kind := range map[string]string{
		"groups": "group", "networks": "network", "networks/routers": "router entry", "networks/resources": "resource", "setup-keys": "setup key",
		"dns/zones": "zone", "policies": "policy", "reverse-proxies/services": "reverse-proxy service",
		"dns/nameservers": "nameserver group", "reverse-proxies/proxy-tokens": "reverse-proxy token",
	} {
		request := testenv.Must(http.NewRequestWithContext(env.Ctx, http.MethodGet, env.NetBird.URL+"/api/"+route, nil))
		request.Header.Set("Authorization", "Token "+env.NetBird.Token)
		reply, err := http.DefaultClient.Do(request)
		Expect(err).NotTo(HaveOccurred())
		var rows []struct {
			ID      string
			Revoked bool
			Records []struct{ ID string }
		}
		Expect(json.NewDecoder(reply.Body).Decode(&rows)).To(Succeed(), route)
		Expect(reply.Body.Close()).To(Succeed())
		for _, row := range rows {
			if !row.Revoked || kind != "reverse-proxy token" {
				kindOf[row.ID] = kind
			}
			for _, record := range row.Records {
				kindOf[record.ID] = "record"
			}
		}
	}
	return kindOf
}

// netWrites has one entry for each object: its create or its deletion, or else that it was written.
func netWrites(env *testenv.Env, before map[string]string) (writes []string) {
	after, written := idsIn(env), map[string]bool{}
	for _, request := range env.Proxy.Requests().Writes() {
		written[path.Base(request.Path)] = written[path.Base(request.Path)] || request.Status == http.StatusOK
	}
	for _, id := range slices.Sorted(maps.Keys(before)) {
		if after[id] == "" {
			writes = append(writes, "delete "+before[id]+" "+id)
		} else if written[id] {
			writes = append(writes, "update "+before[id]+" "+id)
		}
	}
	for id, kind := range after {
		if before[id] == "" {
			writes = append(writes, "create "+kind)
		}
	}
	return writes
}
