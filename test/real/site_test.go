//go:build real

package real_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const (
	// webPorts lead to test/cmd/echo. The policies open webAccess, which leaves out 81/TCP and 7001/UDP.
	webPorts = `ports: [{name: http, port: 80, targetPort: 8080}, {name: admin, port: 81, targetPort: 8081},
		{name: tcp, port: 7000}, {name: udp, port: 7000, protocol: UDP}, {name: other-udp, port: 7001, protocol: UDP}]`
	webAccess = "access: [{from: [{name: devs}], ports: [{port: 80}, {port: 7000}, {port: 7000, protocol: UDP}]}]"
	// podAccess is for a target that is reached at a pod's own port.
	podAccess = "access: [{from: [{name: devs}], ports: [{port: 8080}]}]"

	// staysShut is how long a refusal must last to count.
	staysShut = 5 * time.Second
)

var servePage = Equal("Hello from web\n")

// site is a namespace with the pod web, and the zone and router prod, whose pods run on the workers.
type site struct {
	*testenv.Env
	// inside is a node, from which a spec shows that what a laptop is refused does answer.
	inside *testbed.Node
}

func newSite(mode v1alpha1.RouterMode, replicas int) site {
	GinkgoHelper()
	return newSiteWith(routerSpec{mode: mode, replicas: replicas})
}

// routerSpec has more fields for the client's container and the agent's, in YAML's flow style.
type routerSpec struct {
	mode          v1alpha1.RouterMode
	replicas      int
	client, agent string
}

const withoutAgent = "$patch: delete"

func newSiteWith(router routerSpec) site {
	GinkgoHelper()
	s := site{bed.NewEnv(), bed.Nodes[testbed.SystemNode]}
	s.Declare("DNSZone", "prod", "domain: %s, distributionGroups: [{name: All}]", testenv.ZoneDomain)
	s.declareRouter(router)
	s.runApp("web")
	s.waitForPeers(router.replicas)
	return s
}

func (s site) declareRouter(router routerSpec) {
	GinkgoHelper()
	pod, containers := "nodeSelector: {role: worker}", "{name: netbird, "+router.client
	if router.mode == v1alpha1.RouterModeNetAdmin {
		// As the docs say for a node without kernel WireGuard.
		pod += ", volumes: [{name: tun, hostPath: {path: /dev/net/tun, type: CharDevice}}]"
		containers = "{volumeMounts: [{name: tun, mountPath: /dev/net/tun}], " + containers[1:]
	}
	if router.agent != "" {
		containers += "}, {name: router-agent, " + router.agent
	}
	s.Declare("NetworkRouter", "prod", "mode: %s, dnsZoneRef: {name: %s}, workloadOverride: {replicas: %d, podTemplate: {spec: {%s, containers: [%s}]}}}",
		router.mode, testenv.ZoneDomain, router.replicas, pod, containers)
}

// reportIfFailed suits JustAfterEach, which runs before anything is cleaned up.
func (s *site) reportIfFailed() {
	if s.Env != nil && CurrentSpecReport().Failed() {
		s.ReportObjects()
	}
}

// runApp starts a pod with the label app=<name>, and returns its IPv4 address.
func (s site) runApp(name string) string {
	GinkgoHelper()
	// A new namespace gets its ServiceAccount a moment later.
	Eventually(s.TryApply).WithArguments(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, labels: {app: %[1]s}},
		spec: {nodeSelector: {role: system}, terminationGracePeriodSeconds: 1, containers: [{name: app, image: %[2]q}]}}`, name, testbed.ToolsImage)).Should(Succeed())
	pod := testenv.Object[*corev1.Pod](s.Env, name)
	Eventually(pod.Fetch).Should(HaveField("Status.Phase", corev1.PodRunning))
	return pod.Get().Status.PodIP
}

func (s site) waitForPeers(count int) {
	GinkgoHelper()
	s.Kubectl("wait", "--for=create", "deployment/networkrouter-prod", "--timeout=2m")
	s.Kubectl("rollout", "status", "deployment/networkrouter-prod", "--timeout=5m")
	Eventually(s.Router("prod").WaitReady).Should(HaveField("Status.ConnectedPeers", BeEquivalentTo(count)))
}

// declare applies an object that goes when the spec, or the container of a BeforeAll, ends.
func (s site) declare(kind, name, spec string, args ...any) {
	GinkgoHelper()
	s.Declare(kind, name, spec, args...)
	DeferCleanup(func() { s.Kubectl("delete", "--ignore-not-found", kind, name) })
}

// route declares a NetworkResource, and waits until it is Ready.
func (s site) route(name, spec string, args ...any) {
	GinkgoHelper()
	s.declare("NetworkResource", name, testenv.ViaProd+", "+spec, args...)
	s.Resource(name).WaitReady()
}

// expose routes a new Service for the pod web, with more fields for the resource, and returns its cluster IP.
func (s site) expose(name, resource string) string {
	GinkgoHelper()
	s.declare("Service", name, "selector: {app: web}, "+webPorts)
	s.route(name, "serviceRef: {name: %s}, %s", name, resource)
	return s.Service(name).Get().Spec.ClusterIP
}

// activePod is the routing pod that the laptop sends an address's packets to.
func (s site) activePod(laptop *testbed.Laptop, ip string) (active corev1.Pod) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		peers := slices.DeleteFunc(laptop.Peers(), func(peer testbed.Peer) bool { return !slices.Contains(peer.Networks, ip+"/32") })
		g.Expect(peers).To(HaveLen(1))
		pods := slices.DeleteFunc(s.RouterPods("prod"), func(pod corev1.Pod) bool { return !strings.HasPrefix(peers[0].FQDN, pod.Name) })
		g.Expect(pods).To(HaveLen(1))
		active = pods[0]
	}).Should(Succeed())
	return active
}

func laptopIn(group string) *testbed.Laptop {
	GinkgoHelper()
	return bed.StartLaptop(testbed.LaptopOptions{GroupID: groupIDs[group]})
}

func at(host string, port int) string { return net.JoinHostPort(host, fmt.Sprint(port)) }

func expectPage(from *testbed.Host, address string) {
	GinkgoHelper()
	Eventually(from.Get).WithArguments(address).Should(servePage, "%s should reach %s", from.Name, address)
}

// expectShut waits until an attempt fails, and expects the next ones to fail too.
func expectShut(attempt func() error) {
	GinkgoHelper()
	Eventually(attempt).ShouldNot(Succeed())
	Consistently(attempt, staysShut).ShouldNot(Succeed())
}

func fetching(from *testbed.Host, address string) func() error {
	return func() error {
		_, err := from.Get(address)
		return err
	}
}

// openConnection returns a TCP connection that has carried a message.
func openConnection(laptop *testbed.Laptop, address string) testbed.Connection {
	GinkgoHelper()
	Eventually(laptop.Echo).WithArguments("tcp", address).Should(Succeed())
	connection := testenv.Must(laptop.Connect("tcp", address))
	DeferCleanup(connection.Close)
	Expect(connection.Echo()).To(Succeed())
	return connection
}

// expireSoon sets a policy's expiresAt, and returns it.
func (s site) expireSoon(policy string) time.Time {
	GinkgoHelper()
	expiresAt := time.Now().Add(3 * time.Second).Truncate(time.Second)
	s.Policy(policy).Patch(fmt.Sprintf("spec: {expiresAt: %q}", expiresAt.Format(time.RFC3339)))
	return expiresAt
}

func (s site) allow(policy, resource string, port int) {
	GinkgoHelper()
	s.declare("AccessPolicy", policy, "rules: [{from: [{name: devs}], to: [{resourceRef: {name: %s}}], ports: [{port: %d}]}]", resource, port)
}

func (s site) restartRouter(replicas int) {
	GinkgoHelper()
	s.Kubectl("rollout", "restart", "deployment/networkrouter-prod")
	s.waitForPeers(replicas)
	s.waitForOldPods()
}

func (s site) waitForOldPods() {
	GinkgoHelper()
	Eventually(s.Pods).ShouldNot(ContainElement(HaveField("DeletionTimestamp", Not(BeNil()))))
}

// plugin has the cluster and the account.
func (s site) plugin() testenv.PluginUser {
	return testenv.PluginUser{}.With("KUBECONFIG="+s.Cluster.Kubeconfig, "NB_MANAGEMENT_URL="+s.NetBird.URL, "NB_API_KEY="+s.NetBird.Token)
}

// expectWhy takes the exit status that the packets have shown to be right.
func (s site) expectWhy(status int, args ...string) {
	GinkgoHelper()
	Eventually(func() testenv.PluginResult {
		return s.plugin().Run(append([]string{"why", "-n", s.Namespace}, args...)...)
	}).Should(HaveField("Status", status))
}
