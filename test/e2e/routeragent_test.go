package e2e_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

func tableOf(env *testenv.Env) func() (*table.Table, error) {
	return func() (*table.Table, error) {
		secret, err := env.Secret("networkrouter-prod-table").Fetch()
		if err != nil {
			return nil, err
		}
		for _, pod := range env.RouterPods("prod") {
			if !strings.HasPrefix(pod.Annotations[workload.TableAnnotation], table.Digest(secret.Data[table.Key])) {
				return nil, fmt.Errorf("pod %s has not been told of it", pod.Name)
			}
		}
		return table.Decode(secret.Data[table.Key])
	}
}

var _ = Describe("A router's agents", func() {
	It("get a table that follows NetBird, replaces no pod, and costs only the users' listing for the log", func() {
		env := testenv.NewWithRouter(testenv.Options{KubeProxy: true})
		ada := testenv.Must(env.NetBird.AddPerson(env.Ctx, "ada@example.com", env.GroupID("devs")))
		laptop, pod, ip := testenv.Must(env.NetBird.SignIn(env.Ctx, ada, "laptop")), env.RouterPods("prod")[0], env.Expose("web")
		Eventually(tableOf(env)).Should(And(
			HaveField("Resources", ConsistOf(HaveField("Prefix", netip.MustParsePrefix(ip+"/32")))),
			HaveField("Peers", ConsistOf(And(HaveField("IPv4", netip.MustParseAddr(laptop.IP)), HaveField("Person", ""))))))
		listed := func() (paths []string) {
			env.Proxy.ResetRequests()
			env.WaitPolls(1)
			for _, request := range env.Proxy.Requests().Reads() {
				if request.Query == "" && !slices.Contains(paths, request.Path) {
					paths = append(paths, request.Path)
				}
			}
			return paths
		}
		Expect(listed()).NotTo(ContainElement("/api/users"))

		env.Router("prod").Patch("spec: {connectionLog: true}")
		Eventually(tableOf(env)).Should(HaveField("Peers", ConsistOf(And(HaveField("Person", ada.Email), HaveField("Device", "laptop")))))
		Expect(listed()).To(ContainElement("/api/users"))
		env.ExpectRest()

		By("taking a deleted policy away while NetBird is down")
		outage := env.Proxy.Down()
		env.Resource("web").Patch("spec: {access: null}")
		Eventually(tableOf(env)).Should(HaveField("Grants", ConsistOf(HaveField("Until", BeEquivalentTo(table.Withdrawn)))))
		outage.Remove()
		Eventually(tableOf(env)).Should(And(HaveField("Grants", BeEmpty()), HaveField("AwaitsListing()", false)))
		Expect(env.RouterPods("prod")).To(ConsistOf(HaveField("UID", pod.UID)))

		By("putting a deleted table back, and removing it with the agent")
		env.Secret("networkrouter-prod-table").Delete()
		Eventually(tableOf(env)).Should(HaveField("Resources", HaveLen(1)))
		env.Router("prod").Patch("spec: {mode: Rootless}")
		env.Secret("networkrouter-prod-table").WaitGone()
	})

	It("are followed in status and by the plugin", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		laptop := env.AddLaptop("laptop", env.GroupID("devs"))
		env.Expose("web")
		router, user := env.Router("prod"), env.PluginWithToken(env.PluginReader("reader", env.Namespace))
		router.Patch("spec: {workloadOverride: {replicas: 2}}")
		Eventually(router.WaitReady).Should(HaveField("Status.ConnectedPeers", BeEquivalentTo(2)))
		pods := env.RouterPods("prod")
		members := func() netbirdserver.IDs {
			return testenv.Must(env.NetBird.Groups().Get(env.Ctx, router.Get().Status.GroupID)).Peers
		}

		Expect(env.Node.SetAgentReport(&pods[0], table.Report{
			Unanswered: []string{env.Resource("web").Get().Status.ResourceID}, Relayed: []netip.Addr{netip.MustParseAddr(laptop.IP)},
		})).To(Succeed())
		env.Resource("web").WaitWarning(v1alpha1.ReasonNoAnswer)
		Expect(user.Run("why", "web", "--peer=laptop").Stdout).To(And(ContainSubstring("got no answer"), ContainSubstring("through a relay")))
		Expect(user.Run("status").Stdout).To(ContainSubstring("relayed, and so slower: laptop"))

		Expect(env.Node.SetAgent(&pods[0], node.AgentCutOff)).To(Succeed())
		Expect(router.WaitWarning(v1alpha1.ReasonCannotReachCluster)).To(ContainSubstring(pods[0].Name))
		Eventually(members).Should(ConsistOf(node.PeerID(&pods[1])))
		Expect(env.Node.SetAgent(&pods[0], node.AgentCrashing)).To(Succeed())
		Expect(router.WaitWarning(v1alpha1.ReasonAgentNotRunning)).To(ContainSubstring(pods[0].Name))
		Eventually(members).Should(HaveLen(2))
		router.WaitReady()
	})

	It("tell the operator of a reverse proxy's peer, which an exit node then lets through", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		env.DeclareResource("exit", "address: 0.0.0.0/0").WaitReady()
		env.Expose("web")
		// The operator has not listed this one.
		impostor, proxy := netip.MustParseAddr(env.AddLaptop("proxy-impostor").IP), netip.MustParseAddr("100.64.200.1")
		Expect(env.Node.SetAgentReport(&env.RouterPods("prod")[0], table.Report{Proxies: []netip.Addr{impostor, proxy}})).To(Succeed())
		Eventually(tableOf(env)).Should(HaveField("Peers", ConsistOf(HaveField("IPv4", proxy))))
	})

	It("give way to forwarding in user space under Cilium's kube-proxy replacement", func() {
		env := testenv.NewWithGroups(testenv.Options{OperatorStopped: true})
		env.Operator.Options.ExtraArgs = append(env.Operator.Options.ExtraArgs, "--cilium-namespace="+env.Namespace)
		env.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: cilium-config}, data: {kube-proxy-replacement: "true"}}`)
		env.StartOperator()
		pod := env.RunRouter("prod", testenv.OnePod)
		Expect(pod.Containers).To(ConsistOf(WithTransform(testenv.EnvVars, HaveKeyWithValue("NB_USE_NETSTACK_MODE", "true"))))
		Expect(env.Router("prod").WaitWarning(v1alpha1.ReasonUserSpaceForwarding)).To(ContainSubstring("socketLB.hostNamespaceOnly=true"))

		env.Kubectl("patch", "configmap", "cilium-config", `-p={"data":{"bpf-lb-sock-hostns-only":"true"}}`)
		env.Router("prod").Patch("metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}")
		Eventually(env.Router("prod").Fetch).Should(And(HaveField("Status.Agent.Enabled", true), HaveField("Status.Warnings", BeEmpty())))
	})
})

var _ = Describe("A person", func() {
	const rules = "rules: [{from: [{person: ada@example.com}], to: [{resourceRef: {name: web}}], ports: [{port: 22}]}]"
	var (
		env *testenv.Env
		ada netbirdserver.Person
	)
	devices := func() (groups []netbirdserver.IDs) {
		for _, group := range env.Account().Groups {
			if strings.HasPrefix(group.Name, "person:") {
				groups = append(groups, group.Peers)
			}
		}
		return groups
	}
	BeforeEach(func() {
		env = testenv.NewWithRouter(testenv.Options{})
		env.Expose("web")
		ada = testenv.Must(env.NetBird.AddPerson(env.Ctx, "ada@example.com"))
	})

	It("is let in with each device until blocked, and the plugin names them", func() {
		laptop := testenv.Must(env.NetBird.SignIn(env.Ctx, ada, "laptop"))
		Expect(env.NetBird.SetConnected(env.Ctx, laptop.ID, true)).To(Succeed())
		policy := env.DeclarePolicy("ada", rules)
		Expect(policy.WaitReady().Status.Sources).To(ConsistOf(HaveField("Name", "person:ada@example.com")))
		phone := testenv.Must(env.NetBird.SignIn(env.Ctx, ada, "phone"))
		Eventually(devices).Should(ConsistOf(ConsistOf(laptop.ID, phone.ID)))
		env.ExpectRest()

		reader := env.PluginReader("reader", env.Namespace)
		user := env.PluginWithToken(reader)
		for _, each := range []testenv.PluginUser{reader, user} {
			Expect(each.Run("access").Stdout).To(MatchRegexp(`ada@example.com +\S+/web +22/TCP`))
			Expect(each.Run("status").Stdout).To(ContainSubstring("access for person:ada@example.com on 22/TCP"))
		}
		Expect(user.Run("access", "--person=ada@example.com").Stdout).To(MatchRegexp(`ada@example.com +\S+/web +22/TCP`))
		Expect(user.Run("why", "web", "--person=ada@example.com").Stdout).To(ContainSubstring("person:ada@example.com"))
		Expect(user.Run("orphans").Stdout).NotTo(ContainSubstring("ada"))

		Expect(env.NetBird.BlockUser(env.Ctx, ada.ID)).To(Succeed())
		Eventually(devices).Should(ConsistOf(BeEmpty()))
		policy.WaitWarning(v1alpha1.ReasonPersonBlocked)
		policy.DeleteAndWait()
		Eventually(devices).Should(BeEmpty())
	})

	It("has one group after a crash at its creation, and none once a rebuild has lost the policy", func() {
		created := env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: http.MethodPost, Path: "/api/groups"}, Once: true, Fault: faultproxy.DropReply()})
		env.DeclarePolicy("ada", rules)
		Eventually(created.Hits).Should(Equal(1))
		env.StartOperator()
		env.Policy("ada").WaitReady()
		Expect(devices()).To(HaveLen(1))

		env.StopOperator()
		id := env.Policy("ada").Get().Status.PolicyIDs[0]
		env.Policy("ada").Patch("metadata: {finalizers: null}")
		env.Policy("ada").DeleteAndWait()
		Expect(env.NetBird.Policies().Delete(env.Ctx, id)).To(Succeed())
		env.StartOperator()
		Eventually(devices).Should(BeEmpty())
	})

	It("is refused by the schema beside a group, or without an address", func() {
		for from, want := range map[string]string{"person: ada@example.com, name: devs": "give exactly one", "person: ada": "person"} {
			Expect(env.TryApply(testenv.Manifest("AccessPolicy", "bad", strings.Replace(rules, "person: ada@example.com", from, 1)))).To(MatchError(ContainSubstring(want)))
		}
	})
})
