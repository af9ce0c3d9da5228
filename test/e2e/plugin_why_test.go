package e2e_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/orphans"
	"github.com/netbird-operator/netbird-operator/internal/plugin/status"
	"github.com/netbird-operator/netbird-operator/internal/plugin/why"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const webBackend = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: registry.example/web}]}`

var _ = Describe("The plugin, beside a running operator", Ordered, func() {
	var (
		vpn, shop     *testenv.Env
		reader, admin testenv.PluginUser
	)
	const wanted = "serviceRef: {name: web}, access: [{from: [{name: devs}]}]"

	ask := func(user testenv.PluginUser, args ...string) func() testenv.PluginResult {
		return func() testenv.PluginResult {
			if !slices.Contains(args, "--group") {
				args = append(args, "--group", "devs")
			}
			return user.Run(append([]string{"why", "web"}, args...)...)
		}
	}
	exits := func(code int, texts ...string) types.GomegaMatcher {
		matchers := []types.GomegaMatcher{HaveField("Status", code)}
		for _, text := range texts {
			matchers = append(matchers, HaveField("Stdout", ContainSubstring(text)))
		}
		return And(matchers...)
	}
	expectBreak := func(link why.LinkName, fix string) {
		GinkgoHelper()
		for _, user := range []testenv.PluginUser{reader, admin} {
			Eventually(ask(user)).Should(exits(1, "Unreachable. First broken link: "+string(link), fix))
		}
	}
	expectReachable := func() {
		GinkgoHelper()
		for _, user := range []testenv.PluginUser{reader, admin} {
			Eventually(ask(user)).Should(exits(0, "Reachable: "))
		}
	}

	BeforeAll(func() {
		vpn = testenv.NewWithRouter(testenv.Options{Namespaces: 2})
		// The Lease goes beside the router, where the reader finds it and no other spec's.
		vpn.StopOperator()
		vpn.Kubectl("create", "role", "leader", "--resource=leases", "--verb=*")
		vpn.Kubectl("create", "rolebinding", "leader", "--role=leader", "--group=system:serviceaccounts:"+vpn.RuntimeNamespace)
		vpn.Operator.Options.LeaderElect, vpn.Operator.Options.RuntimeNamespace = true, vpn.Namespace
		vpn.StartOperator()
		shop = vpn.In(1)
		reader = vpn.PluginReader("reader", shop.Namespace, vpn.Namespace)
		admin = vpn.PluginWithToken(reader)
	})

	It("names each link that is missing while a Service is set up", func() {
		expectBreak(why.Service, "Fix: create it")
		shop.DeclareService("web")
		expectBreak(why.Endpoints, "get pods -l app=web")
		shop.Apply(webBackend)
		expectBreak(why.Resource, "annotate service web netbird.io/network-router=")
		shop.Declare("NetworkResource", "web", "networkRouterRef: {name: absent}, serviceRef: {name: web}")
		expectBreak(why.Router, "correct spec.networkRouterRef")
		shop.DeclareResource("web", "serviceRef: {name: web}")
		expectBreak(why.Policy, "add the group and the port to spec.access")
		shop.DeclareResource("web", wanted)
		expectBreak(why.Source, "no peer is in devs")
		vpn.AddLaptop("laptop", vpn.GroupID("devs"))
		expectReachable()
		Expect(ask(reader)()).To(exits(0, "NetBird was not read"))
		Expect(ask(admin, "--port", "80")()).To(exits(1, "has no port 80, only 443/TCP"))
	})

	It("shows the tree", func() {
		Expect(reader.Run("status")).To(exits(0, "NetworkRouter "+vpn.Namespace+"/prod: Ready", ": connected",
			"name "+shop.ServiceName("web"), "access for devs on 443/TCP"))
		report := testenv.DecodeReport[status.Report](reader.Run("status", "-o", "json"))
		Expect(report.Routers).To(ConsistOf(HaveField("Resources", ConsistOf(And(
			HaveField("Addresses", ConsistOf(shop.Service("web").Get().Spec.ClusterIP)),
			HaveField("Access", ConsistOf(HaveField("From", ConsistOf("devs")))),
		)))))
	})

	It("names disconnected peers, a missing zone and a zone that the group does not get", func() {
		pod := &vpn.Pods()[0]
		Expect(vpn.Node.Disconnect(vpn.Ctx, pod)).To(Succeed())
		expectBreak(why.Peers, "describe pods -l app.kubernetes.io/instance=prod")
		Expect(reader.Run("status")).To(exits(0, "! peer "+pod.Name+": not connected", "! NoConnectedPeers"))
		Expect(vpn.Node.Reconnect(vpn.Ctx, pod)).To(Succeed())

		By("a typo, which keeps the name")
		vpn.DeclareRouter("prod", "dnsZoneRef: {name: absent.example.internal}")
		shop.Resource("web").WaitNotReady(v1alpha1.ReasonZoneNotFound)
		Eventually(ask(admin, "--group", "devs")).Should(exits(0, "absent.example.internal"))

		By("the same typo without a name to keep")
		vpn.DeclareRouter("prod", "")
		shop.Resource("web").WaitReady()
		vpn.DeclareRouter("prod", "dnsZoneRef: {name: absent.example.internal}")
		expectBreak(why.Zone, "Declare a DNSZone")
		vpn.DeclareRouter("prod", "dnsZoneRef: {name: "+testenv.ZoneDomain+"}")

		vpn.Zone("prod").Patch("spec: {distributionGroups: [{name: ops}]}")
		expectBreak(why.Distribution, "spec.distributionGroups of DNSZone "+vpn.Namespace+"/prod")
		vpn.Zone("prod").Patch("spec: {distributionGroups: [{name: All}]}")
		expectReachable()
	})

	It("sees the dashboard's policies and zones only with a token, and prints their names as text", func() {
		Expect(ask(admin, "--group", "ops")()).To(exits(1, "no policy lets in ops on 443/TCP", "there is access for devs"))
		Expect(ask(admin, "--group", "Ops")()).To(exits(1, `NetBird has no group with the name or id "Ops"`))
		const hostile = "ops\x1b[2J\u009b"
		id := vpn.AddGroup(hostile).ID
		vpn.AddLaptop("visitor", id)
		testenv.Must(vpn.NetBird.Policies().Create(vpn.Ctx, netbirdserver.Policy{Name: "by hand", Enabled: true, Rules: []netbirdserver.Rule{{
			Enabled: true, Action: "accept", Protocol: "tcp", Sources: netbirdserver.IDs{id},
			DestinationResource: &netbirdserver.ResourceRef{ID: shop.RemoteResource("web").ID, Type: "host"},
		}}}))
		Expect(ask(reader, "--group", id)()).To(exits(1, "Probably unreachable", "a policy made in the dashboard still might"))
		Expect(ask(admin, "--group", id)()).To(exits(0, `lets in ops\x1b[2J\u009b on 1-65535/TCP (NetBird policy "by hand")`))
		encoded := ask(admin, "--group", hostile, "-o", "json")()
		Expect(strings.ContainsAny(encoded.Stdout, "\x1b\u009b")).To(BeFalse())
		Expect(testenv.DecodeReport[why.Report](encoded)).To(And(HaveField("Group", hostile), HaveField("Verdict", why.Reachable)))

		vpn.AddZone("By hand", "hand.example.internal")
		vpn.DeclareRouter("prod", "dnsZoneRef: {name: By hand}")
		Eventually(ask(reader)).Should(exits(3, "Cannot tell", "Not checked: distribution\n"))
		Eventually(ask(admin)).Should(exits(0, "zone hand.example.internal goes to All"))
	})

	It("answers for a peer and for a person by the groups of their peers", func() {
		Expect(admin.Run("why", "web", "--peer", "laptop")).To(exits(0, "the peer laptop is connected, and in"))
		Expect(admin.Run("why", "web", "--peer", "nobody")).To(And(exits(2), HaveField("Stderr", ContainSubstring("0 peers"))))
		Expect(reader.Run("why", "web", "--peer", "laptop")).To(And(exits(2), HaveField("Stderr", ContainSubstring("NB_API_KEY"))))

		ada := testenv.Must(vpn.NetBird.AddPerson(vpn.Ctx, "Ada@example.com", vpn.GroupID("guests")))
		asAda := func() testenv.PluginResult { return admin.Run("why", "web", "--person", "ada@example.com") }
		Expect(asAda()).To(exits(1, "has no peer"))
		peer := testenv.Must(vpn.NetBird.SignIn(vpn.Ctx, ada, "ada-laptop"))
		Expect(vpn.NetBird.SetConnected(vpn.Ctx, peer.ID, true)).To(Succeed())
		Expect(asAda()).To(exits(1, "no policy lets in the peer ada-laptop of Ada@example.com"))
		testenv.Must(vpn.NetBird.Groups().Edit(vpn.Ctx, vpn.GroupID("devs"), func(g *netbirdserver.Group) { g.Peers = append(g.Peers, peer.ID) }))
		Expect(asAda()).To(exits(0))
		Expect(admin.Run("access", "--person", "ada@example.com", "--cluster-name", testenv.ClusterName)).To(exits(0, shop.Namespace+"/web"))
		Expect(vpn.NetBird.BlockUser(vpn.Ctx, ada.ID)).To(Succeed())
		Expect(asAda()).To(exits(1, "is blocked"))
	})

	It("follows the dashboard's resources, and sees one that takes the Service's address", func() {
		office := testenv.Must(vpn.NetBird.Networks().Create(vpn.Ctx, netbirdserver.Network{Name: "Office"}))
		add := func(name, address, group string) {
			resource := testenv.Must(vpn.NetBird.Resources(office.ID).Create(vpn.Ctx, netbirdserver.Resource{Name: name, Address: address, Enabled: true}))
			policy := testenv.Must(vpn.NetBird.Policies().Create(vpn.Ctx, netbirdserver.Policy{Name: name, Enabled: true, Rules: []netbirdserver.Rule{{
				Enabled: true, Action: "accept", Protocol: "all", Sources: netbirdserver.IDs{vpn.GroupID(group)}, DestinationResource: &netbirdserver.ResourceRef{ID: resource.ID, Type: "host"},
			}}}))
			DeferCleanup(func() { Expect(vpn.NetBird.Policies().Delete(vpn.Ctx, policy.ID)).To(Succeed()) })
		}
		add("printers", "198.51.100.0/24", "devs")
		Expect(admin.Run("why", "198.51.100.7", "--group", "devs")).To(exits(1, `NetBird's resource "printers" routes 198.51.100.0/24`, "First broken link: router"))
		Expect(admin.Run("why", "198.51.101.7")).To(exits(1, "no enabled resource routes 198.51.101.7"))

		clusterIP := shop.Service("web").Get().Spec.ClusterIP
		add("for others", clusterIP, "guests")
		Expect(ask(admin)()).To(exits(0))
		add("for devs", clusterIP, "devs")
		Expect(ask(admin)()).To(exits(1, `First suspect link: overlap: network "Office" routes`))
		Eventually(ask(reader)).Should(exits(1, "First suspect link: overlap"))
		Expect(vpn.NetBird.Networks().Delete(vpn.Ctx, office.ID)).To(Succeed())
		Eventually(ask(reader)).ShouldNot(exits(1))
	})

	It("names a NetworkPolicy that shuts the routers out", func() {
		const fence = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: fence}, spec: {podSelector: {}, ingress: [{from: [%s]}]}}"
		shop.Applyf(fence, "{podSelector: {}}")
		Expect(ask(admin)()).To(exits(1, "NetworkPolicy "+shop.Namespace+"/fence shuts out the routing pods"))
		shop.Applyf(fence, "{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "+vpn.Namespace+"}}}")
		Expect(ask(admin)()).To(exits(0))
		shop.Kubectl("delete", "networkpolicy", "fence")
	})

	It("says what RBAC or a bad token keeps it from checking, and never prints the token", func() {
		tenant := vpn.PluginReader("tenant", shop.Namespace)
		Expect(ask(tenant)()).To(exits(3, "Not checked: operator, router, peers, netpolicy, distribution"))
		Expect(ask(vpn.PluginWithToken(tenant))()).To(exits(3, "Not checked: netpolicy\n"))

		const wrong = "nbp_not-the-token"
		refused := admin.With("NB_API_KEY=" + wrong)
		results := []testenv.PluginResult{
			ask(refused)(), refused.Run("orphans", "--cluster-name", "test"),
			refused.Run("why", "--help"), refused.Run("orphans", "--netbird-api-key-file", wrong),
		}
		Expect(results[0]).To(exits(3, "NetBird does not accept the token"))
		Expect(results[1]).To(And(exits(2), HaveField("Stderr", ContainSubstring("NetBird does not accept the token"))))
		for _, result := range results {
			Expect(result.Stdout + result.Stderr).NotTo(Or(BeEmpty(), ContainSubstring(wrong)))
		}
	})

	It("lists what an orphaned object left behind, and nothing else", func() {
		Expect(reader.Run("orphans")).To(And(exits(2), HaveField("Stderr", ContainSubstring("NB_API_KEY"))))
		shop.Allow(v1alpha1.AllowedAddressesAnnotation, "192.0.2.0/24")
		left := shop.DeclareResource("left", "address: 192.0.2.0/24, deletionPolicy: Orphan")
		id := left.WaitReady().Status.ResourceID
		find := func() testenv.PluginResult {
			return admin.With("KUBECONFIG="+vpn.Cluster.Kubeconfig).Run("orphans", "--cluster-name", testenv.ClusterName, "-o", "json")
		}
		Expect(testenv.DecodeReport[orphans.Report](find())).To(And(HaveField("Orphans", BeEmpty()), HaveField("Marked", BeNumerically(">", 5))))
		left.DeleteAndWait()
		Expect(testenv.DecodeReport[orphans.Report](find()).Orphans).To(ConsistOf(And(HaveField("ID", id), HaveField("Owner.Name", "left"))))

		By("finding the cluster's name in a router's Group, and refusing to judge namespaces that it may not read")
		Expect(admin.Run("orphans", "-n", vpn.Namespace)).To(exits(0, "0 of the 4 NetBird objects of cluster \"test\""))
		Expect(admin.Run("orphans", "-n", shop.Namespace)).To(And(exits(2), HaveField("Stderr", ContainSubstring("--cluster-name"))))
		Expect(admin.Run("orphans", "-n", shop.Namespace, "--cluster-name", "test")).To(exits(0, "NetworkResource "+shop.Namespace+"/left", id))
		Expect(admin.Run("orphans", "--cluster-name", "test")).To(And(exits(2), HaveField("Stderr", ContainSubstring("forbidden"))))
	})

	It("trusts NetBird over a status that is out of date", func() {
		vpn.DeclareRouter("prod", "dnsZoneRef: {name: "+testenv.ZoneDomain+"}")
		expectReachable()
		shop.Resource("web").Patch("spec: {suspend: true}")
		shop.Resource("web").WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonSuspended)
		Expect(ask(reader)()).To(exits(3, "not synced with NetBird (Suspended"))

		shop.Resource("web").Patch("spec: {suspend: false}")
		expectReachable()
		vpn.StopOperator()
		Expect(ask(reader)()).To(exits(3, "no operator holds the Lease"))
		shop.Resource("web").Patch("spec: {suspend: true}")
		Expect(ask(reader)()).To(exits(3, "its status describes generation"))
		Expect(ask(admin)()).To(exits(0, "its status describes generation"))

		// From the end of the chain backwards, so that each edit is the first break.
		resource, router := shop.Resource("web").Get().Status, vpn.Router("prod").Get().Status
		Expect(vpn.NetBird.Records(resource.DNSZoneID).Delete(vpn.Ctx, resource.DNSRecordID)).To(Succeed())
		Expect(ask(admin)()).To(exits(1, "First broken link: zone: NetBird has no record"))
		testenv.Must(vpn.NetBird.Policies().Edit(vpn.Ctx, shop.RemotePolicies("networkresource-web")[0].ID, func(p *netbirdserver.Policy) { p.Enabled = false }))
		Expect(ask(admin)()).To(exits(1, "First broken link: policy", "would, but is not in force"))
		testenv.Must(vpn.NetBird.Routers(router.NetworkID).Edit(vpn.Ctx, router.RoutingPeerID, func(r *netbirdserver.Router) { r.Enabled = false }))
		Expect(ask(admin)()).To(exits(1, "First broken link: router"))
		testenv.Must(vpn.NetBird.Resources(resource.NetworkID).Edit(vpn.Ctx, resource.ResourceID, func(r *netbirdserver.Resource) { r.Enabled = false }))
		Expect(ask(admin)()).To(exits(1, "First broken link: resource", "disabled or missing in NetBird"))
	})
})
