package e2e_test

import (
	"math"
	"net/http"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// networksManifest has ingress controllers, a StatefulSet, an office and a reverse proxy. Each <a|b> is before and after the update.
var networksManifest = strings.Join([]string{
	testenv.Manifest("DNSZone", "prod", "domain: prod.test, distributionGroups: [{name: All}]"),
	testenv.Manifest("NetworkRouter", "prod", testenv.OnePod+", dnsZoneRef: {name: prod.test}"),
	testenv.Manifest("NetworkRouter", "office", "metric: 10, existingPeers: {groups: [{name: gateways}<|, {name: spares}>]}"),
	testenv.Manifest("NetworkResource", "lan", "networkRouterRef: {name: office}, address: 192.168.10.0/24, access: [{from: [{name: devs}], ports: [{port: 53, protocol: UDP}]}]"),
	testenv.Manifest("NameserverGroup", "corp", "domains: [corp.example<|, lab.example>], servers: [{address: 192.168.10.53}], distributionGroups: [{name: devs}]"),
	testenv.Manifest("ReverseProxy", "apps", appsProxy),
	testenv.Manifest("Service", "shared", "selector: {app: shared}, ports: [{port: 443}]"),
	testenv.Manifest("NetworkResource", "shared", testenv.ViaProd+", serviceRef: {name: shared}, hostnamesFrom: [{ingressClassName: shared}], access: [{from: [{name: devs}]}]"),
	strings.Replace(testenv.IngressManifest("docs", "", "<docs|help>.prod.test"), "internal", "shared", 1),
	testenv.Manifest("Service", "traefik", "selector: {app: traefik}, ports: [{port: 443}]"),
	testenv.Manifest("NetworkResource", "traefik", forIngresses+", hostAccess: PerHost"),
	testenv.IngressManifest("wiki", "", "<wiki|blog>.apps.example"),
	testenv.IngressManifest("crm", "netbird.io/access-from: <guests|ops>", "crm.apps.example"),
	testenv.Manifest("Service", "db", "clusterIP: None, selector: {app: db}, ports: [{port: 5432}]"),
	testenv.Manifest("NetworkResource", "db", testenv.ViaProd+", serviceRef: {name: db}, access: [{from: [{name: ops}]}]"),
	`---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {serviceName: db, replicas: <1|2>, selector: {matchLabels: {app: db}},
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}}}
`}, "")

const networksInNetBird = `
entry for gateways<|+spares>
entry for networkrouter-prod
lookups of corp.example<|+lab.example> for devs
lookups of theirs.example for devs
network office
network prod
policy for devs to 192.168.10.0/24
policy for devs to SHARED/32
policy for ops to *.db.NS.svc.cluster.local
policy for ops to db.NS.svc.cluster.local
record <docs|help>.prod.test to SHARED
record db-0.db.NS.prod.test to db-0.db.NS.svc.cluster.local
<|record db-1.db.NS.prod.test to db-1.db.NS.svc.cluster.local>
record db.NS.prod.test to db.NS.svc.cluster.local
record shared.NS.prod.test to SHARED
record traefik.NS.prod.test to TRAEFIK
resource *.db.NS.svc.cluster.local
resource 192.168.10.0/24
resource SHARED/32
resource TRAEFIK/32
resource db.NS.svc.cluster.local
service <wiki|blog>.apps.example for devs to TRAEFIK/32
service crm.apps.example for <guests|ops> to TRAEFIK/32
token apps.example
token theirs`

var beforeOrAfter = regexp.MustCompile(`<([^<>|]*)\|([^<>|]*)>`)

func atPhase(phase testenv.Phase, text string) string {
	if phase == testenv.PhaseCreate {
		return beforeOrAfter.ReplaceAllString(text, "$1")
	}
	return beforeOrAfter.ReplaceAllString(text, "$2")
}

// networks is an environment for networksManifest, whose account has an office's peers, a nameserver group and a token of someone else's.
type networks struct{ *testenv.Env }

func newNetworks(options testenv.Options) networks {
	GinkgoHelper()
	n := networks{testenv.NewWithGroups(options)}
	n.DeleteDefaultPolicy()
	n.AddLaptop("gateway", n.AddGroup("gateways").ID)
	n.AddGroup("spares")
	testenv.Must(n.NetBird.ProxyTokens().Create(n.Ctx, netbirdserver.ProxyToken{Name: "theirs"}))
	testenv.Must(n.NetBird.NameserverGroups().Create(n.Ctx, netbirdserver.NameserverGroup{
		Name: "corp", Enabled: true, Domains: []string{"theirs.example"}, Groups: netbirdserver.IDs{n.GroupID("devs")}, Servers: []netbirdserver.Nameserver{{IP: "9.9.9.9", Type: "udp", Port: 53}},
	}))
	n.Foreign = testenv.BaselineOf(n.Account())
	n.PutCertificate("tls", "*.apps.example")
	return n
}

// describe lists what is in force, with names in place of ids.
func (n networks) describe() (lines []string) {
	whole, names := n.Account(), map[string]string{}
	named := func(ids ...string) string {
		return strings.Join(plan.Sorted(plan.Each(ids, func(id string) string { return strings.Fields(names[id] + " ?")[0] })), "+")
	}
	add := func(inForce bool, words ...string) {
		if inForce {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	for _, group := range whole.Groups {
		names[group.ID] = group.Name
	}
	for _, network := range whole.Networks {
		add(true, "network", network.Name)
	}
	for _, resource := range whole.Resources {
		names[resource.ID] = resource.Address
		add(resource.Enabled, "resource", resource.Address)
	}
	for _, entry := range whole.Routers {
		add(entry.Enabled, "entry for", named(entry.PeerGroups...))
	}
	for _, policy := range whole.Policies {
		add(policy.Enabled, "policy for", named(policy.Rules[0].Sources...), "to", named(ptr.Deref(policy.Rules[0].DestinationResource, netbirdserver.ResourceRef{}).ID))
	}
	for _, zone := range whole.Zones {
		for _, record := range zone.Records {
			add(true, "record", record.Name, "to", record.Content)
		}
	}
	for _, service := range n.ProxyServices() {
		add(service.Enabled, "service", service.Domain, "for", named(service.AccessGroups...), "to", named(service.Targets[0].ID))
	}
	for _, lookups := range testenv.Must(n.NetBird.NameserverGroups().List(n.Ctx)) {
		add(lookups.Enabled, "lookups of", strings.Join(lookups.Domains, "+"), "for", named(lookups.Groups...))
	}
	for _, token := range testenv.Must(n.NetBird.ProxyTokens().List(n.Ctx)) {
		add(!token.Revoked, "token", strings.Fields(token.Name)[0])
	}
	return lines
}

func (n networks) run(phase testenv.Phase) {
	GinkgoHelper()
	By("running the " + string(phase))
	if phase == testenv.PhaseDelete {
		n.Delete(atPhase(phase, networksManifest))
	} else {
		n.Apply(atPhase(phase, networksManifest))
	}
	n.waitFor(phase)
}

func (n networks) waitFor(phase testenv.Phase) {
	GinkgoHelper()
	want := "lookups of theirs.example for devs\ntoken theirs"
	if phase == testenv.PhaseDelete {
		n.WaitAllGone()
	} else {
		want = strings.NewReplacer("NS", n.Namespace, "SHARED", n.Service("shared").Get().Spec.ClusterIP, "TRAEFIK", n.Service("traefik").Get().Spec.ClusterIP).Replace(atPhase(phase, networksInNetBird))
	}
	Eventually(n.describe, n.ConvergeTimeout).Should(ConsistOf(strings.FieldsFunc(want, func(r rune) bool { return r == '\n' })))
	if phase != testenv.PhaseDelete {
		n.WaitAllReady()
	}
	n.ExpectForeignUntouched()
}

func (n networks) token() string {
	return string(n.Secret("reverseproxy-apps-token").Get().Data["token"])
}

var _ = Describe("Resilience of hostnames, members, offices and reverse proxies:", func() {
	DescribeTable("a fault at every write changes no outcome, and repeats no create", func(fault testenv.WriteFault) {
		n := newNetworks(testenv.Options{KubeProxy: true, Operator: testenv.WithoutPolls})
		inject, verify := fault(n.Env)
		for _, phase := range testenv.Phases {
			var injector testenv.WriteInjector
			injector.During(n.Env, inject, math.MaxInt16, func() { n.run(phase) })
			verify()
			Expect(n.RepeatedCreates()).To(BeEmpty())
			Expect(injector.Injected()).To(ContainElements(HaveField("Collection", "/api/dns/nameservers"), HaveField("Collection", "/api/reverse-proxies/services")))
		}
	},
		Entry("the operator is killed", testenv.KillOperator), Entry("the reply is lost", testenv.LoseReply),
		Entry("the status write fails", testenv.FailStatusWrite), Entry("the token's Secret cannot be written", testenv.FailSecretWrite),
	)

	It("a rebuild from Git keeps the ids, drops what Git no longer has, and replaces the token", func() {
		n := newNetworks(testenv.Options{})
		n.run(testenv.PhaseCreate)
		stable, lookups, token := n.StableIDs(), testenv.ListIDs(n.Env, n.NetBird.NameserverGroups()), n.token()
		before := lookups()
		n.Operator.Kill()
		n.Kubectl("delete", "ingresses", "--all")
		n.LoseCluster()
		n.PutCertificate("tls", "*.apps.example")
		n.StartOperator()
		n.run(testenv.PhaseUpdate)
		Expect(n.StableIDs()).To(Equal(stable))
		Expect(lookups()).To(Equal(before))
		Expect(n.token()).NotTo(Equal(token))
		n.run(testenv.PhaseDelete)
	})

	It("a restore from a backup keeps the token", func() {
		n := newNetworks(testenv.Options{})
		n.run(testenv.PhaseCreate)
		stable, token, backup := n.StableIDs(), n.token(), n.Backup()
		n.LoseCluster()
		n.Restore(backup)
		n.StartOperator()
		n.waitFor(testenv.PhaseCreate)
		Expect(n.StableIDs()).To(Equal(stable))
		Expect(n.token()).To(Equal(token))
		n.run(testenv.PhaseDelete)
		Eventually(n.Secret("reverseproxy-apps-token").Exists).Should(BeFalse())
	})

	It("an outage with a restart takes nothing away, and the token shows nowhere", func() {
		n := newNetworks(testenv.Options{KubeProxy: true, Operator: func(o *operator.Options) { *o = withArgs(*o, "--log-level=debug") }})
		n.run(testenv.PhaseCreate)
		n.ExpectRest()
		before, pods := n.describe(), n.Kubectl("get", "pods", "-o", "name")
		outage := n.Proxy.Add(faultproxy.Rule{Fault: faultproxy.Status(http.StatusServiceUnavailable)})
		n.Operator.Kill()
		n.StartOperator()
		n.Nameservers("corp").WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonNetBirdUnavailable)
		n.ReverseProxy("apps").WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonNetBirdUnavailable)
		Expect(n.describe()).To(Equal(before))
		Expect(n.Kubectl("get", "pods", "-o", "name")).To(Equal(pods))

		n.Apply(atPhase(testenv.PhaseUpdate, networksManifest))
		outage.Remove()
		n.waitFor(testenv.PhaseUpdate)
		Expect(n.Operator.Logs() + n.Kubectl("get", "events,netbird,deployments", "-o", "yaml")).NotTo(ContainSubstring(n.token()))
	})

	It("a renamed cluster keeps all but the token", func() {
		n := newNetworks(testenv.Options{})
		n.run(testenv.PhaseCreate)
		stable, token := n.StableIDs(), n.token()
		n.StopOperator()
		n.Operator.Options = withArgs(n.Operator.Options, "--previous-cluster-name="+testenv.ClusterName)
		n.Operator.Options.ClusterName = "renamed"
		n.StartOperator()
		Eventually(n.Operator.Logs).Should(ContainSubstring("The rename is complete"))
		n.waitFor(testenv.PhaseCreate)
		Expect(n.StableIDs()).To(Equal(stable))
		Expect(n.token()).NotTo(Equal(token))
	})
})
